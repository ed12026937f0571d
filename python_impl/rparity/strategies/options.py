"""The strategies' keywords, and the checks that they pass before anything is drawn."""

import numbers
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, TypedDict

import numpy as np
from hypothesis import strategies as st

from rparity.errors import InputError

# Hypothesis draws a table up to this size cell by cell, so that it shrinks well. A larger one would
# overrun its buffer, and is expanded from a drawn seed.
MAX_DRAWN_CELLS = 200

DType = type[float] | type[int] | type[bool] | type[str] | Literal["category"]

_NUMBERS, _FLOATS = (float, int), (float,)
# The types that a keyword is for, where that is not all of them.
_SUITED: dict[str, tuple[DType, ...]] = {
    "min_value": _NUMBERS,
    "max_value": _NUMBERS,
    "zeros": _NUMBERS,
    "nan": _FLOATS,
    "inf": _FLOATS,
    "unused_levels": ("category",),
}


class CellOptions(TypedDict, total=False):
    dtype: DType
    elements: st.SearchStrategy[Any]
    min_value: float
    max_value: float
    na: bool
    nan: bool
    inf: bool
    ties: bool
    zeros: bool
    constant: bool
    unused_levels: bool


@dataclass(frozen=True)
class Cells:
    """What a vector, or one column, may hold."""

    dtype: DType = float
    elements: st.SearchStrategy[Any] | None = None
    min_value: float | None = None
    max_value: float | None = None
    na: bool = False
    nan: bool = False
    inf: bool = False
    ties: bool = True
    zeros: bool = True
    constant: bool = True
    unused_levels: bool = False

    @classmethod
    def of(cls, own: Mapping[str, Any], shared: Mapping[str, Any] | None = None) -> Self:
        """Each of `own` must suit the type. Those that a table shares apply where they do."""
        _check_each(shared := shared or {})
        _check_each(own)
        dtype = {**shared, **own}.get("dtype", float)
        unsuited = [name for name, types in _SUITED.items() if dtype not in types]
        for name in unsuited:
            if name in own and own[name] is not getattr(cls, name):
                suited = " or ".join(map(_spelled, _SUITED[name]))
                raise InputError(f"`{name}=` is for dtype={suited}, not {_spelled(dtype)}.")
        cells = cls(**{k: v for k, v in {**shared, **own}.items() if k not in unsuited})
        if cells.elements is not None and {"min_value", "max_value"} & own.keys():
            raise InputError("Pass `elements=` or bounds, not both: put the bounds in `elements=`.")
        return cells


def _spelled(dtype: DType) -> str:
    return dtype.__name__ if isinstance(dtype, type) else repr(dtype)


def _check_each(options: Mapping[str, Any]) -> None:
    for name, value in options.items():
        if name not in CellOptions.__annotations__:
            known = ", ".join(CellOptions.__annotations__)
            raise InputError(f"`{name}=` is not an option here. Those for cells are {known}.")
        if name == "dtype":
            fits = isinstance(value, type | str) and value in (float, int, bool, str, "category")
            wanted = 'float, int, bool, str or "category"'
        elif name == "elements":
            fits, wanted = isinstance(value, st.SearchStrategy | None), "a Hypothesis strategy"
        elif name in ("min_value", "max_value"):
            is_real = isinstance(value, numbers.Real)
            fits = value is None or (is_real and abs(value) <= sys.float_info.max)
            wanted = "a finite number; `inf=True` adds infinities"
        else:
            fits, wanted = isinstance(value, bool), "True or False"
        if not fits:
            raise InputError(f"{name}={value!r} must be {wanted}.")


def check_flags(**flags: object) -> None:
    for name, value in flags.items():
        if not isinstance(value, bool):
            raise InputError(f"{name}={value!r} must be True or False.")


def size_range(
    name: str, low: int, high: int | None, *, usual_max: int, least: int = 1
) -> tuple[int, int]:
    if not isinstance(low, int | np.integer) or low < least:
        raise InputError(f"min_{name}={low!r} must be an integer of at least {least}.")
    if high is None:
        high = max(low, usual_max)
    if not isinstance(high, int | np.integer) or high < low:
        raise InputError(f"max_{name}={high!r} must be an integer of at least min_{name}={low}.")
    return int(low), int(high)
