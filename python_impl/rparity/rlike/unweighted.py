"""Sampling with equal chances. Every index counts from 0."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rparity.rlike.jit import inlined, kernel
from rparity.rlike.twister import Stream, next_word, unif_rand

Indexes = NDArray[np.int64]

_INT_MAX = 2**31 - 1
_COARSE_STEPS = 2.0**25
_HASHING_ABOVE = 10**7


@inlined
def _rounded_index(stream: Stream, n: int) -> int:
    u = unif_rand(stream)
    if n > _INT_MAX:  # one uniform has too few bits to reach every index
        u = (int(_COARSE_STEPS * u) + unif_rand(stream)) / _COARSE_STEPS
    return int(n * u)


@inlined
def _bits_for(n: int) -> int:
    """How many bits R draws for an index below `n`."""
    if n > _INT_MAX:  # R's float logarithm comes out one short just above a huge power of 2
        return math.ceil(math.log2(n))
    # The exponent of n - 1 as a double is its bit length, and far cheaper than a logarithm.
    return max(0, int(np.float64(n - 1).view(np.int64) >> 52) - 1022)


@inlined
def unif_index(stream: Stream, n: int, rounding: bool) -> int:
    """`sample(n, 1) - 1`, for `n` of at least 1."""
    if rounding:
        return _rounded_index(stream, n)
    bits = _bits_for(n)
    while True:
        index = 0
        for _ in range(bits // 16 + 1):
            index = (index << 16) | (next_word(stream) >> 16)
        index &= (1 << bits) - 1
        if index < n:
            return index


@kernel
def _with_replacement(stream: Stream, n: int, rounding: bool, out: Indexes) -> None:
    for i in range(len(out)):
        out[i] = unif_index(stream, n, rounding)


@kernel
def _from_pool(stream: Stream, pool: NDArray[Any], rounding: bool, out: Indexes) -> None:
    """Each pick leaves the pool, and the pool's last item takes its place."""
    n = len(pool)
    # Two passes, so that the cache misses of the second overlap.
    for i in range(len(out)):
        out[i] = unif_index(stream, n - i, rounding)
    for i in range(len(out)):
        place = out[i]
        out[i] = pool[place]
        pool[place] = pool[n - i - 1]


@kernel
def _redrawing_repeats(stream: Stream, n: int, rounding: bool, out: Indexes) -> None:
    """For a population too large to list. The picks so far live in an open hash table."""
    mask = (2 << _bits_for(len(out) + 1)) - 1
    seen = np.full(mask + 1, -1, dtype=np.int64)
    count = 0
    while count < len(out):
        index = unif_index(stream, n, rounding)
        slot = (index ^ (index >> 16) ^ (index >> 32)) & mask
        while seen[slot] != -1 and seen[slot] != index:
            slot = (slot + 1) & mask
        if seen[slot] == -1:
            seen[slot] = out[count] = index
            count += 1


def sample_unweighted(
    stream: Stream, n: int, size: int, *, replace: bool, rounding: bool
) -> Indexes:
    """`sample.int(n, size, replace) - 1`."""
    out = np.empty(size, dtype=np.int64)
    if replace or size < 2:
        _with_replacement(stream, n, rounding, out)
    elif n > _HASHING_ABOVE and size <= n / 2:
        _redrawing_repeats(stream, n, rounding, out)
    else:
        pool = np.arange(n, dtype=np.int32 if n <= _INT_MAX else np.int64)
        _from_pool(stream, pool, rounding, out)
    return out
