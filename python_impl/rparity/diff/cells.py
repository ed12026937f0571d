"""The elements of vectors: what sort they are, which of them differ, and how to show one."""

import math
from typing import Any

import numpy as np

from rparity.diff.model import Shown
from rparity.values import RValue
from rparity.values.model import DIGITS, NA_INTEGER, NA_REAL, SPARSE, Array, objects
from rparity.values.to_python import SECONDS

_FAMILIES = dict.fromkeys(("integer", "double", "complex"), "number")
_FAMILIES |= {"character": "text", "raw": "bytes"}
_LOGICALS = {"FALSE": 0, "TRUE": 1, "False": 0, "True": 1}
_CLASSES = {"factor": "factor", "Date": "date", "POSIXct": "date", "difftime": "duration"}


def family(value: RValue) -> str:
    """Values of two families are never the same. Integers and doubles are both numbers."""
    if value.attributes and value.kind in ("integer", "double"):
        for name in value.texts("class") or ():
            if name in _CLASSES:
                return _CLASSES[name]
    return _FAMILIES.get(value.kind, value.kind)


@np.errstate(all="ignore")
def numbers(value: RValue) -> Array:
    """As doubles, with NaN for NA, and dates and durations in seconds."""
    unit = 86400 if value.inherits("Date") else 1
    if value.inherits("difftime"):
        unit = SECONDS.get((value.texts("units") or ["secs"])[0], 1)
    if value.kind in ("double", "complex"):
        return value.data if unit == 1 else value.data * unit
    return np.where(value.missing(), np.nan, value.data * float(unit))


@np.errstate(all="ignore")
def is_whole(value: RValue) -> bool:
    if value.kind != "double":
        return value.kind == "integer"
    return bool(np.all((value.data == np.floor(value.data)) | np.isnan(value.data)))


def factor_labels(factor: RValue, *, as_numbers: bool = False, as_logicals: bool = False) -> RValue:
    """The factor as text or, if asked and its levels allow, as numbers or logicals."""
    levels = factor.texts("levels") or []
    codes = np.where((factor.data < 1) | (factor.data > len(levels)), 0, factor.data).astype(int)
    if as_numbers and (parsed := parse_numbers(levels)) is not None:
        return RValue("double", np.array([NA_REAL, *parsed])[codes])
    if as_logicals and all(level in _LOGICALS for level in levels):
        truths = np.array([NA_INTEGER, *map(_LOGICALS.get, levels)], np.int32)
        return RValue("logical", truths[codes])
    return RValue("character", objects([None, *levels])[codes])


def parse_numbers(texts: list[Any]) -> list[float] | None:
    try:
        parsed = [float(text) for text in texts]
    except (TypeError, ValueError):
        return None
    return parsed if len(set(parsed)) == len(set(texts)) else None


@np.errstate(all="ignore")
def unequal(r: RValue, port: RValue, offset: int) -> Array:
    """Which elements differ, over the length that both have. NA is not NaN."""
    size = min(len(r), len(port))
    if r.kind in ("character", "raw"):
        return np.asarray(r.data[:size] != port.data[:size])
    timed = family(r) in ("date", "duration")
    left, right = ((numbers(x) if timed else x.data)[:size] for x in (r, port))
    found = np.asarray((left - offset if offset else left) != right)
    # Beyond 2^53, several integers round to one double.
    if left.itemsize == right.itemsize and {left.dtype.kind, right.dtype.kind} == {"i", "f"}:
        found |= (left - offset).astype(np.int64) != right.astype(np.int64)
    if DIGITS in r.attributes or DIGITS in port.attributes:
        found |= _digits(r)[:size] != _digits(port)[:size]
    if left.dtype.kind in "fc" and right.dtype.kind in "fc" and not np.isnan(left).any():
        return found
    r_missing, port_missing = r.missing()[:size], port.missing()[:size]
    if found.any():
        found &= ~((left != left) & (right != right))
    if "pandas" in port.marks:
        port_missing = port_missing | (r_missing & (right != right))
    if r_missing.any() or port_missing.any():
        found = (found & ~r_missing) | (r_missing != port_missing)
    return found


def _digits(value: RValue) -> Array:
    return (
        value.attributes[DIGITS].data if DIGITS in value.attributes else np.full(len(value), None)
    )


def ulps(first: float, second: float) -> int:
    """How many doubles apart they are."""
    bits = np.array([first, second]).view(np.int64).tolist()
    ordered = [x if x >= 0 else -(x + 2**63) for x in bits]
    return int(abs(ordered[0] - ordered[1]))


def shown(value: RValue, at: int) -> Shown:
    """One element, in a form that JSON can hold."""
    if at >= len(value):
        return None
    one = RValue(value.kind, value.data[at : at + 1], value.attributes)
    cell = one.data.tolist()[0]
    if one.missing()[0]:
        return "NA"
    if value.kind == "logical":
        return bool(cell)
    if isinstance(cell, float) and not math.isfinite(cell):
        return "NaN" if math.isnan(cell) else "Inf" if cell > 0 else "-Inf"
    if family(value) == "date" and abs(seconds := numbers(one)[0]) < 1e12:
        return str(np.datetime_as_string(np.datetime64(round(seconds * 1e6), "us"), unit="auto"))
    if family(value) == "duration":
        return f"{numbers(one)[0]} s"
    if DIGITS in value.attributes and (digits := _digits(value)[at]):
        return int(digits)
    return whole_if_so(cell) if isinstance(cell, int | float) else str(cell)


def whole_if_so(number: float) -> float:
    return int(number) if abs(number) < 2**63 and number == int(number) else number


def text(value: RValue, at: int) -> str:
    """One element, as people read it. Quotes tell the string "NA" from NA."""
    cell = shown(value, at)
    if cell is None:
        return "(none)"
    if isinstance(cell, bool):
        return str(cell).upper()
    if value.kind == "character" and value.data[at] is not None:
        return repr(cell) if len(str(cell)) <= 60 else repr(str(cell)[:57]) + "..."
    return str(cell)


def summary(value: RValue) -> str:
    """A scalar itself; otherwise its size and sort."""
    if value.kind == "NULL":
        return "NULL"
    if reason := value.opaque_reason:
        return reason
    if value.inherits(SPARSE):
        return " x ".join(f"{length:,}" for length in value.data[0].data) + " sparse matrix"
    size = " x ".join(f"{length:,}" for length in value.shape)
    if value.kind == "list":
        return f"{size} table" if value.inherits("data.frame") else f"list of {size}"
    if family(value) == "factor":
        return f"{'ordered ' * value.inherits('ordered')}factor of {size}"
    if value.shape == (1,):
        return text(value, 0)
    plural = {"number": "numbers", "text": "strings", "bytes": "bytes"}
    return f"{size} {plural.get(family(value), family(value) + 's')}"
