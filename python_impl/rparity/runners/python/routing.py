"""`random` and `numpy.random`, as the script's own code sees them. Libraries keep the real ones."""

import operator
import random
import sys
from collections.abc import Callable, MutableSequence, Sequence
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

from rparity.runners.options import BETA, NORMAL, UNIFORM
from rparity.runners.python.stream import Size, Stream

Refuse = Callable[[str], None]


class _Routed:
    stream: ClassVar[Stream]
    refuse: ClassVar[Refuse]
    prefix: ClassVar[str]
    # Draws from this are thrown away. They make a call fail where the unrouted port would fail.
    real: ClassVar[Any]

    def __init__(self, seed: object = None) -> None:
        self.seed(None if isinstance(seed, _Routed) else seed)

    def seed(self, seed: object = None, *_: object, a: object = None) -> None:
        self.stream.reseed(a if seed is None else seed)

    def __getattr__(self, name: str) -> Any:
        return unroutable(f"{self.prefix}.{name}", getattr(self.real, name))


def unroutable(name: str, real: Any) -> Any:
    def refused(*args: Any, **keywords: Any) -> Any:
        _Routed.refuse(name)
        return real(*args, **keywords)

    return refused if callable(real) else real


class Random(_Routed):
    prefix = "random"
    real = random.Random(0)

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
        if not len(seq):
            self.real.choice(seq)
        return seq[self.stream.index(len(seq))]

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        return self.choice(range(start) if stop is None else range(start, stop, step))

    def randint(self, a: int, b: int) -> Any:
        return self.choice(range(a, b + 1))

    def choices(
        self, population: Sequence[Any], weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        self.real.choices(population, weights, cum_weights=cum_weights, k=0)
        weights = weights if cum_weights is None else np.diff(cum_weights, prepend=0)
        return [population[i] for i in self.stream.index(len(population), k, weights=weights)]

    def sample(self, population: Sequence[Any], k: int) -> list[Any]:
        self.real.sample(population, k)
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
        self.real.normal(loc, scale)
        return self.stream.draw(NORMAL, loc, scale, size)

    def standard_normal(self, size: Size = None, dtype: Any = None) -> Any:
        return _as(dtype, self.normal(size=size))

    def _integers(self, low: Any, high: Any, size: Size, dtype: Any, beyond: int = 0) -> Any:
        low, high = (0, low) if high is None else (low, high)
        if np.ndim(low) or np.ndim(high):
            shape = np.broadcast(low, high).shape if size is None else size
            ends = zip(*(np.broadcast_to(x, shape).flat for x in (low, high)), strict=True)
            return np.reshape([self._integers(a, b, None, dtype, beyond) for a, b in ends], shape)
        low, high = int(low), int(high) + beyond
        if low >= high:
            raise ValueError("low >= high")
        return _as(dtype, low + self.stream.index(high - low, size))

    def choice(
        self, a: Any, size: Size = None, replace: bool = True, p: Any = None, **other: object
    ) -> Any:
        if other:
            type(self).refuse(f"{self.prefix}.choice")
        self.real.choice(a, size, replace, p)
        items = np.asarray(a)
        n = len(items) if items.ndim else operator.index(a)
        drawn = self.stream.index(n, size, replace=replace, weights=p)
        return items[drawn] if items.ndim else drawn

    def permutation(self, x: Any) -> Any:
        items = np.asarray(x) if np.ndim(x) else np.arange(x)
        return items[self.stream.index(len(items), len(items), replace=False)]

    def shuffle(self, x: Any) -> None:
        order = self.permutation(len(x))
        x[:] = x[order] if isinstance(x, np.ndarray) else [x[i] for i in order]


def _as(dtype: Any, drawn: Any) -> Any:
    return drawn if dtype in (None, int) else np.asarray(drawn).astype(dtype)[()]


class RandomState(_Numpy):
    real = np.random.RandomState(0)
    random_sample = sample = ranf = _Numpy.random

    def rand(self, *shape: int) -> Any:
        return self.uniform(size=shape or None)

    def randn(self, *shape: int) -> Any:
        return self.normal(size=shape or None)

    def randint(self, low: Any, high: Any = None, size: Size = None, dtype: Any = None) -> Any:
        return self._integers(low, high, size, dtype)

    def random_integers(self, low: Any, high: Any = None, size: Size = None) -> Any:
        low, high = (1, low) if high is None else (low, high)
        return self._integers(low, high, size, None, 1)


class Generator(_Numpy):
    real = np.random.default_rng(0)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Size = None,
        dtype: Any = np.int64,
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


def real_states() -> dict[str, object]:
    """These change only when a library draws on the script's behalf."""
    _, keys, position, *_ = np.random.get_state()
    states: dict[str, object] = {"random": random.getstate(), "numpy": (bytes(keys), position)}  # type: ignore[arg-type]
    if numba := sys.modules.get("numba._helperlib"):
        pointers = (numba.rnd_get_np_state_ptr(), numba.rnd_get_py_state_ptr())
        states["numba"] = [numba.rnd_get_state(pointer) for pointer in pointers]
    return states


def moved_since(before: dict[str, object]) -> bool:
    now = real_states()
    return any(now[name] != state for name, state in before.items())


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
        return (
            RandomState(random_state).uniform(np.zeros_like(np.add(loc, scale)), 1, size) * scale
            + loc
        )

    routed: dict[str, Callable[..., Any]] = {"beta": beta, "norm": norm, "uniform": uniform}
    original = generic.rvs

    def rvs(self: Any, *args: Any, **keywords: Any) -> Any:
        shifted = self.name == "beta" and (len(args) > 2 or {"loc", "scale"} & keywords.keys())
        if self.name in routed and not shifted:
            return routed[self.name](*args, **keywords)
        return unroutable(f"scipy.stats.{self.name}.rvs", original)(self, *args, **keywords)

    generic.rvs = rvs
