// From a number to the line of code that computed it, and back to that very number.
//
// A link names its line as "#vers=<anchor>". A browser would open every fold around a plain anchor,
// a solution included, so the address takes the plain anchor only once the line may be shown.
"use strict";
{
  const CLOSED_SOLUTION = "details:is(.corrige, .corrige-atelier, .indice, .reponse):not([open])";
  const values = [...document.querySelectorAll("main .chiffre")];
  const back = make("button", { type: "button", className: "retour", onclick: () => history.back() }, "Revenir au texte");
  const reveal = make("button", { type: "button", className: "bouton" }, "Ouvrir le corrigé");
  const warning = make(
    "div",
    { className: "avant-corrige", role: "group", ariaLabel: "Ce code est dans le corrigé", tabIndex: -1 },
    make("p", {}, "Le code de ce nombre est dans le corrigé, que vous n’avez pas encore ouvert."),
    reveal,
  );
  // What this trip has opened, and the way back closes.
  let opened = { folds: [], tabs: [] };

  const focusInView = (element) => {
    element.scrollIntoView({ block: "center", behavior: "instant" });
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  };

  // Next to the code in the order of Tab, but in no tab or fold that the reader could close.
  const offerWayBack = (element) => {
    if (history.length === 1) return;
    let outermost = element;
    for (let around = element; (around = around.parentElement.closest("main :is(.onglets, details)")); ) outermost = around;
    outermost.after(back);
  };

  const showCode = (target) => {
    const block = target.closest("div.sourceCode");
    for (let fold = block; (fold = fold.parentElement.closest("details:not([open])")); ) {
      fold.open = true;
      opened.folds.push(fold);
    }
    const panel = block.closest(".onglet:not(.actif)");
    if (panel) opened.tabs.push(panel.parentElement.querySelector(":scope > .actif"));
    panel?.dispatchEvent(new Event("montrer"));
    offerWayBack(block);
    focusInView(target);
  };

  const literalsIn = (element) => [...element.querySelectorAll("div.sourceCode[id] :is(.dv, .fl)")];
  const valueOf = (literal) => parseFloat(literal.textContent.replaceAll("_", ""));

  // An input stands in both languages' tabs, and its origin names one. In the reader's tab, this gives
  // the line that holds that number, or the whole chunk if several may be it.
  const inReadersLanguage = (line, name, number) => {
    const language = document.documentElement.classList.contains("en-r") ? "R" : "Python";
    const panel = line.closest(".onglets")?.querySelector(`:scope > [data-nom="${language}"]`);
    if (!panel || panel.contains(line)) return line;
    // The text may quote a product of inputs, which no line holds: the line's only number then stands for it.
    const onLine = literalsIn(line);
    const sought = onLine.length === 1 ? valueOf(onLine[0]) : Math.abs(number);
    const holders = literalsIn(panel).filter((literal) => valueOf(literal) === sought);
    const lines = [...new Set(holders.map((literal) => literal.closest("code > span")))];
    const named = lines.filter(({ textContent }) => textContent.split(/[^\p{L}\d_]+/u).includes(name));
    if (lines.length === 1) return lines[0];
    if (named.length === 1) return named[0];
    return lines[0]?.closest("div.sourceCode") ?? line;
  };

  // The style shows these marks only while a line of their chunk is the page's target.
  const markLines = (line, ranks) => {
    for (const marked of document.querySelectorAll("code > .origine")) marked.classList.remove("origine");
    for (const rank of ranks) document.getElementById(line.id.replace(/\d+$/, "") + rank)?.classList.add("origine");
  };

  const follow = (link) => {
    let line = document.getElementById(link.get("vers"));
    if (!line?.closest("div.sourceCode")) return;
    if (link.has("donnee")) line = inReadersLanguage(line, link.get("donnee"), Number(link.get("valeur")));
    const goToLine = () => {
      markLines(line, link.get("lignes")?.split(",") ?? []);
      showCode(line);
      location.replace(`#${line.id}`);
      focusInView(line);
    };
    const solution = line.closest(CLOSED_SOLUTION);
    if (!solution) return goToLine();
    reveal.onclick = goToLine;
    solution.before(warning);
    offerWayBack(warning);
    focusInView(warning);
  };

  const closeWhatWasOpened = () => {
    for (const fold of opened.folds) fold.open = false;
    for (const panel of opened.tabs) panel.dispatchEvent(new Event("montrer"));
    opened = { folds: [], tabs: [] };
  };

  const returnToNumber = async () => {
    const { departure, ...rest } = history.state;
    history.replaceState(rest, "");
    closeWhatWasOpened();
    // The browser restores a place of its own after its events.
    await readingPlace.isUndisturbed();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const value = values[departure.rank];
    if (!value) return;
    scrollBy(0, value.getBoundingClientRect().top - departure.top);
    value.dispatchEvent(new Event("revenir", { bubbles: true }));
  };

  const arrive = () => {
    back.remove();
    warning.remove();
    if (history.state?.departure) return returnToNumber();
    const anchor = location.hash.slice(1);
    if (anchor.startsWith("vers=")) return follow(new URLSearchParams(anchor));
    const target = document.getElementById(decodeURIComponent(anchor));
    if (target?.closest("div.sourceCode")) showCode(target);
  };
  // One of them follows every move in the history, a new anchor included. The browser ends that move
  // after the event, and would undo a change of address made during it.
  for (const type of ["popstate", "pageshow"]) addEventListener(type, () => setTimeout(arrive));
  // A trip that came from another page ends when this one is left.
  back.addEventListener("click", closeWhatWasOpened);

  document.addEventListener("keydown", (event) => {
    if (!back.isConnected || !event.target.matches(".sourceCode:target, code > :target, .avant-corrige, .avant-corrige *, .retour")) return;
    if (event.key === "Escape") back.click();
    if (event.key === "Tab" && !event.shiftKey && event.target.matches(":target")) {
      event.preventDefault();
      back.focus();
    }
  });

  // Notes, in the current entry of the history, the number from which the reader follows a link.
  window.leaveFrom = (value) => {
    const departure = { rank: values.indexOf(value), top: value.getBoundingClientRect().top };
    history.replaceState({ ...history.state, departure }, "");
    opened = { folds: [], tabs: [] };
  };
}
