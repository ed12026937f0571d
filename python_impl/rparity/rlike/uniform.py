"""Uniform draws on an interval."""

import math

from rparity.rlike.jit import inlined, kernel
from rparity.rlike.recycling import Doubles, at
from rparity.rlike.twister import Stream, unif_rand


@inlined
def uniform_rand(stream: Stream, low: float, high: float) -> float:
    """`runif(1, low, high)`."""
    if not -math.inf < low <= high < math.inf:
        return math.nan
    if low == high:
        return low
    return low + (high - low) * unif_rand(stream)


@kernel
def fill_uniform(stream: Stream, low: Doubles, high: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = uniform_rand(stream, at(low, i), at(high, i))
