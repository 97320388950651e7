// The search dialog, and the marks on the passage that it leads to. The index is loaded on first use.
"use strict";
{
  const MOST_RESULTS = 30;
  const dialog = document.getElementById("recherche");
  const [input, status, list] = ["input", '[role="status"]', "ol"].map((part) => dialog.querySelector(part));
  const root = document.body.dataset.racine;
  const asked = new URLSearchParams(location.search);
  let ranking;
  let script;
  let awaitsFirstResult = false;

  const withMarks = (text, forms) => {
    const pieces = [];
    let position = 0;
    for (const [start, end] of Ranking.placesOf(forms, text)) {
      const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(start, end) });
      pieces.push(text.slice(position, start), mark);
      position = end;
    }
    return [...pieces, text.slice(position)];
  };

  const marked = (tag, text, forms) => {
    const element = document.createElement(tag);
    element.append(...withMarks(text, forms));
    return element;
  };

  const excerpt = (text, forms) => {
    const start = text.lastIndexOf(" ", (Ranking.placesOf(forms, text)[0]?.[0] ?? 0) - 50) + 1;
    const end = text.indexOf(" ", start + 160);
    return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)}…`);
  };

  const resultFor = (entry, forms) => {
    const [page, anchor] = entry.href.split("#");
    const query = new URLSearchParams({ q: input.value, mots: [...forms].slice(0, MOST_RESULTS).join(" ") });
    const link = Object.assign(document.createElement("a"), { href: `${root}${page}?${query}${anchor ? `#${anchor}` : ""}` });
    const chapter = Object.assign(document.createElement("small"), { textContent: entry.chapter });
    link.append(chapter, marked("strong", entry.title, forms), marked("span", excerpt(entry.text, forms), forms));
    const item = document.createElement("li");
    item.append(link);
    return item;
  };

  const search = () => {
    if (!ranking) return;
    const found = ranking.search(input.value);
    const forms = new Set(ranking.formsFor(input.value).flat());
    list.replaceChildren(...found.slice(0, MOST_RESULTS).map((entry) => resultFor(entry, forms)));
    dialog.scrollTop = 0;
    const count = found.length > 1 ? `${found.length} résultats` : `${found.length ? "Un" : "Aucun"} résultat`;
    const cut = found.length > MOST_RESULTS ? `, dont voici les ${MOST_RESULTS} premiers` : "";
    status.textContent = input.value.trim() ? count + cut : "";
    if (awaitsFirstResult) list.querySelector("a")?.click();
    awaitsFirstResult = false;
  };

  const markPassage = () => {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? document.querySelector("main");
    const passage = target.closest("dt") ?? target;
    const forms = new Set(asked.get("mots").split(" "));
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts.filter((text) => !text.parentElement.closest("script, svg, button, .math, .chiffre"))) {
      if (Ranking.placesOf(forms, text.data).length) text.replaceWith(...withMarks(text.data, forms));
    }
    // The first paragraph with most of the words: one of them alone may come long before.
    const marks = [...passage.querySelectorAll("mark")].filter((mark) => mark.checkVisibility());
    const wordsAround = marks.map((mark) => {
      const { textContent } = mark.closest("p, li, tr, pre, dt, dd, figcaption, h1, h2, h3, h4, div");
      return [...forms].filter((form) => Ranking.placesOf(new Set([form]), textContent).length).length;
    });
    const first = marks[wordsAround.indexOf(Math.max(...wordsAround))];
    const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
    if (isNewVisit && first?.getBoundingClientRect().bottom > passage.getBoundingClientRect().top + innerHeight / 2) {
      first.scrollIntoView({ block: "center", behavior: "instant" });
    }
  };
  input.value = asked.get("q") ?? "";
  if (asked.has("mots")) addEventListener("load", markPassage);

  const load = () => {
    script = Object.assign(document.createElement("script"), { src: `${root}recherche.js` });
    status.textContent = "Chargement…";
    script.addEventListener("load", () => {
      ranking = new Ranking(Object.values(window.indexDuLivre).flat());
      search();
    });
    script.addEventListener("error", () => {
      status.textContent = "La recherche n’a pas pu être chargée.";
      script = undefined;
    });
    document.head.append(script);
  };

  const open = () => {
    if (!script) load();
    dialog.showModal();
    input.select();
  };

  document.getElementById("chercher").addEventListener("click", open);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || dialog.open || event.target.matches("input, select, textarea, [contenteditable]")) return;
    event.preventDefault();
    open();
  });
  input.addEventListener("input", search);
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    awaitsFirstResult = !ranking;
    list.querySelector("a")?.click();
  });
  // A selection dragged out of the dialog also ends in a click on its backdrop.
  let pressed;
  dialog.addEventListener("pointerdown", ({ target }) => (pressed = target));
  dialog.addEventListener("click", ({ target }) => {
    if ((target === dialog && pressed === dialog) || target.closest("a, button")) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    // In a search field, the first Escape would only clear the text.
    if (event.key === "Escape") dialog.close();
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [input, ...list.querySelectorAll("a")];
    stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  });
}
