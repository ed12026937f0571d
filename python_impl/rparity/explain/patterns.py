"""Ways in which one vector is a plain change of another. The values themselves prove each."""

import math
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from rparity.comparison import Hint
from rparity.diff import cells
from rparity.values import RValue
from rparity.values.model import Array

# A pattern in fewer values than this may be chance.
_ENOUGH = 3
_NOISE = 1e-12


@np.errstate(all="ignore")
def pattern(r: RValue, python: RValue, offset: int, lengths: set[int]) -> Hint | None:
    """`lengths` are those that could be the n of a formula."""
    if r.kind == python.kind == "character":
        same = len(r) == len(python) and sorted(map(str, r.data)) == sorted(map(str, python.data))
        return Hint("reordered") if same else None
    if not all(cells.family(x) == "number" and x.kind != "complex" for x in (r, python)):
        return None
    left, right = cells.numbers(r), cells.numbers(python)
    left = left - offset if offset else left
    if len(r.shape) == 2 and r.shape == python.shape[::-1]:
        flipped = right.reshape(python.shape, order="F").T.ravel("F")
        if _equal(left, flipped):
            return Hint("transposed")
    if len(left) != len(right):
        return next(_other_length(left, right), None)
    if _equal(left, right):
        return None
    return next(chain(_moved(left, right), _rescaled(left, right, lengths)), None)


def _throughout(left: Array, right: Array, holds: Callable[[Array, Array], Array]) -> bool:
    """Most patterns fail at once, which spares the rest of a long vector."""
    return all(holds(left[:end], right[:end]).all() for end in (100, None))


def _equal(left: Array, right: Array) -> bool:
    return _throughout(left, right, lambda a, b: np.isclose(a, b, _NOISE, 0, equal_nan=True))


def varies(values: Array) -> bool:
    return len(values) >= _ENOUGH and bool(np.any(values != values[0]))


def _other_length(left: Array, right: Array) -> Iterator[Hint]:
    short, long = sorted((left, right), key=len)
    lack = len(right) - len(left)
    if len(short) and _equal(short, long[: len(short)]):
        yield Hint("no end", (lack,))
    if varies(short) and _equal(short, long[-len(short) :]):
        yield Hint("no start", (lack,))


def _moved(left: Array, right: Array) -> Iterator[Hint]:
    if narrow := _narrow_type(left, right):
        yield Hint("narrowed", (narrow,))
    for shift in (1, 2):
        for first, second, way in ((left, right, shift), (right, left, -shift)):
            if varies(first[:-shift]) and _equal(first[:-shift], second[shift:]):
                yield Hint("shifted", (way,))
    same_sum = math.isclose(np.nansum(np.abs(left)), np.nansum(np.abs(right)), rel_tol=_NOISE)
    if varies(left) and same_sum and _equal(np.sort(left), np.sort(right)):
        yield Hint("reordered")


def _rescaled(left: Array, right: Array, lengths: set[int]) -> Iterator[Hint]:
    at = int(np.argmax(left != 0))
    ratio, step = float(right[at] / left[at]), float(right[at] - left[at])
    scaled = _throughout(left, right, lambda a, b: np.abs(a * ratio - b) <= _NOISE * np.abs(b))
    # One small whole number is another's times n/(n - 1) all too easily.
    if scaled and (len(left) > 1 or not float(left[at]).is_integer()):
        yield from _divisors(ratio, lengths)
    if not varies(left):
        return
    if step and _throughout(left, right, lambda a, b: np.abs(b - a - step) <= _NOISE * abs(step)):
        yield Hint("offset", (step,))
    if scaled and abs(ratio - 1) > 1e-9 and varies(left[left != 0]):
        yield Hint("ratio", (ratio,))


def _divisors(ratio: float, lengths: set[int]) -> Iterator[Hint]:
    for n in sorted(lengths - {0, 1, 2}):
        for top, bottom in ((n, n - 1), (n - 1, n)):
            for power in (1, 0.5):
                if math.isclose(ratio, (top / bottom) ** power, rel_tol=_NOISE):
                    yield Hint("divisor", (top, bottom, power))


def _narrow_type(left: Array, right: Array) -> str | None:
    at = np.argmax(left != right)
    for dtype in (np.float32, np.float16):
        if dtype(left[at]) == right[at] and np.all(left.astype(dtype) == right):
            # A short binary fraction such as 0.5 is also what plain rounding gives.
            return dtype.__name__ if np.any(right != right.round(4)) else None
    return None
