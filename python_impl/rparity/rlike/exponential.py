"""Exponential draws by Ahrens and Dieter's algorithm SA (1972), and Weibull draws by inversion."""

import math

import numpy as np

from rparity.rlike.jit import inlined, kernel
from rparity.rlike.recycling import Doubles, at
from rparity.rlike.twister import Stream, unif_rand

_LOG_2 = math.log(2.0)
_MULTIPLES = np.cumsum([0.0] + [_LOG_2] * 32)  # added up one by one, as R rounds them
# The series of exp(log 2) - 1, summed term by term. It reaches 1 with the 16th term.
_TERMS = [_LOG_2**k / math.factorial(k) for k in range(1, 16)]
_PARTIAL_SUMS = (*(math.fsum(_TERMS[:count]) for count in range(1, 16)), 1.0)


@inlined
def standard_exponential(stream: Stream) -> float:
    # Each leading zero of the uniform stands for log 2, and its other bits give the remainder.
    # The exponent counts the zeros without a loop. The 1 taken off puts 2^-k in the range below.
    u = unif_rand(stream)
    doublings = 1023 - ((np.float64(u).view(np.int64) - 1) >> 52)
    whole: float = _MULTIPLES[doublings - 1]
    rest = float(u * (1 << doublings) - 1.0)
    if rest <= _LOG_2:
        return whole + rest
    least, terms = unif_rand(stream), 0
    while rest > _PARTIAL_SUMS[terms]:
        least = min(least, unif_rand(stream))
        terms += 1
    return whole + least * _LOG_2


@inlined
def exponential_rand(stream: Stream, rate: float) -> float:
    """`rexp(1, rate)`."""
    scale = 1.0 / rate
    if 0.0 < scale < math.inf:
        return scale * standard_exponential(stream)
    return 0.0 if scale == 0.0 else math.nan


@inlined
def _are_proper(shape: float, scale: float) -> bool:
    return 0.0 < shape < math.inf and 0.0 < scale < math.inf


@kernel
def fill_exponential(stream: Stream, rate: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = exponential_rand(stream, at(rate, i))


@kernel
def fill_weibull(stream: Stream, shape: Doubles, scale: Doubles, out: Doubles) -> None:
    if len(shape) == len(scale) == 1 and _are_proper(shape[0], scale[0]):
        # A step at a time, so that the slow calls of neighbouring draws overlap.
        power, factor = 1.0 / shape[0], scale[0]
        for i in range(len(out)):
            out[i] = unif_rand(stream)
        for i in range(len(out)):
            out[i] = -math.log(out[i])
        for i in range(len(out)):
            out[i] = factor * math.pow(out[i], power)
        return
    for i in range(len(out)):
        a, b = at(shape, i), at(scale, i)
        if _are_proper(a, b):
            out[i] = b * math.pow(-math.log(unif_rand(stream)), 1.0 / a)
        else:
            out[i] = 0.0 if b == 0.0 else math.nan
