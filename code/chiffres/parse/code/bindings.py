"""Where a piece of Python or R code gives a variable its value."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from chiffres.parse.code.tokens import TOKEN

NUMBER = r"-?(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?L?"
BINDS = r"\s*(?:[-+*/|]?=(?!=)|<<?-)"
# One pattern serves every name, since compiling one for each is slow.
ASSIGNMENT = re.compile(rf"(?m)^( *)([\w.]+(?: *, *[\w.]+)*){BINDS}")
LINE_START = re.compile(r"(?m)^ *(?=[\w.])")
SETS_A_PART = re.compile(rf"(?:[\[$.][^=\n]*?){BINDS}|\.append\(")


class Literal(NamedTuple):
    # Its position in a list, as ".1", or nothing.
    member: str
    value: int | float
    start: int
    end: int


@lru_cache(maxsize=1024)
def without_comments(code: str) -> str:
    return TOKEN.sub(lambda token: " " * len(token[0]) if token["comment"] else token[0], code)


@lru_cache(maxsize=1024)
def _assignments(code: str) -> dict[str, list[re.Match[str]]]:
    """Of each name, alone or among others."""
    found: dict[str, list[re.Match[str]]] = {}
    for match in ASSIGNMENT.finditer(code):
        for name in match[2].split(","):
            found.setdefault(name.strip(), []).append(match)
    return found


def assigns(code: str, name: str) -> bool:
    """At its top level."""
    return any(not match[1] for match in _assignments(code).get(name, ()))


def _parts_set(code: str, name: str) -> Iterator[tuple[int, int]]:
    """Each line that sets a part of this variable, up to the value."""
    for line in LINE_START.finditer(code):
        if code.startswith(name, line.end()) and (
            part := SETS_A_PART.match(code, line.end() + len(name))
        ):
            yield line.start(), part.end()


def _value(text: str) -> int | float:
    number = float(text.rstrip("L"))
    return int(number) if number.is_integer() else number


def literals_of(code: str, sought: str) -> list[list[Literal]]:
    """Each place where this name gets a number or a list of them, or where this number stands."""
    code = without_comments(code)
    if re.fullmatch(NUMBER, sought):
        found = []
        for token in (token for token in TOKEN.finditer(code) if token["number"]):
            start = token.start() - (sought[0] == "-" and code[: token.start()].endswith("-"))
            if _value(code[start : token.end()]) == _value(sought):
                found.append([Literal("", _value(sought), start, token.end())])
        return found
    name = re.escape(sought)
    target = rf"""(?:(?<![\w.$]){name}\s*(?:=|<-)|["']{name}["']\s*:)\s*"""
    numbers = rf"(?P<list>(?:c?\(|\[)\s*(?:{NUMBER}\s*,?\s*)++[)\]])|{NUMBER}"
    return [
        [
            Literal(f".{rank}" * bool(match["list"]), _value(number[0]), *number.span())
            for rank, number in enumerate(re.compile(NUMBER).finditer(code, *match.span(1)), 1)
        ]
        for match in re.finditer(rf"{target}({numbers})(?= *(?:[\n,;)}}]|\Z))", code)
    ]


@lru_cache(maxsize=4096)
def last_binding(code: str, name: str, member: str = "") -> int | None:
    """The offset of the line that last set this variable, or that member of it."""
    if name not in code:
        return None
    code = without_comments(code)
    whole, parts = _assignments(code).get(name, []), list(_parts_set(code, name))
    # An indented one may be an argument of that name.
    whole = [match for match in whole if not match[1]] or whole
    key = re.escape(member)
    named = rf"""(?i)["']{key}["']\s*[:\]]|(?<![\w.]){key}{BINDS}"""

    def mention(start: int, end: int) -> re.Match[str] | None:
        is_there = member and member.lower() in code[start:end].lower()
        return re.compile(named).search(code, start, end) if is_there else None

    if own := [start for start, end in parts if mention(start, end)]:
        return own[-1]
    if not whole:
        return parts[-1][0] if parts else None
    statement = re.compile(r".*(?:\n[ )\]}].*)*").match(code, whole[-1].start())
    if statement and (line := mention(*statement.span())):
        return code.rfind("\n", 0, line.start()) + 1
    is_empty = re.search(r"(\{\}|\[\]|list\(\)|c\(\)) *$", statement[0] if statement else "")
    return parts[-1][0] if parts and is_empty else whole[-1].start()
