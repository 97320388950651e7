"""What a worksheet holds: the lesson and the exercises of a chapter, as cells in one language."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from chiffres import Chapter, Chunk, Located, with_divs
from cours import workshops
from cours.notebooks.prose import Reader
from cours.notebooks.references import HEADING
from cours.workshops import HINTS, MISTAKES, SOLUTION, YOUR_CODE

BOXES = {".objectifs": "Objectifs", ".piege": "Piège", ".remarque": "Remarque"}
KINDS = {".exercice": "Exercice", workshops.CLASS: "Atelier"}
LISTS = {HINTS: "Indices", MISTAKES: "Erreurs fréquentes"}
# They need the site: its hidden answers, and its bibliography.
LEFT_OUT = ("Quiz", "Pour aller plus loin")
IMPORT = r"(?:import |from \S+ import )(?:\([^()]*\)|.*)|library\(.*"
YOUR_ANSWER = "**Votre réponse.** …"


@dataclass(frozen=True)
class Cell:
    kind: Literal["heading", "text", "code"]
    text: str
    # A notebook shows only the first line of such a cell.
    is_folded: bool = False


@dataclass(frozen=True)
class Block:
    """A cell, and where it stands in the chapter."""

    cell: Cell
    divs: tuple[str, ...]


def is_shown(chunk: Chunk) -> bool:
    return bool(chunk.shown and chunk.options["eval"])


def _div(divs: tuple[str, ...], name: str) -> str:
    return next((div for div in divs if name in div), "")


def _attribute(fence: str, name: str) -> str:
    found = re.search(rf'\b{name}="((?:[^"\\]|\\.)*)"', fence)
    return found[1].replace('\\"', '"') if found else ""


def _exercise(divs: tuple[str, ...]) -> str:
    return next(filter(None, (_div(divs, name) for name in KINDS)), "")


def _label(fence: str, exercise: str) -> Cell | None:
    title = _attribute(fence, "title")
    if _exercise((fence,)):
        return Cell("heading", f"### {exercise} : {title} ({_attribute(fence, 'niveau')})")
    if SOLUTION in fence:
        return Cell("heading", f"#### Corrigé de l'{exercise[0].lower()}{exercise[1:]}")
    box = next((label for name, label in (BOXES | LISTS).items() if name in fence), "")
    return Cell("text", f"**{box} : {title}**" if title else f"**{box}**") if box else None


def _blocks(chapter: Chapter, reader: Reader) -> list[Block]:
    """Headings, paragraphs and shown code, with their values and still with their markup."""
    blocks: list[Block] = []
    number, tab, exercise, is_left_out = "", "", "", False
    counts = Counter[str]()
    for item, divs in with_divs(chapter):
        if _div(divs, reader.other_class):
            continue
        if isinstance(item, Chunk):
            if is_shown(item) and item.code.language == reader.language:
                blocks.append(Block(Cell("code", item.code.text), divs))
            continue
        if not isinstance(item, Located) or _div(divs, ".content-visible"):
            continue
        line, in_tabs = reader.line(item), _div(divs, ".panel-tabset")
        heading = HEADING.match(line)
        if heading and in_tabs:
            tab = heading[2].lower()
        elif heading:
            marks, title = heading[1], heading[2]
            is_left_out = title in LEFT_OUT or (is_left_out and len(marks) > 2)
            rank = reader.references.get(f"{chapter.name}#{title}", "")
            if marks == "#":
                number, rank = (
                    rank,
                    rank and f"{'Annexe' if rank.isalpha() else 'Chapitre'} {rank}.",
                )
            if not is_left_out:
                blocks.append(
                    Block(Cell("heading", " ".join(filter(None, (marks, rank, title)))), divs)
                )
        elif line.startswith(":::"):
            for kind in (kind for name, kind in KINDS.items() if name in line):
                counts[kind] += 1
                exercise = f"{kind} {number}.{counts[kind]}"
            if label := _label(line, exercise):
                blocks.append(Block(label, divs))
        elif _div(divs, MISTAKES) and workshops.EDIT.fullmatch(line):
            continue
        elif not is_left_out and (not in_tabs or tab == reader.language):
            previous = item.passage.text[: item.start].removesuffix("\n").rpartition("\n")[2]
            if previous.strip() and not previous.startswith((":::", "#")):
                line = f"{blocks.pop().cell.text}\n{line}"
            blocks.append(Block(Cell("text", line), divs))
    return blocks


def _starter(chapter: Chapter, exercise: str, language: str) -> str:
    """From the solution, its imports and the inputs that the statement gives."""
    quoted, chunks = set[str](), []
    for item, divs in with_divs(chapter):
        if exercise in divs and isinstance(item, Chunk):
            chunks.append(item)
        elif exercise in divs and isinstance(item, Located) and not _div(divs, ".corrige"):
            quotes = (q for q in item.passage.quotes if item.start <= q.start < item.end)
            quoted |= {word for quote in quotes for word in quote.words}
    inputs = [
        rf"{re.escape(given.expression)} (?:=|<-) [\d_.]+(?: +#.*)?"
        for chunk in chunks
        for given in chunk.givens
        if quoted & {given.name, chapter.prefix + given.name}
    ]
    code = "\n".join(c.code.text for c in chunks if is_shown(c) and c.code.language == language)
    groups = (re.findall(rf"(?m)^(?:{pattern})$", code) for pattern in (IMPORT, "|".join(inputs)))
    starts = ("\n".join(dict.fromkeys(lines)) for lines in groups)
    return "\n\n".join([*filter(None, starts), YOUR_CODE]) + "\n"


def _unsolved(blocks: list[Block], chapter: Chapter, reader: Reader) -> Iterator[Block]:
    language = reader.language
    coded = {each.id: each.versions[language] for each in workshops.workshops(chapter, reader.book)}
    # In a chapter of exercises alone, the text that follows each one gives its answer away.
    has_lesson = any(b.cell.kind == "code" and not _exercise(b.divs) for b in blocks)
    tells_answer = False
    for exercise, group in groupby(blocks, lambda block: _exercise(block.divs)):
        for block in group:
            tells_answer &= block.cell.kind != "heading"
            is_held_back = tells_answer and not _div(block.divs, ".piege")
            if not is_held_back and not any(_div(block.divs, name) for name in (SOLUTION, *LISTS)):
                yield block
        if version := coded.get(workshops.identifier(exercise)):
            yield Block(Cell("code", version.to_complete()), ())
        elif exercise:
            yield Block(Cell("code", _starter(chapter, exercise, language)), ())
            yield Block(Cell("text", YOUR_ANSWER), ())
        tells_answer = bool(exercise) and not has_lesson


def _box(block: Block) -> str:
    return next(filter(None, (_div(block.divs, name) for name in BOXES)), "")


def cells(chapter: Chapter, reader: Reader, solved: bool) -> list[Cell]:
    """The title comes first. Each heading has a cell of its own, so that notebooks can fold it."""
    blocks = _blocks(chapter, reader)
    if not solved:
        blocks = list(_unsolved(blocks, chapter, reader))
    sheet: list[Cell] = []
    for (kind, box), group in groupby(blocks, lambda block: (block.cell.kind, _box(block))):
        found = [block.cell for block in group]
        if kind == "code":
            sheet += found
        elif kind == "heading":
            sheet += [replace(cell, text=reader.plain(cell.text)) for cell in found]
        elif text := "\n\n".join(filter(None, (reader.plain(cell.text) for cell in found))):
            quoted = "\n".join(f"> {line}".rstrip() for line in text.split("\n"))
            sheet.append(Cell("text", quoted if box else text))
    return sheet
