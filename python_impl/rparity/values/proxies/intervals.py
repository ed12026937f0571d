"""Limits: `confint` and `predict(interval =)`, against `conf_int` and `summary_frame`."""

import re

import numpy as np

from rparity.values.model import RValue
from rparity.values.proxies.view import columns, keyed, numbers, view


def _confint(table: RValue) -> RValue | None:
    cells = columns(table)
    from_r = all(re.fullmatch(r"[\d.]+ ?%", name) for name in cells)
    terms = table.labels(0)
    if len(cells) != 2 or not terms or not (from_r or list(cells) == ["0", "1"]):
        return None
    lower, upper = map(numbers, cells.values())
    if not from_r and not (set(terms) & {"Intercept", "const"} and np.all(lower < upper)):
        return None
    return view("confint", {"conf.low": keyed(lower, terms), "conf.high": keyed(upper, terms)})


def _prediction(table: RValue) -> RValue | None:
    """R's matrix does not say which interval it holds: that of the mean or that of a new case."""
    cells = columns(table)
    if list(cells) != ["fit", "lwr", "upr"]:
        return None
    return view("prediction", {name: numbers(column) for name, column in cells.items()})


def _summary_frame(table: RValue) -> RValue | None:
    """It holds both intervals, so they keep their own names, and are found by value."""
    cells = columns(table)
    if "pandas" not in table.marks or not {"mean", "mean_ci_lower", "mean_ci_upper"} <= set(cells):
        return None
    return view("prediction", {"fit": cells.pop("mean")}, cells)


LAYOUTS = [_confint, _prediction, _summary_frame]
