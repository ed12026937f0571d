"""Regressions fitted by statsmodels."""

import contextlib
import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rparity.values.model import Leeway, RValue
from rparity.values.proxies import precision
from rparity.values.proxies.view import keyed, matrix, view

# Larger fits leave out what has a value for each row, or for each pair of terms.
_MAX_ROWS, _MAX_TERMS = 100_000, 200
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
    "conf.low": lambda fit: keyed(fit.conf_int()[:, 0], _terms(fit)),
    "conf.high": lambda fit: keyed(fit.conf_int()[:, 1], _terms(fit)),
}
_TESTS: Questions = {
    "std.error": lambda fit: keyed(fit.bse, _terms(fit)),
    "statistic": lambda fit: keyed(fit.tvalues, _terms(fit)),
    "p.value": lambda fit: keyed(fit.pvalues, _terms(fit)),
}
_BULKY: Questions = {
    "vcov": lambda fit: matrix(fit.cov_params(), _terms(fit), _terms(fit)),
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


def _fit(result: Any, own: Questions, leeways: dict[str, Leeway]) -> RValue | None:
    fit = _private(result)
    rows, terms = fit.model.exog.shape
    if np.shape(fit.params) != (terms,):  # Several responses, or parameters that are no terms.
        return None
    questions = _TESTS | own | _ALL | (_BULKY if rows <= _MAX_ROWS and terms <= _MAX_TERMS else {})
    answers = {}
    for name, ask in questions.items():
        with contextlib.suppress(Exception):  # A penalised fit, for one, has no errors.
            answers[name] = ask(fit)
    if leeways and "std.error" in answers:
        # What is near zero is still no more precise than a share of its standard error.
        unit = float(np.nan_to_num(np.min(fit.bse), posinf=0))
        near = {x: leeways[x] for x in ("coefficients", "conf.low", "conf.high")}
        leeways = leeways | {x: replace(y, absolute=y.relative * unit) for x, y in near.items()}
    return view("regression", {"coefficients": keyed(fit.params, _terms(fit))}, answers, leeways)


def _linear(fit: Any) -> RValue | None:
    # statsmodels inverts the design as it stands, where R's QR is blind to the columns' scales.
    spread = getattr(fit.model, "wexog_singular_values", np.ones(1))
    return _fit(fit, _LINEAR, precision.of_least_squares(spread.max() / spread.min()))


def _generalised(fit: Any) -> RValue | None:
    family, link = (type(x).__name__ for x in (fit.family, fit.family.link))
    return _fit(fit, _GENERALISED, precision.of_glm(family, link))


PYTHON_CLASSES: dict[str, Callable[[Any], RValue | None]] = {
    "statsmodels.RegressionResults": _linear,
    "statsmodels.GLMResults": _generalised,
    "statsmodels.LogitResults": lambda fit: _fit(fit, _BINARY, precision.CANONICAL),
    "statsmodels.ProbitResults": lambda fit: _fit(fit, _BINARY, precision.OTHER_LINK),
    "statsmodels.PoissonResults": lambda fit: _fit(fit, _DISCRETE, precision.CANONICAL),
    "statsmodels.PHRegResults": lambda fit: _fit(fit, {}, precision.COX),
}
