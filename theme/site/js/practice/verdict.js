// Judges a reader's code on the cases, and finds the listed mistake that gives the same results.
"use strict";
{
  const TOLERANCE = 1e-6;

  const isClose = (one, other) =>
    Number.isFinite(one) && Number.isFinite(other)
      ? Math.abs(one - other) <= TOLERANCE * Math.max(1, Math.abs(other))
      : Number.isFinite(one) === Number.isFinite(other);
  const areClose = (some, others) => some.length === others.length && some.every((one, at) => isClose(one, others[at]));

  // A division by zero is an error in plain Python, and NaN in NumPy and R.
  const breaks = ({ kind, numbers }) => kind === "error" || !numbers.every(Number.isFinite);
  const areAlike = (one, other) => (breaks(one) && breaks(other)) || (one.kind === other.kind && areClose(one.numbers, other.numbers));

  // `mistake` is its rank in the list, or -1.
  window.judge = async (engine, code, exercise, print) => {
    const { error, outcomes } = await engine.run(code, exercise, print);
    const wrong = outcomes
      .map((outcome, at) => ({ ...exercise.cases[at], outcome }))
      .filter(({ outcome, expected }) => !areClose(outcome.numbers, expected));
    const verdict = { error, isDefined: outcomes.length > 0, wrong, mistake: -1 };
    for (const [rank, program] of wrong.length ? exercise.mistakes.entries() : []) {
      const known = await engine.run(program, exercise);
      if (known.outcomes.every((outcome, at) => areAlike(outcome, outcomes[at]))) return { ...verdict, mistake: rank };
    }
    return verdict;
  };
}
