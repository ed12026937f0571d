"""Principal components: `prcomp` and scikit-learn's `PCA`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rparity.values.model import Leeway, RValue
from rparity.values.proxies import precision
from rparity.values.proxies.view import learnt, matrix, numbers, view

_SIGNS = {"rotation": Leeway(up_to="sign")}


def _rotation(loadings: Any, variables: Any) -> RValue:
    return matrix(loadings, variables, [f"PC{i + 1}" for i in range(loadings.shape[1])])


def _prcomp(fit: RValue, shown: bool) -> RValue:
    parts = fit.fields()
    loadings = numbers(parts["rotation"])
    # `rank.` cuts the rotation, and not the deviations.
    required = {
        "sdev": numbers(parts["sdev"])[: loadings.shape[1]],
        "rotation": _rotation(loadings, parts["rotation"].labels(0)),
    }
    return view("pca", required, leeways=_SIGNS)


def _summary(summary: RValue, shown: bool) -> RValue:
    """R's own table is rounded to five places."""
    parts = summary.fields()
    sdev, kept = numbers(parts["sdev"]), parts["rotation"].shape[1]
    shares = (sdev**2 / np.sum(sdev**2))[:kept]
    return view("pca", {"sdev": sdev[:kept], "proportion": shares}, {"cumulative": shares.cumsum()})


def _pca(fit: Any) -> RValue:
    required = {
        "sdev": np.sqrt(fit.explained_variance_),
        "rotation": _rotation(fit.components_.T, getattr(fit, "feature_names_in_", None)),
    }
    shares = fit.explained_variance_ratio_
    others = {"proportion": shares, "cumulative": shares.cumsum()}
    leeways = _SIGNS
    if getattr(fit, "_fit_svd_solver", "") == "covariance_eigh":  # The default for tall tables.
        lost = Leeway(relative=precision.of_condition(shares.max() / shares.min()))
        leeways = dict.fromkeys(("sdev", "proportion"), lost)
        leeways["rotation"] = replace(lost, absolute=lost.relative, up_to="sign")
    return view("pca", required, others | learnt(fit), leeways)


R_CLASSES: dict[str, Callable[[RValue, bool], RValue | None]] = {
    "prcomp": _prcomp,
    "summary.prcomp": _summary,
}
PYTHON_CLASSES: dict[str, Callable[[Any], RValue | None]] = {"sklearn.PCA": _pca}
