// Turns each starter of a workshop into an editor with its buttons, its output and its verdict.
"use strict";
{
  const EDITOR = new URL("../../../vendor/editeur.js", document.currentScript.src);
  const MOST_PRINTED = 20000;
  const INTERRUPTIONS = {
    stop: "Exécution arrêtée. Votre code est intact.",
    flood: "Exécution arrêtée : votre code affiche trop de texte. Cherchez une boucle sans fin.",
    slow: "Exécution arrêtée : votre code tourne depuis dix secondes. Cherchez une boucle sans fin, comme un while dont la condition reste vraie.",
    download: "Le chargement a échoué. Vérifiez votre connexion, puis relancez avec « Exécuter ».",
    crash: "L’exécution a échoué, peut-être faute de mémoire ou par une récursion sans fin. Vous pouvez relancer.",
  };

  const typeset = (text) => text.replace(/ (?=[:;!?»])|(?<=«) /g, "\u202f");
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const line = (words, className = "") => make("p", { className }, typeset(words));
  const code = (text) => make("code", {}, text);
  const button = (words, className) => make("button", { type: "button", className: `bouton ${className}` }, words);

  let editorScript;
  const loadEditor = () =>
    (editorScript ??= new Promise((onload, reject) => {
      const onerror = () => ((editorScript = undefined), reject("download"));
      document.head.append(make("script", { src: EDITOR, onload, onerror }));
    }));

  const howToServe = () => [
    line("Cette page est ouverte depuis le disque, où le navigateur refuse de lancer Python et R."),
    make("p", {}, "Dans le dossier du site, lancez ", code("python3 -m http.server"), ", puis ouvrez ", code("http://localhost:8000"), "."),
    line("Copiez d’abord votre code : il ne vous suivra pas à cette adresse."),
  ];

  const inFigures = (numbers) => numbers.map((number) => (Number.isFinite(number) ? +number.toPrecision(7) : "NaN ou infini")).join(", ");

  const failedCase = ({ call, expected, outcome: { kind, numbers, text } }) => {
    const got = { numbers: inFigures(numbers), nothing: "rien" }[kind] ?? text;
    const rows = { Essai: call, Attendu: inFigures(expected), Obtenu: got.slice(0, 400) };
    return make("dl", {}, ...Object.entries(rows).flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, code(value))]));
  };

  // The tone of a verdict, then what it says.
  const told = ({ error, isDefined, total, wrong, mistake, advice }, { name }, messages) => {
    if (!isDefined && !error) return ["faux", make("p", {}, "Gardez le nom ", code(name), typeset(" : c’est cette fonction que les essais appellent."))];
    if (error && mistake < 0) return ["faux", line("Votre code s’arrête sur une erreur, affichée ci-dessus.", "verdict"), line(advice)];
    if (!wrong.length) return ["juste", line(`Bravo : les ${total} essais sont réussis.`, "verdict")];
    const passed = total - wrong.length;
    const score = line(`Pas encore : ${passed} ${passed > 1 ? "essais réussis" : "essai réussi"} sur ${total}.`, "verdict");
    const reason = mistake < 0 ? (advice ? [line(advice)] : []) : [make("div", { className: "diagnostic" }, ...messages[mistake].cloneNode(true).childNodes)];
    return ["faux", score, ...reason, line("Voici le plus petit essai qui échoue."), failedCase(wrong[0])];
  };

  // For each language, the run in progress.
  const running = {};

  class Bench {
    run = button("Exécuter", "plein executer");
    stop = button("Arrêter", "arreter");
    reset = button("Recommencer", "recommencer");
    progress = make("progress", { hidden: true, ariaLabel: "Téléchargement" });
    output = make("pre", { className: "sortie", hidden: true, tabIndex: 0, role: "group", ariaLabel: "Sortie de votre code" });
    status = make("div", { className: "bilan", role: "status" });

    constructor(workshop, panel, exercises) {
      this.label = panel.dataset.nom;
      this.language = this.label.toLowerCase();
      this.exercise = exercises[this.language];
      this.engine = engines[this.language];
      this.workshop = workshop;
      this.key = `atelier.${workshop.id}.${this.language}`;
      this.code = this.exercise.starter;
      this.listing = panel.querySelector("div.sourceCode");
      this.keys = make("span", { className: "touches", id: `${panel.id}-touches` }, typeset("Ctrl + Entrée : exécuter · Ctrl + ] ou [ : indenter"));
      this.stop.hidden = true;
      panel.append(make("div", { className: "commandes" }, this.run, this.stop, this.reset, this.keys), this.progress, this.output, this.status);

      this.run.addEventListener("click", () => this.start());
      this.stop.addEventListener("click", () => this.engine.stop("stop"));
      this.reset.addEventListener("click", () => this.startOver());
      let saved = null;
      preferences.follow(() => {
        if (saved !== (saved = preferences.get(this.key))) this.replace(saved || this.exercise.starter);
      });
      // The editor weighs as much as a chapter, so it waits for the reader to come near.
      const watcher = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && this.mount().catch((reason) => this.interrupted(reason)), { rootMargin: "200px" });
      watcher.observe(panel);
    }

    async mount() {
      await loadEditor();
      if (this.editor) return;
      this.editor = createEditor({
        language: this.language,
        code: this.code,
        attributes: { "aria-label": `Votre code ${this.label}`, "aria-describedby": this.keys.id },
        onChange: (text) => this.changed(text),
        onRun: () => this.start(),
      });
      this.listing.replaceWith(this.editor.element);
    }

    // An untouched starter is not saved, so that a new edition can improve it.
    changed(text) {
      this.code = text;
      this.discarded = undefined;
      this.reset.textContent = "Recommencer";
      preferences.set(this.key, text === this.exercise.starter ? "" : text);
    }

    replace(text) {
      if (text === this.code) return;
      if (this.editor) return this.editor.replace(text);
      this.listing.querySelector("code").textContent = text;
      this.changed(text);
    }

    startOver() {
      const { code: before, discarded } = this;
      this.replace(discarded ?? this.exercise.starter);
      if (discarded !== undefined || before === this.code) return;
      this.discarded = before;
      this.reset.textContent = "Reprendre mon code";
      this.output.hidden = true;
      this.say("", line("Le code de départ est revenu. « Reprendre mon code » annule ce geste."));
    }

    say(tone, ...content) {
      this.status.dataset.ton = tone;
      this.status.replaceChildren(...content);
    }

    interrupted(reason) {
      if (!Object.hasOwn(INTERRUPTIONS, reason)) throw reason;
      this.say("faux", line(INTERRUPTIONS[reason]));
    }

    showBusy(isBusy) {
      if (!isBusy && document.activeElement === this.stop) this.run.focus();
      this.isBusy = this.run.ariaDisabled = isBusy;
      this.stop.hidden = !isBusy;
      this.progress.hidden = true;
    }

    async start() {
      if (location.protocol === "file:") return this.say("", ...howToServe());
      if (this.isBusy) return;
      this.showBusy(true);
      // The workshops of a page share one Python and one R.
      while (running[this.language]) {
        this.engine.stop("stop");
        await running[this.language];
      }
      running[this.language] = this.attempt()
        .catch((reason) => this.interrupted(reason))
        .finally(() => {
          running[this.language] = undefined;
          this.showBusy(false);
        });
    }

    async attempt() {
      const program = this.code;
      let printed = "";
      let frame;
      const show = (error) => {
        frame = cancelAnimationFrame(frame);
        const text = printed.slice(0, MOST_PRINTED).trimEnd();
        this.output.replaceChildren(text, error ? make("span", { className: "panne" }, error) : "");
        this.output.hidden = !text && !error;
      };
      const print = (text) => {
        printed += text;
        frame ??= requestAnimationFrame(() => show());
        if (printed.length > MOST_PRINTED) this.engine.stop("flood");
      };
      show();
      this.mount().catch(() => {});
      this.say("", line(`Chargement de ${this.label}…`));
      await this.engine.load((value, max) => {
        if (this.progress.hidden) this.say("", line(`Chargement de ${this.label} (${Math.round(max / 1e6)}\u00a0Mo, la première fois)…`));
        Object.assign(this.progress, { max, value, hidden: !this.isBusy });
      });
      this.progress.hidden = true;
      this.say("", line("Exécution…"));
      const verdict = await judge(this.engine, program, this.exercise, print);
      show(verdict.error);
      this.say(...told(verdict, this.exercise, this.workshop.querySelectorAll(".erreurs > ul > li")));
      if (this.status.dataset.ton === "juste") this.workshop.classList.add("reussi");
    }
  }

  for (const workshop of document.querySelectorAll(".atelier")) {
    const exercises = JSON.parse(workshop.querySelector(":scope > script").textContent);
    for (const panel of workshop.querySelectorAll(".depart .onglet")) new Bench(workshop, panel, exercises);
  }
}
