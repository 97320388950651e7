"""Typed numbers in code: in a shown comment, in text that is shown, or passed off as a result."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace

from chiffres.base.findings import Finding, Typed
from chiffres.gate.typed.flow import LABEL_KEYWORDS, LABELS, PRINTS, Leaf, Use
from chiffres.gate.typed.prose import typed_spans
from chiffres.gate.typed.verdict import misleading_numbers, shown_strings
from chiffres.parse.blocks import Code
from chiffres.parse.code.tokens import Token, tokenize
from chiffres.parse.markup import VALUE, Passage

FACT_COMMENT = re.compile(r"\bfact: *\S")
# Calls that pass their arguments through, without computing anything from data.
WRAPPERS = {"", "c", "paste", "paste0", "sprintf", "str", "format", "fmt", "round", "float", "int"}
WRAPPERS |= {"abs", "Fraction", "Decimal", "float64", "numeric", "double", "integer", "signif"}
PLACEHOLDER = re.compile(
    r"%[-+ #0]*[\d.]*[sdfgei]\b|^[<>^+,]*\d*\.\d[fge]$"
    r"|\\(?:033|x1b)\[[\d;]*m|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|n)"
)
FIELD = re.compile(r"\{\w*:[^{}]*\}|(?<![\^_}a-z])\{(?!,\})(?:[^{}]|\{[^{}]*\})*\}")
F_FIELD = re.compile(r"\{(?!\s*-?[\d.]+\s*[:}]|fmt\(-?[\d.]+,)(?:[^{}]|\{[^{}]*\})*\}")
CODE_LIKE = re.compile(r"\w+=[\w.]+|\w+\([^()]*\)|\w+\[[^\[\]]*\]|^#\s*<\d+>")


@dataclass
class Call:
    name: str
    subscript: bool
    keyword: str = ""


def _last_part(token: Token) -> str:
    return token.text.rpartition(".")[2]


def _with_calls(tokens: list[Token]) -> Iterator[tuple[Token, list[Call]]]:
    """Each token with the calls around it, innermost last. A closing bracket is inside its call."""
    stack: list[Call] = []
    previous = Token("newline", "", 0)
    for token in tokens:
        symbol = token.text if token.kind == "symbol" else ""
        if stack and symbol == "=" and previous.kind == "name":
            stack[-1].keyword = previous.text
        if symbol in (")", "]", "}"):
            yield token, stack
            del stack[-1:]
        elif token.kind not in ("comment", "newline"):
            yield token, stack
        if stack and symbol == ",":
            stack[-1].keyword = ""
        if symbol in ("(", "[", "{"):
            follows = previous.kind == "name" or (
                previous.kind == "symbol" and previous.text in ")]"
            )
            named = symbol == "(" and previous.kind == "name"
            stack.append(Call(_last_part(previous) if named else "", symbol == "[" and follows))
        previous = token


def _is_shown(stack: list[Call]) -> bool:
    for call in reversed(stack):
        if call.subscript or call.name in ("cut", "qcut", "factor", "fmt"):
            return False
        if call.keyword and call.name not in WRAPPERS:
            axis = call.name == "labs"
            return axis or bool(LABEL_KEYWORDS.fullmatch(call.keyword))
        if call.name not in WRAPPERS:
            return bool(LABELS.fullmatch(call.name) or PRINTS.fullmatch(call.name))
    return False


def _line(code: Code, offset: int) -> str:
    return code.text[code.text.rfind("\n", 0, offset) + 1 :].partition("\n")[0].strip()


def _in_line(code: Code, offset: int, typed: str) -> Typed:
    before, after = code.text[:offset], code.text[offset + len(typed) :]
    return Typed(typed, before.rpartition("\n")[2], after.partition("\n")[0], "code")


class CodeScan:
    """Scans the pieces of code that share one session, or one helper file."""

    def __init__(self, codes: Iterable[Code], lang: str, marked: Container[Code] = ()) -> None:
        """`marked` holds the code that stands in a marked div."""
        self.lang, self.marked = lang, marked
        self.tokens = {code: tokenize(code.text) for code in codes}
        self.facts = {
            (code, code.locate(token.start).line)
            for code, tokens in self.tokens.items()
            for token in tokens
            if token.kind == "comment" and FACT_COMMENT.search(token.text)
        }

    def _is_marked(self, code: Code, offset: int) -> bool:
        return code in self.marked or (code, code.locate(offset).line) in self.facts

    def _finding(
        self, code: Code, offset: int, typed: str, where: str, fix: str
    ) -> Iterator[Finding]:
        if not self._is_marked(code, offset):
            message, context = f"typed number '{typed}' in {where}", (_line(code, offset),)
            number = _in_line(code, offset, typed)
            yield Finding(code.locate(offset), "typed", message, fix, context, number)

    def _numbers(
        self, code: Code, token: Token, *hidden: re.Pattern[str]
    ) -> Iterator[tuple[int, str]]:
        text = token.text
        for pattern in hidden:
            text = pattern.sub(lambda match: VALUE * len(match[0]), text)
        # Zero and one name the classes far more often than they report a result.
        for start, end, _ in typed_spans(Passage(text, code.locate, "plain"), self.lang):
            if text[start:end] not in ("0", "1"):
                yield token.start + start, text[start:end]

    def comments(self, code: Code) -> Iterator[Finding]:
        for token in (token for token in self.tokens[code] if token.kind == "comment"):
            for offset, typed in self._numbers(code, token, PLACEHOLDER, CODE_LIKE):
                fix = "let the code print it, or end the comment with 'fact: its source'"
                yield from self._finding(code, offset, typed, "a comment", fix)

    def _shown_string(self, code: Code, token: Token) -> Iterator[Finding]:
        fields = F_FIELD if "f" in token.prefix else FIELD
        for offset, typed in self._numbers(code, token, PLACEHOLDER, fields):
            fix = "build the text with fmt(value, 'pct1'), or add '# fact: its source' to the line"
            yield from self._finding(code, offset, typed, "text that is shown", fix)

    def shown_text(self) -> Iterator[Finding]:
        for code, tokens in self.tokens.items():
            for token, stack in _with_calls(tokens):
                if token.kind == "string" and _is_shown(stack):
                    yield from self._shown_string(code, token)

    def drawn_text(self, code: Code, drawn: set[str]) -> Iterator[Finding]:
        """Strings that reached a figure by a route that reading the code does not reveal."""
        for token in (token for token in self.tokens[code] if token.kind == "string"):
            pieces = (F_FIELD if "f" in token.prefix else FIELD).split(
                token.text.replace("\\n", "\n")
            )
            worded = [
                piece
                for piece in pieces
                if re.search(r"[^\d.,\s-]", piece) and re.search(r"\d", piece)
            ]
            if any(piece in text for piece in worded for text in drawn):
                yield from self._shown_string(code, token)

    def literals(self, use: Use, shown: Container[Code]) -> Iterator[Finding]:
        if self._is_marked(use.code, use.start):
            return
        for leaf in shown_strings(use, shown):
            for token in tokenize(leaf.node.text):
                placed = replace(token, start=leaf.node.start + token.start)
                yield from self._shown_string(leaf.code, placed)
        leaves = misleading_numbers(use, shown)
        if leaves := [leaf for leaf in leaves if not self._is_marked(leaf.code, leaf.node.start)]:
            yield _passed_off(use, leaves)


def _passed_off(use: Use, leaves: list[Leaf]) -> Finding:
    leaf = leaves[0]
    place, origin = use.code.locate(use.start), leaf.code.locate(leaf.node.start)
    message = f"a literal is {use.verb} as a result"
    fix = "compute it, or list it under '#| given:'"
    if use.verb == "inline":
        message = "this inline code is a typed number"
    elif use.verb not in ("recorded", "formatted"):
        fix = 'compute it, show its code, or put the chunk in ::: {.example reason="…"}'
    context = [_line(use.code, use.start)]
    if (origin.file, origin.line) != (place.file, place.line):
        context.append(f"typed at {origin}: {_line(leaf.code, leaf.node.start)}")
    literals = Typed(", ".join(each.node.text for each in leaves), context[0], "", "literal")
    return Finding(place, "typed", message, fix, tuple(context), literals)
