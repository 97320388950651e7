"""Paths that a traced program asks about, only to leave a message in its trace.

A mark comes in order with the program's other system calls, and works from a forked worker too.
No file can lie under /dev/null, so no mark can be mistaken for one.
"""

import os

MARKS = "/dev/null/chiffres/"
# The kernel now marks its imports.
STARTED = f"{MARKS}started"
# The next folder is listed by Python's import system.
IMPORTING = f"{MARKS}importing"
# Followed by "clock" or "draw": a forked worker read the clock, or drew with no seed.
CHANCE = f"{MARKS}chance/"
# Followed by the name of a variable that the author's code asked for.
VARIABLE = f"{MARKS}variable/"
# This process is our pre-render or post-render script.
SCRIPT = f"{MARKS}script"
# Followed by a page's name: Quarto starts on that page. engine.js leaves this one.
PAGE = f"{MARKS}page/"


def mark(path: str) -> None:
    """Leaves this path in the trace."""
    os.access(path, os.F_OK)
