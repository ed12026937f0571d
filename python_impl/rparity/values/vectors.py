"""Python's scalars and numpy's flat arrays as R's vectors."""

import datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from rparity.values import model
from rparity.values.model import DIGITS, NA_INTEGER, NA_REAL, Array, RValue, opaque, strings

_INT64_NA = np.iinfo(np.int64).min
_NUMBERS = (int, float, complex, np.number, Fraction, Decimal)
SCALARS = (*_NUMBERS, str, np.generic, datetime.date, datetime.timedelta)


def from_scalars(items: list[Any], types: set[type], missing: Array | None) -> RValue | None:
    """One vector for scalars of one family."""
    data = _other_than_numbers(items, types)
    if data is not None:
        return from_flat(data, missing)
    numbers = all(issubclass(found, _NUMBERS) for found in types)
    if not numbers or types & {bool, np.timedelta64}:
        return None
    data = np.array(items)
    floats = all(issubclass(found, float | complex | np.inexact) for found in types)
    fits = data.dtype.kind in "iu" and _fits_63_bits(data)
    vector = from_flat(data, missing) if floats or fits else _nearest(items, types, missing)
    if vector is not None:
        vector.marks += tuple(t.__name__ for t in types if t in (np.float16, np.float32))
    return vector


def _other_than_numbers(items: list[Any], types: set[type]) -> Array | None:
    def all_are(*family: type) -> bool:
        return all(issubclass(found, family) for found in types)

    if all_are(str):
        return model.objects(map(str, items))
    if all_are(bool, np.bool_) or all_are(np.datetime64) or all_are(np.timedelta64):
        return np.array(items)
    if all_are(datetime.datetime):
        utc = [x.astimezone(datetime.UTC).replace(tzinfo=None) if x.tzinfo else x for x in items]
        return np.array(utc, "datetime64[us]")
    if types == {datetime.date}:
        return np.array(items, "datetime64[D]")
    return np.array(items, "timedelta64[us]") if all_are(datetime.timedelta) else None


def _nearest(items: list[Any], types: set[type], missing: Array | None) -> RValue | None:
    """The nearest doubles. An integer that no double equals keeps its digits beside them."""
    imaginary = any(issubclass(found, complex | np.complexfloating) for found in types)
    try:
        data = np.array(items, complex if imaginary else float)
    except (OverflowError, ValueError):
        return None
    vector = from_flat(data, missing)
    if types & {Fraction, Decimal}:
        vector.marks += ("rational",)
    digits = np.full(len(items), None)
    for at in np.flatnonzero(np.abs(vector.data) >= 2**53).tolist():
        if isinstance(items[at], int | np.integer) and int(items[at]) != data[at].item():
            digits[at] = str(int(items[at]))
    return vector.with_attributes({DIGITS: RValue("character", digits)}) if any(digits) else vector


def _fits_63_bits(data: Array) -> bool:
    return not len(data) or (int(data.max()) < 2**63 and int(data.min()) != _INT64_NA)


def from_flat(data: Array, missing: Array | None = None) -> RValue:
    """The vector may keep `data` itself."""
    family, size = data.dtype.kind, data.dtype.itemsize
    if family == "b" or (family in "iu" and size < 4):
        kind = "logical" if family == "b" else "integer"
        return RValue(kind, _filled(data.astype(np.int32), missing, NA_INTEGER))
    if family in "iu":
        if size == 8 and not _fits_63_bits(data):
            return _nearest(data.tolist(), {int}, missing) or opaque("an integer beyond 63 bits")
        return RValue("integer", _filled(data.astype(np.int64, copy=False), missing, _INT64_NA))
    if family in "fc":
        return _floats(data, missing)
    if family in "UOT":
        return RValue("character", _filled(data.astype(object), missing, None))
    return _times(data, missing) if family in "Mm" else opaque(f"an array of {data.dtype}")


def _filled(data: Array, missing: Array | None, na: Any) -> Array:
    if missing is None or not missing.any():
        return data
    return np.where(missing, np.array(na, data.dtype), data)


def _floats(data: Array, missing: Array | None) -> RValue:
    kind = "double" if data.dtype.kind == "f" else "complex"
    converted = data.astype(model.DTYPES[kind], copy=False)
    if data.itemsize > converted.itemsize and not np.array_equal(converted, data, equal_nan=True):
        return opaque("a long double that no R number equals")
    marks = (data.dtype.name,) if kind == "double" and data.itemsize < 8 else ()
    return RValue(kind, _filled(converted, missing, NA_REAL), {}, marks)


def _times(data: Array, missing: Array | None) -> RValue:
    missing = np.isnat(data) if missing is None else missing | np.isnat(data)
    if data.dtype == "datetime64[D]":
        days = _filled(data.astype(float), missing, NA_REAL)
        return RValue("double", days, {"class": strings("Date")})
    if data.dtype.kind == "m" and np.datetime_data(data.dtype)[0] in "YM":
        return opaque("a duration in months or years")
    zero = data.dtype.type(0, "s")
    whole, part = divmod(np.where(missing, zero, data) - zero, np.timedelta64(1, "s"))
    seconds = whole + part / np.timedelta64(1, "s")
    if data.dtype.kind == "m":
        attributes = {"class": strings("difftime"), "units": strings("secs")}
    else:
        attributes = {"class": strings("POSIXct", "POSIXt"), "tzone": strings("UTC")}
    return RValue("double", _filled(seconds, missing, NA_REAL), attributes)
