// Judges a reader's code on a workshop's cases.
//
// trial.py and trial.R answer with a report on the code itself, then, if it defines the function, one for each case.
// A report is three fields between tabs: its kind, advice in French or "", and a text.
// The kinds are "numbers" (the text is "1 2"), "nothing", "other" (the value) and "error" (the message).
"use strict";
{
  const TOLERANCE = 1e-6;
  const ROUNDINGS = [1, 2, 3, 4, 5];

  const outcomeOf = (report) => {
    const [, kind, advice, text] = report.match(/^(\w+)\t([^\t]*)\t(.*)$/s);
    return { kind, advice, text, numbers: kind === "numbers" ? text.split(" ").map(Number) : [] };
  };

  const areClose = (numbers, expected) =>
    numbers.length === expected.length && numbers.every((number, at) => Math.abs(number - expected[at]) <= TOLERANCE * Math.max(1, Math.abs(expected[at])));

  // A division by zero is an error in plain Python, and NaN in NumPy and R. The build writes null for both.
  const breaks = ({ kind, numbers }) => kind === "error" || !numbers.every(Number.isFinite);
  const isLike = (outcome, result) => (result === null ? breaks(outcome) : areClose(outcome.numbers, result));

  // A half may go either way, since the languages round it to the even digit.
  const isRounded = ({ outcome: { numbers }, expected }, decimals) =>
    numbers.length === expected.length &&
    numbers.every((number, at) => {
      const scaled = number * 10 ** decimals;
      return Math.abs(scaled - Math.round(scaled)) < TOLERANCE && Math.abs(scaled - expected[at] * 10 ** decimals) <= 0.5 + TOLERANCE;
    });

  const counted = ({ length }) => (length > 1 ? `${length} nombres` : "un seul nombre");

  // What is wrong with the form of one result, or "" if only its values are.
  const adviceOn = ({ outcome, expected }) => {
    if (outcome.advice) return outcome.advice;
    if (outcome.kind === "nothing") return "Sur cet essai, votre fonction ne renvoie rien. Elle doit renvoyer son résultat, et pas seulement l’afficher.";
    if (outcome.kind === "other") return "Votre fonction doit renvoyer un nombre, ou une simple suite de nombres.";
    if (outcome.numbers.length !== expected.length) return `Sur cet essai, votre fonction doit renvoyer ${counted(expected)}, et elle renvoie ${counted(outcome.numbers)}.`;
    if (breaks(outcome)) return "Sur cet essai, votre résultat est manquant ou infini. Cherchez une division par zéro, le logarithme de zéro, un vecteur vide ou une position qui n’existe pas.";
    return "";
  };

  // Runs the code on a loaded engine, and resolves to:
  //   error      the message of the error on which the code itself stopped, or ""
  //   isDefined  whether it defines the workshop's function
  //   total      the number of cases
  //   wrong      the cases that fail, the smallest first, each as { call, expected, outcome }
  //   mistake    the rank of the listed mistake that gives the same result on every case, or -1
  //   advice     a sentence on the error, or else on the results, or ""
  // It rejects with the reason why the engine stopped.
  window.judge = async (engine, code, { name, casesFile }, print) => {
    const { cases, mistakes } = await engine.fetchCases(casesFile);
    const [whole, ...outcomes] = (await engine.run(code, name, cases.map(({ call }) => call), print)).map(outcomeOf);
    const tried = outcomes.map((outcome, at) => ({ ...cases[at], outcome }));
    const wrong = tried.filter(({ outcome, expected }) => !areClose(outcome.numbers, expected));
    const verdict = { error: whole.text, isDefined: tried.length > 0, total: cases.length, wrong, mistake: -1, advice: whole.advice };
    if (!wrong.length) return verdict;

    verdict.mistake = mistakes.findIndex((results) => outcomes.every((outcome, at) => isLike(outcome, results[at])));
    const isOnlyRounded = ROUNDINGS.some((decimals) => tried.every((each) => isRounded(each, decimals)));
    verdict.advice ||= isOnlyRounded ? "Vos résultats sont les bons, mais arrondis. Renvoyez-les sans arrondi : on n’arrondit que pour afficher." : adviceOn(wrong[0]);
    return verdict;
  };
}
