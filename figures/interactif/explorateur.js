// The split explorer: choose a split, commit it, go down, and compare with the algorithm.
"use strict";

Interactif.mount("explorateur", "Explorateur de coupures", (root, data, announce) => {
  const { Chart, format, html, indexOfBest, legend, range, result, show, slider, steppers, table } =
    Interactif;
  const { CATEGORIES, bestSplit, candidates, find, grow, node, prune, rebuild, scores, written } =
    Interactif.tree;
  const NAMES = { femme: "femmes", homme: "hommes", 1: "1re", 2: "2e", 3: "3e" };
  const SIDES = ["gauche", "droite"];
  const NOTHING = "–";
  const MOST_UNDOS = 50;

  const groups = data.groups.n.map((_, row) =>
    Object.fromEntries(Object.entries(data.groups).map(([name, column]) => [name, column[row]]))
  );
  const [mine, greedy] = [node(groups), node(groups)];
  let here = mine;
  let chosen = candidates(mine, "classe").at(-1);
  let [past, future] = [[], []];
  /** By variable, where its handle stays while another variable is chosen. */
  const restsAt = new Map();

  /** Who is in one child of a split. */
  function condition({ variable, value, children }, side) {
    if (!(variable in CATEGORIES)) {
      return `${variable === "age" ? "âge" : variable} ${"≤>"[side]} ${format.auto(value)}`;
    }
    const present = CATEGORIES[variable].filter((each) =>
      children[side].groups.some((group) => group[variable] === each)
    );
    return present.map((each) => NAMES[each]).join(" ou ") +
      (variable === "classe" ? " classe" : "");
  }
  const sideOf = (each) => each.parent.split.children.indexOf(each);
  const nameOf = (each) => (each.parent ? condition(each.parent.split, sideOf(each)) : "tous");
  const pathTo = (each) => (each.parent ? [...pathTo(each.parent), each] : [each]);
  const rate = (each) => format.pct(each.survivors / each.n, 0);
  const bits = (value) => format.dec(value, 3);
  const summary = (each) =>
    `${format.count(each.n, "passager")}, survie ${rate(each)}, entropie ${bits(each.entropy)}`;
  const among = (test) => node(here.groups.filter(test));

  /** Survivors and dead, as a share of `whole` passengers. */
  function stack(each, whole, selector = "span.stack") {
    const parts = [["positive", each.survivors], ["negative", each.n - each.survivors]].filter((
      [, n],
    ) => n);
    return html(
      selector,
      {},
      parts.map(([kind, n]) =>
        html(`span.${kind}`, { style: `flex-basis: ${(100 * n) / whole}%` })
      ),
    );
  }

  function choose(split) {
    chosen = split;
    draw();
    const children = split.children.map((child, side) =>
      `${condition(split, side)} : ${summary(child)}`
    );
    announce(`Gain ${bits(split.gain)} bit. ${children.join(". ")}.`);
  }

  function visit(each) {
    [here, chosen] = [each, each.split];
    draw();
    announce(`Groupe à couper : ${pathTo(here).map(nameOf).join(", ")}. ${summary(here)}.`);
  }

  function goDown(each) {
    visit(each);
    heading.focus({ preventScroll: true });
    heading.scrollIntoView({ block: "nearest" });
  }

  const snapshot = () => ({
    tree: written(mine.split),
    path: pathTo(here).slice(1).map(sideOf),
    chosen: written(chosen),
  });

  function restore(state) {
    here = mine;
    rebuild(mine, state.tree);
    for (const side of state.path) here = here.split?.children[side] ?? here;
    chosen = find(here, state.chosen);
    grow(greedy, scores(mine).splits);
  }

  const work = {
    get value() {
      return { now: snapshot(), past, future };
    },
    set value(saved) {
      restore(saved.now);
      restsAt.clear();
      [past, future] = [[...saved.past], [...saved.future]];
    },
  };

  function report(change) {
    draw();
    const [yours, its] = [mine, greedy].map(scores).map(
      ({ gain, accuracy }) => `gain total ${bits(gain)}, exactitude ${format.pct(accuracy)}`,
    );
    announce(`${change}. Votre arbre : ${yours}. L’algorithme : ${its}.`);
  }

  function setSplit(each, split) {
    [past, future] = [[...past, snapshot()].slice(-MOST_UNDOS), []];
    here = each;
    prune(here);
    here.split = split;
    grow(greedy, scores(mine).splits);
    report(split ? "Coupure validée" : "Coupure retirée");
  }

  function travel(from, to, change) {
    to.push(snapshot());
    restore(from.pop());
    report(change);
  }

  // On a phone the children may be out of sight, so the panel in use repeats the gain.
  const panelTitle = (variable, title, ...tools) =>
    html("p.title", {}, title, result(`${variable}-gain`, "", "span.echo"), tools);

  function categoryPanel(variable, title) {
    const splitOf = (value) =>
      candidates(here, variable).find(({ children }) =>
        children.some((child) => child.groups.every((group) => group[variable] === value))
      );
    const buttons = CATEGORIES[variable].map((value) =>
      html("button.category", {
        type: "button",
        name: `${variable}-${value}`,
        onclick: () => choose(splitOf(value)),
      })
    );
    const element = html(
      "div.panel",
      { role: "group", "aria-label": title },
      panelTitle(variable, title),
      html("div.categories", {}, buttons),
    );
    function drawPanel() {
      const members = CATEGORIES[variable].map((value) =>
        among((group) => group[variable] === value)
      );
      const tallest = Math.max(...members.map((each) => each.n));
      CATEGORIES[variable].forEach((value, index) => {
        const [button, each] = [buttons[index], members[index]];
        const survival = each.n ? rate(each) : NOTHING;
        button.replaceChildren(
          stack(each, tallest, "span.stack.upright"),
          html("strong", {}, NAMES[value]),
          " ",
          html("span", {}, survival),
        );
        button.disabled = !splitOf(value);
        button.setAttribute("aria-pressed", Boolean(chosen) && chosen === splitOf(value));
      });
    }
    return { variable, element, draw: drawPanel };
  }

  /** `bands` are the histogram's (low, high] intervals. */
  function thresholdPanel(variable, title, bands, ticks) {
    const splits = () => candidates(here, variable);
    const isActive = () => chosen?.variable === variable;
    const control = slider({
      name: variable,
      label: `${title} : seuil`,
      min: 0,
      unseen: true,
      text: (index) => (splits().length ? condition(splits()[index], 0) : "aucun seuil possible"),
      oninput: (index) => choose(splits()[index]),
    });
    // The first arrow takes the threshold that is shown, so even a lone threshold can be chosen.
    const nudge = (step) => control.move(control.value + (isActive() ? step : 0));
    control.input.addEventListener("keydown", (event) => {
      if (isActive() || !/^(Arrow|Enter| )/.test(event.key)) return;
      event.preventDefault();
      nudge(0);
    });
    const nearest = (x) => indexOfBest(splits(), (split) => -Math.abs(split.value - x));
    const domain = [bands[0][0], bands.at(-1)[1]];
    const chart = new Chart({
      name: variable,
      label: `${title} : survivants et morts du groupe`,
      margin: { top: 25, right: 8, bottom: 21, left: 30 },
      ondrag(x) {
        if (!splits().length) return;
        control.input.focus({ preventScroll: true });
        control.move(nearest(x));
      },
    });
    const buttons = steppers(variable, `${title} : seuil`, nudge);
    const element = html(
      "div.panel.wide.focusable",
      {},
      panelTitle(variable, title, ...buttons),
      chart.element,
      control.element,
    );
    function drawPanel() {
      const members = bands.map(([low, high]) =>
        among((group) => low < group[variable] && group[variable] <= high)
      );
      const tallest = Math.max(...members.map((each) => each.n));
      chart.axes({ domain, ticks }, { domain: [0, tallest], ticks: [0, tallest] });
      if (isActive()) {
        restsAt.set(variable, chosen.value);
        chart.shade(domain[0], chosen.value);
      }
      members.forEach(({ n, survivors }, band) => {
        chart.bar("negative", bands[band], [survivors, n]);
        chart.bar("positive", bands[band], [0, survivors]);
      });
      for (const input of [control.input, ...buttons]) input.disabled = !splits().length;
      control.input.max = Math.max(0, splits().length - 1);
      control.value = nearest(restsAt.get(variable) ?? (domain[0] + domain[1]) / 2);
      const shown = splits()[control.value]?.value;
      if (shown) chart.handle(shown, format.auto(shown), isActive() ? "handle" : "handle.idle");
    }
    return { variable, element, draw: drawPanel };
  }

  const largest = (variable) => Math.max(...data.groups[variable]);
  const ageBands = range(Math.ceil(largest("age") / data.ageBand)).map((
    i,
  ) => [i * data.ageBand, (i + 1) * data.ageBand]);
  const sizes = range(largest("famille")).map((i) => i + 1);
  const panels = [
    categoryPanel("sexe", "Sexe"),
    categoryPanel("classe", "Classe"),
    thresholdPanel("age", "Âge", ageBands),
    thresholdPanel(
      "famille",
      "Taille de la famille",
      sizes.map((size) => [size - 0.5, size + 0.5]),
      sizes,
    ),
  ];

  const button = (name, text, onclick, selector = "button.button") =>
    html(selector, { type: "button", name, onclick }, text);
  const heading = html("p.path", { tabindex: -1 });
  const up = button("remonter", "↑ Remonter", () => goDown(here.parent));
  /** A button that its own click may disable: it then hands the focus on. */
  const action = (name, text, act, next, selector) =>
    button(name, text, ({ target }) => {
      act();
      if (target.disabled) next().focus({ preventScroll: true });
    }, selector);
  const commit = action(
    "valider",
    "",
    () => setSplit(here, chosen),
    () => descend[0],
    "button.button.primary",
  );
  const remove = action("retirer", "", () => setSplit(here, null), () => undo);
  const undo = action("annuler", "Annuler", () => travel(past, future, "Annulé"), () => redo);
  const redo = action("retablir", "Rétablir", () => travel(future, past, "Rétabli"), () => undo);
  const hint = button("meilleure", "Montrer la meilleure", () => choose(bestSplit(here)));
  const restart = button("recommencer", "Tout effacer", () => {
    setSplit(mine, null);
    goDown(mine);
  });

  function card(name, title, ...actions) {
    const bar = html("div");
    const fact = (label, key) =>
      html("div", {}, html("dt", {}, label), result(`${name}-${key}`, "", "dd"));
    const facts = html(
      "dl.facts",
      {},
      fact("passagers", "n"),
      fact("survie", "survie"),
      fact("entropie", "entropie"),
    );
    return {
      element: html("div.card", {}, title, bar, facts, actions),
      draw(each) {
        bar.replaceChildren(each ? stack(each, each.n) : html("span.stack"));
        const [n, survie, entropie] = each
          ? [format.auto(each.n), rate(each), bits(each.entropy)]
          : Array(3).fill(NOTHING);
        show(root, {
          [`${name}-n`]: n,
          [`${name}-survie`]: survie,
          [`${name}-entropie`]: entropie,
        });
      },
    };
  }
  const descend = SIDES.map((name, side) =>
    button(`descendre-${name}`, "↓ Descendre", () => goDown(chosen.children[side]))
  );
  const parentCard = card("parent", html("p.title", {}, "Parent"));
  const childCards = SIDES.map((name, side) =>
    card(name, result(name, "", "p.title"), descend[side])
  );
  const gainLevel = html("span");
  const [myOutline, greedyOutline] = [html("ul.outline"), html("ul.outline")];
  const scoreRow = (
    title,
    name,
  ) => [title, ...["gain", "exactitude"].map((key) => result(`${name}-${key}`))];

  root.append(
    html("div.bar", {}, heading, up),
    html("div.columns", {}, [
      html(
        "div",
        {},
        legend(["positive", "survivants (en %)"], ["negative", "morts"]),
        html("div.panels", {}, panels.map((panel) => panel.element)),
      ),
      html("div.preview", {}, [
        parentCard.element,
        html("div.fork"),
        html("div.pair", {}, childCards.map((each) => each.element)),
        html("div.gain", {}, [
          html(
            "p",
            {},
            "Gain d’information ",
            html("span", {}, result("gain", "", "strong.big"), " bit"),
          ),
          result("calcul", "", "p.note"),
          html("div.gauge", {}, html("span.meter", {}, gainLevel), result("part", "", "span.note")),
        ]),
        html("div.pair", {}, commit, hint, remove, html("div.pair", {}, undo, redo)),
      ]),
    ]),
    html("div.columns.outcome", {}, [
      html(
        "div",
        {},
        html("div.bar", {}, html("p.title", {}, "Votre arbre : ", result("coupures")), restart),
        myOutline,
      ),
      html("div", {}, [
        table(["", "Gain total", "Exactitude"], [
          scoreRow("Vous", "vous"),
          scoreRow("Algorithme", "algorithme"),
          ["Baseline", bits(0), format.pct(scores(node(groups)).accuracy)],
        ]),
        html(
          "p.note",
          {},
          "L’algorithme a droit à autant de coupures que vous. Ces scores sont ceux du jeu d’apprentissage.",
        ),
        html("details", {}, html("summary", {}, "Voir l’arbre de l’algorithme"), greedyOutline),
      ]),
    ]),
  );

  function outline(each, canVisit) {
    const verdict = each.split
      ? ""
      : 2 * each.survivors >= each.n
      ? "→\u00a0survit"
      : "→\u00a0meurt";
    const name = html(
      "span",
      {},
      html("strong", {}, nameOf(each)),
      ` (${format.auto(each.n)}) ${verdict}`,
    );
    const attributes = {
      type: "button",
      "aria-current": each === here ? "true" : undefined,
      onclick: () => goDown(each),
    };
    const parts = [name, stack(each, each.n), html("span.rate", {}, rate(each))];
    const row = canVisit ? html("button.node", attributes, parts) : html("div.node", {}, parts);
    const below = each.split
      ? html("ul", {}, each.split.children.map((child) => outline(child, canVisit)))
      : [];
    return html("li", {}, row, below);
  }

  function drawPreview() {
    parentCard.draw(here);
    SIDES.forEach((name, side) => {
      childCards[side].draw(chosen?.children[side]);
      show(root, { [name]: chosen ? condition(chosen, side) : "Enfant" });
      descend[side].disabled = !chosen || chosen !== here.split;
      descend[side].setAttribute(
        "aria-label",
        chosen ? `Descendre : ${condition(chosen, side)}` : "Descendre",
      );
    });
    // Exact weights and one more digit, so that a reader who works it out finds the gain.
    const precise = (each) => format.dec(each.entropy, 4);
    const terms = chosen?.children.map((child) => `${child.n}/${here.n} × ${precise(child)}`);
    const canSplit = here.entropy > 0 && Boolean(bestSplit(here));
    const advice = canSplit
      ? "Choisissez une catégorie ou un seuil."
      : "Aucune coupure ne peut améliorer ce groupe.";
    const share = (chosen && canSplit && chosen.gain / bestSplit(here).gain) || 0;
    show(root, {
      part: `${format.pct(share, 0)} du meilleur gain`,
      gain: chosen ? bits(chosen.gain) : NOTHING,
      calcul: chosen ? `≈ ${precise(here)} − (${terms.join(" + ")})` : advice,
    });
    gainLevel.style.width = `${100 * share}%`;
    const { splits } = scores(here);
    const atStake = splits > 1 ? `les ${splits} coupures` : "la coupure";
    const isMade = Boolean(chosen) && chosen === here.split;
    const verb = here.split ? "Remplacer" : "Valider";
    commit.textContent = isMade ? "Coupure validée" : `${verb} ${atStake}`;
    commit.disabled = !chosen || isMade;
    remove.textContent = `Retirer ${atStake}`;
    remove.disabled = !here.split;
    undo.disabled = !past.length;
    redo.disabled = !future.length;
    hint.disabled = !canSplit;
  }

  function draw() {
    heading.replaceChildren(
      "Groupe à couper : ",
      result("groupe", pathTo(here).map(nameOf).join(" › "), "strong"),
    );
    up.disabled = !here.parent;
    restart.disabled = !mine.split;
    for (const panel of panels) {
      const isActive = chosen?.variable === panel.variable;
      panel.element.classList.toggle("ix-active", isActive);
      show(root, { [`${panel.variable}-gain`]: isActive ? `gain ${bits(chosen.gain)}` : "" });
      panel.draw();
    }
    drawPreview();
    show(root, { coupures: format.count(scores(mine).splits, "coupure") });
    for (
      const [name, top, list] of [["vous", mine, myOutline], ["algorithme", greedy, greedyOutline]]
    ) {
      const { gain, accuracy } = scores(top);
      show(root, { [`${name}-gain`]: bits(gain), [`${name}-exactitude`]: format.pct(accuracy) });
      list.replaceChildren(outline(top, top === mine));
    }
  }
  return { draw, controls: { work } };
});
