"""Which parts of raw Typst or LaTeX are instructions, that no reader sees."""

import re
from collections.abc import Iterator

LAYOUT = re.compile(
    r"^\s*#(?:set|show|let|import|include)\b[^\n(\[{]*|(?<!:)//.*|^\s*%.*|<[^<>\n]*>|@[\w:.-]+"
    r"|[\d.]+\s*(?:(?:pt|mm|cm|em|ex|fr)\b|\\(?:text|line|column)(?:width|height))|[\d.]+in\b"
    r"|\\(?:multi(?:column|row)|cline|cmidrule|label|ref|cite|includegraphics|setcounter|color)"
    r"(?:\[[^\]\n]*\])?\{[^{}\n]*\}(?:\{\d+\})?",
    re.MULTILINE,
)
CALL = re.compile(r"#(?:(?:set|show|let)\b[^\n(\[{]*|[\w.-]*)[({]")
BRACKET = re.compile(rf"{CALL.pattern}|[()\[\]{{}}]")


def instructions(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The spans of `text[start:end]` that are not shown. They may overlap.

    A Typst call's arguments are not shown, except for the content in square brackets.
    """
    yield from (match.span() for match in LAYOUT.finditer(text, start, end))
    in_code, position = [False], start
    for match in BRACKET.finditer(text, start, end):
        if in_code[-1]:
            yield position, match.end()
        position = match.end()
        if match[0] == "[":
            in_code.append(False)
        elif match[0][0] == "#" or (in_code[-1] and match[0] in "({"):
            in_code.append(True)
        elif len(in_code) > 1 and match[0] in (")}" if in_code[-1] else "]"):
            in_code.pop()
