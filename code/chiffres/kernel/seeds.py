"""For `chiffres seeds`: gives Python code other seeds than those that it sets.

A seed is shifted where a generator takes it, and also where a chunk passes it by keyword, since
compiled libraries and separate processes have generators of their own. seeds.R does this for R.
"""

import ast
import numbers
import random
from collections.abc import Callable
from typing import Any

from chiffres.kernel.chance import NUMPY_GENERATORS
from chiffres.kernel.channel import emit
from chiffres.kernel.imports import Imports

SEED_KEYWORDS = ("seed", "random_state", "random_seed", "rng")
# Each run has this many seeds of its own.
SEEDS_PER_RUN = 2**24


class Seeds(ast.NodeTransformer):
    """A new instance starts to shift seeds. Its `visit` rewrites a chunk's seed arguments."""

    def __init__(self, imports: Imports) -> None:
        # The number of the run, or 0 while a chunk keeps its seeds.
        self.run = 0
        self._imports, self._has_reported = imports, False
        random.seed = self._shifting(random.seed)
        random.Random.seed = self._shifting(random.Random.seed, is_method=True)  # type: ignore[method-assign]
        imports.after("numpy.random", self._patch_numpy)
        imports.after("torch", self._patch_torch)

    def shifted(self, seed: Any) -> Any:
        """The seed for this run. Shifting it again changes nothing, so equal seeds stay equal."""
        if not self.run or self._imports.is_loading_a_library:
            return seed
        if isinstance(seed, list | tuple):
            return type(seed)(map(self.shifted, seed))
        if not isinstance(seed, numbers.Integral) or isinstance(seed, bool):
            return seed
        if not self._has_reported:
            self._has_reported = True
            emit({"type": "reseeded"})
        return int(seed) % SEEDS_PER_RUN + self.run * SEEDS_PER_RUN

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        self.generic_visit(node)
        if node.arg in SEED_KEYWORDS:
            shift = ast.parse("__chiffres__.seeds.shifted", mode="eval").body
            node.value = ast.Call(shift, [node.value], [])
        return node

    def _shifting(self, function: Callable[..., Any], is_method: bool = False) -> Any:
        def shifting(*arguments: Any, **keywords: Any) -> Any:
            position = int(is_method)
            seed = [self.shifted(each) for each in arguments[position : position + 1]]
            keywords = {
                name: self.shifted(each) if name in ("seed", "entropy", "a") else each
                for name, each in keywords.items()
            }
            return function(*arguments[:position], *seed, *arguments[position + 1 :], **keywords)

        return shifting

    def _patch_torch(self, torch: Any) -> None:
        torch.manual_seed = self._shifting(torch.manual_seed)

    def _patch_numpy(self, module: Any) -> None:
        module.seed = self._shifting(module.seed)
        module.default_rng = self._shifting(module.default_rng)
        for name in NUMPY_GENERATORS:
            real = getattr(module, name)
            setattr(module, name, _stand_in(real, self._shifting(real)))


def _stand_in(real: Any, make: Callable[..., Any]) -> type:
    """A class in place of a compiled one: calling it calls `make`, and `isinstance` holds."""

    class StandIn(type):
        def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
            return (make if cls is stand_in else super().__call__)(*arguments, **keywords)

        def __instancecheck__(cls, instance: object) -> bool:
            return (
                isinstance(instance, real)
                if cls is stand_in
                else super().__instancecheck__(instance)
            )

    stand_in = StandIn(real.__name__, (real,), {"__module__": real.__module__})
    return stand_in
