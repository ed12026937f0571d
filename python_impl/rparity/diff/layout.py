"""One value, laid out in the other ways in which a port may hold it."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from rparity.diff import cells
from rparity.values import RValue
from rparity.values.model import DIGITS, Array, Leeway, Packed, data_frame, integers

LAYOUT = ("names", "dim", "dimnames", "row.names")


def is_frame(value: RValue) -> bool:
    return value.inherits("data.frame")


def squeezed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(length for length in shape if length != 1) or (1,)


def part(value: RValue, which: Any) -> RValue:
    """Some elements as a bare vector of the same sort."""
    kept = {name: x for name, x in value.attributes.items() if name not in LAYOUT}
    if DIGITS in kept:
        kept[DIGITS] = part(kept[DIGITS], which)
    if isinstance(value, Packed) and value.cells is not None:
        chosen = value.cells.data.reshape(len(value), -1)[which]
        if len(chosen):
            packed = Packed.of(RValue(value.cells.kind, chosen.ravel()), len(chosen))
            packed.attributes, packed.marks, packed.leeway = kept, value.marks, value.leeway
            return packed
    return RValue(value.kind, value.data[which], kept, value.marks, value.leeway)


def rows(value: RValue, which: list[int]) -> RValue:
    """Some rows of a frame's column, which may be a table itself."""
    if len(value.shape) == 1:
        return part(value, which)
    if is_frame(value):
        chosen = [rows(column, which) for column in columns(value)]
        return data_frame(value.texts("names") or [], chosen, len(which))
    places = np.arange(len(value)).reshape(value.shape, order="F")[which]
    return part(value, places.ravel("F")).with_attributes({"dim": integers(*places.shape)})


def inheriting(item: RValue, whole: RValue) -> RValue:
    """A part of a list, with the list's leeway wherever it has none of its own."""
    if whole.leeway is None or whole.leeway == item.leeway:
        return item
    own = {
        name: x for name, x in vars(item.leeway or Leeway()).items() if x != getattr(Leeway, name)
    }
    return replace(item, leeway=replace(whole.leeway, **own))


def items(value: RValue) -> list[RValue]:
    if value.kind == "list":
        return [inheriting(item, value) for item in value.data] if value.leeway else [*value.data]
    return [part(value, slice(at, at + 1)) for at in range(len(value))]


def columns(table: RValue) -> list[RValue]:
    if is_frame(table):
        return items(table)
    height, width = table.shape if len(table.shape) == 2 else (len(table), 1)
    return [part(table, slice(at * height, (at + 1) * height)) for at in range(width)]


def side_by_side(value: RValue) -> RValue | None:
    """The items as the columns of a matrix, if all are bare vectors of one type and length."""
    if isinstance(value, Packed) and value.cells is not None:
        first, data = inheriting(value.cells, value), value.cells.data
    elif value.kind != "list":
        first, data = part(value, slice(None)), value.data
    else:
        parts = items(value)
        forms = {(x.kind, len(x), x.marks, x.leeway, len(x.attributes)) for x in parts}
        if len(forms) != 1 or parts[0].kind in ("list", "NULL") or parts[0].attributes:
            return None
        first, data = parts[0], _joined([x.data for x in parts])
    if first.attributes or not len(data) or (first.leeway and first.leeway.up_to):
        return None
    shape = {"dim": integers(len(data) // len(value), len(value))}
    return RValue(first.kind, data, shape, first.marks, first.leeway)


def _joined(parts: list[Array]) -> Array:
    """NA is another number among 32-bit integers than among 64-bit ones."""
    if len({x.dtype for x in parts}) > 1:
        wide = np.iinfo(np.int64).min
        parts = [np.where(x == np.iinfo(x.dtype).min, wide, x.astype(np.int64)) for x in parts]
    return np.concatenate(parts)


def stacked(value: RValue) -> RValue:
    """A list of scalars as a vector, and one of equal rows as an array. Others stay as they are."""
    if value.kind != "list" or is_frame(value) or not len(value):
        return value
    shape: tuple[int, ...]
    if isinstance(value, Packed) and value.cells is not None:
        first, shape = inheriting(value.cells, value), (len(value.cells) // len(value),)
        table = first.data.reshape(len(value), -1)
    elif value.data[0].attributes.keys() - {"dim"}:
        return value
    elif found := _as_rows([stacked(x) if x.kind == "list" else x for x in items(value)]):
        (first, table), shape = found, found[0].shape
    else:
        return value
    if shape == (1,):
        return RValue(first.kind, table.ravel(), value.attributes, value.marks, first.leeway)
    if value.attributes:
        return value
    shaped = {"dim": integers(len(value), *shape)}
    return RValue(first.kind, table.ravel("F"), shaped, (), first.leeway)


def _as_rows(parts: list[RValue]) -> tuple[RValue, Array] | None:
    """The part with the widest type, and all as the rows of an array."""
    # One of each form speaks for the others.
    forms = {(x.kind, x.shape, x.leeway, *x.attributes): x for x in parts}.values()
    if any(x.attributes.keys() - {"dim"} or x.kind in ("list", "NULL") for x in forms):
        return None
    if len({(cells.family(x), x.shape, x.leeway) for x in forms}) > 1:
        return None
    if len({x.kind for x in forms}) == 1:
        return parts[0], _joined([x.data for x in parts]).reshape(len(parts), -1 if parts[0] else 0)
    integral = [x for x in parts if x.kind == "integer"]
    if any(x.missing().any() or np.any(np.abs(x.data) > 2**53) for x in integral):
        return None
    return max(parts, key=lambda x: "ifc".index(x.data.dtype.kind)), np.array(
        [x.data for x in parts]
    )


def off_diagonal(value: RValue) -> RValue | None:
    """The one figure of a symmetric 2 x 2 matrix that `cor(x, y)` or `cov(x, y)` gives in R."""
    if value.shape != (2, 2):
        return None
    halves = columns(value)
    if not all(half.kind == "double" and len(half) == 2 for half in halves):
        return None
    (first, below), (above, last) = (half.data.tolist() for half in halves)
    if not math.isclose(below, above, rel_tol=1e-12) or above * above > first * last * (1 + 1e-3):
        return None
    return part(halves[1], slice(0, 1)) if min(first, last) > 0 else None
