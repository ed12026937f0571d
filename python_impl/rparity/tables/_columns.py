"""Which columns the user chose."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Integral

import numpy as np

from rparity.errors import InputError
from rparity.tables._problem import Problem

Columns = str | Iterable[str | int]

POSITIONS = re.compile(r"([0-9]{1,9})(?:\s*-\s*([0-9]{1,9}))?")


def as_choices(columns: Columns) -> list[str]:
    """One name, position or range for each item of a list or of a comma-separated string."""
    items = columns.split(",") if isinstance(columns, str) else columns
    choices = list(items) if isinstance(items, Iterable) else []
    if not choices or not all(isinstance(c, str | Integral) and str(c).strip() for c in choices):
        raise InputError(
            f"columns={columns!r} chooses nothing usable. Give names or positions counted from 1, "
            "as in `columns='Ad 1,Ad 2'` or `columns='2-11'`."
        )
    return [str(choice).strip() for choice in choices]


def uses_names(choices: Sequence[str]) -> bool:
    return not all(map(POSITIONS.fullmatch, choices))


def find_columns(choices: Sequence[str], first_row: Sequence[str]) -> list[int]:
    """The chosen columns' indexes. A number always means a position, never a name."""
    found = [index for choice in choices for index in _find(choice, first_row)]
    index, times = Counter(found).most_common(1)[0]
    if times > 1:
        raise Problem(f"column {index + 1} is chosen twice", "List it once in `columns=`")
    return found


def _find(choice: str, first_row: Sequence[str]) -> Sequence[int]:
    width = len(first_row)
    by_position = f"Give `columns=` positions from 1 to {width}"
    if match := POSITIONS.fullmatch(choice):
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last <= width:
            raise Problem(f"it has no column {choice}", by_position)
        return range(first - 1, last)
    if first_row.count(choice) > 1:
        raise Problem(f"it has several columns named {choice!r}", by_position)
    if choice not in first_row:
        names = ", ".join(repr(name[:30]) for name in first_row[:12]) + ", ..." * (width > 12)
        raise Problem(f"it has no column named {choice!r}", f"{by_position}, or names from {names}")
    return [first_row.index(choice)]


def as_ranges(indexes: list[int]) -> str:
    """[0, 2, 3, 4] as `columns=` takes it: 1,3-5."""
    runs = np.split(np.array(indexes) + 1, np.flatnonzero(np.diff(indexes) != 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
