"""Regressions fitted by scipy's `linregress`, lifelines and linearmodels."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values.model import RValue
from rparity.values.proxies import precision
from rparity.values.proxies.coefficients import TABLE
from rparity.values.proxies.view import keyed, view


def _line(fit: Any) -> RValue:
    """Its one p-value is the slope's, so it has no `p.value` for each term."""
    estimates = np.array([fit.intercept, fit.slope])
    errors = np.array([fit.intercept_stderr, fit.stderr])
    own = {name: getattr(fit, name) for name in (*fit._fields, "intercept_stderr")}
    others = {"std.error": errors, "statistic": estimates / errors, "r.squared": fit.rvalue**2}
    return view("regression", {"coefficients": estimates}, others | own)


def _by_term(*series: Any) -> dict[str, RValue]:
    return {name: keyed(x, x.index) for name, x in zip(TABLE, series, strict=True)}


def _cox(fit: Any) -> RValue:
    table = fit.summary
    found = _by_term(*(table[name] for name in ("coef", "se(coef)", "z", "p")))
    return view("regression", {"coefficients": found["coefficients"]}, found, precision.OTHER_LINK)


def _linearmodels(fit: Any) -> RValue:
    fit = copy.copy(fit)  # It caches what it is asked.
    found = _by_term(fit.params, fit.std_errors, fit.tstats, fit.pvalues)
    return view("regression", {"coefficients": found["coefficients"]}, found)


PYTHON_CLASSES: dict[str, Callable[[Any], RValue | None]] = {
    "scipy.LinregressResult": _line,
    "lifelines.CoxPHFitter": _cox,
    "linearmodels.OLSResults": _linearmodels,
    "linearmodels.PanelResults": _linearmodels,
}
