"""Gamma draws by Ahrens and Dieter's algorithms GS (1974) and GD (1982).

One-letter names are the papers'. Their constants stay rounded, because R's are.
"""

import math

from rparity.rlike.exponential import standard_exponential
from rparity.rlike.jit import kernel, shared
from rparity.rlike.normal import fine_uniform, normal_quantile, polynomial
from rparity.rlike.recycling import Doubles, at
from rparity.rlike.twister import Stream, unif_rand

# Highest power first. The paper has -2.4511e-4, but R's draws need the plus.
_Q0_SERIES = (2.424e-4, 2.4511e-4, -7.388e-5, 1.44121e-3, 8.01191e-3, 0.02083148, 0.04166669, 0.0)
_LOG_SERIES = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333, 0.0)
_LOWEST_T = -0.71874483771719
_EXP_MINUS_1 = math.exp(-1.0)


@shared
def _below_one(stream: Stream, shape: float) -> float:
    """Algorithm GS."""
    b = 1.0 + _EXP_MINUS_1 * shape
    while True:
        p = b * unif_rand(stream)
        if p < 1.0:
            x = hurdle = math.exp(math.log(p) / shape)
        else:
            x = -math.log((b - p) / shape)
            hurdle = (1.0 - shape) * math.log(x)
        if standard_exponential(stream) >= hurdle:
            return x


@shared
def _log_quotient(t: float, shape: float, s: float) -> float:
    """The paper's `q`: the log of the wanted density over the normal one."""
    q0, v = polynomial(_Q0_SERIES, 1.0 / shape), t / (s + s)
    if abs(v) <= 0.25:
        return q0 + 0.5 * t * t * polynomial(_LOG_SERIES, v)
    return q0 - s * t + 0.25 * t * t + 2.0 * (shape - 0.5) * math.log(1.0 + v)


@shared
def _under_the_hat(stream: Stream, shape: float, s: float) -> float:
    """A `t` from the double exponential, for when the normal one was rejected."""
    if shape <= 3.686:
        b, sigma, c = 0.463 + s + 0.178 * (shape - 0.5), 1.235, 0.195 / s - 0.079 + 0.16 * s
    elif shape <= 13.022:
        b, sigma, c = 1.654 + 0.0076 * (shape - 0.5), 1.68 / s + 0.275, 0.062 / s + 0.024
    else:
        b, sigma, c = 1.77, 0.75, 0.1515 / s
    while True:
        e = standard_exponential(stream)
        u = 2.0 * unif_rand(stream) - 1.0
        t = b + math.copysign(sigma * e, u)
        q = _log_quotient(t, shape, s) if t >= _LOWEST_T else 0.0
        if q > 0.0 and c * abs(u) <= math.expm1(q) * math.exp(e - 0.5 * t * t):
            return t


@shared
def gamma_rand(stream: Stream, shape: float, scale: float) -> float:
    """`rgamma(1, shape, scale = scale)`."""
    if not (shape > 0.0 and scale > 0.0):
        is_known = not (math.isnan(shape) or math.isnan(scale))
        return 0.0 if is_known and (shape == 0.0 or scale == 0.0) else math.nan
    if max(shape, scale) == math.inf:
        return math.inf
    if shape < 1.0:
        return scale * _below_one(stream, shape)
    level = fine_uniform(stream)
    s, t = math.sqrt(shape - 0.5), normal_quantile(level)
    x = s + 0.5 * t
    if level < 0.5:  # as t < 0, but known sooner, so a wrong prediction costs less
        u = unif_rand(stream)
        squeezed = (5.656854 - 12.0 * s) * u <= t * t * t
        if not (squeezed or (x > 0.0 and math.log(1.0 - u) <= _log_quotient(t, shape, s))):
            x = s + 0.5 * _under_the_hat(stream, shape, s)
            return scale * x * x  # R multiplies in another order here
    return scale * (x * x)


@kernel
def fill_gamma(stream: Stream, shape: Doubles, scale: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = gamma_rand(stream, at(shape, i), at(scale, i))


@kernel
def fill_gamma_by_rate(stream: Stream, shape: Doubles, rate: Doubles, out: Doubles) -> None:
    for i in range(len(out)):
        out[i] = gamma_rand(stream, at(shape, i), 1.0 / at(rate, i))
