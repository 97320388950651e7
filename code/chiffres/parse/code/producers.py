"""The code that produced the value of an expression: one entry, one statement, or several."""

from collections.abc import Iterator
from typing import NamedTuple

from chiffres.base.members import slug
from chiffres.parse.code.statements import ANY_VARIABLE, Change, Statement, defined_by, names_read
from chiffres.parse.code.tree import IMPORTED, Node, walk

# Calls whose named arguments become the entries or the columns of their result.
BUILDS_ENTRIES = {
    *("c", "list", "dict", "Series", "DataFrame", "data.frame", "tibble", "rbind", "cbind"),
    *("summarise", "summarize", "mutate", "transmute", ".assign", ".agg"),
}
# Calls that make room for results.
ALLOCATES = {
    *("numeric", "integer", "double", "character", "logical", "vector", "zeros", "empty", "full"),
    *("zeros_like", "empty_like", "defaultdict"),
}
MEASURES = ("len", "length", "nrow", "ncol")
# Attributes of pandas that select by name, as in `x.loc["a"]`, and are not themselves keys.
INDEXERS = ("loc", "at", "T")
# Attributes of pandas that select by position.
BY_POSITION = ("iloc", "iat", "values")
# The key that `len(x)` reads. No assignment names it, so `x["a"] = 1` is never a length's origin.
LENGTH = "#"


class Span(NamedTuple):
    """Offsets in piece number `step` of a session's code."""

    step: int
    start: int
    end: int


class Producers(NamedTuple):
    """The code that produced a value."""

    spans: list[Span]
    # False if the spans only give the operands, and the recorded expression computes the value.
    is_complete: bool


def is_accessor(node: Node) -> bool:
    """Whether this is a variable, a part of one or its length, which computes nothing."""
    if node.kind == "call" and node.text in MEASURES and node.children:
        node = node.children[0]
    while node.kind == "part":
        inside = (each for key in node.children[1:] for each in walk(key))
        if any(each.kind == "call" and each.text != "c" for each in inside):
            return False
        node = node.children[0]
    return node.kind == "name"


def producers_of(
    code: str, expression: Node, member: list[str], before: list[Statement], language: str
) -> Producers:
    """What produced the value of an expression in `code`, once the statements `before` have run.

    `member` holds the keys of one entry in that value, as `slug` writes them, or nothing.
    There are no spans if no statement is known to have taken part.
    """
    is_plain = is_accessor(expression)
    if not is_plain and (same := _same_expression(code, expression, before, language)):
        return Producers([same], True)
    operands = _operands(expression, set(member))
    return Producers([s for name, keys in operands for s in _spans(name, keys, before)], is_plain)


def _unconditional(node: Node) -> Iterator[Node]:
    """The parts of a statement that run once, with the session's variables."""
    if node.kind not in ("loop", "branch", "function"):
        yield node
        for child in node.children:
            yield from _unconditional(child)


def _same_expression(
    code: str, expression: Node, before: list[Statement], language: str
) -> Span | None:
    """The last place that computes this very expression, if its variables have not changed."""
    names = names_read(expression, language) | {ANY_VARIABLE}
    text = code[expression.start : expression.end]
    for statement in reversed(before):
        if any(change.name in names for change in statement.changes):
            break
        for node in _unconditional(statement.node):
            if statement.code[node.start : node.end] == text:
                return Span(statement.step, node.start, node.end)
    return None


def _subscripts(part: Node) -> Iterator[Node]:
    for key in part.children[1:]:
        is_list = key.kind == "collection" or (key.kind, key.text) == ("call", "c")
        yield from key.children if is_list else [key]


def _keys(part: Node) -> set[str]:
    """The names that one subscript or attribute spells out. Positions are not names."""
    if len(part.children) == 1:
        return set() if part.text in (*INDEXERS, *BY_POSITION) else {slug(part.text)}
    return {slug(item.text[1:-1]) for item in _subscripts(part) if item.kind == "string"}


def _operands(node: Node, keys: set[str]) -> list[tuple[str, set[str]]]:
    """The variables that surely take part in this expression, each with the keys read in it."""
    match node.kind:
        case "name":
            return [(node.text, keys)]
        case "part":
            # A position or a mask may select any entry, whatever keys are read after it.
            if node.text in BY_POSITION or any(key.kind != "string" for key in _subscripts(node)):
                keys = set()
            return _operands(node.children[0], keys | _keys(node))
        case "call":
            keys = {LENGTH} if node.text in ("len", "nrow") else set()
            # In R, a name in a later argument may be a column of the first.
            return next(filter(None, (_operands(child, keys) for child in node.children)), [])
        case "function" | "branch":
            return []
    return [operand for child in node.children for operand in _operands(child, set())]


def _keys_set(change: Change) -> set[str]:
    """The keys in its target, as "a" in `x["a"] = 1`."""
    keys: set[str] = set()
    target = change.target
    while target and target.kind == "part":
        keys |= _keys(target)
        target = target.children[0]
    return keys


def _sets_all_of(change: Change, keys: set[str]) -> bool:
    """Whether it sets all that these keys select, as `x["a"] = …` does and `x[i, "a"] = …` not."""
    if not change.target or not _keys_set(change) or not _keys_set(change) <= keys:
        return False
    parts = (node for node in walk(change.target) if node.kind == "part")
    return all(key.kind == "string" for part in parts for key in _subscripts(part))


def _entry(value: Node, keys: set[str]) -> Node | None:
    """The one entry with one of these keys, if the value is a container that is written out."""
    if value.kind != "collection" and not (value.kind == "call" and value.text in BUILDS_ENTRIES):
        return None
    entries = [child for child in value.children if child.key and slug(child.key) in keys]
    if len(entries) == 1:
        return _entry(entries[0], keys - {slug(entries[0].key)}) or entries[0]
    if not entries and value.text in ("Series", "DataFrame") and value.children:
        return _entry(value.children[0], keys)
    return None


def _has_none_of_the_keys(value: Node | None, keys: set[str]) -> bool:
    """Whether this is a dict or a vector whose keys are all written out, and none is of these."""
    if value and value.kind == "call" and value.text == "Series" and len(value.children) == 1:
        value = value.children[0]
    if not value or not (value.kind == "collection" or value.text in ("dict", "list")):
        return False
    return all(child.key and slug(child.key) not in keys for child in value.children)


def _is_placeholder(value: Node | None) -> bool:
    """Whether this is a starting value that holds no result, as `None`, `[]` or `numeric(n)`."""
    if value is None or value.kind == "function":
        return False
    if value.kind == "call" and value.text in ALLOCATES:
        return True
    if value.kind == "call" and value.text in ("rep", "matrix") and value.children:
        return _is_placeholder(value.children[0])
    if value.kind == "call" and value.text not in (*BUILDS_ENTRIES, "set", "float"):
        return False
    if value.kind == "name":
        return False
    is_limit = value.kind == "part" and value.text in ("inf", "nan")
    return is_limit or all(map(_is_placeholder, value.children))


def _history(name: str, keys: set[str], before: list[Statement]) -> list[tuple[int, Change]]:
    """The changes that may have made this variable's value, the last first, with their steps."""
    found: list[tuple[int, Change]] = []
    for statement in reversed(before):
        # A variable that a loop assigns is not looked for in the chunks before that loop's.
        if any(c.is_whole and c.runs == "usually" and step > statement.step for step, c in found):
            break
        for change in reversed(statement.changes):
            if change.name in (name, ANY_VARIABLE):
                found.append((statement.step, change))
                if change.runs == "always" and (change.is_whole or _sets_all_of(change, keys)):
                    return found
    return found


def _spans(name: str, keys: set[str], before: list[Statement]) -> list[Span]:
    """The code that gave this variable its value, or its entry at these keys."""
    history = _history(name, keys, before)
    if not any(change.name == name for _, change in history):
        return []
    _, first = history[-1]
    if first.value and (first.value.text == IMPORTED or defined_by(first.node)):
        return []
    if first.is_whole and _is_placeholder(first.value):
        # A starting value is no origin, even if that leaves none.
        history.pop()
    elif (
        first.is_whole
        and history[1:]
        and keys - {LENGTH}
        and _has_none_of_the_keys(first.value, keys)
    ):
        history.pop()
    if keys:
        # An assignment that names other keys took no part, unless nothing else can have.
        matching = [(s, c) for s, c in history if not _keys_set(c) or keys & _keys_set(c)]
        history = matching or history
    spans = []
    for step, change in history:
        entry = change.value and _entry(change.value, keys - _keys_set(change))
        node = entry or change.node
        spans.append(Span(step, node.start, node.end))
    return spans
