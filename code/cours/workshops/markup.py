"""Reads each workshop from its markup, and refuses a malformed one. Nothing is run here."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from chiffres import BookError, Place, read_text
from cours.workshops.blocks import Block, blocks

CLASS, HINTS, SOLUTION, MISTAKES = ".atelier", ".indices", ".corrige", ".erreurs"
LANGUAGES = {"python": "Python", "r": "R"}
LEVEL = re.compile(r"""\sniveau=(["']?)(facile|moyen|difficile)\1[\s}]""")
YOUR_CODE = "# Votre code"
FEWEST_EXAMPLES = 3
GUIDE = "see « Workshops » in docs/course.md"
EDIT = re.compile(r" +- (?:(Python|R) : )?`([^`]+)` → `([^`]+)`")
OPTIONS = re.compile(r"(?:#\|.*\n)*")
RECORDED = re.compile(r"(?m)^#\| record: \[(\w+)\]$")
EXAMPLES = r"(?ms)^{name} (?:= \[|<- list\()\n(.*?)^[\])]"


@dataclass(frozen=True)
class Program:
    """The code of a workshop in one language."""

    function: str
    starter: str
    solution: str
    # The calls that the solution's chunk lists.
    examples: list[str]
    # The solution, with each listed mistake made in it.
    mistakes: list[str]


@dataclass(frozen=True)
class Source:
    """A workshop as its chapter writes it."""

    id: str
    place: Place
    programs: dict[str, Program]
    solution_places: dict[str, Place]
    mistake_places: list[Place]


@dataclass
class _Parts:
    fence: Block
    starters: list[Block] = field(default_factory=list)
    solutions: list[Block] = field(default_factory=list)
    hints: int = 0
    # Each mistake's line, and the lines of its edits.
    mistakes: list[tuple[Block, list[Block]]] = field(default_factory=list)


def around(divs: tuple[str, ...], name: str = CLASS) -> str:
    """The attributes of the div of this class, among those that stand around something."""
    return next((div for div in divs if re.search(rf"{re.escape(name)}[\s}}]", div)), "")


def identifier(fence: str) -> str:
    """The identifier among a div's attributes, or ""."""
    found = re.search(r"\s#([\w-]+)[\s}]", re.sub(r'"[^"]*"', "", fence))
    return found[1] if found else ""


def _opens_an_item(line: Block, is_first: bool) -> bool:
    """False for a line that continues an item. Raises BookError on a line outside the list."""
    if line.text.startswith("- "):
        return True
    if is_first or not line.text.startswith(" "):
        message = "a workshop's hints and mistakes are lists, and this line is outside its list"
        raise BookError(line.place, message, "start it with '- ', or indent it under an item")
    return False


def _parts(name: str, text: str) -> list[_Parts]:
    found: list[_Parts] = []
    for block in blocks(name, text):
        if not (fence := around(block.divs)):
            continue
        is_outermost = block.divs[-1] == fence
        if block.info is not None:
            if is_outermost:
                found[-1].starters.append(block)
            elif around(block.divs, SOLUTION):
                found[-1].solutions.append(block)
        elif is_outermost and not block.text:
            found.append(_Parts(block))
        elif not block.text:
            if around(block.divs[-1:]):
                message = "this workshop opens inside another"
                raise BookError(block.place, message, "close the one above with its fence")
        elif around(block.divs, HINTS):
            if _opens_an_item(block, is_first=not found[-1].hints):
                found[-1].hints += 1
        elif around(block.divs, MISTAKES):
            if _opens_an_item(block, is_first=not found[-1].mistakes):
                found[-1].mistakes.append((block, []))
            elif re.match(" +- ", block.text):
                found[-1].mistakes[-1][1].append(block)
    return found


def _only(candidates: list[Block], info: str, what: str, place: Place) -> Block:
    found = [block for block in candidates if block.info == info]
    if len(found) != 1:
        message = f"a workshop needs one {what}, and this one has {len(found)}"
        raise BookError(place, message, GUIDE)
    return found[0]


def _calls(listed: str) -> list[str]:
    """One starts on each line of the outer margin."""
    calls = re.split(r",\n(?=\w)", textwrap.dedent(listed).strip().removesuffix(","))
    return [call.strip() for call in calls]


def _with_mistake(solution: str, label: str, mistake: Block, edits: list[Block]) -> str:
    wrong = solution
    for line in edits:
        if not (edit := EDIT.fullmatch(line.text)):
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


def _program(parts: _Parts, language: str, chunk: Block, recorded: str) -> Program:
    label = LANGUAGES[language]
    starter = _only(parts.starters, language, f"starter listing in {label}", parts.fence.place)
    if not (listed := re.search(EXAMPLES.format(name=recorded), chunk.text)):
        message = f"this solution must end on the list {recorded}, with one case to a line"
        raise BookError(chunk.place, message, GUIDE)

    examples, place = _calls(listed[1]), chunk.place_of(listed.start())
    function = examples[0].partition("(")[0]
    if len(examples) < FEWEST_EXAMPLES:
        raise BookError(place, f"a workshop needs {FEWEST_EXAMPLES} cases or more, one to a line")
    for rank, call in enumerate(examples, 1):
        if not call.startswith(f"{function}("):
            raise BookError(place, f"case {rank} does not call {function}, as the first does")
    name = re.escape(function)
    defines = re.search(rf"(?m)^(def {name}\(|{name} <- function\()", starter.text)
    if not defines or YOUR_CODE not in starter.text:
        message = f"the starter must define {function}, and hold the comment '{YOUR_CODE}'"
        raise BookError(starter.place_of(0), message)

    solution = OPTIONS.sub("", chunk.text[: listed.start()], count=1).strip()
    mistakes = [_with_mistake(solution, label, *mistake) for mistake in parts.mistakes]
    return Program(function, starter.text.rstrip(), solution, examples, mistakes)


def _source(parts: _Parts) -> Source:
    place = parts.fence.place
    if not (name := identifier(parts.fence.divs[-1])):
        fix = "add one, as #arbres-atelier-gain, and never change it"
        raise BookError(place, "a workshop needs an identifier, to save code by", fix)
    if not LEVEL.search(parts.fence.divs[-1]):
        raise BookError(place, 'a workshop needs niveau="facile", "moyen" or "difficile"')
    if not (parts.hints and parts.mistakes):
        message = f"a workshop needs a list of hints in {HINTS}, and of mistakes in {MISTAKES}"
        raise BookError(place, message, GUIDE)
    chunks = {
        language: _only(parts.solutions, f"{{{language}}}", f"solution chunk in {label}", place)
        for language, label in LANGUAGES.items()
    }
    if not (recorded := RECORDED.search(chunks["python"].text)):
        message = "a workshop's solution records one variable: the list of its cases"
        raise BookError(chunks["python"].place, message, GUIDE)
    programs = {
        language: _program(parts, language, chunk, recorded[1])
        for language, chunk in chunks.items()
    }
    python, r = (len(program.examples) for program in programs.values())
    if python != r:
        message = f"this workshop lists {python} cases in Python, and {r} in R"
        raise BookError(place, message, "list the same cases in both")
    solution_places = {language: chunk.place for language, chunk in chunks.items()}
    return Source(name, place, programs, solution_places, [m.place for m, _ in parts.mistakes])


@lru_cache(maxsize=64)
def read(name: str, text: str) -> list[Source]:
    """The workshops in the text of the file `name`. Raises BookError on a malformed one."""
    return [_source(parts) for parts in _parts(name, text)] if CLASS in text else []


def read_book(root: Path, chapters: Iterable[str]) -> list[Source]:
    """As `read`, for these files. It also refuses an identifier that they use twice."""
    texts = {name: read_text(root, name) for name in chapters}
    sources = [source for name, text in texts.items() for source in read(name, text)]
    for source in sources:
        written = re.compile(rf"#{source.id}(?=[\s}}])")
        if sum(len(written.findall(text)) for text in texts.values()) > 1:
            raise BookError(source.place, f"the identifier '{source.id}' is used twice in the book")
    return sources
