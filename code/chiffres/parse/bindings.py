"""Where a piece of Python or R code gives a variable its value."""

import re
from functools import lru_cache
from typing import NamedTuple

from chiffres.parse.tokens import TOKEN

NUMBER = r"-?(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?L?"
BINDS = r"\s*(?:[-+*/|]?=(?!=)|<<?-)"


class Literal(NamedTuple):
    # Its position in a list, as ".1", or nothing.
    member: str
    value: int | float
    start: int
    end: int


@lru_cache(maxsize=1024)
def without_comments(code: str) -> str:
    return TOKEN.sub(lambda token: " " * len(token[0]) if token["comment"] else token[0], code)


def _assignment(name: str) -> str:
    """A pattern for this name being assigned, alone or among others."""
    return rf"(?:[\w.]+ *, *)*{re.escape(name)}(?: *, *[\w.]+)*{BINDS}"


def assigns(code: str, name: str) -> bool:
    """At its top level."""
    return bool(re.search(rf"(?m)^{_assignment(name)}", code))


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
    whole = list(re.finditer(rf"(?m)^( *){_assignment(name)}", code))
    name, key = re.escape(name), re.escape(member)
    # An indented one may be an argument of that name.
    whole = [match for match in whole if not match[1]] or whole
    parts = list(re.finditer(rf"(?m)^ *{name}(?:(?:[\[$.][^=\n]*?){BINDS}|\.append\()", code))
    named = rf"""(?i)["']{key}["']\s*[:\]]|(?<![\w.]){key}{BINDS}"""
    if member and (own := [match for match in parts if re.search(named, match[0])]):
        return own[-1].start()
    if not whole:
        return parts[-1].start() if parts else None
    statement = re.compile(r".*(?:\n[ )\]}].*)*").match(code, whole[-1].start())
    if member and statement and (line := re.compile(named).search(code, *statement.span())):
        return code.rfind("\n", 0, line.start()) + 1
    is_empty = re.search(r"(\{\}|\[\]|list\(\)|c\(\)) *$", statement[0] if statement else "")
    return (parts[-1] if parts and is_empty else whole[-1]).start()
