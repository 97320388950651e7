// The reading place, after Back or a reload. A browser keeps it in pixels, and goes there before
// formulas, figures and solutions have their height: this keeps it as a block of the page.
"use strict";
{
  const blocks = [...document.querySelectorAll("main > :not(section), main section > :not(section)")];

  // A page may come twice in the history, at two places.
  let key;
  const nameEntry = () => {
    if (!history.state?.entry) history.replaceState({ entry: Math.random() }, "");
    key = `classification.place.${history.state.entry}`;
  };
  addEventListener("popstate", nameEntry);
  nameEntry();

  addEventListener("pagehide", () => {
    const rank = blocks.findIndex((block) => block.getBoundingClientRect().bottom > 0);
    try {
      sessionStorage.setItem(key, JSON.stringify([rank, blocks[rank].getBoundingClientRect().top]));
    } catch {}
  });

  let hasMoved = false;
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => (hasMoved = true), { once: true, passive: true });
  }
  const laidOut = new Promise((done) => addEventListener("load", done)).then(() => document.fonts.ready);

  window.readingPlace = {
    blocks,
    // Waits until the page has its final height, then tells whether the reader has yet to move in it.
    isUndisturbed: () => laidOut.then(() => !hasMoved),
  };

  readingPlace.isUndisturbed().then((isUndisturbed) => {
    if (!isUndisturbed || performance.getEntriesByType("navigation")[0]?.type === "navigate") return;
    try {
      const [rank, top] = JSON.parse(sessionStorage.getItem(key));
      scrollBy(0, blocks[rank].getBoundingClientRect().top - top);
    } catch {
      // No storage, or no such block any more: the browser's own guess stands.
    }
  });
}
