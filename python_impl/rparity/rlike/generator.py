"""`RRandom`: R's default generator behind R's arguments."""

import math
import numbers
import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.rlike.arguments import doubles, flag, refuse, whole_number
from rparity.rlike.beta import beta_rand, fill_beta
from rparity.rlike.binomial import LARGEST_R_INTEGER, fill_binomial, multinomial
from rparity.rlike.chi_squared import (
    fill_chi_squared,
    fill_noncentral,
    fill_noncentral_student,
    fill_student,
)
from rparity.rlike.exponential import fill_exponential, fill_weibull
from rparity.rlike.gamma import fill_gamma, fill_gamma_by_rate
from rparity.rlike.normal import fill_lognormal, fill_normal, normal_rand
from rparity.rlike.poisson import fill_geometric, fill_poisson
from rparity.rlike.random_seed import KIND_CODES, SampleKind, decode, encode
from rparity.rlike.recycling import Doubles, recycled
from rparity.rlike.twister import Stream, seeded_stream
from rparity.rlike.uniform import fill_uniform, uniform_rand
from rparity.rlike.unweighted import sample_unweighted, unif_index
from rparity.rlike.weighted import sample_weighted

Counts = NDArray[np.int64] | Doubles

_LARGEST_COUNT = 4_500_000_000_000_000  # R's limit on a population


class RRandom:
    """The numbers that R draws after `set.seed(seed, sample.kind = sample_kind)`."""

    def __init__(self, seed: int, *, sample_kind: SampleKind = "Rejection") -> None:
        if not isinstance(sample_kind, str) or sample_kind not in KIND_CODES:
            fix = 'pass "Rejection" (R 3.6 and later) or "Rounding" (earlier)'
            raise refuse("sample_kind", sample_kind, fix)
        self._rounding = sample_kind == "Rounding"
        self._stream = _stream_for(seed)

    @classmethod
    def from_state(cls, random_seed: ArrayLike) -> Self:
        """Go on from R's `.Random.seed`."""
        stream, sample_kind = decode(random_seed)
        rng = cls(0, sample_kind=sample_kind)
        rng._stream = stream
        return rng

    def set_seed(self, seed: int) -> None:
        """Start again, as `set.seed(seed)` does. The sample kind stays."""
        self._stream[:] = _stream_for(seed)

    @property
    def sample_kind(self) -> SampleKind:
        return "Rounding" if self._rounding else "Rejection"

    @property
    def state(self) -> NDArray[np.int32]:
        """A copy of what `.Random.seed` would now hold."""
        return encode(self._stream, self.sample_kind)

    @property
    def stream(self) -> Stream:
        """The live state, which the functions of `rparity.rlike.kernels` advance in place."""
        return self._stream

    def runif(self, n: int, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> Doubles:
        return self._draw_many(fill_uniform, n, min=min, max=max)

    def rnorm(self, n: int, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> Doubles:
        return self._draw_many(fill_normal, n, mean=mean, sd=sd)

    def rbeta(self, n: int, shape1: ArrayLike, shape2: ArrayLike) -> Doubles:
        return self._draw_many(fill_beta, n, shape1=shape1, shape2=shape2)

    def rlnorm(self, n: int, meanlog: ArrayLike = 0.0, sdlog: ArrayLike = 1.0) -> Doubles:
        return self._draw_many(fill_lognormal, n, meanlog=meanlog, sdlog=sdlog)

    def rexp(self, n: int, rate: ArrayLike = 1.0) -> Doubles:
        return self._draw_many(fill_exponential, n, rate=rate)

    def rweibull(self, n: int, shape: ArrayLike, scale: ArrayLike = 1.0) -> Doubles:
        if not isinstance(shape, float | int) and not len(doubles("shape", shape)):
            scale = math.nan  # in R a scale of 0 outranks a missing shape, but not an empty one
        return self._draw_many(fill_weibull, n, shape=shape, scale=scale)

    def rgamma(
        self,
        n: int,
        shape: ArrayLike,
        rate: ArrayLike | None = None,
        scale: ArrayLike | None = None,
    ) -> Doubles:
        """Give `rate` or its inverse, `scale`. With neither, both are 1."""
        if rate is None:
            return self._draw_many(
                fill_gamma, n, shape=shape, scale=1.0 if scale is None else scale
            )
        if scale is not None:
            raise refuse("scale", scale, "pass rate or scale, not both")
        return self._draw_many(fill_gamma_by_rate, n, shape=shape, rate=rate)

    def rchisq(self, n: int, df: ArrayLike, ncp: ArrayLike | None = None) -> Doubles:
        if ncp is None:
            return self._draw_many(fill_chi_squared, n, df=df)
        return self._draw_many(fill_noncentral, n, df=df, ncp=ncp)

    def rt(self, n: int, df: ArrayLike, ncp: ArrayLike | None = None) -> Doubles:
        """As in R, `ncp=0` gives other draws than no `ncp`."""
        if ncp is None:
            return self._draw_many(fill_student, n, df=df)
        return self._draw_many(fill_noncentral_student, n, df=df, ncp=ncp)

    def rbinom(self, n: int, size: ArrayLike, prob: ArrayLike) -> Counts:
        return _as_counts(self._draw_many(fill_binomial, n, size=size, prob=prob))

    def rpois(self, n: int, lambda_: ArrayLike) -> Counts:
        return _as_counts(self._draw_many(fill_poisson, n, lambda_=lambda_))

    def rgeom(self, n: int, prob: ArrayLike) -> Counts:
        """The failures before the first success, so 0 or more."""
        return _as_counts(self._draw_many(fill_geometric, n, prob=prob))

    def rmultinom(self, n: int, size: int, prob: ArrayLike) -> NDArray[np.int64]:
        """A row for each weight in `prob`, and a column for each draw."""
        size = whole_number("size", size, 0, LARGEST_R_INTEGER)
        return multinomial(self._stream, _count(n), size, _weights(prob, None, positive=1))

    def sample(
        self,
        x: ArrayLike,
        size: int | None = None,
        replace: bool = False,
        prob: ArrayLike | None = None,
    ) -> NDArray[Any]:
        """Pick from the items of `x`, or from 1 to `x` if it is one number of at least 1."""
        n, items = _population(x)
        size = n if size is None else whole_number("size", size, 0, _LARGEST_COUNT)
        replace = flag("replace", replace)
        if size and not n:
            raise refuse("x", x, "pass at least one item to pick from")
        if size > n and not replace:
            raise refuse("size", size, f"there are only {n} items; pick fewer or pass replace=True")
        if prob is None:
            picks = sample_unweighted(
                self._stream, n, size, replace=replace, rounding=self._rounding
            )
        else:
            weights = _weights(prob, n, positive=1 if replace else max(size, 1))
            picks = sample_weighted(
                self._stream, weights, size, replace=replace, rounding=self._rounding
            )
        return np.add(picks, 1, out=picks) if items is None else items[picks]

    def uniform(self, min: float = 0.0, max: float = 1.0) -> float:
        """`runif(1, min, max)` as a Python float."""
        return uniform_rand(self._stream, _double("min", min), _double("max", max))

    def normal(self, mean: float = 0.0, sd: float = 1.0) -> float:
        """`rnorm(1, mean, sd)` as a Python float."""
        return normal_rand(self._stream, _double("mean", mean), _double("sd", sd))

    def beta(self, a: float, b: float) -> float:
        """`rbeta(1, a, b)` as a Python float."""
        return beta_rand(self._stream, _double("a", a), _double("b", b))

    def index(self, n: int) -> int:
        """`sample(n, 1) - 1` as a Python int."""
        if type(n) is not int or not 1 <= n <= _LARGEST_COUNT:
            n = whole_number("n", n, 1, _LARGEST_COUNT)
        return unif_index(self._stream, n, self._rounding)

    def _draw_many(self, fill: Callable[..., None], n: int, **parameters: ArrayLike) -> Doubles:
        out = np.empty(_count(n))
        fill(self._stream, *[recycled(*given, len(out)) for given in parameters.items()], out)
        if math.isnan(out[0] if n == 1 else out.max(initial=0.0)):
            names = " or ".join(parameters)
            warnings.warn(f"NaN drawn, as in R: {names} is invalid.", RuntimeWarning, stacklevel=3)
        return out


def _count(n: int) -> int:
    if type(n) is int and 0 <= n <= _LARGEST_COUNT:
        return n
    return whole_number("n", n, 0, _LARGEST_COUNT)


def _as_counts(draws: Doubles) -> Counts:
    """Integers, unless one is NaN or too large."""
    largest = draws[0] if len(draws) == 1 else draws.max(initial=0.0)
    return draws.astype(np.int64) if largest < 2.0**63 else draws


def _stream_for(seed: int) -> Stream:
    return seeded_stream(whole_number("seed", seed, -LARGEST_R_INTEGER, LARGEST_R_INTEGER))


def _double(name: str, value: float) -> float:
    try:
        return math.ldexp(value, 0)  # as float(), which would also parse a string
    except (TypeError, ValueError, OverflowError) as error:
        raise refuse(name, value, "pass one number") from error


def _population(x: Any) -> tuple[int, NDArray[Any] | None]:
    """How many items `x` stands for, and the items unless they are 1 to that number."""
    if isinstance(x, numbers.Real):
        return whole_number("x", x, 1, _LARGEST_COUNT), None
    items = np.asarray(x) if hasattr(x, "__array__") else _items(x)
    if items.ndim != 1:
        raise refuse("x", x, "pass a count or a flat sequence")
    if len(items) == 1 and items.dtype.kind in "iuf" and 1 <= items[0] < np.inf:
        return _population(items.item())  # R cannot tell c(5) from 5
    return len(items), items


def _items(x: Any) -> NDArray[Any]:
    """A sequence as an array, without letting numpy turn mixed or nested items into others."""
    if isinstance(x, range):
        return np.arange(x.start, x.stop, x.step)
    if not isinstance(x, list | tuple):
        raise refuse("x", x, "pass a count, a list, a tuple, a range or an array")
    kinds = set(map(type, x))
    if any(all(issubclass(kind, plain) for kind in kinds) for plain in (numbers.Real, str)):
        return np.array(x)
    return np.fromiter(x, dtype=object, count=len(x))


def _weights(prob: ArrayLike, n: int | None, *, positive: int) -> Doubles:
    weights = doubles("prob", prob)
    if n is not None and len(weights) != n:
        raise refuse("prob", prob, f"it has {len(weights)} weights; pass one for each of {n} items")
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.isfinite(weights.sum()) or (weights < 0).any():
            raise refuse("prob", prob, "pass weights of 0 or more with a finite sum")
    if np.count_nonzero(weights) < positive:
        raise refuse("prob", prob, f"this sample needs at least {positive} above 0")
    return weights
