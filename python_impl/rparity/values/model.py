"""One R value: a flat vector and its attributes, laid out as R lays it out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from rparity.limits import MAX_DEPTH, MAX_ELEMENTS, MAX_LIST_NODES, MAX_OUTPUT_BYTES

Array = NDArray[Any]

NA_INTEGER = -(2**31)
# NA is the NaN whose low word is 1954. Arithmetic changes its other bits.
_NA_LOW_WORD = 1954
NA_REAL = np.array([0x7FF8_0000_0000_0000 + _NA_LOW_WORD], np.uint64).view(np.float64)[0]
DTYPES: dict[str, Any] = {
    "logical": np.int32,
    "integer": np.int32,
    "double": np.float64,
    "complex": np.complex128,
    "raw": np.uint8,
}
TOO_LONG = f"a value beyond the limit of {MAX_ELEMENTS:,} elements or {MAX_LIST_NODES:,} list items"
TOO_DEEP = f"a value nested beyond the limit of {MAX_DEPTH} levels"
TOO_LARGE = f"a file beyond the limit of {MAX_OUTPUT_BYTES >> 20} MiB"
PAST_LIMITS = (TOO_LONG, TOO_DEEP, TOO_LARGE)
# Attributes that hold what R's own form of a value cannot. They never travel to R.
KEYS = "rparity_keys"  # On names: the keys themselves, one vector for each level of an index.
DIGITS = "rparity_digits"  # On doubles: each integer that its double only comes near, else NA.
FIGURES = "rparity_figures"  # On the summary of a data frame, which is text: each column's numbers.
SPARSE = (
    "rparity_sparse"  # A class: `dim`, each stored cell's place `at` from 0, and its value `x`.
)
OUTPUT = "(output)"  # Stands for the code of a text that a library printed.
PACKED_FROM = 64  # Shorter lists are not worth packing.


@dataclass(frozen=True)
class Leeway:
    """How far a value and its parts can be trusted, for a reason in its own origin."""

    decimals: int | None = None  # The port's code rounds it, or shows it, to these places,
    significant: int | None = None  # or to this many digits.
    relative: float = 0.0  # It comes from an iterative fit of known precision.
    absolute: float = 0.0
    up_to: Literal["", "sign", "renaming"] = ""  # Of each column; of the labels.


@dataclass(slots=True, eq=False)
class RValue:
    """`kind` is R's `typeof`, and `data` is flat, column by column.

    NA is the smallest integer of the dtype, R's own NaN, or None among strings. A list holds
    RValues. `marks` remember what a Python value was: "float32", "pandas", "dict" and the like.
    """

    kind: str
    data: Array
    attributes: dict[str, "RValue"] = field(default_factory=dict)
    marks: tuple[str, ...] = ()
    leeway: Leeway | None = None

    def __len__(self) -> int:
        return len(self.data)

    def __reduce__(self) -> tuple[Any, ...]:
        # Several times quicker than pickle's own way with slots, and with an array for one number.
        if len(self.data) == 1 and self.kind != "list" and not (self.attributes or self.marks):
            return _scalar, (self.kind, self.data.item(), self.data.dtype.char, self.leeway)
        return RValue, (self.kind, self.data, self.attributes, self.marks, self.leeway)

    def texts(self, attribute: str) -> list[Any] | None:
        found = self.attributes.get(attribute)
        return None if found is None else list(found.data.tolist())

    def inherits(self, name: str) -> bool:
        classes = self.attributes.get("class")
        return classes is not None and name in classes.data.tolist()

    def with_attributes(self, attributes: Mapping[str, "RValue"]) -> Self:
        return replace(self, attributes={**self.attributes, **attributes})

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "double", "complex") and not self.inherits("factor")

    @property
    def opaque_reason(self) -> str | None:
        """What this is, if it stands in for something that has no value to compare."""
        return str(self.data[0]) if self.inherits("rparity_opaque") else None

    @property
    def shape(self) -> tuple[int, ...]:
        if not self.attributes:
            return (len(self),)
        if self.inherits("data.frame"):
            rows = self.attributes.get("row.names", NULL)
            return (abs(int(rows.data[1])) if _is_compact(rows) else len(rows), len(self))
        return tuple(self.texts("dim") or (len(self),))

    def labels(self, axis: int = 0) -> list[Any] | None:
        """Names along one axis of a vector, array or data frame."""
        if self.inherits("data.frame") and axis == 0:
            return None if has_automatic_rows(self) else [*map(str, self.texts("row.names") or ())]
        if "dimnames" in self.attributes:
            return list(self.attributes["dimnames"].data[axis].data) or None
        return self.texts("names") if self.kind == "list" or len(self.shape) == 1 else None

    def fields(self) -> dict[str, "RValue"]:
        """The elements of a list in which each has its own name; otherwise nothing."""
        names = self.texts("names") if self.kind == "list" else None
        if not names or not all(names) or len(set(names)) < len(names):
            return {}
        return dict(zip(names, self.data, strict=True))

    def missing(self) -> NDArray[np.bool_]:
        """Where the value is NA. NaN is not NA."""
        data = self.data
        if self.kind in ("double", "complex"):
            real = np.ascontiguousarray(data.real)
            found = np.isnan(real)
            if found.any():
                found &= real.view(np.uint64) & 0xFFFF_FFFF == _NA_LOW_WORD
            return np.asarray(found)
        if self.kind in ("logical", "integer"):
            return np.asarray(data == np.iinfo(data.dtype).min)
        if self.kind == "character":
            return np.asarray(np.equal(data, np.array(None)))
        return np.zeros(len(data), bool)


def _scalar(kind: str, item: object, dtype: str, leeway: Leeway | None) -> RValue:
    return RValue(kind, np.array([item], dtype), leeway=leeway)


class Packed(RValue):
    """A long list of like vectors, held end to end in `cells` until someone asks for its items."""

    __slots__ = ("cells", "count")
    cells: RValue | None
    count: int

    @classmethod
    def of(cls, cells: RValue, count: int) -> "Packed":
        packed = cls("list", NULL.data)
        del packed.data
        packed.cells, packed.count = cells, count
        return packed

    def __getattr__(self, name: str) -> Any:
        if name == "cells":
            return None  # This is a copy that `replace` made, with items of its own.
        if name != "data" or self.cells is None:
            raise AttributeError(name)
        kind, rows = self.cells.kind, self.cells.data.reshape(self.count, -1)
        self.data = objects([RValue(kind, row) for row in rows])
        return self.data

    def __len__(self) -> int:
        return len(self.data) if self.cells is None else self.count

    def __reduce__(self) -> tuple[Any, ...]:
        rest = {"attributes": self.attributes, "marks": self.marks, "leeway": self.leeway}
        if self.cells is None:
            return super().__reduce__()
        return Packed.of, (self.cells, self.count), (None, rest)


def has_automatic_rows(frame: RValue) -> bool:
    rows = frame.attributes.get("row.names", NULL)
    return _is_compact(rows) or rows.data.tolist() == list(range(1, len(rows) + 1))


def _is_compact(row_names: RValue) -> bool:
    return row_names.kind == "integer" and len(row_names) == 2 and row_names.data[0] == NA_INTEGER


def fits_integer(data: Array) -> bool:
    """Whether R's 32-bit integers can hold all of these."""
    return not len(data) or bool(data.min() > NA_INTEGER and data.max() < -NA_INTEGER)


def objects(items: Iterable[Any]) -> Array:
    return np.fromiter(items, object)


def strings(*items: str | None) -> RValue:
    return RValue("character", objects(items))


def integers(*items: int) -> RValue:
    return RValue("integer", np.array(items, np.int32))


def named_list(items: Mapping[str, RValue]) -> RValue:
    return RValue("list", objects(items.values()), {"names": strings(*items)})


def data_frame(names: Iterable[str], columns: Iterable[RValue], rows: int | RValue) -> RValue:
    attributes = {
        "names": strings(*names),
        "class": strings("data.frame"),
        "row.names": integers(NA_INTEGER, -rows) if isinstance(rows, int) else rows,
    }
    return RValue("list", objects(columns), attributes)


def opaque(reason: str) -> RValue:
    return RValue("character", objects([reason]), {"class": strings("rparity_opaque")})


NULL = RValue("NULL", objects([]))
