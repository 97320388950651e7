"""Every small slip in a workshop's solution, made on its syntax tree. mutants.R does the same for R.

A mutant is a program with the description of its one change, as "before → after".
"""

import ast
import copy
import json
import subprocess
from pathlib import Path

COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow]
OPERATORS = [COMPARISONS, ARITHMETIC, [ast.BitAnd, ast.BitOr, ast.BitXor], [ast.In, ast.NotIn]]
# Each may be written for another of its family.
FUNCTIONS = [
    ["sum", "mean", "min", "max", "median", "prod"],
    ["len", "sum", "min", "max"],
    ["log", "log2", "log10", "log1p", "exp", "sqrt", "abs"],
    ["argsort", "sort"],
    ["list", "sorted"],
]
# These only change a container's type, which the judge does not look at.
CONVERSIONS = ["np.array"]


def others(member, families):
    return dict.fromkeys(
        o for family in families if member in family for o in family if o != member
    )


def changed(node, **fields):
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def slips_of_call(call):
    if isinstance(call.func, ast.Attribute):
        for name in others(call.func.attr, FUNCTIONS):
            yield changed(call, func=changed(call.func, attr=name))
        if not call.args:
            yield call.func.value
    else:
        for name in others(call.func.id, FUNCTIONS):
            yield changed(call, func=ast.Name(name, ast.Load()))
    if ast.unparse(call.func) not in CONVERSIONS:
        yield from call.args
    yield from (changed(call, args=args) for args in swaps(call.args))


def swaps(members):
    for at in range(len(members) - 1):
        yield [*members[:at], members[at + 1], members[at], *members[at + 2 :]]


def slips(node, variables):
    """What may stand in place of the node."""
    match node:
        case ast.Constant(value=int() | float() as number):
            for other in dict.fromkeys([number + 1, number - 1, number + 0.1, number - 0.1, 0]):
                if other != number:
                    yield ast.Constant(round(other, 1))
        case ast.Name(id=name, ctx=ast.Load()) if name in variables:
            yield from (ast.Name(other, ast.Load()) for other in variables if other != name)
        case ast.Compare(left, [op], [right]):
            yield from (changed(node, ops=[other()]) for other in others(type(op), OPERATORS))
        case ast.BinOp(left, op, right):
            yield from (changed(node, op=other()) for other in others(type(op), OPERATORS))
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div | ast.Mod | ast.Pow):
                yield ast.BinOp(right, op, left)
            # A bracket that is forgotten, or that closes too late.
            if isinstance(left, ast.BinOp) and not is_associative(left.op, op):
                yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
            if isinstance(right, ast.BinOp) and not is_associative(op, right.op):
                yield ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
        case ast.AugAssign(target, op, value):
            yield from (changed(node, op=other()) for other in others(type(op), OPERATORS))
            yield ast.Assign([target], value, lineno=node.lineno)
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(test, body, orelse):
            yield from (body, orelse, ast.IfExp(test, orelse, body))
        case ast.Subscript(value=value):
            yield value
        case ast.Slice(upper=upper):
            yield from (
                changed(node, upper=ast.BinOp(upper, op(), ast.Constant(1)))
                for op in (ast.Add, ast.Sub)
            )
            yield from (changed(node, lower=ast.Constant(1)), ast.Slice(upper))
        case ast.List(elts) | ast.Tuple(elts):
            yield from (changed(node, elts=members) for members in swaps(elts))
        case ast.Call():
            yield from slips_of_call(node)
        case ast.Assign():
            yield ast.Pass()


def is_associative(first, second):
    pairs = [(ast.Add, ast.Add), (ast.Add, ast.Sub), (ast.Mult, ast.Mult), (ast.Mult, ast.Div)]
    return (type(first), type(second)) in pairs


def children(node):
    """Each child, with the function that puts another node in its place."""
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield value, lambda new, field=field: setattr(node, field, new)
        for at, member in enumerate(value if isinstance(value, list) else ()):
            yield member, lambda new, value=value, at=at: value.__setitem__(at, new)


def of_python(version):
    tree = ast.parse(version.solution)
    nodes = list(ast.walk(tree))
    names = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    variables = list(dict.fromkeys([n.arg for n in nodes if isinstance(n, ast.arg)] + names))
    # The reader does not write the starter's lines.
    given = {
        ast.unparse(n) for n in ast.walk(ast.parse(version.starter)) if isinstance(n, ast.Assign)
    }

    def within(parent):
        for node, put in children(parent):
            if isinstance(node, ast.Assign) and ast.unparse(node) in given:
                continue
            # A name or a number alone would not say where the change is.
            is_leaf = isinstance(node, ast.Name | ast.Constant)
            before = ast.unparse(parent if is_leaf else node)
            for slip in slips(copy.copy(node), variables):
                put(slip)
                yield f"{before} → {ast.unparse(parent if is_leaf else slip)}", ast.unparse(tree)
                put(node)
            yield from within(node)

    return list(within(tree))


def of(language, versions):
    """For each version, its mutants as (description, program)."""
    if language == "python":
        return [of_python(version) for version in versions]
    command = ["Rscript", "--vanilla", Path(__file__).with_suffix(".R")]
    solutions = json.dumps([version.solution for version in versions]).encode()
    printed = subprocess.check_output(command, input=solutions)
    return [[tuple(mutant) for mutant in own] for own in json.loads(printed)]
