"""Which of the literals that reach a reader would be taken for results."""

import re
from collections.abc import Container

from chiffres.gate.typed.flow import Leaf, Use
from chiffres.parse.blocks import Code

# In a typed table these are no results: a year, or a number as small as a learning rate.
YEAR_OR_TINY = re.compile(r"(19|20)\d\dL?|0?\.000\d+|\d(\.\d+)?[eE]-0*([4-9]|[1-9]\d)")


def _is_decimal(leaf: Leaf) -> bool:
    return bool(re.search(r"\.\d*[1-9]|[eE]-", leaf.node.text))


def _is_setting(leaf: Leaf) -> bool:
    """Whether it is in a variable from which the code computes something, and is no score."""
    return (
        leaf.is_in_variable and leaf.is_input and not (leaf.is_named_as_score and _is_decimal(leaf))
    )


def misleading_numbers(use: Use, shown: Container[Code]) -> list[Leaf]:
    """The literals of this use that are findings. `shown` holds the code that the reader sees."""
    value = use.value
    if use.verb == "recorded":
        return list(value.leaves) if value.is_typed else []
    numbers = [leaf for leaf in value.leaves if leaf.node.kind == "number"]
    # In `100 * seuil`, the 100 only converts the setting.
    if value.is_typed and not value.parts and any(leaf.is_in_variable for leaf in numbers):
        numbers = [leaf for leaf in numbers if leaf.is_in_variable]
    numbers = [leaf for leaf in numbers if not _is_setting(leaf)]
    if use.verb in ("formatted", "inline"):
        return numbers if value.is_typed or value.is_text else []
    if use.verb == "drawn" and not value.is_text:
        return []
    if value.parts and not value.is_typed:
        # Beside computed columns, a single digit is a rank or a setting.
        numbers = [leaf for leaf in numbers if len(leaf.node.text.rstrip("L")) > 1]
    if value.parts:
        numbers = [
            leaf
            for leaf in numbers
            if leaf.is_named_as_score or not YEAR_OR_TINY.fullmatch(leaf.node.text)
        ]
    is_use_hidden = use.code not in shown and not value.parts
    return [
        leaf
        for leaf in numbers
        if leaf.node.text.rstrip("L") not in ("0", "1")
        and (leaf.code not in shown or is_use_hidden or use.is_beside_words)
    ]


def shown_strings(use: Use, shown: Container[Code]) -> list[Leaf]:
    """The strings whose words reach the reader as prose."""
    strings = [leaf for leaf in use.value.leaves if leaf.node.kind == "string"]
    if use.verb in ("recorded", "formatted"):
        return []
    if use.verb == "displayed" or (use.verb == "printed" and use.value.parts):
        return [leaf for leaf in strings if leaf.code not in shown and not leaf.is_input]
    return strings
