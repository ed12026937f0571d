"""`round` as in R 4.0 and later.

Of the two neighbours with the wanted digits, R takes the one that is nearer as a double, and on a
tie the even one. Python takes the one that is nearer in exact arithmetic, and numpy neither.
"""

import math
import numbers
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.rlike.arguments import numeric_array, refuse

Doubles = NDArray[np.float64]

_LARGEST_EXPONENT = 308
_TRUSTED_DIGITS = 15


@overload
def round(x: float, digits: float = 0) -> float: ...
@overload
def round(x: ArrayLike, digits: float = 0) -> Any: ...
def round(x: ArrayLike, digits: float = 0) -> Any:
    """R's `round`. A number gives a float, and anything else an array of the same shape."""
    values = numeric_array("x", x).astype(np.float64)
    if not isinstance(digits, numbers.Real) or math.isnan(digits):
        raise refuse("digits", digits, "pass one number")
    with np.errstate(all="ignore"):
        rounded = np.where(np.isfinite(values) & (values != 0), _rounded(values, digits), values)
    return rounded if rounded.ndim else float(rounded)


def _rounded(values: Doubles, digits: float) -> Doubles:
    if digits > _LARGEST_EXPONENT + _TRUSTED_DIGITS:
        return values
    if digits < -_LARGEST_EXPONENT:
        return np.zeros_like(values)
    if digits == 0:
        return np.rint(values)
    return np.copysign(_nearer_neighbour(np.abs(values), math.floor(digits + 0.5)), values)


def _nearer_neighbour(sizes: Doubles, digits: int) -> Doubles:
    # Two factors, because 10^digits alone may overflow.
    factor = _power_of_ten(min(digits, _LARGEST_EXPONENT))
    extra = _power_of_ten(max(digits - _LARGEST_EXPONENT, 0))
    shifted = sizes * factor * extra
    whole = np.floor(shifted)
    below, above = whole / factor / extra, np.ceil(shifted) / factor / extra
    down, up = sizes - below, above - sizes
    nearer = np.where((down < up) | ((down == up) & (whole % 2 == 0)), below, above)
    digits_before_point = (np.frexp(sizes)[1] - 0.5) * math.log10(2)
    return np.where(digits + digits_before_point > _TRUSTED_DIGITS, sizes, nearer)


def _power_of_ten(exponent: int) -> float:
    """By repeated squaring, whose rounding errors R's powers beyond 10^22 carry."""
    power, square = 1.0, 10.0
    for bit in reversed(f"{abs(exponent):b}"):
        if bit == "1":
            power *= square
        square *= square
    return 1 / power if exponent < 0 else power
