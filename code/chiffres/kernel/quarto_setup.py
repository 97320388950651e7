"""Runs the hidden cell that Quarto puts first in a notebook.

That cell is private to Quarto. Tried with Quarto 1.9.38 and 1.10.18.
"""

import ast
from pathlib import Path
from typing import Any

from chiffres.kernel.imports import Imports


def run_setup_cell(share: Path, settings: dict[str, Any], imports: Imports) -> dict[str, Any]:
    """Returns what the cell defines. Its part for a library runs once the chapter imports it."""
    template = (share / "jupyter/lang/python/setup.py").read_text(encoding="utf-8")
    namespace: dict[str, Any] = {"print": lambda *_: None}

    def run(statement: ast.stmt) -> None:
        exec(compile(ast.Module([statement], []), "<Quarto setup>", "exec"), namespace)

    for statement in ast.parse(template.format(**settings).replace("\n%reset", "\n")).body:
        match statement:
            case ast.Try(body=[ast.Import(names=[library]), *_]):
                imports.after(library.name.partition(".")[0], lambda _, part=statement: run(part))  # type: ignore[misc]
            # Its only loop lists every module's file, for Quarto's daemon, which we do not use.
            case ast.For():
                pass
            case _:
                run(statement)
    return namespace
