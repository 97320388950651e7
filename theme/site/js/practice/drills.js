// The drills: one draw at a time, the reader's answers to it, their verdicts and the worked solution.
"use strict";
{
  const FLOAT_NOISE = 1e-9;
  const NUMBER = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)`;
  const ANSWER = new RegExp(`^(${NUMBER})(?:/(${NUMBER}))?(%|€|points?|jours?|lignes?|bits?|ans|kg)?$`);
  const VERDICTS = {
    right: "Juste",
    wrong: "Pas encore",
    empty: "Sans réponse",
    unreadable: "Écrivez un nombre ou une fraction, sans calcul",
    percent: "Est-ce un pourcentage\u202f? Ajoutez le signe %",
  };

  // "0,25", ".25", "1/4" and "25 %" are the same number. NaN if the text is none.
  const numberIn = (text) => {
    const parts = text.replace(/\s/g, "").replaceAll(",", ".").replace(/[−–]/g, "-").match(ANSWER);
    return parts ? parts[1] / (parts[2] ?? 1) / (parts[3] === "%" ? 100 : 1) : NaN;
  };

  const verdictOf = ({ options, answer, tolerance }, text) => {
    if (!text.trim()) return "empty";
    if (options.length) return text === String(answer) ? "right" : "wrong";
    const isRight = (number) => Math.abs(number - answer) <= tolerance + FLOAT_NOISE;
    const number = numberIn(text);
    if (!Number.isFinite(number)) return "unreadable";
    if (isRight(number)) return "right";
    return number > 1 && answer < 1 && isRight(number / 100) ? "percent" : "wrong";
  };

  // `html` comes from the build. What the reader typed or loaded only ever goes in a field's value.
  const built = (tag, html, className = "") => {
    const element = make(tag, { className, innerHTML: html });
    for (const formula of element.querySelectorAll(".math")) {
      katex.render(formula.textContent, formula, { displayMode: formula.classList.contains("display"), throwOnError: false, strict: false });
    }
    for (const table of element.querySelectorAll("table")) {
      const frame = make("div", { className: "defile" });
      table.replaceWith(frame);
      frame.append(table);
    }
    // Pandoc's anchors would change with each draw.
    for (const anchor of element.querySelectorAll("pre a")) anchor.remove();
    for (const named of element.querySelectorAll("[id]")) named.removeAttribute("id");
    for (const box of element.querySelectorAll("pre, .defile, .math.display")) overflows.observe(box);
    return element;
  };

  const overflows = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });

  const field = ({ text, form, options }, name) => {
    const verdict = make("span", { className: "avis", id: `${name}-avis` });
    const words = built("span", text);
    if (options.length) {
      const choices = options.map((option, value) => make("label", {}, make("input", { type: "radio", name, value }), built("span", option)));
      return make("li", {}, make("fieldset", {}, make("legend", {}, words), ...choices), verdict);
    }
    // A phone's decimal keypad may have no minus sign.
    const input = make("input", { type: "text", id: name, name, autocomplete: "off", spellcheck: false, maxLength: 40 });
    input.setAttribute("aria-describedby", verdict.id);
    const label = make("label", { htmlFor: name }, words, " ", make("small", {}, `(${form})`));
    return make("li", {}, label, make("div", { className: "saisie" }, input, verdict));
  };

  const solved = ({ options, answer, shown, solution }) =>
    make("li", {}, make("p", { className: "attendu" }, built("span", options[answer] ?? shown)), built("div", solution));

  const setUp = (drill) => {
    const draws = gammesDuChapitre[drill.id.replace("gamme-", "")];
    const afresh = (draw) => ({ draw: draw.id, typed: draw.questions.map(() => ""), judged: [], hasSeen: false, isOpen: false });
    let state = afresh(draws[0]);
    const current = () => draws.find(({ id }) => id === state.draw);

    const parsed = (stored) => {
      try {
        const { draw, typed, judged, hasSeen, isOpen } = JSON.parse(stored);
        const { questions } = draws.find(({ id }) => id === draw);
        return { draw, typed: questions.map((_, rank) => String(typed[rank] ?? "")), judged: [...judged], hasSeen: hasSeen === true, isOpen: isOpen === true };
      } catch {
        return afresh(draws[0]);
      }
    };

    const counter = make("span", { className: "tirage" });
    const statement = make("div", { tabIndex: -1, className: "enonce" });
    const list = make("ol", { type: "a" });
    const status = make("p", { role: "status", className: "resultat" });
    const reveal = make("button", { type: "button", className: "bouton voir" });
    const another = make("button", { type: "button", className: "bouton autre" }, "Autre tirage");
    const buttons = make("div", { className: "actions" }, make("button", { className: "bouton plein" }, "Vérifier"), reveal, another);
    const form = make("form", {}, list, buttons, status);
    const solution = make("ol", { type: "a", className: "solution" });
    drill.querySelector(".entete").append(counter);
    drill.append(statement, form, solution);
    const control = (rank) => form.elements[`${drill.id}-${rank}`];
    const verdicts = () => current().questions.map((question, rank) => (state.judged.includes(rank) ? verdictOf(question, state.typed[rank]) : ""));

    const summary = (all) => {
      if (all.includes("")) return "";
      const right = all.filter((verdict) => verdict === "right").length;
      if (right < all.length) return `${right} ${right > 1 ? "réponses justes" : "réponse juste"} sur ${all.length}.`;
      return state.hasSeen ? "Tout est juste. Essayez maintenant un autre tirage, sans le corrigé." : "Bravo, tout est juste.";
    };

    const showVerdicts = () => {
      const all = verdicts();
      list.querySelectorAll(".avis").forEach((note, rank) => {
        note.textContent = VERDICTS[all[rank]] ?? "";
        note.dataset.avis = all[rank];
      });
      status.textContent = summary(all);
      reveal.textContent = state.isOpen ? "Cacher le corrigé" : "Voir le corrigé";
      reveal.ariaExpanded = state.isOpen;
      solution.hidden = !state.isOpen;
      if (state.isOpen && !solution.children.length) solution.append(...current().questions.map(solved));
    };

    const showDraw = () => {
      const draw = current();
      counter.textContent = `Tirage ${draws.indexOf(draw) + 1} sur ${draws.length}`;
      statement.replaceChildren(built("div", draw.statement));
      list.replaceChildren(...draw.questions.map((question, rank) => field(question, `${drill.id}-${rank}`)));
      state.typed.forEach((text, rank) => (control(rank).value = text));
      solution.replaceChildren();
      showVerdicts();
    };

    showDraw();
    const markDone = activity.keep(`reussi.${drill.id}.tirage`, () => {});
    const store = activity.keep(drill.id.replace("-", "."), (stored) => {
      state = parsed(stored);
      showDraw();
    });
    const change = (changes) => {
      state = { ...state, ...changes };
      store(JSON.stringify(state));
    };

    form.addEventListener("input", () => {
      const typed = state.typed.map((_, rank) => control(rank).value);
      change({ typed, judged: state.judged.filter((rank) => typed[rank] === state.typed[rank]) });
      showVerdicts();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      change({ judged: [...state.typed.keys()] });
      if (!state.hasSeen && verdicts().every((verdict) => verdict === "right")) markDone("oui");
      showVerdicts();
    });
    reveal.addEventListener("click", () => {
      change({ hasSeen: true, isOpen: !state.isOpen });
      showVerdicts();
    });
    another.addEventListener("click", () => {
      change(afresh(draws[(draws.indexOf(current()) + 1) % draws.length]));
      showDraw();
      drill.scrollIntoView();
      statement.focus({ preventScroll: true });
    });
  };

  document.querySelectorAll(".gamme").forEach(setUp);
}
