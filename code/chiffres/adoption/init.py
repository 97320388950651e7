"""Adds the extension to a Quarto project."""

import shutil
from pathlib import Path

from chiffres.base.files import TOOL


def init(root: Path) -> list[str]:
    # A wheel carries the extension inside the package; a checkout has it beside `code/`.
    packaged = TOOL / "extension"
    source = packaged if packaged.is_dir() else TOOL.parent.parent / "_extensions/chiffres"
    target = root / "_extensions/chiffres"
    if source.resolve() != target.resolve():
        shutil.copytree(source, target, dirs_exist_ok=True)
    done = ["wrote _extensions/chiffres/"]
    if not any(root.glob("_quarto.y*ml")):
        (root / "_quarto.yml").write_text("project:\n  type: default\n")
        done.append("wrote _quarto.yml")
    ignore = root / ".gitignore"
    present = ignore.read_bytes().splitlines() if ignore.exists() else []
    if b"/.chiffres/" not in present:
        with ignore.open("a") as file:
            file.write("\n/.chiffres/\n" if present else "/.chiffres/\n")
        done.append("added /.chiffres/ to .gitignore")
    return done
