// Formulas, buttons on code and figures, and keyboard access to whatever scrolls.
"use strict";
{
  for (const formula of document.querySelectorAll("span.math")) {
    katex.render(formula.textContent, formula, {
      displayMode: formula.classList.contains("display"),
      throwOnError: false,
      strict: false,
      trust: ({ command }) => command === "\\htmlData",
    });
    const origins = JSON.parse(formula.parentElement.dataset.origines ?? "[]");
    for (const value of formula.querySelectorAll("[data-rang]")) {
      value.classList.add("chiffre");
      Object.assign(value.dataset, origins[value.dataset.rang]);
    }
  }

  const newButton = (className, textContent) =>
    Object.assign(document.createElement("button"), { type: "button", className, textContent });

  // The clipboard is offered only to pages served securely.
  for (const block of navigator.clipboard ? document.querySelectorAll("div.sourceCode") : []) {
    const button = newButton("copier", "Copier");
    button.ariaLive = "polite";
    button.addEventListener("click", async () => {
      const copy = navigator.clipboard.writeText(block.querySelector("code").textContent);
      button.textContent = await copy.then(() => "Copié", () => "Copie refusée");
      setTimeout(() => (button.textContent = "Copier"), 2000);
    });
    block.append(button);
  }

  // A figure that pans says so, and can be seen whole. The style sheet shows this line only then.
  const frames = [...document.querySelectorAll(".lisible")].map((image) => image.parentElement);
  for (const frame of frames) {
    const button = newButton("discret", "Voir en entier");
    button.addEventListener("click", () => {
      button.textContent = frame.classList.toggle("entiere") ? "Agrandir" : "Voir en entier";
      mark([frame]);
    });
    const line = Object.assign(document.createElement("div"), { className: "cadrage" });
    line.append(Object.assign(document.createElement("span"), { textContent: "Faites défiler la figure →" }), button);
    frame.after(line);
  }

  const boxes = [...document.querySelectorAll("main :is(pre, .defile, .math.display)"), ...frames];
  const mark = (some) => {
    // All are measured before any is marked, or each mark would lay the page out again.
    const cut = new Set(some.filter((box) => box.scrollWidth > box.clientWidth));
    for (const box of some) {
      if (cut.has(box)) box.tabIndex = 0;
      else if (!box.matches(".math:has(.chiffre)")) box.removeAttribute("tabindex");
    }
  };
  const sizes = new ResizeObserver((changes) => mark(changes.map(({ target }) => target)));
  boxes.forEach((box) => sizes.observe(box));
  document.fonts.addEventListener("loadingdone", () => mark(boxes));
}
