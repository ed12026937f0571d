"""Partners that are found by their values: first among what the port shows, then what it holds."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness, names
from rparity.pairing.offers import Offers
from rparity.pairing.pairs import Pairs

_AHEAD = 4
_MOST_EQUALS = 400
SHORT = 30
# A value that agrees only this roughly, through its few digits, may do so by chance.
ROUGH = 1e-3


def in_order(pairs: Pairs, offers: Offers) -> None:
    """Each takes the first equal that is free, after the partner of the one before it."""
    showing = offers is pairs.shown
    queue = [x for x in offers.top if x.kind != "fixed" or x.role.origin == Origin.COMPUTED]
    queue.sort(key=lambda x: x.order)
    orders = [x.order for x in queue]
    cursors: dict[bool, Entry] = {}
    for r in sorted(pairs.wanted, key=lambda x: (not x.is_shown, x.order)) if offers.top else ():
        cursor = cursors.get(r.is_shown)
        if r not in pairs.made and (showing or pairs.is_result(r)):
            at = bisect_right(orders, cursor.order) if cursor else 0
            ahead = [*_next_part(cursor), *queue[at : at + _AHEAD]]
            if port := _next_equal(pairs, r, ahead) or _best_equal(pairs, r, offers, cursor):
                pairs.add(r, port)
        if r in pairs.made and pairs.made[r].partner.is_shown == showing:
            cursors[r.is_shown] = pairs.made[r].partner


def _next_part(entry: Entry | None) -> list[Entry]:
    if not (entry and entry.parent and entry.is_element):
        return []
    return entry.parent.parts[entry.place + 1 : entry.place + 2]


def _next_equal(pairs: Pairs, r: Entry, ahead: list[Entry]) -> Entry | None:
    """Most ports keep R's order, which spares a search."""
    free = (x for x in ahead if x.scope == "final" and pairs.is_free(x))
    plain = (
        x for x in free if x.is_shown or (likeness.is_telling(r) and not names.namesakes(pairs, r))
    )
    return next((x for x in plain if pairs.agree(r, x) and _may_stand_for(pairs, r, x)), None)


def _best_equal(pairs: Pairs, r: Entry, offers: Offers, cursor: Entry | None) -> Entry | None:
    def rank(port: Entry) -> tuple[object, ...]:
        own_field = bool(r.family) and (port.family, port.key) == (r.family, r.key)
        return (
            pairs.is_used(port),
            bool(port.family) and not own_field,
            port.is_element != r.is_element,
            port.scope != "final" and not own_field,
            not likeness.is_namesake(r, port),
            not likeness.affinity(r, port),
            port.order < (cursor.order if cursor else ()),
            port.order,
        )

    port = min(admissible(pairs, r, offers), key=rank, default=None)
    if port is None or not pairs.is_used(port):
        return port
    if r.is_element or not (likeness.is_telling(r) or likeness.is_namesake(r, port)):
        return None
    pairs.repeats.add(r)
    return port


def admissible(pairs: Pairs, r: Entry, offers: Offers) -> Iterator[Entry]:
    """The equals whose being equal means something."""
    named = names.namesakes(pairs, r) if offers is pairs.held else []
    yield from (x for x in named if pairs.agree(r, x) and _may_stand_for(pairs, r, x))
    yield from (
        x for x in islice(pairs.equals(r, offers), _MOST_EQUALS) if _may_stand_for(pairs, r, x)
    )


def _may_stand_for(pairs: Pairs, r: Entry, port: Entry) -> bool:
    if (port.is_model and not port.in_r) or (r.kind == "fixed" and not port.is_shown):
        return False
    if port.root.kind == "held" and not port.root.key and not r.is_shown:
        return False  # The port threw this value away.
    if _is_across(r, port) or _is_under_another_name(r, port) or _is_loose_text(r, port):
        return False
    if len(r.value) > 1 or likeness.is_namesake(r, port):
        return True
    if port.is_cell and not _may_be_cell(pairs, r, port):
        return False
    return port.is_shown or _may_hold(pairs, r, port)


def _is_loose_text(r: Entry, port: Entry) -> bool:
    """A phrase has lost its spaces, so it can only stand for another."""
    ours, theirs = (x.parent is not None and x.parent.phrase is x for x in (r, port))
    return theirs and not ours


def _is_under_another_name(r: Entry, port: Entry) -> bool:
    """The port has this part under the name of one of its neighbours."""
    theirs = (
        {x for part in port.lineage() if part.parent for x in likeness.names(part)}
        if r.parent
        else set()
    )
    parts = (x for x in r.lineage() if theirs and not x.family)
    wholes = (x.parent for x in parts if x.parent and theirs.isdisjoint(likeness.names(x)))
    return any(not theirs.isdisjoint(likeness.part_names(whole)) for whole in wholes)


def _is_across(r: Entry, port: Entry) -> bool:
    """Whether it would pass a transposed matrix, whose lines have no labels to excuse that."""
    line, other = (
        x.parent if x.is_element and x.parent and x.parent.axis else x for x in (r, port)
    )
    if not line.axis or not other.parent or other.key or other.label:
        return False
    return line.axis != (other.axis or "row") if len(other.value) > 1 else False


def _may_be_cell(pairs: Pairs, r: Entry, port: Entry) -> bool:
    """Any maximum or median can be found among the cells of a table that holds the data."""
    cells, worded = len(port.parent.value) if port.parent else 0, likeness.affinity(r, port)
    if port.role.origin == Origin.INPUT or (cells > SHORT and not port.is_shown):
        return False
    if r.parent and r.is_element and not r.parent.family:
        # Cell by cell, two tables could be made to meet in any order.
        in_table = any(
            x.parent and x.parent.parent and len(x.parent.parent.value.shape) == 2
            for x in (r, port)
        )
        if in_table and not (likeness.affinity(r, port) and r.parent is r.root):
            return False
        if cells <= len(r.parent.value):
            return True
    if port.role.outer in ("head", "tail") and port.root.value.shape[0] > _AHEAD:
        return False
    is_tuple = port.parent is port.root and cells <= _AHEAD and port.is_shown
    if pairs.is_given(r):
        return is_tuple or (bool(worded) and port.is_element and not port.key)
    return is_tuple or r.is_element or bool(worded) or likeness.is_telling(r)


def _may_hold(pairs: Pairs, r: Entry, port: Entry) -> bool:
    """A single value is easily found among constants, counters and the fields of a model."""
    if port.role.origin <= Origin.INPUT:
        return False
    if likeness.affinity(r, port) or (r.is_element and port.is_element):
        return True
    pair = pairs.tried(r, port)
    if likeness.is_bare(r) or (pair and pair.match.gap > ROUGH and not pair.match.tolerance):
        return False
    return likeness.is_telling(r) or not (port.is_element or port.role.temporary or port.family)
