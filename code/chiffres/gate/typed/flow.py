"""Follows literals through the code of one session, to where they are recorded or shown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from chiffres.parse.blocks import Code
from chiffres.parse.code.statements import CHANGES_RECEIVER, assigned_pairs, changes_in, root_of
from chiffres.parse.code.tree import MAY_JOIN_TEXT, Node
from chiffres.parse.names import names_a_score

# These calls return their first argument, converted, rounded or laid out.
CONVERTS = re.compile(
    r"\.?(round|signif|float(32|64)?|int|abs|str|repr|Decimal|fmt|formatC?|percent|unname|unlist"
    r"|as\.(numeric|double|integer|character|data\.frame|table)|as_tibble|array|asarray|matrix"
    r"|DataFrame|Series|kable|gt|GT|head|copy|astype|(re)?set_index|rename(_axis)?|setNames|hide"
    r"|sort_values|arrange|to_(markdown|html|string|frame)|transpose|t|values|item|I)"
)
# These attributes hold the same numbers as their table.
VIEWS = ("T", "style")
COLLECTS = re.compile(r"c|list|dict|data\.(frame|table)|tr?ibble|[rc]bind|bind_rows|Fraction")
ADDS_COLUMNS = (".assign", "mutate", "transform", "add_row")
JOINS_TEXT = ("paste", "paste0", "sprintf", "str_c", ".format")
INTERPOLATES = ("glue", "str_glue")
PRINTS = re.compile(r"p?print|cat|message|writeLines|display|Markdown|HTML")
# The calls, and then the keywords, whose arguments a figure shows as text.
LABELS = re.compile(
    r"(set_)?(sup)?(title|[xy]?label|[xy]?ticklabels|[xy]ticks)|(fig|m)?text|annotate|legend"
    r"|bar_label|labs|ggtitle|[xy]lab"
)
LABEL_KEYWORDS = re.compile(r"(sub)?title|([xy]|tick_?)?labels?|[xy]lab|main|caption|text|s")
DRAWS = re.compile(r"\.?(gg|bar|line)?plot|\.?(barh?|scatter|ax[hv]line|aes|geom_\w+)")
# These calls take `labels=` and draw nothing.
NOT_LABELLED = ("cut", "qcut", "factor")

Verb = Literal["recorded", "formatted", "printed", "displayed", "drawn", "inline"]


@dataclass(eq=False)
class Leaf:
    """A number or a string that is typed in the code, with what the code has done with it."""

    code: Code
    node: Node
    is_in_variable: bool = False
    # Whether the code computes something from it, which makes it a setting or data.
    is_input: bool = False
    is_named_as_score: bool = False


@dataclass(frozen=True)
class Value:
    """What is known of an expression: the literals that it is made of."""

    leaves: tuple[Leaf, ...] = ()
    # Whether it is made of literals alone, with nothing computed.
    is_typed: bool = False
    # The items of a collection, by key or by position.
    parts: dict[str, "Value"] = field(default_factory=dict)
    is_text: bool = False


COMPUTED = Value()


@dataclass(frozen=True)
class Use:
    """A place where a value that holds literals is recorded or shown."""

    verb: Verb
    value: Value
    code: Code
    start: int
    # Whether it is printed beside words, as in print("AUC", 0.886).
    is_beside_words: bool = False


def _merged(values: Sequence[Value]) -> Value:
    leaves = dict.fromkeys(leaf for value in values for leaf in value.leaves)
    return Value(tuple(leaves), all(value.is_typed for value in values))


def _collection(parts: dict[str, Value]) -> Value:
    for key, part in parts.items():
        _note_name(part, key)
    whole = _merged(list(parts.values()))
    return replace(whole, parts=parts, is_typed=whole.is_typed and bool(parts))


def _note_name(value: Value, name: str) -> None:
    """Marks the value's literals if this name is that of a score."""
    if value.leaves and not name.isdecimal() and names_a_score(name):
        for leaf in value.leaves:
            leaf.is_named_as_score = True


def _computed_from(values: Iterable[Value]) -> Value:
    """The result of a computation on these values. Their literals are marked as inputs."""
    for value in values:
        for leaf in value.leaves:
            leaf.is_input = True
    return COMPUTED


def _roots(target: Node) -> list[str]:
    """The variables that an assignment to this target changes."""
    return [root_of(each) for each, _ in assigned_pairs(target, None)]


def _only_shows(call: Node) -> bool:
    return any(known.fullmatch(call.text.lstrip(".")) for known in (PRINTS, LABELS, DRAWS))


def is_drawn_text(function: str, keyword: str) -> bool:
    """Whether a figure shows this function's argument as text. `keyword` is "" if it has none."""
    if function in NOT_LABELLED:
        return False
    if keyword:
        return function == "labs" or bool(LABEL_KEYWORDS.fullmatch(keyword))
    return bool(LABELS.fullmatch(function))


class Flow:
    """Follows literals through a session. Call `run` on each piece of code, then read `uses`.

    A value that cannot be followed counts as computed.
    """

    def __init__(self) -> None:
        # The variables that hold literals. Any other counts as computed.
        self.names: dict[str, Value] = {}
        # The variables that a function assigns, and so may change at any call.
        self.shared: set[str] = set()
        self.uses: list[Use] = []

    def run(self, code: Code, tree: Node, verb: Verb | None) -> None:
        """Follows this code, and adds to `uses`.

        `verb` says what becomes of a bare expression that is shown: the last one in Python, each
        one in R. It is None where none is shown, as in a helper file.
        """
        self.code = code
        for node in tree.children:
            value = self.value(node)
            if verb and (code.language == "r" or node is tree.children[-1]):
                self.note(verb, value, node)
            if code.language == "python" and node.kind == "call" and value is COMPUTED:
                self.forget_filled(node)

    def forget_filled(self, call: Node) -> None:
        """Forgets the collections passed to a call whose result is unused: it may change them."""
        if not _only_shows(call):
            names = [child.text for child in call.children if child.kind == "name"]
            self.forget(name for name in names if self.names.get(name, COMPUTED).parts)

    def note(self, verb: Verb, value: Value, node: Node, is_beside_words: bool = False) -> None:
        """Adds a use of this value, if it holds any literal."""
        if value.leaves:
            self.uses.append(Use(verb, value, self.code, node.start, is_beside_words))

    def forget(self, names: Iterable[str]) -> None:
        """From here on, these variables count as computed."""
        for name in list(names):
            self.names.pop(name, None)

    def values(self, nodes: Iterable[Node]) -> list[Value]:
        return [self.value(node) for node in nodes]

    def value(self, node: Node) -> Value:
        """What is known of this expression. Its assignments and its uses are noted."""
        match node.kind:
            case "name":
                return COMPUTED if node.text in self.shared else self.names.get(node.text, COMPUTED)
            case "number" | "string":
                return Value((Leaf(self.code, node),), True, is_text=node.kind == "string")
            case "constant":
                return Value(is_typed=True)
            case "call":
                return self.call(node, self.values(node.children))
            case "part":
                return self.part(node)
            case "arithmetic":
                return self.arithmetic(node)
            case "collection":
                return _collection(_keyed(node.children, self.values(node.children)))
            case "text":
                return replace(_merged(self.values(node.children)), is_text=True)
            case "sequence":
                values = self.values(node.children)
                return values[-1] if values else COMPUTED
            case "assign":
                value = self.value(node.children[0])
                for target in node.children[1:]:
                    self.bind(target, value)
            case "branch" | "loop" | "function":
                self.follow_block(node)
            case "shared":
                self.shared.add(node.text)
            case "other":
                _computed_from(self.values(node.children))
        return COMPUTED

    def changed_in(self, node: Node) -> set[str]:
        """The variables that this branch or loop, or this function's body, assigns or fills."""
        inside = node.children[1:] if node.kind == "function" else [node]
        changes = (change for each in inside for change in changes_in(each, self.code.language))
        return {c.name for c in changes if c.target or c.node.text in CHANGES_RECEIVER}

    def follow_block(self, node: Node) -> None:
        """Follows a branch, a loop or a function. What it assigns counts as computed after it."""
        before, assigned = dict(self.names), self.changed_in(node)
        if node.kind == "branch":
            for arm in node.children:
                self.names = dict(before)
                self.value(arm)
        elif node.kind == "loop":
            variable, over, *body = node.children
            items = self.value(over)
            self.forget(assigned)
            self.bind_each(variable, over, items)
            self.values(body)
        else:
            self.forget(_roots(node.children[0]))
            _computed_from(self.values(node.children[1:]))
        self.names = before
        # A function's own variables are not the session's, but it may fill a collection.
        self.forget(n for n in assigned if node.kind != "function" or before.get(n, COMPUTED).parts)

    def bind_each(self, variable: Node, over: Node, items: Value) -> None:
        """Binds a loop's variable to all the items that it runs over."""
        self.forget(_roots(variable))
        if not items.is_typed:
            _computed_from([items])
        elif variable.kind == "name":
            self.bind(variable, replace(items, parts={}))
        elif over.text == ".items" and variable.children:
            self.bind(variable.children[-1], replace(items, parts={}))
        else:
            rows = items.parts.values()
            for at, name in enumerate(variable.children):
                self.bind(name, _merged([row.parts.get(str(at), COMPUTED) for row in rows]))

    def bind(self, target: Node, value: Value) -> None:
        """Assigns this value to a variable, to several, or to a part of one."""
        if target.kind == "name":
            self.names[target.text] = value
            _note_name(value, target.text)
            for leaf in value.leaves:
                leaf.is_in_variable = True
        elif target.kind == "collection" and len(target.children) == len(value.parts):
            for child, part in zip(target.children, value.parts.values(), strict=True):
                self.bind(child, part)
        elif target.kind == "part" and target.text:
            whole = self.value(target.children[0])
            changed = _collection(whole.parts | {target.text: value})
            changed = replace(changed, is_typed=whole.is_typed and value.is_typed)
            self.bind(target.children[0], changed)
        else:
            _computed_from([value, *self.values(target.children[1:])])
            self.forget(_roots(target))

    def part(self, node: Node) -> Value:
        """The value of an item or an attribute of another value."""
        whole, *keys = self.values(node.children)
        _computed_from(keys)
        if node.text in whole.parts:
            return whole.parts[node.text]
        return whole if node.text in VIEWS else _computed_from([whole])

    def arithmetic(self, node: Node) -> Value:
        operands = self.values(node.children)
        result = _merged(operands)
        if not any(operand.is_text for operand in operands):
            return result if result.is_typed else _computed_from(operands)
        if node.text == MAY_JOIN_TEXT:
            return replace(result, is_text=True)
        return _computed_from(operands)

    def call(self, node: Node, values: list[Value]) -> Value:
        """The value of a call, from those of its arguments. It notes any that the call shows."""
        name, arguments = node.text, list(zip(node.children, values, strict=True))
        self.note_uses(name.lstrip("."), arguments)
        if name in JOINS_TEXT and values and (name != ".format" or values[0].is_text):
            return replace(_merged(values), is_text=True)
        if name in INTERPOLATES:
            fields = re.findall(r"\{([\w.]+)\}", "".join(child.text for child in node.children))
            named = [self.names.get(each, COMPUTED) for each in fields]
            return replace(_merged([COMPUTED, *named]), is_text=True)
        if values and (CONVERTS.fullmatch(name) or name == ".items"):
            _computed_from(values[1:])
            return replace(values[0], is_text=True) if name in ("str", "fmt") else values[0]
        if COLLECTS.fullmatch(name):
            return _collection(_keyed(node.children, values))
        if name in ADDS_COLUMNS and values:
            added = {child.key: value for child, value in arguments if child.key}
            return replace(_collection(values[0].parts | added), is_typed=False)
        if name in CHANGES_RECEIVER:
            self.forget(_roots(node.children[0]))
        return COMPUTED if _only_shows(node) or name == "record" else _computed_from(values)

    def note_uses(self, name: str, arguments: list[tuple[Node, Value]]) -> None:
        """Adds to `uses` the arguments that this function records, prints or draws."""
        plain = [(node, value) for node, value in arguments if not node.key]
        named = {node.key: (node, value) for node, value in arguments if node.key}
        if name in ("record", "fmt"):
            position = 1 if name == "record" and "name" not in named else 0
            if "value" in named or position < len(plain):
                node, value = named.get("value") or plain[position]
                self.note("recorded" if name == "record" else "formatted", value, node)
        elif PRINTS.fullmatch(name):
            has_words = any(node.kind == "string" and node.text[1:2].isalpha() for node, _ in plain)
            for node, value in plain:
                self.note("printed", value, node, has_words and node.kind == "number")
        else:
            for node, value in arguments:
                if is_drawn_text(name, node.key):
                    self.note("drawn", value, node)


def _keyed(nodes: Sequence[Node], values: list[Value]) -> dict[str, Value]:
    pairs = enumerate(zip(nodes, values, strict=True))
    return {node.key or str(at): value for at, (node, value) in pairs}
