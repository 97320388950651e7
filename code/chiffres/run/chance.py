"""Why a result cannot be kept: it rests on something that no file and no seed decides."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from chiffres.base.files import Folders
from chiffres.base.findings import Place
from chiffres.base.text import with_edits
from chiffres.kernel.imports import is_authors
from chiffres.kernel.protocol import Event
from chiffres.parse.code.tokens import tokenize
from chiffres.run.units import Step
from chiffres.trace import marks
from chiffres.trace.reader import Trace

UNTRACED = "strace cannot run here, so nothing says what it reads"
THE_CLOCK, A_DRAW = "it reads the clock", "it draws without a seed"
CAUSES = {"clock": THE_CLOCK, "draw": A_DRAW}
# A database engine reads the clock and draws in compiled code, where no kernel can see it. So any
# SQL statement that holds one of these calls counts, even if it is never sent.
SQL_CHANCE = re.compile(
    r"(?i)(?<![\w.])(?:(?P<draw>random\(\))|current_(?:date|time)|now\(\)|'now')"
)
# The start of that statement, at most REACH characters before the call and in the same string.
SQL_OPENING = re.compile(r"""(?i)\b(?:select|insert|update|create)\s(?:[^"]|"\w+")*+\Z""")
REACH = 5000
MAY_HOLD_SQL = (".py", ".r", ".sql")


def _sql_chance(code: str, place_of: Callable[[int], Place]) -> str:
    """The cause and its place, if this code holds SQL that reads the clock or draws."""
    # Only to save time: a database's dump is slow to tokenize.
    if not SQL_CHANCE.search(code):
        return ""
    comments = (token for token in tokenize(code) if token.kind == "comment")
    code = with_edits(code, [(each.start, each.start + len(each.text), "") for each in comments])
    for call in SQL_CHANCE.finditer(code):
        if SQL_OPENING.search(code, max(0, call.start() - REACH), call.start()):
            place = place_of(code.count("\n", 0, call.start()) + 1)
            return f"{A_DRAW if call['draw'] else THE_CLOCK}, at {place}"
    return ""


def _sql_chance_in_files(trace: Trace, root: Path) -> str:
    """As `_sql_chance`, for the project's helpers and SQL files that the run read."""
    for path in sorted(name for name in trace.read if name.lower().endswith(MAY_HOLD_SQL)):
        if path in Folders(root) and is_authors(path) and Path(path).is_file():
            code, name = Path(path).read_text(errors="replace"), os.path.relpath(path, root)
            if cause := _sql_chance(code, partial(Place, name)):
                return cause
    return ""


def why_volatile(
    steps: list[Step], events: list[list[Event]], trace: Trace | None, root: Path
) -> str:
    """The first cause, with its place if it has one. Empty if the result can be kept."""
    if not trace:
        return UNTRACED
    if trace.used_network:
        return "it uses the network"
    for step, of_step in zip(steps, events, strict=True):
        for event in of_step:
            if event["type"] == "chance":
                return f"{CAUSES[event['source']]}, at {step.place(event['line'])}"
        if step.options["eval"] and (cause := _sql_chance(step.code, step.place)):
            return cause
    for source, cause in CAUSES.items():
        if marks.CHANCE + source in trace.marks:
            return f"{cause}, in a forked worker"
    if any(program.endswith("/date") for program in trace.programs):
        return f"{THE_CLOCK}, with the program date"
    return _sql_chance_in_files(trace, root)
