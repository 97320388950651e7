"""Makes Python variables of those that in_r.R sent."""

import json
from typing import Any

# The names that the kernel and the set-up code defined.
_initial_names: set[str] = set()


def _in_python(value: dict[str, Any]) -> Any:
    cells, names = value["cells"], value["names"]
    if value["kind"] == "list":
        items = list(map(_in_python, cells))
        return dict(zip(names, items, strict=True)) if names else items
    if value["kind"] == "vector" and not names and (cells is None or len(cells) == 1):
        return cells and cells[0]
    import pandas as pd

    if value["kind"] == "vector":
        return pd.Series(cells, index=names)
    table = pd.DataFrame(dict(enumerate(cells)), index=value["index"])
    return table.set_axis(names, axis="columns") if names else table


def load(namespace: dict[str, Any], variables: str) -> None:
    """Defines these variables, given as JSON, and removes all that earlier chunks defined."""
    if not _initial_names:
        _initial_names.update(namespace)
    for name in namespace.keys() - _initial_names:
        del namespace[name]
    namespace.update({name: _in_python(value) for name, value in json.loads(variables).items()})
