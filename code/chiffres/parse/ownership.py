"""Whether chiffres runs a page, or leaves it to another engine.

Quarto asks engine.js before any Python has started, so both read the rules in the extension's
ownership.json, and apply them to the same text: the page with its includes expanded.
"""

import json
import re

from chiffres.base.files import EXTENSION

RULES = json.loads((EXTENSION / "ownership.json").read_bytes())


def _matches(rule: str, text: str) -> list[str]:
    # In JavaScript, \w and \b know only ASCII.
    return re.findall(RULES[rule], text, re.ASCII)


def languages_in(text: str) -> set[str]:
    """The languages of a page's chunks, in lower case."""
    return {language.lower() for language in _matches("chunk_language", text)}


def is_ours(name: str, text: str) -> bool:
    """Whether chiffres runs the page with this file name and this expanded text."""
    front_matter = "".join(_matches("front_matter", text))
    if not name.lower().endswith(".qmd") or _matches("names_another_engine", front_matter):
        return False
    if _matches("names_a_kernel", front_matter) and not _matches("needs_chiffres", text):
        return False
    languages = languages_in(text).difference(RULES["languages_drawn"])
    return not languages or not languages.isdisjoint(RULES["languages_run"])
