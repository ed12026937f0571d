"""Tukey's honest significant differences, for one factor."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values.model import Array, Leeway, RValue
from rparity.values.proxies.view import keyed, numbers, view


def _differences(table: Array, pairs: list[list[str]] | None) -> RValue:
    """`table` has R's columns. Each pair is turned to the order of its names."""
    names = None
    if pairs:
        turned = np.array([len(x) == 2 and _rank(x[0]) < _rank(x[1]) for x in pairs])
        table = np.where(turned[:, None], table[:, [0, 2, 1, 3]] * [-1, -1, -1, 1], table)
        names = ["-".join(x[::-1] if turn else x) for x, turn in zip(pairs, turned, strict=True)]
    diff, lower, upper, p = (keyed(column, names) for column in table.T)
    # R finds the studentised range's quantile to four places, and its probability to about eight.
    limit = Leeway(absolute=1e-4 * float(np.max(table[:, 2] - table[:, 0])))
    leeways = {"lwr": limit, "upr": limit, "p.adj": Leeway(relative=1e-6, absolute=1e-7)}
    return view("tukey", {"diff": diff, "p.adj": p}, {"lwr": lower, "upr": upper}, leeways)


def _rank(level: str) -> tuple[float, str]:
    return (float(level), "") if level.replace(".", "", 1).isdecimal() else (np.inf, level)


def _from_r(tables: RValue, shown: bool) -> RValue:
    (table,) = tables.data
    return _differences(numbers(table), [name.split("-") for name in table.labels(0)])


def _from_statsmodels(result: Any) -> RValue:
    levels = [f"{x:g}" if isinstance(x, float) else str(x) for x in result.groupsunique]
    pairs = [[levels[j], levels[i]] for i, j in zip(*np.triu_indices(len(levels), 1), strict=True)]
    return _differences(np.column_stack([result.meandiffs, result.confint, result.pvalues]), pairs)


def _from_scipy(result: Any) -> RValue:
    cells = np.triu_indices(len(result.statistic), 1)[::-1]
    table = np.column_stack([result.statistic[cells], result.pvalue[cells]])
    # Its limits take a slow search, and asking for them changes what the result prints.
    required = {"diff": table[:, 0], "p.adj": table[:, 1]}
    return view("tukey", required, {"statistic": result.statistic, "pvalue": result.pvalue})


R_CLASSES: dict[str, Callable[[RValue, bool], RValue | None]] = {"TukeyHSD": _from_r}
PYTHON_CLASSES: dict[str, Callable[[Any], RValue | None]] = {
    "statsmodels.TukeyHSDResults": _from_statsmodels,
    "scipy.TukeyHSDResult": _from_scipy,
}
