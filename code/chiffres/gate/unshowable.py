"""Outputs that a format would drop, or replace by the name of an object."""

import re
from collections.abc import Iterator

from chiffres.base.findings import Finding
from chiffres.book.contents import Book
from chiffres.book.outputs import Shown
from chiffres.parse.blocks import Chapter, Chunk
from chiffres.parse.divs import with_divs
from chiffres.project.quarto import Format, is_html, is_latex

CONDITION = re.compile(r"""\.content-(visible|hidden)\b.*\b(when|unless)-format=["']?([\w:]+)""")
TABLE = re.compile(r"(?is)<table\b.*</table>")
MATH = re.compile(r"(?s)\$.*\$|\\begin\{.*\\end\{.*")
RAW = re.compile(r"\{=(html|latex|tex)\}|\A\s*(<[a-z]|\\begin\{tab)")
ALWAYS_SHOWN = ("text/markdown", "image/svg+xml", "image/png", "image/jpeg")
WIDGETS = ("text/html", "application/javascript", "application/vnd.jupyter.widget-view+json")
# The plain text of an object that has nothing to show, as `<Figure size 640x480>`.
BRACKETED = re.compile(r"[<(\[].*[>)\]]")


def _is_left_out(divs: tuple[str, ...], name: str, format: Format) -> bool:
    """Whether one of these divs hides its content in this format."""
    for condition in filter(None, map(CONDITION.search, divs)):
        wanted = condition[3].partition(":")[0].replace("pdf", "latex")
        matches = (
            wanted == name
            or (wanted == "html" and is_html(format))
            or (wanted == "latex" and is_latex(format))
        )
        shows_on_match = (condition[1], condition[2]) in (("visible", "when"), ("hidden", "unless"))
        if matches != shows_on_match:
            return True
    return False


def _jupyter_can_show(data: dict[str, str], format: Format) -> bool:
    latex, plain = data.get("text/latex", ""), data.get("text/plain", "").strip()
    if is_latex(format) and (latex or "application/pdf" in data):
        return True
    if is_html(format) and any(mime in data for mime in WIDGETS):
        return True
    # Quarto takes any LaTeX environment for a formula, and prefers it to an HTML table.
    if MATH.fullmatch(latex.strip()) and not latex.lstrip().startswith(
        ("\\begin{tab", "\\begin{center")
    ):
        return True
    page = data.get("text/html", "")
    if any(mime in data for mime in ALWAYS_SHOWN) or (TABLE.search(page) and "<script" not in page):
        return True
    # Plotly's first output only loads its library, and shows nothing.
    is_library = "PlotlyConfig" in page and "Plotly.newPlot" not in page
    return (
        is_library or set(data) == {"text/plain"} or bool(plain and not BRACKETED.fullmatch(plain))
    )


def _can_show(shown: Shown, format: Format) -> bool:
    if shown.data:
        return _jupyter_can_show(shown.data, format)
    if shown.kind != "rich" or not (raw := RAW.search(shown.text)):
        return True
    if "html" in raw[0] or "<" in raw[0]:
        return is_html(format) or bool(TABLE.search(shown.text) and "html-widget" not in shown.text)
    return is_latex(format)


def unshowable_outputs(book: Book) -> Iterator[Finding]:
    """A finding for each chunk and format in which the reader would not see the chunk's output."""
    for chapter in (chapter for chapter in book.chapters if chapter.formats):
        for item, divs in with_divs(chapter):
            if isinstance(item, Chunk):
                yield from _of_chunk(item, divs, chapter, book)


def _of_chunk(
    chunk: Chunk, divs: tuple[str, ...], chapter: Chapter, book: Book
) -> Iterator[Finding]:
    asked, by_format = book.project.invocation.to, book.outputs_by_format(chunk, chapter)
    for (name, format), outputs in zip(chapter.formats.items(), by_format, strict=True):
        if (asked and name not in asked) or _is_left_out(divs, name, format):
            continue
        if not all(_can_show(shown, format) for shown in outputs):
            message = f"{name} cannot show what this chunk displays"
            fix = "give it a static form, such as an image or a table, or put the chunk in "
            fix += f'::: {{.content-hidden when-format="{name}"}}'
            yield Finding(chunk.place, "output", message, fix)
