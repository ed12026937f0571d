"""R's random stream, as a port's draws see it. Each draw is made from the port's own arguments."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rparity.runners.chance import Chance
from rparity.runners.options import BETA, INDEX, NORMAL, UNIFORM

if TYPE_CHECKING:
    from rparity.rlike import RRandom

_METHODS = {UNIFORM: ("uniform", "runif"), BETA: ("beta", "rbeta"), NORMAL: ("normal", "rnorm")}
Size = int | tuple[int, ...] | None


class Stream:
    def __init__(self, seed: int, sample_kind: Any, follows: Chance | None) -> None:
        own_seeds = follows.own_seeds if follows else ()
        self.seed = own_seeds[0] if own_seeds else seed
        self.sample_kind = sample_kind
        self.follows_own_seeds = own_seeds
        self.own_seeds: list[int] = []
        self.drew = False
        self.log: Callable[[int, Any, Any, int], None] | None = None

    @cached_property
    def rng(self) -> "RRandom":
        from rparity.rlike import RRandom

        self.drew = True
        return RRandom(self.seed, sample_kind=self.sample_kind)

    def facts(self) -> Chance:
        return Chance(self.drew, tuple(self.own_seeds), self.sample_kind, routed=self.drew)

    def restart(self) -> None:
        vars(self).pop("rng", None)

    def reseed(self, seed: object = None) -> None:
        """Python's seeds mean nothing to R, but seeding twice must still repeat the draws."""
        if seed is None:
            return
        if isinstance(seed, int | np.integer) and abs(int(seed)) < 2**31:
            self.own_seeds.append(int(seed))
            self.seed = int(seed) if self.follows_own_seeds else self.seed
        self.restart()

    def draw(self, family: int, a: Any, b: Any, size: Size = None) -> Any:
        one, many = _METHODS[family]
        scalar = size is None and not hasattr(a, "__len__") and not hasattr(b, "__len__")
        if scalar:
            a, b, shape = float(a), float(b), ()
        else:
            shape = np.broadcast(a, b).shape if size is None else tuple(np.atleast_1d(size))
            a, b = (np.broadcast_to(np.asarray(x, float), shape).ravel() for x in (a, b))
        if family == BETA and (min(a, b) <= 0 if scalar else np.any(np.minimum(a, b) <= 0)):
            raise ValueError("the shapes of a beta draw must be above 0")
        if self.log:
            self.log(family, a, b, math.prod(shape))
        if scalar:
            return getattr(self.rng, one)(a, b)
        return getattr(self.rng, many)(len(a), a, b).reshape(shape) if len(a) else np.empty(shape)

    def index(self, n: int, size: Size = None, *, replace: bool = True, weights: Any = None) -> Any:
        """Positions below `n`, counted from 0."""
        shape = () if size is None else tuple(np.atleast_1d(size))
        count = math.prod(shape)
        if self.log:
            self.log(INDEX, n if replace else n - np.arange(count), 0, count)
        if size is None and weights is None:
            return self.rng.index(n)
        # R draws a single element as it does without replacement, however `replace` is set.
        drawn = self.rng.sample(n, count, replace=replace and count > 1, prob=weights) - 1
        return int(drawn[0]) if size is None else drawn.astype(np.int64).reshape(shape)
