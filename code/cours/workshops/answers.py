"""What the solutions and the listed mistakes return on every case, held equal in Python and R."""

import math
import subprocess
from dataclasses import dataclass

from chiffres import BookError
from cours.workshops import cases, trials
from cours.workshops.markup import LANGUAGES, Source

# Far below the page's tolerance, and above the last bits, which differ between processors.
DECIMALS = 10
AGREEMENT = 1e-9

# What a call returns. None stands for an error, and for anything but finite numbers.
type Result = list[float] | None


@dataclass(frozen=True)
class Answers:
    """A workshop in one language. Each list of results is in the order of the calls."""

    calls: list[str]
    expected: list[list[float]]
    mistakes: list[list[Result]]


def _result(report: str) -> Result:
    kind, _, text = report.split("\t", 2)
    if kind != "numbers":
        return None
    numbers = [math.nan if word == "NA" else float(word) for word in text.split()]
    if not all(map(math.isfinite, numbers)):
        return None
    # Adding zero turns −0.0 into 0.0.
    return [round(number, DECIMALS) + 0.0 for number in numbers]


def _said(report: str) -> str:
    return report.split("\t", 2)[2] or "nothing"


def _are_equal(one: Result, other: Result) -> bool:
    if one is None or other is None:
        return one is other
    return len(one) == len(other) and all(
        math.isclose(a, b, rel_tol=AGREEMENT, abs_tol=AGREEMENT)
        for a, b in zip(one, other, strict=True)
    )


def _answers(source: Source, language: str, calls: list[str], runs: list[list[str]]) -> Answers:
    """`runs` holds the reports of the starter, of the solution, then of each mistake."""
    label, function = LANGUAGES[language], source.programs[language].function
    subjects = [
        (source.place, f"the {label} starter"),
        (source.solution_places[language], f"the {label} solution"),
        *((place, f"this mistake's {label} code") for place in source.mistake_places),
    ]
    for (place, subject), (whole, *reports) in zip(subjects, runs, strict=True):
        if whole.startswith("error"):
            raise BookError(place, f"{subject} does not run: {_said(whole)}")
        if not reports:
            raise BookError(place, f"{subject} does not define {function}")

    expected = []
    for call, report in zip(calls, runs[1][1:], strict=True):
        if (result := _result(report)) is None:
            message = f"{call} must give finite numbers, and gives: {_said(report)}"
            fix = "mend the solution, or keep its generator within the statement's rules"
            raise BookError(source.solution_places[language], message, fix)
        expected.append(result)

    mistakes = [[_result(report) for report in reports[1:]] for reports in runs[2:]]
    for rank, (place, results) in enumerate(zip(source.mistake_places, mistakes, strict=True)):
        if all(result is None for result in results):
            message = f"in {label}, this mistake fails on every case, as any broken code would"
            raise BookError(place, message, "write a mistake that returns numbers")
        others: dict[str, list[Result]] = {"the solution": [*expected]}
        others |= {f"mistake {n}": other for n, other in enumerate(mistakes[:rank], 1)}
        for name, other in others.items():
            if all(map(_are_equal, results, other)):
                message = f"in {label}, no case tells this mistake from {name}"
                raise BookError(place, message, "remove it, or make the generator draw such a case")
    return Answers(calls, expected, mistakes)


def _hold_equal(source: Source, python: Answers, r: Answers) -> None:
    for call, in_python, in_r in zip(python.calls, python.expected, r.expected, strict=True):
        if not _are_equal(in_python, in_r):
            message = f"{call} gives {in_python} in Python, and {in_r} in R"
            raise BookError(source.place, message, "mend the solution that is wrong")


def compute(sources: list[Source]) -> list[dict[str, Answers]]:
    """For each workshop, its answers by language. This starts one Python and one R.

    Raises BookError, with the smallest case concerned, if a solution fails or the two disagree,
    and if the cases do not tell a mistake from the solution or from another mistake.
    """
    calls = [cases.calls(source) for source in sources]
    found: list[dict[str, Answers]] = [{} for _ in sources]
    for language, label in LANGUAGES.items():
        jobs = []
        for source, own in zip(sources, calls, strict=True):
            program = source.programs[language]
            programs = [program.starter, program.solution, *program.mistakes]
            jobs.append(trials.Job(program.function, programs, [call[language] for call in own]))
        try:
            runs = trials.run(language, jobs)
        except subprocess.TimeoutExpired:
            names = ", ".join(source.id for source in sources)
            message = f"the {label} code of one of these workshops does not end: {names}"
            raise BookError(sources[0].place, message) from None
        for source, job, own_runs, answers in zip(sources, jobs, runs, found, strict=True):
            answers[language] = _answers(source, language, job.calls, own_runs)
    for source, answers in zip(sources, found, strict=True):
        _hold_equal(source, answers["python"], answers["r"])
    return found
