"""Findings as a compiler prints them, as JSON, or as GitHub annotations."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from chiffres.base.findings import Finding

STYLES = ("text", "full", "json", "github")
# What makes the book say something false comes first, and what only needs a reading last.
RANKS = {"claim": -2, "reversal": -1, "drift": 1}
# The counts that the styles `full` and `json` alone give.
DETAILS = {
    *("quoted results", "percent of them from shown code", "claims that name their language"),
    *("compared in Python and R", "declared different and not compared", "given values"),
}


def say(message: str) -> None:
    """Prints a line of progress, on stderr."""
    print(f"chiffres: {message}", file=sys.stderr, flush=True)


@dataclass
class Report:
    """What a check found. Any finding fails it, and a notice does not."""

    findings: list[Finding] = field(default_factory=list)
    notices: list[Finding] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    # Typed numbers that were there when the book was adopted, and so do not fail.
    frozen: list[Finding] = field(default_factory=list)

    def render(self, style: str = "text") -> str:
        """The whole report, in one of STYLES."""
        findings, notices = in_order(self.findings), in_order(self.notices)
        if style == "json":
            lists = {"findings": list(map(_data, findings)), "notices": list(map(_data, notices))}
            return json.dumps({**lists, "counts": self.counts}, ensure_ascii=False, indent=1)
        counts = dict(self.counts)
        if style != "full":
            findings = causes(findings)
            counts = {name: count for name, count in counts.items() if name not in DETAILS}
            counts["unused values"] = sum(notice.kind == "unused" for notice in notices)
        if style == "github":
            lines = [_annotation("notice", notice) for notice in notices]
            lines += (_annotation("error", finding) for finding in findings)
        else:
            shown = (notice for notice in notices if style == "full" or notice.kind != "unused")
            lines = [*as_lines(findings), *(f"notice: {n.message} ({n.place})" for n in shown)]
        verdict = _counted(len(findings), "findings") if findings else "no findings"
        listed = ", ".join(_counted(count, name) for name, count in counts.items() if count)
        lines.append(f"chiffres: {verdict} ({listed})" if listed else f"chiffres: {verdict}")
        return "\n".join(lines)


def _counted(count: int, name: str) -> str:
    singular = re.sub(r"^((?:\w+ )?\w+)s\b", r"\1", name).replace("name their", "names its")
    return f"{count} {singular if count == 1 else name}"


def in_order(findings: list[Finding]) -> list[Finding]:
    """Each finding once: by the rank of its kind, then by priority, then by place."""
    return sorted(set(findings), key=lambda f: (RANKS.get(f.kind, 0), -f.priority, f))


def causes(findings: list[Finding]) -> list[Finding]:
    """The findings that do not follow from another, or all of them if each one does."""
    return [finding for finding in findings if not finding.follows] or findings


def _details(finding: Finding) -> list[str]:
    first, *rest = finding.message.strip().split("\n")
    fix = [f"fix: {finding.fix}"] if finding.fix else []
    return [first, *rest, *(f"| {line}" for line in finding.context), *fix]


def as_lines(findings: list[Finding]) -> Iterator[str]:
    """The text of each finding. Neighbours that have one fix give it once, after the last."""
    for finding, following in zip_longest(findings, findings[1:]):
        is_shared = following and following.fix == finding.fix
        details = _details(replace(finding, fix="") if is_shared else finding)
        yield f"{finding.place}: " + "\n    ".join(details)


def _data(finding: Finding) -> dict[str, object]:
    details = {"kind": finding.kind, "message": finding.message, "fix": finding.fix}
    others = {"context": finding.context, "keys": finding.keys, "follows": finding.follows}
    return {**vars(finding.place), **details, **others}


def _annotation(level: str, finding: Finding) -> str:
    def escaped(text: str, characters: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in characters else c for c in text)

    file, message = (
        escaped(finding.place.file, "%\r\n:,"),
        escaped("\n".join(_details(finding)), "%\r\n"),
    )
    where = f"file={file},line={finding.place.line},col={finding.place.col}"
    return f"::{level} {where},title={finding.kind}::{message}"
