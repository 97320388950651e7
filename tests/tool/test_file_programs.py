"""Random programs of file operations, edited at random, give what a cold run in order gives.

The cold run owes nothing to the tool: plain Python and Rscript run each chunk in a copy of the
project. Programs read what they write only after writing it, so that a second run changes nothing.
LIVRE_SEEDS=20 tries twenty seeds.
"""

import os
import random
import shutil
import subprocess
import sys

import pytest
import yaml

from scratch import chunk

SOURCES = ["in/NO_EXCLUSIONS.csv", "in/é t.txt", "link", "../outside.txt"]
PRODUCTS = ["O_TRUNC", "out/a.txt", "out/b.txt"]
# Each adds to the text `seen`, or writes it. P and Q stand for paths.
OPERATIONS = {
    "read": (
        "seen += open(P).read() if os.path.exists(P) else '-'",
        "seen <- paste0(seen, if (file.exists(P)) readChar(P, 999) else '-')",
    ),
    "count": (
        "seen += str(len(os.listdir(P)))",
        "seen <- paste0(seen, length(list.files(P)))",
    ),
    "write": ("open(P, 'w').write(seen[-9:])", "cat(substring(seen, nchar(seen) - 8), file = P)"),
    "append": ("open(P, 'a').write(seen[-2:])", "cat('r', file = P, append = TRUE)"),
    "rename": ("os.replace(P, Q)", "file.rename(P, Q)"),
    "remove": ("os.remove(P)", "file.remove(P)"),
    "remake": (
        "shutil.rmtree('out'); os.mkdir('out')",
        "unlink('out', recursive = TRUE); dir.create('out')",
    ),
    "make if missing": (
        "os.path.exists('made') or open('made', 'w').write('m'); seen += open('made').read()",
        "if (!file.exists('made')) cat('m', file = 'made'); seen <- paste0(seen, readChar('made', 99))",
    ),
}
KINDS = ["source", "source", "count", "write", "write", "read", "read", *OPERATIONS]
# The name and the language of each chunk, by page.
PAGES = {
    "index.qmd": [("a", "python"), ("b", "r"), ("c", "python")],
    "two.qmd": [("d", "r")],
    "three.qmd": [("e", "python")],
}


def draw_chunk(rng):
    operations = [
        (rng.choice(KINDS), rng.choice(SOURCES), *rng.sample(PRODUCTS, 2)) for _ in range(3)
    ]
    return f"{rng.randrange(100):02}", operations


def chunks_of(program, order):
    """(page, name, language, code), without the operations on files not yet written."""
    written, is_remade = set(), False
    for page in order:
        for name, language in PAGES[page]:
            start, operations = program[name]
            is_r = language == "r"
            lines = [f"seen <- '{start}'"] if is_r else ["import os, shutil", f"seen = '{start}'"]
            for kind, source, path, other in operations:
                if kind == "source":
                    kind, path = "read", source
                elif kind == "count":
                    path = "out" if is_remade else "in"
                elif kind == "remake":
                    written, is_remade = {p for p in written if not p.startswith("out/")}, True
                elif kind == "write":
                    written.add(path)
                elif kind != "make if missing" and path not in written:
                    continue
                elif kind in ("rename", "remove"):
                    written = (written - {path}) | ({other} if kind == "rename" else set())
                lines.append(
                    OPERATIONS[kind][is_r].replace("P", repr(path)).replace("Q", repr(other))
                )
            yield page, name, language, "\n".join(lines)


def write_pages(project, program, order):
    pages = dict.fromkeys(order, "")
    for page, name, language, code in chunks_of(program, order):
        pages[page] += chunk(language, f"{code}\nrecord('{name}', seen)", include="false")
    config = yaml.safe_load(project.read("_quarto.yml"))
    config["book"]["chapters"] = order
    project.write(pages | {"_quarto.yml": yaml.safe_dump(config)})


def files_in(root):
    paths = [*(root / name for name in ("O_TRUNC", "made")), *root.glob("out/*")]
    return {str(path.relative_to(root)): path.read_text() for path in paths if path.exists()}


def cold_run(root, program, order, folder):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(root, folder / "book", symlinks=True, ignore=shutil.ignore_patterns(".*"))
    shutil.copy(root.parent / "outside.txt", folder)
    values = {}
    for _, name, language, code in chunks_of(program, order):
        if language == "r":
            command = [
                "Rscript",
                "--default-packages=NULL",
                "-e",
                f"invisible({{{code}}}); cat(seen)",
            ]
        else:
            command = [sys.executable, "-c", f"{code}\nprint(seen, end='')"]
        environment = os.environ | {"LC_ALL": "C.UTF-8"}
        values[name] = subprocess.check_output(
            command, cwd=folder / "book", env=environment, text=True
        )
    return values, files_in(folder / "book")


def change_from_outside(project, rng):
    root, text = project.root, f"{rng.randrange(100):02}"
    kind = rng.choice(["source", "source", "product", "delete", "new", "swap", "relink"])
    if kind == "source":
        project.write({rng.choice([name for name in SOURCES if name != "link"]): text})
    elif kind == "product":
        project.write({rng.choice([*PRODUCTS, "made"]): text})
    elif kind == "delete":
        (root / rng.choice([*PRODUCTS, "made", *SOURCES[:2]])).unlink(missing_ok=True)
    elif kind == "new":
        project.write({f"{rng.choice(['in', 'out'])}/{text}": text})
    elif kind == "swap":
        for old, new in (("in", "aside"), ("spare", "in"), ("aside", "spare")):
            (root / old).rename(root / new)
    else:
        (root / "link").unlink()
        (root / "link").symlink_to(rng.choice(["in/é t.txt", "spare/é t.txt", "nowhere"]))
    return kind


@pytest.mark.needs_cache
@pytest.mark.parametrize("seed", range(int(os.environ.get("LIVRE_SEEDS", "1"))))
def test_after_any_changes_values_and_files_are_a_cold_runs(create, tmp_path, capsys, seed):
    rng, order = random.Random(seed), list(PAGES)
    program = {name: draw_chunk(rng) for chunks in PAGES.values() for name, _ in chunks}
    files = {"in/NO_EXCLUSIONS.csv": "1", "in/é t.txt": "2", "spare/é t.txt": "3", "out/x": "4"}
    project = create(dict.fromkeys(PAGES, "") | files | {"../outside.txt": "5"})
    (project.root / "link").symlink_to("in/é t.txt")
    history, changes = [], []
    for _ in range(8):
        write_pages(project, program, order)
        expected = cold_run(project.root, program, order, tmp_path / "cold")
        book = project.book()
        assert book.faults == []
        values = {name: book.values.get(name).value for name in program}
        assert (values, files_in(project.root)) == expected, (changes, capsys.readouterr().err)

        capsys.readouterr()
        project.book()
        assert "running" not in capsys.readouterr().err, changes

        changes.append(kind := rng.choice(["edit", "edit", "undo", "reorder", *["outside"] * 3]))
        if kind == "undo" and history:
            program = history.pop()
        elif kind == "reorder":
            order = [order[0], *reversed(order[1:])]
        elif kind == "outside":
            changes += [change_from_outside(project, rng) for _ in range(2)]
        else:
            history.append(program)
            program = program | {rng.choice(list(program)): draw_chunk(rng)}
