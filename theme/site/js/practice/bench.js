// Runs the code of each workshop, with its buttons, its output and its verdict. desk.js holds the code itself.
"use strict";
{
  const MOST_PRINTED = 20000;
  const INTERRUPTIONS = {
    stop: "Exécution arrêtée. Votre code est intact.",
    flood: "Exécution arrêtée : votre code affiche trop de texte. Cherchez une boucle sans fin.",
    slow: "Exécution arrêtée : votre code tourne depuis dix secondes. Cherchez une boucle sans fin, comme un while dont la condition reste vraie.",
    download: "Le chargement a échoué. Vérifiez votre connexion, puis relancez avec « Exécuter ».",
    crash: "L’exécution a échoué, peut-être faute de mémoire ou par une récursion sans fin. Vous pouvez relancer.",
  };

  const typeset = (text) => text.replace(/ (?=[:;!?»])|(?<=«) /g, "\u202f");
  const line = (words, className = "") => make("p", { className }, typeset(words));
  const code = (text) => make("code", {}, text);
  const button = (words, className) => make("button", { type: "button", className: `bouton ${className}` }, words);

  const howToServe = () => [
    line("Cette page est ouverte depuis le disque, où le navigateur refuse de lancer Python et R."),
    make("p", {}, "Dans le dossier du site, lancez ", code("python3 -m http.server"), ", puis ouvrez ", code("http://localhost:8000"), "."),
    line("Votre code ne vous suivra pas à cette adresse : enregistrez-le d’abord, avec « Ma progression »."),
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
    progress = make("progress", { hidden: true, ariaLabel: "Téléchargement" });
    output = make("pre", { className: "sortie", hidden: true, tabIndex: 0, role: "group", ariaLabel: "Sortie de votre code" });
    status = make("div", { className: "bilan", role: "status" });

    constructor(workshop, panel, exercises) {
      this.label = panel.dataset.nom;
      this.language = this.label.toLowerCase();
      this.exercise = exercises[this.language];
      this.engine = engines[this.language];
      this.workshop = workshop;
      this.desk = new Desk({
        panel,
        name: `${workshop.id}.${this.language}`,
        starter: this.exercise.starter,
        onChange: () => this.outdateVerdict(),
        onRun: () => this.start(),
        onLoadFailure: () => this.interrupted("download"),
      });
      this.stop.hidden = true;
      panel.append(make("div", { className: "commandes" }, this.run, this.stop, this.desk.reset), this.desk.notes, this.progress, this.output, this.status);

      this.run.addEventListener("click", () => this.start());
      this.stop.addEventListener("click", () => this.engine.stop("stop"));
      // progress/steps.js shows it.
      this.markSolved = activity.keep(`reussi.${workshop.id}.${this.language}`, () => {});
    }

    // A verdict goes with the code that it judged. The failed case stays in sight while the reader mends it.
    outdateVerdict() {
      if (this.isBusy || !this.status.dataset.ton) return;
      const details = this.status.querySelectorAll(":scope > :not(.verdict)");
      this.say("", line("Le code a changé depuis le dernier essai : relancez-le.", "perime"), ...details);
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
      const tried = this.desk.code;
      running[this.language] = this.attempt()
        .catch((reason) => this.interrupted(reason))
        .finally(() => {
          running[this.language] = undefined;
          this.showBusy(false);
          if (this.desk.code !== tried) this.outdateVerdict();
        });
    }

    async attempt() {
      const program = this.desk.code;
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
      this.desk.mount().catch(() => {});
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
      if (this.status.dataset.ton === "juste") this.markSolved("oui");
    }
  }

  for (const workshop of document.querySelectorAll(".atelier")) {
    const exercises = JSON.parse(workshop.querySelector(":scope > script").textContent);
    for (const panel of workshop.querySelectorAll(".depart .onglet")) new Bench(workshop, panel, exercises);
  }
}
