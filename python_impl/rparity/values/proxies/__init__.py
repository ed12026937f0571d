"""Models and tests, reduced to plain views that mean the same in both languages.

A view is a named list of class "rparity_view". Partners share its attribute "family", and its
attribute "required" names the fields that are results. Two fields share a name only where they
share a definition. Each family's file has up to three tables: `R_CLASSES`, `PYTHON_CLASSES`
(by package and class name, so that nothing is imported) and `LAYOUTS`, for classless tables.
"""

import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from rparity.values.model import RValue
from rparity.values.proxies import (
    anova,
    clusters,
    coefficients,
    components,
    custom,
    hypotheses,
    intervals,
    optimum,
    regression,
    regression_others,
    regression_sklearn,
    regression_statsmodels,
    terms,
    tukey,
)
from rparity.values.proxies.view import SOURCE, VIEW_CLASS

__all__ = ["VIEW_CLASS", "is_model", "terms", "view_of", "view_of_object"]

_R_CLASSES = {
    name: make
    for family in (anova, clusters, components, hypotheses, regression, tukey)
    for name, make in family.R_CLASSES.items()
}
_PYTHON_CLASSES = {
    name: make
    for family in (
        clusters,
        components,
        hypotheses,
        optimum,
        regression_others,
        regression_sklearn,
        regression_statsmodels,
        tukey,
    )
    for name, make in family.PYTHON_CLASSES.items()
}
_LAYOUTS = [
    make
    for family in (anova, clusters, coefficients, hypotheses, intervals, optimum, regression)
    for make in family.LAYOUTS
]
# An object that only borrows a known class, or was never fitted, has no view. It stays as it is.
_MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError, NotImplementedError)
# Models that keep no `terms` when they are fitted to a matrix.
_MODELS = {"svm", "naiveBayes", "naive_bayes", "randomForest", "ranger", "nnet", "lda", "qda"}
_MODELS |= {"glmnet", "cv.glmnet", "gbm", "xgb.Booster", "train", "knn3", "smooth.spline", "tune"}


def view_of(value: RValue, *, shown: bool) -> RValue | None:
    """The view of an R object, or of a table with a known layout. A view is its own view."""
    if value.inherits(VIEW_CLASS):
        return value
    if not value.attributes:
        return None
    if custom.METHOD in value.attributes:
        return custom.from_fields(value.attributes[custom.METHOD])
    known = next((_R_CLASSES[x] for x in value.texts("class") or () if x in _R_CLASSES), None)
    if known:
        return _attempt(known, value, shown)
    return next(filter(None, (_attempt(make, value) for make in _LAYOUTS)), None)


def view_of_object(value: object) -> RValue | None:
    """The view of a Python object. The object stays as it was."""
    kind: type = type(value)
    if callable(getattr(kind, custom.METHOD, None)):
        return custom.from_method(value)
    make = _maker(kind)
    if make is None:
        return None
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return _attempt(make, value)


def is_model(value: RValue) -> bool:
    """Whether this is a fitted object with no view, which only its predictions can vouch for."""
    names = value.texts("names") if value.kind == "list" else None
    if not names or value.inherits("data.frame") or view_of(value, shown=False):
        return False
    if "object" in value.marks:  # scikit-learn ends the name of all that it learns with "_".
        return all(name.endswith("_") for name in names)
    classes = {name.removeprefix("summary.") for name in value.texts("class") or ()}
    return bool(classes & _MODELS or (classes and {"terms", "Terms"} & set(names)))


def _attempt(make: Callable[..., RValue | None], *arguments: object) -> RValue | None:
    try:
        return make(*arguments)
    except _MISSHAPEN:
        return None


@lru_cache(512)
def _maker(kind: type) -> Callable[[Any], RValue | None] | None:
    names = [f"{str(x.__module__).partition('.')[0]}.{x.__name__}" for x in kind.__mro__]
    names.append(re.sub(r"\..*Result$", ".*Result", names[0]))  # Most tests have their own class.
    return next((_PYTHON_CLASSES[name] for name in names if name in _PYTHON_CLASSES), None)


def _summary(table: Any) -> RValue | None:
    return view_of_object(getattr(table, SOURCE))


def _pipeline(pipeline: Any) -> RValue | None:
    """Earlier steps change what coefficients mean. `prcomp` and `kmeans` take such steps too."""
    last = view_of_object(pipeline.steps[-1][1])
    changed = last and len(pipeline.steps) > 1 and last.texts("family") == ["regression"]
    return None if changed else last


_PYTHON_CLASSES |= {
    "statsmodels.Summary": _summary,
    "statsmodels.SimpleTable": _summary,
    "statsmodels.ResultsWrapper": lambda wrapper: view_of_object(wrapper._results),
    "sklearn.Pipeline": _pipeline,
}
