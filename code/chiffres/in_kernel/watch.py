"""What system calls do not show: variables asked for, unseeded draws, who lists a folder."""

import os
import pickle
import random
import sys
import traceback
from functools import wraps
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from chiffres.in_kernel.channel import emit
from chiffres.in_kernel.imports import Imports
from chiffres.run.trace import IMPORT_MARK, START_MARK


class Watch:
    def __init__(self, imports: Imports) -> None:
        self.variables: set[str] = set()
        # For each global generator not seeded yet: how to read its state, and its first state.
        self._generators: dict[str, tuple[Any, object]] = {}
        self._at_start = {name.partition(".")[0] for name in sys.modules}
        self._note_variables()
        self._watch_generator(random, random.getstate)
        sys.addaudithook(self._audit)
        imports.after("numpy.random", self._watch_numpy)
        _import_from_source()
        os.access(START_MARK, os.F_OK)

    def packages(self) -> list[str]:
        """Those that the chapter loaded, without the kernel's own."""
        return sorted({name.partition(".")[0] for name in list(sys.modules)} - self._at_start)

    def _audit(self, event: str, _arguments: tuple[Any, ...]) -> None:
        if event == "os.listdir":
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if caller.startswith(("importlib", "_frozen")):
                os.access(IMPORT_MARK, os.F_OK)

    def _note_variables(self) -> None:
        look_up = type(os.environ).__getitem__

        def noting(environment: Any, name: Any) -> Any:
            # A copy is made for a child process, whose own files say which names it knows.
            if sys._getframe(1).f_code.co_name not in ("copy", "__iter__"):
                self.variables.add(os.fsdecode(name))
            return look_up(environment, name)

        type(os.environ).__getitem__ = noting  # type: ignore[method-assign]

    def _watch_generator(self, module: Any, state: Any) -> None:
        self._generators[module.__name__], seed = (state, state()), module.seed

        def seeding(*arguments: Any, **keywords: Any) -> None:
            self.check_draws()
            seed(*arguments, **keywords)
            if any(value is not None for value in (*arguments, *keywords.values())):
                self._generators.pop(module.__name__, None)

        module.seed = seeding

    def _watch_numpy(self, module: Any) -> None:
        default_rng = module.default_rng

        @wraps(default_rng)
        def noting(seed: Any = None) -> Any:
            if seed is None and not _library_is_loading():
                emit("unseeded")
            return default_rng(seed)

        module.default_rng = noting
        self._watch_generator(module, lambda: pickle.dumps(module.get_state()))

    def check_draws(self) -> None:
        for name, (state, first) in list(self._generators.items()):
            if state() != first:
                del self._generators[name]
                emit("unseeded")


def _library_is_loading() -> bool:
    codes = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
    module = next((code for code in codes if code.co_name == "<module>"), None)
    return module is not None and "site-packages" in module.co_filename


def _import_from_source() -> None:
    """Bytecode is trusted on size and second alone, which misses a quick edit of one digit."""
    cached = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = loader.get_filename(name)
        if path.startswith((sys.prefix, sys.base_prefix)) or "site-packages" in path:
            return cached(loader, name)
        return compile(loader.get_data(path), path, "exec", dont_inherit=True)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
