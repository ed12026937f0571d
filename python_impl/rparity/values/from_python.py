"""Python values as R values. What has no exact counterpart becomes opaque, never approximate."""

import array
import dataclasses
import datetime
import sys
from collections import deque
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from rparity.limits import MAX_DEPTH, MAX_ELEMENTS, MAX_LIST_NODES
from rparity.values import model
from rparity.values.model import NA_INTEGER, NA_REAL, NULL, Array, RValue, opaque, strings
from rparity.values.proxies import view_of_object

_INT64_NA = np.iinfo(np.int64).min
_NA_TYPES = ("NoneType", "NAType", "MaskedConstant")
_SCALARS = (int, float, complex, str, np.generic, datetime.date, datetime.timedelta)


def attributes_of(value: object) -> dict[str, Any] | None:
    """The named parts of a record: a dataclass, a named tuple or a namespace."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    return dict(vars(value)) if isinstance(value, SimpleNamespace) else None


def from_python(
    value: object, *, parts: Callable[[object], dict[str, Any] | None] = attributes_of
) -> RValue:
    """Convert a value. `parts` says which objects are records, and what they hold."""
    if type(value) is int and abs(value) < 2**31:
        return model.integers(value)
    try:
        return _Converter(parts).convert(value)
    except _PastLimit as limit:
        return opaque(str(limit))


def table_from_python(table: Any) -> RValue:
    """A DataFrame or a 2-D array as a data frame. Unnamed columns are V1, V2 and so on, as in R."""
    if not hasattr(table, "shape"):
        table = np.array(table, object)
    value = from_python(table)
    if value.inherits("data.frame"):
        # Read from a file, a table counts its rows afresh.
        if hasattr(table, "index") and table.index.dtype.kind in "iu":
            return value.with_attributes({"row.names": model.integers(NA_INTEGER, -len(table))})
        return value
    if len(value.shape) != 2:
        return value
    rows, width = value.shape
    columns = [*map(from_python, table.T)] if value.kind == "list" else _split(value)
    return model.data_frame([f"V{i + 1}" for i in range(width)], columns, rows)


class _PastLimit(Exception):
    """A value that is past a limit anywhere is refused whole."""


class _Converter:
    def __init__(self, parts: Callable[[object], dict[str, Any] | None]) -> None:
        self.parts = parts
        self.open: list[int] = []
        self.nodes = self.elements = 0
        # Whoever holds a pandas value has imported pandas, and no one else should pay for it.
        self.pandas = sys.modules.get("pandas")

    def convert(self, value: Any) -> RValue:
        if isinstance(value, RValue):
            return value
        if value is None:
            return NULL
        if isinstance(value, _SCALARS) or self.is_na(value):
            return self.scalars([value]) or opaque("a number that no R number equals")
        if id(value) in self.open:
            return opaque("a value that contains itself")
        if len(self.open) >= MAX_DEPTH:
            raise _PastLimit(model.TOO_DEEP)
        self.open.append(id(value))
        converted = self.container(value)
        self.open.pop()
        return converted

    def count(self, *, nodes: int = 0, elements: int = 0) -> None:
        self.nodes += nodes
        self.elements += elements
        if self.nodes > MAX_LIST_NODES or self.elements > MAX_ELEMENTS:
            raise _PastLimit(model.TOO_LONG)

    def is_na(self, value: object) -> bool:
        if value is None or value is np.ma.masked:
            return True
        return self.pandas is not None and (value is self.pandas.NA or value is self.pandas.NaT)

    def container(self, value: Any) -> RValue:
        if isinstance(value, np.ndarray):
            return self.array(value)
        if hasattr(type(value), "__rvalue__"):  # A handle.
            return value.__rvalue__()  # type: ignore[no-any-return]
        if self.pandas and type(value).__module__.startswith("pandas"):
            return self.from_pandas(value, self.pandas)
        if view := view_of_object(value):
            self.count(nodes=len(view))
            return view
        parts = value if isinstance(value, Mapping) else self.parts(value)
        if parts is not None:
            self.count(nodes=len(parts))
            items = model.objects([self.convert(item) for item in parts.values()])
            names = strings(*map(str, parts))
            return RValue(
                "list", items, {"names": names}, ("dict" if parts is value else "object",)
            )
        if isinstance(value, bytes | bytearray):
            self.count(elements=len(value))
            return RValue("raw", np.frombuffer(value, np.uint8))
        if isinstance(value, list | tuple | range | deque | array.array):
            self.count(elements=len(value))
            return self.items(list(value))
        return opaque(f"a Python {type(value).__name__}")

    def items(self, items: list[Any]) -> RValue:
        if items and (vector := self.scalars(items)):
            return vector
        self.count(nodes=len(items))
        return RValue("list", model.objects([self.convert(item) for item in items]))

    def scalars(self, items: list[Any]) -> RValue | None:
        """One vector for scalars of one family, if it holds each exactly."""
        types = set(map(type, items))
        missing = None
        if not all(issubclass(t, _SCALARS) and t.__name__ != "NaTType" for t in types):
            if not all(issubclass(t, _SCALARS) or t.__name__ in _NA_TYPES for t in types):
                return None
            missing = np.array([self.is_na(item) for item in items])
            present = [item for item, absent in zip(items, missing, strict=True) if not absent]
            types = set(map(type, present)) or {bool}
            filler = present[0] if present else False
            items = [filler if absent else x for x, absent in zip(items, missing, strict=True)]
        data = _scalar_array(items, types)
        if data is None:
            return None
        vector = _vector(data, missing)
        vector.marks += tuple(t.__name__ for t in types if t in (np.float16, np.float32))
        return vector

    def array(self, value: Array) -> RValue:
        self.count(elements=value.size)
        flat = np.asarray(value).ravel("F")
        if flat.dtype == object:
            vector = self.items(flat.tolist()) if len(flat) else strings()
        else:
            mask = np.ma.getmaskarray(value).ravel("F") if hasattr(value, "mask") else None
            vector = _vector(flat, mask)
        if value.ndim > 1 and not vector.opaque_reason:
            vector.attributes["dim"] = model.integers(*value.shape)
        return vector

    def from_pandas(self, value: Any, pd: Any) -> RValue:
        if isinstance(value, pd.DataFrame):
            if value.size > MAX_ELEMENTS:
                raise _PastLimit(model.TOO_LONG)
            names = [str(name) for name in value.columns.tolist()]
            columns = self.columns(value, pd)
            frame = model.data_frame(names, columns, _index(value.index) or len(value))
            frame.marks = ("pandas",) if _index(value.columns) else ("pandas", "unnamed")
            return frame
        if isinstance(value, pd.Series):
            names_ = _index(value.index)
            column = self.column(value.array, pd)
            return column.with_attributes({"names": names_}) if names_ else column
        if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
            return self.column(pd.Series(value).array, pd)
        return opaque(f"a pandas {type(value).__name__}")

    def columns(self, frame: Any, pd: Any) -> list[RValue]:
        dtype, *others = set(frame.dtypes.tolist()) or [None]
        if others or not isinstance(dtype, np.dtype) or dtype.kind not in "bif":
            return [self.column(column.array, pd) for _, column in frame.items()]
        # pandas is slow to hand out columns, and a table of one type needs none.
        cells = self.array(frame.to_numpy())
        if cells.opaque_reason:
            return [cells] * frame.shape[1]
        return _split(cells, (*cells.marks, "pandas"))

    def column(self, cells: Any, pd: Any) -> RValue:
        if isinstance(cells, pd.Categorical):
            codes = np.where(cells.codes < 0, NA_INTEGER, cells.codes.astype(np.int32) + 1)
            classes = ("ordered", "factor") if cells.ordered else ("factor",)
            levels = strings(*map(str, cells.categories))
            return RValue("integer", codes, {"levels": levels, "class": strings(*classes)})
        if zone := getattr(cells, "tz", None):
            utc = _vector(cells.tz_convert(None).to_numpy(), None)
            return utc.with_attributes({"tzone": strings(str(zone))})
        if isinstance(
            cells, pd.arrays.IntegerArray | pd.arrays.FloatingArray | pd.arrays.BooleanArray
        ):
            return _vector(cells.to_numpy(cells.dtype.numpy_dtype, na_value=0), cells.isna())
        data = np.asarray(cells)
        if data.dtype == object:
            data = np.where(pd.isna(data), np.array(None), data)
        vector = self.array(data)
        vector.marks += ("pandas",)
        return vector


def _split(matrix: RValue, marks: tuple[str, ...] = ()) -> list[RValue]:
    data = matrix.data
    if data.dtype == np.int64 and model.fits_integer(data):
        data = data.astype(np.int32)  # Quicker than column by column, on the way to R.
    return [RValue(matrix.kind, column, {}, marks) for column in data.reshape(matrix.shape[::-1])]


def _index(index: Any) -> RValue | None:
    """The labels of a pandas axis, unless they only count from 0."""
    if index.dtype.kind in "iu" and np.array_equal(index.to_numpy(), np.arange(len(index))):
        return None
    return strings(*map(str, index.tolist()))


def _scalar_array(items: list[Any], types: set[type]) -> Array | None:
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
    if all_are(datetime.timedelta):
        return np.array(items, "timedelta64[us]")
    if types & {bool, np.bool_} or not all_are(int, float, complex, np.number):
        return None
    data = np.array(items)
    if data.dtype.kind in "iu" or all_are(float, complex, np.inexact):
        return data
    # Large integers, or integers among floats: Python compares the two exactly.
    try:
        data = np.array(items, complex if data.dtype.kind == "c" else float)
    except OverflowError:
        return None
    pairs = zip(items, data.tolist(), strict=True)
    return data if all(int(a) == b for a, b in pairs if isinstance(a, int | np.integer)) else None


def _vector(data: Array, missing: Array | None) -> RValue:
    def build(kind: str, converted: Array, na: Any, **attributes: RValue) -> RValue:
        if missing is not None and missing.any():
            converted = np.where(missing, np.array(na, converted.dtype), converted)
        return RValue(kind, converted, attributes)

    family, size = data.dtype.kind, data.dtype.itemsize
    if family == "b":
        return build("logical", data.astype(np.int32), NA_INTEGER)
    if family in "iu" and size < 4:
        return build("integer", data.astype(np.int32), NA_INTEGER)
    if family in "iu":
        if size == 8 and len(data) and (int(data.max()) >= 2**63 or int(data.min()) == _INT64_NA):
            return opaque("an integer beyond 63 bits")
        return build("integer", data.astype(np.int64), _INT64_NA)
    if family in "fc":
        kind = "double" if family == "f" else "complex"
        converted = data.astype(model.DTYPES[kind])
        if size > converted.itemsize and not np.array_equal(converted, data, equal_nan=True):
            return opaque("a long double that no R number equals")
        vector = build(kind, converted, NA_REAL)
        vector.marks = (data.dtype.name,) if family == "f" and size < 8 else ()
        return vector
    if family in "UOT":
        return build("character", data.astype(object), None)
    if family not in "Mm":
        return opaque(f"an array of {data.dtype}")
    missing = np.isnat(data) if missing is None else missing | np.isnat(data)
    if data.dtype == "datetime64[D]":
        return build("double", data.astype(float), NA_REAL, **{"class": strings("Date")})
    zero = data.dtype.type(0, "s")
    whole, part = divmod(np.where(missing, zero, data) - zero, np.timedelta64(1, "s"))
    seconds = whole + part / np.timedelta64(1, "s")
    if family == "m":
        extra = {"class": strings("difftime"), "units": strings("secs")}
    else:
        extra = {"class": strings("POSIXct", "POSIXt"), "tzone": strings("UTC")}
    return build("double", seconds, NA_REAL, **extra)
