"""The first random draw that the two scripts ask for differently."""

import numpy as np

from rparity.comparison import Draw, Hint, Place
from rparity.explain.tracing import Traced, Traces
from rparity.runners.options import FAMILIES
from rparity.values.model import Array

_CALLS = {"runif": "uniform({}, {})", "sample": "one of {}", "rbeta": "beta({}, {})"}
_CALLS |= {"rnorm": "normal({}, {})", "rgamma": "gamma(shape {}, scale {})"}
_CALLS |= {"rlnorm": "lognormal({}, {})", "rweibull": "Weibull(shape {}, scale {})"}
_CALLS |= {"rexp": "exponential(rate {})", "rchisq": "chi-squared({})", "rt": "t({})"}
_CALLS |= {"rbinom": "binomial({}, {})", "rpois": "Poisson({})", "rgeom": "geometric({})"}
_CALLS |= {"rmultinom": "{} trials among {}"}
_SCALABLE = [FAMILIES.index(name) for name in ("runif", "rnorm")]


def first_differing_draw(r: Traced, python: Traced) -> Draw | None:
    size = min(len(r.trace.draws), len(python.trace.draws))
    left, right = r.trace.draws[:size], python.trace.draws[:size]
    differs = np.any(left[:, :3] != right[:, :3], axis=1)
    # A standard draw that is scaled afterwards may well give the same number.
    scalable = (left[:, 0] == right[:, 0]) & np.isin(left[:, 0], _SCALABLE)
    standard = np.all(left[:, 1:3] == (0, 1), axis=1) | np.all(right[:, 1:3] == (0, 1), axis=1)
    places = np.flatnonzero(differs & ~(scalable & standard))
    if not len(places):
        return None
    at = int(places[0])
    return Draw(at + 1, int(left[at, 3]) or None, _place(r, left[at]), _place(python, right[at]))


def early_draws(traces: Traces) -> list[Hint]:
    r, python = (int((x.trace.draws[:, 3] == 0).sum()) for x in (traces.r, traces.python))
    return [Hint("early draws", (r, python))] if traces.looped and r < python else []


def _place(side: Traced, draw: Array) -> Place:
    family, first, second, _, number = draw.tolist()
    call = _CALLS[FAMILIES[int(family)]].format(
        *(repr(x).removesuffix(".0") for x in (first, second))
    )
    # The draw is logged with the next assignment, which is its own unless a condition drew it.
    drawing = [
        x
        for x in side.sites
        if side.run.outline.draws(y for z in side.run.outline.reach([x]) for y in z.calls)
        and x.kind != "loop"
    ]
    after = side.sites[int(number)] if 0 <= number < len(side.sites) else None
    earlier = [
        x
        for x in drawing
        if after and (x.file, x.function) == (after.file, after.function) and x.line <= after.line
    ]
    site = after if after in drawing else next(iter(earlier[::-1] or drawing), after)
    return (
        Place(site.name or "draw", call, site.line, 0, site.file)
        if site
        else Place("draw", call, 0)
    )
