"""Vectors, matrices and data frames."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from hypothesis import strategies as st

from rparity.errors import InputError
from rparity.strategies.columns import column
from rparity.strategies.grids import grid_for
from rparity.strategies.options import CellOptions, Cells, DType, check_flags, size_range
from rparity.values.model import Array

if TYPE_CHECKING:
    import pandas as pd

Columns = Mapping[str, DType | CellOptions] | Sequence[str]

_USUAL_ROWS, _USUAL_COLUMNS = 20, 5
_USUAL_FRAME: Columns = {"x": float, "y": float, "g": "category"}


def vectors(
    *,
    min_size: int = 1,
    max_size: int | None = None,
    single: bool = True,
    empty: bool = False,
    **options: Unpack[CellOptions],
) -> st.SearchStrategy[Any]:
    """Arrays of floats from -100 to 100, or of another `dtype`: int, bool, str or "category".

    They include `ties`, `zeros`, `constant` vectors and a `single` element, unless that keyword is
    False. `na`, `nan`, `inf`, `empty` and `unused_levels` each add their case. `min_value` and
    `max_value`, or a strategy as `elements`, give other values.
    """
    cells = Cells.of(options)
    sizes = _lengths("size", min_size, max_size, single, empty, [cells])

    @st.composite
    def vectors(draw: st.DrawFn) -> Any:
        return column(draw, cells, draw(sizes))

    return vectors()


def matrices(
    *,
    min_rows: int = 1,
    max_rows: int | None = None,
    min_columns: int = 1,
    max_columns: int | None = None,
    single: bool = True,
    empty: bool = False,
    **options: Unpack[CellOptions],
) -> st.SearchStrategy[Array]:
    """2-D arrays, each of whose columns is as `vectors` gives it with the same keywords."""
    cells = Cells.of(options)
    if cells.dtype == "category" or (cells.dtype is bool and cells.na):
        raise InputError("An array cannot hold factors or missing booleans. Use `data_frames`.")
    heights = _lengths("rows", min_rows, max_rows, single, empty, [cells])
    widths = st.integers(*size_range("columns", min_columns, max_columns, usual_max=_USUAL_COLUMNS))

    @st.composite
    def matrices(draw: st.DrawFn) -> Array:
        rows, width = draw(heights), draw(widths)
        return np.column_stack([column(draw, cells, rows, width) for _ in range(width)])

    return matrices()


def data_frames(
    columns: Columns = _USUAL_FRAME,
    *,
    min_rows: int = 1,
    max_rows: int | None = None,
    single: bool = True,
    empty: bool = False,
    **options: Unpack[CellOptions],
) -> st.SearchStrategy["pd.DataFrame"]:
    """DataFrames, each of whose columns is as `vectors` gives it with the keywords that suit it.

    `columns` lists names, or maps each to a dtype or to a dict of keywords for that column alone.
    """
    import pandas as pd

    named = {name: Cells.of(own, options) for name, own in _own_options(columns).items()}
    heights = _lengths("rows", min_rows, max_rows, single, empty, named.values())

    @st.composite
    def data_frames(draw: st.DrawFn) -> pd.DataFrame:
        rows = draw(heights)
        return pd.DataFrame({name: column(draw, x, rows, len(named)) for name, x in named.items()})

    return data_frames()


def _own_options(columns: Columns) -> dict[str, Mapping[str, Any]]:
    is_list = isinstance(columns, Iterable) and not isinstance(columns, str)
    names = list(columns) if is_list else []
    if not names or not all(isinstance(x, str) for x in names) or len(set(names)) < len(names):
        raise InputError(
            f"columns={columns!r} must give each name once, "
            """as in ["x", "y"] or {"x": float, "g": "category"}."""
        )
    if not isinstance(columns, Mapping):
        return {name: {} for name in names}
    return {name: x if isinstance(x, Mapping) else {"dtype": x} for name, x in columns.items()}


def _lengths(
    name: str, low: int, high: int | None, single: bool, empty: bool, columns: Iterable[Cells]
) -> st.SearchStrategy[int]:
    check_flags(single=single, empty=empty)
    low, high = size_range(name, low, high, usual_max=_USUAL_ROWS, least=0)
    least, most = max(low, 1 if single else 2), high
    for cells in columns:
        values = grid_for(cells).size if cells.elements is None else high
        least = max(least, 1 if cells.constant else 2)
        if not cells.ties or (values < 2 and not cells.constant):
            most = min(most, values)
    if not high:
        return st.just(0)
    if least > most:
        raise InputError(
            f"These options need at least {least} values in a vector or column, and allow at most "
            f"{most}. Widen `min_{name}=` and `max_{name}=` or the bounds, or allow ties."
        )
    lengths = st.integers(least, most)
    if empty or not low:
        # One in eight is empty, and so is the first that Hypothesis tries.
        return st.sampled_from([False] + [True] * 7).flatmap(lambda x: lengths if x else st.just(0))
    return lengths
