"""Adds the extension to a Quarto project."""

import shutil
from pathlib import Path

from chiffres.base.files import EXTENSION

# `union` is built into git. It keeps the lines of both sides, which `check` then reads.
FOR_GIT = {
    ".gitignore": ["/.chiffres/", "/.chiffres.json"],
    ".gitattributes": ["/chiffres.lock merge=union", "/chiffres-results/** merge=union"],
}


def init(root: Path) -> list[str]:
    """Writes the extension, git's settings and any missing `_quarto.yml` in this folder.

    Returns a line for each thing done. It is safe to run again.
    """
    target = root / "_extensions/chiffres"
    if EXTENSION.resolve() != target.resolve():
        shutil.copytree(EXTENSION, target, dirs_exist_ok=True)
    done = ["wrote _extensions/chiffres/"]
    if not any(root.glob("_quarto.y*ml")):
        (root / "_quarto.yml").write_text("project:\n  type: default\n")
        done.append("wrote _quarto.yml")
    for name, lines in FOR_GIT.items():
        present = (root / name).read_bytes().splitlines() if (root / name).exists() else []
        if missing := [line for line in lines if line.encode() not in present]:
            with (root / name).open("a") as file:
                file.write("\n".join(["", *missing, ""] if present else [*missing, ""]))
            done.append(f"added {' and '.join(line.split()[0] for line in missing)} to {name}")
    return done
