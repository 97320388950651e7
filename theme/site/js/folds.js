// Solutions, quiz answers and folded code stay as the reader left them, in every tab.
"use strict";
{
  const page = location.pathname.split("/").at(-1);
  for (const fold of document.querySelectorAll("main details")) {
    // Counted from the nearest anchor, so that a new edition seldom opens another solution.
    const around = fold.parentElement.closest("[id]");
    const key = `repli.${page}.${around.id}.${[...around.querySelectorAll("details")].indexOf(fold)}`;
    const atFirst = fold.open;
    let known = atFirst;
    const save = activity.keep(key, (stored) => (fold.open = known = stored ? stored === "ouvert" : atFirst));
    fold.addEventListener("toggle", () => {
      if (fold.open === known) return;
      known = fold.open;
      save(known === atFirst ? null : known ? "ouvert" : "fermé");
    });
  }
}
