"""For a result that nothing equals: the value that was meant for it, or else the nearest ones."""

from bisect import bisect_left
from itertools import islice

from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness, names
from rparity.pairing.likeness import plain
from rparity.pairing.offers import family
from rparity.pairing.pairs import Pairs

# One difference decides the verdict, so there is no need to look for thousands.
_MOST_RESULTS, _MOST_OFFERS = 60, 400
_CANDIDATES = 3
_Slot = tuple[tuple[int, ...], tuple[int, ...]]


def find_differences(pairs: Pairs) -> dict[Entry, list[Entry]]:
    results = [x for x in pairs.open() if pairs.is_result(x)]
    if not results:
        return {}
    anchors = sorted(
        (r.order, pair.partner.order)
        for r, pair in pairs.made.items()
        if r.is_shown and pair.partner.is_shown and r not in pairs.repeats
    )
    free = [x for entry in (*pairs.shown.top, *pairs.held.top) for x in _free_parts(pairs, entry)]
    candidates = dict(pairs.doubted)
    for r in results[:_MOST_RESULTS]:
        slot = _slot(r, anchors)
        if r in pairs.doubted:
            *rivals, found = pairs.doubted[r]
            made_of_it = (x for x in rivals if found.root.key in x.role.reads and _is_in(x, slot))
            partner = next(
                (x for x in made_of_it if pairs.is_free(x) and likeness.fits(r, x)), None
            )
        else:
            fitting = (x for x in free if not pairs.is_used(x) and likeness.fits(r, x))
            ranked = sorted(islice(fitting, _MOST_OFFERS), key=lambda x: -_score(pairs, r, x, slot))
            candidates[r] = ranked[:_CANDIDATES]
            partner = _named(pairs, r) or next(
                (x for x in ranked if _is_meant(pairs, r, x, slot)), None
            )
        if partner and not pairs.agree(r, partner):
            pairs.add(r, partner)
    return candidates


def _free_parts(pairs: Pairs, entry: Entry) -> list[Entry]:
    if pairs.is_used(entry) or (entry.role.origin == Origin.INPUT and len(entry.value) > 1):
        return []
    parts = [x for x in family(entry) if not (x.parent and x.parent.phrase is x)]
    short = [
        x
        for x in parts
        if x.is_shown and x.value.kind != "list" and (x in pairs.begun or len(x.value) <= 4)
    ]
    return [x for x in (*parts, *(y for x in short for y in x.parts)) if pairs.is_free(x)]


def _slot(r: Entry, anchors: list[tuple[tuple[int, ...], tuple[int, ...]]]) -> _Slot:
    """Between the partners of the values that R shows before and after this one."""
    at = bisect_left(anchors, (r.order, ()))
    low, high = anchors[at - 1][1] if at else (), anchors[at][1] if at < len(anchors) else (2**62,)
    return (low, high if high > low else (2**62,)) if r.is_shown else ((), ())


def _is_in(port: Entry, slot: _Slot) -> bool:
    return port.is_shown and slot[0] < port.order < slot[1]


def _named(pairs: Pairs, r: Entry) -> Entry | None:
    """A namesake is meant even where it has another shape."""
    if r.family or not r.key:
        return None
    shown = [x for x in pairs.shown.top if plain(x.key) == plain(r.key) and pairs.is_free(x)]
    if r.is_shown and shown:
        return shown[0]
    port = names.namesake(pairs, r) if not r.is_shown or r.alias else None
    return (
        port
        if port and not port.is_model and not pairs.is_used(port) and (not port.parent or r.parent)
        else None
    )


def _score(pairs: Pairs, r: Entry, port: Entry, slot: _Slot) -> float:
    parent = (
        r.parent
        and port.parent
        and any(
            x.partner.parent is port.parent for x in map(pairs.made.get, r.parent.parts[:30]) if x
        )
    )
    return (
        8 * bool(r.family and port.family)
        + 6 * bool(parent)
        + 4 * _is_in(port, slot)
        + 3 * bool(likeness.affinity(r, port))
        + 3 * (likeness.sort_of(r) == likeness.sort_of(port))
        + 2 * (r.role.draws == port.role.draws)
        + 2 * (r.role.built == port.role.built != "")
        + 2 * likeness.closeness(r, port)
        + (not port.parent)
        + (port.is_shown or port.role.end)
    )


def _is_meant(pairs: Pairs, r: Entry, port: Entry, slot: _Slot) -> bool:
    """Whether to call it a difference, rather than leave the result open."""
    if "fixed" in (r.kind, port.kind):
        return _is_other_branch(pairs, r, port)
    if r.family and port.family or r.kind == port.kind == "written":
        return True
    if _is_in(port, slot) and not port.family:
        return (
            not port.is_element
            or port.parent in pairs.begun
            or likeness.is_near(r, port)
            or port.parent is port.root
        )
    forgotten = r.role.built == "accumulated" and port.role.origin == Origin.TYPED
    if (
        (port.role.origin < Origin.PICKED and not forgotten)
        or port.role.temporary
        or port.scope == "earlier"
    ):
        return False
    worded, near = likeness.affinity(r, port), likeness.is_near(r, port)
    final = port.is_shown or port.root.role.end
    if len(r.value) > 1:
        alike = likeness.is_whole(r) == likeness.is_whole(port) and r.role.built == port.role.built
        return bool(
            near
            and (final or worded or port.role.built)
            or alike
            and (worded and final or r.role.built and port.role.index == r.role.index)
        )
    return bool(
        final
        and (near or worded)
        and (not port.family or worded)
        or final
        and r.role.built == port.role.built != ""
    )


def _is_other_branch(pairs: Pairs, r: Entry, port: Entry) -> bool:
    """Other words may mean the same. They do not if one script had both texts to choose from."""
    if port.role.origin != Origin.COMPUTED:
        return False
    ours, theirs = ({str(x) for x in entry.value.data} for entry in (r, port))
    choices = [
        {" ".join(x.split()) for x in side.run.outline.chosen} for side in (pairs.r, pairs.port)
    ]
    return ours == theirs or bool(theirs <= choices[0] | ours) or ours <= choices[1] | theirs
