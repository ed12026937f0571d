"""Whether two sets of names, row names or levels are the same."""

import re
from typing import Any

from rparity.diff import cells
from rparity.diff.model import Difference, Note
from rparity.values import RValue
from rparity.values.model import objects

Labels = list[Any] | None


def excuse(r: Labels, python: Labels) -> str | None:
    """Why unequal labels are no difference across languages: a note, which may be empty."""
    if r is None or python is None:
        numbers = cells.parse_numbers(r or python or [])
        counts = (
            numbers
            and numbers[0] in (0, 1)
            and numbers == [numbers[0] + x for x in range(len(numbers))]
        )
        return "" if counts else Note.NAMES
    if len(r) != len(python):
        return None
    left, right = cells.parse_numbers(r), cells.parse_numbers(python)
    if left and left == right:
        return ""
    if left and right and left == [x + 1 for x in right]:
        return Note.FROM_ONE
    return Note.SPELLING if all(map(_alike, r, python)) else None


def difference(what: str, r: Labels, python: Labels, path: str) -> Difference:
    left, right = (RValue("character", objects(x or [])) for x in (r, python))
    alike = [*map(_alike, left.data, right.data), False]
    at = alike.index(False)
    shown = cells.shown(left, at), cells.shown(right, at)
    return Difference(what, path, at + 1, *shown, (left, right), 1)


def syntactic(name: object) -> str:
    """A name as `read.csv` leaves it."""
    text = str(name)
    start = "" if re.match(r"[^\W\d_]|\.(?!\d)", text) else "X"
    return start + re.sub(r"[^\w.]", ".", text)


def _alike(r: object, python: object) -> bool:
    intercept = r == "(Intercept)" and python in ("Intercept", "const")
    if r in ("TRUE", "FALSE") and python == str(r).title():
        return True
    share = cells.parse_numbers([python]) if str(r).endswith("%") else None  # From `quantile`.
    return (
        intercept or bool(share and r == f"{100 * share[0]:g}%") or r in (python, syntactic(python))
    )
