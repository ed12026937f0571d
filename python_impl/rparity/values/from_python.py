"""Python values as R values. What has no counterpart becomes opaque."""

import array
import dataclasses
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping, MappingView
from itertools import chain
from types import SimpleNamespace
from typing import Any

import numpy as np

from rparity.limits import MAX_DEPTH, MAX_ELEMENTS, MAX_LIST_NODES
from rparity.values import libraries, model
from rparity.values.libraries import key_level
from rparity.values.model import NA_INTEGER, NULL, Array, RValue, opaque, strings
from rparity.values.proxies import view_of_object
from rparity.values.vectors import SCALARS, from_flat, from_scalars

_KINDS = {bool: "logical", int: "integer", float: "double", str: "character"}
_NA_TYPES = ("NoneType", "NAType", "MaskedConstant")
_SEQUENCES = (list, tuple, range, deque, array.array, MappingView, set, frozenset, bytes, bytearray)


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
    columns = [*map(from_python, table.T)] if value.kind == "list" else libraries.split(value)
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
        if (kind := _KINDS.get(type(value))) and (kind != "integer" or abs(value) < 2**31):
            return RValue(kind, np.array([value], model.DTYPES.get(kind, object)))
        if value is None:
            return NULL
        if isinstance(value, SCALARS) or self.is_na(value):
            return self.scalars([value]) or opaque("a number beyond the range of R's numbers")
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
        if value is None or type(value).__name__ == "MaskedConstant":  # `np.ma` is slow to load.
            return True
        return self.pandas is not None and (value is self.pandas.NA or value is self.pandas.NaT)

    def container(self, value: Any) -> RValue:
        if isinstance(value, np.ndarray):
            return self.array(value)
        if hasattr(type(value), "__rvalue__"):  # A handle.
            return value.__rvalue__()  # type: ignore[no-any-return]
        package = str(type(value).__module__)
        if package.startswith("scipy.sparse") and hasattr(value, "tocoo"):
            return libraries.from_sparse(value, self.convert)
        if package.startswith("polars"):
            return libraries.from_polars(value, self.convert)
        if self.pandas and (
            package.startswith("pandas")
            or isinstance(value, self.pandas.DataFrame | self.pandas.Series)
        ):
            return libraries.from_pandas(value, self.convert)
        if view := view_of_object(value):
            self.count(nodes=len(view))
            return view
        parts = value if isinstance(value, Mapping) else self.parts(value)
        if parts is not None:
            marks = ("dict",) if parts is value else ("object",)
            return self.record(parts, marks + ("tally",) * isinstance(value, Counter | defaultdict))
        if isinstance(value, _SEQUENCES):
            return self.sequence(value)
        return opaque(f"a Python {type(value).__name__}")

    def sequence(self, value: Any) -> RValue:
        try:
            self.count(elements=len(value))
        except OverflowError:
            raise _PastLimit(model.TOO_LONG) from None
        if isinstance(value, bytes | bytearray):
            return RValue("raw", np.frombuffer(value, np.uint8))
        if not isinstance(value, set | frozenset):
            return self.items(list(value))
        # Sorted, so that a set is shown alike in every run.
        members = self.items(sorted(value, key=lambda member: (len(str(member)), str(member))))
        if members.kind == "list" and len(members):
            return opaque("a Python set of anything but numbers or strings")
        members.marks += ("set",)
        return members

    def record(self, parts: Mapping[Any, Any], marks: tuple[str, ...]) -> RValue:
        record, keys = self.list_of(list(parts.values())), list(parts)
        names = strings(*map(str, keys))
        if not all(issubclass(found, str) for found in set(map(type, keys))):
            is_compound = all(isinstance(key, tuple) and len(key) == len(keys[0]) for key in keys)
            levels = list(zip(*keys, strict=True)) if is_compound and keys[0] else [keys]
            typed = (key_level(self.items(list(level)), level) for level in levels)
            names.attributes[model.KEYS] = RValue("list", model.objects(typed))
        record.attributes, record.marks = {"names": names}, marks
        return record

    def items(self, items: list[Any]) -> RValue:
        return (self.scalars(items) if items else None) or self.list_of(items)

    def list_of(self, items: list[Any]) -> RValue:
        self.count(nodes=len(items))
        if len(items) >= model.PACKED_FROM and (packed := self.packed(items)):
            return packed
        return RValue("list", model.objects([self.convert(item) for item in items]))

    def packed(self, items: list[Any]) -> RValue | None:
        """Scalars, or rows of one length, that all have one plain type."""
        cells = items
        if set(map(type, items)) <= {list, tuple} and len(set(map(len, items))) == 1:
            self.count(elements=len(items) * len(items[0]))
            cells = list(chain.from_iterable(items))
        first, *others = set(map(type, cells)) or [None]
        if others or first not in (bool, int, float, str, np.int64, np.float64):
            return None
        vector = self.scalars(cells)
        return model.Packed.of(vector, len(items)) if vector and not vector.attributes else None

    def scalars(self, items: list[Any]) -> RValue | None:
        types = set(map(type, items))
        missing = None
        if not all(issubclass(t, SCALARS) and t.__name__ != "NaTType" for t in types):
            if not all(issubclass(t, SCALARS) or t.__name__ in _NA_TYPES for t in types):
                return None
            missing = np.array([self.is_na(item) for item in items])
            present = [item for item, absent in zip(items, missing, strict=True) if not absent]
            types = set(map(type, present)) or {bool}
            filler = present[0] if present else False
            items = [filler if absent else x for x, absent in zip(items, missing, strict=True)]
        return from_scalars(items, types, missing)

    def array(self, value: Array) -> RValue:
        self.count(elements=value.size)
        flat = np.asarray(value).flatten("F")  # A copy, since its owner may change it.
        if flat.dtype == object:
            vector = self.items(flat.tolist()) if len(flat) else strings()
        else:
            mask = np.ma.getmaskarray(value).ravel("F") if hasattr(value, "mask") else None
            vector = from_flat(flat, mask)
        if value.ndim > 1 and not vector.opaque_reason:
            vector.attributes["dim"] = model.integers(*value.shape)
        return vector
