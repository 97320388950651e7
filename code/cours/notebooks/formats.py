"""A worksheet's cells as a notebook, an R script or a Quarto document, and files as an archive."""

import io
import json
import re
import stat
import textwrap
import zipfile
from collections.abc import Iterator

from cours.notebooks.sheet import Cell

WIDTH = 80
UNIX = 3
# Colab reads the first key, and Jupyter the second.
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}


def notebook(title: str, content: list[Cell]) -> str:
    cells: list[dict[str, object]] = []
    for number, part in enumerate([Cell("heading", title), *content]):
        cell: dict[str, object] = {"cell_type": "markdown", "id": f"c{number}", "metadata": {}}
        if part.kind == "code":
            cell |= {"cell_type": "code", "execution_count": None, "outputs": []}
        if part.is_folded:
            cell["metadata"] = FOLDED
        cells.append(cell | {"source": part.text.splitlines(keepends=True)})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    whole = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, ensure_ascii=False, indent=1) + "\n"


def _comment(text: str) -> Iterator[str]:
    is_listing = False
    for line in text.split("\n"):
        if line.startswith("```"):
            is_listing = not is_listing
        elif is_listing or line.startswith("|"):
            yield f"#   {line}"
        else:
            words, margin = re.sub(r"^> ?|\*\*", "", line), "# > " if line[:1] == ">" else "# "
            # French punctuation must not open a line.
            words = re.sub(r"(?<=«) | (?=[:;?!»])", "\0", words)
            lines = textwrap.wrap(
                words, WIDTH - len(margin), break_long_words=False, break_on_hyphens=False
            )
            yield from ((margin + part).replace("\0", " ").rstrip() for part in lines or [""])


def _with_last_line_ended(code: str) -> str:
    """On the page each chunk has its own output. In a script, the next would join its last line."""
    *before, last = re.split(r"\bcat\(", code)
    return f'{code}\ncat("\\n")' if before and not re.search(r"\\n|fill *=", last) else code


def script(title: str, content: list[Cell]) -> str:
    blocks = [f"{title} ----"]
    for cell in content:
        match cell.kind:
            case "heading":
                blocks.append(f"{cell.text} ----")
            case "text":
                blocks.append("\n".join(_comment(cell.text)))
            case "code":
                blocks.append(_with_last_line_ended(cell.text))
    return "\n\n".join(blocks) + "\n"


def document(title: str, content: list[Cell]) -> str:
    header = f"""---
title: {json.dumps(title.removeprefix("# "), ensure_ascii=False)}
lang: fr
toc: true
knitr:
  opts_chunk:
    message: false
---"""
    blocks = (f"```{{r}}\n{c.text}\n```" if c.kind == "code" else c.text for c in content)
    return "\n\n".join([header, *blocks]) + "\n"


def archive(folder: str, files: dict[str, bytes]) -> bytes:
    """Undated and uncompressed, so that neither the clock nor zlib's version changes a byte."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as whole:
        for name in sorted(files):
            entry = zipfile.ZipInfo(f"{folder}/{name}")
            mode = stat.S_IFDIR | 0o755 if entry.is_dir() else stat.S_IFREG | 0o644
            entry.create_system, entry.external_attr = UNIX, mode << 16
            whole.writestr(entry, files[name])
    return buffer.getvalue()
