"""Lists, item by item: records by name, and all others in order."""

from collections.abc import Callable
from dataclasses import replace

from rparity.diff import arrays, cells, keys, layout, scalars, spelling, vectors
from rparity.diff.keys import Keys
from rparity.diff.model import Note
from rparity.diff.walk import Walk
from rparity.values import RValue


def compare(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    if r.kind != port.kind:
        walk.allow(Note.LIST, path, r, port)
    if walk.rules.across and _is_best_stacked(r, port):
        left, right = layout.stacked(r), layout.stacked(port)
        if "list" not in (left.kind, right.kind) or not len(r) + len(port):
            return arrays.compare(walk, left, right, path) if r.kind != "list" or len(r) else None
        if len(r.shape) == 2 and right.shape == r.shape:
            port = right
    names = keys.of(r) if len(r.shape) == 1 else None
    if names and (order := _fields_among_more(walk, r, names, port, path)):
        port = layout.part(port, order)
    else:
        port = arrays.lined_up(walk, r, port, path)
    labels = names.labels if names else None
    pairwise(walk, r, port, lambda at: path + subscript(labels[at] if labels else "", at))
    if len(r) != len(port):
        walk.wrong_length(path, len(r), len(port))
    return None


def _is_best_stacked(r: RValue, port: RValue) -> bool:
    """The items of R's list are lone numbers, unless the port shows them to be one array."""
    is_one_array = len(port.shape) > 1 or len(r.shape) > 1 or not len(r)
    return r.kind != "list" or is_one_array or any(x.leeway and x.leeway.up_to for x in (r, port))


def _fields_among_more(
    walk: Walk, r: RValue, names: Keys, port: RValue, path: str
) -> list[int] | None:
    """A record may have more fields than R's. A mapping from data to data may not."""
    if not (walk.rules.wider and walk.rules.across) or len(port) <= len(r) or len(port.shape) > 1:
        return None
    held = keys.of(port)
    is_record = r.kind == "list" or "object" in port.marks
    if not is_record or held is None or names.are_data or held.are_data or held.leftover:
        return None
    found = keys.places(names, held)
    if -1 in found or spelling.NA in held.labels:
        return None
    walk.note(Note.WIDER)
    return keys.in_order(walk, found, names, held, path)


def pairwise(walk: Walk, r: RValue, port: RValue, path_of: Callable[[int], str]) -> None:
    """Each item against its counterpart. Like items are compared all at once, as columns."""
    left = layout.side_by_side(r) if len(r) == len(port) > 1 else None
    right = layout.side_by_side(port) if left else None
    if left and right and left.shape == right.shape and cells.family(left) == cells.family(right):
        places, rows = vectors.real_differences(walk, left, right), left.shape[0]
        if len(places):
            at = int(places[0]) // rows
            own = [layout.part(x, slice(at * rows, (at + 1) * rows)) for x in (left, right)]
            vectors.record(walk, own[0], own[1], path_of(at), places[places // rows == at] % rows)
        return
    for at, (first, second) in enumerate(zip(_items(r), _items(port), strict=False)):
        # The first record is compared in full, for what there is to note about all.
        if (at or first.kind != "list") and (count := scalars.same(first, second, walk.rules)):
            walk.size += count
        else:
            walk.values(first, second, path_of(at))


def _items(value: RValue) -> list[RValue]:
    if value.kind != "list" and value.leeway and len(value) > 1:
        # The elements of one vector cannot each have a sign of their own.
        value = replace(value, leeway=replace(value.leeway, up_to=""))
    return layout.items(value)


def subscript(name: str, at: int) -> str:
    if name in ("", spelling.NA):
        return f"[[{at + 1}]]"
    return f"${name}" if spelling.syntactic(name) == name else f"[[{name!r}]]"
