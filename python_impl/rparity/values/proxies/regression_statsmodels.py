"""Regressions fitted by statsmodels, and scipy's `linregress`."""

import contextlib
import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values.model import RValue
from rparity.values.proxies import precision
from rparity.values.proxies.view import keyed, matrix, view

# A field with a value for each row is left out of larger fits.
_MAX_ROWS = 100_000
Questions = dict[str, Callable[[Any], Any]]

_LINEAR: Questions = {
    "r.squared": lambda fit: fit.rsquared,
    "adj.r.squared": lambda fit: fit.rsquared_adj,
    "sigma": lambda fit: np.sqrt(fit.scale),
    "deviance": lambda fit: fit.ssr,
    "fstatistic": lambda fit: fit.fvalue,
    "f.p.value": lambda fit: fit.f_pvalue,
    "df": lambda fit: fit.df_model,
}
_GENERALISED: Questions = {
    "deviance": lambda fit: fit.deviance,
    "dispersion": lambda fit: fit.scale,
    # With an offset this takes another fit. Without an intercept, R's null model has none either.
    "null.deviance": lambda fit: fit.null_deviance if _has_plain_null(fit.model) else None,
    # statsmodels leaves the binomial coefficient out of the likelihood of weighted proportions.
    "aic": lambda fit: fit.aic if np.all(fit.model.var_weights == 1) else None,
}
_DISCRETE: Questions = {"aic": lambda fit: fit.aic}
_BINARY: Questions = _DISCRETE | {"deviance": lambda fit: -2 * fit.llf}
_ALL: Questions = {
    "df.residual": lambda fit: fit.df_resid,
    "nobs": lambda fit: fit.nobs,
    "logLik": lambda fit: fit.llf,
    "confint": lambda fit: matrix(fit.conf_int(), _terms(fit), None),
    "vcov": lambda fit: matrix(fit.cov_params(), _terms(fit), _terms(fit)),
}
_TESTS: Questions = {
    "std.error": lambda fit: keyed(fit.bse, _terms(fit)),
    "statistic": lambda fit: keyed(fit.tvalues, _terms(fit)),
    "p.value": lambda fit: keyed(fit.pvalues, _terms(fit)),
}
_ROWS: Questions = {
    "fitted.values": lambda fit: fit.predict(),
    "residuals": lambda fit: fit.resid_deviance if hasattr(fit, "family") else fit.resid,
}


def _has_plain_null(model: Any) -> bool:
    return bool(model.k_constant) and not np.any(model._offset_exposure)


def _terms(fit: Any) -> list[str] | None:
    """statsmodels calls the columns of a bare array x1, x2 and so on, which names nothing."""
    data = fit.model.data
    is_bare = isinstance(data.orig_exog, np.ndarray) and not hasattr(fit.model, "formula")
    return None if is_bare else list(data.param_names)


def _private(result: Any) -> Any:
    """Results cache what they are asked, so the questions go to a copy."""
    fit = copy.copy(result)
    if hasattr(fit, "_cache"):
        fit._cache = dict(fit._cache)
    return fit


def _fit(own: Questions, leeways: dict[str, Any] | None = None) -> Callable[[Any], RValue | None]:
    def make(result: Any) -> RValue | None:
        fit = _private(result)
        if np.ndim(fit.params) != 1:
            return None
        questions = _TESTS | own | _ALL
        if own and np.size(fit.model.endog) <= _MAX_ROWS:
            questions |= _ROWS
        answers = {}
        for name, ask in questions.items():
            with contextlib.suppress(Exception):  # A penalised fit, for one, has no errors.
                answers[name] = ask(fit)
        return view(
            "regression", {"coefficients": keyed(fit.params, _terms(fit))}, answers, leeways
        )

    return make


def _line(fit: Any) -> RValue:
    own = {name: getattr(fit, name) for name in (*fit._fields, "intercept_stderr")}
    others = {
        "std.error": keyed([fit.intercept_stderr, fit.stderr], None),
        "statistic": keyed([fit.intercept / fit.intercept_stderr, fit.slope / fit.stderr], None),
        "r.squared": fit.rvalue**2,
    }
    return view(
        "regression", {"coefficients": keyed([fit.intercept, fit.slope], None)}, others | own
    )


PYTHON_CLASSES: dict[str, Callable[[Any], RValue | None]] = {
    "statsmodels.RegressionResults": _fit(_LINEAR),
    "statsmodels.GLMResults": _fit(_GENERALISED, precision.GLM),
    "statsmodels.BinaryResults": _fit(_BINARY, precision.GLM),
    "statsmodels.DiscreteResults": _fit(_DISCRETE, precision.GLM),
    "statsmodels.PHRegResults": _fit({}, precision.COX),
    "statsmodels.RLMResults": _fit({}),
    "scipy.LinregressResult": _line,
}
