"""Given values: inputs that stand as literals in the code, and may be stated in a front matter."""

import re
from collections.abc import Iterator

from chiffres.base.findings import Finding, Place
from chiffres.book.values import GIVEN, Value
from chiffres.parse.blocks import Chapter, Chunk, Declared
from chiffres.parse.code.bindings import NUMBER, assigns, literals_of, without_comments
from chiffres.parse.names import absolute


def givens_of(chapter: Chapter) -> Iterator[Value | Finding]:
    for chunk in chapter.chunks:
        for item in chunk.givens:
            yield from _in_code(item, chunk, chapter)
    for name, number, place in chapter.givens:
        yield _stated(absolute(name, chapter.prefix), number, place, chapter)


def _stated(name: str, number: str, place: Place, chapter: Chapter) -> Value | Finding:
    if re.fullmatch(r"[-+]?\d[\d_]{0,30}(?<!_)", number):
        return Value(name, int(number.replace("_", "")), GIVEN, place, chapter.name)
    if re.fullmatch(r"[-+]?\d{0,30}\.?\d+(e[-+]?\d\d?)?", number, re.IGNORECASE):
        return Value(name, float(number), GIVEN, place, chapter.name)
    message = f"the given value '{name}' must be a finite number, not {number!r}"
    return Finding(place, "value", message, "write it as 50 or 0.3")


def _in_code(item: Declared, chunk: Chunk, chapter: Chapter) -> Iterator[Value | Finding]:
    name, sought, code = absolute(item.name, chapter.prefix), item.expression, chunk.code
    found, is_number = literals_of(code.text, sought), re.fullmatch(NUMBER, sought)
    if not found:
        lack = f"does not hold {sought}" if is_number else f"gives '{sought}' no plain number"
        fix = f"write it there, or say which variable holds it: #| given: [{item.name} = variable]"
        if item.place == chunk.place:
            fix += "; or add ': alone' to it in the other tab"
        yield Finding(item.place, "value", f"'{name}' is given, but this chunk {lack}", fix)
    elif is_number and found[1:]:
        message = f"{sought} stands {len(found)} times in this chunk: which one is '{name}'?"
        yield Finding(item.place, "value", message, "put it in a variable, and give that")
    elif assigns(code.text, sought) and not _is_read(sought, code.language, chapter):
        message = f"no code reads '{sought}', so the given value '{name}' is only a typed number"
        yield Finding(code.locate(found[0][0].start), "value", message, "use it, or mark a fact")
    for literal in (literal for literals in found for literal in literals):
        place = code.locate(literal.start)
        yield Value(
            name + literal.member,
            literal.value,
            GIVEN,
            place,
            chapter.name,
            chunk=chunk,
            format=item.format,
        )


def _is_read(variable: str, language: str, chapter: Chapter) -> bool:
    codes = (chunk.code.text for chunk in chapter.chunks if chunk.code.language == language)
    word = rf"(?<!\w){re.escape(variable)}(?!\w)"
    return len(re.findall(word, without_comments("\n".join(codes)))) > 1


def masked(chunk: Chunk) -> str:
    """The chunk's code with an unknown name for each given, which so counts as computed."""
    text = chunk.code.text
    for item in chunk.givens:
        for literals in literals_of(chunk.code.text, item.expression):
            for _, _, start, end in literals:
                text = text[:start] + "G" * (end - start) + text[end:]
    return text
