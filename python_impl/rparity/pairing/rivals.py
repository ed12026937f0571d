"""For a result that nothing equals: the value that was meant for it, or else the nearest ones."""

from itertools import islice

from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness, names
from rparity.pairing.likeness import affinity, is_near
from rparity.pairing.offers import family
from rparity.pairing.pairs import Pairs, Slot, slot_of
from rparity.runners.observations import tidy

# One difference decides the verdict, so there is no need to look for thousands.
_MOST_RESULTS, _MOST_OFFERS = 60, 400
_CANDIDATES = 3
_FEW = 4


def find_differences(pairs: Pairs) -> dict[Entry, list[Entry]]:
    """Gives the nearest candidates of those that stay open."""
    results = [x for x in pairs.open() if pairs.is_result(x)][:_MOST_RESULTS]
    offered = (*pairs.shown.top, *pairs.held.top) if results else ()
    # A variable that was matched where the port shows it is no candidate for anything else.
    taken = {x.key for x in pairs.used if x.alias and not x.parent}
    free = [
        x
        for entry in offered
        if entry.is_shown or entry.key not in taken
        for x in _free_parts(pairs, entry)
    ]
    candidates = {r: [found, *rivals] for r, (*rivals, found) in pairs.doubted.items()}
    anchors = pairs.anchors()
    for r in results:
        slot = slot_of(r, anchors)
        if r in pairs.doubted:
            found, *rivals = candidates[r]
            meant = [
                x for x in rivals if pairs.is_free(x) and _is_in_its_stead(pairs, r, found, x, slot)
            ]
        else:
            fitting = (x for x in free if not pairs.is_used(x) and _fits(r, x, slot))
            ranked = sorted(islice(fitting, _MOST_OFFERS), key=lambda x: -_score(pairs, r, x, slot))
            candidates[r] = [x for x in ranked if x.kind != "fixed" or r.kind == "fixed"][
                :_CANDIDATES
            ]
            meant = _named(pairs, r) or [x for x in ranked if _is_meant(pairs, r, x, slot)]
        if meant and not pairs.agree(r, meant[0]):
            pairs.add(r, meant[0])
    return candidates


def _free_parts(pairs: Pairs, entry: Entry) -> list[Entry]:
    if pairs.is_used(entry) or likeness.is_look(entry):
        return []
    parts = [x for x in family(entry) if x not in (entry.phrase, entry.keys, *entry.other_shapes)]
    if entry.role.outer in ("head", "tail"):
        parts = [x for x in parts if not x.is_cell]
    vectors = [x for x in parts if x.is_shown and x.value.kind != "list"]
    parts += [y for x in vectors if x in pairs.begun or len(x.value) <= _FEW for y in x.parts]
    return [x for x in parts if pairs.is_free(x)]


def _fits(r: Entry, port: Entry, slot: Slot) -> bool:
    """A function that returns nothing prints `None`, whatever it was meant to give."""
    return likeness.fits(r, port) or (port.value.kind == "NULL" and slot.holds(port))


def _named(pairs: Pairs, r: Entry) -> list[Entry]:
    """A namesake is meant even where it has another shape."""
    if r.family or not r.key:
        return []
    shown = [x for x in pairs.shown.top if likeness.is_namesake(r, x) and pairs.is_free(x)]
    if r.is_shown and shown:
        return shown
    port = names.namesake(pairs, r) if not r.is_shown or r.alias else None
    if port is None or port.is_model or pairs.is_used(port):
        return []
    is_column = port.parent and not r.parent and not port.parent.is_record
    return [] if is_column else [port]


def _score(pairs: Pairs, r: Entry, port: Entry, slot: Slot) -> float:
    return (
        8 * bool(r.family and port.family)
        + 6 * _are_siblings_paired(pairs, r, port)
        + 4 * slot.holds(port)
        + 3 * bool(affinity(r, port))
        + 3 * (likeness.sort_of(r) == likeness.sort_of(port))
        + 2 * (r.role.draws == port.role.draws)
        + 2 * (r.role.built == port.role.built != "")
        + 2 * likeness.closeness(r, port)
        + (not port.parent)
        + (port.is_shown or port.role.end)
    )


def _are_siblings_paired(pairs: Pairs, r: Entry, port: Entry) -> bool:
    if not (r.parent and port.parent and port.parent in pairs.begun):
        return False
    siblings = map(pairs.made.get, [*r.parent.view_fields, *r.parent.parts[:30]])
    return any(x.partner.parent is port.parent for x in siblings if x)


def _is_in_its_stead(pairs: Pairs, r: Entry, found: Entry, rival: Entry, slot: Slot) -> bool:
    """Whether the rival of a value that was `found` is a faulty version of it."""
    if slot.holds(found) and not found.is_cell:
        return bool(affinity(r, rival))
    if rival.family:
        return True
    if not _fits(r, rival, slot) or (r.is_shown and rival.is_shown and not slot.holds(rival)):
        return False
    is_alike = affinity(r, rival) or is_near(r, rival) or found.root.key in pairs.sources(rival)
    return bool(is_alike or (rival.is_shown and (found.is_shown or not rival.label)))


def _is_meant(pairs: Pairs, r: Entry, port: Entry, slot: Slot) -> bool:
    """Whether to call it a difference, rather than leave the result open."""
    if "fixed" in (r.kind, port.kind):
        return _is_other_branch(pairs, r, port)
    if (r.family and port.family) or r.kind == port.kind == "written":
        return True
    if slot.holds(port) and not port.family:
        is_cell = (
            port.is_element and port.parent is not port.root and port.parent not in pairs.begun
        )
        return not is_cell or is_near(r, port)
    is_forgotten = r.role.built == "accumulated" and port.role.origin == Origin.TYPED
    if port.role.temporary or port.scope == "earlier" or port.role.origin < Origin.PICKED:
        return is_forgotten and port.role.end and not likeness.numbers(port).any()
    return _is_like_vector(r, port) if len(r.value) > 1 else _is_like_scalar(r, port)


def _is_like_vector(r: Entry, port: Entry) -> bool:
    is_final, worded = port.is_shown or port.root.role.end, affinity(r, port)
    if is_near(r, port):
        return bool(is_final or worded or port.role.built)
    if likeness.is_whole(r) != likeness.is_whole(port) or r.role.built != port.role.built:
        return False
    return bool(port.role.index == r.role.index if r.role.built else worded and is_final)


def _is_like_scalar(r: Entry, port: Entry) -> bool:
    evidence = affinity(r, port) or (not port.family and is_near(r, port))
    return (port.is_shown or port.root.role.end) and bool(
        evidence or r.role.built == port.role.built != ""
    )


def _is_other_branch(pairs: Pairs, r: Entry, port: Entry) -> bool:
    """Other words may mean the same. They do not if one script had both texts to choose from."""
    ours, theirs = ({*map(str, entry.value.data)} for entry in (r, port))
    r_choices, port_choices = ({*map(tidy, x.run.outline.chosen)} for x in (pairs.r, pairs.port))
    had_both = theirs <= r_choices | ours or ours <= port_choices | theirs
    return had_both and port.role.origin == Origin.COMPUTED
