"""Finds in a chapter's code the literals that its chunks list under `given`."""

from collections.abc import Iterator

from chiffres.base.findings import Finding
from chiffres.parse.blocks import LANGUAGES, Chapter, Chunk, Declared
from chiffres.parse.code.literals import Literals, UncertainError, number_in
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.code.statements import Statement, statements_of, tree_of
from chiffres.parse.code.tree import UnreadableError
from chiffres.parse.names import absolute


class ChapterCode:
    """Answers questions about a chapter's chunks. A language is parsed at its first question."""

    def __init__(self, chapter: Chapter, r: RParser) -> None:
        self.chapter, self.r = chapter, r
        self._statements: dict[str, list[Statement]] = {}

    def session(self, language: str) -> list[Chunk]:
        """The chunks of this language that run, in order."""
        chunks = (chunk for chunk in self.chapter.chunks if chunk.code.language == language)
        return [chunk for chunk in chunks if chunk.options["eval"] and language in LANGUAGES]

    def statements(self, language: str) -> list[Statement]:
        """The top-level statements of this language's session, in order."""
        if language not in self._statements:
            codes = [chunk.code.text for chunk in self.session(language)]
            if language == "r":
                self.r.prepare(codes)
            self._statements[language] = statements_of(codes, language, self.r)
        return self._statements[language]

    def _step(self, chunk: Chunk) -> int:
        """Its position in its session. A chunk that does not run comes after all statements."""
        session = self.session(chunk.code.language)
        return session.index(chunk) if chunk in session else len(session)

    def assigns(self, chunk: Chunk, name: str) -> bool:
        """Whether this chunk assigns the whole of this variable."""
        step = self._step(chunk)
        own = (s for s in self.statements(chunk.code.language) if s.step == step)
        return any(c.name == name and c.is_whole for statement in own for c in statement.changes)

    def literals(self, chunk: Chunk) -> Literals:
        """The search for given values in this chunk."""
        code = chunk.code
        return Literals(code.text, code.language, self._step(chunk), self.statements(code.language))


def find_givens(code: ChapterCode) -> Iterator[Finding]:
    """Fills each chunk's `literals`, and yields a finding for each given that is not certain."""
    for chunk in code.chapter.chunks:
        if not chunk.givens:
            continue
        literals = code.literals(chunk)
        for item in chunk.givens:
            name = absolute(item.name, code.chapter.prefix)
            if not literals.holds(item.expression):
                reason, fix = _why_not_found(item, chunk, code)
                yield Finding(item.place, "value", f"'{name}' is given, but {reason}", fix)
                continue
            try:
                chunk.literals += [(item, each) for each in literals.find(item.expression)]
            except UncertainError as error:
                place = code.session(chunk.code.language)[error.step].code.locate(error.offset)
                yield Finding(place, "value", f"'{name}' is given, but {error.reason}", error.fix)


def _why_not_found(item: Declared, chunk: Chunk, code: ChapterCode) -> tuple[str, str]:
    """Why the chunk has no literal for this item, and how to mend that."""
    if chunk not in code.session(chunk.code.language):
        return "this chunk is not run as Python or R", "give it in a chunk that is"
    try:
        tree_of(chunk.code.text, chunk.code.language, code.r)
    except UnreadableError as error:
        return f"this chunk cannot be read: {error}", ""
    fix = f"write it there, or say which variable holds it: #| given: [{item.name} = variable]"
    if item.place == chunk.place:
        fix += "; or add ': alone' to it in the other tab"
    if number_in(item.expression) is None:
        return f"this chunk gives '{item.expression}' no plain number", fix
    return f"this chunk does not hold {item.expression}", fix
