"""What the `.fact` and `.example` marks of a chapter cover."""

from collections import defaultdict

from chiffres.base.findings import Finding
from chiffres.gate.typed.numerals import Span
from chiffres.gate.typed.prose import marked_spans
from chiffres.parse.blocks import Chapter, Chunk, Code, Metadata
from chiffres.parse.divs import Item, with_fences
from chiffres.parse.markup import Located, Passage


class MarkedBlocks:
    """The prose, captions and code that stand in a `.fact` or `.example` div, at any depth.

    `findings` has one for each such div that is never closed.
    """

    def __init__(self, chapter: Chapter) -> None:
        self.spans: defaultdict[Passage, list[Span]] = defaultdict(list)
        self.codes: set[Code] = set()
        self.findings: list[Finding] = []
        marks = {(mark.passage, mark.start): mark for mark in chapter.marks if mark.block}
        items = list(with_fences(chapter)) if marks else []
        # An unclosed div is a finding, or it would turn the check off for the rest of the chapter.
        unclosed = items[-1][1] if items else ()
        for fence in unclosed:
            if mark := marks.pop((fence.passage, fence.start), None):
                message = f"this .{mark.kind} block is never closed"
                self.findings.append(Finding(mark.place, "typed", message, "end it with :::"))
        for item, fences in items:
            if any((fence.passage, fence.start) in marks for fence in fences):
                self._add(item)

    def _add(self, item: Item) -> None:
        if isinstance(item, Metadata):
            return
        if isinstance(item, Located):
            self.spans[item.passage].append((item.start, item.end))
            return
        self.codes.add(item.code)
        passages = item.captions.values() if isinstance(item, Chunk) else [item.passage]
        for passage in passages:
            self.spans[passage].append((0, len(passage.text)))

    def covers(self, located: Located) -> bool:
        """Whether this text starts in a marked div or in a marked span."""
        spans = [*marked_spans(located.passage), *self.spans[located.passage]]
        return any(start <= located.start < end for start, end in spans)
