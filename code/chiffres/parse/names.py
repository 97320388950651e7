"""The names of values: alone, inside a claim's condition, and those that name a score."""

import re
from collections.abc import Callable

NAME = re.compile(r"[^\W\d]\w*+(?:\.\w++)*+")
STRING_OR_NAME = re.compile(
    rf"""'[^']*'|"[^"]*"|(?<![\w.])(?!(?:and|or|not)\b(?!\.))({NAME.pattern})(?!\s*\()"""
)
RELATIVE = re.compile(r"""'[^']*'|"[^"]*"|((?<![\w.)])\.(?=[^\W\d]))""")
SCORE_WORD = re.compile(
    r"(?:acc|accuracy|exactitude|auc|auroc|roc|f1|score|pr[ée]cision|recall|rappel|sensibilit[ée]"
    r"|sensitivity|sp[ée]cificit[ée]|specificity|r?mse|mae|mape|r2|r²|loss|perte|brier|kappa|mcc"
    r"|pvalue|erreur|error)s?"
)
SETTING_WORD = re.compile(r"seuil|threshold|cible|target|vis[ée]e?|min|max|tol|tol[ée]rance|goal")


def absolute(text: str, prefix: str) -> str:
    """A name or a condition, with the chapter's prefix before each leading dot."""
    return RELATIVE.sub(lambda match: f"{prefix}." if match[1] else match[0], text)


def names_in(condition: str) -> list[str]:
    """The names of the values that a claim's condition uses, with repeats."""
    return list(filter(None, STRING_OR_NAME.findall(condition)))


def with_names_replaced(condition: str, replace: Callable[[str], str]) -> str:
    """The condition with each value's name replaced by `replace(name)`."""
    return STRING_OR_NAME.sub(lambda match: replace(match[1]) if match[1] else match[0], condition)


def names_a_score(name: str) -> bool:
    """Whether this is the name of a score, as `auc_test` is and `auc_cible` is not."""
    words = re.split(r"[\W_]+", name.lower())
    return any(map(SCORE_WORD.fullmatch, words)) and not any(map(SETTING_WORD.fullmatch, words))
