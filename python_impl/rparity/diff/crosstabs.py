"""R's `table` and `tapply` over several factors, against pandas' long and stacked forms of them."""

import math
from dataclasses import replace

import numpy as np

from rparity.diff import cells, keys, layout, spelling, tables
from rparity.diff.keys import Keys
from rparity.diff.model import Note
from rparity.diff.walk import Walk
from rparity.values import RValue
from rparity.values.model import NA_REAL, integers, objects


def as_array(walk: Walk, r: RValue, port: RValue, path: str) -> tuple[RValue, RValue] | None:
    """The port's cells, each with a key for every axis, as an array like R's."""
    if "dimnames" not in r.attributes or len(r.shape) < 2 or not r.is_number:
        return None
    long = _long_form(r, port)
    if long is None or not long[1].is_number or len(long[0]) != len(long[1]):
        return None
    index, values = long
    axes, codes = [], []
    for at in _axis_order(r, index):
        seen: dict[str, int] = {}
        codes.append([seen.setdefault(label, len(seen)) for label in index.by_level[at]])
        axes.append(spelling.as_vector(list(seen)))
    shape = [len(axis) for axis in axes]
    if not 0 < math.prod(shape) <= len(r):
        return None
    places = np.ravel_multi_index(codes, shape, order="F")
    if len(np.unique(places)) < len(places):
        return None
    # pandas leaves out a combination that never occurs. R counts 0 of it, or has no figure for it.
    data = np.full(math.prod(shape), 0.0 if r.inherits("table") else NA_REAL)
    data = data.astype(np.result_type(data, values.data))
    data[places] = cells.numbers(values)
    if len(places) < len(data):
        walk.note(Note.EMPTY_CELLS)
    attributes = {"dim": integers(*shape), "dimnames": RValue("list", objects(axes))}
    kind = "complex" if values.kind == "complex" else "double"
    return r, RValue(kind, data, attributes, ("pandas",), values.leeway)


def _axis_order(r: RValue, index: Keys) -> list[int]:
    """By name, where both sides name all their factors alike."""
    names = spelling.labels_of(r.attributes["dimnames"].attributes.get("names", integers()))
    found = spelling.places(names, index.names, spelling.OF_NAMES)
    by_name = len(found) == len(index.levels) and -1 not in found and all(names)
    return found if by_name else list(range(len(index.levels)))


def _long_form(r: RValue, port: RValue) -> tuple[Keys, RValue] | None:
    rank, index = len(r.shape), keys.of(port)
    depth = len(index.levels) if index and not index.leftover else 0
    if not layout.is_frame(port):
        return (index, _plain(port)) if index and depth == rank and len(port.shape) == 1 else None
    table = tables.of(port)
    if table is None or not table.header or any(len(x) != table.height for x in table.columns):
        return None
    if index and depth == rank and len(table.columns) == 1:
        return index, _plain(table.columns[0])
    if index and depth and depth + len(table.header.levels) == rank > 2:
        return _melted(index, table.header, table.columns)
    header = keys.of(r, 1)
    is_wide = port.shape == r.shape or (header and max(keys.places(header, table.header)) >= 0)
    if depth or is_wide or len(table.columns) != rank + 1:
        return None
    return Keys(tuple(table.columns[:-1]), tuple(table.names[:-1])), _plain(table.columns[-1])


def _plain(values: RValue) -> RValue:
    stacked = layout.stacked(values)
    return stacked if cells.family(stacked) == "number" else replace(stacked, kind="list")


def _melted(rows: Keys, header: Keys, columns: list[RValue]) -> tuple[Keys, RValue] | None:
    if not all(cells.family(column) == "number" for column in columns):
        return None
    across, down = np.divmod(np.arange(len(rows) * len(header)), len(rows))
    levels = rows.at(down.tolist()).levels + header.at(across.tolist()).levels
    data = np.concatenate([cells.numbers(column) for column in columns])
    leeways = {column.leeway for column in columns}
    values = RValue("double", data, leeway=leeways.pop() if len(leeways) == 1 else None)
    return Keys(levels, rows.names + header.names), values
