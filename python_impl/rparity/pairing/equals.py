"""Partners that are found by their values: first among what the port shows, then what it holds."""

from bisect import bisect_right
from itertools import islice

from rparity.diff import layout
from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness, names
from rparity.pairing.offers import Offers
from rparity.pairing.pairs import Pairs
from rparity.pairing.selection import counts_from_zero

_AHEAD = 4
_MOST_EQUALS = 400
_SHORT = 30


def by_value(pairs: Pairs) -> None:
    for pair in [*pairs.made.values()]:
        if not pair.partner.is_shown and pairs.port.shown:
            if copy := next(
                (x for x in pairs.equals(pair.result, pairs.shown) if not x.parent), None
            ):
                pairs.use(copy)
    while parts := {
        x: x.forms[0] for x in pairs.open() if x.is_model and x.view and not pairs.in_one_language
    }:
        pairs.split(parts)
    for offers in (pairs.shown, pairs.held):
        _in_order(pairs, offers)
        while parts := {x: form for x in pairs.open() if (form := _form(pairs, x, offers))}:
            pairs.split(parts)
            names.by_name(pairs) if offers is pairs.held else None
            _in_order(pairs, offers)


def _in_order(pairs: Pairs, offers: Offers) -> None:
    """Each takes the first equal that is free, after the partner of the one before it."""
    queue = [x for x in offers.top if x.kind != "fixed" or x.role.origin == Origin.COMPUTED]
    orders = [x.order for x in queue] if offers is pairs.shown else []
    cursors: dict[bool, Entry] = {}
    for r in sorted(pairs.wanted, key=lambda x: (not x.is_shown, x.order)):
        cursor = cursors.get(r.is_shown)
        if r not in pairs.made and (offers is pairs.shown or pairs.is_result(r)):
            at = bisect_right(orders, cursor.order) if cursor else 0
            ahead = _next_part(cursor) + (queue[at : at + _AHEAD] if orders else [])
            if port := _choose(pairs, r, offers, ahead, cursor):
                pairs.add(r, port)
        if r in pairs.made and pairs.made[r].partner.is_shown == (offers is pairs.shown):
            cursors[r.is_shown] = pairs.made[r].partner


def _next_part(entry: Entry | None) -> list[Entry]:
    if not (entry and entry.parent and entry.is_element):
        return []
    return entry.parent.parts[entry.place + 1 : entry.place + 2]


def _choose(
    pairs: Pairs, r: Entry, offers: Offers, ahead: list[Entry], cursor: Entry | None
) -> Entry | None:
    for port in ahead:
        if pairs.is_free(port) and _may_stand_for(pairs, r, port) and pairs.agree(r, port):
            return port
    named = names.namesakes(pairs, r) if offers is pairs.held else []
    equals = [x for x in named if pairs.agree(r, x)] or islice(
        pairs.equals(r, offers), _MOST_EQUALS
    )
    after = cursor.order if cursor else ()

    def rank(port: Entry) -> tuple[object, ...]:
        own = r.family and (port.family, port.key) == (r.family, r.key)
        return (
            pairs.is_used(port),
            not own and port.family != "",
            port.is_element != r.is_element,
            port.scope != "final" and not own,
            not likeness.affinity(r, port),
            port.order < after,
            port.order,
        )

    port = min((x for x in equals if _may_stand_for(pairs, r, x)), key=rank, default=None)
    is_repeat = port and pairs.is_used(port)
    if (
        port
        and is_repeat
        and not r.is_element
        and (likeness.is_telling(r) or port.key == r.key != "")
    ):
        pairs.repeats.add(r)
        return port
    return None if is_repeat else port


def _may_stand_for(pairs: Pairs, r: Entry, port: Entry) -> bool:
    """Whether their being equal would mean anything."""
    if port.is_model and not pairs.in_one_language or (r.kind == "fixed" and not port.is_shown):
        return False
    if (
        any(x.startswith("which") for x in r.role.calls)
        and counts_from_zero(port)
        and "-" not in r.role.calls
    ):
        return pairs.selection.rules(r, port)[0].offset == 1  # Else they name different elements.
    if len(r.value) > 1 or (r.key and likeness.plain(r.key) == likeness.plain(port.key)):
        return True
    if not port.is_shown:
        return _may_hold(r, port)
    if not port.is_element or len(port.root.times) > 1:
        return True
    is_look = port.role.origin == Origin.INPUT or port.role.outer in ("head", "tail")
    is_short = len(port.parent.value) <= _SHORT if port.parent else True
    return not is_look and (
        r.is_element
        or likeness.is_telling(r)
        or bool(likeness.affinity(r, port))
        or (is_short and port.parent is port.root)
    )


def _may_hold(r: Entry, port: Entry) -> bool:
    """A single value is easily found in an input, a constant or a long vector."""
    worded = bool(likeness.affinity(r, port))
    if port.role.origin <= Origin.INPUT or (
        likeness.is_bare(r) and not (worded or r.is_element and port.is_element)
    ):
        return False
    if port.is_element and port.parent:
        return len(port.parent.value) <= _SHORT and (
            likeness.is_telling(r) or worded or r.is_element
        )
    return likeness.is_telling(r) or worded or not (port.role.temporary or port.family)


def _found(pairs: Pairs, r: Entry, offers: Offers, depth: int = 0) -> float:
    """The share of this value that turns up among the offers, whole or in parts."""
    equals = islice(pairs.equals(r, offers), _MOST_EQUALS)
    if any(
        _may_stand_for(pairs, r, x) and (not pairs.is_used(x) or likeness.is_telling(r))
        for x in equals
    ):
        return 1.0
    return max(
        (_share(pairs, form, offers, depth + 1) for form in r.forms if depth < 2), default=0.0
    )


def _share(pairs: Pairs, form: list[Entry], offers: Offers, depth: int = 0) -> float:
    sample = form[:: max(len(form) // (_SHORT >> 2 * depth or 1), 1)]
    return sum(_found(pairs, part, offers, depth) for part in sample) / len(sample)


def _form(pairs: Pairs, r: Entry, offers: Offers) -> list[Entry] | None:
    """The parts in which the port has a value that it does not have whole."""
    if not pairs.is_result(r) or not r.forms or not offers.top:
        return None
    if r.view and any(
        x.view and x.view.texts("family") == r.view.texts("family") for x in offers.top
    ):
        return r.forms[0]
    shares = [_share(pairs, form, offers) for form in r.forms]
    share = max(shares)
    form = r.forms[shares.index(share)]
    if r.value.kind == "list" and len(r.value.shape) == 1 and len(r.times) < 2:
        return form if share or (offers is pairs.held and r.value.fields()) else None
    telling = likeness.is_telling(r) and not likeness.is_whole(r)
    if not share or (share < 0.5 and not telling):
        return None
    if share == 1 and (form[0] is r.phrase or _has_own_labels(pairs, r)):
        return form
    # One value of the port's that is nearly this one is its partner, right or wrong.
    rivals = (
        x
        for x in offers.top
        if pairs.is_free(x)
        and x.role.origin != Origin.INPUT
        and x.value.shape[0] <= r.value.shape[0] + (share < 1) * 2
    )
    return (
        None
        if any(len(x.value) > 1 and likeness.fits(r, x) and likeness.is_near(r, x) for x in rivals)
        else form
    )


def _has_own_labels(pairs: Pairs, r: Entry) -> bool:
    """Whether its parts are named in the script's code, so that a port may name them otherwise."""
    value = r.value
    if r.role.sorted or value.inherits("table"):
        return False
    if layout.is_frame(value) or len(value.shape) == 2:
        return bool(value.labels(1)) or r.view is not None
    labels = value.labels()
    return (
        bool(labels)
        and "dim" not in value.attributes
        and all(str(x).partition(".")[0] in pairs.r.run.source.code for x in labels or ())
    )
