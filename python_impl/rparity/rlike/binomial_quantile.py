"""The binomial quantile, by which R draws when the size does not fit its integers."""

import math

import numpy as np

from rparity.rlike.jit import shared
from rparity.rlike.normal import normal_quantile

# Above this, the series misses the quantile by less than the gap between two uniforms does.
_LARGE_VARIANCE = 1e4


@shared
def binomial_quantile(level: float, n: float, p: float) -> float:
    """The least count that reaches `level`, for a huge `n` and a `p` of at most a half."""
    q = 1.0 - p
    sd = math.sqrt(n * p * q)
    if sd * sd > _LARGE_VARIANCE:
        # A Cornish-Fisher series, corrected for continuity.
        z = normal_quantile(level)
        z2, pq = z * z, p * q
        first = (2.0 + 2.0 * p + (q - p) * z2) / 6.0
        second = z * (14.0 * pq - 2.0 - (1.0 + 2.0 * pq) * z2) / 72.0
        third = (q - p) * (2.0 + pq) * ((3.0 * z2 + 7.0) * z2 - 16.0) / 1620.0
        whole: float = np.floor(n * p)
        return whole + math.floor(n * p - whole + sd * z + first + (second + third / sd) / sd)
    # Chances relative to that of a count far out in the lower tail, added until they vanish.
    lowest = float(max(0, int(n * p - 9.0 * sd)))
    y, chance, total = lowest, 1.0, 1.0
    while chance > 1e-18 * total:
        chance *= (n - y) * p / ((y + 1.0) * q)
        y, total = y + 1.0, total + chance
    y, chance, reached = lowest, 1.0, 1.0
    while reached < level * total:
        chance *= (n - y) * p / ((y + 1.0) * q)
        y, reached = y + 1.0, reached + chance
    return y
