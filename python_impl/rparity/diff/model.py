"""What to allow between two values, and what was found."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal

from rparity.values import RValue

Verdict = Literal["same", "close", "differs"]
Shown = bool | int | float | str | None


class Note(StrEnum):
    """Something that was allowed on the way to a verdict."""

    ROUNDED = auto()
    FIT_PRECISION = auto()
    SIGN = auto()
    RENAMING = auto()
    NAN_FOR_NA = auto()
    NONE_FOR_NA = auto()
    FRAME = auto()
    LIST = auto()
    MATRIX = auto()
    LEVELS = auto()
    NAMES = auto()
    FROM_ONE = auto()
    SPELLING = auto()
    ATTRIBUTES = auto()
    KEY_ORDER = auto()
    RENAMED_COLUMN = auto()
    WIDER = auto()
    OFF_DIAGONAL = auto()
    EMPTY_CELLS = auto()
    SET = auto()
    ORDERED_LEVELS = auto()
    PART_OF_SUMMARY = auto()


@dataclass(frozen=True)
class Difference:
    """Where two values first part. `path` follows the variable's name, as in `$Age[4]`.

    `what` is "value", "length", "shape", "type", "names", "levels" or "attributes". `position`
    counts from 1. `r` and `python` are each side's own, and None past the end of a vector.
    """

    what: str
    path: str
    position: int
    r: Shown
    python: Shown
    # The two vectors or arrays in which they part, and how many of their elements differ.
    vectors: tuple[RValue, RValue] | None = None
    count: int = 0
    ulp: int | None = None


@dataclass(frozen=True)
class Match:
    """`gap` is the largest relative difference; infinite where no tolerance could cover it.

    For noise around zero it is relative to the column's largest magnitude. `tolerance` is the
    user's, or a fit's own where that was needed.
    """

    verdict: Verdict
    difference: Difference | None = None
    size: int = 0
    gap: float = 0.0
    offset: int = 0
    notes: tuple[Note, ...] = ()
    tolerance: float = 0.0


@dataclass(frozen=True)
class Rules:
    """With the defaults, values must be identical."""

    noise: bool = False  # Allow rounding noise, and each value's own `leeway`.
    relative: float = 0.0  # The user's tolerances.
    absolute: float = 0.0
    offset: int = 0  # Taken from R's numbers first.
    across: bool = True  # The port is no R script, so it may hold a value in another container.
    ordered: bool = False  # R's script sorted the value, so its keys must keep their order.
    wider: bool = False  # The port's table or record may have more columns or fields than R's.
    grouped: bool = False  # R's table has a row for each group, keyed by its first columns.
