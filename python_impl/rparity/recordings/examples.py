"""Generated Python values as JSON, with their types, so that a port gets just what it got before.

Reading runs no code that the file names: it imports nothing, and calls no user's constructor.
"""

import dataclasses
import datetime
import enum
import math
import struct
import sys
import uuid
import zoneinfo
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from pathlib import PosixPath
from typing import Any

import numpy as np

from rparity.values.model import NA_REAL, Array, objects

Codec = tuple[Callable[[Any], Any], Callable[[Any], Any]]
_NOT_FINITE = {"inf": math.inf, "-inf": -math.inf, "nan": math.nan, "NA": float(NA_REAL)}
_NAMED_BITS = {struct.pack(">d", x): name for name, x in _NOT_FINITE.items()}


class Unstorable(Exception):
    """Its argument says what the value is."""


def stored(value: Any) -> Any:
    """JSON's own values stay as they are. Any other is `{its kind: its parts}`."""
    kind = type(value)
    if value is None or kind in (bool, int, str) or (kind is float and math.isfinite(value)):
        return value
    if kind is list:
        return [*map(stored, value)]
    name = _kind_of(value)
    return {name: stored(_CODECS[name][0](value))}


def restored(found: Any) -> Any:
    if isinstance(found, list):
        return [*map(restored, found)]
    if not isinstance(found, dict):
        return found
    ((name, parts),) = found.items()
    return _CODECS[name][1](restored(parts))


def _kind_of(value: Any) -> str:
    kind = type(value)
    if kind in _TYPES:
        return kind.__name__
    if isinstance(value, np.generic):
        return "numpy"
    if kind.__module__.startswith("pandas") and (name := _pandas_kind(value)):
        return name
    if _is_record(kind) and _class_named(kind.__module__, kind.__qualname__) is kind:
        return "instance"
    raise Unstorable(f"a value of type {kind.__name__}")


def _float_parts(value: float) -> str:
    bits = struct.pack(">d", value)
    return _NAMED_BITS.get(bits, bits.hex())


def _float(text: str) -> float:
    return _NOT_FINITE.get(text) or struct.unpack(">d", bytes.fromhex(text))[0]


def _array_parts(array: Array) -> list[Any]:
    dtype = array.dtype
    if dtype.kind not in "biufcmMUSO" or dtype.type in (np.longdouble, np.clongdouble):
        raise Unstorable(f"an array of {dtype}")
    order: Any = "F" if np.isfortran(array) else "C"
    cells = array.astype(np.int64) if dtype.kind in "mM" else array
    return [str(dtype), list(array.shape), order, cells.ravel(order).tolist()]


def _array(parts: list[Any]) -> Array:
    dtype, shape, order, items = parts
    cells = objects(items) if dtype == "object" else np.array(items, dtype)
    return cells.reshape(shape, order=order).copy(order)


def _is_record(kind: Any) -> bool:
    named_tuple = issubclass(kind, tuple) and hasattr(kind, "_fields")
    return named_tuple or issubclass(kind, enum.Enum) or dataclasses.is_dataclass(kind)


def _class_named(module: str, name: str) -> Any:
    found: Any = sys.modules.get(module)
    return reduce(lambda owner, part: getattr(owner, part, None), name.split("."), found)


def _instance_parts(value: Any) -> list[Any]:
    state: Any
    if isinstance(value, enum.Enum):
        state = value.value
    elif isinstance(value, tuple):
        state = dict(zip(value._fields, value, strict=True))  # type: ignore[attr-defined]
    else:
        state = {x.name: getattr(value, x.name) for x in dataclasses.fields(value)}
        state |= getattr(value, "__dict__", {})
    return [type(value).__module__, type(value).__qualname__, state]


def _instance(parts: list[Any]) -> Any:
    module, name, state = parts
    kind: Any = _class_named(module, name)
    if not isinstance(kind, type) or not _is_record(kind):
        raise LookupError(f"{module}.{name}")
    if issubclass(kind, enum.Enum):
        return kind(state)
    if issubclass(kind, tuple):
        return tuple.__new__(kind, [state[x] for x in kind._fields])  # type: ignore[attr-defined]
    value: object = object.__new__(kind)
    for field, item in state.items():
        object.__setattr__(value, field, item)
    return value


def _pd() -> Any:
    import pandas

    return pandas


def _pandas_kind(value: Any) -> str | None:
    pd = _pd()
    kinds = {
        "NA": type(pd.NA),
        "NaT": type(pd.NaT),
        "Timestamp": pd.Timestamp,
        "Timedelta": pd.Timedelta,
        "DataFrame": pd.DataFrame,
        "Series": pd.Series,
        "RangeIndex": pd.RangeIndex,
        "MultiIndex": pd.MultiIndex,
        "Index": pd.Index,
        "Categorical": pd.Categorical,
        "FloatingArray": pd.arrays.FloatingArray,  # Only it holds both NA and NaN.
        "ExtensionArray": pd.api.extensions.ExtensionArray,
    }
    return next((name for name, kind in kinds.items() if isinstance(value, kind)), None)


def _cells(column: Any) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _series(cells: Any, index: Any = None, name: Any = None) -> Any:
    return _pd().Series(cells, index, cells.dtype, name)


def _frame(parts: list[Any]) -> Any:
    index, names, columns = parts
    frame = _pd().DataFrame(dict(enumerate(map(_series, columns))), index=range(len(index)))
    return frame.set_axis(index, axis=0).set_axis(names, axis=1)


def _in_order(items: set[Any]) -> list[Any]:
    return sorted(items, key=repr)


def _clock(kind: Any) -> Codec:
    return (
        lambda x: [x.replace(tzinfo=None).isoformat(), x.tzinfo, x.fold],
        lambda x: kind.fromisoformat(x[0]).replace(tzinfo=x[1], fold=x[2]),
    )


_TYPES: dict[type, Codec] = {
    float: (_float_parts, _float),
    complex: (lambda x: [x.real, x.imag], lambda x: complex(*x)),
    tuple: (list, tuple),
    set: (_in_order, set),
    frozenset: (_in_order, frozenset),
    dict: (lambda x: [*map(list, x.items())], dict),
    range: (lambda x: [x.start, x.stop, x.step], lambda x: range(*x)),
    slice: (lambda x: [x.start, x.stop, x.step], lambda x: slice(*x)),
    bytes: (bytes.hex, bytes.fromhex),
    **{kind: (str, kind) for kind in (Decimal, Fraction, uuid.UUID, PosixPath, zoneinfo.ZoneInfo)},
    datetime.date: (str, datetime.date.fromisoformat),
    datetime.time: _clock(datetime.time),
    datetime.datetime: _clock(datetime.datetime),
    datetime.timezone: (lambda x: x.utcoffset(None), datetime.timezone),
    datetime.timedelta: (
        lambda x: [x.days, x.seconds, x.microseconds],
        lambda x: datetime.timedelta(*x),
    ),
    np.ndarray: (_array_parts, _array),
    np.ma.MaskedArray: (
        lambda x: [x.data, np.ma.getmaskarray(x)],
        lambda x: np.ma.MaskedArray(*x),
    ),
    type(np.ma.masked): (lambda x: None, lambda x: np.ma.masked),
}
_CODECS: dict[str, Codec] = {
    **{kind.__name__: codec for kind, codec in _TYPES.items()},
    "numpy": (lambda x: _array_parts(np.asarray(x)), lambda x: _array(x)[()]),
    "instance": (_instance_parts, _instance),
    "NA": (lambda x: None, lambda x: _pd().NA),
    "NaT": (lambda x: None, lambda x: _pd().NaT),
    "Timestamp": (
        lambda x: [x.asm8, x.tzinfo],
        lambda x: _pd().Timestamp(x[0], tz="UTC").tz_convert(x[1]),
    ),
    "Timedelta": (lambda x: x.asm8, lambda x: _pd().Timedelta(x)),
    "DataFrame": (lambda x: [x.index, x.columns, [_cells(c) for _, c in x.items()]], _frame),
    "Series": (lambda x: [_cells(x), x.index, x.name], lambda x: _series(*x)),
    "RangeIndex": (
        lambda x: [x.start, x.stop, x.step, x.name],
        lambda x: _pd().RangeIndex(*x[:3], name=x[3]),
    ),
    "MultiIndex": (
        lambda x: [x.get_level_values(level) for level in range(x.nlevels)],
        lambda x: _pd().MultiIndex.from_arrays(x),
    ),
    "Index": (lambda x: [_cells(x), x.name], lambda x: _pd().Index(x[0], x[0].dtype, name=x[1])),
    "Categorical": (
        lambda x: [x.codes.tolist(), x.categories, bool(x.ordered)],
        lambda x: _pd().Categorical.from_codes(*x),
    ),
    "FloatingArray": (
        lambda x: [x.to_numpy(x.dtype.numpy_dtype, na_value=0), x.isna()],
        lambda x: _pd().arrays.FloatingArray(*x),
    ),
    "ExtensionArray": (lambda x: [x.tolist(), str(x.dtype)], lambda x: _pd().array(*x)),
}
