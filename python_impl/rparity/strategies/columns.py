"""One vector or column of a given length."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rparity.strategies.grids import Grid, bounds, grid_for, grid_of, word
from rparity.strategies.options import MAX_DRAWN_CELLS, Cells
from rparity.values.model import NA_REAL, Array

_MOST_ELEMENTS = 30
_ALL = -1
_ORDINARY, _NA, _NAN, _INF, _MINUS_INF = range(5)
_SPECIAL_VALUES = np.array([0.0, NA_REAL, math.nan, math.inf, -math.inf])


def column(draw: st.DrawFn, cells: Cells, rows: int, width: int = 1) -> Any:
    """`width` is the number of columns that are drawn in all."""
    grid = grid_for(cells) if cells.elements is None else _own_grid(draw, cells, rows)
    is_large = rows * width > MAX_DRAWN_CELLS
    numbers = draw((_expanded if is_large else _drawn)(grid, rows, cells.ties))
    specials = _specials(draw, cells, rows)
    if rows and not cells.constant and len(set(numbers[specials == _ORDINARY])) < 2:
        places = draw(_distinct(0, rows - 1, 2))
        specials[places] = _ORDINARY
        if numbers[places[0]] == numbers[places[1]]:
            numbers[places] = draw(_distinct(grid.first, grid.last, 2))
    if rows and cells.dtype is str and specials.all():
        specials[0] = _ORDINARY  # or nothing would tell R that this is text
    return _held(draw, cells, grid.values(numbers), specials)


def _own_grid(draw: st.DrawFn, cells: Cells, rows: int) -> Grid:
    assert cells.elements is not None
    elements = cells.elements if cells.zeros else cells.elements.filter(bool)
    least = max(1 if cells.constant else 2, 0 if cells.ties else rows)
    most = max(least, min(rows, _MOST_ELEMENTS))
    return grid_of(draw(st.lists(elements, min_size=least, max_size=most, unique=True)), cells)


def _distinct(first: int, last: int, count: int) -> st.SearchStrategy[Array]:
    numbers = st.lists(st.integers(first, last), min_size=count, max_size=count, unique=True)
    return numbers.map(lambda items: np.array(items, np.int64))


def _drawn(grid: Grid, rows: int, ties: bool) -> st.SearchStrategy[Array]:
    if not ties:
        return _distinct(grid.first, grid.last, rows)

    def each_from(numbers: st.SearchStrategy[int]) -> st.SearchStrategy[Array]:
        return arrays(np.int64, rows, elements=numbers, fill=st.nothing())

    few = st.lists(grid.numbers(), min_size=1, max_size=3).map(st.sampled_from)
    untied = _distinct(grid.first, grid.last, rows) if rows <= grid.size else st.nothing()
    return each_from(grid.numbers()) | few.flatmap(each_from) | untied


def _expanded(grid: Grid, rows: int, ties: bool) -> st.SearchStrategy[Array]:
    def expand(seed: int, few: list[int], share: float) -> Array:
        generator = np.random.default_rng(seed)
        numbers = grid.first + generator.choice(grid.size, rows, replace=ties)
        return np.where(generator.random(rows) < share, generator.choice(few, rows), numbers)

    few = st.lists(grid.numbers(), min_size=1, max_size=3)
    return st.builds(
        expand, st.integers(0, 2**32), few, st.sampled_from([1, 0.3, 0] if ties else [0])
    )


def _specials(draw: st.DrawFn, cells: Cells, rows: int) -> Array:
    """What each cell is. Most often a few are not ordinary, and at times none or all."""
    low, high = bounds(cells)
    allowed = {_NA: cells.na, _NAN: cells.nan, _INF: cells.inf and high > 0}
    allowed[_MINUS_INF] = cells.inf and low < 0
    kinds = [kind for kind, is_allowed in allowed.items() if is_allowed]
    specials = np.zeros(rows, np.int8)
    count = draw(st.sampled_from([0, 1, 1, 2, 3, 6, 0, _ALL])) if kinds and rows else 0
    if count == _ALL:
        specials[:] = draw(st.sampled_from(kinds))
    for _ in range(count):
        specials[draw(st.integers(0, rows - 1))] = draw(st.sampled_from(kinds))
    for kind in () if cells.ties else (_INF, _MINUS_INF):
        specials[np.flatnonzero(specials == kind)[1:]] = _ORDINARY
    return specials


def _held(draw: st.DrawFn, cells: Cells, values: Array, specials: Array) -> Any:
    """The values as numpy and pandas would hold them, in a form in which R can tell NA."""
    missing = specials == _NA
    if cells.dtype in (float, int):
        return np.where(specials, _SPECIAL_VALUES[specials], values) if specials.any() else values
    if cells.dtype is bool and not missing.any():
        return values
    if cells.dtype is str:
        return np.where(missing, np.array(None), values)
    import pandas as pd

    if cells.dtype is bool:
        return pd.arrays.BooleanArray(values, missing)
    levels = sorted(set(values[~missing]))
    if cells.unused_levels:
        spare = [name for name in map(word, range(len(levels) + 2)) if name not in levels]
        levels = sorted(levels + spare[: draw(st.integers(0, 2))], key=str)
    # R's levels need not be in alphabetical order, and its results follow theirs.
    levels = levels[:: draw(st.sampled_from([1, -1]))]
    return pd.Categorical(np.where(missing, np.array(None), values), levels)
