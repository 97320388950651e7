"""YAML as Quarto reads it: version 1.2, in which `no`, `12:30` and a date are text."""

import re
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import yaml

from chiffres.base.findings import BookError, Place

# A test of a setting's or an option's value, and the words for what passes it.
Rule = tuple[Callable[[Any], bool], str]
FLAG: Rule = (lambda value: isinstance(value, bool), "true or false")


class Expression(str):
    """R code that gives an option its value, as after `!expr`."""


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?\d+",
    "float": r"[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(rf"({_pattern})\Z"), None)
_Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: int(node.value))
_Loader.add_multi_constructor("!", lambda _, __, node: Expression(node.value))


def load_yaml(text: str, start: Place) -> dict[str, Any]:
    """The mapping in this text, which begins at `start`. Raises BookError if it is not one."""
    try:
        data = yaml.load(text, Loader=_Loader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = Place(start.file, start.line + mark.line, start.col) if mark else start
        fix = "put text that holds ': ' or starts with '{' or '[' in single quotes, or after >-"
        if mark and text[mark.index : mark.index + 1] == "\t":
            fix = "indent with spaces, and not with a tab"
        raise BookError(place, f"bad YAML: {getattr(error, 'problem', error)}", fix) from None
    if data is not None and not isinstance(data, dict):
        raise BookError(start, "expected YAML lines of the form 'key: value'")
    return data or {}


def entries(text: str) -> list[tuple[yaml.Node, yaml.Node]]:
    """The keys and values of a mapping as they are written, with their places."""
    root = yaml.compose(text, yaml.SafeLoader)
    return list(root.value) if isinstance(root, yaml.MappingNode) else []


def scalars_in(node: yaml.Node) -> Iterator[yaml.ScalarNode]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    else:
        for child in node.value:
            yield from scalars_in(child[1] if isinstance(child, tuple) else child)


def strings_in(node: object) -> Iterator[str]:
    """Every string among the values of nested lists and mappings."""
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from strings_in(child)


def has_key(node: object, key: str) -> bool:
    """Whether the key is in this mapping, or in one nested in it."""
    return isinstance(node, dict) and (key in node or any(has_key(v, key) for v in node.values()))
