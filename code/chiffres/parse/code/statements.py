"""The top-level statements of a session, each with the variables that it reads and changes."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from chiffres.parse.code.python import python_tree
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.code.tree import UNPACKED, Node, UnreadableError, walk

# The name in a change that may reach any variable, as `source("a.R")` or `from a import *` may.
ANY_VARIABLE = "*"
RUNS_OTHER_CODE = ("exec", "source", "sys.source", "load", "list2env")
CHANGES_RECEIVER = {
    *(".append", ".extend", ".insert", ".update", ".add", ".pop", ".remove", ".clear", ".sort"),
    *(".reverse", ".setdefault", ".fill", ".fit", ".partial_fit", ".fit_transform", ".fit_predict"),
    ".set_params",
}
# A string that may name variables: a glue template, a pandas query or a model formula.
MAY_NAME_VARIABLES = re.compile(r"[{@~]")

# Whether a change happens when its statement runs. "usually" is a loop's body or a call's argument.
Runs = Literal["always", "usually", "maybe"]


class Change(NamedTuple):
    """One place where a variable is assigned, or changed in place."""

    name: str
    node: Node
    runs: Runs
    # Whether the whole variable is replaced, and not a part of it.
    is_whole: bool = False
    # What is assigned, and to what, where the code spells these out.
    value: Node | None = None
    target: Node | None = None


class Statement(NamedTuple):
    """A top-level statement."""

    # The piece of code that holds it, and the position of that piece in the session.
    code: str
    step: int
    node: Node
    # Both include what the functions that it calls read and change.
    reads: set[str]
    changes: list[Change]


def tree_of(code: str, language: str, r: RParser) -> Node:
    """The syntax tree of this Python or R code. Raises `UnreadableError` if it has none."""
    return r.tree(code) if language == "r" else python_tree(code)


def root_of(target: Node) -> str:
    """The variable in `x`, `x["a"].b` or `names(x)`, or "" if there is none."""
    while target.kind in ("part", "call") and target.children:
        target = target.children[0]
    return target.text if target.kind == "name" else ""


def assigned_pairs(target: Node, value: Node | None) -> Iterator[tuple[Node, Node | None]]:
    """Each target with its value: `a, b = 1, 2` gives two pairs, and `a, b = f()` no values."""
    if target.kind == "collection":
        values = value.children if value and value.kind == "collection" else ()
        is_paired = len(values) == len(target.children)
        for position, child in enumerate(target.children):
            yield from assigned_pairs(child, values[position] if is_paired else None)
    elif (target.kind, target.text) == ("other", UNPACKED):
        yield from assigned_pairs(target.children[0], None)
    else:
        yield target, value


def _assignments(node: Node, target: Node, value: Node | None, runs: Runs) -> Iterator[Change]:
    for each, its_value in assigned_pairs(target, value):
        if each.text == ANY_VARIABLE:
            yield Change(ANY_VARIABLE, node, "maybe")
        elif name := root_of(each):
            yield Change(name, node, runs, each.kind == "name", its_value, each)


def _changes_by_call(call: Node, runs: Runs) -> Iterator[Change]:
    first = call.children[0] if call.children else Node("other", call.start)
    if call.text == "assign" and first.kind == "string":
        yield Change(first.text[1:-1], call, runs, is_whole=True)
    elif call.text in (*RUNS_OTHER_CODE, "assign"):
        yield Change(ANY_VARIABLE, call, "maybe")
    elif call.text in CHANGES_RECEIVER or any(child.key == "inplace" for child in call.children):
        # In `x.copy().sort()`, the copy changes.
        while first.kind == "part":
            first = first.children[0]
        if first.kind == "name":
            yield Change(first.text, call, runs)


def changes_in(node: Node, language: str, runs: Runs = "always") -> Iterator[Change]:
    """The changes that running this code makes in its own scope, without following calls."""
    inside: Iterable[Node] = node.children
    repeated: Runs = "maybe" if runs == "maybe" else "usually"
    match node.kind:
        case "assign":
            value, *targets = node.children
            if value.kind != "function" or is_comprehension(value):
                yield from changes_in(value, language, runs)
            for target in targets:
                yield from _assignments(node, target, value, runs)
            return
        case "function" if node.text:
            yield Change(node.text, node, runs, True, node)
            return
        case "function":
            yield from _outer_changes(node, language)
            return
        case "loop":
            variable, over, *inside = node.children
            runs = repeated
            yield from _assignments(node._replace(end=over.end), variable, None, runs)
        case "branch":
            runs = "maybe"
        case "shared":
            yield Change(node.text, node, "maybe")
        case "call":
            yield from _changes_by_call(node, runs)
            runs = repeated
    for child in inside:
        yield from changes_in(child, language, runs)


def is_comprehension(function: Node) -> bool:
    """Whether this "function" node is a comprehension, which runs at once."""
    return function.children[1].kind == "other"


def parameters_of(function: Node) -> list[str]:
    """The names of a function's parameters, in order."""
    return [node.text for node in walk(function.children[0]) if node.kind == "name"]


def _locals(function: Node, language: str) -> set[str]:
    changes = list(changes_in(function.children[1], language))
    shared = {change.name for change in changes if change.node.kind == "shared"}
    assigned = {change.name for change in changes if change.is_whole}
    return {*parameters_of(function), *assigned} - shared


def _outer_changes(function: Node, language: str) -> Iterator[Change]:
    """What a call changes outside the function. In R, `x$a <- 1` there changes a copy."""
    own = _locals(function, language)
    for change in changes_in(function.children[1], language):
        if change.node.kind == "shared" or (language == "python" and change.name not in own):
            yield Change(change.name, change.node, "maybe", target=change.target)


def names_read(node: Node, language: str) -> set[str]:
    """The variables and functions that this code reads from its scope, without following calls."""
    inside = list(node.children)
    found: set[str] = set()
    match node.kind:
        case "name" | "call":
            found = {node.text}
        case "string" if MAY_NAME_VARIABLES.search(node.text):
            found = set(re.findall(r"[\w.]+", node.text))
        case "assign":
            targets = (t for target in inside[1:] for t, _ in assigned_pairs(target, None))
            inside = [inside[0], *(target for target in targets if target.kind != "name")]
        case "loop" | "text":
            inside = inside[1:]
        case "function":
            found = names_read(inside[1], language) - _locals(node, language)
            inside = inside[2:]
    return found.union(*(names_read(child, language) for child in inside))


def defined_by(statement: Node) -> tuple[str, Node] | None:
    """The name and the function, if this statement does nothing but define one."""
    if statement.kind == "function" and statement.text:
        return statement.text, statement
    if statement.kind == "assign":
        value, target, *_ = statement.children
        if value.kind == "function" and not is_comprehension(value) and target.kind == "name":
            return target.text, value
    return None


class _Function(NamedTuple):
    """What a call to a function reads and changes in the session."""

    reads: set[str]
    changes: list[Change]
    changes_an_argument: bool


def _function(node: Node, language: str) -> _Function:
    changed = {c.name for c in changes_in(node.children[1], language) if not c.is_whole}
    return _Function(
        names_read(node, language),
        list(_outer_changes(node, language)),
        language == "python" and not changed.isdisjoint(parameters_of(node)),
    )


def _effects(
    node: Node, language: str, functions: dict[str, _Function]
) -> tuple[set[str], list[Change]]:
    """What a statement reads and changes. A function that it defines is added to `functions`."""
    changes = list(changes_in(node, language))
    if definition := defined_by(node):
        functions[definition[0]] = _function(definition[1], language)
        defaults = definition[1].children[2:]
        return {name for each in defaults for name in names_read(each, language)}, changes
    reads = names_read(node, language)
    called: set[str] = set()
    while waiting := sorted((reads & functions.keys()) - called):
        for name in waiting:
            called.add(name)
            reads |= functions[name].reads
            changes += [change._replace(node=node) for change in functions[name].changes]
    for call in walk(node):
        if call.kind == "call" and call.text in called and functions[call.text].changes_an_argument:
            changes += [Change(c.text, call, "maybe") for c in call.children if c.kind == "name"]
    return reads, changes


def statements_of(codes: Iterable[str], language: str, r: RParser) -> list[Statement]:
    """The statements of these pieces of code, which run in this order in one session.

    A piece that does not parse counts as one statement that may change any variable.
    """
    functions: dict[str, _Function] = {}
    statements = []
    for step, code in enumerate(codes):
        try:
            for node in tree_of(code, language, r).children:
                statements.append(Statement(code, step, node, *_effects(node, language, functions)))
        except (UnreadableError, RecursionError):
            whole = Node("other", 0, end=len(code))
            change = Change(ANY_VARIABLE, whole, "maybe")
            statements.append(Statement(code, step, whole, set(), [change]))
    return statements
