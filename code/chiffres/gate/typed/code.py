"""Typed numbers in code: in a shown comment, in text that is shown, or standing for a result."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from chiffres.base.findings import Finding, Typed
from chiffres.gate.typed.flow import PRINTS, Leaf, Use, is_drawn_text
from chiffres.gate.typed.prose import typed_spans
from chiffres.gate.typed.verdict import misleading_numbers, shown_strings
from chiffres.parse.blocks import Code
from chiffres.parse.code.tokens import Token, tokenize
from chiffres.parse.code.tree import Node
from chiffres.parse.markup import VALUE, Passage

FACT_COMMENT = re.compile(r"\bfact: *\S")
# Calls that pass their arguments through, without computing anything from data.
WRAPPERS = {"", "c", "paste", "paste0", "sprintf", "str", "format", "round", "float", "int"}
WRAPPERS |= {"abs", "Fraction", "Decimal", "float64", "numeric", "double", "integer", "signif"}
# Digits that no reader sees: in a format such as %.2f or an escape, and in a field such as {0}.
PLACEHOLDER = re.compile(
    r"%[-+ #0]*[\d.]*[sdfgei]\b|^[<>^+,]*\d*\.\d[fge]$"
    r"|\\(?:033|x1b)\[[\d;]*m|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|n)"
)
# A field that `format` or `glue` fills, but not LaTeX's braces, as in x^{2}.
FIELD = re.compile(r"\{\w*:[^{}]*\}|(?<![\^_}a-z])\{(?!,\})(?:[^{}]|\{[^{}]*\})*\}")
# A field of an f-string, unless it holds a typed number, as {0.886} does.
F_STRING_FIELD = re.compile(r"\{(?!\s*-?[\d.]+\s*[:}]|fmt\(-?[\d.]+,)(?:[^{}]|\{[^{}]*\})*\}")
# What is not prose in a comment: k=3, f(3), x[3], or the mark of a code annotation.
CODE_LIKE = re.compile(r"\w+=[\w.]+|\w+\([^()]*\)|\w+\[[^\[\]]*\]|^#\s*<\d+>")


def _printed_strings(node: Node, is_shown: bool = False) -> Iterator[Node]:
    """The strings that are written inside a call which prints them or draws them as a label."""
    if node.kind == "string" and is_shown:
        yield node
    for child in node.children:
        yield from _printed_strings(child, _shows_child(node, child, is_shown))


def _shows_child(node: Node, child: Node, is_shown: bool) -> bool:
    """Whether the reader sees the child's text. `is_shown` says whether they see the node's."""
    is_first = child is node.children[0]
    if node.kind == "part":
        return is_shown and is_first
    name = node.text.rpartition(".")[2]
    if node.kind != "call" or name in WRAPPERS or (is_first and node.text.startswith(".")):
        return is_shown
    is_printed = not child.key and bool(PRINTS.fullmatch(name))
    return name != "fmt" and (is_printed or is_drawn_text(name, child.key))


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
        # The lines that end with a comment such as `# fact: its source`.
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
        """The finding on this number, or none if a mark covers it."""
        if not self._is_marked(code, offset):
            message, context = f"typed number '{typed}' in {where}", (_line(code, offset),)
            number = _in_line(code, offset, typed)
            yield Finding(code.locate(offset), "typed", message, fix, context, number)

    def _numbers(
        self, code: Code, token: Token, *hidden: re.Pattern[str]
    ) -> Iterator[tuple[int, str]]:
        """The offset and the text of each typed number in a token, outside these patterns."""
        text = token.text
        for pattern in hidden:
            text = pattern.sub(lambda match: VALUE * len(match[0]), text)
        # Zero and one name the classes far more often than they report a result.
        for start, end, _ in typed_spans(Passage(text, code.locate, "plain"), self.lang):
            if text[start:end] not in ("0", "1"):
                yield token.start + start, text[start:end]

    def comments(self, code: Code) -> Iterator[Finding]:
        """Numbers in this code's comments."""
        for token in (token for token in self.tokens[code] if token.kind == "comment"):
            for offset, typed in self._numbers(code, token, PLACEHOLDER, CODE_LIKE):
                fix = "let the code print it, or end the comment with 'fact: its source'"
                yield from self._finding(code, offset, typed, "a comment", fix)

    def _shown_string(self, code: Code, token: Token) -> Iterator[Finding]:
        fields = F_STRING_FIELD if "f" in token.prefix else FIELD
        for offset, typed in self._numbers(code, token, PLACEHOLDER, fields):
            fix = "build the text with fmt(value, 'pct1'), or add '# fact: its source' to the line"
            yield from self._finding(code, offset, typed, "text that is shown", fix)

    def _in_string_node(self, code: Code, node: Node) -> Iterator[Finding]:
        # Python joins strings that follow each other, so a node may hold several.
        for token in tokenize(node.text):
            if token.kind == "string":
                yield from self._shown_string(code, replace(token, start=node.start + token.start))

    def shown_text(self, code: Code, tree: Node) -> Iterator[Finding]:
        """Numbers in the strings that this code passes to a call that prints or draws them."""
        for node in _printed_strings(tree):
            yield from self._in_string_node(code, node)

    def drawn_text(self, code: Code, drawn: set[str]) -> Iterator[Finding]:
        """Numbers in this code's strings that are among the texts `drawn` in a figure."""
        for token in (token for token in self.tokens[code] if token.kind == "string"):
            fields = F_STRING_FIELD if "f" in token.prefix else FIELD
            pieces = fields.split(token.text.replace("\\n", "\n"))
            # A bare number would match the ticks of an axis.
            worded = [p for p in pieces if re.search(r"\d", p) and re.search(r"[^\d.,\s-]", p)]
            if any(piece in text for piece in worded for text in drawn):
                yield from self._shown_string(code, token)

    def literals(self, use: Use, shown: Container[Code]) -> Iterator[Finding]:
        """Literals that this use makes look like results. `shown` is the code that readers see."""
        if self._is_marked(use.code, use.start):
            return
        for leaf in shown_strings(use, shown):
            yield from self._in_string_node(leaf.code, leaf.node)
        leaves = misleading_numbers(use, shown)
        if leaves := [leaf for leaf in leaves if not self._is_marked(leaf.code, leaf.node.start)]:
            yield _literal_as_result(use, leaves)


def _literal_as_result(use: Use, leaves: list[Leaf]) -> Finding:
    leaf = leaves[0]
    place, origin = use.code.locate(use.start), leaf.code.locate(leaf.node.start)
    message = f"a literal is {use.verb} as a result"
    fix = "compute it, or list it under '#| given:'"
    if use.verb == "inline":
        message = "this inline code is a typed number"
    elif use.verb not in ("recorded", "formatted"):
        fix = 'compute it, show its code, or put the chunk in ::: {.example reason="…"}'
    line = _line(use.code, use.start)
    context = [use.code.option or line]
    if (origin.file, origin.line) != (place.file, place.line):
        context.append(f"typed at {origin}: {_line(leaf.code, leaf.node.start)}")
    literals = Typed(", ".join(each.node.text for each in leaves), line, "", "literal")
    return Finding(place, "typed", message, fix, tuple(context), literals)
