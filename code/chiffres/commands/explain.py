"""Where a value comes from, and where it goes."""

from collections.abc import Iterator

from chiffres.base.findings import BookError, Place, suggestion
from chiffres.book.contents import Book


def explain(name: str, book: Book) -> Iterator[str]:
    """The lines that `chiffres explain` prints. Raises BookError if no value has this name."""
    values = [*book.values.by_name.get(name, {}).values()]
    values += [
        value
        for quote, value in book.values.inline.items()
        if name in (quote.expression, value.name)
    ]
    if not values:
        message = f"unknown value '{name}'{suggestion(name, book.values.by_name)}"
        raise BookError(Place(book.project.config_file), message, kind="value")
    for value in values:
        tolerance = f", tolerance {value.tolerance}" if value.tolerance else ""
        reason = f", not compared: {value.differs}" if value.differs else ""
        yield f"{value.name} = {value.value} ({value.origin}{tolerance}{reason})"
        source, chunk = value.source, value.source.chunk
        label = f", in the chunk {chunk.label}" if chunk and chunk.label else ""
        yield f"  made at {source}{label}"
        if chunk:
            for number, line in enumerate(chunk.code.text.split("\n"), 1):
                yield f"  {'>' if number in source.chunk_lines else ' '} | {line}"
    for quote, quotation in book.quotations.items():
        if quotation.value in values or name in quote.names:
            yield f"quoted as {quotation.text} at {quote.place}\n    | {quote.sentence}"
    for mark in book.marks:
        if name in mark.names:
            yield f"claimed at {mark.place}\n    | {mark.sentence}"
