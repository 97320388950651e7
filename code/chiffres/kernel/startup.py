"""Quarto's own set-up cell. Its part for a library waits until the chapter imports that library."""

import ast
from pathlib import Path
from typing import Any

from chiffres.kernel.imports import Imports


def run_setup_cell(share: Path, settings: dict[str, Any], imports: Imports) -> dict[str, Any]:
    """Returns what the cell defines."""
    template = (share / "jupyter/lang/python/setup.py").read_text(encoding="utf-8")
    namespace: dict[str, Any] = {"print": lambda *_: None}

    def run(statement: ast.stmt) -> None:
        exec(compile(ast.Module([statement], []), "setup.py", "exec"), namespace)

    for statement in ast.parse(template.format(**settings).replace("\n%reset", "\n")).body:
        match statement:
            case ast.Try(body=[ast.Import(names=[library]), *_]):
                imports.after(library.name.partition(".")[0], lambda _, part=statement: run(part))  # type: ignore[misc]
            # The one loop lists every module's file, for a daemon that we do not use.
            case ast.For():
                pass
            case _:
                run(statement)
    return namespace
