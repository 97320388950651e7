"""The book's outline, from which the Lua filters make the navigation and the durations."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from string import ascii_uppercase

from chiffres import Book, Chapter, Chunk, Located, Project, with_divs, write_if_changed
from cours import workshops

NAME, DETAILS = "plan.json", "pages"
TITLE = re.compile(r"^# +(.+?) *(?:\{([^{}]*)\})? *$", re.MULTILINE)
EXERCISES = re.compile(r"^## Exercices\b", re.MULTILINE)
WORD = re.compile(r"\w[\w'’-]*")
# The pace of study, slower than that of reading.
WORDS_A_MINUTE, CODE_LINES_A_MINUTE = 120, 8


@dataclass(frozen=True)
class Page:
    source: str
    href: str
    id: str
    title: str
    part: str
    number: str
    label: str
    has_goals: bool
    is_appendix: bool


def minutes(chapter: Chapter) -> int:
    """To study the prose and one language's code, up to the exercises, to the nearest five."""
    words = 0
    lines: Counter[str] = Counter()
    # Workshops are practice, not reading.
    for item in (item for item, divs in with_divs(chapter) if workshops.around(divs)):
        if isinstance(item, Chunk):
            lines[item.code.language] -= item.shown * len(item.code.text.splitlines())
        elif isinstance(item, Located):
            words -= len(WORD.findall(item.passage.visible, item.start, item.end))
    for block in chapter.in_order():
        if isinstance(block, Chunk):
            lines[block.code.language] += block.shown * len(block.code.text.splitlines())
            continue
        end = EXERCISES.search(block.text)
        words += len(WORD.findall(block.visible[: end.start() if end else None]))
        if end:
            break
    # A reader follows one of the two tabs, and reads any other code, such as a shell's.
    in_tabs = max(lines.pop("python", 0), lines.pop("r", 0))
    exact = words / WORDS_A_MINUTE + (in_tabs + lines.total()) / CODE_LINES_A_MINUTE
    return max(5, 5 * round(exact / 5))


def pages(book: Book) -> Iterator[Page]:
    """In Quarto's order, and with its numbers."""
    chapters, part = {chapter.name: chapter for chapter in book.all_chapters}, ""
    is_appendix = False
    for item in book.project.section("book")["render"]:
        if not (name := item.get("file")):
            is_appendix = item["type"] == "appendix"
            part = "Annexes" if is_appendix else item["text"]
            continue
        heading = TITLE.search("\n".join(passage.text for passage in chapters[name].passages))
        title, attributes = heading.groups("") if heading else (Path(name).stem, "")
        rank = item.get("number")
        number = "" if not rank else ascii_uppercase[rank - 1] if is_appendix else str(rank)
        yield Page(
            source=name,
            href=Path(name).with_suffix(".html").as_posix(),
            id="".join(re.findall(r"#(\S+)", attributes)),
            title=title,
            part=part,
            number=number,
            label=number and f"{'Annexe' if is_appendix else 'Chapitre'} {number}",
            has_goals=any(".objectifs" in passage.text for passage in chapters[name].passages),
            is_appendix=is_appendix,
        )


def write(book: Book) -> None:
    text = json.dumps([asdict(page) for page in pages(book)], ensure_ascii=False, indent=1)
    write_if_changed(book.project.state_dir / NAME, text)
    # Apart, since every page that reads a file is rendered again when it changes.
    for chapter in book.chapters:
        details = {
            "duration": f"Environ {minutes(chapter)}\xa0min de lecture",
            "shown": [(chunk.label, chunk.code.text) for chunk in chapter.chunks if chunk.shown],
        }
        path = book.project.state_dir / DETAILS / f"{chapter.name}.json"
        write_if_changed(path, json.dumps(details, ensure_ascii=False))


def read(project: Project) -> list[Page]:
    return [Page(**page) for page in json.loads((project.state_dir / NAME).read_bytes())]
