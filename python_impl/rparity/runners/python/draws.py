"""The table of routed draws: each Python call, as the call of R's that it stands for."""

import operator
import random
from collections.abc import Callable, MutableSequence, Sequence
from typing import Any, ClassVar

import numpy as np

from rparity.runners.python.splits import Lender
from rparity.runners.python.stream import Size, Strand, Stream


class Draws:
    """One of the port's generators. Each public method takes the place of the real one."""

    # Draws from this are thrown away. They make a call fail where the unrouted port would fail.
    _real: ClassVar[Any]

    def __init__(self, lender: Lender, name: str) -> None:
        self._lender = lender
        self._name = name
        self._strand: Strand | None = None

    def _seed(self, seed: object) -> None:
        self._strand = None if seed is None else self._lender.stream.seed(self._name, seed)

    def _turn(self) -> Stream:
        stream = self._lender.stream
        stream.turn_to(self._name, self._strand)
        return stream

    def _uniform(self, low: Any, high: Any, size: Size = None) -> Any:
        if (low > high) is False or np.all(np.less_equal(low, high)):
            return self._turn().draw("runif", low, high, size=size)
        # R has no range that runs backwards.
        width = np.subtract(high, low)
        return low + width * self._turn().draw("runif", np.zeros_like(width), 1, size=size)

    def _index(self, n: int, size: Size, *, replace: bool, weights: Any = None) -> Any:
        if size is not None:
            self._lender.drawn_by_hand(n, int(np.prod(size)), replace=replace)
        return self._turn().index(n, size, replace=replace, weights=weights)


class Random(Draws):
    _real: ClassVar[Any] = random.Random(0)

    def random(self) -> Any:
        return self._turn().draw("runif", 0, 1)

    def uniform(self, a: float, b: float) -> Any:
        return float(self._uniform(a, b))

    def betavariate(self, alpha: float, beta: float) -> Any:
        if min(alpha, beta) <= 0:
            raise ValueError("the shapes of a beta draw must be above 0")
        return self._turn().draw("rbeta", alpha, beta)

    def gauss(self, mu: float = 0, sigma: float = 1) -> Any:
        return self._turn().draw("rnorm", mu, sigma)

    normalvariate = gauss

    def lognormvariate(self, mu: float, sigma: float) -> Any:
        return self._turn().draw("rlnorm", mu, sigma)

    def expovariate(self, lambd: float = 1.0) -> Any:
        self._real.expovariate(lambd)
        return self._turn().draw("rexp", abs(lambd)) * (1 if lambd > 0 else -1)

    def gammavariate(self, alpha: float, beta: float) -> Any:
        self._real.gammavariate(alpha, beta)
        return self._turn().draw("rgamma", alpha, beta)

    def weibullvariate(self, alpha: float, beta: float) -> Any:
        self._real.weibullvariate(alpha, beta)
        return self._turn().draw("rweibull", beta, alpha)

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> Any:
        self._real.binomialvariate(n, p)
        return self._turn().draw("rbinom", n, p)

    def choice(self, seq: Sequence[Any]) -> Any:
        if not len(seq):
            self._real.choice(seq)
        return seq[self._turn().index(len(seq))]

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        return self.choice(range(start) if stop is None else range(start, stop, step))

    def randint(self, a: int, b: int) -> Any:
        return self.choice(range(a, b + 1))

    def choices(
        self, population: Sequence[Any], weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        self._real.choices(population, weights, cum_weights=cum_weights, k=0)
        weights = weights if cum_weights is None else np.diff(cum_weights, prepend=0)
        drawn = self._index(len(population), k, replace=True, weights=weights)
        return [population[i] for i in drawn]

    def sample(self, population: Sequence[Any], k: int) -> list[Any]:
        self._real.sample(population, k)
        return [population[i] for i in self._index(len(population), k, replace=False)]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        """By swaps, as the real one: that spoils the rows of a matrix, and must here too."""
        held, places = list(range(len(x))), list(range(len(x)))
        for i, wanted in enumerate(self._index(len(x), len(x), replace=False).tolist()):
            j = places[wanted]
            x[i], x[j] = x[j], x[i]
            held[j], places[held[i]] = held[i], j


class Numpy(Draws):
    def random(self, size: Size = None, dtype: Any = None) -> Any:
        return _as(dtype, self._turn().draw("runif", 0, 1, size=size))

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Size = None) -> Any:
        self._real.uniform(low, high)
        return self._uniform(low, high, size)

    def beta(self, a: Any, b: Any, size: Size = None) -> Any:
        self._real.beta(a, b)
        return self._turn().draw("rbeta", a, b, size=size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Size = None) -> Any:
        self._real.normal(loc, scale)
        return self._turn().draw("rnorm", loc, scale, size=size)

    def standard_normal(self, size: Size = None, dtype: Any = None) -> Any:
        return _as(dtype, self.normal(size=size))

    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Size = None) -> Any:
        self._real.lognormal(mean, sigma)
        return self._turn().draw("rlnorm", mean, sigma, size=size)

    def exponential(self, scale: Any = 1.0, size: Size = None) -> Any:
        self._real.exponential(scale)
        with np.errstate(divide="ignore"):
            return self._turn().draw("rexp", np.divide(1.0, np.asarray(scale)), size=size)

    def standard_exponential(self, size: Size = None, dtype: Any = None) -> Any:
        return _as(dtype, self.exponential(size=size))

    def gamma(self, shape: Any, scale: Any = 1.0, size: Size = None) -> Any:
        self._real.gamma(shape, scale)
        return self._turn().draw("rgamma", shape, scale, size=size)

    def standard_gamma(self, shape: Any, size: Size = None, dtype: Any = None) -> Any:
        return _as(dtype, self.gamma(shape, size=size))

    def chisquare(self, df: Any, size: Size = None) -> Any:
        self._real.chisquare(df)
        return self._turn().draw("rchisq", df, size=size)

    def standard_t(self, df: Any, size: Size = None) -> Any:
        self._real.standard_t(df)
        return self._turn().draw("rt", df, size=size)

    def weibull(self, a: Any, size: Size = None) -> Any:
        self._real.weibull(a)
        return self._turn().draw("rweibull", a, 1, size=size)

    def binomial(self, n: Any, p: Any, size: Size = None) -> Any:
        self._real.binomial(n, p)
        return self._turn().draw("rbinom", np.trunc(n), p, size=size)

    def poisson(self, lam: Any = 1.0, size: Size = None) -> Any:
        self._real.poisson(lam)
        return self._turn().draw("rpois", lam, size=size)

    def geometric(self, p: Any, size: Size = None) -> Any:
        """numpy counts the trials, and R the failures."""
        self._real.geometric(p)
        return self._turn().draw("rgeom", p, size=size) + 1

    def multinomial(self, n: Any, pvals: Any, size: Size = None) -> Any:
        self._real.multinomial(n, pvals)
        chances = np.array(pvals, float)
        if np.ndim(n) or chances.ndim > 1:
            self._lender.stream.port.refuse_draw(f"{self._name}.multinomial() of several tables")
            return self._real.multinomial(n, pvals, size)
        # numpy gives what is left to the last outcome, where R would scale them all.
        if abs(chances.sum() - 1) > 1e-12:
            chances[-1] = max(0, 1 - chances[:-1].sum())
        return self._turn().counts(int(n), chances, size)

    def _integers(self, low: Any, high: Any, size: Size, dtype: Any, beyond: int = 0) -> Any:
        low, high = (0, low) if high is None else (low, high)
        if np.ndim(low) or np.ndim(high):
            shape = np.broadcast(low, high).shape if size is None else size
            ends = zip(*(np.broadcast_to(x, shape).flat for x in (low, high)), strict=True)
            return np.reshape([self._integers(a, b, None, dtype, beyond) for a, b in ends], shape)
        low, high = int(low), int(high) + beyond
        if low >= high:
            raise ValueError("low >= high")
        return _as(dtype, low + self._index(high - low, size, replace=True))

    def choice(
        self, a: Any, size: Size = None, replace: bool = True, p: Any = None, **other: Any
    ) -> Any:
        self._real.choice(a, size, replace, p, **other)
        items, axis = np.asarray(a), other.get("axis", 0)
        n = items.shape[axis] if items.ndim else operator.index(a)
        drawn = self._index(n, size, replace=replace, weights=p)
        return items.take(drawn, axis) if items.ndim else drawn

    def permutation(self, x: Any, *axis: int, **named: int) -> Any:
        self._real.permutation(x, *axis, **named)
        items = np.asarray(x) if np.ndim(x) else np.arange(x)
        along = next(iter((*axis, *named.values())), 0)
        return items.take(self._index(items.shape[along], items.shape[along], replace=False), along)

    def shuffle(self, x: Any, *axis: int, **named: int) -> None:
        if isinstance(x, np.ndarray):
            x[...] = self.permutation(x, *axis, **named)
        else:
            x[:] = [x[i] for i in self.permutation(len(x), *axis, **named)]


def _as(dtype: Any, drawn: Any) -> Any:
    return drawn if dtype in (None, int) else np.asarray(drawn).astype(dtype)[()]


class RandomState(Numpy):
    _real = np.random.RandomState(0)
    random_sample = sample = ranf = Numpy.random

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def randn(self, *shape: int) -> Any:
        return self.normal(size=shape or None)

    def randint(self, low: Any, high: Any = None, size: Size = None, dtype: Any = None) -> Any:
        return self._integers(low, high, size, dtype)

    def random_integers(self, low: Any, high: Any = None, size: Size = None) -> Any:
        low, high = (1, low) if high is None else (low, high)
        return self._integers(low, high, size, None, 1)


class Generator(Numpy):
    _real = np.random.default_rng(0)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Size = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> Any:
        return self._integers(low, high, size, dtype, endpoint)


# scipy's distributions. Each takes a generator, a size, the scale and then its own shapes.
SCIPY: dict[str, Callable[..., Any]] = {
    "uniform": lambda rng, size, scale: rng.random(size) * scale,
    "norm": lambda rng, size, scale: rng.normal(0, scale, size),
    "beta": lambda rng, size, scale, a, b: rng.beta(a, b, size) * scale,
    "lognorm": lambda rng, size, scale, s: rng.lognormal(np.log(scale), s, size),
    "expon": lambda rng, size, scale: rng.exponential(scale, size),
    "gamma": lambda rng, size, scale, a: rng.gamma(a, scale, size),
    "chi2": lambda rng, size, scale, df: rng.chisquare(df, size) * scale,
    "t": lambda rng, size, scale, df: rng.standard_t(df, size) * scale,
    "weibull_min": lambda rng, size, scale, c: rng.weibull(c, size) * scale,
    "binom": lambda rng, size, _, n, p: rng.binomial(n, p, size),
    "bernoulli": lambda rng, size, _, p: rng.binomial(1, p, size),
    "poisson": lambda rng, size, _, mu: rng.poisson(mu, size),
    "geom": lambda rng, size, _, p: rng.geometric(p, size),
    "randint": lambda rng, size, _, low, high: rng._integers(low, high, size, None),
}
