"""Likely causes of a difference. Each is given only where the values themselves prove it."""

import math
import re
from collections.abc import Callable, Iterator

import numpy as np

from rparity.diff import cells
from rparity.runners.run import Run
from rparity.values import RValue
from rparity.values.model import Array
from rparity.verdict import Pair

# A pattern in fewer values than this may be chance.
_ENOUGH = 3
_FINDS_POSITIONS = re.compile(r"which|order|match|max\.col")


def hints_for(pair: Pair, reference: Run) -> list[str]:
    difference = pair.match.difference
    assert difference is not None
    hints = []
    if difference.vectors:
        r, python = difference.vectors
        hints += patterns(r, python, pair.match.offset, sizes(reference))
        if _counts_from_one(pair, r, python):
            flag = f"`one_based={[pair.r]!r}`"
            hints.append(f"Python's is 1 less. If these are positions and no count, add {flag}.")
    return hints


def sizes(run: Run) -> set[int]:
    """The lengths that could be the n of a formula."""
    shapes = [read.shape for read in run.reads if read.shape]
    shapes += [value.shape for value in run.exact.values()]
    return {length for shape in shapes for length in shape if length > 1}


@np.errstate(all="ignore")
def _counts_from_one(pair: Pair, r: RValue, python: RValue) -> bool:
    if pair.match.offset or not (r.is_number and python.is_number) or len(r) != len(python):
        return False
    finds = any(_FINDS_POSITIONS.match(call) for call in pair.result.role.calls)
    positions = finds or (
        cells.is_whole(r) and pair.result.role.built != "accumulated" and _varies(r.data)
    )
    return positions and bool(np.all(cells.numbers(r) - 1 == cells.numbers(python)))


@np.errstate(all="ignore")
def patterns(r: RValue, python: RValue, offset: int, lengths: set[int]) -> list[str]:
    """At most one way in which the port's values are a plain change of the reference's."""
    if r.kind == python.kind == "character":
        reordered = sorted(map(str, r.data)) == sorted(map(str, python.data))
        return ["These are the same values in another order."] if reordered else []
    if not all(cells.family(x) == "number" and x.kind != "complex" for x in (r, python)):
        return []
    left, right = cells.numbers(r), cells.numbers(python)
    left = left - offset if offset else left
    if len(r.shape) == 2 and r.shape == python.shape[::-1]:
        flipped = right.reshape(python.shape, order="F").T.ravel("F")
        if _equal(left, flipped):
            return ["Python's is the transpose of R's."]
    found = (
        _other_length(left, right)
        if len(left) != len(right)
        else _same_length(left, right, lengths)
    )
    return [hint] if (hint := next(found, None)) else []


def _throughout(left: Array, right: Array, holds: Callable[[Array, Array], Array]) -> bool:
    """Most patterns fail at once, which spares the rest of a long vector."""
    return all(holds(left[:end], right[:end]).all() for end in (100, None))


def _equal(left: Array, right: Array) -> bool:
    return _throughout(left, right, lambda a, b: (a == b) | ((a != a) & (b != b)))


def _varies(values: Array) -> bool:
    return len(values) >= _ENOUGH and bool(np.any(values != values[0]))


def _other_length(left: Array, right: Array) -> Iterator[str]:
    short, long, who = (right, left, "Python") if len(right) < len(left) else (left, right, "R")
    lack = len(long) - len(short)
    what = "one short" if lack == 1 else f"{lack:,} short"
    if len(short) and _equal(short, long[:-lack]):
        yield f"{who}'s is {what}: it agrees as far as it goes, and lacks the end."
    if _varies(short) and _equal(short, long[lack:]):
        yield f"{who}'s is {what}: it lacks the start, and agrees from there on."


def _same_length(left: Array, right: Array, lengths: set[int]) -> Iterator[str]:
    if _equal(left, right):
        return
    if narrow := _narrow_type(left, right):
        yield f"Python's values are R's, rounded to {narrow}."
    for shift in (1, 2):
        for first, second, way in ((left, right, "later"), (right, left, "earlier")):
            if _equal(first[:-shift], second[shift:]) and _varies(first[:-shift]):
                yield f"Python's sequence is R's, shifted {shift} {way}."
    at = int(np.argmax(left != 0))
    ratio, step = right[at] / left[at], right[at] - left[at]
    scaled = _throughout(left, right, lambda a, b: np.abs(a * ratio - b) <= 1e-12 * np.abs(b))
    # One small whole number is another's times n/(n - 1) all too easily.
    if scaled and (len(left) > 1 or not float(left[at]).is_integer()):
        yield from _divisors(ratio, lengths)
    if not _varies(left):
        return
    if step and _throughout(left, right, lambda a, b: np.abs(b - a - step) <= 1e-12 * abs(step)):
        yield f"Python's values are R's {'plus' if step > 0 else 'minus'} {abs(step):.12g}."
    if scaled and abs(ratio - 1) > 1e-9 and _varies(left[left != 0]):
        yield f"Python's values are R's times {ratio:.12g}."
    if np.fmax.reduce(left) == np.fmax.reduce(right) and _equal(np.sort(left), np.sort(right)):
        yield "These are the same values in another order."


def _divisors(ratio: float, lengths: set[int]) -> Iterator[str]:
    for n in sorted(lengths - {2}):
        for top, bottom in ((n, n - 1), (n - 1, n)):
            for power, formula in ((1, f"{top}/{bottom}"), (0.5, f"sqrt({top}/{bottom})")):
                if math.isclose(ratio, (top / bottom) ** power, rel_tol=1e-12):
                    yield (
                        f"Python's is R's times {formula}: one divides by n and the other by "
                        "n - 1. R's var, sd and scale take n - 1, which is ddof=1 in numpy."
                    )


def _narrow_type(left: Array, right: Array) -> str | None:
    for dtype in (np.float32, np.float16):
        if _throughout(left, right, lambda a, b: a.astype(dtype) == b):  # noqa: B023
            # A short binary fraction such as 0.5 is also what plain rounding gives.
            return dtype.__name__ if np.any(right != right.round(4)) else None
    return None
