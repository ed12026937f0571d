"""How alike two variables are, apart from being equal. This is the evidence for a guess."""

import re
from functools import lru_cache

import numpy as np

from rparity.diff import cells, layout
from rparity.parity.entries import Entry
from rparity.values import RValue

_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_FILLERS = {"of", "the", "per", "for", "list", "self"}
_STEM = 4
# What turns a vector into something other than its total.
_SUMMARIES = {"argmax", "argmin", "idxmax", "idxmin", "index", "max", "min", "len", "shape", "time"}


@lru_cache(4096)
def _stems(name: str) -> frozenset[str]:
    words = {word.casefold() for word in _WORD.findall(name)} - _FILLERS
    return frozenset(word.removesuffix("s")[:_STEM] for word in words if len(word) > 1)


def share_a_word(r: Entry, python: Entry) -> bool:
    if r.is_printed or python.is_printed:
        return False
    return any(_stems(left) & _stems(right) for left in r.keys for right in python.keys)


def role_score(r: Entry, python: Entry) -> int:
    left, right = r.role, python.role
    same_index = left.index == right.index
    return 2 * (left.built == right.built) + 2 * (left.draws == right.draws) + same_index


def fits(r: Entry, python: Entry) -> bool:
    """Whether it has the shape and the sort of value to be the partner."""
    left, right = r.value, layout.stacked(python.value)
    if right.opaque_reason or "object" in right.marks:
        return False
    sorts = {cells.family(left), cells.family(right)}
    if len(sorts) > 1 and not sorts & {"factor", "list"}:
        return False
    if layout.squeezed(left.shape) == layout.squeezed(right.shape):
        return right.kind != "list" or layout.is_frame(right) or left.kind == "list"
    if len(left.shape) == 2:
        return left.shape == right.shape[::-1]
    # A loop that starts or stops in the wrong place collects a sequence of another length.
    collected = r.role.built == python.role.built == "collected"
    slack = 2 if len(left) > 20 else int(len(left) > 2 and bool(r.role.built and python.role.built))
    nearly = abs(len(left) - len(right)) <= slack
    return len(right.shape) == 1 and right.kind != "list" and (collected or nearly)


def is_telling(value: RValue) -> bool:
    """Whether another variable could hardly equal it by chance."""
    if value.kind == "list":
        return any(map(is_telling, value.data))
    if value.kind == "double" and not cells.is_whole(value):
        return True
    return len(value) >= 8 and len(set(value.data[:10_000].tolist())) >= 3


def closeness(r: Entry, python: Entry) -> float:
    """From 0 to 1: the share of R's numbers that the port's come near."""
    left, right = r.value, layout.stacked(python.value)
    size = min(len(left), len(right))
    if not (left.is_number and right.is_number and size):
        return 0.0
    a, b = cells.numbers(left)[:size], cells.numbers(right)[:size]
    if r.role.index:
        return float(max(np.mean(a - 1 == b), np.mean(a == b)))
    return float(np.mean((a == b) | (cells.relative_gaps(a, b) <= 0.25)))


def is_near(r: Entry, python: Entry) -> bool:
    return closeness(r, python) > 0.5


def could_be_positions(r: Entry, python: Entry) -> bool:
    right = layout.stacked(python.value)
    if not (right.is_number and cells.is_whole(right)):
        return False
    ours, theirs = set(np.unique(r.value.data - 1).tolist()), set(np.unique(right.data).tolist())
    return python.role.index or 2 * len(ours & theirs) > len(ours | theirs)


def is_other_measure(r: Entry, python: Entry) -> bool:
    """Means beside R's sums, counts that start at one, or the place of a maximum."""
    right = layout.stacked(python.value)
    if python.role.built == "counted from one":
        return True
    if is_near(r, python):
        return False
    fractional = r.value.is_number and cells.is_whole(r.value) and not cells.is_whole(right)
    summarises = not python.role.built and not _SUMMARIES.isdisjoint(python.role.calls)
    summarises &= _SUMMARIES.isdisjoint(r.role.calls)
    return fractional or summarises or (python.role.index and not r.role.index)
