"""Numbers that may not be data: a header, an index, an id column, a row or column of totals.

Each test asks for a pattern that honest data seldom has, since a hit makes the reader stop and ask.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rparity.tables._numbers import Numbers, is_label, is_number, to_numbers

# With this many rows, a pattern is unlikely to be chance.
MANY = 10
ID_NAME = re.compile(
    r"(.*[\W_])?id|(user|row|customer|visitor|session)id|unnamed: \d+|#|no\.|nr\.?|idx|index"
    r"|(row|round|user|trial|step|day|week|month|year|date|time|timestamp)([\W_]?(no|number))?",
    re.IGNORECASE,
)
TOTAL_NAME = re.compile(r"(grand |row |column )?(totals?|sums?|mean|average):?", re.IGNORECASE)


def starts_with_names(columns: Sequence[Sequence[str]]) -> bool | None:
    """Whether the first row is a header, going by its text. None if it mixes names and numbers."""
    numbers = any(is_number(column[0]) for column in columns)
    labelled = [column for column in columns if is_label(column[0])]
    if not numbers:
        return bool(labelled)
    # Text above more text, as in a column of dates, tells nothing.
    return None if any(not any(map(is_label, column[1:3])) for column in labelled) else False


def is_unnamed_index(column: Sequence[str]) -> bool:
    """Whether `column` is an empty header cell above row names, as write.csv and to_csv save."""
    if column[0].strip() or len(set(column)) < len(column):
        return False
    return not any(is_number(cell) and not cell.strip().isdigit() for cell in column[1:MANY])


def starts_with_index_corner(columns: Sequence[Sequence[str]]) -> bool:
    """Whether the first row is an empty cell above 0, 1, 2 and so on, as in pandas' ",0,1,2"."""
    corner, below = columns[0][0], columns[0][1 : MANY + 1]
    if corner.strip() or not is_counter(below):
        return False
    # 0, 1 alone could be clicks below a missing cell.
    return len(below) > 2 or is_counter([column[0] for column in columns[1:]])


def is_counter(cells: Sequence[str]) -> bool:
    """Whether `cells` count up from 0 or 1."""
    values = to_numbers(cells, ".")
    return len(values) > 0 and values[0] in (0, 1) and _counts_up(values)


def first_row_may_be_header(values: Numbers) -> bool:
    """Whether a first row of numbers looks like names: 0 to 9, 1 to 10, years, product codes."""
    first, rest = values[0], values[1:]
    if len(first) > 1 and _counts_up(first) and (first[0] in (0, 1) or len(first) > 3):
        return True
    if len(rest) == 0 or len(set(first)) < len(first):
        return False
    if _is_binary(rest):
        return not _is_binary(first)
    if rest.size < MANY:
        return len(first) > 1 and _is_whole(first) and bool(first.min() > MANY * np.abs(rest).max())
    stands_apart = len(first) > 1 and (first.min() > rest.max() or first.max() < rest.min())
    return bool(stands_apart or (_is_whole(first) and (rest != np.rint(rest)).mean() > 0.9))


def id_columns(values: Numbers, names: Sequence[str]) -> Iterator[int]:
    """The columns that seem to number or date the rows."""
    rows, width = values.shape
    if width == 1:
        return
    binary = [_is_binary(column) for column in values.T]
    mostly_clicks = 2 * sum(binary) >= width
    unique = [rows >= 2 * MANY and _is_unique_and_whole(column) for column in values.T]
    few_are_unique = 2 * sum(unique) <= width
    stems = [re.sub(r"\d+", "", name) for name in names]
    stem_counts = Counter(filter(None, stems))
    for index, column in enumerate(values.T):
        if ID_NAME.fullmatch(names[index]) or _is_long_and_sorted(column):
            yield index
        # The other signs are weaker. A name like its neighbours' (Ad 1, Ad 2) outweighs them.
        elif not binary[index] and stem_counts[stems[index]] < 2:
            counts_rows = rows >= (2 if mostly_clicks else 3) and _counts_up(column)
            is_no_click = mostly_clicks and (rows >= MANY or column.min() > MANY)
            if counts_rows or is_no_click or (unique[index] and few_are_unique):
                yield index


def ends_with_totals(columns: Iterable[Numbers]) -> bool:
    """Whether every column's last value is the sum of those above. Stops at the first that is not.

    Where no column adds two numbers up, as in three rows of 0 and 1, that is taken for chance.
    """
    adds_up, filled, rows = False, 0, 0
    for column in columns:
        above, rows = column[:-1], len(column)
        # The margin allows for a spreadsheet that saved rounded values.
        margin = 0.005 * abs(column[-1]) + 1e-4 * np.abs(above).sum()
        if not abs(above.sum() - column[-1]) <= margin:
            return False
        adds_up = adds_up or bool(np.count_nonzero(above) > 1)
        filled += bool(column[-1])
    return bool(filled and adds_up) or (rows > MANY and filled > 1)


def ends_with_summary(values: Numbers) -> bool:
    """Whether the last row holds totals or means, or is the only one that is not all clicks."""
    if ends_with_totals(values.T):
        return True
    above, last = values[:-1], values[-1]
    if len(above) < MANY or _is_binary(last):
        return False
    is_mean = not _is_whole(last) and np.allclose(above.mean(axis=0), last, rtol=1e-3)
    return _is_binary(above) or bool(is_mean and (above != last).any())


def last_column_holds_totals(values: Numbers, name: str) -> bool:
    rows, width = values.shape
    if width > 1 and TOTAL_NAME.fullmatch(name):
        return True
    return rows >= MANY and width > 2 and ends_with_totals(values)


def _is_binary(values: Numbers) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _is_whole(values: Numbers) -> bool:
    return bool((values == np.rint(values)).all())


def _is_unique_and_whole(values: Numbers) -> bool:
    spread_out = np.ptp(values) >= len(values) - 1  # saves sorting a column of clicks
    return bool(spread_out and _is_whole(values) and np.diff(np.sort(values)).all())


def _is_long_and_sorted(values: Numbers) -> bool:
    steps = np.diff(values)
    return bool(((steps >= 0).all() or (steps <= 0).all()) and np.count_nonzero(steps) >= MANY)


def _counts_up(values: Numbers) -> bool:
    return _is_whole(values) and bool((np.diff(values) == 1).all())
