"""What a stretch of prose holds: quoted values, marks, references, and what a reader sees."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from chiffres.base.findings import Place
from chiffres.parse.names import NAME, names_a_score, names_in
from chiffres.parse.typeset import instructions

# Where a quote stands decides how its value has to be written.
Context = Literal[
    "markdown", "heading", "math", "code", "html", "typst", "plain", "title", "attribute"
]

# In `Passage.visible`, HIDDEN replaces each character of markup, and VALUE each one of a quote.
HIDDEN = "\x00"
VALUE = "\ue000"
# The marks under which a number may be typed.
COVERING_MARKS = ("fact", "example")

QUOTE = re.compile(r"(?<!\{)\{\{<\s*val(?:\s+([^<>{}]{0,300}?))?\s*>\}\}")
# Matches two words of a quote if the second is still part of its arithmetic. "+pct1" is a format.
ARITHMETIC_CONTINUES = re.compile(r"[-+*/(,] | [-*/)]| \+(?![a-z])")
# Any shortcode. The first group holds one that is escaped with a third pair of braces.
SHORTCODE = re.compile(r"\{(\{\{<[^<>]{0,500}>\}\})\}|\{\{<[^<>]{0,500}>\}\}")
VARIABLE = re.compile(r"\{\{<\s*(var|meta)\s+(\S+)\s*>\}\}")
# A quote or a mark with a slip in its syntax, as `{{val x}}` or `[words]{claim}`.
MISSPELT = re.compile(
    r"\{\{<?\s*(?i:val(?:ue|eur)?)\s|(?<=\])\{\s*(?:claim|fact|example|varies)\b"
    r"|(?<=\])\{[^{}\n]{0,40}\bif\s*=",
)
CODE_SPAN = (
    r"(?<![`\\])(?P<ticks>`+)(?!`)(?P<code>(?:[^\n]|\n(?!\s*\n)){1,1000}?)(?<!`)(?P=ticks)(?!`)"
)
# A comment may hold up to eight more `<!--`. Without a limit, unclosed ones take quadratic time.
COMMENT_TEXT = r"(?:[^<-]++|-(?!->)|<(?!!--))*+"
COMMENT = rf"<!--{COMMENT_TEXT}(?:<{COMMENT_TEXT}){{0,8}}+-->"
DIV_FENCE = r"[ \t>]*+(?:(?:[-*+]|\d+[.)]) +)?:{3,}+[ \t]*+"
INLINE_CODE = re.compile(r"(?=(?<!`)`(?:\{(python|r)\}|r)\s+([^`\s][^`]{0,1000}+)`)")
STRING = r"""(?:"(?:[^"\\]|\\.){0,2000}+"|'(?:[^'\\]|\\.){0,2000}+')"""
PAIR = rf"""[.#][\w:.-]++|[\w:.-]++=(?:{STRING}|[^\s{{}}"']++)|=\w++|-"""
# As for Pandoc, an attribute starts with a letter: "x<y et 79 z>t" is prose.
TAG = (
    r"</?[A-Za-z][\w:-]*+"
    r"""(?:\s++[^\W\d][\w:.-]*+(?:\s*=\s*(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))?)*+\s*/?>"""
)
ANY_HTML = (
    rf"(?P<comment>{COMMENT}|<(?P<unseen>script|style)\b"
    rf"(?:[^<]++|<(?!/?(?P=unseen)\b))*+</(?P=unseen)>)|(?P<tag>{TAG})"
)
ADDRESS = r"(?P<address><?\b(?:https?://|www\.|doi:|arXiv:|mailto:|10\.\d{4,}/)"
ADDRESS += r"(?:[^\s<>\]()]|\([^\s()]*+\))++>?)"
ENTITY = r"(?P<entity>&#?\w{1,10};)"
# Pandoc takes bare numbers after a citation for pages. Any other suffix is prose.
PAGES = r"[1-9]\d{0,3}(?:(?:, |-{1,2}|–)\d{1,4}){0,9}"
HTML_TOKEN = re.compile("|".join([ANY_HTML, ADDRESS, ENTITY]))
CODE_OR_COMMENT = re.compile(f"{COMMENT}|{CODE_SPAN}")
# All the inline markup that is not plain words. `_Reader.read_token` acts on the groups' names.
TOKEN = re.compile(
    "|".join(
        [
            r"(?P<escape>\\[^\w\s])",
            ANY_HTML,
            rf"{CODE_SPAN}(?:\{{=(?P<raw>\w+)\}})?",
            r"(?P<math>\$\$(?:[^$]|\\\$){1,5000}?\$\$"
            r"|\$(?!\s)(?:[^$\\\n]|\\.|\n(?!\s*\n)){1,1000}+(?<!\s)\$(?!\d))",
            rf"(?P<attributes>\{{\s*+(?:(?:{PAIR})\s*+)++\}})",
            r"""(?P<target>(?<=\])\((?:<[^<>\n]*+>|(?:[^\s()]| (?!["'])|\([^\s()]*+\))*+)"""
            rf"(?:\s+(?P<tip>{STRING}))?\))",
            r"(?P<label>\[\^[^\]\s]{1,100}\]|^ {0,3}\[[^\]\n]{1,100}\]: +\S++"
            r"|(?<=\])\[(?P<link>[\w -]{1,100})\](?![({]))",
            ADDRESS,
            r"(?P<path>(?<![\w./-])(?:[\w.-]{1,80}+/){1,20}[\w-]{1,80}+\.[a-zA-Z]\w{0,6}\b)",
            r"(?P<layout>^ *:{3,} *[\w-]++ *$|\\[hv]space\*?\{[^{}]*\})",
            r"(?P<email>(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++\.[\w.-]++)",
            r"(?<!\w)@(?P<reference>\w++(?:[:.#/-]\w++)*+)"
            rf"(?:,\s*{PAGES}(?=\]|;\s*-?@)| \[{PAGES}\](?![({{]))?",
            ENTITY,
        ]
    ),
    re.MULTILINE,
)
ATTRIBUTE = re.compile(rf"""([.#])([\w:.-]+)|([\w:.-]+)\s*=\s*({STRING}|[^\s{{}}"'>]+)""")
# The attributes whose value a reader sees, in Markdown and then in an HTML tag.
SHOWN_ATTRIBUTES: dict[str, Context] = {
    **dict.fromkeys(("title", "fig-cap", "tbl-cap", "lst-cap", "name"), "title"),
    **dict.fromkeys(("fig-alt", "alt", "aria-label", "filename"), "attribute"),
}
SHOWN_IN_TAGS = ("alt", "title", "aria-label", "placeholder")
# Quarto reads this line itself, for the navigation, and would take a span for its attributes.
CHAPTER_TITLE = re.compile(r"^# .*", re.MULTILINE)
# Matches the start of a line if braces that follow it hold attributes, and not prose.
TAKES_ATTRIBUTES = re.compile(r"^[\s>]*(?:[#:`~]|Table:)|[\])`$] ?\Z")
# In backticks, `n_estimators=100` and `-1` are code, while `0.886` counts as a typed number.
NUMBER_AS_CODE = re.compile(r"(?![-−]?[01]\Z)[-−+]?\d[\d\s.,/%€]*(?:e-?\d+)?(?:\s[^\W\d]+)?")
# As `auc = 0.886`. With a decimal comma or a percent sign, it cannot be code.
NAMED_NUMBER = re.compile(
    r"(?P<name>[\w .’'-]+?) ?[=:≈] ?[-−]?\d+(?:\.\d+|(?P<prose>,\d+|(?=.*%)))?[ %]*"
)
SENTENCE_END = re.compile(
    r"(?m)[.!?…][»”)*_]*(?:\]\{\.only-\w+\})?(?:\n| (?![a-zà-ÿ]))|\n\s*\n|^ *(?:#|:::).*\n"
    r"|\n(?=\s*(?:[|#:]|[-*] |\d+\. ))"
)
# An excerpt also ends at an abbreviation or a table's row. chiffres.frozen stores the words of
# excerpts, so this pattern must not change.
EXCERPT_END = re.compile(r"[.!?…][»”)*_]*\s|\n\s*\n|\n(?=\s*(?:[|#:]|[-*] ))|[|}]\n")
EXCERPT_REACH = 200


def excerpt_span(text: str, start: int, end: int) -> tuple[int, int]:
    """The offsets of the sentence around this span, cut to `EXCERPT_REACH` characters each side."""
    first = max(0, start - EXCERPT_REACH)
    for match in EXCERPT_END.finditer(text, first, start):
        first = match.end()
    after = EXCERPT_END.search(text, end, end + EXCERPT_REACH)
    return first, after.start() + 1 if after else end + EXCERPT_REACH


@dataclass(eq=False)
class Located:
    """A span of a passage's text.

    print(f"{located.place}: {located.text}, in: {located.sentence}")
    """

    passage: "Passage"
    start: int
    end: int

    @property
    def text(self) -> str:
        """The span as it is written in the source."""
        return self.passage.text[self.start : self.end]

    @property
    def place(self) -> Place:
        """The file, line and column where it starts."""
        return self.passage.locate(self.start)

    @property
    def sentence_span(self) -> tuple[int, int]:
        """The offsets of the whole sentence around it, even if that runs over several lines."""
        text = self.passage.text
        first = max(0, text.rfind("\n\n", 0, self.start))
        for match in SENTENCE_END.finditer(text, first, self.start):
            first = match.end()
        after = SENTENCE_END.search(text, self.end)
        return first, after.start() + 1 if after else len(text)

    @property
    def sentence(self) -> str:
        """The sentence around it, on one line and shortened, for a message."""
        first, last = excerpt_span(self.passage.text, self.start, self.end)
        return " ".join(self.passage.text[first:last].split())


@dataclass(eq=False)
class Quote(Located):
    """`{{< val name format >}}`, or inline code, which then has a language and an expression."""

    context: Context
    words: list[str]
    language: str = ""
    expression: str = ""

    @property
    def terms(self) -> list[str]:
        """The words of its name or of its arithmetic, without its format and language."""
        count = 1
        for pair in pairwise(self.words):
            if not ARITHMETIC_CONTINUES.search(" ".join(pair)):
                break
            count += 1
        return self.words[:count]

    @property
    def names(self) -> list[str]:
        """The names of the values that it reads."""
        text = " ".join(self.terms)
        return [text] if NAME.fullmatch(text) else names_in(text)

    @property
    def varies(self) -> bool:
        """Whether a `.varies` mark leaves it out of the lock."""
        marks = self.passage.marks
        return any(m.kind == "varies" and m.start <= self.start < m.close for m in marks)

    @property
    def is_markdown(self) -> bool:
        """Whether its result is read as Markdown: yes for knitr's `r code`, no for `{r} code`."""
        return self.passage.text.startswith("`r", self.start)


@dataclass(eq=False)
class Mark(Located):
    """`[words]{.claim if="…"}` or `[words]{.fact source="…"}`. `close` is the offset of the `]`.

    A mark on a div's fence has `block` set, and spans its attributes alone.
    """

    kind: str
    close: int
    attributes: dict[str, str]
    block: bool = False

    @property
    def names(self) -> list[str]:
        """The names of the values that its condition uses."""
        return names_in(self.attributes.get("if", ""))


@dataclass(eq=False)
class Bracketed(Located):
    """`[words]{.name}`, with the names of its classes."""

    classes: list[str]


@dataclass(eq=False)
class Reference(Located):
    """A use of a key: `@key`, `[words][key]` or `{{< var key >}}`."""

    key: str


@dataclass(eq=False)
class Passage:
    """A stretch of text. Making one reads the text, and fills the lists below.

    `locate` gives the place in the source of an offset in `text`.
    """

    text: str
    locate: Callable[[int], Place]
    context: Context = "markdown"
    # The languages of its chapter's chunks, which decide what is inline code.
    languages: frozenset[str] = frozenset()
    quotes: list[Quote] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    bracketed: list[Bracketed] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    # `{{< var key >}}` and `{{< meta key >}}`, as "var.key" and "meta.key".
    variables: list[Reference] = field(default_factory=list)
    # What looks like a quote or a mark, and would be published as it stands.
    misspelt: list[Located] = field(default_factory=list)
    # The labels of `[words][label]`, which are shown as they stand unless they are defined.
    links: list[Reference] = field(default_factory=list)
    # The name in each `{#name}`.
    identifiers: list[str] = field(default_factory=list)
    formulas: list[tuple[int, int]] = field(default_factory=list)
    # As long as `text`, with HIDDEN for what is not prose and VALUE for what is computed.
    visible: str = ""

    def __post_init__(self) -> None:
        _Reader(self).read()


def _reads_as_result(code: str) -> bool:
    """Whether this text in backticks is a number or a score, and not code."""
    if named := NAMED_NUMBER.fullmatch(code):
        return named["prose"] is not None or ("." in code and names_a_score(named["name"]))
    return bool(NUMBER_AS_CODE.fullmatch(code))


class _Reader:
    """Fills a passage's lists, and builds its `visible` text."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.visible = list(passage.text)
        # Both by their start. An escaped quote, `{{{< val x >}}}`, is shown and not replaced.
        self.quotes: dict[int, Quote] = {}
        self.escaped: dict[int, Quote] = {}

    def read(self) -> None:
        passage = self.passage
        self.find_quotes()
        # The text without its shortcodes and inline code, which Pandoc never sees.
        self.text = "".join(self.visible)
        self.read_span(0, len(self.text), passage.context)
        passage.quotes = sorted(self.quotes.values(), key=lambda quote: quote.start)
        for title in CHAPTER_TITLE.finditer(self.text):
            for quote in self.quotes_in(*title.span()):
                quote.context = "heading" if quote.context == "markdown" else quote.context
        passage.visible = "".join(self.visible)
        if passage.context == "markdown":
            self.find_misspelt()

    def find_misspelt(self) -> None:
        passage = self.passage
        known = {quote.start for quote in passage.quotes} | {m.close + 1 for m in passage.marks}
        known |= set(self.escaped)
        text = CODE_OR_COMMENT.sub(lambda code: " " * len(code[0]), passage.text)
        for match in MISSPELT.finditer(text):
            if match.start() not in known:
                passage.misspelt.append(Located(passage, *match.span()))

    def hide(self, start: int, end: int, filler: str = HIDDEN) -> None:
        self.visible[start:end] = [c if c == "\n" else filler for c in self.visible[start:end]]

    def find_quotes(self) -> None:
        passage = self.passage
        for match in SHORTCODE.finditer(passage.text):
            self.hide(*match.span())
            group = 1 if match[1] else 0
            if words := QUOTE.fullmatch(match[group]):
                quote = Quote(
                    passage, *match.span(group), passage.context, (words[1] or "").split()
                )
                if group:
                    self.escaped[quote.start] = quote
                else:
                    self.add_quote(quote)
            elif variable := VARIABLE.fullmatch(match[0]):
                key = f"{variable[1]}.{variable[2]}"
                passage.variables.append(Reference(passage, *match.span(), key))
        self.find_inline_code()

    def find_inline_code(self) -> None:
        passage = self.passage
        if not (matches := list(INLINE_CODE.finditer(passage.text))):
            return
        is_listing = passage.context == "code"
        spans = () if is_listing else CODE_OR_COMMENT.finditer(passage.text)
        in_single_ticks = {span.start() for span in spans if span["ticks"] == "`"}
        for match in matches:
            language = match[1] or "r"
            # An engine runs its own language's inline code anywhere, even inside other code.
            nested = is_listing or passage.text[max(0, match.start() - 2) : match.start()] == "` "
            if match.start() in in_single_ticks or (nested and language in passage.languages):
                span = match.start(), match.end(2) + 1
                self.add_quote(Quote(passage, *span, passage.context, [], language, match[2]))

    def add_quote(self, quote: Quote) -> None:
        self.quotes[quote.start] = quote
        self.visible[quote.start : quote.end] = VALUE * (quote.end - quote.start)

    def quotes_in(self, start: int, end: int) -> list[Quote]:
        if VALUE not in self.text[start:end]:
            return []
        return [self.quotes[at] for at in range(start, end) if at in self.quotes]

    def read_span(self, start: int, end: int, context: Context) -> None:
        """Gives this context to the quotes of a span, and hides the markup in it."""
        for quote in self.quotes_in(start, end):
            quote.context = context
        if context == "typst":
            for span in instructions(self.text, start, end):
                self.hide(*span)
        if context in ("code", "typst", "math"):
            return
        for token in (HTML_TOKEN if context == "html" else TOKEN).finditer(self.text, start, end):
            self.read_token(token, context)

    def read_token(self, token: re.Match[str], context: Context) -> None:
        start, end = token.span()
        found = {name for name, text in token.groupdict().items() if text is not None}
        if "escape" in found:
            self.hide(start, start + 1, " ")
            if token[0][1] in "[]":
                self.hide(start, end, " ")
        elif "math" in found:
            self.passage.formulas.append((start, end))
            self.read_span(start, end, "math")
            # In a formula, `{{{< val x >}}}` is a quote inside LaTeX's braces, and not an escape.
            for quote in (self.escaped[at] for at in range(start, end) if at in self.escaped):
                quote.context = "math"
                self.add_quote(quote)
        elif "code" in found:
            self.read_code_span(token)
        elif "attributes" in found:
            line = self.text[self.text.rfind("\n", 0, start) + 1 : start]
            if TAKES_ATTRIBUTES.search(line) or token[0].startswith(("{.", "{#")):
                self.read_attributes(start, end)
        elif "tag" in found:
            self.hide_attributes(start, end, dict.fromkeys(SHOWN_IN_TAGS, "attribute"))
        elif "tip" in found:
            self.hide(start, token.start("tip"))
            self.read_span(*token.span("tip"), "attribute")
        elif "entity" in found:
            character = html.unescape(token[0])[0]
            filler = " " if character.isspace() else HIDDEN
            self.visible[start:end] = character.ljust(end - start, filler)
        else:
            if "reference" in found and context == "markdown":
                self.passage.references.append(
                    Reference(self.passage, start, end, token["reference"])
                )
            if "link" in found:
                self.passage.links.append(Reference(self.passage, start, end, token["link"]))
            for quote in self.quotes_in(start, end):
                if "comment" in found:
                    del self.quotes[quote.start]
                else:
                    quote.context = "attribute"
            self.hide(start, end)

    def read_code_span(self, token: re.Match[str]) -> None:
        start, end = token.span("code")
        self.hide(token.start(), start)
        self.hide(end, token.end())
        raw: Context = "html" if token["raw"] == "html" else "typst" if token["raw"] else "code"
        self.read_span(start, end, raw)
        if raw == "code" and not _reads_as_result(token["code"].strip()):
            self.hide(start, end)

    def hide_attributes(self, start: int, end: int, shown: dict[str, Context]) -> dict[str, str]:
        """Hides a list of attributes, except the values that a reader sees. Returns them all."""
        for quote in self.quotes_in(start, end):
            quote.context = "attribute"
        attributes, position = {}, start
        for pair in ATTRIBUTE.finditer(self.text, start, end):
            if pair[1]:
                attributes[pair[0]] = ""
                continue
            quoted = pair[4][0] in "\"'"
            first, last = pair.start(4) + quoted, pair.end(4) - quoted
            attributes[pair[3]] = re.sub(r"\\([\"'])", r"\1", self.passage.text[first:last])
            if pair[3] in shown:
                self.hide(position, first)
                self.read_span(first, last, shown[pair[3]])
                position = last
        self.hide(position, end)
        return attributes

    def read_attributes(self, start: int, end: int) -> None:
        """Reads a list of attributes in braces, and adds the span and the mark that it makes."""
        attributes = self.hide_attributes(start, end, SHOWN_ATTRIBUTES)
        self.passage.identifiers += [key[1:] for key in attributes if key[0] == "#"]
        if (opening := self.opening_bracket(start - 1)) is not None:
            classes = [key[1:] for key in attributes if key[0] == "."]
            self.passage.bracketed.append(Bracketed(self.passage, opening, end, classes))
        line = self.text[self.text.rfind("\n", 0, start) + 1 : start]
        for kind in ("claim", *COVERING_MARKS, "varies"):
            if f".{kind}" in attributes:
                first, close = (start, start) if opening is None else (opening, start - 1)
                is_block = kind in COVERING_MARKS and bool(re.fullmatch(DIV_FENCE, line))
                mark = Mark(self.passage, first, end, kind, close, attributes, is_block)
                self.passage.marks.append(mark)
                return

    def opening_bracket(self, close: int) -> int | None:
        """The offset of the `[` that matches a `]` at `close`, or None. Formulas do not count."""
        if close < 0 or self.text[close] != "]":
            return None
        depth = 0
        for index in range(close, max(-1, close - 3000), -1):
            character = self.visible[index]
            if character in "[]" and not any(a <= index < b for a, b in self.passage.formulas):
                depth += 1 if character == "]" else -1
                if depth == 0:
                    return index
        return None
