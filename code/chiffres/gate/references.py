"""Cross-references and citations that lead nowhere, found before anything is rendered."""

import re
from collections.abc import Iterator

from chiffres.base.files import read_text
from chiffres.base.findings import Finding, suggestion
from chiffres.base.yamls import strings_in
from chiffres.book.contents import Book

CROSS_REFERENCE = re.compile(
    r"(?i)(fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|tip|nte|wrn|imp|cau)-"
)
LABEL = re.compile(r"\{#([\w:.-]+)")
BIBTEX_KEY = re.compile(r"^\s*@\w+\s*\{\s*([^,\s]+)\s*,", re.MULTILINE)


def broken_references(book: Book) -> Iterator[Finding]:
    """A finding for each `@key` that is no label and no entry of the bibliography."""
    chapters = book.all_chapters
    labels = {name for chapter in chapters for p in chapter.passages for name in p.identifiers}
    labels |= {chunk.label for chapter in chapters for chunk in chapter.chunks}
    labels |= {str(c.written.get("lst-label")) for chapter in chapters for c in chapter.chunks}
    # Code may print labels of its own.
    printed = (text for events in book.events.values() for text in strings_in(events))
    labels |= {name for text in printed if "{#" in text for name in LABEL.findall(text)}
    has_all_labels = book.has_all_values and all(c.name.endswith("md") for c in chapters)
    files = list(strings_in(book.project.config.get("bibliography")))
    # Other kinds of bibliography are left to the check of the built pages.
    has_own = any({"bibliography", "references"} & set(c.metadata) for c in chapters)
    are_works_known = files and all(name.endswith(".bib") for name in files) and not has_own
    works: set[str] = set()
    if are_works_known:
        works = {k for n in files for k in BIBTEX_KEY.findall(read_text(book.project.root, n))}
    for reference in (reference for passage in book.passages for reference in passage.references):
        key = reference.key
        if CROSS_REFERENCE.match(key):
            label = key[0].lower() + key[1:]
            if {label, re.sub(r"-\d+$", "", label)} & labels or not has_all_labels:
                continue
            message = f"broken reference @{key}{suggestion(key, labels)}"
        elif are_works_known and key not in works and key not in labels:
            message = f"@{key} is not in the bibliography{suggestion(key, works)}"
        else:
            continue
        yield Finding(reference.place, "reference", message, "", (reference.sentence,))
