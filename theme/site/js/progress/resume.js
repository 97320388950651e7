// Stores where the reader stopped in the lessons, and lets the home page lead back there.
"use strict";
{
  const SAVE_DELAY = 300;
  const RESUMING = "?reprendre";
  const root = new URL(document.body.dataset.racine, location.href);
  const lessons = Object.keys(parcoursDuLivre).filter((href) => parcoursDuLivre[href].isLesson);
  const current = document.querySelector("#chapitres [aria-current=page]").href;
  const page = lessons.find((href) => new URL(href, root).href === current);

  // The place as { page, section, title, rank, part }: a block of a section, and the share of it
  // that is above the screen. That holds at another width, and when other sections are rewritten.
  const storedPlace = () => {
    try {
      const place = JSON.parse(preferences.get("lecture"));
      const hasTexts = typeof place.section === "string" && typeof place.title === "string";
      return hasTexts && lessons.includes(place.page) ? place : undefined;
    } catch {
      return undefined;
    }
  };

  const sectionOf = (block) => block.closest("main > section[id]");
  const blocksOf = (id) => readingPlace.blocks.filter((block) => (sectionOf(block)?.id ?? "") === id);
  // Where the browser puts an anchor, just under the bar.
  const readingLine = () => parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);

  let timer;
  const save = () => {
    timer = clearTimeout(timer);
    const line = readingLine();
    const block = readingPlace.blocks.find((each) => each.getBoundingClientRect().bottom > line);
    if (!block) return;
    const { top, height } = block.getBoundingClientRect();
    const section = sectionOf(block)?.id ?? "";
    const title = sectionOf(block)?.querySelector("h2")?.innerText ?? "";
    const place = { page, section, title, rank: blocksOf(section).indexOf(block), part: Math.max(0, (line - top) / height) };
    preferences.set("lecture", JSON.stringify(place));
  };

  const returnToPlace = async () => {
    const place = storedPlace();
    history.replaceState(history.state, "", location.pathname + location.hash);
    if (!(await readingPlace.isUndisturbed()) || place?.page !== page) return;
    const box = blocksOf(place.section).find((_, rank) => rank === place.rank)?.getBoundingClientRect();
    if (box) scrollBy(0, box.top + place.part * box.height - readingLine());
  };

  // Merely opening a page does not move the place.
  if (page) {
    for (const type of ["scroll", "input"]) addEventListener(type, () => (timer ??= setTimeout(save, SAVE_DELAY)), { passive: true });
    addEventListener("pagehide", () => timer && save());
    if (location.search === RESUMING) returnToPlace();
  }

  const start = document.getElementById("commencer");
  const firstPage = start?.href;
  const offer = () => {
    // Edition 0.2.0 stored work, but no place.
    const names = preferences.names();
    const isStarted = (href) => parcoursDuLivre[href].steps.some(({ prefix }) => names.some((name) => name.startsWith(prefix)));
    const place = storedPlace() ?? { page: lessons.findLast(isStarted), section: "", title: "" };
    const note = document.getElementById("reprise");
    if (!place.page) {
      Object.assign(start, { href: firstPage, textContent: "Commencer" });
      note.textContent = "";
      return;
    }
    const url = Object.assign(new URL(place.page, root), { search: RESUMING, hash: place.section });
    Object.assign(start, { href: url, textContent: "Reprendre" });
    const where = [parcoursDuLivre[place.page].name, place.title].filter(Boolean).join(" · ");
    note.replaceChildren("Vous en étiez là\u202f: ", make("strong", {}, where));
  };
  if (start) preferences.follow(offer);
}
