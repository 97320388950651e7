"""Findings as a compiler prints them, as JSON, or as GitHub annotations."""

import json
import re
import sys
from dataclasses import dataclass, field

from chiffres.base.findings import Finding

STYLES = ("text", "json", "github")


def say(message: str) -> None:
    """Prints a line of progress, on stderr."""
    print(f"chiffres: {message}", file=sys.stderr, flush=True)


@dataclass
class Report:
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
        if style == "github":
            lines = [_annotation("notice", notice) for notice in notices]
            lines += (_annotation("error", finding) for finding in findings)
        else:
            lines = [f"notice: {notice.message} ({notice.place})" for notice in notices]
            lines += map(as_text, findings)
        verdict = _counted(len(findings), "findings") if findings else "no findings"
        counts = ", ".join(_counted(count, name) for name, count in self.counts.items() if count)
        lines.append(f"chiffres: {verdict} ({counts})" if counts else f"chiffres: {verdict}")
        return "\n".join(lines)


def _counted(count: int, name: str) -> str:
    singular = re.sub(r"^((?:\w+ )?\w+)s\b", r"\1", name).replace("name their", "names its")
    return f"{count} {singular if count == 1 else name}"


def in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(set(findings), key=lambda finding: (-finding.priority, finding))


def _details(finding: Finding) -> list[str]:
    first, *rest = finding.message.strip().split("\n")
    fix = [f"fix: {finding.fix}"] if finding.fix else []
    return [first, *rest, *(f"| {line}" for line in finding.context), *fix]


def as_text(finding: Finding) -> str:
    return f"{finding.place}: " + "\n    ".join(_details(finding))


def _data(finding: Finding) -> dict[str, object]:
    details = {"kind": finding.kind, "message": finding.message, "fix": finding.fix}
    return {**vars(finding.place), **details, "context": list(finding.context)}


def _annotation(level: str, finding: Finding) -> str:
    def escaped(text: str, characters: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in characters else c for c in text)

    file, message = (
        escaped(finding.place.file, "%\r\n:,"),
        escaped("\n".join(_details(finding)), "%\r\n"),
    )
    where = f"file={file},line={finding.place.line},col={finding.place.col}"
    return f"::{level} {where},title={finding.kind}::{message}"
