"""The same book for stock Quarto, made mechanically: the same chunks, options and theme."""

import json
import re
import shutil
import textwrap
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from chiffres.base.files import write_if_changed
from chiffres.book.contents import Book
from chiffres.book.in_r import units_in_r
from chiffres.book.weave import woven_passage
from chiffres.parse.blocks import Chapter, Chunk, Listing, Metadata
from chiffres.parse.markup import Passage
from chiffres.parse.options import OUR_OPTIONS
from cours.site import formulas

OURS = ("timeout", *OUR_OPTIONS)
EXTENSION = "_extensions/chiffres"
# As long as one of our checkpoints lives.
DAEMON_SECONDS = 1800
# Jupyter's cache key holds these. Equal in both formats, they spare the PDF a second execution.
FIGURES = {"fig-format": "svg", "fig-dpi": 96}
VALUE = re.compile(r"\[([^\[\]]*)\]\{\.chiffre [^{}]*\}")
VALUE_IN_HTML = re.compile(r'<span class="chiffre" [^<>]*>([^<>]*)</span>')
HIDDEN = {"include": False}
# The folders of `.chiffres/` that the theme does not read.
THE_TOOLS_OWN = ("cache", "edited", "memos", "pictures", "woven")
OUR_FUNCTIONS = re.compile(r"\b(?:record|fmt|depends)\(")


@dataclass(frozen=True)
class Setup:
    engine: str
    # Numbers are typed in, unless they are inline code, which Jupyter's cache refuses.
    inline: bool = False


BEST, INLINE, KNITR = Setup("jupyter"), Setup("jupyter", inline=True), Setup("knitr")


def _as_inline_code(value: re.Match[str]) -> str:
    return "`{python} " + json.dumps(value[1].replace("\\", ""), ensure_ascii=False) + "`"


def _text(passage: Passage, book: Book, inline: bool = False) -> str:
    """Without the origins of its values, which stock would pay to parse."""
    text = VALUE_IN_HTML.sub(r"\1", woven_passage(passage, book))
    return VALUE.sub(_as_inline_code if inline else r"\1", text)


def _cell(language: str, code: str, options: dict[str, Any]) -> str:
    header = yaml.safe_dump(options, allow_unicode=True, width=10**6) if options else ""
    return f"```{{{language}}}\n{textwrap.indent(header, '#| ')}{code}\n```\n"


def _chunk(chunk: Chunk, book: Book, engine: str) -> str:
    options = {key: value for key, value in chunk.written.items() if key not in OURS}
    for name, passage in chunk.captions.items():
        key, _, index = name.partition(".")
        if index:
            options[key] = list(options[key])
            options[key][int(index)] = _text(passage, book).strip()
        else:
            options[key] = _text(passage, book).strip()
    language, code = chunk.code.language, chunk.code.text
    if language == "r" and engine == "jupyter":
        size = f"-w {chunk.options['fig-width']} -h {chunk.options['fig-height']}"
        language, code = "python", f"%%R {size} -u in -r {FIGURES['fig-dpi']}\n{code}"
    return textwrap.indent(_cell(language, code, options), chunk.prefix)


def _drawn_in_r(chunk: Chunk, book: Book) -> str:
    """A hidden cell that draws the figure again, with R's variables typed in; or nothing."""
    for unit in units_in_r(book):
        for load, draw in pairwise(unit.steps):
            if draw.origin is chunk:
                both = f"{load.code}\n{draw.code}"
                code = f"exec({both!r}, {{}})"
                return "\n" + textwrap.indent(_cell("python", code, HIDDEN), chunk.prefix)
    return ""


def _first_cells(chapter: Chapter, book: Book, engine: str) -> str:
    own = book.project.settings.get("setup", {})
    path = book.project.settings.get("path", [])
    python = f"import sys\nsys.path[:0] = {path!r}\nfrom chiffres import depends, fmt, record\n"
    python += own.get("python", "")
    in_r = [chunk.code.text for chunk in chapter.chunks if chunk.code.language == "r"]
    if not in_r:
        return _cell("python", python, HIDDEN)
    r = own.get("r", "NULL")
    if any(map(OUR_FUNCTIONS.search, in_r)):
        r = (book.project.root / EXTENSION / "chiffres.R").read_text(encoding="utf-8") + r
    if engine == "knitr":
        # The cache would restore variables, but not hooks, nor the methods of unattached packages.
        results = book.results_of(chapter).values()
        loaded = {name[2:] for result in results for name in result.packages if name[:2] == "r:"}
        r += "".join(f'\nloadNamespace("{name}")' for name in sorted(loaded))
        return _cell("python", python, HIDDEN) + "\n" + _cell("r", r, HIDDEN | {"cache": False})
    python += "\n%load_ext rpy2.ipython"
    return _cell("python", python, HIDDEN) + "\n" + _cell("python", f"%%R\n{r}", HIDDEN)


def stock_chapter(chapter: Chapter, book: Book, setup: Setup) -> str:
    pieces = [f"---\nengine: {setup.engine}\n---\n\n"] if chapter.chunks else []
    for block in chapter.blocks:
        if isinstance(block, Chunk):
            if block is chapter.chunks[0]:
                pieces.append(f"\n{_first_cells(chapter, book, setup.engine)}\n")
            pieces.append(_chunk(block, book, setup.engine))
            if "in-r" in block.written:
                pieces.append(_drawn_in_r(block, book))
        elif not isinstance(block, Metadata):
            passage = block.passage if isinstance(block, Listing) else block
            pieces.append(_text(passage, book, setup.inline and bool(chapter.chunks)))
    return "".join(pieces)


def _config(book: Book, setup: Setup) -> str:
    config = book.project.read_yaml(book.project.config_file)
    config.pop("chiffres", None)
    for script in ("pre-render", "post-render"):
        config["project"].pop(script, None)
    best = {"freeze": "auto", "cache": not setup.inline, "daemon": DAEMON_SECONDS}
    config["execute"] = config.get("execute", {}) | FIGURES | best | {"warning": False}
    return yaml.safe_dump(config, allow_unicode=True, sort_keys=False)


def _give_theme_its_files(book: Book, folder: Path) -> None:
    """What our hooks compute for the theme on each render, stock gets for nothing."""
    state = book.project.state_dir
    for path in state.rglob("*"):
        name = path.relative_to(state)
        if path.is_file() and name.parts[0] not in THE_TOOLS_OWN:
            content = b"{}" if name.parts[0] == formulas.FOLDER else path.read_bytes()
            write_if_changed(folder / state.name / name, content)


def make_stock(book: Book, folder: Path, setup: Setup) -> None:
    """Turn `folder`, a copy of the project, into its stock version."""
    shutil.rmtree(folder / EXTENSION)
    _give_theme_its_files(book, folder)
    (folder / book.project.config_file).write_text(_config(book, setup), encoding="utf-8")
    for chapter in book.chapters:
        (folder / chapter.name).write_text(stock_chapter(chapter, book, setup), encoding="utf-8")


def stop_caching_python(chapter: Path) -> None:
    text = chapter.read_text(encoding="utf-8")
    uncached = re.sub(r"(?m)^(.*)```\{python\}\n", r"\g<0>\1#| cache: false\n", text)
    chapter.write_text(uncached, encoding="utf-8")
