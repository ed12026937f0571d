"""Data frames, against each other or against any other way to hold a table."""

from collections.abc import Callable

from rparity.diff import cells, columns, keys, layout, lists, tables
from rparity.diff.keys import Keys
from rparity.diff.model import Note
from rparity.diff.tables import Table
from rparity.diff.walk import Walk
from rparity.values import RValue

_MOST_KEYS = 8


def applies(r: RValue, port: RValue) -> bool:
    if layout.is_frame(r) or layout.is_frame(port):
        return True
    if port.kind != "list" or r.kind == "list" or not r.attributes.keys() & {"names", "dimnames"}:
        return False
    if len(layout.squeezed(r.shape)) == 2:
        return "dict" in port.marks
    # Pairs of a key and its value, as from `most_common`.
    return not port.attributes and len(port) > 0 and len(layout.part(port, [0]).data[0]) == 2


def compare(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    if not (layout.is_frame(r) and layout.is_frame(port)):
        walk.allow(Note.FRAME, path, r, port)
    left, right = tables.of(r, as_row=_is_row(r, port)), tables.of(port, as_row=_is_row(port, r))
    if left is None or right is None:
        walk.wrong_shape(path, r, port)
    names = left.names

    def path_of(at: int) -> str:
        if r.kind == "list" and "dim" not in r.attributes and left.header:
            return path + lists.subscript(names[at], at)
        if len(r.shape) == 1 and r.kind != "list":
            return f"{path}[{at + 1}]" if len(names) > 1 else path
        return f"{path}[, {at + 1}]"

    grouped = walk.rules.grouped or _looks_grouped(r)
    compare_tables(walk, left, right, path, path_of, grouped=grouped and walk.rules.across)


def _is_row(value: RValue, other: RValue) -> bool:
    if len(other.shape) != 2 or other.shape[0] != 1:
        return False
    return len(value) > 1 or (other.shape[1] == 1 and "names" in value.attributes)


def _looks_grouped(frame: RValue) -> bool:
    names = frame.texts("names") or [None]
    if groups := frame.attributes.get("groups") if frame.inherits("grouped_df") else None:
        by = (groups.texts("names") or [])[:-1]
        return names[: len(by)] == by
    return bool(names[0] == "Group.1" or names[-1] == "Freq")


def compare_tables(
    walk: Walk, r: Table, port: Table, path: str, path_of: Callable[[int], str], *, grouped: bool
) -> None:
    port = port.keyed_like(r) if walk.rules.across else port
    paired, indexed = columns.partners(walk, r, port, f"{path} columns")
    if indexed and port.rows:
        left = _as_keys([r.columns[at] for at in sorted(indexed)])
        right = _as_keys([port.rows.levels[indexed[at]] for at in sorted(indexed)])
        order = _by_columns(walk, left, right, f"{path} rows")
        walk.size += r.height * len(indexed)
    elif grouped and (count := _leading_keys(r)):
        right = _as_keys([port.columns[paired[at]] for at in range(count)])
        order = _by_columns(walk, _as_keys(r.columns[:count]), right, f"{path} rows")
    else:
        order = _by_labels(walk, r.rows, port.rows, f"{path} rows")
    ours, theirs = r.with_columns(list(paired)), port.with_columns(list(paired.values()))
    if order and all(column.shape[0] == len(order) for column in theirs.columns):
        theirs = theirs.with_rows(order)
    places = list(paired)
    pair = tables.as_list(ours.columns), tables.as_list(theirs.columns)
    lists.pairwise(walk, *pair, lambda at: path_of(places[at]))
    if r.height != port.height:
        walk.wrong_length(f"{path} rows", r.height, port.height)


def _as_keys(levels: list[RValue]) -> Keys:
    return Keys(tuple(levels), ("column",) * len(levels), are_data=True)


def _by_columns(walk: Walk, r: Keys, port: Keys, path: str) -> list[int] | None:
    for left, right in zip(r.levels, port.levels, strict=True):
        if not (_can_be_key(left, len(r)) and _can_be_key(right, len(port))):
            walk.wrong_type(path, left, right)
    if not (r and port) and (r or port):
        walk.wrong_length(path, len(r), len(port))
    return keys.line_up(walk, r, port, path)


def _can_be_key(column: RValue, height: int) -> bool:
    is_plain = column.kind != "list" or "dict" in column.marks or not height
    return is_plain and len(column) == height and not column.opaque_reason


def _leading_keys(table: Table) -> int:
    """How many of a grouped result's first columns tell its rows apart, or 0 if none do."""
    for count, column in enumerate(table.columns[:-1][:_MOST_KEYS], 1):
        is_measure = column.kind == "double" and not cells.is_whole(column)
        if not _can_be_key(column, table.height) or (is_measure and count > 1):
            break
        if _as_keys(table.columns[:count]).are_distinct:
            return 0 if is_measure else count
    return 0


def _by_labels(walk: Walk, r: Keys | None, port: Keys | None, path: str) -> list[int] | None:
    """Leftover row numbers are no keys: they may be reset on one side, and cannot move a row."""
    leftover = (r is None or r.leftover) and (port is None or port.leftover)
    if leftover and walk.rules.across and not (r and port):
        return None
    order = keys.line_up(walk, r, port, path)
    if order and r and port and port.leftover and not r.are_data:
        keys.out_of_order(walk, order, r, port, path)
    return order
