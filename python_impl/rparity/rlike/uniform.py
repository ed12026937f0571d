"""Uniform draws on an interval."""

import math

import numpy as np
from numpy.typing import NDArray

from rparity.rlike.jit import inlined, kernel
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
def fill_uniform(
    stream: Stream, low: NDArray[np.float64], high: NDArray[np.float64], out: NDArray[np.float64]
) -> None:
    for i in range(len(out)):
        out[i] = uniform_rand(stream, low[i], high[i])
