"""Adds the extension to a Quarto project."""

import shutil
from pathlib import Path

from chiffres.base.files import EXTENSION


def init(root: Path) -> list[str]:
    target = root / "_extensions/chiffres"
    if EXTENSION.resolve() != target.resolve():
        shutil.copytree(EXTENSION, target, dirs_exist_ok=True)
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
