"""The literal that a chunk gives to a name, provided that the code surely uses that value."""

from collections.abc import Iterator
from typing import NamedTuple

from chiffres.parse.code.statements import (
    ANY_VARIABLE,
    Statement,
    assigned_pairs,
    defined_by,
    names_read,
    parameters_of,
)
from chiffres.parse.code.tree import UNPACKED, Node, walk

OWN_VARIABLE = "put the number in a variable of its own, which nothing else assigns, and give that"


class Literal(NamedTuple):
    """A number that is written in a chunk's code, between these offsets."""

    # Its position in a list, as ".1", or nothing.
    member: str
    value: int | float
    start: int
    end: int


class Site(NamedTuple):
    """A place where a name gets a value: a variable, an argument, a key or a parameter."""

    name: str
    node: Node
    # Empty if the value is not a number or a list of numbers.
    literals: list[Literal]
    statement: Statement
    is_conditional: bool
    # The function, if this is the default value of its parameter.
    default_of: Node | None


class UncertainError(Exception):
    """The code may use another value than the literal, because of what stands at this place."""

    def __init__(self, step: int, node: Node, reason: str, fix: str = OWN_VARIABLE) -> None:
        self.step, self.offset, self.reason, self.fix = step, node.start, reason, fix


def number_in(text: str) -> int | float | None:
    """The value of a decimal literal of Python or R, or None if the text is not one."""
    if not text.lstrip("-.")[:1].isdecimal():
        return None
    try:
        number = float(text.removesuffix("L"))
    except ValueError:
        return None
    return int(number) if number.is_integer() else number


class Literals:
    """Finds given values in one chunk. `code` is its text, and `step` its position in the session.

    `statements` are those of the whole session.
    """

    def __init__(self, code: str, language: str, step: int, statements: list[Statement]) -> None:
        self.code, self.language, self.step = code, language, step
        self.from_here = [statement for statement in statements if statement.step >= step]
        self.own = [statement for statement in self.from_here if statement.step == step]
        self.sites = [site for s in self.own for site in self._sites(s.node, s, False)]

    def holds(self, sought: str) -> bool:
        """Whether the chunk has this number, or gives a literal to this name."""
        if (number := number_in(sought)) is not None:
            return bool(self._occurrences(number))
        return any(site.name == sought and site.literals for site in self.sites)

    def find(self, sought: str) -> list[Literal]:
        """The literals for this name or this number. Call it only if `holds` is true.

        Raises `UncertainError` if the code may use another value, or none. Places that give the
        name different literals are all returned, for the caller to compare.
        """
        if (number := number_in(sought)) is not None:
            return self._find_number(number, sought)
        sites = [site for site in self.sites if site.name == sought]
        plain = [site for site in sites if site.literals]
        variables = [site for site in plain if self._is_variable(site)]
        if variables:
            self._check_variable(variables[0])
        else:
            for site in sites:
                # `f(k=k)` passes the same value on.
                if not site.literals and (site.node.kind, site.node.text) != ("name", sought):
                    reason = f"'{sought}' also gets another value here"
                    raise UncertainError(self.step, site.node, reason)
        self._check_reached(variables or plain)
        return [literal for site in plain for literal in site.literals]

    def _find_number(self, number: float, sought: str) -> list[Literal]:
        (literal, node), *others = self._occurrences(number)
        if others:
            reason = f"{sought} stands {len(others) + 1} times in this chunk"
            raise UncertainError(self.step, node, reason, "put it in a variable, and give that")
        for site in self.sites:
            if any(each.start == literal.start for each in site.literals):
                if self._is_variable(site):
                    self._check_variable(site)
                self._check_reached([site])
        return [literal]

    def _occurrences(self, number: float) -> list[tuple[Literal, Node]]:
        found: dict[int, tuple[Literal, Node]] = {}
        for node in (node for statement in self.own for node in walk(statement.node)):
            # A sign comes before its digits, which are then not a number of their own.
            if literal := self._number(node):
                found.setdefault(node.end, (literal, node))
        return [pair for pair in found.values() if pair[0].value == number]

    def _number(self, node: Node, member: str = "") -> Literal | None:
        is_signed = node.kind == "arithmetic" and [c.kind for c in node.children] == ["number"]
        if node.kind != "number" and not is_signed:
            return None
        value = number_in(self.code[node.start : node.end].replace(" ", "").removeprefix("+"))
        return None if value is None else Literal(member, value, node.start, node.end)

    def _literals(self, node: Node) -> list[Literal]:
        """The number, or the numbers of a plain list or vector. Empty for anything else."""
        is_sequence = node.kind == "collection" and self.code[node.start] != "{"
        if not is_sequence and (node.kind, node.text) != ("call", "c"):
            return list(filter(None, [self._number(node)]))
        items = [self._number(item, f".{rank}") for rank, item in enumerate(node.children, 1)]
        is_plain = all(items) and not any(item.key for item in node.children)
        return list(filter(None, items)) if is_plain else []

    def _sites(self, node: Node, statement: Statement, is_conditional: bool) -> Iterator[Site]:
        def site(name: str, value: Node, function: Node | None = None) -> Site:
            return Site(name, value, self._literals(value), statement, is_conditional, function)

        inside = list(node.children)
        if node.kind == "assign":
            for whole in inside[1:]:
                for target, value in assigned_pairs(whole, inside[0]):
                    yield site(target.text, value or node)
        elif node.kind == "loop":
            yield from (site(target.text, node) for target, _ in assigned_pairs(inside[0], None))
        elif node.kind == "function":
            defaults = [default for each in inside[2:] for default in each.children]
            yield from (site(default.key, default, node) for default in defaults)
            inside = [inside[1], *defaults]
        else:
            yield from (site(child.key, child) for child in inside if child.key)
        for child in inside:
            yield from self._sites(child, statement, is_conditional or node.kind == "branch")

    def _is_variable(self, site: Site) -> bool:
        """Whether it assigns a variable of the session."""
        return any(c.is_whole and c.value is site.node for c in site.statement.changes)

    def _after(self, statement: Statement) -> list[Statement]:
        return self.from_here[self.from_here.index(statement) + 1 :]

    def _check_reached(self, sites: list[Site]) -> None:
        """Raises `UncertainError` unless at least one of these places surely runs."""
        first = sites[0]
        if all(site.is_conditional for site in sites):
            reason = "it stands under a condition, which may not hold"
            raise UncertainError(self.step, first.node, reason, "set it before the condition")
        if not any(self._is_called(site.statement) for site in sites):
            reason = "no code calls the function that holds it"
            raise UncertainError(self.step, first.node, reason, "call it, or mark a fact")
        for site in sites:
            if site.default_of:
                self._check_default(site, site.default_of)

    def _is_called(self, statement: Statement) -> bool:
        """Whether later code calls the function that it defines. True if it defines none."""
        definition = defined_by(statement.node)
        return not definition or any(definition[0] in s.reads for s in self._after(statement))

    def _check_variable(self, site: Site) -> None:
        """Raises `UncertainError` unless the variable is read, and never changed.

        Once it has been read, a later chunk may reuse the name for something else.
        """
        name, is_read = site.name, False
        for statement in (site.statement, *self._after(site.statement)):
            is_own = statement.step == self.step
            for change in statement.changes:
                if change.name == ANY_VARIABLE and not is_read:
                    reason = f"this code may change '{name}' before it is read"
                    raise UncertainError(statement.step, change.node, reason, "set it afterwards")
                is_literal = is_own and change.value and self._literals(change.value)
                if change.name != name or (change.is_whole and is_literal):
                    continue
                is_derived = change.value and name in names_read(change.value, self.language)
                if is_read and not is_own and change.is_whole and not is_derived:
                    return
                raise UncertainError(statement.step, change.node, f"'{name}' is changed here")
            is_read = is_read or name in statement.reads
        if not is_read:
            reason = f"no code reads '{name}', so it is only a typed number"
            raise UncertainError(self.step, site.node, reason, "use it, or mark a fact")

    def _check_default(self, site: Site, function: Node) -> None:
        """Raises `UncertainError` if a call may pass another value than the parameter's default.

        Once a call has used the default, a later chunk may try other values.
        """
        definition = defined_by(site.statement.node)
        if not definition or definition[1] is not function:
            reason = "it is the default value of a function whose calls cannot be followed"
            raise UncertainError(self.step, site.node, reason)
        name, is_used = definition[0], False
        for statement in (site.statement, *self._after(site.statement)):
            is_replaced = any(change.name == name for change in statement.changes)
            if is_replaced and statement is not site.statement:
                return
            if is_used and statement.step > self.step:
                return
            is_used = is_used or name in statement.reads
            for node in walk(statement.node):
                is_passed_on = node.kind == "name" and statement is not site.statement
                is_call = node.kind == "call"
                if node.text == name and (
                    is_passed_on or (is_call and self._may_override(node, site, function))
                ):
                    reason = f"here '{name}' may get another '{site.name}' than its default"
                    raise UncertainError(statement.step, node, reason)

    def _may_override(self, call: Node, site: Site, function: Node) -> bool:
        """Whether this call may give the site's parameter another value than its default."""
        keywords = {argument.key: argument for argument in call.children if argument.key}
        for key, argument in keywords.items():
            # R accepts the start of a parameter's name.
            if key == site.name or (self.language == "r" and site.name.startswith(key)):
                return argument.kind != "number" or argument.text != site.node.text
        positional = [argument for argument in call.children if not argument.key]
        free = [name for name in parameters_of(function) if name not in keywords]
        is_unpacked = any(argument.text in (UNPACKED, "...") for argument in positional)
        return is_unpacked or site.name in free[: len(positional)]
