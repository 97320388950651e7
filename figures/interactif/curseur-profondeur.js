// The depth of a tree sets how far its fits on several samples lie from the truth, and from each other.
"use strict";

Interactif.mount("curseur-profondeur", "Biais et variance d’un arbre", (root, data, announce) => {
  const { Chart, format, html, legend, result, show, slider } = Interactif;
  const { ages, truth, models, start } = data;
  const TERMS = { biais: "Biais²", variance: "Variance", somme: "Somme" };
  const largest = Math.max(...models.map(({ bias, variance }) => bias + variance));
  const points = (scores) => scores.map((score, index) => [ages[index], score]);
  const written = (value) => format.dec(value, 3);

  const depth = slider({
    name: "profondeur",
    label: "Profondeur de l’arbre",
    min: models[0].depth,
    max: models.at(-1).depth,
    step: 1,
    value: start,
    text: format.auto,
    oninput() {
      const { biais, variance } = draw();
      announce(`Carré du biais : ${written(biais)}. Variance : ${written(variance)}.`);
    },
  });
  const chart = new Chart({
    name: "ajustements",
    label: "Scores de plusieurs arbres selon l’âge, leur moyenne et le vrai risque",
    margin: { left: 60 },
  });
  chart.element.style.height = "270px";
  const bars = Object.fromEntries(Object.keys(TERMS).map((name) => [name, html("span")]));
  const row = ([name, title]) =>
    html(
      "div",
      {},
      html("dt", {}, title),
      html("dd", {}, html("span.meter", {}, bars[name]), result(name)),
    );
  root.append(
    depth.element,
    legend(["fit", "un arbre"], ["second", "moyenne des arbres"], ["first", "vrai risque"]),
    chart.element,
    html("dl.metrics", {}, Object.entries(TERMS).map(row)),
  );

  function draw() {
    const { fits, mean, bias, variance } = models.find((model) => model.depth === depth.value);
    chart.axes(
      { domain: [ages[0], ages.at(-1)], title: "âge" },
      { domain: [0, 1], title: "score", format: (score) => format.pct(score, 0) },
    );
    for (const fit of fits) chart.line("axis.fit", points(fit));
    chart.line("curve.second", points(mean));
    chart.line("curve.first", points(truth));
    const terms = { biais: bias, variance, somme: bias + variance };
    for (const [name, value] of Object.entries(terms)) {
      show(root, { [name]: written(value) });
      bars[name].style.width = `${(100 * value) / largest}%`;
    }
    return terms;
  }
  return { draw, controls: { depth } };
});
