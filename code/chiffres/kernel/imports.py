"""Acts on a module as soon as it is imported, so that a chapter pays only for what it uses."""

import sys
import sysconfig
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from chiffres.base.files import TOOL

NOT_THE_AUTHORS = (f"{sysconfig.get_path('stdlib')}/", f"{TOOL}/", "<frozen ")


def is_authors(filename: str) -> bool:
    """Whether code from this file is a chunk or a module of the author's, and not a library."""
    return not filename.startswith(NOT_THE_AUTHORS) and "-packages/" not in filename


def distrust_bytecode() -> None:
    """Python would take a module's old bytecode if an edit kept its size and its second."""
    stats = SourceFileLoader.path_stats

    def unless_the_authors(loader: SourceFileLoader, path: str) -> Any:
        if not is_authors(path):
            return stats(loader, path)
        # The loader's documented sign to read no bytecode, and to write none.
        raise OSError

    SourceFileLoader.path_stats = unless_the_authors  # type: ignore[method-assign,assignment]


class Imports:
    def __init__(self) -> None:
        # The last part of every name that was looked for, found or not.
        self.attempted = {name.rpartition(".")[2] for name in sys.modules}
        self._actions: dict[str, list[Callable[[Any], None]]] = {}
        sys.meta_path.insert(0, self)

    def after(self, name: str, action: Callable[[Any], None]) -> None:
        if name in sys.modules:
            action(sys.modules[name])
        else:
            self._actions.setdefault(name, []).append(action)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        self.attempted.add(name.rpartition(".")[2])
        spec = PathFinder.find_spec(name, path) if name in self._actions else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_act(module: ModuleType) -> None:
                load(module)
                for action in self._actions.pop(name, []):
                    action(module)

            spec.loader.exec_module = load_and_act  # type: ignore[method-assign]
        return spec
