// Solutions, quiz answers and folded code stay as the reader left them, in every tab.
"use strict";
{
  const page = location.pathname.split("/").at(-1);
  // A workshop's script adds folds of its own, which must not shift the count below.
  const foldsIn = (element) => [...element.querySelectorAll("details:not(.versions)")];

  // Counted from the nearest anchor, so that a new edition seldom opens another solution.
  const nameOf = (fold) => {
    const around = fold.parentElement.closest("[id]");
    return `repli.${page}.${around.id}.${foldsIn(around).indexOf(fold)}`;
  };

  for (const fold of foldsIn(document.querySelector("main"))) {
    const mark = fold.dataset.marque;
    const atFirst = fold.open;
    let known = atFirst;
    const save = activity.keep(mark ?? nameOf(fold), (stored) => {
      fold.open = known = stored ? stored === "ouvert" : atFirst;
      if (mark) fold.classList.toggle("choisie", stored !== null);
    });
    fold.addEventListener("toggle", () => {
      if (fold.open === known) return;
      known = fold.open;
      const state = known ? "ouvert" : "fermé";
      // An answer that is folded again has still been picked.
      if (mark) fold.classList.add("choisie");
      save(mark || known !== atFirst ? state : null);
    });
  }
}
