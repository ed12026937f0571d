"""scikit-learn's linear models."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values.model import Leeway, RValue
from rparity.values.proxies.view import keyed, learnt, view


def _linear(model: Any, precision: float = 0.0) -> RValue | None:
    slopes, *other_responses = np.atleast_2d(model.coef_)
    if other_responses:
        return None
    estimates, terms = slopes, getattr(model, "feature_names_in_", None)
    if _has_constant(model):
        estimates, terms = estimates[1:], None if terms is None else terms[1:]
    if model.fit_intercept:
        estimates = np.append(model.intercept_, estimates)
        terms = None if terms is None else ["(Intercept)", *terms]
    # The intercept may be near zero. This allows it an error that gives no slope more room.
    leeway = Leeway(relative=precision, absolute=precision * float(min(1, *np.abs(slopes))))
    leeways = dict.fromkeys(("coefficients", "coef_", "intercept_") if precision else (), leeway)
    return view("regression", {"coefficients": keyed(estimates, terms)}, learnt(model), leeways)


def _has_constant(model: Any) -> bool:
    """`PolynomialFeatures` puts a column of ones first, which the intercept leaves nothing to."""
    sizes = np.abs(model.coef_).ravel()
    deficient = model.fit_intercept and getattr(model, "rank_", len(sizes)) < len(sizes)
    return bool(deficient and sizes[0] <= 1e-9 * sizes.max())


def _iterative(model: Any, *, penalised: bool) -> RValue | None:
    """A penalised fit aims at another optimum than `glm`, so nearness to it proves nothing."""
    return _linear(model, 0 if penalised else float(np.clip(50 * model.tol, 1e-6, 5e-3)))


def _logistic(model: Any) -> RValue | None:
    penalised = getattr(model, "penalty", "l2") not in (None, "none") and model.C < 1e4
    return _iterative(model, penalised=penalised)


PYTHON_CLASSES: dict[str, Callable[[Any], RValue | None]] = {
    "sklearn.LinearModel": _linear,
    "sklearn.LogisticRegression": _logistic,
    "sklearn.LogisticRegressionCV": _linear,
    "sklearn._GeneralizedLinearRegressor": lambda x: _iterative(x, penalised=x.alpha > 0),
    "sklearn.LinearSVR": lambda model: None,
}
