// Going down a list of tumours draws the ROC curve one step at a time. Each class can be changed.
"use strict";

Interactif.mount("roc-a-la-main", "La courbe ROC, pas à pas", (root, data, announce) => {
  const { Chart, format, html, legend, range, result, show, slider, steppers, sum, table } =
    Interactif;
  const { scores } = data;
  const MEASURES = {
    seuil: "Seuil",
    rappel: "Rappel",
    taux_fp: "Taux de faux positifs",
    cases: "Cases sous la courbe",
    aire: "Aire déjà couverte",
  };
  // 1 for a malignant tumour, from the highest score down.
  const classes = { value: data.malignant };
  const sizeOf = (kind) => sum(classes.value, (each) => each === kind);

  function update() {
    const texts = draw();
    announce(Object.entries(MEASURES).map(([name, words]) => `${words} : ${texts[name]}`).join(" ; "));
  }
  const flagged = slider({
    name: "signalees",
    label: "Tumeurs signalées",
    min: 0,
    max: scores.length,
    step: 1,
    value: data.start,
    text: format.auto,
    oninput: update,
  });
  const tumours = scores.map((score, rank) =>
    html("button.cell", {
      type: "button",
      name: `tumeur-${rank}`,
      onclick() {
        classes.value = classes.value.map((kind, other) => (other === rank ? 1 - kind : kind));
        update();
      },
    }, html("strong"), " ", html("small", {}, format.dec(score, 2)))
  );
  const chart = new Chart({
    name: "escalier",
    label: "La courbe ROC des tumeurs déjà signalées, sur son quadrillage",
    margin: { top: 14, right: 18, left: 58 },
  });
  root.append(
    html("div.bar", {}, [
      legend(["positive", "M : maligne, on monte"], ["negative", "B : bénigne, on avance"]),
      ...steppers("signalees", "Pas", (step) => flagged.move(flagged.value + step)),
    ]),
    flagged.element,
    html("div.tumours", { role: "group", "aria-label": "Les tumeurs, par score décroissant" }, tumours),
    html("div.columns", {}, [
      chart.element,
      table(["", "À ce pas"], Object.entries(MEASURES).map(([name, words]) => [words, result(name)])),
    ]),
  );

  function drawTumours() {
    tumours.forEach((button, rank) => {
      const [kind, isFlagged] = [classes.value[rank], rank < flagged.value];
      button.firstChild.textContent = kind ? "M" : "B";
      button.classList.toggle("ix-positive", kind === 1);
      button.classList.toggle("ix-negative", kind === 0);
      button.classList.toggle("ix-waiting", !isFlagged);
      // Without both classes there is no curve.
      button.disabled = sizeOf(kind) === 1;
      const state = `${kind ? "maligne" : "bénigne"}, ${isFlagged ? "signalée" : "non signalée"}`;
      button.setAttribute("aria-label", `${button.textContent} : ${state}. Changer sa classe`);
    });
  }

  /** Draws the figure, and returns the text of each measure. */
  function draw() {
    drawTumours();
    const [columns, rows] = [sizeOf(0), sizeOf(1)];
    const steps = classes.value.slice(0, flagged.value);
    // False and true positives before each step, and after the last.
    const corners = range(steps.length + 1).map((done) => {
      const vp = sum(steps.slice(0, done), (kind) => kind);
      return [done - vp, vp];
    });
    const points = corners.map(([fp, vp]) => [fp / columns, vp / rows]);
    const [x, y] = points.at(-1);

    const axis = (title) => ({ domain: [0, 1], ticks: [0, 1], format: (v) => format.pct(v, 0), title });
    chart.axes(axis("taux de faux positifs"), axis("rappel"));
    chart.line("area", [...points, [x, 0]]);
    for (const at of range(columns + 1)) chart.line("axis", [[at / columns, 0], [at / columns, 1]]);
    for (const at of range(rows + 1)) chart.line("axis", [[0, at / rows], [1, at / rows]]);
    steps.forEach((kind, rank) =>
      chart.line(`step.${kind ? "positive" : "negative"}`, points.slice(rank, rank + 2))
    );
    chart.dot(x, y);

    const under = sum(steps, (kind, rank) => (kind ? 0 : corners[rank][1]));
    const texts = {
      seuil: format.dec(scores[steps.length - 1] ?? 1, 2),
      rappel: format.pct(y, 0),
      taux_fp: format.pct(x, 0),
      cases: `${under} sur ${rows * columns}`,
      aire: format.dec(under / (rows * columns), 2),
    };
    show(root, texts);
    return texts;
  }
  return { draw, controls: { flagged, classes } };
});
