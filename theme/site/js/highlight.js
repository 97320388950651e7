// On the page that a search result leads to: marks the words, and shows the paragraph or the code that holds them.
"use strict";
{
  const NOT_MARKED = "script, svg, button, .math, .chiffre, .cm-editor, .brouillon";
  const PARAGRAPH = "p, li, tr, pre, dt, dd, figcaption, h1, h2, h3, h4, div";
  const asked = new URLSearchParams(location.search);

  const markWords = (passage, forms) => {
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts.filter((text) => !text.parentElement.closest(NOT_MARKED))) {
      if (Words.placesOf(forms, text.data).length) text.replaceWith(...Words.marked(forms, text.data));
    }
  };

  // One of the words alone may come long before the place sought. So this takes the first paragraph with most of the
  // words as typed; among those, one that is in sight rather than in the other tab; then the one with most other forms.
  const bestMark = (passage, forms) => {
    const typed = Words.in(asked.get("q") ?? "").map(Words.formOf).filter((form) => forms.has(form));
    const candidates = [...passage.querySelectorAll("mark")]
      .filter((mark) => !mark.closest("details:not([open]) > :not(summary)"))
      .map((mark) => {
        const present = new Set(Words.in(mark.closest(PARAGRAPH).textContent).flatMap(Words.formsOf));
        const count = (sought) => [...sought].filter((form) => present.has(form)).length;
        return { mark, typed: count(typed), isShown: Number(mark.checkVisibility()), others: count(forms) };
      });
    return candidates.sort((a, b) => b.typed - a.typed || b.isShown - a.isShown || b.others - a.others)[0]?.mark;
  };

  const showPassage = () => {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? document.querySelector("main");
    const passage = target.closest("dt") ?? target;
    const forms = new Set(asked.get("mots").split(" "));
    markWords(passage, forms);
    const mark = bestMark(passage, forms);
    if (!mark) return;
    mark.closest(".onglet")?.dispatchEvent(new Event("montrer"));
    const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
    const isFarDown = mark.getBoundingClientRect().bottom > passage.getBoundingClientRect().top + innerHeight / 2;
    if (isNewVisit && isFarDown) mark.scrollIntoView({ block: "center", behavior: "instant" });
  };
  if (asked.has("mots")) addEventListener("load", showPassage);
}
