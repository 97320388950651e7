"""The calls that judge a workshop: its examples and generated cases, from the smallest."""

import ast
from collections.abc import Sequence
from random import Random

from chiffres import BookError
from cours.workshops.generators import GENERATORS, Argument
from cours.workshops.markup import Source

GENERATED = 200
LARGEST = 8
# Small sizes soon run out of new cases, so more are drawn than are kept.
MOST_DRAWS = 50 * GENERATED

# One case, as it is written in each language.
type Call = dict[str, str]


def _literal(value: Argument, language: str) -> str:
    if not isinstance(value, Sequence):
        # Python keeps 1.0 as it is: NumPy would make integers of 1, and cut what is put in them.
        return repr(value) if language == "python" else repr(value).removesuffix(".0")
    members = ", ".join(_literal(member, language) for member in value)
    if language == "python":
        return f"[{members}]"
    return f"list({members})" if isinstance(value[0], Sequence) else f"c({members})"


def _size(call: Call) -> tuple[int, int]:
    """How many numbers it holds, then how long it is to read."""
    nodes = ast.walk(ast.parse(call["python"]))
    return sum(isinstance(node, ast.Constant) for node in nodes), len(call["python"])


def calls(source: Source) -> list[Call]:
    """The examples and `GENERATED` other cases, all different, the same on every machine."""
    if not (generator := GENERATORS.get(source.id)):
        fix = "add one to GENERATORS, in code/cours/workshops/generators.py"
        raise BookError(source.place, f"'{source.id}' has no generator of cases", fix)
    python, r = source.programs["python"], source.programs["r"]
    found = {
        in_python: {"python": in_python, "r": in_r}
        for in_python, in_r in zip(python.examples, r.examples, strict=True)
    }
    for example in found:
        try:
            ast.parse(example)
        except SyntaxError as error:
            message = f"cannot read the case {example}: {error.msg}"
            raise BookError(source.solution_places["python"], message) from None
    wanted, random = len(found) + GENERATED, Random(source.id)
    for draw in range(MOST_DRAWS):
        arguments = generator(random, 1 + draw % LARGEST)
        call = {
            language: f"{program.function}({', '.join(_literal(a, language) for a in arguments)})"
            for language, program in source.programs.items()
        }
        found.setdefault(call["python"], call)
        if len(found) == wanted:
            return sorted(found.values(), key=_size)
    message = f"the generator of '{source.id}' gives fewer than {GENERATED} different cases"
    raise BookError(source.place, message, "draw from more values")
