"""The reader of numeric tables. Where a file can be read in two ways, it asks."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.tables import _suspects as suspects
from rparity.tables._columns import Columns, as_choices, as_ranges, find_columns, uses_names
from rparity.tables._grid import Grid, read_grid
from rparity.tables._numbers import Numbers, decimal_mark, to_numbers, why_not_a_number
from rparity.tables._problem import Problem
from rparity.tables._text import StrPath

if TYPE_CHECKING:
    import pandas as pd

SETTLE_HEADER = "Pass `header=True` if it names the columns, or `header=False` if it is data"
SETTLE_TOTALS = "Pass `totals=True` to leave it out, or `totals=False` if it is data"
LARGEST_EXACT_INTEGER = 2**53


@dataclass
class _Table:
    """The chosen numbers, and where in the file they are."""

    indexes: list[int]
    names: list[str]  # "" for a column that has none
    lines: Sequence[int]
    values: Numbers

    def label(self, index: int) -> str:
        name = f" ({self.names[index][:40]!r})" if self.names[index] else ""
        return f"column {self.indexes[index] + 1}{name}"

    def option_without(self, left_out: set[int]) -> str:
        kept = [in_file for index, in_file in enumerate(self.indexes) if index not in left_out]
        return f"`columns={as_ranges(kept)!r}`"


def read_table(
    path: StrPath,
    *,
    columns: Columns | None = None,
    header: bool | None = None,
    totals: bool | None = None,
) -> "pd.DataFrame":
    """Read a delimited file of numbers: int64 if all are whole, else float64.

    `columns` chooses by name or by position from 1: "Ad 1,Ad 2", "2-11" or a list.
    `header` says whether the first row holds names, and `totals` whether the last row holds
    totals, to be left out. Each is needed only when an InputError asks for it.
    """
    import pandas as pd  # here, so that all else runs without it

    values, names = read_array(path, columns=columns, header=header, totals=totals)
    return pd.DataFrame(values, columns=names, copy=False)


def read_array(
    path: StrPath,
    *,
    columns: Columns | None = None,
    header: bool | None = None,
    totals: bool | None = None,
) -> tuple[NDArray[Any], list[str]]:
    """`read_table` without the slow import of pandas: the numbers, and their columns' names."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the path of a file, not a {type(path).__name__}.")
    for option, value in (("header", header), ("totals", totals)):
        if value is not None and not isinstance(value, bool):
            raise InputError(f"{option}={value!r} must be True, False or None.")
    choices = None if columns is None else as_choices(columns)
    try:
        with np.errstate(all="ignore"):  # sums of huge values may overflow, and then match nothing
            return _as_array(_read(read_grid(path), choices, header, totals))
    except Problem as problem:
        raise InputError(f"Cannot read {os.fspath(path)}: {problem}") from None
    except MemoryError:
        raise InputError(f"Cannot read {os.fspath(path)}: out of memory. Use fewer rows.") from None


def _as_array(table: _Table) -> tuple[NDArray[Any], list[str]]:
    values = table.values
    names = [name or f"V{i + 1}" for i, name in zip(table.indexes, table.names, strict=True)]
    whole = (values == np.rint(values)).all() and np.abs(values).max() <= LARGEST_EXACT_INTEGER
    return values.astype(np.int64) if whole else values, names


def _read(
    grid: Grid, choices: list[str] | None, header: bool | None, totals: bool | None
) -> _Table:
    if grid.ragged:
        raise grid.ragged
    filled = [index for index, column in enumerate(grid.columns) if any(map(str.strip, column))]
    chosen = find_columns(choices, grid.row(0)) if choices else filled
    if choices and uses_names(choices):
        if header is False:
            raise Problem("it has no names under `header=False`", "Give `columns=` positions")
        header = True
    has_header = _has_header(grid, filled) if header is None else header
    rows = slice(1 if has_header else 0, -1 if totals else None)
    lines = grid.lines[rows]
    if not lines:
        raise Problem("it has no rows of data", "Give a file with rows of numbers")
    if totals is None and any(map(suspects.TOTAL_NAME.fullmatch, grid.row(-1))):
        raise Problem(f"its last row ({lines[-1]}) is labelled as totals", SETTLE_TOTALS)
    if has_header and not choices and len(chosen) > 1:
        index_column = grid.columns[chosen[0]][: rows.stop]
        chosen = chosen[1:] if suspects.is_unnamed_index(index_column) else chosen

    names = [grid.columns[index][0].strip() if has_header else "" for index in chosen]
    cells = [grid.columns[index][rows] for index in chosen]
    table = _Table(chosen, names, lines, _parse(cells, grid.delimiter))
    header_in_doubt = header is None and not has_header
    _check_cells(table, cells, header_in_doubt=header_in_doubt)
    # Names differ from each other, in the columns that were not chosen too.
    could_name = len({grid.columns[index][0] for index in filled}) == len(filled)
    if header_in_doubt and could_name and suspects.first_row_may_be_header(table.values):
        raise Problem(f"row {lines[0]} may be a header of numbers", SETTLE_HEADER)
    if not choices:
        _check_columns(table, has_header=has_header)
    if totals is not False:
        _check_totals(table, dropped=bool(totals))
    return table


def _has_header(grid: Grid, filled: list[int]) -> bool:
    columns = [grid.columns[index] for index in filled]
    has_header = suspects.starts_with_index_corner(columns) or suspects.starts_with_names(columns)
    if has_header is None:
        raise Problem(f"row {grid.lines[0]} mixes text and numbers", SETTLE_HEADER)
    return has_header


def _parse(columns: list[list[str]], delimiter: str) -> Numbers:
    decimal = decimal_mark(columns, delimiter)
    values = np.empty((len(columns[0]), len(columns)), order="F")
    for index, column in enumerate(columns):
        values[:, index] = to_numbers(column, decimal)
    return values


def _check_cells(table: _Table, cells: list[list[str]], *, header_in_doubt: bool) -> None:
    """Stop at the first cell that is not a finite number."""
    bad = ~np.isfinite(table.values)
    if not bad.any():
        return
    row, index = divmod(int(bad.argmax()), len(cells))
    cause, fix = why_not_a_number(cells[index][row])
    without_numbers = set(np.flatnonzero(bad.all(axis=0)).tolist())
    if index in without_numbers and len(without_numbers) < len(cells):
        fix += f". To leave the column out, pass {table.option_without(without_numbers)}"
    elif row == 0 and header_in_doubt:
        fix += ". If the row names the columns, pass `header=True`"
    raise Problem(f"row {table.lines[row]}, {table.label(index)} {cause}", fix)


def _check_columns(table: _Table, *, has_header: bool) -> None:
    """Stop at columns that seem to hold something other than data."""
    names = table.names
    causes = {index: "has no name" for index, name in enumerate(names) if has_header and not name}
    causes |= dict.fromkeys(suspects.id_columns(table.values, names), "looks like an id or a date")
    if suspects.last_column_holds_totals(table.values, names[-1]):
        causes[len(names) - 1] = "looks like row totals"
    if causes:
        fix = f"Pass {table.option_without(set())} if all are data"
        if len(causes) < len(names):
            fix += f", or else {table.option_without(set(causes))}"
        shown = sorted(causes)[:3]
        raise Problem(" and ".join(f"{table.label(i)} {causes[i]}" for i in shown), fix)


def _check_totals(table: _Table, *, dropped: bool) -> None:
    values, lines = table.values, table.lines
    delete = "Delete any totals from the file, and pass `totals=False`"
    if suspects.ends_with_summary(values):
        cause = f"its last row ({lines[-1]}) looks like column totals or means"
        raise Problem(cause, delete if dropped else SETTLE_TOTALS)
    if len(values) > suspects.MANY and suspects.ends_with_totals(values[::-1].T):
        raise Problem(f"its first row of data ({lines[0]}) looks like column totals", delete)
