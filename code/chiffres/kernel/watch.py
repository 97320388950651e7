"""What system calls do not show: unseeded draws, and whether a folder is listed for an import."""

import os
import pickle
import random
import sys
from collections.abc import Callable
from functools import wraps
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

from chiffres.kernel.channel import channel, emit
from chiffres.kernel.imports import Imports, is_authors
from chiffres.trace import marks


def report_unseeded_draw() -> None:
    """A forked worker has no line to the driver, and tells the trace."""
    if channel.is_ours:
        emit("unseeded")
    else:
        marks.mark(marks.UNSEEDED)


def _is_called_by_author() -> bool:
    """Of the function that calls this one."""
    return is_authors(sys._getframe(2).f_code.co_filename)


class Watch:
    def __init__(self, imports: Imports) -> None:
        # For each global generator not seeded yet: how to read its state, and its last state.
        self._generators: dict[str, tuple[Callable[[], object], object]] = {}
        self._at_start = {name.partition(".")[0] for name in sys.modules}
        self._is_loading_a_library = False
        self._watch_generator(random, random.getstate)
        self._watch_library_imports()
        sys.addaudithook(self._audit)
        imports.after("numpy.random", self._watch_numpy)
        imports.after("multiprocessing.reduction", self._watch_answers_of_workers)
        os.register_at_fork(after_in_child=self._watch_worker)
        marks.mark(marks.STARTED)

    def packages(self) -> list[str]:
        """Those that the chapter loaded, without the kernel's own."""
        return sorted({name.partition(".")[0] for name in list(sys.modules)} - self._at_start)

    def check_draws(self) -> None:
        """Reports any draw, since the last call, from a global generator that has no seed."""
        for name, (state, last) in list(self._generators.items()):
            if not self._is_loading_a_library and state() != last:
                del self._generators[name]
                report_unseeded_draw()

    def _audit(self, event: str, _arguments: tuple[Any, ...]) -> None:
        if event == "os.listdir":
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if caller.startswith(("importlib", "_frozen")):
                marks.mark(marks.IMPORTING)

    def _watch_generator(self, module: Any, state: Callable[[], object]) -> None:
        self._generators[module.__name__], seed = (state, state()), module.seed

        def seeding(*arguments: Any, **keywords: Any) -> None:
            self.check_draws()
            seed(*arguments, **keywords)
            if any(value is not None for value in (*arguments, *keywords.values())):
                self._generators.pop(module.__name__, None)

        module.seed = seeding

    def _watch_library_imports(self) -> None:
        """What a library draws as it loads, such as an identifier, is no part of a result."""
        load = SourceFileLoader.exec_module

        def loading(loader: SourceFileLoader, module: ModuleType) -> None:
            if self._is_loading_a_library or is_authors(loader.path):
                return load(loader, module)
            self.check_draws()
            self._is_loading_a_library = True
            try:
                return load(loader, module)
            finally:
                self._is_loading_a_library = False
                for name, (state, _) in self._generators.items():
                    self._generators[name] = state, state()

        SourceFileLoader.exec_module = loading  # type: ignore[method-assign, assignment]

    def _watch_worker(self) -> None:
        """Python seeds `random` anew in each fork, whatever the seed that the chapter gave."""
        self._generators["random"] = random.getstate, random.getstate()
        end = os._exit

        def ending(status: int) -> None:
            self.check_draws()
            end(status)

        os._exit = ending  # type: ignore[assignment]

    def _watch_answers_of_workers(self, reduction: Any) -> None:
        """A pool kills its workers, so they are checked each time that they answer."""
        dumps = reduction.ForkingPickler.dumps.__func__

        def answering(*arguments: Any, **keywords: Any) -> Any:
            if not channel.is_ours:
                self.check_draws()
            return dumps(*arguments, **keywords)

        reduction.ForkingPickler.dumps = classmethod(answering)

    def _watch_numpy(self, module: Any) -> None:
        default_rng, entropy = module.default_rng, module.bit_generator.randbits

        @wraps(default_rng)
        def making(seed: Any = None) -> Any:
            if seed is None and not self._is_loading_a_library:
                report_unseeded_draw()
            return default_rng(seed)

        def drawing_entropy(bits: int) -> Any:
            # As for `PCG64()` or `SeedSequence()`, whose compiled code has no frame of its own.
            if _is_called_by_author():
                report_unseeded_draw()
            return entropy(bits)

        module.default_rng, module.bit_generator.randbits = making, drawing_entropy
        module.RandomState = _watched_random_state(module.RandomState)
        self._watch_generator(module, lambda: pickle.dumps(module.get_state()))


def _watched_random_state(real: Any) -> type:
    """Stands for NumPy's class, which takes entropy even when it has a seed.

    It makes objects of the real class, and counts them as its own instances.
    """

    class StandIn(type):
        def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
            if cls is not watched:
                return super().__call__(*arguments, **keywords)
            has_seed = any(value is not None for value in (*arguments, *keywords.values()))
            if not has_seed and _is_called_by_author():
                report_unseeded_draw()
            return real(*arguments, **keywords)

        def __instancecheck__(cls, instance: object) -> bool:
            return cls.__subclasscheck__(type(instance))

        def __subclasscheck__(cls, other: type) -> bool:
            return issubclass(other, real) if cls is watched else super().__subclasscheck__(other)

    watched = StandIn(real.__name__, (real,), {"__module__": "numpy.random"})
    return watched
