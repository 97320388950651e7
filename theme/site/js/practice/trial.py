"""Runs a reader's code, then the cases. engines.js describes the answer."""

import ast
import io
import numbers
import sys
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

FILE = "votre code"


def _explained(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == FILE]
    words = str(error)
    if isinstance(error, SyntaxError) and error.filename == FILE:
        lines, words = [error.lineno], error.msg
    elif isinstance(error, ModuleNotFoundError):
        words = f"{error.name} n’est pas disponible ici. NumPy suffit pour cet atelier."
    return (f"Ligne {lines[-1]} : " if lines else "") + f"{type(error).__name__}: {words}"


def _described(value: Any) -> str:
    if value is None:
        return "nothing "
    is_vector = isinstance(value, list | tuple) or np.ndim(value) > 0
    members = list(value) if is_vector else [np.asarray(value)[()]]
    members = [m.item() if isinstance(m, np.ndarray) and m.size == 1 else m for m in members]
    if members and all(isinstance(member, numbers.Real | np.bool_) for member in members):
        return "numbers " + " ".join(repr(float(member)) for member in members)
    return f"other {value!r}"


def _run(code: str, names: dict[str, Any]) -> None:
    """As in a notebook, the value of a last expression is shown."""
    tree = ast.parse(code, FILE)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, FILE, "exec"), names)
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), FILE, "eval"), names)
        if value is not None:
            print(value)


def _outcome(call: str, names: dict[str, Any]) -> str:
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            return _described(eval(call, names))
    except BaseException as error:
        return f"error {_explained(error)}"


def trial(code: str, name: str, calls: list[str]) -> list[str]:
    names: dict[str, Any] = {"__name__": "__main__"}
    failure = ""
    with warnings.catch_warnings():
        try:
            _run(code, names)
        except BaseException as error:
            failure = _explained(error)
        sys.stdout.flush()
        return [failure, *(_outcome(call, names) for call in calls if callable(names.get(name)))]
