"""A chapter as text, with its values and outputs in place, without a render."""

import base64
import html
import re
from collections.abc import Iterator
from pathlib import Path

from chiffres.base.files import write_if_changed
from chiffres.book.contents import Book
from chiffres.book.outputs import shown_by
from chiffres.book.weave import weave
from chiffres.gate.shown import lines_of
from chiffres.parse.blocks import Chapter

FIGURES = ".chiffres/shown"
VALUE_SPAN = re.compile(r"\[((?:\\.|[^\[\]\\])*)\]\{\.chiffre [^{}]*\}")


def _unescaped(markdown: str) -> str:
    return html.unescape(re.sub(r"\\(\W)", r"\1", markdown))


def _cell(chunk_number: int, chapter: Chapter, book: Book, source: str) -> Iterator[str]:
    chunk = chapter.chunks[chunk_number]
    if chunk.shown:
        yield f"```{chunk.code.language}\n{source}\n```"
    for count, shown in enumerate(shown_by(book.events.get(chunk, []), chunk.options), 1):
        images = [mime for mime in shown.data if mime.startswith("image/")]
        if images:
            kind, data = images[0][6:].removesuffix("+xml"), shown.data[images[0]]
            stem = chunk.label or f"cell-{chunk_number + 1}"
            if count > 1:
                stem += f"-{count}"
            name = f"{FIGURES}/{Path(chapter.name).with_suffix('')}/{stem}.{kind}"
            write_if_changed(
                book.project.root / name, data if kind == "svg" else base64.b64decode(data)
            )
            yield f"![]({name})"
        elif shown.kind == "rich":
            yield _unescaped("\n".join(lines_of([shown])))
        else:
            yield shown.text if shown.kind == "markdown" else f"```\n{shown.text.rstrip()}\n```"


def show(chapter: Chapter, book: Book) -> str:
    """The text that `chiffres show` prints. It writes the chapter's figures under FIGURES."""
    layout, texts, number = next(iter(weave(chapter, book).values())), [], 0
    for piece in layout["pieces"]:
        if isinstance(piece, str):
            texts.append(piece)
            continue
        if "cell" in piece:
            blocks = list(_cell(number, chapter, book, "".join(piece["cell"]["source"])))
            text = "\n\n".join([*blocks, *piece["captions"]] if blocks else [])
        else:
            text = re.sub(r"(?m)^:::.*\n", "", piece["markdown"] + "\n")
        for name in (name for name in layout["files"] if Path(name).name in text):
            write_if_changed(
                book.project.root / FIGURES / name, base64.b64decode(layout["files"][name])
            )
            text = text.replace(
                f"({Path(name).relative_to(Path(chapter.name).parent)}", f"({FIGURES}/{name}"
            )
        for stand_in, caption in piece["captions"].items():
            text = text.replace(stand_in, caption)
        texts.append(re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n")
        number += 1
    return VALUE_SPAN.sub(lambda span: _unescaped(span[1]), "".join(texts))
