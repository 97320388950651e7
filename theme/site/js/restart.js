// Starts a chapter afresh: its progress, folds and figures. Until the next change, that can be undone.
"use strict";
{
  const button = Object.assign(document.createElement("button"), { type: "button", className: "discret" });
  const note = Object.assign(document.createElement("span"), { role: "status" });
  const line = Object.assign(document.createElement("p"), { id: "recommencer" });
  line.append(button, " ", note);
  document.querySelector(".pied").prepend(line);

  let forgotten = [];
  const show = (undoable) => {
    forgotten = undoable;
    line.hidden = !forgotten.length && !activity.saved().length;
    button.textContent = forgotten.length ? "Annuler" : "Recommencer ce chapitre";
    const text = forgotten.length
      ? "La progression, les corrigés et les figures sont remis à zéro."
      : "Remet à zéro la progression, les corrigés et les figures, sans toucher à votre code.";
    // A screen reader would say it again.
    if (note.textContent !== text) note.textContent = text;
  };
  activity.addEventListener("change", () => show([]));
  show([]);

  button.addEventListener("click", () => {
    const before = button.getBoundingClientRect().top;
    const saved = activity.saved();
    for (const [name, value] of forgotten) activity.replace(name, value);
    for (const [name] of saved) activity.replace(name, null);
    show(saved);
    // The folds above have changed height.
    scrollBy(0, button.getBoundingClientRect().top - before);
    button.focus({ preventScroll: true });
  });
}
