"""Beta draws by Cheng's rejection algorithms BB and BC (1978).

One-letter names are the paper's. Its constants stay rounded, because R's are.
"""

import math
import sys

import numpy as np

from rparity.rlike.jit import inlined, kernel
from rparity.rlike.recycling import Doubles, at
from rparity.rlike.twister import Stream, unif_rand

_LOG_4 = 1.3862944
_ONE_PLUS_LOG_5 = 2.609438
_LARGEST = sys.float_info.max
_BATCH = 256
_REJECTED = -1.0


@inlined
def _spread(small: float, large: float) -> float:
    if small <= 1.0:
        return 1.0 / small
    total = small + large
    return math.sqrt((total - 2.0) / (2.0 * small * large - total))


@inlined
def _logistic(u1: float, spread: float) -> float:
    """The paper's `v`."""
    return spread * math.log(u1 / (1.0 - u1))


@inlined
def _candidate(v: float, small: float, large: float) -> float:
    """The paper's `w`, kept finite."""
    w = (small if small > 1.0 else large) * math.exp(v)
    return w if w < _LARGEST else _LARGEST


@inlined
def _bb_accepts(
    u1: float, u2: float, v: float, w: float, small: float, large: float, spread: float
) -> bool:
    z = u1 * u1 * u2
    r = (small + 1.0 / spread) * v - _LOG_4
    s = small + r - w
    t = math.log(z)
    # The paper tries these two the other way round, to save the log. That branch is hard to
    # predict, which costs more than the log does.
    if s > t or s + _ONE_PLUS_LOG_5 >= 5.0 * z:
        return True
    total = small + large
    # `not <` accepts the NaN that huge shapes overflow to, as R does.
    return not r + total * math.log(total / (large + w)) < t


@inlined
def _bc_accepts(
    u1: float, u2: float, v: float, w: float, small: float, large: float, spread: float
) -> bool:
    delta = 1.0 + large - small
    if u1 < 0.5:
        k1 = delta * (0.0138889 + 0.0416667 * small) / (large * spread - 0.777778)
        y = u1 * u2
        z = u1 * y
        if 0.25 * u2 + z - y >= k1:
            return False
    else:
        k2 = 0.25 + (0.5 + 0.25 / delta) * small
        z = u1 * u1 * u2
        if z <= 0.25:
            return True
        if z >= k2:
            return False
    total = small + large
    return total * (math.log(total / (small + w)) + v) - _LOG_4 >= math.log(z)


@inlined
def _outcome(u1: float, u2: float, v: float, w: float, a: float, b: float, spread: float) -> float:
    """The draw that one attempt gives, or `_REJECTED`."""
    small, large = min(a, b), max(a, b)
    if small > 1.0:
        if _bb_accepts(u1, u2, v, w, small, large, spread):
            return (w if a == small else large) / (large + w)
    elif _bc_accepts(u1, u2, v, w, small, large, spread):
        return (small if a == small else w) / (small + w)
    return _REJECTED


@inlined
def _are_proper(a: float, b: float) -> bool:
    return 0.0 < a < math.inf and 0.0 < b < math.inf


@inlined
def _limit(stream: Stream, a: float, b: float) -> float:
    """The draw when a shape is 0, infinite or invalid."""
    if not (a >= 0.0 and b >= 0.0):
        return math.nan
    if a != b:
        return 1.0 if a > b else 0.0
    if a == math.inf:
        return 0.5
    return 0.0 if unif_rand(stream) < 0.5 else 1.0


@inlined
def beta_rand(stream: Stream, a: float, b: float) -> float:
    """`rbeta(1, a, b)`."""
    a, b = float(a), float(b)
    if not _are_proper(a, b):
        return _limit(stream, a, b)
    small, large = min(a, b), max(a, b)
    spread = _spread(small, large)
    while True:
        u1 = unif_rand(stream)
        u2 = unif_rand(stream)
        v = _logistic(u1, spread)
        draw = _outcome(u1, u2, v, _candidate(v, small, large), a, b, spread)
        if draw != _REJECTED:
            return draw


@kernel
def _fill_in_batches(stream: Stream, a: float, b: float, out: Doubles) -> None:
    """`beta_rand` a step at a time for many attempts, so that their slow calls overlap."""
    small, large = min(a, b), max(a, b)
    spread = _spread(small, large)
    u1, u2, v, w = np.empty(_BATCH), np.empty(_BATCH), np.empty(_BATCH), np.empty(_BATCH)
    done = 0
    while done < len(out):
        # Every missing draw needs at least one attempt, so no uniform is taken too early.
        attempts = min(_BATCH, len(out) - done)
        for i in range(attempts):
            u1[i] = unif_rand(stream)
            u2[i] = unif_rand(stream)
        for i in range(attempts):
            v[i] = _logistic(u1[i], spread)
        for i in range(attempts):
            w[i] = _candidate(v[i], small, large)
        for i in range(attempts):
            out[done] = _outcome(u1[i], u2[i], v[i], w[i], a, b, spread)
            done += int(out[done] != _REJECTED)


@kernel
def fill_beta(stream: Stream, a: Doubles, b: Doubles, out: Doubles) -> None:
    one_pair = len(out) > 1 and len(a) == len(b) == 1
    if one_pair and _are_proper(a[0], b[0]):
        _fill_in_batches(stream, a[0], b[0], out)
        return
    for i in range(len(out)):
        out[i] = beta_rand(stream, at(a, i), at(b, i))
