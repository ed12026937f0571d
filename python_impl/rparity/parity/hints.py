"""Likely causes of a difference. Each is given only where the values themselves prove it."""

import math
import re
import shlex
from collections.abc import Iterator

import numpy as np

from rparity.parity import cells
from rparity.parity.pairing import Pair
from rparity.runners.run import Run
from rparity.values import RValue
from rparity.values.model import Array

_NEAR_MISS = 1e-6
# A pattern in fewer values than this may be chance.
_ENOUGH = 4
_FINDS_POSITIONS = re.compile(r"which|order|match|max\.col")


def hints_for(pair: Pair, reference: Run, port: Run) -> list[str]:
    difference = pair.match.difference
    assert difference is not None
    hints = []
    if difference.vectors:
        r, python = difference.vectors
        hints += patterns(r, python, pair.match.offset, sizes(reference))
        if _counts_from_one(pair, r, python):
            flag = f"--one-based {shlex.quote(pair.r.name)}"
            hints.append(f"Python's is 1 less. If these are positions and no count, add {flag}.")
    if pair.match.gap <= _NEAR_MISS:
        relative = max(10.0 ** math.ceil(math.log10(pair.match.gap)), 1e-15)
        flag = f"--tolerance {shlex.quote(f'{pair.r.name}={relative:g}')}"
        hints.append(
            f"The largest relative difference is {pair.match.gap:.2g}. To accept it, add {flag}."
        )
    return hints


def sizes(run: Run) -> set[int]:
    """The lengths that could be the n of a formula."""
    shapes = [read.shape for read in run.reads if read.shape]
    shapes += [value.shape for value in run.exact.values()]
    return {length for shape in shapes for length in shape if length > 1}


def _counts_from_one(pair: Pair, r: RValue, python: RValue) -> bool:
    if pair.match.offset or not (r.is_number and python.is_number) or len(r) != len(python):
        return False
    finds = any(_FINDS_POSITIONS.match(call) for call in pair.r.role.calls)
    positions = finds or (pair.r.role.built == "collected" and cells.is_whole(r))
    return positions and bool(np.all(cells.numbers(r) - 1 == cells.numbers(python)))


@np.errstate(all="ignore")
def patterns(r: RValue, python: RValue, offset: int, lengths: set[int]) -> list[str]:
    """At most one way in which the port's values are a plain change of the reference's."""
    if r.kind == python.kind == "character":
        reordered = sorted(map(str, r.data)) == sorted(map(str, python.data))
        return ["These are the same values in another order."] if reordered else []
    if not all(cells.family(x) == "number" and x.kind != "complex" for x in (r, python)):
        return []
    left, right = cells.numbers(r) - offset, cells.numbers(python)
    if len(r.shape) == 2 and r.shape == python.shape[::-1]:
        flipped = right.reshape(python.shape, order="F").T.ravel("F")
        if _equal(left, flipped):
            return ["Python's is the transpose of R's. R fills a matrix column by column."]
    found = (
        _other_length(left, right)
        if len(left) != len(right)
        else _same_length(left, right, lengths)
    )
    return [hint] if (hint := next(found, None)) else []


def _equal(left: Array, right: Array) -> bool:
    return np.array_equal(left, right, equal_nan=True)


def _varies(values: Array) -> bool:
    return len(values) >= _ENOUGH - 1 and bool(np.any(values != values[0]))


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
    if narrow := narrow_type(left, right):
        yield f"Python's values are R's, rounded to {narrow}."
    for shift in (1, 2):
        for first, second, way in ((left, right, "later"), (right, left, "earlier")):
            if _varies(first[:-shift]) and _equal(first[:-shift], second[shift:]):
                yield f"Python's sequence is R's, shifted {shift} {way}."
    ratios = right[left != 0] / left[left != 0]
    constant = (
        len(ratios) and np.all(right[left == 0] == 0) and np.ptp(ratios) <= 1e-12 * abs(ratios[0])
    )
    for n in sorted(lengths) if constant else ():
        for power, formula in ((1, "{}"), (0.5, "sqrt({})")):
            for top, bottom in ((n, n - 1), (n - 1, n)):
                chance = len(ratios) < 2 and (n < 3 or float(left[left != 0][0]).is_integer())
                if not chance and math.isclose(ratios[0], (top / bottom) ** power, rel_tol=1e-12):
                    ratio = formula.format(f"{top}/{bottom}")
                    yield (
                        f"Python's is R's times {ratio}: one divides by n and the other by n - 1. "
                        "R's var, sd and scale take n - 1, which is ddof=1 in numpy."
                    )
    if _varies(left):
        steps = right - left
        if np.ptp(steps) <= 1e-12 * abs(steps[0]):
            sign = "plus" if steps[0] > 0 else "minus"
            yield f"Python's values are R's {sign} {abs(steps[0]):.12g}."
        if constant and abs(ratios[0] - 1) > 1e-9 and len(set(left[left != 0].tolist())) > 1:
            yield f"Python's values are R's times {ratios[0]:.12g}."
        if _equal(np.sort(left), np.sort(right)):
            yield "These are the same values in another order."


@np.errstate(all="ignore")
def narrow_type(left: Array, right: Array) -> str | None:
    """The narrow float type to which `right` is `left` rounded, if there is one."""
    fractional = bool(np.any(right != np.floor(right))) or np.max(np.abs(left), initial=0) > 2**24
    for dtype in (np.float32, np.float16):
        if fractional and _equal(left.astype(dtype).astype(float), right):
            # A short binary fraction such as 0.5 is also what plain rounding gives.
            return dtype.__name__ if np.any(right != right.round(4)) else None
    return None
