"""The rows of a table with one change that ports get wrong, where such data could have it."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from numpy.random import Generator

from rparity.values.model import Array

NUMBER = re.compile(r"\s*[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*")
_MISSING = ("NA", "")
_HANDLES_MISSING = re.compile(
    r"\b(na\.(rm|omit|exclude|action|last)|is\.na|anyNA|useNA|complete\.(cases|obs)|coalesce"
    r"|(drop|replace)_na|(drop|fill|is|not|skip)na|(is|not)_?null|(drop|fill)_nulls?|isnan"
    r"|nan(sum|mean|median|std|var|min|max|quantile|percentile|_to_num|_policy)|SimpleImputer)\b"
)
_MOST_GROUPS = 12
# Years and the like lie further from zero than this many times their range.
_REACH = 10

Change = Callable[[Array, Generator], Array]


class Edge(NamedTuple):
    kind: str
    change: Change


def numbers_in(cells: Iterable[str]) -> list[float]:
    return [float(cell.replace(",", ".")) for cell in cells if NUMBER.fullmatch(cell)]


def edges_of(cells: Array, header: list[str] | None, code: str, *, rows_vary: bool) -> list[Edge]:
    """Those that make sense for this table, the likeliest faults first. `code` is both scripts'."""
    held = [set(column.tolist()) for column in cells.T]
    numbers = {at: x for at, found in enumerate(held) if (x := _only_numbers(found))}
    zeros = {at: "0" for at, x in numbers.items() if _reaches_zero(min(x), max(x))}
    # Where nothing is missing or expected to be, R's `sum` and pandas' are the same function.
    gaps = {at: mark for at, found in enumerate(held) for mark in _MISSING if mark in found}
    mark = next(iter(gaps.values()), _MISSING[0])
    gaps = dict.fromkeys(_expected_gaps(header, code, numbers), mark) | gaps
    most_groups = min(_MOST_GROUPS, max(len(cells) - 1, 2))
    groups = [at for at, found in enumerate(held) if 2 <= len(found) <= most_groups]
    edges: list[tuple[str, object, Change]] = [
        ("with zeros", zeros, partial(_scatter, zeros)),
        ("with missing cells", gaps, partial(_scatter, gaps)),
        ("without a group", groups, partial(_merge_a_group, groups)),
        ("of one row", rows_vary, lambda rows, generator: rows[[generator.integers(len(rows))]]),
        # R may refuse a change to one column, and that must not hide a fault in another.
        ("with zeros", zeros, partial(_scatter_in_one, zeros)),
        ("with missing cells", gaps, partial(_scatter_in_one, gaps)),
        ("with a constant column", True, partial(_make_constant, zeros)),
    ]
    return [Edge(kind, change) for kind, makes_sense, change in edges if makes_sense]


def _only_numbers(distinct: set[str]) -> list[float]:
    present = distinct.difference(_MISSING)
    numbers = numbers_in(present)
    return numbers if len(numbers) == len(present) else []


def _reaches_zero(low: float, high: float) -> bool:
    return max(low, -high) <= _REACH * max(high - low, 1)


def _expected_gaps(header: list[str] | None, code: str, numeric: Iterable[int]) -> list[int]:
    """The columns named on a line that deals with missing values; all, if it names none."""
    # R and Python may each spell a name's punctuation in their own way.
    names = {at: re.sub(r"\W", ".", name) for at, name in enumerate(header or ()) if name}
    expected: set[int] = set()
    for line in code.splitlines():
        if _HANDLES_MISSING.search(line := line.partition("#")[0]):
            named = [at for at, name in names.items() if re.search(rf"(?<!\w){name}(?!\w)", line)]
            expected.update(named or numeric)
    return [at for at in numeric if at in expected]


def _scatter(texts: dict[int, str], rows: Array, generator: Generator) -> Array:
    """Put each text in some cells of its column: at least one, and not all."""
    count = max(1, int(len(rows) * generator.choice([0.1, 0.3, 0.6])))
    for at, text in texts.items():
        rows[generator.choice(len(rows), count, replace=False), at] = text
    return rows


def _scatter_in_one(texts: dict[int, str], rows: Array, generator: Generator) -> Array:
    at = int(generator.choice(list(texts)))
    return _scatter({at: texts[at]}, rows, generator)


def _merge_a_group(groups: list[int], rows: Array, generator: Generator) -> Array:
    """Its rows go to another group, so that a table of fixed length can lack it too."""
    column = rows[:, generator.choice(groups)]
    names = generator.permutation(sorted(set(column.tolist()))).tolist()
    column[column == names[0]] = names[-1]
    return rows


def _make_constant(zeros: dict[int, str], rows: Array, generator: Generator) -> Array:
    at = int(generator.integers(rows.shape[1]))
    present = [cell for cell in rows[:, at] if cell not in _MISSING] or [rows[0, at]]
    is_zero = at in zeros and generator.random() < 0.5
    rows[:, at] = zeros[at] if is_zero else present[generator.integers(len(present))]
    return rows
