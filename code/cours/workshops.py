"""The exercises that a reader codes in the page, read from their markup (docs/course.md)."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from chiffres import Book, BookError, Chapter, Chunk, Located, Place, with_divs

CLASS, HINTS, SOLUTION, MISTAKES = ".atelier", ".indices", ".corrige", ".erreurs"
LANGUAGES = {"python": "Python", "r": "R"}
YOUR_CODE = "# Votre code"
FEWEST_CASES = 3
GUIDE = "see « Workshops » in docs/course.md"
EDIT = re.compile(r" +- (?:(Python|R) : )?`([^`]+)` → `([^`]+)`")
CASES = r"(?ms)^{name} (?:= \[|<- list\()\n(.*?)^[\])]"


@dataclass(frozen=True)
class Case:
    call: str
    expected: list[float]


@dataclass(frozen=True)
class Version:
    """A workshop in one language."""

    language: str
    function: str
    starter: str
    solution: str
    cases: list[Case]
    # The solution, with each listed mistake made in it.
    mistakes: list[str]

    def to_complete(self, cases: int | None = None) -> str:
        """The starter, then its first cases to try it on."""
        blocks = [self.starter]
        for case in self.cases[:cases]:
            shown = [f"{number:.4g}" for number in case.expected]
            rounded = ", arrondi" * (list(map(float, shown)) != case.expected)
            call = case.call
            if self.language == "python":
                call = f"print({call})".replace("\n", "\n" + " " * len("print("))
            blocks.append(f"# Résultat attendu{rounded} : {', '.join(shown)}\n{call}")
        return "\n\n".join(blocks)


@dataclass(frozen=True)
class Workshop:
    id: str
    versions: dict[str, Version]


@dataclass
class _Markup:
    fence: str
    place: Place
    starters: list[Any] = field(default_factory=list)
    solutions: list[Chunk] = field(default_factory=list)
    hints: int = 0
    # Each mistake's line, and the lines of its edits.
    mistakes: list[tuple[Located, list[Located]]] = field(default_factory=list)


def around(divs: tuple[str, ...], name: str = CLASS) -> str:
    """The attributes of the div of this class, among those that stand around something."""
    return next((div for div in divs if re.search(rf"{re.escape(name)}[\s}}]", div)), "")


def identifier(fence: str) -> str:
    found = re.search(r"\s#([\w-]+)[\s}]", re.sub(r'"[^"]*"', "", fence))
    return found[1] if found else ""


def _text(line: Located) -> str:
    return line.passage.text[line.start : line.end]


def _markups(chapter: Chapter) -> list[_Markup]:
    found: list[_Markup] = []
    previous = ""
    for item, divs in with_divs(chapter):
        fence = around(divs)
        if fence and not previous and isinstance(item, Located):
            found.append(_Markup(fence, item.place))
        if not (previous := fence):
            continue
        markup = found[-1]
        if isinstance(item, Chunk):
            markup.solutions += [item] * bool(around(divs, SOLUTION))
        elif not isinstance(item, Located):
            markup.starters += [getattr(item, "code", None)] * (divs[-1] == fence)
        elif _text(item).startswith("- "):
            markup.hints += bool(around(divs, HINTS))
            markup.mistakes += [(item, [])] if around(divs, MISTAKES) else []
        elif around(divs, MISTAKES) and markup.mistakes and re.match(" +- ", _text(item)):
            markup.mistakes[-1][1].append(item)
    return found


def _calls(listed: str) -> list[str]:
    """One starts on each line of the outer margin."""
    calls = re.split(r",\n(?=\w)", textwrap.dedent(listed).strip().removesuffix(","))
    return [call.strip() for call in calls]


def _expected(book: Book, name: str, language: str) -> Iterator[float]:
    """One number, or the members of a vector."""
    members = [name] if book.values.get(name, language) else []
    while book.values.get(member := f"{name}.{len(members) + 1}", language):
        members.append(member)
    for value in filter(None, (book.values.get(member, language) for member in members)):
        if not isinstance(value.value, str):
            yield float(value.value)


def _with_mistake(solution: str, language: str, mistake: Located, edits: list[Located]) -> str:
    wrong, label = solution, LANGUAGES[language]
    for line in edits:
        if not (edit := EDIT.fullmatch(_text(line))):
            fix = "write: - Python : `right code` → `wrong code`"
            raise BookError(line.place, "cannot read this mistake's edit", fix)
        if edit[1] in (None, label):
            if (count := wrong.count(edit[2])) != 1:
                message = f"`{edit[2]}` stands {count} times in the {label} solution"
                raise BookError(line.place, message, "quote code that stands there once")
            wrong = wrong.replace(edit[2], edit[3])
    if wrong == solution:
        raise BookError(mistake.place, f"this mistake changes nothing in {label}", GUIDE)
    return wrong


def _version(markup: _Markup, language: str, chapter: Chapter, book: Book) -> Version:
    label = LANGUAGES[language]
    starters = [code for code in markup.starters if code and code.language == language]
    chunks = [chunk for chunk in markup.solutions if chunk.code.language == language]
    for what, found in (("starter listing", starters), ("solution chunk", chunks)):
        if len(found) != 1:
            message = f"a workshop needs one {what} in {label}, and this one has {len(found)}"
            raise BookError(markup.place, message, GUIDE)
    starter, chunk = starters[0], chunks[0]
    item = chunk.records[0] if len(chunk.records) == 1 else None
    listed = item and re.search(CASES.format(name=re.escape(item.expression)), chunk.code.text)
    if not item or not listed:
        message = "a workshop's solution records one variable: the list of its cases"
        raise BookError(chunk.place, message, GUIDE)

    name = chapter.prefix + item.name if item.name.startswith(".") else item.name
    cases = [
        Case(call, list(_expected(book, f"{name}.{rank}", language)))
        for rank, call in enumerate(_calls(listed[1]), 1)
    ]
    place, function = chunk.code.locate(listed.start()), cases[0].call.partition("(")[0]
    if len(cases) < FEWEST_CASES:
        raise BookError(place, f"a workshop needs {FEWEST_CASES} cases or more, one to a line")
    for rank, case in enumerate(cases, 1):
        if not case.call.startswith(f"{function}("):
            raise BookError(place, f"case {rank} does not call {function}, as the first does")
        if not case.expected:
            raise BookError(place, f"case {rank} gives neither a number nor unnamed numbers")
    defines = re.search(rf"(?m)^(def {function}\(|{function} <- function\()", starter.text)
    if not defines or YOUR_CODE not in starter.text:
        message = f"the starter must define {function}, and hold the comment '{YOUR_CODE}'"
        raise BookError(starter.place(), message)

    solution = chunk.code.text[: listed.start()].rstrip()
    mistakes = [_with_mistake(solution, language, *mistake) for mistake in markup.mistakes]
    return Version(language, function, starter.text.rstrip(), solution, cases, mistakes)


def workshops(chapter: Chapter, book: Book) -> Iterator[Workshop]:
    for markup in _markups(chapter):
        if not (name := identifier(markup.fence)):
            fix = "add one, as #arbres-atelier-gain, and never change it"
            raise BookError(markup.place, "a workshop needs an identifier, to save code by", fix)
        texts = (c.text for c in book.all_chapters if name in c.text)
        if sum(len(re.findall(rf"\s#{name}[\s}}]", text)) for text in texts) > 1:
            raise BookError(markup.place, f"the identifier '{name}' is used twice in the book")
        if not (markup.hints and markup.mistakes):
            message = f"a workshop needs a list of hints in {HINTS}, and of mistakes in {MISTAKES}"
            raise BookError(markup.place, message, GUIDE)
        versions = {language: _version(markup, language, chapter, book) for language in LANGUAGES}
        # The gate compares the values that both languages have, and only those.
        python, r = ([len(case.expected) for case in v.cases] for v in versions.values())
        if python != r:
            message = f"the cases give {python} numbers in Python, and {r} in R"
            raise BookError(markup.place, message, "list the same cases in both")
        yield Workshop(name, versions)
