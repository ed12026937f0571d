"""Sampling with unequal chances. Every index counts from 0."""

import numpy as np
from numpy.typing import NDArray

from rparity.rlike.jit import inlined, kernel
from rparity.rlike.twister import Stream, unif_rand
from rparity.rlike.unweighted import Indexes, unif_index

Chances = NDArray[np.float64]

# R takes Walker's method when more than this many chances exceed a tenth of the average.
_WALKER_ABOVE = 200


@inlined
def _sift_down(chances: Chances, order: Indexes, start: int, size: int) -> None:
    # numba tests every signed index for a negative value, which costs a fifth of the sort.
    parent, end, one = np.uint64(start), np.uint64(size), np.uint64(1)
    chance, item = chances[parent], order[parent]
    while parent + parent + one < end:
        child = parent + parent + one
        if child + one < end and chances[child + one] < chances[child]:
            child += one
        if chance <= chances[child]:
            break
        chances[parent], order[parent] = chances[child], order[child]
        parent = child
    chances[parent], order[parent] = chance, item


@kernel
def _heapsort(chances: Chances, order: Indexes) -> None:
    """Sort both in place, by falling chance. Only a heapsort leaves ties in R's order."""
    n = len(chances)
    for parent in range(n // 2 - 1, -1, -1):
        _sift_down(chances, order, parent, n)
    for end in range(n - 1, 0, -1):
        chances[0], chances[end] = chances[end], chances[0]
        order[0], order[end] = order[end], order[0]
        _sift_down(chances, order, 0, end)


def _items_at(ranks: Indexes, chances: Chances, descending: Chances) -> Indexes:
    """The items that R's sort puts at `ranks`. Any sort will do unless one of them is tied.

    `chances` is used up.
    """
    is_tied = np.zeros(len(chances), np.bool_)
    is_tied[1:] = descending[1:] == descending[:-1]
    is_tied[:-1] |= is_tied[1:]
    if is_tied.any() and is_tied[ranks].any():
        order = np.arange(len(chances))
        _heapsort(chances, order)
    else:
        order = np.argsort(chances)[::-1]
    return order[ranks]


@kernel
def _by_inversion(stream: Stream, cumulative: Chances, out: Indexes) -> None:
    # Where to start looking for a uniform in each of `steps` equal slices of (0, 1).
    steps = 256 if len(out) > 256 else 1
    starts = np.empty(steps, dtype=np.int64)
    place, last = 0, len(cumulative) - 1
    for step in range(steps):
        while place < last and cumulative[place] < step / steps:
            place += 1
        starts[step] = place
    for i in range(len(out)):
        u = unif_rand(stream)
        place = starts[int(u * steps)]
        while place < last and cumulative[place] < u:
            place += 1
        out[i] = place


@kernel
def _without_replacement(stream: Stream, chances: Chances, out: Indexes) -> None:
    """`chances` is sorted, and is used up."""
    order = np.arange(len(chances))
    remaining = 1.0
    for i in range(len(out)):
        target = remaining * unif_rand(stream)
        chance, item = chances[i], order[i]
        mass = chance
        for place in range(i + 1, len(order)):
            if target <= mass:
                break
            # Each item passed over moves back one place, which closes the pick's gap.
            chances[place], chance = chance, chances[place]
            order[place], item = item, order[place]
            mass += chance
        out[i] = item
        remaining -= chance


@kernel
def _alias_table(chances: Chances) -> tuple[Chances, Indexes]:
    """Walker (1977): column k gives k below its cutoff, and else its alias."""
    n = len(chances)
    heights = chances * n
    aliases = np.arange(n)
    # Short columns queue from the front, and tall ones from the back.
    queue = np.empty(n, dtype=np.int64)
    short, tall = 0, n
    for column in range(n):
        if heights[column] < 1.0:
            queue[short] = column
            short += 1
        else:
            tall -= 1
            queue[tall] = column
    for turn in range(n - 1 if short else 0):
        if tall == n:
            break
        taker, giver = queue[turn], queue[tall]
        aliases[taker] = giver
        heights[giver] += heights[taker] - 1.0
        if heights[giver] < 1.0:
            tall += 1
    for column in range(n):
        heights[column] += column
    return heights, aliases


@kernel
def _by_alias(stream: Stream, chances: Chances, rounding: bool, out: Indexes) -> None:
    cutoffs, aliases = _alias_table(chances)
    for i in range(len(out)):
        if rounding:
            point = unif_rand(stream) * len(chances)
            column = int(point)
        else:
            column = unif_index(stream, len(chances), rounding)
            point = column + unif_rand(stream)
        alias = aliases[column]
        out[i] = column if point < cutoffs[column] else alias


def sample_weighted(
    stream: Stream, weights: Chances, size: int, *, replace: bool, rounding: bool
) -> Indexes:
    """`sample.int(length(weights), size, replace, weights) - 1`."""
    chances = weights / np.cumsum(weights)[-1]  # R adds them in order; np.sum adds in pairs
    out = np.empty(size, dtype=np.int64)
    if replace and np.count_nonzero(len(chances) * chances > 0.1) > _WALKER_ABOVE:
        _by_alias(stream, chances, rounding, out)
        return out
    descending = np.sort(chances)[::-1]
    if replace:
        _by_inversion(stream, np.cumsum(descending), out)
    else:
        _without_replacement(stream, descending.copy(), out)
    return _items_at(out, chances, descending)
