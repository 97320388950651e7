"""R code as a tree, from the rows of R's `getParseData`."""

from collections import defaultdict
from typing import NamedTuple

from chiffres.parse.code.tree import PRODUCT, Kind, Node, line_starts

ARITHMETIC = ("+", "-", "*", "/", "^", "**")
# The `=` after the name of an argument, and after that of a parameter.
NAMING = ("EQ_SUB", "EQ_FORMALS")
PIPES = ("|>", "%>%")
EXPRESSIONS = ("expr", "expr_or_assign_or_help", "expr_or_help", "equal_assign")


class Row(NamedTuple):
    """A token or an expression in R's parse data. `token` is its kind, in R's words."""

    start: int
    end: int
    id: str
    token: str


def r_tree(code: str, parse_data: str) -> Node:
    """A sequence of the code's statements. `parse_data` is the line that tokens.R wrote for it."""
    converter = _Converter(code, parse_data)
    return converter.many("sequence", 0, converter.inside("0"))


class _Converter:
    def __init__(self, code: str, parse_data: str) -> None:
        self.code, lines = code, line_starts(code)
        self.rows: defaultdict[str, list[Row]] = defaultdict(list)
        for row in filter(None, parse_data.split("\t")):
            number, parent, token, line, col, last_line, last_col = row.split(" ")
            start = lines[int(line) - 1] + int(col) - 1
            end = lines[int(last_line) - 1] + int(last_col)
            if token != "COMMENT":
                self.rows[parent].append(Row(start, end, number, token))

    def inside(self, parent: str) -> list[Row]:
        """The rows directly inside the row with this identifier, in the code's order."""
        rows = sorted(self.rows[parent])
        return [
            r for row in rows for r in (self.inside(row.id) if row.token == "exprlist" else [row])
        ]

    def text(self, row: Row) -> str:
        return self.code[row.start : row.end]

    def name(self, row: Row) -> str:
        return self.text(row).strip("`\"'")

    def many(self, kind: Kind, start: int, rows: list[Row], text: str = "") -> Node:
        return Node(kind, start, text, [self.one(row) for row in rows if row.token in EXPRESSIONS])

    def arguments(self, rows: list[Row]) -> list[Node]:
        return [
            self.one(row)._replace(
                key=self.name(rows[at - 2]) if rows[at - 1].token in NAMING else ""
            )
            for at, row in enumerate(rows)
            if row.token in EXPRESSIONS
        ]

    def atom(self, row: Row) -> Node:
        text = self.text(row)
        if row.token in EXPRESSIONS:
            return self.one(row)
        if row.token == "STR_CONST":
            return Node("string", row.start, text, end=row.end)
        if row.token in ("NUM_CONST", "NULL_CONST"):
            return Node("constant" if text[0].isalpha() else "number", row.start, text, end=row.end)
        return Node("name", row.start, self.name(row), end=row.end)

    def one(self, row: Row) -> Node:
        return self.expression(row)._replace(end=row.end)

    def expression(self, row: Row) -> Node:
        rows, start = self.inside(row.id), row.start
        if len(rows) == 1:
            return self.atom(rows[0])
        first = "" if rows[0].token in EXPRESSIONS else self.text(rows[0])
        match first:
            case "":
                return self.after_operand(rows, start)
            case "{" | "(":
                return self.many("sequence", start, rows)
            case "-" | "+":
                return self.many("arithmetic", start, rows)
            case "if":
                test, *arms = self.many("other", start, rows).children
                return Node("branch", start, "", [Node("other", start, "", [test]), *arms])
            case "for":
                _, variable, _, over, _ = self.inside(rows[1].id)
                return Node("loop", start, "", [self.atom(r) for r in (variable, over, rows[2])])
            case "while" | "repeat":
                steps = self.many("other", start, rows).children
                return Node("loop", start, "", [Node("other", start), Node("other", start), *steps])
            case "function" | "\\":
                names = [self.atom(each) for each in rows if each.token == "SYMBOL_FORMALS"]
                children = [
                    Node("collection", start, "", names),
                    self.many("sequence", start, rows[-1:]),
                    Node("sequence", start, "", self.arguments(rows[:-1])),
                ]
                return Node("function", start, "", children)
        return self.many("other", start, rows)

    def after_operand(self, rows: list[Row], start: int) -> Node:
        """The node of an expression that starts with an operand, as `f(x)`, `x$a` or `a + b`."""
        operator = self.text(rows[1])
        match operator:
            case "(":
                function, arguments = self.one(rows[0]), self.arguments(rows[1:])
                if function.kind == "part":
                    return Node(
                        "call", start, f".{function.text}", [*function.children, *arguments]
                    )
                if function.kind in ("call", "sequence"):
                    return Node("call", start, "", [function, *arguments])
                return Node("call", start, self.text(rows[0]).rpartition("::")[2], arguments)
            case "$":
                return Node("part", start, self.name(rows[2]), [self.one(rows[0])])
            case "[" | "[[":
                keys = self.arguments(rows[1:])
                is_plain = len(keys) == 1 and all(row.token != "','" for row in rows)
                key = _key(keys[0]) if is_plain else ""
                return Node("part", start, key, [self.one(rows[0]), *keys])
            case "<-" | "=" | "->":
                return self.many("assign", start, rows if operator == "->" else rows[::-1])
            case "<<-":
                target = self.one(rows[0])
                while target.children:
                    target = target.children[0]
                shared = Node("shared", start, target.text, end=rows[2].end)
                return Node("other", start, "", [shared, self.one(rows[2])])
            case "%<>%":
                target, call = self.one(rows[0]), self.one(rows[2])
                return Node("assign", start, "", [Node("other", start, "", [target, call]), target])
        if operator in ARITHMETIC:
            return self.many("arithmetic", start, rows, PRODUCT if operator == "*" else "")
        node = self.many("other", start, rows)
        if operator in PIPES and node.children[1].kind == "call":
            piped, call = node.children
            return call._replace(start=start, children=[piped, *call.children])
        return node


def _key(node: Node) -> str:
    """The key that this subscript spells out, or "". Positions count from zero, as in Python."""
    if node.kind == "number" and node.text.rstrip("L").isdecimal():
        return str(int(node.text.rstrip("L")) - 1)
    return node.text.strip("\"'") if node.kind == "string" else ""
