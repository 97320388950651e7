"""Python and R code as tokens, for text that may not parse or when R may be missing.

The digests of R files in committed results are made from these tokens, so they must not change.
"""

import re
from dataclasses import dataclass

TOKEN = re.compile(
    r"""
    (?P<comment>\#[^\n]*)
    | (?P<string>(?P<prefix>(?<!\w)[rRbBfFuU]{1,2})?
        (?P<quote>\"\"\"|'''|"|')(?P<body>(?:\\.|(?!(?P=quote))[^\\])*+)(?:(?P=quote)|\\?\Z))
    | (?P<number>(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?L?)
    | (?P<name>[^\W\d][\w.]*|`[^`\n]*`)
    | (?P<newline>[\n;])
    | (?P<symbol><<?-|[=!<>+*/-]=|\S)
    """,
    re.VERBOSE | re.DOTALL,
)

METRIC = re.compile(
    r"(?:acc|accuracy|exactitude|auc|auroc|roc|f1|score|pr[ée]cision|recall|rappel|sensibilit[ée]"
    r"|sensitivity|sp[ée]cificit[ée]|specificity|r?mse|mae|mape|r2|r²|loss|perte|brier|kappa|mcc"
    r"|pvalue|erreur|error)s?"
)
SETTING = re.compile(r"seuil|threshold|cible|target|vis[ée]e?|min|max|tol|tol[ée]rance|goal")


@dataclass(frozen=True)
class Token:
    kind: str
    # For a string, what stands between its quotes.
    text: str
    start: int
    prefix: str = ""


def is_metric(name: str) -> bool:
    """Whether a name is that of a score, as `auc_test` is and `auc_cible` is not."""
    words = re.split(r"[\W_]+", name.lower())
    return any(map(METRIC.fullmatch, words)) and not any(map(SETTING.fullmatch, words))


def tokenize(code: str) -> list[Token]:
    """The code's tokens in order, with comments and line ends, and without spaces."""
    return [
        Token("string", match["body"], match.start("body"), (match["prefix"] or "").lower())
        if match["string"]
        else Token(match.lastgroup or "", match[0], match.start())
        for match in TOKEN.finditer(code)
    ]
