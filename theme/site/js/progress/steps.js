// Shows which steps are done: on each step of this page, in the menu, and in the dialog "Ma progression".
// parcours.js lists the steps of every page. A step is done once a stored name starts with its prefix.
"use strict";
{
  const root = new URL(document.body.dataset.racine, location.href);
  const dialog = document.getElementById("progression");
  let names = [];
  const isDone = (prefix) => names.some((name) => name.startsWith(prefix));
  const countDone = (steps) => steps.filter(({ prefix }) => isDone(prefix)).length;
  const pages = Object.entries(parcoursDuLivre).map(([href, page]) => ({ ...page, url: new URL(href, root).href }));
  const withSteps = pages.filter(({ steps }) => steps.length);

  const badges = [...document.querySelectorAll("main [data-etape]")].map((step) => {
    const badge = make("span", { className: "fait" }, step.dataset.fait);
    step.querySelector(".etiquette").after(badge);
    return () => (badge.hidden = !step.classList.toggle("accomplie", isDone(step.dataset.prefixe)));
  });

  const gauges = withSteps.map(({ url, steps }) => {
    const link = [...document.querySelectorAll("#chapitres > ul > li > a")].find(({ href }) => href === url);
    const gauge = make("span", { className: "jauge", role: "img" });
    link.append(gauge);
    return () => {
      const done = countDone(steps);
      gauge.hidden = done === 0;
      gauge.textContent = done === steps.length ? "✓" : `${done}/${steps.length}`;
      gauge.ariaLabel = `${done} ${done > 1 ? "étapes faites" : "étape faite"} sur ${steps.length}`;
      gauge.style.setProperty("--part", done / steps.length);
    };
  });

  // A new edition may reword a question or a wrong answer, whose stored name then matches no fold.
  const notices = [...document.querySelectorAll(".quiz")].map((quiz) => {
    const notice = make("p", { className: "quiz-modifie" }, "Ce quiz a été retouché depuis votre passage\u202f: vos réponses à ce qui a changé ne s’affichent plus.");
    quiz.prepend(notice);
    const current = [...document.querySelectorAll(".reponse")].map((answer) => answer.dataset.marque);
    const ofThisPage = current[0].match(/^.*\.html\./)[0];
    return () => {
      const outdated = names.filter((name) => name.startsWith(ofThisPage) && !current.includes(name));
      // So that "Recommencer ce chapitre" forgets them too.
      for (const name of outdated) if (!activity.readers.has(name)) activity.keep(name, () => {});
      notice.hidden = !outdated.length || !quiz.querySelector(".question:not(:has(.choisie))");
    };
  });

  const showSummary = () => {
    if (!dialog.open) return;
    const kinds = [...new Set(withSteps.flatMap(({ steps }) => steps.map(({ kind }) => kind)))];
    const cell = (steps) => {
      const done = countDone(steps);
      return make("td", { className: done && done === steps.length ? "complet" : "" }, steps.length ? `${done}/${steps.length}` : "");
    };
    const row = (heading, steps) =>
      make("tr", {}, make("th", { scope: "row" }, heading), ...kinds.map((name) => cell(steps.filter(({ kind }) => kind === name))));
    dialog.querySelector("table").replaceChildren(
      make("thead", {}, make("tr", {}, ...["Chapitre", ...kinds].map((name) => make("th", { scope: "col" }, name)))),
      make("tbody", {}, ...withSteps.map(({ url, name, steps }) => row(make("a", { href: url }, name.replace(/^Chapitre /, "")), steps))),
      make("tfoot", {}, row("Tout le livre", withSteps.flatMap(({ steps }) => steps))),
    );
  };

  const showAll = () => {
    names = preferences.names();
    for (const show of [...badges, ...gauges, ...notices, showSummary]) show();
  };
  preferences.follow(showAll);
  activity.addEventListener("change", showAll);

  for (const button of document.querySelectorAll(".voir-progression")) {
    button.addEventListener("click", () => {
      dialog.showModal();
      showSummary();
    });
  }
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
}
