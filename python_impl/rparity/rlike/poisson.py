"""Poisson draws by Ahrens and Dieter's algorithm PD (1982), and geometric draws built on them.

One-letter names are the paper's. Its constants stay rounded, because R's are.
"""

import math

import numpy as np

from rparity.rlike.exponential import standard_exponential
from rparity.rlike.jit import inlined, kernel, shared
from rparity.rlike.normal import polynomial, standard_normal
from rparity.rlike.recycling import Doubles, at
from rparity.rlike.twister import Stream, unif_rand

_LARGE_MEAN = 10.0
_MOST_BY_INVERSION = 35
_FACTORIALS = tuple(float(math.factorial(k)) for k in range(10))
_NORMAL_PEAK = 1.0 / math.sqrt(math.tau)
# Highest power first.
_LOG_SERIES = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)


@inlined
def _by_inversion(stream: Stream, mean: float) -> float:
    while True:
        u, k = unif_rand(stream), 0.0
        chance = total = math.exp(-mean)
        while u > total and k < _MOST_BY_INVERSION:
            k += 1.0
            chance *= mean / k
            total += chance
        if u <= total:
            return k


@shared
def _chances(k: float, mean: float) -> tuple[float, float, float, float]:
    """Procedure F: `k` has the Poisson chance py * exp(px), and the normal one fy * exp(fx)."""
    gap, s = mean - k, math.sqrt(mean)
    if k < len(_FACTORIALS):
        px, py = -mean, math.pow(mean, k) / _FACTORIALS[int(k)]
    else:
        delta, v = 1.0 / 12.0 / k, gap / k
        delta -= 4.8 * delta * delta * delta
        if abs(v) <= 0.25:
            px = k * v * v * polynomial(_LOG_SERIES, v) - delta
        else:
            px = k * math.log(1.0 + v) - gap - delta
        py = _NORMAL_PEAK / math.sqrt(k)
    b1 = 1.0 / 24.0 / mean
    b2 = 0.3 * b1 * b1
    c3 = 1.0 / 7.0 * b1 * b2
    c2, c1, c0 = b2 - 15.0 * c3, b1 - 6.0 * b2 + 45.0 * c3, 1.0 - b1 + 3.0 * b2 - 15.0 * c3
    x = (0.5 - gap) / s
    x *= x
    return px, py, -0.5 * x, _NORMAL_PEAK / s * (((c3 * x + c2) * x + c1) * x + c0)


@shared
def _from_the_normal(stream: Stream, mean: float) -> float:
    s = math.sqrt(mean)
    k = float(np.floor(mean + s * standard_normal(stream)))
    if k >= np.floor(mean - 1.1484):
        return k
    if k >= 0.0:
        u, gap = unif_rand(stream), mean - k
        if 6.0 * mean * mean * u >= gap * gap * gap:
            return k
        px, py, fx, fy = _chances(k, mean)
        if fy - u * fy <= py * math.exp(px - fx):
            return k
    while True:
        e = standard_exponential(stream)
        u = 2.0 * unif_rand(stream) - 1.0
        t = 1.8 + math.copysign(e, u)
        if t > -0.6744:
            k = float(np.floor(mean + s * t))
            px, py, fx, fy = _chances(k, mean)
            if 0.1069 / mean * abs(u) <= py * math.exp(px + e) - fy * math.exp(fx + e):
                return k


@inlined
def poisson_rand(stream: Stream, mean: float) -> float:
    """`rpois(1, mean)`."""
    if not 0.0 < mean < math.inf:
        return 0.0 if mean == 0.0 else math.nan
    if mean < _LARGE_MEAN:
        return _by_inversion(stream, mean)
    return _from_the_normal(stream, mean)


@inlined
def geometric_rand(stream: Stream, prob: float) -> float:
    """`rgeom(1, prob)`: a Poisson draw with an exponential mean (Devroye, 1986)."""
    if not 0.0 < prob <= 1.0:
        return math.nan
    return poisson_rand(stream, standard_exponential(stream) * ((1.0 - prob) / prob))


@kernel
def _fill_from_table(stream: Stream, mean: float, out: Doubles) -> None:
    """`_by_inversion` without its last branch, which no processor can predict."""
    totals = np.empty(_MOST_BY_INVERSION + 1)
    chance = totals[0] = math.exp(-mean)
    for k in range(1, len(totals)):
        chance *= mean / k
        totals[k] = totals[k - 1] + chance
    done = 0
    while done < len(out):
        u, below = unif_rand(stream), 0
        for k in range(_MOST_BY_INVERSION + 1):
            below += int(totals[k] < u)
        out[done] = below
        done += below <= _MOST_BY_INVERSION


@kernel
def fill_poisson(stream: Stream, mean: Doubles, out: Doubles) -> None:
    if len(out) > 1 and len(mean) == 1 and 0.0 < mean[0] < _LARGE_MEAN:
        _fill_from_table(stream, mean[0], out)
        return
    for i in range(len(out)):
        out[i] = poisson_rand(stream, at(mean, i))


@kernel
def fill_geometric(stream: Stream, prob: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = geometric_rand(stream, at(prob, i))
