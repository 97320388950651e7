"""Python code as a tree, from `ast`."""

import ast
import re
import warnings
from collections.abc import Iterable

from chiffres.parse.code.tree import (
    IMPORTED,
    MAY_JOIN_TEXT,
    PRODUCT,
    UNPACKED,
    Kind,
    Node,
    UnreadableError,
    line_starts,
    parsable,
)

# A function of these modules counts as a plain call, and not as a method of a variable.
MODULES = ("np", "numpy", "pd", "pandas", "pl", "polars", "math", "chiffres")
OPERATORS = {ast.Mult: PRODUCT, ast.Add: MAY_JOIN_TEXT, ast.Mod: MAY_JOIN_TEXT}
TIMED = re.compile(r"^( *)(%time +)", re.MULTILINE)
MAGIC = re.compile(r"^( *(?:\w+ *= *)?)((?:%{1,2}[A-Za-z]|!(?!=)|\?).*|[\w.]+\?+ *$)", re.MULTILINE)


def _without_magics(code: str) -> str:
    """The code with IPython's `%magic`, `!shell` and `help?` lines blanked, at the same length."""
    code = TIMED.sub(lambda line: line[1] + "_;".ljust(len(line[2])), code)
    return MAGIC.sub(lambda line: line[1] + "_".ljust(len(line[2])), code)


def python_tree(code: str) -> Node:
    """A sequence of the code's statements. Raises `UnreadableError` if it does not parse."""
    plain = parsable(code)
    for text in (plain, _without_magics(plain)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return _Converter(code, plain).many("sequence", 0, ast.parse(text).body)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    if code.lstrip().startswith("%%"):
        # The cell is in another language, as under %%sql.
        return Node("sequence", 0)
    raise UnreadableError("Python cannot parse it")


class _Converter:
    def __init__(self, code: str, plain: str) -> None:
        self.code, self.plain, self.lines = code, plain, line_starts(code)

    def start(self, node: ast.AST) -> int:
        return self.lines[getattr(node, "lineno", 1) - 1] + getattr(node, "col_offset", 0)

    def end(self, node: ast.AST) -> int:
        return self.lines[getattr(node, "end_lineno", 1) - 1] + getattr(node, "end_col_offset", 0)

    def source(self, node: ast.expr) -> str:
        return self.code[self.start(node) : self.end(node)]

    def spelt(self, node: ast.AST, *names: str) -> list[str]:
        """These names of the node as the code spells them, since `ast` has read them in ASCII."""
        found, end = [], self.start(node)
        for name in names:
            end = self.plain.index(name, end) + len(name)
            found.append(self.code[end - len(name) : end])
        return found

    def parameter(self, node: ast.arg) -> str:
        return self.spelt(node, node.arg)[0]

    def key(self, node: ast.expr | None) -> str:
        return self.source(node).strip("\"'") if isinstance(node, ast.Constant) else ""

    def many(self, kind: Kind, start: int, nodes: Iterable[ast.AST], text: str = "") -> Node:
        return Node(kind, start, text, [self.one(node) for node in nodes])

    def one(self, node: ast.AST) -> Node:
        placed = node.context_expr if isinstance(node, ast.withitem) else node
        converted = self.expression(node, self.start(placed))
        # A keyword argument or an f-string's field stands for its value, which has its own end.
        return converted if converted.end else converted._replace(end=self.end(placed))

    def expression(self, node: ast.AST, start: int) -> Node:
        match node:
            case ast.Name():
                return Node("name", start, self.source(node))
            case ast.Constant(value=str()):
                return Node("string", start, self.source(node))
            case ast.Constant(value=value):
                is_number = type(value) in (int, float)
                return Node("number" if is_number else "constant", start, self.source(node))
            case ast.Call():
                return self.call(node)
            case ast.Expr(value) | ast.FormattedValue(value):
                return self.one(value)
            case ast.keyword(str() as name, value):
                return self.one(value)._replace(key=self.code[start : start + len(name)])
            case ast.keyword(None, value) | ast.Starred(value):
                return self.many("other", start, [value], UNPACKED)
            case ast.Attribute(value, name):
                end = self.end(node)
                return self.many("part", start, [value], self.code[end - len(name) : end])
            case ast.Subscript(value, key):
                return self.many("part", start, [value, key], self.key(key))
            case ast.BinOp(left, operator, right):
                text = OPERATORS.get(type(operator), "")
                return self.many("arithmetic", start, [left, right], text)
            case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
                return self.many("arithmetic", start, [operand])
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return self.many("collection", start, items)
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                entries = [self.one(value)._replace(key=self.key(key)) for key, value in pairs]
                return Node("collection", start, "", entries)
            case ast.JoinedStr(pieces):
                fields = [piece for piece in pieces if isinstance(piece, ast.FormattedValue)]
                whole = Node("string", start, self.source(node))
                return Node("text", start, "", [whole, *map(self.one, fields)])
        return self.statement(node, start)

    def call(self, node: ast.Call) -> Node:
        arguments: list[ast.AST] = [*node.args, *node.keywords]
        match node.func:
            case ast.Name():
                name = self.source(node.func)
            case ast.Attribute(receiver, name):
                if not (isinstance(receiver, ast.Name) and receiver.id in MODULES):
                    name, arguments = f".{name}", [receiver, *arguments]
            case function:
                name, arguments = "", [function, *arguments]
        return self.many("call", self.start(node), arguments, name)

    def function(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, start: int
    ) -> Node:
        arguments = node.args
        positional = [*arguments.posonlyargs, *arguments.args]
        every = [*positional, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]
        names = [Node("name", start, self.parameter(each)) for each in every if each]
        pairs = [
            *zip(reversed(positional), reversed(arguments.defaults), strict=False),
            *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
        ]
        defaults = [
            self.one(value)._replace(key=self.parameter(each)) for each, value in pairs if value
        ]
        body = (child for child in ast.iter_child_nodes(node) if child is not arguments)
        children = [
            Node("collection", start, "", names),
            self.many("sequence", start, body),
            Node("sequence", start, "", defaults),
        ]
        name = "" if isinstance(node, ast.Lambda) else self.spelt(node, node.name)[0]
        return Node("function", start, name, children)

    def statement(self, node: ast.AST, start: int) -> Node:
        match node:
            case ast.Assign(targets, value):
                return self.many("assign", start, [value, *targets])
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                return self.many("assign", start, [value, target])
            case ast.AugAssign(target, _, value):
                total = self.many("arithmetic", start, [target, value])
                return Node("assign", start, "", [total, self.one(target)])
            case ast.For(target, over, body, otherwise):
                return self.many("loop", start, [target, over, *body, *otherwise])
            case ast.While(test, body, otherwise):
                steps = [self.one(step) for step in (test, *body, *otherwise)]
                return Node("loop", start, "", [Node("other", start)] * 2 + steps)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                names = self.many("collection", start, (each.target for each in node.generators))
                parts = self.many("other", start, ast.iter_child_nodes(node))
                return Node("function", start, "", [names, parts])
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                return self.function(node, start)
            case ast.ClassDef():
                parts = self.many("sequence", start, ast.iter_child_nodes(node))
                (name,) = self.spelt(node, node.name)
                return Node("function", start, name, [Node("collection", start), parts])
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                bound = [(alias.asname or alias.name).partition(".")[0] for alias in aliases]
                imported = [Node("name", start, name) for name in bound]
                return Node("assign", start, "", [Node("other", start, IMPORTED), *imported])
            case ast.If(test, body, otherwise):
                arms = [self.many("sequence", start, arm) for arm in (body, otherwise)]
                return Node("branch", start, "", [self.many("other", start, [test]), *arms])
            case ast.Try() | ast.Match():
                return self.many("branch", start, ast.iter_child_nodes(node))
            case ast.withitem(value, ast.expr() as target):
                return Node(
                    "assign", start, "", [self.many("other", start, [value]), self.one(target)]
                )
            case ast.Global(shared) | ast.Nonlocal(shared):
                nodes = [Node("shared", start, name) for name in self.spelt(node, *shared)]
                return Node("other", start, "", nodes)
        inside = ast.iter_child_nodes(node)
        return self.many("other", start, (n for n in inside if not isinstance(n, ast.expr_context)))
