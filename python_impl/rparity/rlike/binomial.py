"""Binomial draws by Kachitvichyanukul and Schmeiser's algorithms BINV and BTPE (1988).

One-letter names are the paper's. Each algorithm counts the rarer outcome, whose chance is `p`.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rparity.rlike.binomial_quantile import binomial_quantile
from rparity.rlike.jit import inlined, kernel, shared
from rparity.rlike.recycling import Doubles, at
from rparity.rlike.twister import Stream, unif_rand

LARGEST_R_INTEGER = 2**31 - 1
_LARGE_MEAN = 30.0
_MOST_BY_INVERSION = 111


@shared
def _by_inversion(stream: Stream, n: float, p: float, out: Doubles) -> None:
    """Algorithm BINV."""
    odds = p / (1.0 - p)
    # R raises to the power by squaring, whose error shows when n is large.
    chance_of_zero, square, power = 1.0, 1.0 - p, int(n)
    while power:
        chance_of_zero *= square if power & 1 else 1.0
        square, power = square * square, power >> 1
    done = 0
    while done < len(out):
        u, y, chance = unif_rand(stream), 0.0, chance_of_zero
        while u >= chance and y < _MOST_BY_INVERSION:
            u -= chance
            y += 1.0
            chance *= odds * (n + 1.0) / y - odds
        out[done] = y
        done += u < chance


@inlined
def _stirling(x: float) -> float:
    x2 = x * x
    return (13860.0 - (462.0 - (132.0 - (99.0 - 140.0 / x2) / x2) / x2) / x2) / x / 166320.0


@shared
def _accepts(y: int, v: float, n: float, p: float) -> bool:
    """Whether `v` is at most the chance of `y` over that of the mode."""
    q = 1.0 - p
    mode, variance = int(n * p + p), n * p * q
    k = abs(y - mode)
    if k <= 20 or k >= variance / 2.0 - 1.0:
        odds, ratio = p / q, 1.0
        for i in range(min(y, mode) + 1, max(y, mode) + 1):
            step = odds * (n + 1.0) / i - odds
            ratio = ratio * step if y > mode else ratio / step
        return v <= ratio
    rho = (k / variance) * ((k * (k / 3.0 + 0.625) + 0.1666666666666) / variance + 0.5)
    # In R the square overflows 32 bits, which shows from a size of about 10^8.
    t, log_v = float(np.int32(-k * k)) / (2.0 * variance), math.log(v)
    if not t - rho <= log_v <= t + rho:
        return log_v < t - rho
    x1, f1, z, w = y + 1.0, mode + 1.0, n + 1.0 - mode, n - y + 1.0
    bound = (mode + 0.5) * math.log(f1 / x1) + (n - mode + 0.5) * math.log(z / w)
    bound += (y - mode) * math.log(w * p / (x1 * q))
    return log_v <= bound + _stirling(f1) + _stirling(z) + _stirling(x1) + _stirling(w)


@shared
def _by_rejection(stream: Stream, n: float, p: float, out: Doubles) -> None:
    """Algorithm BTPE. Its hat is a triangle, two parallelograms and two exponential tails."""
    q, peak = 1.0 - p, n * p + p
    p1 = int(2.195 * math.sqrt(n * p * q) - 4.6 * q) + 0.5
    middle = int(peak) + 0.5
    left, right, c = middle - p1, middle + p1, 0.134 + 20.5 / (15.3 + int(peak))
    a, b = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    left_rate, right_rate = a * (1.0 + 0.5 * a), b * (1.0 + 0.5 * b)
    p2 = p1 * (1.0 + c + c)
    p3 = p2 + c / left_rate
    p4 = p3 + c / right_rate
    done = 0
    while done < len(out):
        u = unif_rand(stream) * p4
        v = unif_rand(stream)
        if u <= p1:
            y, possible = int(middle - p1 * v + u), True
        elif u <= p2:
            x = left + (u - p1) / c
            v = v * c + 1.0 - abs(middle - x) / p1
            y, possible = int(x), 0.0 < v <= 1.0
        elif u <= p3:
            y = int(left + math.log(v) / left_rate)
            v, possible = v * (u - p2) * left_rate, y >= 0
        else:
            y = int(right - math.log(v) / right_rate)
            v, possible = v * (u - p3) * right_rate, y <= n
        if u <= p1 or (possible and _accepts(y, v, n, p)):
            out[done] = y
            done += 1


@shared
def _fill_alike(stream: Stream, size: float, prob: float, out: Doubles) -> None:
    """Draws with one size and one chance, which share their set-up."""
    p = min(prob, 1.0 - prob)
    valid = 0.0 <= size < math.inf and size == np.floor(size) and 0.0 <= prob <= 1.0
    if not valid or size == 0.0 or p == 0.0:
        for i in range(len(out)):
            out[i] = 0.0 if valid else math.nan
    elif size >= LARGEST_R_INTEGER:
        for i in range(len(out)):
            u = unif_rand(stream)  # R inverts the upper tail
            out[i] = binomial_quantile(u if prob > 0.5 else 1.0 - u, size, p)
    elif size * p < _LARGE_MEAN:
        _by_inversion(stream, size, p, out)
    else:
        _by_rejection(stream, size, p, out)
    for i in range(len(out) if prob > 0.5 else 0):
        out[i] = abs(size - out[i])  # a size of -0 gives 0


@kernel
def fill_binomial(stream: Stream, size: Doubles, prob: Doubles, out: Doubles) -> None:
    alike = max(len(out), 1) if len(size) == len(prob) == 1 else 1
    for i in range(0, len(out), alike):
        _fill_alike(stream, at(size, i), at(prob, i), out[i : i + alike])


@kernel
def _fill_multinomial(stream: Stream, size: float, shares: Doubles, out: Doubles) -> None:
    for start in range(0, len(out), len(shares)):
        left = size
        for i in range(len(shares)):
            _fill_alike(stream, left, shares[i], out[start + i : start + i + 1])
            left -= out[start + i]


def multinomial(stream: Stream, n: int, size: int, weights: Doubles) -> NDArray[np.int64]:
    """A column for each draw. Each class in turn takes a binomial share of what is left."""
    chances = (weights / np.cumsum(weights)[-1]).astype(np.longdouble)
    left = np.subtract.accumulate(np.concatenate([np.cumsum(chances)[-1:], chances[:-1]]))
    shares = np.ones(len(chances))
    # Rounding may leave less than a class's own chance. That class takes all, as the last does.
    np.divide(chances, left, out=shares, where=chances < left, casting="same_kind")
    shares[chances == 0], shares[-1] = 0.0, 1.0
    out = np.empty(n * len(shares))
    _fill_multinomial(stream, float(size), shares, out)
    return out.astype(np.int64).reshape(n, len(shares)).T
