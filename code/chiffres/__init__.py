"""Runs a Quarto book's chunks, records their values, and checks the prose against them.

This is the one public module, for chunks and hooks: docs/reference.md lists its names.
docs/architecture.md says how the packages inside fit together.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chiffres.base.files import file_digest as file_digest
    from chiffres.base.files import read_text as read_text
    from chiffres.base.files import write_if_changed as write_if_changed
    from chiffres.base.findings import BookError as BookError
    from chiffres.base.findings import Place as Place
    from chiffres.base.formats import display as display
    from chiffres.base.memo import Memos as Memos
    from chiffres.book.contents import Book as Book
    from chiffres.book.quotations import Quotation as Quotation
    from chiffres.book.quotations import written as written
    from chiffres.in_chunks import fmt as fmt
    from chiffres.in_chunks import record as record
    from chiffres.kernel.recording import depends as depends
    from chiffres.parse.blocks import Chapter as Chapter
    from chiffres.parse.blocks import Chunk as Chunk
    from chiffres.parse.divs import with_divs as with_divs
    from chiffres.parse.markup import Located as Located
    from chiffres.project.configuration import Project as Project
    from chiffres.project.versions import Versions as Versions
else:
    # Loaded on first use: every kernel imports this package, and so does each start of the tool.
    _MODULES = {
        "book.contents": "Book",
        "base.files": "file_digest read_text write_if_changed",
        "base.findings": "BookError Place",
        "base.memo": "Memos",
        "in_chunks": "fmt record",
        "kernel.recording": "depends",
        "parse.blocks": "Chapter Chunk",
        "parse.divs": "with_divs",
        "parse.markup": "Located",
        "project.configuration": "Project",
        "base.formats": "display",
        "book.quotations": "Quotation written",
        "project.versions": "Versions",
    }
    _HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'chiffres' has no attribute '{name}'")
        return getattr(import_module(f"chiffres.{_HOMES[name]}"), name)
