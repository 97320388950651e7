// The reader's code for one workshop in one language: its editor, its storage, and the controls that replace it.
"use strict";
{
  const EDITOR = new URL("../../../vendor/editeur.js", document.currentScript.src);
  const KEYS = "Ctrl + Entrée\u202f: exécuter · Tab, Maj + Tab\u202f: indenter · Échap puis Tab\u202f: sortir";
  const NOT_STORED = "Ce navigateur refuse de garder votre code. Avant de quitter la page, enregistrez-le avec «\u202fMa progression\u202f», dans le menu.";
  // The editor's method, the button's name, and the path of its icon.
  const TOOLS = [
    ["outdent", "Désindenter", "M4 5h16M12 12h8M4 19h16M8 9l-4 3 4 3"],
    ["indent", "Indenter", "M4 5h16M12 12h8M4 19h16M4 9l4 3-4 3"],
    ["undo", "Annuler la dernière modification", "M9 5 4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3"],
  ];

  const button = (words, className, onclick) => make("button", { type: "button", className, onclick }, words);

  let editorScript;
  const loadEditor = () =>
    (editorScript ??= new Promise((onload, reject) => {
      const onerror = (event) => {
        editorScript = undefined;
        reject(event);
      };
      document.head.append(make("script", { src: EDITOR, onload, onerror }));
    }));

  // Its owner places `reset`, the button "Recommencer", and `notes`, what shows under the buttons.
  window.Desk = class {
    reset = button("Recommencer", "discret recommencer", () => this.askToStartOver());
    cancel = button("Garder mon code", "bouton garder", () => this.closeQuestion());
    // The safe answer comes last and takes the focus, so that no run of Tabs and spaces reaches the other.
    question = make(
      "div",
      { className: "confirmation", role: "group", ariaLabel: "Revenir au code de départ\u202f?", hidden: true },
      make("p", {}, "Revenir au code de départ\u202f? Le vôtre sera mis de côté."),
      button("Oui, recommencer", "bouton confirmer", () => this.startOver()),
      this.cancel,
    );
    takeBack = button("Reprendre mon code", "bouton reprendre", () => this.restore(this.otherVersions()[0]));
    versions = make("details", { className: "versions" });
    warning = make("p", { className: "alerte", role: "status" });

    constructor({ panel, name, starter, onChange, onRun, onLoadFailure }) {
      Object.assign(this, { panel, name, starter, onRun, code: starter });
      this.listing = panel.querySelector("div.sourceCode");
      this.keys = make("p", { className: "touches", id: `${panel.id}-touches` }, KEYS);
      this.notes = make("div", { className: "brouillon" }, this.question, this.warning, this.takeBack, this.versions, this.keys);
      this.question.addEventListener("keydown", ({ key }) => key === "Escape" && this.closeQuestion());

      preferences.follow(() => {
        // An emptied editor opens on the starter at the next visit, not while the reader types.
        if (this.storedCode() !== (this.code || starter)) this.replace(this.storedCode());
        this.showVersions();
      });
      // Only now, since the owner is not ready for it while the stored code is first read.
      this.onChange = onChange;

      // The editor weighs as much as a chapter, so it waits for the reader to come near.
      const onSeen = (entries) => entries.some((entry) => entry.isIntersecting) && this.mount().catch(onLoadFailure);
      new IntersectionObserver(onSeen, { rootMargin: "200px" }).observe(panel);
    }

    // Puts the editor in the place of the plain listing. Rejects if it cannot be downloaded.
    async mount() {
      await loadEditor();
      if (this.editor) return;
      const label = this.panel.dataset.nom;
      this.editor = createEditor({
        language: label.toLowerCase(),
        code: this.code,
        attributes: { "aria-label": `Votre code ${label}`, "aria-describedby": this.keys.id },
        onChange: (code, removesMost) => {
          if (removesMost) this.setAside();
          this.changed(code);
        },
        onRun: this.onRun,
      });
      this.listing.replaceWith(make("div", { className: "outils" }, ...TOOLS.map((tool) => this.toolButton(...tool))), this.editor.element);
    }

    toolButton(method, name, icon) {
      const tool = Object.assign(button("", method, () => this.editor[method]()), { ariaLabel: name, title: name });
      tool.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${icon}"/></svg>`;
      // The editor keeps the focus, and a phone its keyboard.
      tool.addEventListener("mousedown", (event) => event.preventDefault());
      return tool;
    }

    storedCode() {
      return preferences.get(`atelier.${this.name}`) || this.starter;
    }

    // An untouched starter is not stored, so that a new edition can improve it.
    changed(code) {
      this.code = code;
      if (code !== this.storedCode()) preferences.set(`atelier.${this.name}`, code === this.starter ? null : code);
      const warning = preferences.hasUnstored() ? NOT_STORED : "";
      if (this.warning.textContent !== warning) this.warning.textContent = warning;
      this.question.hidden = true;
      this.showVersions();
      this.onChange?.();
    }

    replace(code) {
      if (code === this.code) return;
      if (this.editor) return this.editor.replace(code);
      this.listing.querySelector("code").textContent = code;
      this.changed(code);
    }

    setAside() {
      if (this.code !== this.starter) drafts.setAside(this.name, this.code);
    }

    otherVersions() {
      return drafts.versions(this.name).filter((code) => code !== this.code);
    }

    showVersions() {
      const codes = this.otherVersions();
      const isUntouched = this.code === this.starter;
      this.reset.ariaDisabled = isUntouched;
      // Once there is new code, an old version takes two steps to replace it.
      this.takeBack.hidden = !codes.length || !isUntouched;
      this.versions.hidden = codes.length <= (isUntouched ? 1 : 0);
      if (this.listed === JSON.stringify(codes)) return;
      this.listed = JSON.stringify(codes);
      const item = (code) => make("li", {}, make("pre", {}, code), button("Reprendre cette version", "discret", () => this.restore(code)));
      this.versions.replaceChildren(make("summary", {}, `Code mis de côté (${codes.length})`), make("ol", {}, ...codes.map(item)));
    }

    askToStartOver() {
      if (this.code === this.starter) return;
      this.question.hidden = false;
      this.cancel.focus();
    }

    closeQuestion() {
      this.question.hidden = true;
      this.reset.focus();
    }

    startOver() {
      this.setAside();
      this.replace(this.starter);
      this.closeQuestion();
    }

    restore(code) {
      this.setAside();
      this.replace(code);
      this.versions.open = false;
      this.reset.focus();
    }
  };
}
