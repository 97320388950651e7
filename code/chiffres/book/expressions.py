"""The arithmetic of quotes and the conditions of claims. They are interpreted, never executed."""

import ast
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from chiffres.base.formats import Scalar
from chiffres.parse.names import with_names_replaced

ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
COMPARISONS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
FUNCTIONS_OF_NUMBERS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "about": lambda value, target, tolerance: _rounded(abs(value - target)) <= tolerance,
}


class ExpressionError(ValueError):
    def __init__(self, message: str, fix: str = "") -> None:
        super().__init__(message)
        self.fix = fix


def _rounded(number: float) -> float:
    """Values are stored with twelve digits, so the last digit of a sum of them is noise."""
    return float(f"{number:.11g}") if isinstance(number, float) else number


def evaluate(
    text: str,
    value_of: Callable[[str], Scalar],
    functions_of_a_name: Mapping[str, Callable[[str], Scalar]] | None = None,
) -> Scalar:
    """The value of this expression. Raises ExpressionError if it has none.

    Example: `evaluate("(a.new - a.old) / a.old", {"a.new": 3, "a.old": 2}.__getitem__)` gives 0.5.
    """
    interpreter = _Interpreter(value_of, functions_of_a_name or {})
    try:
        tree = ast.parse(with_names_replaced(text, interpreter.placeholder), mode="eval")
        result: Scalar = interpreter.evaluate(tree.body)
    except ExpressionError:
        raise
    except (
        SyntaxError,
        TypeError,
        ValueError,
        ArithmeticError,
        RecursionError,
        MemoryError,
    ) as error:
        raise ExpressionError(getattr(error, "msg", None) or str(error)) from None
    return result


class _Interpreter:
    def __init__(
        self, value_of: Callable[[str], Scalar], of_a_name: Mapping[str, Callable[[str], Scalar]]
    ) -> None:
        self.value_of, self.of_a_name = value_of, of_a_name
        self.names: list[str] = []

    def placeholder(self, name: str) -> str:
        """A name such as knn.k.70 is not valid Python, so the parser gets _0, _1… in its place."""
        self.names.append(name)
        return f"_{len(self.names) - 1}"

    def number(self, node: ast.expr) -> float:
        if isinstance(number := self.evaluate(node), str):
            raise ExpressionError("text can only be compared with == or !=")
        return float(number)

    def truth(self, node: ast.expr) -> bool:
        if not isinstance(answer := self.evaluate(node), bool):
            raise ExpressionError("and, or and not join comparisons, not values")
        return answer

    def evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() | str() as constant):
                return constant
            case ast.Name(id=name) if name[1:].isdigit():
                return self.value_of(self.names[int(name[1:])])
            case ast.UnaryOp(op=ast.USub()):
                return -self.number(node.operand)
            case ast.UnaryOp(op=ast.Not()):
                return not self.truth(node.operand)
            case ast.BoolOp():
                truths = [self.truth(part) for part in node.values]
                return all(truths) if isinstance(node.op, ast.And) else any(truths)
            case ast.BinOp() if type(node.op) in ARITHMETIC:
                # Decimals keep 0.3 - 0.1 at 0.2.
                left, right = (Decimal(str(self.number(n))) for n in (node.left, node.right))
                if isinstance(node.op, ast.Div) and not right:
                    raise ExpressionError("float division by zero")
                return float(ARITHMETIC[type(node.op)](left, right))
            case ast.Compare() if all(type(op) in COMPARISONS for op in node.ops):
                sides = [_rounded(self.evaluate(side)) for side in (node.left, *node.comparators)]
                pairs = zip(node.ops, sides, sides[1:], strict=False)
                return all(COMPARISONS[type(op)](left, right) for op, left, right in pairs)
            case ast.Call(func=ast.Name(id=function), keywords=[]) if (
                function in FUNCTIONS_OF_NUMBERS
            ):
                return FUNCTIONS_OF_NUMBERS[function](*map(self.number, node.args))
            case ast.Call(func=ast.Name(id=function), args=[ast.Name(id=name)], keywords=[]):
                if function in self.of_a_name:
                    return self.of_a_name[function](self.names[int(name[1:])])
        allowed = ", ".join([*FUNCTIONS_OF_NUMBERS, *self.of_a_name])
        raise ExpressionError(
            f"only names, numbers, + - * /, comparisons, and, or, not, {allowed} are allowed"
        )
