"""Python and R code as tokens, for what a syntax tree cannot give.

That is comments, text that does not parse, such as pasted output, and R code where R is missing.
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


@dataclass(frozen=True)
class Token:
    # The name of the group of TOKEN that matched, as "comment" or "number".
    kind: str
    # For a string, what stands between its quotes.
    text: str
    start: int
    # For a string, the letters before its quotes, as "f".
    prefix: str = ""


def tokenize(code: str) -> list[Token]:
    """The code's tokens in order, with comments and line ends, and without spaces."""
    return [
        Token("string", match["body"], match.start("body"), (match["prefix"] or "").lower())
        if match["string"]
        else Token(match.lastgroup or "", match[0], match.start())
        for match in TOKEN.finditer(code)
    ]
