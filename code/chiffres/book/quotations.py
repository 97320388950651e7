"""Joins a quote to its value, and writes that value with the escapes that its place needs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from chiffres.base.findings import BookError, suggestion
from chiffres.base.formats import MINUS, STOCK, default_format, display, inline_format
from chiffres.base.text import PUNCTUATION, markdown_text
from chiffres.book.expressions import evaluate
from chiffres.book.origins import ranges
from chiffres.book.values import Value, Values
from chiffres.kernel.recording import scalar
from chiffres.parse.blocks import LANGUAGES
from chiffres.parse.markup import Quote

# A number that stock writes with no Markdown in it.
PLAIN_NUMBER = re.compile(r"[\w.,()+-]+")
# The parts of an origin that hold line numbers. render/origins.py writes them after the render.
LINE_ATTRIBUTES = ("source", "line", "twin-source", "twin-line")
GRID_TABLE = re.compile(r"^\+[-=:]{3}", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Quotation:
    """A quote with the value that it shows.

    for quotation in book.quotations.values():
        print(quotation.quote.place, quotation.value.name, quotation.text)
    """

    quote: Quote
    value: Value
    # The format, and the value in that format.
    spec: str
    text: str
    # The other language's value of the same name.
    twin: Value | None = None
    # The language whose value was asked for, if one was.
    pin: str = ""
    # What a reader who chose R sees in its place, if the whole sentence can switch to R.
    in_r: "Quotation | None" = None
    differs_in_r: bool = False
    # Whether the page keeps to the displayed text, by the setting `hide-unrounded`.
    hides_unrounded: bool = False

    @property
    def key(self) -> str:
        """Its name in the lock and on the page: the value's name, its format and any language."""
        spec = "auto" if self.quote.language else self.spec
        return f"{self.value.name} {spec} {self.pin}".rstrip()

    @property
    def readings(self) -> tuple["Quotation", ...]:
        """Itself, then what a reader who chose R sees in its place, if that is set."""
        return (self, self.in_r) if self.in_r else (self,)

    @property
    def origin(self) -> dict[str, str]:
        """Its `data-` attributes on the page, as {"key": …, "source": "a.qmd:12-14", …}."""
        value, twin = self.value, self.twin
        data = {"key": self.key, "exact": str(value.value), "origin": value.origin}
        data |= _source_of(value)
        if twin:
            data["twin"] = str(twin.value)
            data |= {f"twin-{name}": text for name, text in _source_of(twin).items()}
        if reason := value.differs or (twin and twin.differs):
            data["differs"] = reason
        if self.differs_in_r:
            data["whose"] = "python"
            if self.in_r:
                data["r"] = self.in_r.text
        if self.hides_unrounded:
            return {name: text for name, text in data.items() if name not in ("exact", "twin")}
        return data

    @property
    def locked(self) -> str:
        """Its text on one line, as the lock stores it."""
        return " ".join(filter(None, self.text.split("\n"))).strip(" ")

    @property
    def is_code_output(self) -> bool:
        """Whether it is written unescaped: inline code's Markdown, or its text in math or code."""
        is_text = self.spec == STOCK or bool(
            self.quote.language and isinstance(self.value.value, str)
        )
        return self.value.is_markdown or (is_text and self.quote.context in ("code", "math"))


def _source_of(value: Value) -> dict[str, str]:
    source = value.source
    data = {"source": str(source)}
    if (chunk := source.chunk) and chunk.shown and chunk.label:
        data["line"] = f"{value.chapter}#{chunk.label}:{ranges(source.chunk_lines)}"
    return data


def _value_of(quote: Quote, values: Values, language: str) -> Value | None:
    """The value of a quote's name or arithmetic, in this language if one is given.

    An operand that the language lacks keeps its only value. None if the language has no operand.
    """
    text = " ".join(quote.terms)
    if quote.names == [text]:
        return values.get(text, language)
    found = {n: v for n in quote.names if (v := values.get(n, language) or values.get(n))}
    operands = tuple(found.values())
    if language and language not in {value.origin for value in operands}:
        return None
    number = scalar(evaluate(text, lambda name: found[name].value))
    first = min(operands, key=lambda v: (v.origin != (language or "python"), not v.is_computed))
    differs = next((value.differs for value in operands if value.differs), "")
    is_shown = all(value.source.is_shown for value in operands if value.is_computed)
    source = first.source._replace(is_shown=is_shown)
    return replace(first, name=text, value=number, differs=differs, computed_at=source)


def _as_stock(value: Value) -> Value:
    """A number from inline code, with the other formats' texts where stock's differ."""
    texts = value.stock_texts
    others = tuple((rank, text) for rank, text in enumerate(texts) if text != texts[0])
    return replace(value, by_format=others, is_markdown=not all(map(PLAIN_NUMBER.fullmatch, texts)))


def resolve(
    quote: Quote,
    values: Values,
    lang: str,
    reading: str = "",
    settings: Mapping[str, Any] | None = None,
) -> Quotation:
    """The quote's value and text. Raises `BookError` if it is unknown or cannot be shown there.

    `lang` is the book's human language. `reading` asks for Python's or R's value.
    `settings` are the project's.
    """
    settings = settings or {}

    def refuse(message: str, fix: str = "") -> BookError:
        return BookError(quote.place, message, fix, "value", quote.sentence)

    terms, rest = quote.terms, quote.words[len(quote.terms) :]
    specs = [word for word in rest if word not in LANGUAGES]
    languages = [word for word in rest if word in LANGUAGES]
    if not quote.language and (not quote.names or len(specs) > 1 or len(languages) > 1):
        raise refuse("cannot read this quote", "write {{< val name format >}}")
    for name in quote.names:
        if why := values.why_missing(name, "".join(languages) or reading):
            raise refuse(why, "compute it, or name a language that has it, or do not quote it")
    if unknown := [name for name in quote.names if name not in values.by_name]:
        fix = "list it under '#| record:' in the chunk that computes it, or under '#| given:'"
        raise refuse(f"unknown value '{unknown[0]}'{suggestion(unknown[0], values.by_name)}", fix)
    pin, name, twin = "".join(languages) or reading, " ".join(terms) or quote.expression, None
    try:
        if quote.language:
            value = values.inline[quote]
            specs, name = [inline_format(value.value, quote.expression)], value.name
            if value.stock_texts and not settings.get("format-inline"):
                value, specs = _as_stock(value), [STOCK]
        elif found := _value_of(quote, values, pin):
            value, other = found, "python" if found.origin == "r" else "r"
            twin = _value_of(quote, values, other) if value.is_computed else None
        else:
            raise refuse(f"'{name}' is not recorded in {pin}")
        usual = values.usual_format(name)
        spec = specs[0] if specs else usual or default_format(value.value, value.name)
        is_stock = quote.language and spec == STOCK
        text = value.stock_texts[0] if is_stock else display(value.value, spec, lang)
    except ValueError as error:
        raise refuse(f"cannot show '{name}': {error}") from None
    unsafe = isinstance(value.value, str) and re.search(r"[^\w .,;:!?()/'’+=*-]", text)
    if unsafe and not quote.language and quote.context in ("code", "math"):
        raise refuse(f"'{value.name}' holds '{unsafe[0]}', which would not stay text here")
    source = quote.passage.text
    if GRID_TABLE.search(source, source.rfind("\n\n", 0, quote.start) + 1, quote.start):
        raise refuse("a value would break the columns of a grid table", "use a pipe table")
    hides_unrounded = settings.get("hide-unrounded", False)
    return Quotation(quote, value, spec, text, twin, pin, hides_unrounded=hides_unrounded)


def attribute_text(text: str) -> str:
    """The text escaped with entities, which mean the same to Pandoc and to HTML."""
    # Quarto expands shortcodes in attributes even after decoding them; the joiner is invisible.
    text = text.replace("{{<", "{{\u2060<")
    return re.sub(r"""["'&<>{}\[\]\\|`$\n]""", lambda match: f"&#{ord(match[0])};", text)


def _math(text: str) -> str:
    # In \text, the decimal comma is neither lost nor followed by a space.
    parts = re.split(r"[\u202f\xa0]", text.removeprefix(MINUS))
    words = (r"\text{" + re.sub(r"[%_$]", r"\\\g<0>", part) + "}" for part in parts)
    sign = "-" if text.startswith(MINUS) else ""
    return "{" + sign + r"\,".join(words) + "}"


def _origin(quotation: Quotation) -> str:
    pairs = (pair for pair in quotation.origin.items() if pair[0] not in LINE_ATTRIBUTES)
    return " ".join(f'data-{name}="{attribute_text(text)}"' for name, text in pairs)


def written(quotation: Quotation) -> str:
    """The markup that replaces the quote in the page's source.

    In prose, that is `[79,8 %]{.chiffre data-key="…" …}`; in a heading, the bare text.
    """
    text = quotation.text
    if quotation.is_code_output:
        return text
    match quotation.quote.context:
        case "markdown":
            # After "!" or "]" a bracket would open an image or a link; the joiner is invisible.
            quote = quotation.quote
            before = quote.passage.text[max(0, quote.start - 1) : quote.start]
            guard = "\u2060" if before in ("!", "]", "^") else ""
            return f"{guard}[{markdown_text(text)}]{{.chiffre {_origin(quotation)}}}"
        case "html":
            return f'<span class="chiffre" {_origin(quotation)}>{attribute_text(text)}</span>'
        case "heading":
            return markdown_text(text)
        case "math":
            return _math(text)
        case "title":
            return attribute_text(markdown_text(text))
        case "attribute":
            return attribute_text(text)
        case "typst":
            return PUNCTUATION.sub(lambda match: f"\\u{{{ord(match[0]):x}}}", text)
        case "code" | "plain":
            return text
