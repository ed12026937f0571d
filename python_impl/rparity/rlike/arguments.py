"""Checks that turn a caller's argument into what the algorithms need."""

import numbers
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rparity.errors import InputError


def refuse(name: str, value: object, fix: str) -> InputError:
    return InputError(f"Cannot use {name}={reprlib.repr(value)}: {fix}.")


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """R has no use for the difference between 3 and 3.0, so both pass."""
    is_number = isinstance(value, numbers.Real)
    if is_number and low <= value <= high and value == int(value):
        return int(value)
    raise refuse(name, value, f"pass a whole number from {low} to {high}")


def flag(name: str, value: object) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise refuse(name, value, "pass True or False")


def is_missing(value: Any) -> bool:
    """Whether `value` is None, a NaN, a NaT or pandas' NA."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def numeric_array(name: str, value: Any) -> NDArray[Any]:
    """Booleans, integers or floats of any shape. A missing value becomes NaN."""
    fix = "pass a number or an array of numbers"
    try:
        array = np.asarray(value)
        if isinstance(value, np.ma.MaskedArray):
            array = np.where(np.ma.getmaskarray(value), np.nan, array)
        if array.dtype == object and value is not None:
            cells = [np.nan if is_missing(cell) else cell for cell in array.flat]
            array = np.array(cells).reshape(array.shape)
    except (TypeError, ValueError) as error:
        raise refuse(name, value, fix) from error
    if array.dtype.kind not in "biuf":
        raise refuse(name, value, fix)
    return array


def doubles(name: str, value: Any) -> NDArray[np.float64]:
    """A flat array, read column by column as R reads a matrix."""
    return numeric_array(name, value).astype(np.float64, copy=False).ravel(order="F")
