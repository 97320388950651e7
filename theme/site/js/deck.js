// Starts reveal.js, and sizes what each slide holds to the room that it has.
"use strict";
{
  const LARGEST_TEXT = 32, SMALLEST_TEXT = 20;

  // An interactive figure sets its own sizes, in pixels, so it is scaled whole.
  const scale = (figure) => {
    const frame = figure.parentElement;
    figure.style.scale = Math.min(frame.clientWidth / figure.offsetWidth, frame.clientHeight / figure.offsetHeight);
  };

  const fit = (slide) => {
    const body = slide?.querySelector(".corps");
    if (!body) return;
    const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
    for (let size = LARGEST_TEXT; size >= SMALLEST_TEXT; size--) {
      body.style.fontSize = `${size}px`;
      if (!overflows(body)) break;
    }
  };
  const fitCurrent = () => fit(Reveal.getCurrentSlide());

  const sizes = new ResizeObserver((changes) => {
    for (const { target } of changes) scale(target);
  });
  for (const figure of document.querySelectorAll(".ix-figure")) {
    const frame = Object.assign(document.createElement("div"), { className: "cadre" });
    frame.dataset.preventSwipe = "";
    figure.closest("figure").prepend(frame);
    frame.append(figure);
    sizes.observe(figure);
  }

  // reveal.js would count a hidden slide, so those of the other language are taken out.
  const places = new Map();
  for (const slide of document.querySelectorAll("section[data-langage]")) {
    places.set(slide, slide.parentNode.insertBefore(new Comment(), slide));
  }
  const followLanguage = () => {
    const language = document.documentElement.classList.contains("en-r") ? "r" : "python";
    for (const [slide, place] of places) {
      if (slide.dataset.langage === language) place.after(slide);
      else slide.remove();
    }
  };
  followLanguage();

  // A remote control sends these keys, which a slider that has the focus would keep.
  addEventListener("keydown", (event) => {
    if (!["PageDown", "PageUp"].includes(event.key)) return;
    event.preventDefault();
    document.activeElement.blur();
  }, true);

  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    display: "flex",
    center: false,
    hash: true,
    slideNumber: "c/t",
    controls: true,
    controlsTutorial: false,
    transition: "none",
    help: false,
    postMessage: false,
    scrollActivationWidth: null,
    // A key that a control has taken is not also a move.
    keyboardCondition: (event) =>
      event.key.startsWith("Page") ||
      !(event.defaultPrevented || (event.key === " " && event.target.closest(".slides :is(button, summary)"))),
  });
  Reveal.on("ready", fitCurrent);
  Reveal.on("slidechanged", () => {
    if (!Reveal.getCurrentSlide().contains(document.activeElement)) document.activeElement.blur();
    fitCurrent();
  });
  document.fonts.addEventListener("loadingdone", fitCurrent);
  // The language is a class of the root.
  new MutationObserver(() => {
    if (!Reveal.isReady()) return;
    const current = Reveal.getCurrentSlide(), { h } = Reveal.getIndices();
    followLanguage();
    Reveal.sync();
    Reveal.slide(current.isConnected ? Reveal.getSlides().indexOf(current) : h);
    fitCurrent();
  }).observe(document.documentElement, { attributeFilter: ["class"] });
}
