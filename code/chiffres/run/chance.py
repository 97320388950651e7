"""Why a result cannot be kept: something that no file and no seed decides."""

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from chiffres.parse.code.tokens import tokenize
from chiffres.run.results import CODE_SUFFIXES
from chiffres.run.units import Event, Step
from chiffres.trace import marks
from chiffres.trace.disk import READ
from chiffres.trace.footprint import Footprint
from chiffres.trace.reader import Trace

CLOCK = re.compile(
    r"(.*\.)?(now|utcnow|today|time_ns|perf_counter|monotonic|process_time|timeit|default_timer)(_ns)?"
    r"|time\.strftime|Sys\.time|Sys\.Date|proc\.time|system\.time"
)
CLOCK_IF_BARE = re.compile(r"(time\.)?(time|localtime|gmtime|ctime|asctime)|date")
ENTROPY = re.compile(r"(.*\.)?(urandom|uuid[14]|SystemRandom|UUIDgenerate)|secrets\..*")
ENTROPY_IF_BARE = re.compile(r"(.*\.)?(Random|RandomState|SeedSequence|PCG64|MT19937|Philox)")
CLOCK_WORDS = re.compile(r"(?i)^(now|today)$|\b(now\(\)|current_(date|time(stamp)?))|\('now'")
CLOCK_MAGIC = re.compile(r"^\s*%%?time", re.MULTILINE)
UNTRACED = "strace cannot run here, so nothing says what it reads"
THE_CLOCK, A_DRAW = "it reads the clock", "it draws without a seed"


def chance_in(codes: Iterable[str]) -> str:
    """The clock is read without a system call, so the code has to tell."""
    for code in codes:
        tokens = tokenize(code)
        if CLOCK_MAGIC.search(code):
            return THE_CLOCK
        for index, (token, following) in enumerate(pairwise(tokens)):
            if token.kind == "string" and CLOCK_WORDS.search(token.text):
                return THE_CLOCK
            if token.kind != "name" or following.text != "(":
                continue
            is_bare = [t.text for t in tokens[index + 2 : index + 3]] in ([")"], ["None"])
            is_function = is_bare and tokens[index - 1].text != "."
            if CLOCK.fullmatch(token.text) or (is_function and CLOCK_IF_BARE.fullmatch(token.text)):
                return THE_CLOCK
            if ENTROPY.fullmatch(token.text) or (is_bare and ENTROPY_IF_BARE.fullmatch(token.text)):
                return A_DRAW
    return ""


def helper_sources(footprint: Footprint, root: Path) -> list[str]:
    """The text of the author's own Python and R files that a run read."""
    helpers = (name for name in footprint.paths[READ] if name.lower().endswith(CODE_SUFFIXES))
    paths = (root / name for name in helpers if "-packages/" not in name)
    return [path.read_text(errors="replace") for path in paths if path.is_file()]


def why_volatile(
    steps: list[Step],
    events: list[list[Event]],
    trace: Trace | None,
    footprint: Footprint | None,
    root: Path,
) -> str:
    if not trace or not footprint:
        return UNTRACED
    if trace.used_network:
        return "it uses the network"
    for step, of_step in zip(steps, events, strict=True):
        if {"type": "unseeded"} in of_step:
            return f"{A_DRAW}, at {step.place()}"
    if marks.UNSEEDED in trace.marks:
        return f"{A_DRAW}, in a forked worker"
    if any(program.endswith("/date") for program in trace.programs):
        return THE_CLOCK
    sources = helper_sources(footprint, root)
    heads = ("\n".join(step.request.get("head", ())).replace("#|", "") for step in steps)
    return chance_in([*(step.code for step in steps), *heads, *sources])
