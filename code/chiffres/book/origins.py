"""The line that computed a value, found in the source."""

import re
from typing import NamedTuple

from chiffres.base.findings import Place
from chiffres.parse.blocks import Chunk
from chiffres.parse.code.bindings import last_binding

VARIABLE = re.compile(r"(?<![\w.$\"'])[^\W\d]\w*(?:\.\w+)*")
KEYS = r"(?:c\([^()]*\)|\[[^\[\]()]*\]|[^\[\]()])*"
PART = rf"[^\W\d][\w.]*+(?:[$@.][\w.]++|\[{KEYS}\])*"
# A variable, a part of one or its length: reading it computes nothing.
ACCESSOR = re.compile(rf"{PART}|(?:len|length|nrow|ncol)\({PART}\)")
RECORDED = re.compile(rf"\brecord\([^,]+,\s*(?:value\s*=\s*)?({ACCESSOR.pattern})\s*[,)]")


class Origin(NamedTuple):
    place: Place
    chunk: Chunk | None
    is_shown: bool


def recorded_in(line: str) -> str:
    """What a call to `record` on this line reads, if it computes nothing itself."""
    return match[1] if (match := RECORDED.search(line)) else ""


def origin_of(expression: str, member: str, chunks: list[Chunk]) -> Origin | None:
    """`chunks` are those of its language that have run, in order."""
    is_plain = bool(ACCESSOR.fullmatch(expression))
    for chunk in reversed(chunks) if not is_plain else ():
        if (offset := chunk.code.text.rfind(expression)) >= 0:
            return Origin(chunk.code.locate(offset), chunk, chunk.shown)
    keys = re.findall(r"""["'$](\w+)""", expression)
    for dotted in VARIABLE.findall(expression):
        for chunk in reversed(chunks):
            name = dotted if chunk.code.language == "r" else dotted.partition(".")[0]
            line = last_binding(chunk.code.text, name, member or "".join(keys[-1:]))
            if line is not None:
                return Origin(chunk.code.locate(line), chunk, chunk.shown and is_plain)
    return None
