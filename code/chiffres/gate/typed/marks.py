"""What the `.fact` and `.example` marks of a chapter cover."""

from collections import defaultdict

from chiffres.base.findings import Finding
from chiffres.gate.typed.listings import shown_in
from chiffres.gate.typed.numerals import Span
from chiffres.parse.blocks import Chapter, Chunk, Code, Listing, Metadata
from chiffres.parse.divs import Item, with_fences
from chiffres.parse.markup import Located, Passage


class MarkedBlocks:
    """The prose, captions and code that stand in a marked div, at any depth."""

    def __init__(self, chapter: Chapter) -> None:
        self.spans: defaultdict[Passage, list[Span]] = defaultdict(list)
        self.codes: set[Code] = set()
        self.findings: list[Finding] = []
        marks = {(p, m.start): m for p in chapter.passages for m in p.marks if m.block}
        items = list(with_fences(chapter)) if marks else []
        # An unclosed div is a finding, or it would turn the check off for the rest of the chapter.
        unclosed = items[-1][1] if items else ()
        for fence in unclosed:
            if mark := marks.pop((fence.passage, fence.start), None):
                message = f"this .{mark.kind} block is never closed"
                self.findings.append(Finding(mark.place, "typed", message, "end it with :::"))
        for item, fences in items:
            if any((fence.passage, fence.start) in marks for fence in fences):
                self._cover(item)

    def _cover(self, item: Item) -> None:
        if isinstance(item, Metadata):
            return
        if isinstance(item, Located):
            self.spans[item.passage].append((item.start, item.end))
            return
        self.codes.add(item.code)
        passages = item.captions.values() if isinstance(item, Chunk) else [item.passage]
        for passage in passages:
            self.spans[passage].append((0, len(passage.text)))


def prose_of(chapter: Chapter, blocks: MarkedBlocks) -> list[tuple[Passage, list[Span]]]:
    """Each passage that is read as prose, with what marked divs cover of it."""
    listings = {block.passage: block for block in chapter.blocks if isinstance(block, Listing)}
    prose = []
    for passage in chapter.passages:
        if listing := listings.get(passage):
            for part in shown_in(listing):
                is_marked = listing.code in blocks.codes
                prose.append((part, [(0, len(part.text))] if is_marked else []))
        else:
            prose.append((passage, blocks.spans[passage]))
    return prose
