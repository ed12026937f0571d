"""R's regressions: `lm`, `glm`, `aov`, `nls`, `coxph`, their kin and their summaries."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values.model import RValue
from rparity.values.proxies import coefficients, precision
from rparity.values.proxies.view import bare, columns, keyed, numbers, view

_GLANCE = {"r.squared", "adj.r.squared", "sigma", "statistic", "p.value", "df", "logLik", "AIC"}
_GLANCE |= {"BIC", "deviance", "df.residual", "nobs", "null.deviance", "df.null"}


def _parts(fit: RValue) -> dict[str, RValue]:
    """Unlike `fields`, this bears with a part that has no name."""
    return dict(zip(fit.texts("names") or (), fit.data, strict=True))


def _estimates(fit: RValue) -> dict[str, RValue]:
    found = _parts(fit)["coefficients"]
    if len(found.shape) > 1:
        raise ValueError("several responses")
    return {"coefficients": keyed(numbers(found), found.labels())}


def _linear(fit: RValue, shown: bool) -> RValue:
    return view("regression", _estimates(fit))


def _generalised(fit: RValue, shown: bool) -> RValue:
    others = _deviances(fit) if shown else {}
    return view("regression", _estimates(fit), others, precision.of_glm(*_family(fit)))


def _family(fit: RValue) -> tuple[str, str]:
    parts = _parts(fit)["family"].fields()
    return parts["family"].data[0], parts["link"].data[0]


def _deviances(fit: RValue) -> dict[str, Any]:
    parts = _parts(fit)
    names = ["deviance", "null.deviance", "df.residual"]
    # Where the dispersion is estimated, R's AIC counts it and statsmodels' does not.
    if _family(fit)[0] in ("binomial", "poisson"):
        names.append("aic")
    return {name: bare(parts[name]) for name in names}


def _linear_summary(summary: RValue, shown: bool) -> RValue:
    parts = _parts(summary)
    others: dict[str, Any] = {"sigma": bare(parts["sigma"]), "df.residual": parts["df"].data[1]}
    if "fstatistic" in parts:
        others |= {name: bare(parts[name]) for name in ("r.squared", "adj.r.squared")}
        others["fstatistic"] = parts["fstatistic"].data[0]
    return view("regression", coefficients.fields(parts["coefficients"]), others)


def _generalised_summary(summary: RValue, shown: bool) -> RValue:
    table = coefficients.fields(_parts(summary)["coefficients"])
    return view("regression", table, _deviances(summary), precision.of_glm(*_family(summary)))


def _other_summary(summary: RValue, shown: bool) -> RValue:
    parts = _parts(summary)
    others = {"diagnostics": parts.get("diagnostics")}
    return view("regression", coefficients.fields(parts["coefficients"]), others)


def _cox(fit: RValue, shown: bool) -> RValue:
    return view("regression", _estimates(fit), leeways=precision.COX)


def _cox_summary(summary: RValue, shown: bool) -> RValue:
    table = coefficients.fields(_parts(summary)["coefficients"])
    table["std.error"] = table.get("robust se") or table["std.error"]
    others = {name: _parts(summary).get(name) for name in ("concordance", "logtest")}
    return view("regression", {x: table[x] for x in coefficients.TABLE}, others, precision.COX)


def _nonlinear(fit: RValue, shown: bool) -> RValue:
    found = fit.attributes["rparity_coefficients"]
    return view("regression", {"coefficients": found}, leeways=precision.NLS)


def _nonlinear_summary(summary: RValue, shown: bool) -> RValue:
    table = coefficients.fields(_parts(summary)["coefficients"])
    return view("regression", table, {"sigma": bare(_parts(summary)["sigma"])}, precision.NLS)


def _likelihood(value: RValue, shown: bool) -> RValue:
    return view("regression", {"logLik": bare(value)})


def _none(fit: RValue, shown: bool) -> None:
    """It inherits from `lm`, but its basis or its scale is its package's own choice."""


def _glance(table: RValue) -> RValue | None:
    """broom's `glance` of an `lm` or a `glm`."""
    cells = {name: column for name, column in columns(table).items() if name in _GLANCE}
    if not ({"logLik", "deviance"} <= set(cells) and table.shape == (1, len(cells))):
        return None
    renamed = {"statistic": "fstatistic", "p.value": "f.p.value"}
    found = {renamed.get(x, x): bare(y) for x, y in cells.items() if not np.isnan(numbers(y)[0])}
    main = ("r.squared", "adj.r.squared") if "r.squared" in found else ("deviance",)
    return view("regression", {name: found[name] for name in main}, found)


R_CLASSES: dict[str, Callable[[RValue, bool], RValue | None]] = {
    **dict.fromkeys(("lm", "ivreg", "plm"), _linear),
    **dict.fromkeys(("summary.ivreg", "summary.plm"), _other_summary),
    **dict.fromkeys(("gam", "Gam", "rlm"), _none),
    "glm": _generalised,
    "coxph": _cox,
    "nls": _nonlinear,
    "summary.lm": _linear_summary,
    "summary.glm": _generalised_summary,
    "summary.coxph": _cox_summary,
    "summary.nls": _nonlinear_summary,
    "logLik": _likelihood,
}
LAYOUTS = [_glance]
