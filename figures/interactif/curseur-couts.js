// The cost of a call, the cost of a slot and the success rate set the threshold and the net gain.
"use strict";

Interactif.mount("curseur-couts", "Des coûts au meilleur seuil", (root, data, announce) => {
  const { Chart, format, html, legend, range, result, show, slider, sum, table } = Interactif;
  const { counts, start } = data;
  const STEPS = counts.length - 1;
  const BINS = 40;
  const HALF = 0.5;
  const bins = range(BINS).map((bin) =>
    sum(counts.slice((bin * STEPS) / BINS, ((bin + 1) * STEPS) / BINS), (n) => n)
  );

  function oninput() {
    const { verdict, best } = draw();
    const gain = `${format.count(best.calls, "appel")}, gain net ${format.eur(best.gain)}`;
    announce(`Meilleur seuil : ${verdict}. ${gain}.`);
  }
  const call = slider({
    name: "appel",
    label: "Coût d’un appel",
    min: 0.5,
    max: 15,
    step: 0.5,
    value: start.call,
    text: (value) => format.eur(value, 2),
    oninput,
  });
  const slot = slider({
    name: "creneau",
    label: "Coût d’un créneau",
    min: 10,
    max: 200,
    step: 5,
    value: start.slot,
    text: (value) => format.eur(value),
    oninput,
  });
  const success = slider({
    name: "succes",
    label: "Taux de succès",
    min: 5,
    max: 100,
    step: 5,
    value: 100 * start.success,
    text: (value) => format.pct(value / 100, 0),
    oninput,
  });

  const margin = { left: 70 };
  const gains = new Chart({
    name: "gains",
    label: "Gain net espéré selon le seuil",
    margin: { ...margin, top: 24 },
  });
  const people = new Chart({
    name: "appels",
    label: "Rendez-vous selon leur probabilité d’absence",
    margin,
  });
  const RULES = {
    meilleur: "● Meilleur seuil",
    moitie: `○ Seuil de ${format.auto(HALF)}`,
    tous: "□ Tout le monde",
  };
  root.append(
    html("div.sliders", {}, call.element, slot.element, success.element),
    html(
      "p.verdict",
      {},
      "Meilleur seuil : ",
      result("calcul"),
      " ",
      result("seuil", "", "strong.big"),
    ),
    html("div.bar", {}, [
      html("p.title", {}, "Gain net espéré"),
      legend(["area", "gain"], ["area.loss", "perte"]),
    ]),
    gains.element,
    html("p.title", {}, "Rendez-vous"),
    people.element,
    table(
      ["Règle", "Appels", "Gain net"],
      Object.entries(RULES).map((
        [name, title],
      ) => [title, result(`${name}-appels`), result(`${name}-gain`)]),
    ),
  );

  /** The calls and the expected net gain, for a threshold at each step. Reaching it is enough. */
  function outcomes() {
    // No appointment has a probability of 1, so the last step calls nobody.
    const all = [{ calls: 0, gain: 0 }];
    for (let step = STEPS - 1; step >= 0; step--) {
      const worth = ((step / STEPS) * slot.value * success.value) / 100 - call.value;
      const { calls, gain } = all.at(-1);
      all.push({ calls: calls + counts[step], gain: gain + counts[step] * worth });
    }
    return all.reverse();
  }

  function drawGains(all, at, best) {
    const values = all.map((outcome) => outcome.gain);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const room = 0.06 * (high - low);
    gains.axes({ domain: [0, 1], title: "seuil d’appel" }, {
      domain: [low - room, high + room],
      format: format.eur,
    });
    const points = values.map((gain, step) => [step / STEPS, gain]);
    for (const [kind, side] of [["area", Math.max], ["area.loss", Math.min]]) {
      gains.line(kind, [[0, 0], ...points.map(([x, gain]) => [x, side(gain, 0)])]);
    }
    gains.line("axis", [[0, 0], [1, 0]]);
    gains.line("curve.second", points);
    gains.line("guide", [[at, low - room], [at, best.gain]]);
    gains.add("rect.ring", {
      x: gains.x(0) - 3.5,
      y: gains.y(values[0]) - 3.5,
      width: 7,
      height: 7,
    });
    gains.add("circle.ring", { cx: gains.x(HALF), cy: gains.y(values[HALF * STEPS]), r: 4 });
    gains.dot(at, best.gain);
    const kind = at < 0.15 ? "start" : at > 0.85 ? "end" : "middle";
    gains.label(best.calls ? format.eur(best.gain) : "aucun appel ne paie", at, best.gain, {
      dy: -12,
      kind,
    });
  }

  function drawPeople(at) {
    const top = 1.4 * Math.max(...bins);
    people.axes({ domain: [0, 1], title: "probabilité d’absence" }, { domain: [0, top] });
    people.shade(at, 1);
    bins.forEach((n, bin) => people.bar("neutral", [bin / BINS, (bin + 1) / BINS], [0, n]));
    people.line("guide", [[at, 0], [at, top]]);
    if (people.right - people.x(at) > 64) people.label("appelés →", at, top, { dx: 6, dy: 14 });
  }

  function draw() {
    const saving = slot.value * success.value;
    const threshold = (100 * call.value) / saving;
    const all = outcomes();
    // One division of whole numbers, so that a call that just breaks even is always made.
    const best = all[Math.min(STEPS, Math.ceil((100 * call.value * STEPS) / saving))];
    const product = `${format.pct(success.value / 100, 0)} × ${format.eur(slot.value)}`;
    const cost = format.eur(call.value, 2);
    // A threshold is a probability. Above 1, a call costs more than it can ever save.
    const [calcul, verdict] = threshold > 1
      ? [`${cost} dépasse ${product}, donc`, "aucun"]
      : [`${cost} ÷ (${product}) =`, format.dec(threshold, 3)];
    show(root, { calcul, seuil: verdict });
    for (
      const [name, { calls, gain }] of Object.entries({
        meilleur: best,
        moitie: all[HALF * STEPS],
        tous: all[0],
      })
    ) {
      show(root, { [`${name}-appels`]: format.auto(calls), [`${name}-gain`]: format.eur(gain) });
    }
    drawGains(all, Math.min(threshold, 1), best);
    drawPeople(Math.min(threshold, 1));
    return { verdict, best };
  }
  return { draw, controls: { call, slot, success } };
});
