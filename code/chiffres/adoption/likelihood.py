"""How likely a typed number is to be a result. It orders findings, and never hides one."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from chiffres.adoption.amounts import Amount, amount_of
from chiffres.adoption.nearby import Nearby
from chiffres.base.findings import Finding, Setting, Typed


def _any_of(words: str, then: str = r"\b") -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{words}){then}")


JUST_BEFORE = r"[\W\x00]*\Z"
MADE_UP = _any_of(
    "suppose|imagine|assum\\w+|say|if|example|instance|e\\.g|consider|hypothetical|would|let"
    "|supposons|imaginons|si|exemple"
)
MEASURE = _any_of(
    "accuracy|precision|recall|auc|r?mse|error|loss|score|mean|median|average|correlation|variance"
    "|deviation|coefficient|slope|intercept|estimated?|p-value|rate|proportion|odds|total"
    "|exactitude|précision|rappel|erreur|moyenne|médiane|corrélation|écart|pente|taux"
)
OBSERVED = _any_of(
    "(?:we|you) (?:can )?(?:see|find|get|obtain)|found|shows?|reveals?|output|results?"
    "|there (?:are|were)|contains?|achiev\\w+|yields?|gives?|predict\\w+|data ?set|only"
    "|obtient|obtenons|atteint|montre|contient|il y a|seulement"
)
CHOSEN = _any_of(
    "default|set(?:ting)? (?:to|the)|threshold|cutoff|bin ?width|seed|version|chapter|section"
    "|page|step|rule|typically|usually|should|must|choose|recommend\\w*|confidence"
    "|significance|exercise|défaut|seuil|graine|chapitre|étape|règle|confiance"
)
AXIS = _any_of("axis|axes|breaks|labels?|legend|axe|légende")
HEDGE = re.compile(
    r"(?i)(?:\b(?:about|around|roughly|approximately|almost|nearly|over|environ|près de|presque)"
    rf"|[~≈]|\\approx){JUST_BEFORE}"
)
COUNTED = re.compile(
    r"(?i)[\W\x00]*(?:\w+ )?(?:rows|columns|observations|records|variables|cases|entries|values"
    r"|samples|points|lignes|colonnes|valeurs)\b"
)
ARITHMETIC = re.compile(r"[-+*/^×]\s*\Z|\\(?:times|cdot)\s*\Z")
NAMED = re.compile(r"\w\s+[A-Z]\w+\s\Z")
# The level of an interval or of a quantile is chosen, not computed.
LEVEL = re.compile(
    r"(?i)[\W\x00]*(?:(?:and|to|et|à) [\d.,]+[\W\x00]*)?(?:\w+ )?"
    r"(?:quantiles?|percentiles?|intervals?|CIs?|level|centiles?)\b"
)
BOUND = _any_of(
    "(?:less|fewer) than|up to|at (?:least|most)|moins de|jusqu.à|au (?:moins|plus)", JUST_BEFORE
)
HEARSAY = _any_of(
    "report(?:s|ed)|according to|stud(?:y|ies)|paper|article|hint|selon|d.après|étude|indice"
)
DEDUCED = _any_of("therefore|hence|thus|leaving|remaining|the other|donc|il reste|restante?s?")
# "2.1 Fit the model", at the start of a sentence.
ITEM = re.compile(r"\d+(?:\.\d+)+\.? +[A-ZÀ-Ý]")
# Added to the score of a number that does not stand in prose.
SETTINGS: dict[Setting, float] = {"formula": -2, "alt": -2, "code": -2, "listing": -1}
# Taken off for each earlier number of the same sentence or spelling, so that the list is varied.
REPEAT = 0.5


def ranked(findings: Iterable[Finding], nearby: Nearby, lang: str) -> list[Finding]:
    """The findings of one chapter, each with a `priority` that is higher for a likely result."""
    seen: Counter[object] = Counter()
    found = []
    for finding in sorted(findings):
        score = 0.0
        if typed := finding.typed:
            amount = amount_of(typed, lang)
            score = _score_of_digits(amount) + _score_of_words(typed)
            score += _score_of_place(finding, amount, nearby)
            groups = (finding.context, (finding.place.file, typed.text))
            score -= REPEAT * min(8, sum(seen[group] for group in groups))
            seen.update(groups)
        found.append(replace(finding, priority=score))
    return found


def _score_of_digits(amount: Amount | None) -> float:
    if not amount:
        return -1
    if amount.is_year:
        return -4
    if amount.value < 10 and not (amount.has_decimals or amount.is_percent):
        return -2
    score = min(amount.digits, 3)
    return score if amount.has_decimals or amount.is_percent else score - 1


def _score_of_words(typed: Typed) -> float:
    sentence, close = f"{typed.before} {typed.after}", f"{typed.before[-60:]} {typed.after[:30]}"
    signs = (
        (2, HEDGE.search(typed.before)),
        (2, COUNTED.match(typed.after)),
        (1.5, MEASURE.search(close)),
        (1, OBSERVED.search(typed.before)),
        (-2.5, MADE_UP.search(typed.before)),
        (-2, CHOSEN.search(close)),
        (-2, AXIS.search(sentence)),
        (-2, ARITHMETIC.search(typed.before[-12:])),
        (-2, NAMED.search(typed.before)),
        (-3, LEVEL.match(typed.after)),
        (-2, BOUND.search(typed.before)),
        (-2, HEARSAY.search(typed.before)),
        (-1.5, DEDUCED.search(typed.before)),
        (-4, not typed.before.strip() and ITEM.match(typed.text + typed.after)),
        (-2, _is_beside_a_slash(typed)),
    )
    return SETTINGS.get(typed.setting, 0) + sum(weight for weight, found in signs if found)


def _is_beside_a_slash(typed: Typed) -> bool:
    """As in a list of codes, or a pair of coordinates."""
    return typed.before.rstrip("\x00").endswith("/") or typed.after.lstrip("\x00").startswith("/")


def _score_of_place(finding: Finding, amount: Amount | None, nearby: Nearby) -> float:
    """Higher after code, and highest if an output shows the number. Low if the code holds it."""
    place = finding.place
    if not (near := nearby.blocks_around(place, above=3, below=1)):
        return 0 if nearby.blocks_around(place, above=10, below=3) else -2
    if not amount:
        return 2
    if any(amount.value in amount.readings(n) for block in near for n in block.in_code):
        return -1
    outputs = (n for block in near if place.line not in block.lines for n in block.in_output)
    return 5 if amount.digits > 1 and any(map(amount.agrees_with, outputs)) else 2
