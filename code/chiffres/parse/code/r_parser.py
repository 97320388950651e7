"""Asks R to parse code, once for a whole batch, and remembers each answer by content."""

import json
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from chiffres.base.files import digest, file_digest, write_if_changed
from chiffres.parse.code.r import r_tree
from chiffres.parse.code.tree import Node, UnreadableError, parsable

SCRIPT = Path(__file__).with_name("tokens.R")
MAX_REMEMBERED = 5_000
TIME_LIMIT = 120


def _node(fields: list[Any]) -> Node:
    kind, start, text, children, key = fields
    return Node(kind, start, text, [_node(child) for child in children], key)


class RParser:
    def __init__(self, memo: Path | None = None) -> None:
        self.memo, self.failure = memo, ""
        makers = (SCRIPT, SCRIPT.with_name("r.py"), SCRIPT.with_name("tree.py"))
        self.version = digest(*map(file_digest, makers))
        # Each tree as JSON, to decode only those that are asked for. Empty if R refuses the code.
        self.trees: dict[str, str] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            self.trees = dict(json.loads(memo.read_bytes())[self.version]) if memo else {}

    def prepare(self, codes: Iterable[str]) -> None:
        missing = [code for code in dict.fromkeys(codes) if digest(code) not in self.trees]
        if not missing or self.failure or not (answers := self._ask(missing)):
            return
        for code, answer in zip(missing, answers, strict=True):
            self.trees[digest(code)] = ""
            with suppress(RecursionError):
                self.trees[digest(code)] = "" if answer == "!" else json.dumps(r_tree(code, answer))
        if self.memo:
            latest = dict(list(self.trees.items())[-MAX_REMEMBERED:])
            with suppress(OSError):
                write_if_changed(self.memo, json.dumps({self.version: latest}))

    def tree(self, code: str) -> Node:
        self.prepare([code])
        if not (tree := self.trees.get(digest(code))):
            raise UnreadableError(self.failure if tree is None else "R cannot parse it")
        return _node(json.loads(tree))

    def _ask(self, codes: list[str]) -> list[str]:
        if not (rscript := shutil.which("Rscript")):
            self.failure = "R is not installed"
            return []
        # --vanilla keeps the author's .Rprofile from running.
        command = [rscript, "--vanilla", "--default-packages=NULL", str(SCRIPT)]
        text = "".join(f"{parsable(code)}\n\f" for code in codes) + "\n"
        with suppress(OSError, subprocess.TimeoutExpired):
            run = subprocess.run(
                command, input=text, capture_output=True, text=True, timeout=TIME_LIMIT
            )
            if len(answers := run.stdout.splitlines()) == len(codes):
                return answers
        self.failure = "Rscript failed"
        return []
