"""The timings that usual tools print over several lines, or in a log. The lock ignores them."""

import re

from chiffres.book.outputs import Shown

# %timeit prints this line on some runs only.
SLOWEST_RUN = re.compile(r"(?m)^The slowest run took [\d.]+ times longer than the fastest.*\n?")
SYSTEM_TIME = re.compile(r"(user +system +elapsed *\n)[ \d.,]+")
# At the start of a log's line, alone or after its level.
LOG_TIME = re.compile(r"(?m)^([A-Z]*\W{0,5})(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d(?:[.,]\d+)?")


def without_timings(shown: Shown) -> str:
    """The text of a printed output. A time is data, unless it opens a message or is a duration."""
    if shown.kind == "text":
        return LOG_TIME.sub(r"\1…", shown.text)
    return SYSTEM_TIME.sub(r"\1…", SLOWEST_RUN.sub("", shown.text))
