"""Exponential draws by Ahrens and Dieter's algorithm SA (1972), and Weibull draws by inversion."""

import math

from rparity.rlike.jit import inlined, kernel
from rparity.rlike.recycling import Doubles, at
from rparity.rlike.twister import Stream, unif_rand

_LOG_2 = math.log(2.0)
# The series of exp(log 2) - 1, summed term by term. It reaches 1 with the 16th term.
_TERMS = [_LOG_2**k / math.factorial(k) for k in range(1, 16)]
_PARTIAL_SUMS = (*(math.fsum(_TERMS[:count]) for count in range(1, 16)), 1.0)


@inlined
def standard_exponential(stream: Stream) -> float:
    # Each leading zero of the uniform stands for log 2, and its other bits give the remainder.
    whole, bits = 0.0, 2.0 * unif_rand(stream)
    while bits <= 1.0:
        whole += _LOG_2
        bits *= 2.0
    rest = bits - 1.0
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
def weibull_rand(stream: Stream, shape: float, scale: float) -> float:
    """`rweibull(1, shape, scale)`."""
    if 0.0 < shape < math.inf and 0.0 < scale < math.inf:
        return scale * math.pow(-math.log(unif_rand(stream)), 1.0 / shape)
    return 0.0 if scale == 0.0 else math.nan


@kernel
def fill_exponential(stream: Stream, rate: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = exponential_rand(stream, at(rate, i))


@kernel
def fill_weibull(stream: Stream, shape: Doubles, scale: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = weibull_rand(stream, at(shape, i), at(scale, i))
