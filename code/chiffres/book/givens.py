"""Given values: inputs that stand as literals in the code, and may be stated in a front matter."""

import re
from collections.abc import Collection, Iterator

from chiffres.base.findings import Finding, Place
from chiffres.base.text import with_edits
from chiffres.book.values import GIVEN, Value
from chiffres.parse.blocks import Chapter, Chunk
from chiffres.parse.names import absolute
from chiffres.run.units import takes_parameters


def givens_of(chapter: Chapter, parameters: Collection[str]) -> Iterator[Value | Finding]:
    """Each given value of the chapter, or a finding in its place.

    `parameters` are the names that `-P` sets in this command.
    """
    for chunk in chapter.chunks:
        for item, literal in chunk.literals:
            name, place = absolute(item.name, chapter.prefix), chunk.code.locate(literal.start)
            if not chunk.options["eval"]:
                message = f"'{name}' is given, but this page's options do not run this chunk"
                yield Finding(item.place, "value", message, "give it in a chunk that is run")
            elif takes_parameters(chunk) and item.expression in parameters:
                message = f"'{name}' is given, but -P replaces '{item.expression}'"
                yield Finding(place, "value", message, "quote a parameter with inline code")
            else:
                name += literal.member
                yield Value(
                    name, literal.value, GIVEN, place, chapter.name, chunk=chunk, format=item.format
                )
    for name, number, place in chapter.givens:
        yield _stated(absolute(name, chapter.prefix), number, place, chapter)


def _stated(name: str, number: str, place: Place, chapter: Chapter) -> Value | Finding:
    if re.fullmatch(r"[-+]?\d[\d_]{0,30}(?<!_)", number):
        return Value(name, int(number.replace("_", "")), GIVEN, place, chapter.name)
    if re.fullmatch(r"[-+]?\d{0,30}\.?\d+(e[-+]?\d\d?)?", number, re.IGNORECASE):
        return Value(name, float(number), GIVEN, place, chapter.name)
    message = f"the given value '{name}' must be a finite number, not {number!r}"
    return Finding(place, "value", message, "write it as 50 or 0.3")


def masked(chunk: Chunk) -> str:
    """The chunk's code with each given literal replaced by an unknown name of the same length.

    The check for typed numbers reads this text, and so takes a given for a computed value.
    """
    edits = ((each.start, each.end, "G" * (each.end - each.start)) for _, each in chunk.literals)
    return with_edits(chunk.code.text, edits)
