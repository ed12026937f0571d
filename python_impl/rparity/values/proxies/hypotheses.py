"""Hypothesis tests: R's `htest`, and the results of scipy's and statsmodels' tests."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values.model import Leeway, RValue
from rparity.values.proxies.view import bare, columns, keyed, numbers, view

# Tests for which Python's libraries report another statistic than R, or none: what they do share.
_SHARED = {
    "product-moment|rank correlation": ("estimate", "p.value"),  # scipy's is the correlation,
    "Exact binomial": ("estimate", "p.value"),  # or the proportion,
    "signed rank": ("p.value",),  # or the smaller of the two rank sums.
    "proportions": ("p.value",),  # R squares the z of `proportions_ztest`.
    "McNemar|Exact Poisson|Ansari|Mood": ("p.value",),
    "Durbin-Watson|Dickey-Fuller|KPSS": ("statistic",),  # No p-value, or one from other tables.
}
_TIDY = {"estimate", "estimate1", "estimate2", "statistic", "p.value", "parameter", "method"}
_TIDY |= {"conf.low", "conf.high", "alternative"}


def _test(method: str, found: dict[str, RValue | None], label: str = "R.statistic") -> RValue:
    shared = next((names for test, names in _SHARED.items() if re.search(test, method)), None)
    if shared is None:
        shared = tuple(name for name in ("statistic", "p.value") if found[name])
    elif "statistic" not in shared:
        found[label] = found.pop("statistic")
    elif "p.value" not in shared:
        found["R.p.value"] = found.pop("p.value")
    return view("test", {name: found[name] for name in shared}, found)


def _htest(test: RValue, shown: bool) -> RValue:
    parts = test.fields()
    found = {name: bare(parts.get(name)) for name in ("statistic", "p.value", "estimate")}
    if parameter := parts.get("parameter"):
        pairs = zip(parameter.labels() or (), numbers(parameter), strict=False)
        degrees = [keyed(number, None) for name, number in pairs if "df" in name.lower()]
        found |= dict(zip(("df", "df.residual"), degrees, strict=False))
    if interval := parts.get("conf.int"):
        level = (interval.texts("conf.level") or [0.95])[0]
        found["conf.int" if level == 0.95 else f"conf.int.{100 * level:g}"] = bare(interval)
    label = (parts["statistic"].labels() or ["R.statistic"])[0] if found["statistic"] else ""
    return _test(" ".join(parts["method"].data), found, re.sub(r"\W", ".", label))


def _tidy(table: RValue) -> RValue | None:
    """broom's `tidy` of a test. It does not say at what level its interval is."""
    cells = columns(table)
    if not {"p.value", "method"} <= set(cells) <= _TIDY or table.shape[0] != 1:
        return None
    found = {x: bare(column) for x, column in cells.items() if column.is_number}
    return _test(cells["method"].data[0], {"statistic": None} | found)


def _result(result: Any) -> RValue | None:
    """Any of the many classes that hold a statistic and its p-value."""
    names = [*getattr(result, "_fields", ()), *getattr(result, "__dict__", ())]
    own = {name: getattr(result, name) for name in names if not name.startswith("_")}
    required = {"statistic": np.squeeze(result.statistic), "p.value": np.squeeze(result.pvalue)}
    common = {
        "df": next((own[x] for x in ("df_num", "df", "dof") if x in own), None),
        "df.residual": own.get("df_denom"),
        "estimate": own.get("correlation"),
    }
    if type(result).__name__ == "TtestResult" or hasattr(result, "_n"):
        common |= _intervals(result.confidence_interval)
    return view("test", required, common | {x: y for x, y in own.items() if x not in common})


def _intervals(interval: Callable[[float], Any]) -> dict[str, RValue]:
    levels = {"conf.int": 0.95, "conf.int.90": 0.9, "conf.int.99": 0.99}
    return {name: keyed(interval(level), None) for name, level in levels.items()}


def _shapiro(result: Any) -> RValue:
    """R and scipy weigh the sample with normal quantiles of different precision."""
    required = {"statistic": result.statistic, "p.value": result.pvalue}
    leeways = {"statistic": Leeway(relative=1e-7), "p.value": Leeway(relative=1e-5)}
    return view(
        "test", required, {"pvalue": result.pvalue}, leeways | {"pvalue": leeways["p.value"]}
    )


def _binomial(result: Any) -> RValue:
    required = {"estimate": result.statistic, "p.value": result.pvalue}
    intervals = _intervals(result.proportion_ci)
    own = {"statistic": result.statistic, "pvalue": result.pvalue}
    # scipy searches for each limit, to within 2e-12.
    return view("test", required, intervals | own, dict.fromkeys(intervals, Leeway(absolute=1e-11)))


def _contrast(result: Any) -> RValue:
    """`f_test`, `wald_test` and `t_test`."""
    required = {"statistic": np.squeeze(result.statistic), "p.value": np.squeeze(result.pvalue)}
    if result.effect is not None:
        others = {"estimate": np.squeeze(result.effect), "std.error": np.squeeze(result.sd)}
    elif result.distribution == "F":
        others = {"df": result.df_num, "df.residual": result.df_denom}
    else:
        others = {"df": result.df_denom}
    return view("test", required, others)


R_CLASSES: dict[str, Callable[[RValue, bool], RValue | None]] = {"htest": _htest}
PYTHON_CLASSES: dict[str, Callable[[Any], RValue | None]] = {
    "scipy.BinomTestResult": _binomial,
    "scipy.ShapiroResult": _shapiro,
    "statsmodels.ContrastResults": _contrast,
    "statsmodels.Holder": _result,
    "statsmodels._Bunch": _result,
    "scipy.*Result": _result,
    "statsmodels.*Result": _result,
}
LAYOUTS = [_tidy]
