"""The phrases, such as "10-fold", whose numbers a project allows wherever they stand."""

import re
from collections.abc import Iterator

from chiffres.base.findings import BookError, Finding, Typed
from chiffres.gate.typed.numerals import NUMERAL
from chiffres.project.configuration import Project


def _patterns(project: Project) -> Iterator[re.Pattern[str]]:
    for key, reason in project.settings.get("allow", {}).items():
        phrase = str(key).strip()
        if not reason.strip() or not NUMERAL.sub("", phrase).strip(" .-−+"):
            message = f"'{phrase}' under 'allow' needs the words around its number, and a reason"
            fix = "write, say, '10-fold: a setting of the cross-validation'"
            raise BookError(project.place_of(phrase), message, fix)
        words = r"\s+".join(map(re.escape, phrase.split()))
        yield re.compile(rf"(?<!\w)(?<!\d[.,]){words}(?!\w|[.,]\d)", re.IGNORECASE)


def _is_inside(number: Typed, phrase: re.Pattern[str]) -> bool:
    start, end = len(number.before), len(number.before + number.text)
    matches = phrase.finditer(number.before + number.text + number.after)
    return any(match.start() <= start and end <= match.end() for match in matches)


def allowed_among(findings: set[Finding], project: Project | None) -> set[Finding]:
    """Those of these findings whose number is wholly inside an allowed phrase.

    Raises BookError for a phrase that is a bare number, or that has no reason.
    """
    phrases = list(_patterns(project)) if project else []
    return {f for f in findings if f.typed and any(_is_inside(f.typed, p) for p in phrases)}
