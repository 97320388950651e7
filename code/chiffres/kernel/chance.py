"""Reports when the author's Python code reads the clock, or draws random numbers with no seed.

Neither takes a system call. Python's monitoring shows the function that each call in the author's
code reaches, whatever name it goes by there. A global generator is judged by its state.
"""

import os
import pickle
import random
import sys
from collections.abc import Callable
from functools import wraps
from types import CodeType
from typing import Any

from chiffres.kernel.channel import channel, emit
from chiffres.kernel.imports import Imports, is_authors
from chiffres.kernel.protocol import Chance
from chiffres.trace import marks

# One of the identifiers that Python does not reserve for debuggers, coverage or profilers.
TOOL_ID = 4
CLOCKS = {"time", "perf_counter", "monotonic", "process_time", "thread_time", "clock_gettime"}
CLOCKS_WITHOUT_ARGUMENT = {"localtime", "gmtime", "ctime", "asctime"}
# pandas and NumPy take these texts for a date.
CLOCK_WORDS = ("now", "today")
CLOCK_MAGICS = {"ExecutionMagics.time", "ExecutionMagics.timeit"}
ENTROPY = {"urandom", "getrandom", "uuid1", "uuid4", "SystemRandom", "RAND_bytes"}
# Each takes a seed as its first argument.
NUMPY_GENERATORS = {
    "RandomState",
    "SeedSequence",
    "PCG64",
    "PCG64DXSM",
    "MT19937",
    "Philox",
    "SFC64",
}


def report(source: Chance, line: int = 1) -> None:
    """Tells the driver. A forked worker has no connection to it, and leaves a mark in the trace."""
    if channel.is_ours:
        emit({"type": "chance", "source": source, "line": line})
    else:
        marks.mark(marks.CHANCE + source)


def _names(function: Any) -> tuple[str, str]:
    """The top-level package and the name of a function or a class; empty for the author's own."""
    if not callable(function) or not isinstance(name := getattr(function, "__name__", ""), str):
        return "", ""
    if (code := getattr(function, "__code__", None)) and is_authors(code.co_filename):
        return "", ""
    return str(getattr(function, "__module__", "")).partition(".")[0], name


def _chance_in_call(package: str, name: str, argument: object) -> Chance | None:
    has_argument = argument is not sys.monitoring.MISSING and argument is not None
    if package == "time":
        is_clock = name.removesuffix("_ns") in CLOCKS or name == "strftime"
        return (
            "clock" if is_clock or (name in CLOCKS_WITHOUT_ARGUMENT and not has_argument) else None
        )
    if package == "timeit" or name in ("now", "utcnow", "today"):
        return "clock"
    if package in ("pandas", "numpy") and isinstance(argument, str):
        return "clock" if argument in CLOCK_WORDS else None
    if package == "secrets" or name in ENTROPY:
        return "draw"
    return "draw" if _makes_a_generator(package, name) and not has_argument else None


def _makes_a_generator(package: str, name: str) -> bool:
    return (package, name) == ("random", "Random") or (
        package == "numpy" and name in NUMPY_GENERATORS
    )


class ChanceWatch:
    """A new instance starts to watch. `current_line` gives the running line of the chunk."""

    def __init__(self, imports: Imports, current_line: Callable[[], int]) -> None:
        self._imports, self._current_line = imports, current_line
        # For each global generator not seeded yet: how to read its state, and its last state.
        self._generators: dict[str, tuple[Callable[[], object], object]] = {}
        self._watch_generator(random, random.getstate)
        imports.after("numpy.random", self._watch_numpy)
        imports.after("pandas", self._watch_pandas)
        imports.after("multiprocessing.reduction", self._watch_answers_of_workers)
        imports.around_libraries(self.check_draws, self._forget_draws)
        os.register_at_fork(after_in_child=self._watch_worker)
        events = sys.monitoring.events
        sys.monitoring.use_tool_id(TOOL_ID, "chiffres")
        sys.monitoring.register_callback(TOOL_ID, events.PY_START, self._on_start)
        sys.monitoring.register_callback(TOOL_ID, events.CALL, self._on_call)
        sys.monitoring.set_events(TOOL_ID, events.PY_START)

    def check_draws(self) -> None:
        """Reports any draw, since the last call, from a global generator that has no seed."""
        for name, (state, last) in list(self._generators.items()):
            if not self._imports.is_loading_a_library and state() != last:
                del self._generators[name]
                report("draw")

    def _forget_draws(self) -> None:
        """What a library draws as it loads, such as an identifier, is no part of a result."""
        for name, (state, _) in self._generators.items():
            self._generators[name] = state, state()

    def _on_start(self, code: CodeType, _offset: int) -> object:
        """Called once for each function that runs."""
        if is_authors(code.co_filename):
            sys.monitoring.set_local_events(TOOL_ID, code, sys.monitoring.events.CALL)
        elif code.co_qualname in CLOCK_MAGICS:
            report("clock", self._current_line())
        return sys.monitoring.DISABLE

    def _on_call(self, _code: CodeType, _offset: int, function: Any, argument: object) -> object:
        """Called only the first time that each call runs, so that loops keep their speed."""
        package, name = _names(function)
        if source := _chance_in_call(package, name, argument):
            report(source, self._current_line())
        elif _makes_a_generator(package, name):
            # The same call may come again with no seed.
            return None
        return sys.monitoring.DISABLE

    def _watch_generator(self, module: Any, state: Callable[[], object]) -> None:
        self._generators[module.__name__], seed = (state, state()), module.seed

        def seeding(*arguments: Any, **keywords: Any) -> None:
            self.check_draws()
            seed(*arguments, **keywords)
            if any(value is not None for value in (*arguments, *keywords.values())):
                self._generators.pop(module.__name__, None)

        module.seed = seeding

    def _watch_numpy(self, module: Any) -> None:
        make = module.default_rng

        # Libraries call it for the author too, as SciPy does when it is given no seed.
        def default_rng(seed: Any = None) -> Any:
            if seed is None and not self._imports.is_loading_a_library:
                report("draw", self._current_line())
            return make(seed)

        module.default_rng = wraps(make)(default_rng)
        self._watch_generator(module, lambda: pickle.dumps(module.get_state()))

    def _watch_pandas(self, module: Any) -> None:
        """pandas makes a Timestamp of a date given as text, as in `date_range(day, "today")`."""
        make = module.Timestamp.__new__

        def making(cls: type, *arguments: Any, **keywords: Any) -> Any:
            if arguments and isinstance(arguments[0], str) and arguments[0] in CLOCK_WORDS:
                report("clock", self._current_line())
            return make(cls, *arguments, **keywords)

        module.Timestamp.__new__ = staticmethod(wraps(make)(making))
        # For such a text in a list, as in `to_datetime(["today"])`, it calls one of these instead.
        for name in CLOCK_WORDS:
            read = self._reading_the_clock(getattr(module.Timestamp, name).__func__)
            setattr(module.Timestamp, name, classmethod(read))

    def _reading_the_clock(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def reading(*arguments: Any, **keywords: Any) -> Any:
            if not self._imports.is_loading_a_library:
                report("clock", self._current_line())
            return function(*arguments, **keywords)

        return wraps(function)(reading)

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
