// The search dialog. The index is loaded on first use.
"use strict";
{
  const MOST_RESULTS = 30;
  const dialog = document.getElementById("recherche");
  const [input, status, list] = ["input", '[role="status"]', "ol"].map((part) => dialog.querySelector(part));
  const root = document.body.dataset.racine;
  let ranking;
  let script;
  let awaitsFirstResult = false;

  const excerpt = (text, forms) => {
    const start = text.lastIndexOf(" ", (Words.placesOf(forms, text)[0]?.[0] ?? 0) - 50) + 1;
    const end = text.indexOf(" ", start + 160);
    return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)}…`);
  };

  // highlight.js reads the address, which holds the query and the forms that this passage has.
  const resultFor = (entry, forms) => {
    const [page, anchor] = entry.href.split("#");
    const present = new Set(Words.in(`${entry.title} ${entry.text}`).flatMap(Words.formsOf));
    const query = new URLSearchParams({ q: input.value, mots: [...forms].filter((form) => present.has(form)).join(" ") });
    const link = make(
      "a",
      { href: `${root}${page}?${query}${anchor ? `#${anchor}` : ""}` },
      make("small", {}, entry.chapter),
      make("strong", {}, ...Words.marked(forms, entry.title)),
      make("span", {}, ...Words.marked(forms, excerpt(entry.text, forms))),
    );
    return make("li", {}, link);
  };

  const search = () => {
    if (!ranking) return;
    const { entries: found, forms } = ranking.search(input.value);
    list.replaceChildren(...found.slice(0, MOST_RESULTS).map((entry) => resultFor(entry, forms)));
    dialog.scrollTop = 0;
    const count = found.length > 1 ? `${found.length} résultats` : `${found.length ? "Un" : "Aucun"} résultat`;
    const cut = found.length > MOST_RESULTS ? `, dont voici les ${MOST_RESULTS} premiers` : "";
    status.textContent = input.value.trim() ? count + cut : "";
    if (awaitsFirstResult) list.querySelector("a")?.click();
    awaitsFirstResult = false;
  };

  input.value = new URLSearchParams(location.search).get("q") ?? "";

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
