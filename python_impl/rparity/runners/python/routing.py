"""`random` and `numpy.random`, as the script's own code sees them. Libraries keep the real ones."""

import operator
import random
import sys
from collections.abc import Callable, MutableSequence, Sequence
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

from rparity.runners.python.stream import BETA, NORMAL, UNIFORM, Size, Stream

Refuse = Callable[[str], None]


class _Routed:
    stream: ClassVar[Stream]
    refuse: ClassVar[Refuse]
    prefix: ClassVar[str]
    real: ClassVar[Callable[[], Any]]

    def __init__(self, seed: object = None) -> None:
        self.seed(None if isinstance(seed, _Routed) else seed)

    def seed(self, seed: object = None, *_: object, a: object = None) -> None:
        self.stream.reseed(a if seed is None else seed)

    def __getattr__(self, name: str) -> Any:
        return unroutable(f"{self.prefix}.{name}", getattr(type(self).real(), name))


def unroutable(name: str, real: Any) -> Any:
    def refused(*args: Any, **keywords: Any) -> Any:
        _Routed.refuse(name)
        return real(*args, **keywords)

    return refused if callable(real) else real


class Random(_Routed):
    prefix = "random"
    real = random.Random

    def random(self) -> Any:
        return self.stream.draw(UNIFORM, 0, 1)

    def uniform(self, a: float, b: float) -> Any:
        return self.stream.draw(UNIFORM, a, b)

    def betavariate(self, alpha: float, beta: float) -> Any:
        return self.stream.draw(BETA, alpha, beta)

    def gauss(self, mu: float = 0, sigma: float = 1) -> Any:
        return self.stream.draw(NORMAL, mu, sigma)

    normalvariate = gauss

    def choice(self, seq: Sequence[Any]) -> Any:
        return seq[self.stream.index(len(seq))]

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        return self.choice(range(start) if stop is None else range(start, stop, step))

    def randint(self, a: int, b: int) -> Any:
        return self.choice(range(a, b + 1))

    def choices(
        self, population: Sequence[Any], weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        weights = weights if cum_weights is None else np.diff(cum_weights, prepend=0)
        return [population[i] for i in self.stream.index(len(population), k, weights=weights)]

    def sample(self, population: Sequence[Any], k: int) -> list[Any]:
        return [population[i] for i in self.stream.index(len(population), k, replace=False)]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        x[:] = self.sample(x, len(x))


class _Numpy(_Routed):
    prefix = "numpy.random"

    def random(self, size: Size = None, dtype: Any = None) -> Any:
        return _as(dtype, self.uniform(size=size))

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Size = None) -> Any:
        return self.stream.draw(UNIFORM, low, high, size)

    def beta(self, a: Any, b: Any, size: Size = None) -> Any:
        return self.stream.draw(BETA, a, b, size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Size = None) -> Any:
        return self.stream.draw(NORMAL, loc, scale, size)

    def standard_normal(self, size: Size = None, dtype: Any = None) -> Any:
        return _as(dtype, self.normal(size=size))

    def _integers(self, low: Any, high: Any, size: Size, dtype: Any, beyond: int = 0) -> Any:
        low, high = map(operator.index, (0, low) if high is None else (low, high))
        return _as(dtype, low + self.stream.index(high - low + beyond, size))

    def choice(self, a: Any, size: Size = None, replace: bool = True, p: Any = None) -> Any:
        items = np.asarray(a)
        n = len(items) if items.ndim else operator.index(a)
        drawn = self.stream.index(n, size, replace=replace, weights=p)
        return items[drawn] if items.ndim else drawn

    def permutation(self, x: Any) -> Any:
        return self.choice(x, len(x) if np.ndim(x) else x, replace=False)

    def shuffle(self, x: Any) -> None:
        order = self.permutation(len(x))
        x[:] = x[order] if isinstance(x, np.ndarray) else [x[i] for i in order]


def _as(dtype: Any, drawn: Any) -> Any:
    return drawn if dtype in (None, int) else np.asarray(drawn).astype(dtype)[()]


class RandomState(_Numpy):
    real = np.random.RandomState
    random_sample = sample = ranf = _Numpy.random

    def rand(self, *shape: int) -> Any:
        return self.uniform(size=shape or None)

    def randn(self, *shape: int) -> Any:
        return self.normal(size=shape or None)

    def randint(self, low: Any, high: Any = None, size: Size = None, dtype: Any = None) -> Any:
        return self._integers(low, high, size, dtype)


class Generator(_Numpy):
    real = staticmethod(np.random.default_rng)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Size = None,
        dtype: Any = None,
        endpoint: bool = False,
    ) -> Any:
        return self._integers(low, high, size, dtype, endpoint)


def route(stream: Stream, refuse: Refuse, is_script: Callable[[str], bool]) -> None:
    _Routed.stream, _Routed.refuse = stream, refuse
    makers = {"RandomState": RandomState, "Generator": Generator, "default_rng": Generator}
    # A bit generator only carries a seed to `Generator`.
    seeders = dict.fromkeys(("MT19937", "PCG64", "Philox", "SFC64"), lambda seed=None: seed)
    _disguise(random, Random(), {"Random": Random}, is_script)
    _disguise(np.random, RandomState(), makers | seeders, is_script)


def _disguise(
    module: ModuleType, routed: _Routed, extra: dict[str, Any], is_script: Callable[[str], bool]
) -> None:
    replacements = {
        name: getattr(routed, name)
        if hasattr(type(routed), name)
        else unroutable(f"{routed.prefix}.{name}", getattr(module, name))
        for name in module.__all__
    } | extra

    class Disguised(ModuleType):
        def __getattribute__(self, name: str) -> Any:
            if name in replacements and is_script(sys._getframe(1).f_code.co_filename):
                return replacements[name]
            return super().__getattribute__(name)

    module.__class__ = Disguised


def real_states() -> tuple[object, ...]:
    """These change only when a library draws on the script's behalf."""
    _, keys, position, *_ = np.random.get_state()
    return random.getstate(), bytes(keys), position  # type: ignore[arg-type]


def route_scipy(stats: Any) -> None:
    """`beta.rvs`, `norm.rvs` and `uniform.rvs`. A frozen distribution calls these too."""
    generic = stats.rv_continuous.__base__

    def beta(a: Any, b: Any, size: Size = None, random_state: object = None) -> Any:
        return RandomState(random_state).beta(a, b, size)

    def norm(loc: Any = 0, scale: Any = 1, size: Size = None, random_state: object = None) -> Any:
        return RandomState(random_state).normal(loc, scale, size)

    def uniform(
        loc: Any = 0, scale: Any = 1, size: Size = None, random_state: object = None
    ) -> Any:
        return RandomState(random_state).uniform(loc, np.add(loc, scale), size)

    routed: dict[str, Callable[..., Any]] = {"beta": beta, "norm": norm, "uniform": uniform}
    original = generic.rvs

    def rvs(self: Any, *args: Any, **keywords: Any) -> Any:
        if self.name in routed and (self.name != "beta" or len(args) <= 2):
            return routed[self.name](*args, **keywords)
        return unroutable(f"scipy.stats.{self.name}.rvs", original)(self, *args, **keywords)

    generic.rvs = rvs
