"""Follows Python's imports: which modules were looked for, and when one has been loaded."""

import sys
import sysconfig
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from chiffres.base.files import TOOL
from chiffres.trace import marks

# The file name under which inline code and the `record` option are evaluated.
INLINE_CODE = "<inline code>"
# Python and its libraries give generated code a name in angle brackets.
NOT_THE_AUTHORS = (f"{sysconfig.get_path('stdlib')}/", f"{TOOL}/", "<")


def is_authors(filename: str) -> bool:
    """Whether code from this file is a chunk or a module of the author's, and not a library."""
    is_library = filename.startswith(NOT_THE_AUTHORS) or "-packages/" in filename
    return filename == INLINE_CODE or not is_library


def distrust_bytecode() -> None:
    """Makes Python compile the author's modules each time.

    It would take a module's old bytecode after an edit that kept its size, in the same second.
    """
    stats = SourceFileLoader.path_stats

    def path_stats(loader: SourceFileLoader, path: str) -> Any:
        if is_authors(path):
            # As importlib documents, this error makes the loader read and write no bytecode.
            raise OSError
        return stats(loader, path)

    SourceFileLoader.path_stats = path_stats  # type: ignore[method-assign,assignment]


class Imports:
    """Sees every import: a new instance puts itself first in `sys.meta_path`."""

    def __init__(self) -> None:
        # The last part of every name that was looked for, found or not.
        self.attempted = {name.rpartition(".")[2] for name in sys.modules}
        self.is_loading_a_library = False
        self._at_start = {name.partition(".")[0] for name in sys.modules}
        self._actions: dict[str, list[Callable[[Any], None]]] = {}
        sys.meta_path.insert(0, self)
        sys.addaudithook(_mark_listing_for_import)
        marks.mark(marks.STARTED)

    def packages(self) -> list[str]:
        """The top-level modules that the chapter loaded, without the kernel's own."""
        return sorted({name.partition(".")[0] for name in list(sys.modules)} - self._at_start)

    def after(self, name: str, action: Callable[[Any], None]) -> None:
        """Calls `action` on that module if and when the chapter imports it. It imports nothing."""
        if name in sys.modules:
            action(sys.modules[name])
        else:
            self._actions.setdefault(name, []).append(action)

    def around_libraries(self, before: Callable[[], None], after: Callable[[], None]) -> None:
        """Calls these around the loading of each library, with all that it imports itself."""
        load = SourceFileLoader.exec_module

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            if self.is_loading_a_library or is_authors(loader.path):
                return load(loader, module)
            before()
            self.is_loading_a_library = True
            try:
                return load(loader, module)
            finally:
                self.is_loading_a_library = False
                after()

        SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign, assignment]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Python calls this for each import. It finds only the modules that have an action."""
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


def _mark_listing_for_import(event: str, _arguments: tuple[Any, ...]) -> None:
    """A folder that Python lists to find a module is no input of the chapter as a whole."""
    if event == "os.listdir":
        caller = sys._getframe(1).f_globals.get("__name__", "")
        if caller.startswith(("importlib", "_frozen")):
            marks.mark(marks.IMPORTING)
