"""One value, laid out in the other ways in which a port may hold it."""

from dataclasses import replace
from typing import Any

import numpy as np

from rparity.diff import cells
from rparity.values import RValue
from rparity.values.model import Leeway, integers, strings

LAYOUT = ("names", "dim", "dimnames", "row.names")


def is_frame(value: RValue) -> bool:
    return value.inherits("data.frame")


def squeezed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(length for length in shape if length != 1) or (1,)


def part(value: RValue, which: Any) -> RValue:
    """Some elements as a bare vector of the same sort."""
    kept = {name: x for name, x in value.attributes.items() if name not in LAYOUT}
    return RValue(value.kind, value.data[which], kept, value.marks, value.leeway)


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
    rows, width = table.shape if len(table.shape) == 2 else (len(table), 1)
    return [part(table, slice(at * rows, (at + 1) * rows)) for at in range(width)]


def stacked(value: RValue) -> RValue:
    """A list of scalars as a vector, and one of equal rows as an array. Others stay as they are."""
    if value.kind != "list" or is_frame(value) or not len(value):
        return value
    rows = [stacked(row) for row in items(value)]
    first = rows[0]
    plain = all(not row.attributes.keys() - {"dim"} and row.shape == first.shape for row in rows)
    sorts = {cells.family(row) for row in rows}
    if (
        not plain
        or len({row.leeway for row in rows}) > 1
        or len(sorts) > 1
        or sorts & {"list", "NULL"}
    ):
        return value
    if len({row.data.dtype for row in rows}) > 1:
        if any(row.missing().any() or np.any(np.abs(row.data) > 2**53) for row in rows):
            return value
        first = max(rows, key=lambda row: "ifc".index(row.data.dtype.kind))
    data = np.array([row.data for row in rows]).ravel("F")
    if first.shape == (1,):
        return RValue(first.kind, data, value.attributes, value.marks, first.leeway)
    if value.attributes:
        return value
    return RValue(first.kind, data, {"dim": integers(len(rows), *first.shape)}, (), first.leeway)


def in_order_of(value: RValue, wanted: list[Any] | None) -> RValue:
    """Put keyed elements in the order of the other side's names, or else of their own numbers."""
    keys = value.labels() or []
    order: list[Any] = list(range(len(keys)))
    numbers, wanted_numbers = cells.parse_numbers(keys), cells.parse_numbers(wanted or [])
    if wanted and len(wanted) == len(keys) and set(wanted) == set(keys):
        places = {key: place for place, key in enumerate(keys)}
        order = [places[key] for key in wanted] if len(places) == len(keys) else order
    elif numbers and not wanted:
        order = np.argsort(numbers).tolist()
    elif numbers and wanted_numbers and len(numbers) == len(wanted_numbers):
        order = np.argsort(numbers)[np.argsort(np.argsort(wanted_numbers))].tolist()
    if not keys:
        return value
    names = strings(*(keys[place] for place in order))
    return replace(value, data=value.data[order]).with_attributes({"names": names})


def off_diagonal(value: RValue) -> RValue | None:
    """The one figure of a symmetric 2 x 2 matrix that `cor(x, y)` or `cov(x, y)` gives in R."""
    if value.shape != (2, 2):
        return None
    halves = columns(value)
    if not all(half.kind == "double" and len(half) == 2 for half in halves):
        return None
    below, above = float(halves[0].data[1]), float(halves[1].data[0])
    symmetric = np.isclose(below, above, rtol=1e-12, atol=0, equal_nan=True)
    return part(halves[1], slice(0, 1)) if symmetric else None
