"""Tables of F and chi-squared tests: `anova`, `aov`, car's and lmtest's, and `anova_lm`.

They are of the family "test", so a table of one term can meet `f_oneway` or `f_test`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values.model import Array, RValue
from rparity.values.proxies.view import columns, keyed, numbers, view

_HEADINGS = {
    "statistic": ("F value", "F", "Chisq", "LR Chisq", "LRT", "statistic"),
    "p.value": ("Pr(>F)", "PR(>F)", "Pr(>Chi)", "Pr(>Chisq)", "p.value"),
    "df": ("Df", "df", "df_diff"),
    "sumsq": ("Sum Sq", "Sum of Sq", "sum_sq", "ss_diff", "sumsq"),
    "meansq": ("Mean Sq", "mean_sq", "meansq"),
    "df.residual": ("Res.Df", "df_resid", "df.residual"),
    "rss": ("RSS", "ssr", "rss"),
}
_COMMON = {heading: name for name, headings in _HEADINGS.items() for heading in headings}


def _table(table: RValue, shown: bool = True) -> RValue:
    cells = columns(table)
    rows = cells.pop("term").data if "term" in cells else table.labels(0)
    terms = [str(row).strip() for row in (() if rows is None else rows)]
    found = {_COMMON.get(name, name): numbers(column) for name, column in cells.items()}
    if "statistic" not in found:  # An analysis of deviance.
        found["statistic"] = np.abs(found.pop("Deviance"))
    tested = ~np.isnan(found["statistic"])
    if not tested.any():
        raise ValueError("nothing was tested")
    if not terms or terms[-1].isdigit() or "df.residual" in found:
        fields = _between_models(found, tested)
    else:
        fields = _by_term(found, tested, np.array(terms))
    required: dict[str, Any] = {
        name: fields[name] for name in ("statistic", "p.value") if name in fields
    }
    return view("test", required, fields)


def _by_term(found: dict[str, Array], tested: Array, terms: Array) -> dict[str, Any]:
    fields = {name: keyed(column[tested], terms[tested]) for name, column in found.items()}
    if not tested[-1]:
        names = [name for name in ("df", "sumsq", "meansq") if name in found]
        fields |= {f"{name}.residual": keyed(found[name][-1], None) for name in names}
    return fields


def _between_models(found: dict[str, Array], tested: Array) -> dict[str, Any]:
    """Each row tests one model against the last. Either may be the larger."""
    fields = {name: column[tested] for name, column in found.items()}
    fields |= {name: np.abs(fields[name]) for name in ("df", "sumsq") if name in fields}
    if "df.residual" in found:
        left = found["df.residual"]
        fields["df.residual"] = np.minimum(left, np.roll(left, 1))[tested]
    if "rss" in found:
        fields["rss"] = np.sort(found["rss"])
    return fields


def _summary(summary: RValue, shown: bool) -> RValue | None:
    return _table(summary.data[0]) if len(summary) == 1 else None


def _frame(table: RValue) -> RValue | None:
    """`anova_lm`'s frames, and broom's `tidy` of an analysis of variance."""
    headings = set(columns(table))
    known = {"sumsq", "statistic", "p.value"} <= {_COMMON.get(name) for name in headings}
    return _table(table) if known and headings <= {*_COMMON, "term"} else None


R_CLASSES: dict[str, Callable[[RValue, bool], RValue | None]] = {
    "anova": _table,
    "summary.aov": _summary,
}
LAYOUTS = [_frame]
