"""The ordinary values of a cell, numbered, so that one way of drawing serves all types."""

import math
from collections.abc import Callable
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from rparity.errors import InputError
from rparity.strategies.options import Cells
from rparity.values.model import NA_INTEGER, Array

_USUAL_BOUND = 100
# Floats are multiples of a power of two, with this many bits between the bounds. Their sums and
# products are then exact, in R's long doubles and in numpy's doubles alike.
_BITS = 13
_PLAIN = (0, 1, 2, 3, -1, -2, 0.5, 2.5)  # languages round halves differently
_WORDS = 10**6


class Grid(NamedTuple):
    """Values numbered from `first` to `last`. `plain` are the numbers of the simplest ones."""

    first: int
    last: int
    plain: list[int]
    values: Callable[[Array], Array]

    @property
    def size(self) -> int:
        return self.last - self.first + 1

    def numbers(self) -> st.SearchStrategy[int]:
        return st.sampled_from(self.plain) | st.integers(self.first, self.last)


def grid_for(cells: Cells) -> Grid:
    if cells.dtype is bool:
        return Grid(0, 1, [0, 1], lambda numbers: numbers.astype(bool))
    if cells.dtype in (float, int):
        return _numeric(cells)
    # A factor has few levels, unless each cell needs its own.
    last = 3 if cells.dtype == "category" and cells.ties else _WORDS
    return Grid(0, last, [0, 1, 2], lambda numbers: np.array([*map(word, numbers)], object))


def grid_of(items: list[Any], cells: Cells) -> Grid:
    """The grid of what the user's own `elements` gave."""
    values = np.array(items, cells.dtype if cells.dtype in (float, int, bool) else object)
    return Grid(0, len(items) - 1, [0], values.__getitem__)


def word(number: int) -> str:
    """a, b and so on to z, then aa: they sort alike in R and Python."""
    head, last = divmod(int(number), len(ascii_lowercase))
    return (word(head - 1) if head else "") + ascii_lowercase[last]


def bounds(cells: Cells) -> tuple[float, float]:
    low, high = cells.min_value, cells.max_value
    if low is None:
        low = -_USUAL_BOUND if high is None else min(-_USUAL_BOUND, high - _USUAL_BOUND)
    return float(low), float(max(_USUAL_BOUND, low + _USUAL_BOUND) if high is None else high)


def _numeric(cells: Cells) -> Grid:
    low, high = bounds(cells)
    if cells.dtype is int and max(-low, high) >= -NA_INTEGER:
        raise InputError("R's integers end at 2**31 - 1. Narrow the bounds, or pass `dtype=float`.")
    step = 1.0
    if cells.dtype is float:
        half = math.frexp(high / 2 - low / 2)[1] if low < high else -1074
        step = max(math.ldexp(1, half - _BITS), math.ulp(max(-low, high)))
    first, last = math.ceil(low / step), math.floor(high / step)
    # Without zero, the numbers from 0 on stand for the next multiple.
    gap = int(not cells.zeros and first <= 0 <= last)
    if first > last - gap:
        but = " other than 0" * gap
        raise InputError(f"No value{but} lies from min_value={low:g} to max_value={high:g}.")
    plain = [round(x / step) for x in _PLAIN if low <= x <= high]
    plain = [x - gap * (x > 0) for x in (*plain, first, last)]
    return Grid(
        first,
        last - gap,
        [x for x in dict.fromkeys(plain) if first <= x <= last - gap] or [first],
        lambda numbers: ((numbers + gap * (numbers >= 0)) * step).astype(cells.dtype),
    )
