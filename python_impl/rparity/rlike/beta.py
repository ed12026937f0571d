"""Beta draws by Cheng's rejection algorithms BB and BC (1978).

One-letter names are the paper's. Its constants stay rounded, because R's are.
"""

import math
import sys

import numpy as np
from numpy.typing import NDArray

from rparity.rlike.jit import kernel
from rparity.rlike.twister import Stream, unif_rand

_LOG_4 = 1.3862944
_ONE_PLUS_LOG_5 = 2.609438
_LARGEST = sys.float_info.max


@kernel
def _propose(u1: float, spread: float, shape: float) -> tuple[float, float]:
    """A log-logistic candidate `w`, kept finite, and the logistic `v` behind it."""
    v = spread * math.log(u1 / (1.0 - u1))
    w = shape * math.exp(v)
    return v, w if w < _LARGEST else _LARGEST


@kernel
def _cheng_bb(stream: Stream, small: float, large: float) -> float:
    """An accepted `w`, when both shapes are above 1."""
    total = small + large
    spread = math.sqrt((total - 2.0) / (2.0 * small * large - total))
    gamma = small + 1.0 / spread
    while True:
        u1 = unif_rand(stream)
        z = u1 * u1 * unif_rand(stream)
        v, w = _propose(u1, spread, small)
        r = gamma * v - _LOG_4
        s = small + r - w
        if s + _ONE_PLUS_LOG_5 >= 5.0 * z:
            return w
        t = math.log(z)
        # `not <` accepts the NaN that huge shapes overflow to, as R does.
        if s > t or not r + total * math.log(total / (large + w)) < t:
            return w


@kernel
def _cheng_bc(stream: Stream, small: float, large: float) -> float:
    """An accepted `w`, when the smaller shape is at most 1."""
    total = small + large
    spread = 1.0 / small
    delta = 1.0 + large - small
    k1 = delta * (0.0138889 + 0.0416667 * small) / (large * spread - 0.777778)
    k2 = 0.25 + (0.5 + 0.25 / delta) * small
    while True:
        u1 = unif_rand(stream)
        u2 = unif_rand(stream)
        if u1 < 0.5:
            y = u1 * u2
            z = u1 * y
            if 0.25 * u2 + z - y >= k1:
                continue
        else:
            z = u1 * u1 * u2
            if z <= 0.25:
                return _propose(u1, spread, large)[1]
            if z >= k2:
                continue
        v, w = _propose(u1, spread, large)
        if total * (math.log(total / (small + w)) + v) - _LOG_4 >= math.log(z):
            return w


@kernel
def _limit(stream: Stream, a: float, b: float) -> float:
    """The draw when a shape is 0, infinite or invalid."""
    if not (a >= 0.0 and b >= 0.0):
        return math.nan
    if a != b:
        return 1.0 if a > b else 0.0
    if a == math.inf:
        return 0.5
    return 0.0 if unif_rand(stream) < 0.5 else 1.0


@kernel
def beta_rand(stream: Stream, a: float, b: float) -> float:
    """`rbeta(1, a, b)`."""
    a, b = float(a), float(b)
    if not (0.0 < a < math.inf and 0.0 < b < math.inf):
        return _limit(stream, a, b)
    small, large = min(a, b), max(a, b)
    if small > 1.0:
        w = _cheng_bb(stream, small, large)
        return (w if a == small else large) / (large + w)
    w = _cheng_bc(stream, small, large)
    return (small if a == small else w) / (small + w)


@kernel
def fill_beta(
    stream: Stream, a: NDArray[np.float64], b: NDArray[np.float64], out: NDArray[np.float64]
) -> None:
    for i in range(len(out)):
        out[i] = beta_rand(stream, a[i], b[i])
