"""R's recycling of a parameter over the draws."""

import sys

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.rlike.arguments import doubles
from rparity.rlike.jit import inlined

Doubles = NDArray[np.float64]


def recycled(name: str, value: ArrayLike, n: int) -> Doubles:
    """One value for all of `n` draws, or one for each.

    It is always a new array: numba would compile again for a strided or a read-only one.
    """
    if isinstance(value, float) or (type(value) is int and abs(value) <= sys.float_info.max):
        return np.array([float(value)])
    values = doubles(name, value)
    if len(values) > 1:
        return np.tile(values[:n], -(-n // len(values)))
    return np.array([values[0] if len(values) else np.nan])


@inlined
def at(values: Doubles, draw: int) -> float:
    value: float = values[draw if len(values) > 1 else 0]
    return value
