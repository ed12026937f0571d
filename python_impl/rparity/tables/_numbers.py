"""From cells to numbers."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

TRUTH = {"true": 1.0, "false": 0.0}
# Not float()'s own grammar, which also takes 1_000, nan and the digits of other scripts.
NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
ONLY_NUMBER_CHARACTERS = re.compile(r"[0-9.eE+\- ]*")
SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)")
# Cells that stand in for a number, or are one in a form that is not read: 1,234.5 or 5%.
FAILED_NUMBER = re.compile(
    r"|na|n/a|nan|null|none|<na>|[+-]?inf(inity)?|\?|#[a-z/0]+[!?]?|#+|err:\d+"
    r"|[\d\s.,'+\-\u2212%$\u20ac\u00a3()]+",
    re.IGNORECASE,
)
DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def is_number(cell: str) -> bool:
    cell = cell.strip()
    return bool(NUMBER.fullmatch(cell)) or cell.lower() in TRUTH


def is_label(cell: str) -> bool:
    """Whether `cell` could be a name: it is not a number, a spoilt number or a missing one."""
    cell = cell.strip()
    return not is_number(cell) and (bool(DATE.match(cell)) or not FAILED_NUMBER.fullmatch(cell))


def to_numbers(cells: Sequence[str], decimal: str) -> Numbers:
    """Each cell's correctly rounded value, or NaN where it has none with this decimal mark."""
    if decimal == "." and ONLY_NUMBER_CHARACTERS.fullmatch("".join(cells)):
        try:
            return np.fromiter(map(float, cells), np.float64, len(cells))
        except ValueError:
            pass  # the slower way below marks the bad cells
    values = {cell: _to_number(cell.strip(), decimal) for cell in set(cells)}
    return np.fromiter(map(values.__getitem__, cells), np.float64, len(cells))


def _to_number(cell: str, decimal: str) -> float:
    other_mark = "," if decimal == "." else "."
    if other_mark not in cell and NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    return TRUTH.get(cell.lower(), math.nan)


def decimal_mark(columns: Iterable[Sequence[str]], delimiter: str) -> str:
    """The mark of the first number that can be read one way only, as 0,5 can and 1,234 cannot."""
    for column in columns:
        text = "".join(column)
        if "." in text or "," in text:
            for cell in map(str.strip, column):
                marked = "." in cell or "," in cell
                if marked and NUMBER.fullmatch(cell) and not MAYBE_THOUSANDS.fullmatch(cell):
                    return "," if "," in cell else "."
    # Semicolons separate cells where commas mark decimals.
    return "," if delimiter == ";" else "."


def why_not_a_number(cell: str) -> tuple[str, str]:
    """What is wrong with `cell`, and the way out."""
    cell = cell.strip()
    holds = f"holds {cell[:40]!r}"
    choose = "choose the columns to read with --columns"
    if not cell:
        return "is empty", f"Fill it in, delete the row, or {choose}"
    if DATE.match(cell):
        return f"{holds}, a date", f"Leave it out: {choose}"
    if MAYBE_THOUSANDS.fullmatch(cell):
        return (
            f"{holds}, which may be a decimal or thousands",
            "Save the file without thousands separators and with one decimal mark throughout. "
            f"If it is a decimal, write it as {cell}0",
        )
    if NUMBER.fullmatch(cell):
        return (
            f"{holds}, which is too large or has another decimal mark than the rest",
            "Use finite numbers, with one decimal mark throughout",
        )
    return (
        f"{holds}, not a plain number",
        f"Write a number with no unit or thousands separator, delete the row, or {choose}",
    )
