"""One value, laid out in the other ways in which a port may hold it."""

from dataclasses import replace
from typing import Any

import numpy as np

from rparity.diff import cells
from rparity.values import RValue
from rparity.values.model import integers, strings

LAYOUT = ("names", "dim", "dimnames", "row.names")


def is_frame(value: RValue) -> bool:
    return value.inherits("data.frame")


def squeezed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(length for length in shape if length != 1) or (1,)


def part(value: RValue, which: Any) -> RValue:
    """Some elements as a bare vector of the same sort."""
    kept = {name: x for name, x in value.attributes.items() if name not in LAYOUT}
    return RValue(value.kind, value.data[which], kept, value.marks)


def items(value: RValue) -> list[RValue]:
    if value.kind == "list":
        return list(value.data)
    return [part(value, slice(at, at + 1)) for at in range(len(value))]


def columns(table: RValue) -> list[RValue]:
    if is_frame(table):
        return list(table.data)
    rows, width = table.shape if len(table.shape) == 2 else (len(table), 1)
    return [part(table, slice(at * rows, (at + 1) * rows)) for at in range(width)]


def stacked(value: RValue) -> RValue:
    """A list of scalars as a vector, and one of equal rows as an array. Others stay as they are."""
    if value.kind != "list" or is_frame(value) or not len(value):
        return value
    rows = [stacked(row) for row in value.data]
    first = rows[0]
    plain = all(not row.attributes.keys() - {"dim"} and row.shape == first.shape for row in rows)
    sorts = {cells.family(row) for row in rows}
    if not plain or len(sorts) > 1 or sorts & {"list", "NULL"}:
        return value
    if len({row.data.dtype for row in rows}) > 1:
        if any(row.missing().any() or np.any(np.abs(row.data) > 2**53) for row in rows):
            return value
        first = max(rows, key=lambda row: "ifc".index(row.data.dtype.kind))
    data = np.array([row.data for row in rows]).ravel("F")
    if first.shape == (1,):
        return RValue(first.kind, data, value.attributes, value.marks)
    if value.attributes:
        return value
    return RValue(first.kind, data, {"dim": integers(len(rows), *first.shape)})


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
