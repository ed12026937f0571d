"""Normal draws by inversion, with Wichura's quantile function (AS 241, 1988)."""

import math

import numpy as np

from rparity.rlike.jit import inlined, kernel, shared
from rparity.rlike.recycling import Doubles, at
from rparity.rlike.twister import Stream, unif_rand

# The paper's three rational approximations, highest power first.
# fmt: off
_CENTRE_ABOVE = (
    2.5090809287301226727e3, 3.3430575583588128105e4, 6.7265770927008700853e4,
    4.5921953931549871457e4, 1.3731693765509461125e4, 1.9715909503065514427e3,
    1.3314166789178437745e2, 3.3871328727963666080e0,
)
_CENTRE_BELOW = (
    5.2264952788528545610e3, 2.8729085735721942674e4, 3.9307895800092710610e4,
    2.1213794301586595867e4, 5.3941960214247511077e3, 6.8718700749205790830e2,
    4.2313330701600911252e1, 1.0,
)
_TAIL_ABOVE = (
    7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1,
    1.27045825245236838258e0, 3.64784832476320460504e0, 5.76949722146069140550e0,
    4.63033784615654529590e0, 1.42343711074968357734e0,
)
_TAIL_BELOW = (
    1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2,
    1.48103976427480074590e-1, 6.89767334985100004550e-1, 1.67638483018380384940e0,
    2.05319162663775882187e0, 1.0,
)
_FAR_TAIL_ABOVE = (
    2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3,
    2.65321895265761230930e-2, 2.96560571828504891230e-1, 1.78482653991729133580e0,
    5.46378491116411436990e0, 6.65790464350110377720e0,
)
_FAR_TAIL_BELOW = (
    2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5,
    7.86869131145613259100e-4, 1.48753612908506148525e-2, 1.36929880922735805310e-1,
    5.99832206555887937690e-1, 1.0,
)
# fmt: on

_COARSE_STEPS = 2.0**27
_BATCH = 256


@inlined
def polynomial(coefficients: tuple[float, ...], x: float) -> float:
    value = coefficients[0]
    for coefficient in coefficients[1:]:
        value = value * x + coefficient
    return value


@inlined
def _is_central(p: float) -> bool:
    return abs(p - 0.5) <= 0.425


@inlined
def _central_quantile(p: float) -> float:
    offset = p - 0.5
    x = 0.180625 - offset * offset
    return offset * polynomial(_CENTRE_ABOVE, x) / polynomial(_CENTRE_BELOW, x)


@inlined
def _tail_quantile(p: float) -> float:
    if p == 1.0:
        return math.inf
    x = math.sqrt(-math.log(min(p, 1.0 - p)))
    if x <= 5.0:
        distance = polynomial(_TAIL_ABOVE, x - 1.6) / polynomial(_TAIL_BELOW, x - 1.6)
    else:
        distance = polynomial(_FAR_TAIL_ABOVE, x - 5.0) / polynomial(_FAR_TAIL_BELOW, x - 5.0)
    return math.copysign(distance, p - 0.5)


@inlined
def fine_uniform(stream: Stream) -> float:
    """One uniform has only 32 bits, too few for the tails, so a second one refines it."""
    coarse = int(_COARSE_STEPS * unif_rand(stream))
    return (coarse + unif_rand(stream)) / _COARSE_STEPS


@shared
def normal_quantile(p: float) -> float:
    return _central_quantile(p) if _is_central(p) else _tail_quantile(p)


@inlined
def standard_normal(stream: Stream) -> float:
    return normal_quantile(fine_uniform(stream))


@inlined
def _needs_draw(mean: float, sd: float) -> bool:
    return math.isfinite(mean) and 0.0 < sd < math.inf


@inlined
def normal_rand(stream: Stream, mean: float, sd: float) -> float:
    """`rnorm(1, mean, sd)`."""
    if not _needs_draw(mean, sd):
        return mean if 0.0 <= sd < math.inf else math.nan
    return mean + sd * standard_normal(stream)


@kernel
def _fill_standard(stream: Stream, out: Doubles) -> None:
    """The central formula vectorises, so apply it everywhere and then mend the tails."""
    p, tails = np.empty(_BATCH), np.empty(_BATCH, dtype=np.int64)
    for start in range(0, len(out), _BATCH):
        batch = out[start : start + _BATCH]
        count = 0
        for i in range(len(batch)):
            p[i] = fine_uniform(stream)
            tails[count] = i
            count += int(not _is_central(p[i]))
        for i in range(len(batch)):
            batch[i] = _central_quantile(p[i])
        for i in tails[:count]:
            batch[i] = _tail_quantile(p[i])


@kernel
def fill_normal(stream: Stream, mean: Doubles, sd: Doubles, out: Doubles) -> None:
    if len(out) > 1 and len(mean) == len(sd) == 1 and _needs_draw(mean[0], sd[0]):
        _fill_standard(stream, out)
        out *= sd[0]
        out += mean[0]
        return
    for i in range(len(out)):
        out[i] = normal_rand(stream, at(mean, i), at(sd, i))


@kernel
def fill_lognormal(stream: Stream, meanlog: Doubles, sdlog: Doubles, out: Doubles) -> None:
    fill_normal(stream, meanlog, sdlog, out)
    for i in range(len(out)):
        out[i] = math.exp(out[i])  # numpy's own differs from R's in the last bit
