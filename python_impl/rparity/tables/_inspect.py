"""Look at any delimited file, text columns and gaps included. Its content never raises an error."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rparity.tables import _suspects as suspects
from rparity.tables._grid import DELIMITERS, ROWS_SAMPLED, Grid, read_grid
from rparity.tables._numbers import DATE, SPREADSHEET_ERROR, decimal_mark, is_number, to_numbers
from rparity.tables._problem import Problem
from rparity.tables._text import StrPath

_MAX_STRAYS = 3


@dataclass(frozen=True)
class Cells:
    """A file's cells as written, less their quotes. Every row has the same length."""

    delimiter: str
    header: list[str] | None
    rows: list[list[str]]


@np.errstate(all="ignore")
def read_cells(path: StrPath) -> Cells:
    """The file without titles and empty or ragged rows. One that is unreadable has no rows."""
    try:
        grid = read_grid(path)
    except Problem:
        return Cells(",", None, [])
    rows = [list(row) for row in zip(*grid.columns, strict=True)]
    if _has_header(grid):
        return Cells(grid.delimiter, rows[0], rows[1:])
    return Cells(grid.delimiter, None, rows)


@np.errstate(all="ignore")
def quirks(path: StrPath) -> list[str]:
    """The ways in which a default read.csv or pd.read_csv would misread the file."""
    try:
        grid = read_grid(path)
    except Problem as problem:
        return [problem.cause]
    return [*_layout_quirks(grid), *_content_quirks(grid)]


def _has_header(grid: Grid) -> bool:
    """Like the default readers, take the first row for a header unless it is plainly data."""
    if not grid.columns[0][0].strip() or suspects.starts_with_names(grid.columns) is not False:
        return True
    samples = [column[:ROWS_SAMPLED] for column in grid.columns if is_number(column[0])]
    values = np.array([to_numbers(sample, ".") for sample in samples]).T
    return bool(samples) and suspects.first_row_may_be_header(values)


def _layout_quirks(grid: Grid) -> Iterator[str]:
    if grid.delimiter != ",":
        yield f"its cells are separated by {DELIMITERS[grid.delimiter]}"
    if grid.title_lines:
        yield f"line {grid.title_lines[0]} is a title above the header"
    if grid.ragged:
        yield grid.ragged.cause
    if grid.has_empty_rows:
        yield "it has rows of nothing but separators or spaces"
    if grid.has_empty_columns:
        yield "its rows end with a separator"


def _starts_with_ids(grid: Grid) -> bool:
    """Before columns that are all alike, and that a script is likely to take by position."""
    first, *others = (re.sub(r"\d+", "", name) for name in grid.row(0))
    if len(others) < 3 or len({*others}) > 1 or first in ("", others[0]):
        return False
    cells = [cell.strip() for cell in grid.columns[0][1:ROWS_SAMPLED]]
    counts = len(cells) > 2 and np.all(np.diff(to_numbers(cells, ".")) == 1)
    return bool(counts) or all(map(DATE.match, cells))


def _stray_cell(cells: list[str]) -> str | None:
    """A spreadsheet error, or the odd text that would turn a column of numbers into text."""
    texts = {
        x for x in set(cells) if not is_number(x) and x.strip() not in ("", "NA", "NaN", "Inf")
    }
    errors = sorted(filter(SPREADSHEET_ERROR.fullmatch, texts))
    strays = [cell for cell in cells if cell in texts] if 0 < len(texts) <= _MAX_STRAYS else []
    return next(iter(errors or (strays if 10 * len(strays) <= len(cells) else ())), None)


def _content_quirks(grid: Grid) -> Iterator[str]:
    start = 1 if _has_header(grid) else 0
    if len(grid.lines) == start:
        yield "it has no rows of data"
        return
    if not start:
        yield "it has no header row"
    elif suspects.is_unnamed_index(grid.columns[0]):
        yield "its first column is an unnamed index"

    samples = [column[start:ROWS_SAMPLED] for column in grid.columns]
    decimal = decimal_mark(samples, grid.delimiter)
    numbers = [cell for sample in samples for cell in sample if "," in cell and is_number(cell)]
    if numbers:
        yield f"its numbers have commas in them, as in {numbers[0]!r}"
    for number, column in enumerate(grid.columns, 1):
        if stray := _stray_cell(column[start:]):
            what = "the spreadsheet error" if SPREADSHEET_ERROR.fullmatch(stray) else "the text"
            line = grid.lines[column.index(stray, start)]
            yield f"row {line}, column {number} holds {what} {stray[:40]}"
    if start and _starts_with_ids(grid):
        yield f"its first column, {grid.row(0)[0][:40]!r}, holds ids or dates"

    # The first of several columns may be an id, which nobody adds up.
    summed = [column for column in grid.columns[1:] or grid.columns if is_number(column[-1])]
    if suspects.ends_with_totals(to_numbers(column[start:], decimal) for column in summed):
        yield f"its last row ({grid.lines[-1]}) holds the column totals"
    elif suspects.TOTAL_NAME.fullmatch(grid.row(-1)[0]):
        yield f"its last row ({grid.lines[-1]}) is labelled as totals"
