// A gradient boosting of stumps, round by round: its probabilities, its residuals and its next stump.
"use strict";

Interactif.mount("curseur-boosting", "Le boosting, tour par tour", (root, data, announce) => {
  const { Chart, field, format, html, legend, result, show, slider, steppers, sum } = Interactif;
  const { ages, truth, seen, seen_absent: seenAbsent, models, rounds } = data;
  const total = (counts) => sum(counts, (count) => count);
  const firstScore = Math.log(total(seenAbsent) / (total(seen) - total(seenAbsent)));
  const ageAxis = { domain: [ages[0] - 0.5, ages.at(-1) + 0.5] };
  const stairs = (values) =>
    values.flatMap((value, i) => [[ages[i] - 0.5, value], [ages[i] + 0.5, value]]);

  function probabilities(stumps) {
    return ages.map((age) => {
      const added = sum(stumps, ([threshold, left, right]) => (age <= threshold ? left : right));
      return 1 / (1 + Math.exp(-firstScore - added));
    });
  }

  function logLoss(p, rows, absent) {
    const atAge = (q, i) => absent[i] * Math.log(q) + (rows[i] - absent[i]) * Math.log(1 - q);
    return -sum(p, atAge) / total(rows);
  }

  function update() {
    const { apprentissage, nouvelles } = draw();
    announce(`Perte d’apprentissage : ${apprentissage}. Sur de nouvelles lignes : ${nouvelles}.`);
  }

  const round = slider({
    name: "tour",
    label: "Tours effectués",
    min: 0,
    max: rounds,
    step: 1,
    value: 0,
    text: format.auto,
    oninput: update,
  });
  const radios = models.map(({ rate }) =>
    field({ type: "radio", name: "pas", value: rate, onchange: update })
  );
  radios[0].checked = true;
  const rate = {
    get value() {
      return Number(radios.find((radio) => radio.checked).value);
    },
    set value(next) {
      const chosen = radios.find((radio) => Number(radio.value) === next);
      if (chosen) chosen.checked = true;
    },
  };
  const fitChart = new Chart({
    name: "probabilites",
    label: "Probabilité d’absence selon l’âge : le boosting, le tour précédent et le vrai risque",
    margin: { left: 60, bottom: 22 },
  });
  const residualChart = new Chart({
    name: "residus",
    label: "Résidu moyen à chaque âge, et souche du tour suivant",
    margin: { left: 60 },
  });
  const line = (title, name) =>
    html("p.bar", {}, html("span", {}, title), result(name, "", "strong"));
  root.append(
    round.element,
    html(
      "div.bar",
      {},
      html(
        "div.switch",
        { role: "radiogroup", "aria-label": "Taux d’apprentissage" },
        radios.map((radio) => html("label", {}, radio, `η = ${format.auto(Number(radio.value))}`)),
      ),
      steppers("tour", "Tour", (step) => round.move(round.value + step)),
    ),
    legend(["second", "boosting"], ["baseline", "tour précédent"], ["first", "vrai risque"]),
    fitChart.element,
    legend(["positive", "souche suivante"]),
    residualChart.element,
    line("La souche suivante coupe à", "coupure"),
    line("Perte d’apprentissage", "apprentissage"),
    line("Perte sur de nouvelles lignes", "nouvelles"),
  );

  function drawResiduals(p, threshold) {
    const sums = p.map((q, i) => seenAbsent[i] - seen[i] * q);
    residualChart.axes(
      { ...ageAxis, title: "âge" },
      { domain: [-1, 1], ticks: [-1, -0.5, 0, 0.5, 1], title: "résidu moyen" },
    );
    ages.forEach((age, i) => {
      if (seen[i]) residualChart.bar("neutral", [age - 0.5, age + 0.5], [0, sums[i] / seen[i]]);
    });
    const meanBeside = (age) => {
      const onSide = (values) => values.filter((_, i) => (ages[i] <= threshold) === (age <= threshold));
      return total(onSide(sums)) / total(onSide(seen));
    };
    residualChart.line("curve.positive", stairs(ages.map(meanBeside)));
  }

  function draw() {
    const { stumps } = models.find((model) => model.rate === rate.value);
    const p = probabilities(stumps.slice(0, round.value));
    const [threshold] = stumps[round.value];
    fitChart.axes(ageAxis, {
      domain: [0, 1],
      title: "probabilité",
      format: (value) => format.pct(value, 0),
    });
    if (round.value) fitChart.line("baseline", stairs(probabilities(stumps.slice(0, round.value - 1))));
    fitChart.line("curve.first", truth.map((risk, i) => [ages[i], risk]));
    fitChart.line("curve.second", stairs(p));
    drawResiduals(p, threshold);
    const results = {
      coupure: `${format.auto(threshold)} ans`,
      apprentissage: format.dec(logLoss(p, seen, seenAbsent), 3),
      nouvelles: format.dec(logLoss(p, data.new, data.new_absent), 3),
    };
    show(root, results);
    return results;
  }
  return { draw, controls: { round, rate } };
});
