"""Small Quarto projects for tests to break."""

import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import yaml

from chiffres.adoption.init import init
from chiffres.book.pipeline import open_book
from chiffres.commands.show import show
from chiffres.gate.accept import accept
from chiffres.gate.checks import check_sources
from chiffres.project.configuration import Project
from chiffres.project.quarto import MEMO_SLOT

CHIFFRES = [sys.executable, "-P", "-m", "chiffres"]


def chunk(language, code, **options):
    lines = [f"#| {name.replace('_', '-')}: {value}" for name, value in options.items()]
    return "\n".join(
        [f"```{{{language}}}", *lines, textwrap.dedent(code).strip("\n"), "```", "", ""]
    )


def py(code, **options):
    return chunk("python", code, **options)


def r(code, **options):
    return chunk("r", code, **options)


def units_run(capsys):
    """Those that the tool has reported since the last call, as "index.qmd (python)"."""
    lines = capsys.readouterr().err.splitlines()
    return [" ".join(line.split()[2:4]) for line in lines if line.startswith("chiffres: [")]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


class Scratch:
    # The folder through which projects share answers. tests/conftest.py sets it.
    answers: Path

    def __init__(self, root: Path):
        self.root = root

    @classmethod
    def create(cls, root, files, **config):
        """A book of the .qmd files given, leaving out those whose name starts with _."""
        chapters = [name for name in files if name.endswith(".qmd") and Path(name).name[0] != "_"]
        if "index.qmd" not in files and "project" not in config:
            files, chapters = files | {"index.qmd": ""}, [*chapters, "index.qmd"]
        base = {
            "project": {"type": "book", "execute-dir": "project"},
            "lang": "fr",
            "book": {"title": "Essai", "author": "Essai", "chapters": chapters},
        }
        scratch = cls(root)
        scratch.write({"_quarto.yml": yaml.safe_dump(base | config, sort_keys=False), **files})
        init(root)
        scratch.share_answers()
        return scratch

    def share_answers(self):
        """Many projects have the same configuration, and asking Quarto about it takes a second."""
        for slot in (MEMO_SLOT, "R's libraries"):
            link = Project.find(self.root).memos.path_of(slot)
            if not link.exists():
                for folder in (link.parent, self.answers / link.name):
                    folder.mkdir(parents=True, exist_ok=True)
                link.symlink_to(self.answers / link.name)

    def forget(self):
        """Deletes all that the tool has stored, as in a fresh clone."""
        shutil.rmtree(self.root / ".chiffres")
        self.share_answers()

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write({name: self.read(name).replace(old, new, 1)})

    def book(self, *only):
        return open_book(Project.find(self.root), only)

    def accept(self):
        book = self.book()
        assert book.faults == [], book.faults
        accept(book)

    def findings(self, kind=None):
        found = sorted(set(check_sources(self.book()).findings))
        return [finding for finding in found if kind in (None, finding.kind)]

    def woven(self, index=0):
        book = self.book()
        assert book.faults == [], book.faults
        return show(book.chapters[index], book)

    def run(self, *command, **environment):
        command = [*CHIFFRES, *command[1:]] if command[0] == "chiffres" else command
        return subprocess.run(
            command,
            cwd=self.root,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )

    def pdf_text(self, name="*.pdf"):
        (pdf,) = self.root.glob(f"_book/{name}")
        return " ".join(self.run("pdftotext", "-layout", str(pdf), "-").stdout.split())
