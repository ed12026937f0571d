"""The reader of numeric tables. Where a file can be read in two ways, it asks."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rparity.errors import InputError
from rparity.tables import _suspects as suspects
from rparity.tables._columns import Columns, as_choices, find_columns, uses_names
from rparity.tables._grid import Grid, read_grid
from rparity.tables._numbers import Numbers, decimal_mark, to_numbers, why_not_a_number
from rparity.tables._problem import Problem
from rparity.tables._text import StrPath

if TYPE_CHECKING:
    import pandas as pd

SETTLE_HEADER = "Pass --header if it names the columns, or --no-header if it is data"
SETTLE_TOTALS = "Pass --totals to leave it out, or --no-totals if it is data"
LARGEST_EXACT_INTEGER = 2**53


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
    import pandas as pd  # here, so that `quirks` runs without it

    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the path of a file, not a {type(path).__name__}.")
    for option, value in (("header", header), ("totals", totals)):
        if value is not None and not isinstance(value, bool):
            raise InputError(f"{option}={value!r} must be True, False or None.")
    choices = None if columns is None else as_choices(columns)
    try:
        with np.errstate(all="ignore"):  # sums of huge values may overflow, and then match nothing
            names, values = _read(read_grid(path), choices, header, totals)
    except Problem as problem:
        raise InputError(f"Cannot read {os.fspath(path)}: {problem}") from None
    except MemoryError:
        raise InputError(f"Cannot read {os.fspath(path)}: out of memory. Use fewer rows.") from None
    whole = (values == np.rint(values)).all() and np.abs(values).max() <= LARGEST_EXACT_INTEGER
    return pd.DataFrame(values.astype(np.int64) if whole else values, columns=names, copy=False)


def _read(
    grid: Grid, choices: list[str] | None, header: bool | None, totals: bool | None
) -> tuple[list[str], Numbers]:
    if grid.ragged:
        raise grid.ragged
    filled = [index for index, column in enumerate(grid.columns) if any(map(str.strip, column))]
    chosen = find_columns(choices, grid.row(0)) if choices else filled
    if choices and uses_names(choices):
        if header is False:
            raise Problem("it has no names under --no-header", "Give --columns positions")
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
    labels = [
        f"column {i + 1}" + f" ({n[:40]!r})" * bool(n) for i, n in zip(chosen, names, strict=True)
    ]
    values = _parse([grid.columns[index][rows] for index in chosen], grid.delimiter, lines, labels)

    if header is None and not has_header and suspects.first_row_may_be_header(values):
        raise Problem(f"row {lines[0]} may be a header of numbers", SETTLE_HEADER)
    if not choices:
        _check_columns(values, names, labels, chosen, has_header)
    if totals is not False:
        _check_totals(values, lines, dropped=bool(totals))
    return [name or f"V{index + 1}" for index, name in zip(chosen, names, strict=True)], values


def _has_header(grid: Grid, filled: list[int]) -> bool:
    first = grid.columns[filled[0]]
    if not first[0].strip() and suspects.is_counter(first[1:]):
        return True  # the corner above an index, as in pandas' ",0,1,2"
    has_header = suspects.starts_with_names([grid.columns[index] for index in filled])
    if has_header is None:
        raise Problem(f"row {grid.lines[0]} mixes text and numbers", SETTLE_HEADER)
    return has_header


def _parse(
    columns: list[list[str]], delimiter: str, lines: Sequence[int], labels: list[str]
) -> Numbers:
    decimal = decimal_mark(columns, delimiter)
    values = np.empty((len(lines), len(columns)), order="F")
    for index, column in enumerate(columns):
        values[:, index] = to_numbers(column, decimal)
    bad = ~np.isfinite(values)
    if bad.any():
        row, index = divmod(int(bad.argmax()), len(columns))
        cause, fix = why_not_a_number(columns[index][row])
        raise Problem(f"row {lines[row]}, {labels[index]} {cause}", fix)
    return values


def _check_columns(
    values: Numbers, names: list[str], labels: list[str], chosen: list[int], has_header: bool
) -> None:
    """Stop at a column that seems to hold something other than data."""
    if has_header and "" in names:
        index, cause = names.index(""), "has no name"
    elif (suspect := suspects.id_column(values, names)) is not None:
        index, cause = suspect, "looks like an id or a date"
    elif suspects.last_column_holds_totals(values, names[-1]):
        index, cause = len(names) - 1, "looks like row totals"
    else:
        return
    others = _as_ranges(chosen[:index] + chosen[index + 1 :])
    raise Problem(
        f"{labels[index]} {cause}",
        f"Pass --columns {others} to leave it out, or --columns {_as_ranges(chosen)} if it is data",
    )


def _check_totals(values: Numbers, lines: Sequence[int], *, dropped: bool) -> None:
    delete = "Delete any totals from the file, and pass --no-totals"
    if suspects.ends_with_summary(values):
        cause = f"its last row ({lines[-1]}) looks like column totals or means"
        raise Problem(cause, delete if dropped else SETTLE_TOTALS)
    if len(values) > suspects.MANY and suspects.ends_with_totals(values[::-1].T):
        raise Problem(f"its first row of data ({lines[0]}) looks like column totals", delete)


def _as_ranges(indexes: list[int]) -> str:
    """[0, 2, 3, 4] as --columns takes it: 1,3-5."""
    runs = np.split(np.array(indexes) + 1, np.flatnonzero(np.diff(indexes) != 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
