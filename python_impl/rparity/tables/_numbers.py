"""From cells to numbers."""

import math
import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

TRUTH = {"true": 1.0, "false": 0.0}
# Not float()'s own grammar, which also takes 1_000, nan and the digits of other scripts.
NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
ONLY_NUMBER_CHARACTERS = re.compile(r"[0-9.eE+\- ]*")
SPREADSHEET_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?]|##+)|Err:\d+")
MISSING = re.compile(r"|na|n/a|nan|null|none|<na>|\?|-", re.IGNORECASE)
# A number in a form that is not read, such as 1,234.5 or 5%.
SPOILT_NUMBER = re.compile(r"[\d\s.,'+\-\u2212%$\u20ac\u00a3()]+|[+-]?inf(inity)?", re.IGNORECASE)
DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b")
HUNDREDS = re.compile(r"[+-]?[1-9][0-9]{1,2}")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def is_number(cell: str) -> bool:
    cell = cell.strip()
    return bool(NUMBER.fullmatch(cell)) or cell.lower() in TRUTH


def is_label(cell: str) -> bool:
    """Whether `cell` could be a name: it is not a number, a spoilt number or a missing one."""
    cell = cell.strip()
    if DATE.match(cell):
        return True
    no_names = (MISSING, SPOILT_NUMBER, SPREADSHEET_ERROR)
    return not is_number(cell) and not any(pattern.fullmatch(cell) for pattern in no_names)


def to_numbers(cells: Sequence[str], decimal: str) -> Numbers:
    """Each cell's correctly rounded value, or NaN where it has none with this decimal mark."""
    joined = "".join(cells)
    if len(joined) == len(cells) and all(cells) and joined.isascii() and joined.isdigit():
        return np.frombuffer(joined.encode(), np.uint8) - np.float64(ord("0"))  # such as clicks
    if decimal == "." and ONLY_NUMBER_CHARACTERS.fullmatch(joined):
        try:
            return np.fromiter(map(float, cells), np.float64, len(cells))
        except ValueError:
            pass  # the slower way below marks the bad cells
    values = {cell: _to_number(cell.strip(), decimal) for cell in set(cells)}
    return np.fromiter(map(values.__getitem__, cells), np.float64, len(cells))


def _to_number(cell: str, decimal: str) -> float:
    if NUMBER.fullmatch(cell) and _mark(cell) in ("", decimal):
        return float(cell.replace(",", "."))
    return TRUTH.get(cell.lower(), math.nan)


def _mark(cell: str) -> str:
    return "," if "," in cell else "." if "." in cell else ""


def decimal_mark(columns: Sequence[Sequence[str]], delimiter: str) -> str:
    """The table's one decimal mark, or "" if its marks may well separate thousands."""
    marked = [column for column in columns if _mark("".join(column))]
    for cell in map(str.strip, chain.from_iterable(marked)):
        # 0,5 can be read in one way only. 1,234 cannot.
        if _mark(cell) and NUMBER.fullmatch(cell) and not MAYBE_THOUSANDS.fullmatch(cell):
            return _mark(cell)
    if delimiter == "," or not marked:
        return "."
    if any(HUNDREDS.fullmatch(cell.strip()) for cell in chain.from_iterable(columns)):
        return ""  # 1.234 beside 987
    return "," if delimiter == ";" else "."  # semicolons are used where commas mark decimals


def why_not_a_number(cell: str) -> tuple[str, str]:
    """What is wrong with `cell`, and the way out."""
    cell = cell.strip()
    holds = f"holds {cell[:40]!r}"
    if MISSING.fullmatch(cell):
        return f"{holds}, a missing value" if cell else "is empty", "Fill it in or delete the row"
    if SPREADSHEET_ERROR.fullmatch(cell):
        return f"{holds}, a spreadsheet error", "Correct the formula or delete the row"
    if DATE.match(cell):
        return f"{holds}, a date", "Only numbers can be read"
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
        "Write it with no text, unit or thousands separator, or delete the row",
    )
