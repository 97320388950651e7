"""Each chapter as worksheets that stand alone, in both languages, with the solutions apart.

`sheet` chooses what one holds, `prose` and `references` make its text plain, `guide` says how to
run it, `preamble` checks versions and brings the data, and `formats` writes the files.
"""

import json
import re
from functools import partial
from pathlib import Path

from chiffres import Book, Chapter, file_digest, write_if_changed
from cours import noshow
from cours.datasets import FOLDER as DATA
from cours.notebooks import formats
from cours.notebooks.guide import Guide, install_commands, least_versions
from cours.notebooks.preamble import preamble
from cours.notebooks.prose import Reader
from cours.notebooks.references import references
from cours.notebooks.sheet import cells, is_shown

FOLDER = "telechargements"
SOLVED = "-corriges"
# The Quarto document has no label, and stays in the archive: in the project, it would be a page.
KINDS = (
    ("python", ".ipynb", formats.notebook, "Notebook Python"),
    ("r", ".R", formats.script, "Script R"),
    ("r", ".qmd", formats.document, ""),
)


def _guide(chapter: Chapter, book: Book, *languages: str) -> Guide:
    """For the chapter's shown code in those languages."""
    chunks = (c for c in chapter.chunks if is_shown(c) and c.code.language in languages)
    code = "\n".join(chunk.code.text for chunk in chunks)
    read = sorted(set(re.findall(rf"{DATA}/([\w.-]+\.csv)", code)))
    given = [n for n in read if n != noshow.NAME and (book.project.root / DATA / n).exists()]
    has_solutions = "{.corrige" in chapter.text
    return Guide(Path(chapter.name).stem, read, given, install_commands(book), has_solutions)


def _write_chapter(chapter: Chapter, book: Book, names: dict[str, str]) -> list[Path]:
    """Returns the files that it wrote."""
    root, stem = book.project.root, Path(chapter.name).stem
    # The page offers its downloads under its goals, which most appendices lack.
    if not any(map(is_shown, chapter.chunks)) or ".objectifs" not in chapter.text:
        (root / FOLDER / f"{stem}.json").unlink(missing_ok=True)
        return []
    written = [root / FOLDER / f"{stem}.json"]

    def publish(name: str, label: str, content: str | bytes) -> dict[str, str]:
        write_if_changed(root / FOLDER / name, content)
        written.append(root / FOLDER / name)
        return {"label": label, "href": f"{FOLDER}/{name}"}

    guide = _guide(chapter, book, "python", "r")
    files = {f"{DATA}/{name}": (root / DATA / name).read_bytes() for name in guide.given}
    data = [publish(path, Path(path).name, content) for path, content in files.items()]
    if noshow.NAME in guide.read:
        data.insert(0, {"label": noshow.NAME, "href": noshow.PAGE})
        # An empty entry keeps the folder in which the reader puts that file.
        files[f"{DATA}/"] = b""

    links = []
    for language, suffix, render, label in KINDS:
        reader, own = Reader(book, language, names), _guide(chapter, book, language)
        # What is offered on its own carries its data.
        carried = {name: files[f"{DATA}/{name}"] for name in own.given} if label else {}
        least = least_versions(chapter, book, language)
        first_cells = preamble(language, least, carried, noshow.NAME in own.read)
        for solved in (False, True) if own.has_solutions else (False,):
            name = f"{stem}{SOLVED * solved}{suffix}"
            title, *body = cells(chapter, reader, solved)
            opening = own.opening(name, solved, carries_data=bool(carried))
            files[name] = render(title.text, [opening, *first_cells, *body]).encode()
            if label:
                links.append(publish(name, label + " avec corrigés" * solved, files[name]))
    files["LISEZMOI.txt"] = guide.readme().encode()
    whole = publish(f"{stem}.zip", "Archive du chapitre (zip)", formats.archive(stem, files))
    index = {"archive": [whole], "code": links, "data": data, "note": guide.note()}
    write_if_changed(root / FOLDER / f"{stem}.json", json.dumps(index, ensure_ascii=False))
    return written


def _digests(root: Path, *patterns: str) -> list[tuple[str, str]]:
    paths = sorted(path for pattern in patterns for path in root.glob(pattern))
    return [(path.name, file_digest(path)) for path in paths]


def write(book: Book) -> None:
    """A chapter's files are written anew only if they, or anything that goes into them, changed."""
    root, names = book.project.root, references(book)
    code = _digests(Path(__file__).parents[2], "cours/**/*.py")
    shared = [code, _digests(root, f"{DATA}/*"), names, install_commands(book), book.project.config]

    for chapter in book.chapters:
        quotations = (book.quotations[q] for passage in chapter.passages for q in passage.quotes)
        quoted = [(q.text, q.differs_in_r, q.in_r and q.in_r.text) for q in quotations]
        least = [least_versions(chapter, book, language) for language in ("python", "r")]
        options = [chunk.options for chunk in chapter.chunks]
        book.project.memos.keep_written(
            f"worksheets of {chapter.name}",
            repr([shared, chapter.files, options, quoted, least]),
            partial(_write_chapter, chapter, book, names),
        )
