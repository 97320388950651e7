"""Quarto's search index. After one page, it keeps its old sections and adds the new last."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from chiffres.base.files import write_if_changed

Entries = list[dict[str, Any]]


def _page_of(entry: dict[str, Any]) -> str:
    return str(entry["href"]).partition("#")[0]


def _edit(folder: Path, change: Callable[[Entries], Entries]) -> None:
    if (path := folder / "search.json").is_file():
        entries = change(json.loads(path.read_bytes()))
        write_if_changed(path, json.dumps(entries, indent=2, ensure_ascii=False))


def forget_page(folder: Path, page: str) -> None:
    _edit(folder, lambda entries: [entry for entry in entries if _page_of(entry) != page])


def put_in_order(folder: Path, pages: list[str]) -> None:
    ranks = {page: rank for rank, page in enumerate(pages)}
    _edit(folder, lambda entries: sorted(entries, key=lambda e: ranks.get(_page_of(e), len(ranks))))
