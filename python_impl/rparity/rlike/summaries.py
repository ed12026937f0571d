"""R's sums and what it builds on them. R adds in order, in long double. NaN stands for NA."""

import math
import numbers
import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.rlike.arguments import doubles, flag, is_missing, numeric_array, refuse

Doubles = NDArray[np.float64]

_INT_MAX = 2**31 - 1
_BLOCK = 2**14

# R lets infinities and NaN arise without a word.
_quiet = np.errstate(all="ignore")


@_quiet
def sum(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's `sum`. Integers give an int."""
    total = _total(_values(x, na_rm))
    if abs(total) > sys.float_info.max:  # even where it would round down to a finite double
        return math.copysign(math.inf, total)
    return int(total) if _are_integers(x) and not np.isnan(total) else float(total)


@_quiet
def cumsum(x: ArrayLike) -> NDArray[Any]:
    """R's `cumsum`. Integers give integers."""
    totals = np.cumsum(doubles("x", x), dtype=np.longdouble).astype(np.float64)
    totals[: np.argmin(np.append(totals, 1) == 0)] = 0.0  # R starts from +0, so -0 is lost
    return totals.astype(np.int64) if _are_integers(x) and not np.isnan(totals).any() else totals


@_quiet
def mean(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's `mean`, which makes a second pass over doubles but not over integers."""
    values = _values(x, na_rm)
    n, total = len(values), _total(values)
    if _are_integers(x):
        return float(total / n)
    if math.isfinite(total):
        return _refined_mean(values, total)
    # The total is beyond a double, so R divides each term first.
    rough = _total(values / n)
    return float(rough + _total((values - rough) / n) if math.isfinite(rough) else rough)


@_quiet
def var(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's `var` of one vector, which divides by n - 1."""
    if numeric_array("x", x).ndim > 1:
        raise refuse("x", x, "R's var of a table is its covariance matrix; pass one column")
    values = _values(x, na_rm)
    if len(values) < 2:
        return math.nan
    deviations = values.astype(np.longdouble) - _refined_mean(values, _total(values))
    return float(_total(deviations * deviations) / (len(values) - 1))


def sd(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's `sd`, which divides by n - 1."""
    return math.sqrt(var(doubles("x", x), na_rm=na_rm))


@_quiet
def scale(x: ArrayLike, *, center: ArrayLike = True, scale: ArrayLike = True) -> Doubles:
    """R's `scale` of a vector, or of each column of a table. It passes over missing values.

    `center` and `scale` are True, False, or one number for each column.
    """
    table = numeric_array("x", x).astype(np.float64)
    if table.ndim > 2:
        raise refuse("x", x, "pass a vector or a table")
    columns = np.atleast_2d(table.T)  # a view, so the changes below reach `table`
    if isinstance(center, bool | np.bool_):
        center = [_column_mean(column) if center else 0.0 for column in columns]
    columns -= _per_column("center", center, len(columns))
    if isinstance(scale, bool | np.bool_):
        scale = [_root_mean_square(column) if scale else 1.0 for column in columns]
    columns /= _per_column("scale", scale, len(columns))
    return table


def _values(x: ArrayLike, na_rm: bool) -> Doubles:
    values = doubles("x", x)
    return values[~np.isnan(values)] if flag("na_rm", na_rm) else values


def _are_integers(x: Any) -> bool:
    """Whether R would hold `x` as integers or logicals, missing ones included."""
    # pandas' nullable types know their kind, which a conversion to numpy would lose.
    kind = x.dtype.kind if hasattr(x, "dtype") else np.asarray(x).dtype.kind
    if kind == "O":
        cells = np.asarray(x, dtype=object).flat
        whole = all(isinstance(cell, numbers.Integral) or is_missing(cell) for cell in cells)
    else:
        whole = kind in "biu"
    return whole and not (np.abs(doubles("x", x)) > _INT_MAX).any()


def _total(values: NDArray[np.floating]) -> np.longdouble:
    """np.sum adds in pairs, so take the end of a running sum, a block at a time."""
    total = np.longdouble(0)
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK].astype(np.longdouble)
        block[0] += total
        total = np.cumsum(block, out=block)[-1]
    return total


def _refined_mean(values: Doubles, total: np.longdouble) -> float:
    rough = total / len(values)
    if not math.isfinite(rough):
        return float(rough)
    return float(rough + _total(values - rough) / len(values))


def _column_mean(column: Doubles) -> float:
    """As R's `colMeans`, which makes one pass."""
    values = _values(column, na_rm=True)
    return float(_total(values) / len(values))


def _root_mean_square(column: Doubles) -> float:
    values = _values(column, na_rm=True)
    return math.sqrt(sum(values * values) / max(1, len(values) - 1))


def _per_column(name: str, value: ArrayLike, count: int) -> Doubles:
    values = doubles(name, value)
    if len(values) != count:
        raise refuse(name, value, f"pass True, False or one number for each of {count} columns")
    return values[:, np.newaxis]
