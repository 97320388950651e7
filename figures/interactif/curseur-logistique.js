// The coefficients of a logistic regression place its boundary, and the log loss judges them.
"use strict";

Interactif.mount("curseur-logistique", "La frontière d’une régression logistique", (root, data, announce) => {
  const { Chart, format, html, legend, result, show, slider, sum } = Interactif;
  const { points, classes, best, levels, radius, texture } = data;
  const START = [0, 0.5, 1];
  // On these points, a gradient step lowers the loss as long as its rate is under 6.
  const RATE = 4;
  const NAMES = { constante: "Constante", rayon: "Poids du rayon", texture: "Poids de la texture" };

  const logit = (p) => Math.log(p / (1 - p));
  const score = ([b0, b1, b2], [x1, x2]) => b0 + b1 * x1 + b2 * x2;
  const mean = (of) => sum(points, (point, i) => of(point, classes[i])) / points.length;
  const loss = (b) => mean((point, y) => Math.log1p(Math.exp((y ? -1 : 1) * score(b, point))));
  const slope = (b, j) =>
    mean((point, y) => (1 / (1 + Math.exp(-score(b, point))) - y) * [1, ...point][j]);

  function oninput() {
    const { perte, manquees, fausses } = draw();
    announce(`Perte : ${perte}. Malignes manquées : ${manquees}. Fausses alertes : ${fausses}.`);
  }
  const weights = Object.entries(NAMES).map(([name, label], j) =>
    slider({
      name,
      label,
      min: -6,
      max: 6,
      step: 0.01,
      value: START[j],
      text: (value) => format.dec(value, 2),
      oninput,
    })
  );
  const threshold = slider({
    name: "seuil",
    label: "Seuil",
    min: 0.05,
    max: 0.95,
    step: 0.05,
    value: 0.5,
    text: (value) => format.pct(value, 0),
    oninput,
  });
  const coefficients = () => weights.map((control) => control.value);
  /** A button that sets the coefficients to next(the current ones). */
  const button = (name, text, next) =>
    html("button.button", {
      type: "button",
      name,
      onclick() {
        next(coefficients()).forEach((value, j) => (weights[j].value = value));
        oninput();
      },
    }, text);

  const plane = new Chart({
    name: "frontiere",
    label: "Les tumeurs selon leur rayon et leur texture, et la frontière du modèle",
  });
  plane.element.style.height = "clamp(240px, 48cqw, 330px)";
  const count = (title, name) => html("span", {}, `${title} `, result(name, "", "strong"));
  root.append(
    html("div.sliders", {}, weights.map((control) => control.element)),
    legend(["triangle", "maligne"], ["circle", "bénigne"], ["zone", "prédite maligne"], [
      "baseline",
      `probabilités de ${levels.map((p) => format.pct(p, 0)).join(" et ")}`,
    ]),
    plane.element,
    html("p.verdict", {}, [
      count("Perte logarithmique", "perte"),
      " ",
      html("span", {}, `(au mieux ${format.dec(loss(best), 3)})`),
    ]),
    html("p.legend", {}, count("Malignes manquées", "manquees"), count("Fausses alertes", "fausses")),
    html("div.columns", {}, [
      html("div.pair", {}, [
        button("pas", "Un pas de gradient", (b) => b.map((value, j) => value - RATE * slope(b, j))),
        button("meilleurs", "Meilleurs coefficients", () => best),
      ]),
      threshold.element,
    ]),
  );

  /** The polygon of the frame where the probability reaches p, and the two ends of its edge. */
  function region(b, p) {
    const corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(([i, j]) => [radius[i], texture[j]]);
    const [polygon, edge] = [[], []];
    corners.forEach((corner, side) => {
      const next = corners[(side + 1) % 4];
      const [from, to] = [corner, next].map((point) => score(b, point) - logit(p));
      if (from >= 0) polygon.push(corner);
      if (from >= 0 === to >= 0) return;
      edge.push(corner.map((value, axis) => value + (from / (from - to)) * (next[axis] - value)));
      polygon.push(edge.at(-1));
    });
    return { polygon, edge };
  }

  function drawPlane(b) {
    plane.axes(
      { domain: radius, title: "rayon standardisé" },
      { domain: texture, title: "texture standardisée" },
    );
    const line = (kind, corners) => corners.length && plane.line(kind, corners);
    const { polygon, edge } = region(b, threshold.value);
    line("zone", polygon);
    const marks = (label, shape) => ({
      d: points.filter((_, i) => classes[i] === label).map((p) => plane.trace([p]) + shape).join(""),
    });
    plane.add("path.circle.far", marks(0, "m-2,0a2,2 0 1 0 4,0a2,2 0 1 0 -4,0"));
    plane.add("path.triangle.far", marks(1, "m0,-3l3,5.25h-6z"));
    for (const p of levels) line("baseline", region(b, p).edge);
    line("boundary", edge);
  }

  function draw() {
    const b = coefficients();
    const wrong = (label) =>
      sum(points, (point, i) =>
        classes[i] === label && Number(score(b, point) >= logit(threshold.value)) !== label);
    const results = {
      perte: format.dec(loss(b), 3),
      manquees: format.auto(wrong(1)),
      fausses: format.auto(wrong(0)),
    };
    show(root, results);
    drawPlane(b);
    return results;
  }
  const [constante, rayon, poidsTexture] = weights;
  return { draw, controls: { constante, rayon, texture: poidsTexture, seuil: threshold } };
});
