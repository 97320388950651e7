"""Why a result cannot be kept: it rests on something that no file and no seed decides."""

import re

from chiffres.kernel.protocol import Event
from chiffres.run.units import Step
from chiffres.trace import marks
from chiffres.trace.reader import Trace

UNTRACED = "strace cannot run here, so nothing says what it reads"
THE_CLOCK, A_DRAW = "it reads the clock", "it draws without a seed"
CAUSES = {"clock": THE_CLOCK, "draw": A_DRAW}
# A database engine reads the clock in compiled code, where no kernel can see it.
SQL_CHANCE = re.compile(
    r"""(?i)\bselect\s[^"]*?(?:\b(?P<draw>random\(\))|\bcurrent_(?:date|time)|\bnow\(\)|'now')"""
)


def why_volatile(steps: list[Step], events: list[list[Event]], trace: Trace | None) -> str:
    """The first cause, with its place if it has one. Empty if the result can be kept."""
    if not trace:
        return UNTRACED
    if trace.used_network:
        return "it uses the network"
    for step, of_step in zip(steps, events, strict=True):
        for event in of_step:
            if event["type"] == "chance":
                return f"{CAUSES[event['source']]}, at {step.place(event['line'])}"
        if step.options["eval"] and (query := SQL_CHANCE.search(step.code)):
            place = step.place(step.code.count("\n", 0, query.end()) + 1)
            return f"{A_DRAW if query['draw'] else THE_CLOCK}, at {place}"
    for source, cause in CAUSES.items():
        if marks.CHANCE + source in trace.marks:
            return f"{cause}, in a forked worker"
    if any(program.endswith("/date") for program in trace.programs):
        return f"{THE_CLOCK}, with the program date"
    return ""
