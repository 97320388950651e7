"""Runs a reader's code, then the cases. verdict.js describes the reports."""

import ast
import io
import numbers
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NoReturn

import numpy as np

FILE = "votre code"
LONGEST_TEXT = 400
# What a word processor, a PDF or a French keyboard puts in place of a character of code.
NO_BREAK_SPACES = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u200b": " "})
TYPOGRAPHIC_SIGNS = str.maketrans("‘’“”«»−–×÷≤≥≠", '\'\'""""--*/<><')


class KeyboardError(Exception):
    """The code asked for keyboard input."""


# The first class that the error belongs to gives the advice.
ADVICE: dict[type[BaseException], str] = {
    KeyboardError: "Retirez input() : les données arrivent par les arguments de la fonction.",
    IndentationError: "Alignez les lignes d’un même bloc, avec quatre espaces par niveau.",
    SyntaxError: "Python ne peut pas lire cette ligne. Vérifiez les parenthèses, les virgules et "
    "les deux-points, ici et à la ligne précédente.",
    ModuleNotFoundError: "Ce module n’est pas disponible dans la page. Retirez son import : "
    "NumPy suffit pour cet atelier.",
    NameError: "Ce nom est inconnu. Vérifiez son orthographe, et qu’il est défini ou importé "
    "plus haut : chaque exécution repart de zéro.",
    ZeroDivisionError: "Vous divisez par zéro. Traitez à part le cas où le dénominateur est nul.",
    IndexError: "Cette position n’existe pas. En Python, elles vont de 0 à la longueur moins un.",
    KeyError: "Cette clé n’est pas dans le dictionnaire. Prévoyez le cas où elle manque.",
    RecursionError: "Une fonction s’appelle elle-même sans fin. Donnez-lui un cas d’arrêt.",
    MemoryError: "La mémoire est pleine. Cherchez une liste qui grandit sans fin.",
    SystemExit: "Retirez exit() : une fonction se termine par return.",
    AttributeError: "Cette valeur n’a pas la méthode demandée. Vérifiez son orthographe, et "
    "convertissez une liste avec np.array() si vous voulez celles de NumPy.",
    TypeError: "Une valeur n’a pas le type attendu. Vérifiez les arguments de chaque appel, et "
    "convertissez une liste avec np.array() pour calculer sur tous ses éléments.",
    ValueError: "Une valeur ne convient pas à cette opération. Cherchez un vecteur vide, deux "
    "longueurs différentes, le logarithme de zéro, ou un if, and ou or sur un vecteur entier.",
    BaseException: "Corrigez la ligne qu’indique le message d’erreur, puis relancez.",
}
NO_BREAK_SPACE = (
    "Cette ligne contient une espace insécable, souvent venue d’un copier-coller. "
    "Effacez ses espaces, puis retapez-les."
)
TYPOGRAPHIC_SIGN = (
    "Cette ligne contient un signe typographique, comme ’, − ou ×. Retapez-le au clavier."
)
ARGUMENTS = "Gardez les arguments du code de départ : les essais les donnent tous, dans cet ordre."
TEXT = "Votre fonction renvoie du texte. Renvoyez le nombre lui-même, sans le mettre en forme."


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _input(prompt: object = "") -> NoReturn:
    raise KeyboardError("input() ne marche pas dans la page")


def _report(kind: str, text: str = "", advice: str = "") -> str:
    return f"{kind}\t{advice}\t{text}"


def _advice(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.text and error.offset:
        character = error.text[error.offset - 1 : error.offset]
        if character.translate(NO_BREAK_SPACES) != character:
            return NO_BREAK_SPACE
        if character.translate(TYPOGRAPHIC_SIGNS) != character:
            return TYPOGRAPHIC_SIGN
    return next(advice for kind, advice in ADVICE.items() if isinstance(error, kind))


def _failure(error: BaseException) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    lines: list[int | None] = [line for frame, line in frames if frame.f_code.co_filename == FILE]
    words = str(error)
    if isinstance(error, SyntaxError) and error.filename == FILE:
        lines, words = [error.lineno], error.msg
    if not isinstance(error, KeyboardError):
        words = f"{type(error).__name__}: {words}"[:LONGEST_TEXT]
    if lines:
        return _report("error", f"Ligne {lines[-1]} : {words}", _advice(error))
    # None of the reader's lines ran, so a TypeError comes from the call itself.
    return _report("error", words, ARGUMENTS if isinstance(error, TypeError) else _advice(error))


def _described(value: Any) -> str:
    if value is None:
        return _report("nothing")
    if isinstance(value, np.ndarray):
        value = np.atleast_1d(np.asarray(value).squeeze())
    members = list(value) if isinstance(value, list | tuple | range | np.ndarray) else [value]
    members = [m.item() if isinstance(m, np.ndarray) and m.size == 1 else m for m in members]
    if members and all(isinstance(member, numbers.Real | np.bool_) for member in members):
        return _report("numbers", " ".join(repr(float(member)) for member in members))
    is_text = any(isinstance(member, str) for member in members)
    return _report("other", repr(value)[:LONGEST_TEXT], TEXT if is_text else "")


def _run(code: str, names: dict[str, Any]) -> str:
    """As in a notebook, the value of a last expression is shown."""
    try:
        tree = ast.parse(code, FILE)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, FILE, "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), FILE, "eval"), names)
            if value is not None:
                print(value)
    except BaseException as error:
        return _failure(error)
    return _report("nothing")


def _outcome(call: str, names: dict[str, Any]) -> str:
    try:
        return _described(eval(call, names))
    except BaseException as error:
        return _failure(error)


def trial(code: str, name: str, calls: list[str]) -> list[str]:
    """The report of the code itself, then one for each call if the code defines `name`."""
    names: dict[str, Any] = {"__name__": "__main__", "input": _input}
    with warnings.catch_warnings(), np.errstate():
        whole = _run(code, names)
        print(end="", flush=True)
        if not callable(names.get(name)):
            return [whole]
        with redirect_stdout(_Discard()), redirect_stderr(_Discard()):
            return [whole, *(_outcome(call, names) for call in calls)]
