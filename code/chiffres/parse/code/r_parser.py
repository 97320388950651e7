"""Asks R to parse code, once for a whole batch, and remembers each answer by content."""

import pickle
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import cast

from chiffres.base.files import digest
from chiffres.base.memo import Memos
from chiffres.parse.code.r import r_tree
from chiffres.parse.code.tree import Node, UnreadableError, parsable

SCRIPT = Path(__file__).with_name("tokens.R")
SLOT = "R syntax"
MAX_REMEMBERED = 5_000
TIME_LIMIT = 120


class RParser:
    """Gives the syntax tree of R code. With `memos`, trees are kept between commands.

    `failure` says why R could not be started or did not answer, and is otherwise empty.
    """

    def __init__(self, memos: Memos | None = None) -> None:
        self.memos, self.failure = memos, ""

    @cached_property
    def trees(self) -> dict[str, bytes]:
        """Each tree by its code's digest, pickled until it is needed. Empty for bad code."""
        return self.memos.table(SLOT) if self.memos else {}

    def prepare(self, codes: Iterable[str]) -> None:
        """Parses the pieces of code that have no tree yet, all in one start of R."""
        missing = [code for code in dict.fromkeys(codes) if digest(code) not in self.trees]
        if not missing or self.failure or not (answers := self._ask(missing)):
            return
        for code, answer in zip(missing, answers, strict=True):
            self.trees[digest(code)] = b""
            if answer != "!":
                with suppress(RecursionError):
                    self.trees[digest(code)] = pickle.dumps(r_tree(code, answer))
        if self.memos:
            self.memos.keep_table(SLOT, dict(list(self.trees.items())[-MAX_REMEMBERED:]))

    def tree(self, code: str) -> Node:
        """A sequence of the code's statements. Raises `UnreadableError` if there is none."""
        self.prepare([code])
        if not (tree := self.trees.get(digest(code))):
            raise UnreadableError(self.failure if tree is None else "R cannot parse it")
        return cast(Node, pickle.loads(tree))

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
