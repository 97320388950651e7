"""What counts as a typed number: in digits, in a formula, or in words."""

import re
from collections.abc import Container, Iterator
from functools import cache

from chiffres.gate.typed.labels import is_idiom, is_label

Span = tuple[int, int]

SPACE = r"[ \xa0\u2007\u2009\u200a\u202f]"
GLYPHS = "¼-¾⅐-⅟↉①-⑳"
RAISED = "⁰¹²³⁴-⁹"
NUMERAL = re.compile(
    rf"""(?:\d+(?:(?:[.,/:]|\{{,\}}|{SPACE}(?=\d{{3}}(?!\d)))\d+)*(?:[eE][-+−]?\d+|⁻?[{RAISED}]+)?
    |[{GLYPHS}]|(?<![\w)\ue000])[{RAISED}₀-₉]+)
    (?:{SPACE}?[%€]|{SPACE}(?:milli(?:on|ard)s?|billions?)\b)?""",
    re.VERBOSE,
)
# Names that end in digits: F1, x_2, SHA-256, Covid-19, C4.5; but not x10, n°3 or AUC-0,74.
NAME_BEFORE = re.compile(r"(?:[^\W\d_]_?|(?:[A-Z][A-Za-z]+|\btop|\bx86)-)\Z")
NAME_AFTER = re.compile(r"-NN\b|(?<=\b[1-4])-?[Dd]\b")
# A list inside a sentence: "(1) load, (2) clean".
ENUMERATOR = re.compile(r"(?<![\w)])\(1\) (?s:.{1,300}?)\(2\) ")
LIST_MARKER = re.compile(r"[\s>]*(?:[-*+] +)?\(?\d{1,3}[.)]\s")
HIGHEST_LIST_START = 20
# The lines after which a number and a point open a list's item.
LIST_MAY_FOLLOW = re.compile(r"[\s>\x00]*$|\s|:::|#|[\s>]*\(?\d{1,3}[.)]\s|[\s>]*[-*+] ")

# The digits of a formula that state no quantity: spacing, indices, ½, and sets such as {0, 1}.
MATH_LAYOUT = re.compile(
    r"\\\\\[[^\]]*\]|\\(?:[hv]space|tag|label|color|textcolor|rule|[hv]?phantom)\*?\{[^{}]*\}"
    r"|\\m?kern *-?[\d.]+|\\[dt]?frac *12"
    r"|_\{[\d, ]{1,5}\}|10(?=\^\{?-?[a-zA-Z])|\\\{(?:[-+]?\d, ?)+[-+]?\d\\\}"
    r"|(?<=[\[{(])-?[01],[01](?=\\?[\]})])|\\begin\{alignat\*?\}\{\d\}"
)
MATH_NUMERAL = re.compile(
    r"\\[dt]?frac *\{ *(?P<top>\d+) *\} *\{ *(?P<bottom>\d+) *\}"
    rf"|\d+(?:(?:[.,/]|\{{,\}}|(?:\\[,;: ]|~|{SPACE})(?=\d{{3}}(?!\d)))\d+)*"
    r"(?P<unit>(?:\s|\\[,;: ]|~|\\text\{)*(?:\\?%|€))?"
)
INDEX_OR_DIVISOR = re.compile(r"(?:[_^]\{?|[a-zA-Z)]\}* ?(?:\}\{|/) ?)\Z")
SYMBOL = re.compile(r"(?:\\,)?(?:[a-zA-Z(]|\\(?:pi|sigma|mathrm|sqrt|sum|log|ln)(?![a-zA-Z]))")

# The word after a quote in "{{< val .n / 1e6 dec1 >}} million", which is not a typed number.
SCALE_OF_A_VALUE = re.compile(r"\ue000\s+(thousand|[mb]illion|mille)\b")
GAP = r"[\s*_-]{1,5}"
FRENCH_SMALL = "zéro|une?|deux|trois|quatre|cinq|six|sept|huit|neuf|dix"
FRENCH_LARGE = (
    "onze|douze|treize|quatorze|quinze|seize|dix-(?:sept|huit|neuf)|(?:quatre-)?vingts?"
    "|trente|quarante|cinquante|soixante|septante|huitante|octante|nonante|(?<!pour )cents?|mille"
)
FRENCH_ANY = f"(?:{FRENCH_LARGE}|{FRENCH_SMALL})"
FRENCH_MANY = f"(?!une?\\b){FRENCH_ANY}"
NOT_NOUNS = "dans|sans|mais|alors|après|puis|plus|pas|[nv]ous|[ldcsm]es|ils|elles|aux|sous|jamais"
NOT_NOUNS += "|parfois|toujours|depuis|vers|lors|hors"
# "Un patient sur cinq" is a proportion; "un modèle sur cinq plis" is not.
NOT_A_PLURAL_NOUN = rf"(?!\s+(?:ou\b|(?!(?:{NOT_NOUNS})\b)\w+[sx]\b))"
FRENCH = [
    rf"{FRENCH_ANY}(?:{GAP}(?:et{GAP})?{FRENCH_ANY}){{0,5}}{GAP}(?:pour{GAP}cent|pourcents?|virgule{GAP}{FRENCH_ANY})",
    rf"{FRENCH_ANY}(?=\s?[%€])",
    rf"un{GAP}demi-point",
    rf"{FRENCH_MANY}{GAP}(?:euros|centimes|points{GAP}de{GAP}(?:pourcentage|plus|moins|mieux))",
    rf"{FRENCH_MANY}{GAP}fois{GAP}(?:plus|moins|mieux|aussi|autant|trop|(?:sup|inf)érieure?s?|meilleure?s?)",
    rf"{FRENCH_ANY}{GAP}(?:[\w’'-]+{GAP}){{0,1}}?sur{GAP}{FRENCH_MANY}\b{NOT_A_PLURAL_NOUN}",
    rf"{FRENCH_ANY}{GAP}(?:demi-)?(?:milli(?:on|ard|er)s?|(?:diz|douz|quinz|vingt|trent|quarant|cinquant|soixant|cent)aines?)",
    rf"(?:{FRENCH_LARGE})(?:{GAP}(?:et{GAP}(?=un|onze))?{FRENCH_ANY}){{0,5}}",
    rf"(?:une?|le|du|au|deux|trois){GAP}(?:tiers|quarts?)",
    rf"{FRENCH_ANY}{GAP}(?:cinqu|six|sept|huit|neuv|dix|vingt|cent|mill)ièmes?(?=\s+d(?:es?\b|u\b|[’'])|\s*[.,;])",
    rf"(?:(?:la|une|de|à){GAP})moitié|moitié{GAP}(?:plus|moins|moitié)",
    rf"(?:le|au|du){GAP}(?:double|triple|quadruple)(?=\s+d(?:es?\b|u\b|[’'])|\s*[.,;])",
    rf"(?:multipli|divis)(?:ée?s?|ent|e){GAP}(?:[\w’']+{GAP}){{0,3}}?par{GAP}{FRENCH_MANY}",
    rf"(?:a|ont|presque|plus{GAP}que){GAP}(?:doubl|tripl|quadrupl)é",
]
ENGLISH_SMALL = "zero|one|two|three|four|five|six|seven|eight|nine|ten"
ENGLISH_LARGE = (
    "eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|dozen"
)
ENGLISH_ANY = f"(?:{ENGLISH_LARGE}|{ENGLISH_SMALL})"
ENGLISH = [
    rf"{ENGLISH_ANY}(?:{GAP}{ENGLISH_ANY}){{0,5}}{GAP}(?:per{GAP}cent|percent(?:age{GAP}points?)?|dollars|euros)",
    rf"(?:twice|{ENGLISH_ANY}{GAP}times){GAP}(?:as|more|less|the|(?!over|earlier|later)\w+er)",
    rf"{ENGLISH_ANY}{GAP}(?:\w+{GAP})?(?:in|out{GAP}of){GAP}(?!one){ENGLISH_ANY}\b(?!\s+\w+s\b)",
    rf"(?:{ENGLISH_LARGE})(?:{GAP}{ENGLISH_ANY}){{0,5}}",
    rf"(?:a|{ENGLISH_SMALL}){GAP}(?:third|quarter|fifth|tenth)s?(?=\s+of\b|\s*[.,;])",
    rf"half{GAP}(?:of|the|as)"
    rf"|(?:by|about|nearly|over|than){GAP}half|doubled(?! as)|tripled|halved",
]


def in_digits(text: str, skipped: Container[int] = ()) -> Iterator[Span]:
    """The numerals of plain text that may report a result, but those that start at `skipped`."""
    for start, end in (m.span() for m in NUMERAL.finditer(text) if m.start() not in skipped):
        before = text[max(0, start - 30) : start]
        if _ends_a_name(before, text[start:end]):
            continue
        in_brackets = before.endswith("(") and text[start + 1 : start + 2] == ")"
        if in_brackets and ENUMERATOR.search(text, max(0, start - 600), end + 310):
            continue
        if before.endswith("x") and end - start == 1:
            continue
        if NAME_AFTER.match(text, end) or _is_list_marker(text, start, end):
            continue
        if not is_label(text, start, end):
            yield start, end


def _ends_a_name(before: str, numeral: str) -> bool:
    is_quantity = re.search(r"[,%€/]|^0\.", numeral) or not numeral[0].isdecimal()
    is_factor = re.search(r"(?<!\w)x\Z", before) and numeral != "86"
    return bool(NAME_BEFORE.search(before)) and not (is_quantity or is_factor)


def _is_list_marker(text: str, start: int, end: int) -> bool:
    """Whether this numeral numbers an item of a list, as in "2. Fit the model"."""
    if text[end : end + 1] not in (".", ")"):
        return False
    line = text.rfind("\n", 0, start) + 1
    marker = LIST_MARKER.match(text, line, end + 2)
    if not marker or marker.end() != end + 2:
        return False
    # Pandoc makes a list of a paragraph that opens with "312. ", and shows the number.
    number = int(text[start:end]) if text[start:end].isdecimal() else 0
    if number > HIGHEST_LIST_START and not re.search(
        rf"(?m)^[ \t>(]*{number - 1}[.)]\s", text[:line]
    ):
        return False
    previous = text[text.rfind("\n", 0, max(0, line - 1)) + 1 : max(0, line - 1)]
    return bool(LIST_MAY_FOLLOW.match(previous)) or text[line].isspace()


def in_formula(formula: str) -> Iterator[Span]:
    """The numerals of a TeX formula that may report a result.

    0, 1, 2, a half, and a digit that indexes, multiplies or divides a symbol do not.
    """
    formula = MATH_LAYOUT.sub(lambda match: " " * len(match[0]), formula)
    for match in MATH_NUMERAL.finditer(formula):
        number = f"{match['top']}/{match['bottom']}" if match["top"] else match[0]
        before = formula[max(0, match.start() - 8) : match.start()]
        beside_symbol = INDEX_OR_DIVISOR.search(before) or SYMBOL.match(formula, match.end())
        if number not in ("0", "1", "2", "1/2") and not (len(number) == 1 and beside_symbol):
            yield match.span()


@cache
def _words(lang: str) -> re.Pattern[str]:
    known = {"fr": FRENCH, "en": ENGLISH}
    patterns = known.get(lang[:2].lower(), FRENCH + ENGLISH)
    return re.compile(rf"(?<![^\W_])(?=\w)(?:{'|'.join(patterns)})(?![^\W_])", re.IGNORECASE)


def in_words(text: str, lang: str) -> Iterator[Span]:
    """The quantities that are written in words, in French or English; both for any other `lang`."""
    spans = (match.span() for match in _words(lang).finditer(text))
    scales = {match.span(1) for match in SCALE_OF_A_VALUE.finditer(text)}
    return (span for span in spans if span not in scales and not is_idiom(text, *span))
