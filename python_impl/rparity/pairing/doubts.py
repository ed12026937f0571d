"""An equal value is no match while the port shows, or ends in, a rival that matches nothing."""

from collections.abc import Iterator
from itertools import islice

from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness
from rparity.pairing.equals import ROUGH
from rparity.pairing.likeness import affinity
from rparity.pairing.others import is_in_r
from rparity.pairing.pairs import Pairs, Slot, slot_of
from rparity.verdict import Pair

_FEW = 4
_MOST_RIVALS = 200


def check_pieces(pairs: Pairs) -> None:
    """Where the port shows some pieces of a variable, that variable cannot make up the rest."""
    for pair in pairs.agreeing():
        r, port = pair.result, pair.partner
        if r.is_shown and r.parent and (r.axis or r.is_element) and not port.is_shown:
            siblings = (x.partner for x in map(pairs.made.get, r.parent.parts + r.parent.rows) if x)
            cuts = (x for x in siblings if x.is_shown and port.root.key in x.role.reads)
            if cut := next(cuts, None):
                pairs.doubt(r, [cut])


def check_rivals(pairs: Pairs) -> None:
    shown = (x for x in pairs.port.shown if not pairs.is_spoken_for(x))
    loose = [*islice((x for entry in shown for x in _unmatched(pairs, entry)), _MOST_RIVALS)]
    # What R only ends in does not excuse the port for showing it in the place of something else.
    for_shown = {pair.partner for r, pair in pairs.made.items() if r.is_shown}
    echoes = [x for x in pairs.port.shown if x in pairs.used and x not in for_shown][:_MOST_RIVALS]
    files = [x for x in pairs.port.written if pairs.is_free(x)]
    ends = [x for x in pairs.held.top if _is_loose_end(pairs, x)][:_MOST_RIVALS]
    anchors = pairs.anchors()
    for pair in pairs.agreeing() if loose or ends or echoes or files else ():
        slot = slot_of(pair.result, anchors)
        if _is_shown_as_such(pairs, pair):
            rivals = [x for x in loose if _stands_as_well(pair, x, slot)]
        else:
            rivals = [x for x in loose if _outranks(pairs, pair, x, slot)]
            replacing = (x for x in ends if _replaces(pairs, pair, x)) if _may_be_step(pair) else ()
            rivals += [x for x in replacing if not pairs.agree(pair.result, x)]
            if pair.result.is_shown and not (pair.partner.is_shown or pair.result.family):
                rivals += [x for x in echoes if slot.holds(x) and likeness.fits(pair.result, x)]
        if pair.result.kind == "written" != pair.partner.kind:
            rivals += [x for x in files if likeness.fits(pair.result.root, x)]
        if rivals:
            pairs.doubt(pair.result, rivals)


def _unmatched(pairs: Pairs, port: Entry) -> Iterator[Entry]:
    """What the port shows and nothing of R's accounts for, but for labels and looks at inputs."""
    is_label = port.kind == "fixed" and port.role.origin != Origin.COMPUTED
    if pairs.is_used(port) or is_label:
        return
    if likeness.is_look(port):
        yield from [port] * bool(port.label or not port.role.calls)
        return
    if port not in pairs.begun:
        yield port
    elif port.role.outer in ("head", "tail"):
        return
    if port.is_model or port in pairs.begun or len(port.value) <= _FEW:
        for part in port.parts:
            yield from _unmatched(pairs, part)


def _is_loose_end(pairs: Pairs, port: Entry) -> bool:
    role = port.role
    is_end = port.scope == "final" and role.end and role.origin == Origin.COMPUTED
    return is_end and not role.temporary and pairs.is_free(port)


def _is_shown_as_such(pairs: Pairs, pair: Pair) -> bool:
    """Not as a cell of something else, and not for the sake of another result."""
    r, port = pair.result, pair.partner
    return port.is_shown and (r.is_element or not port.is_cell) and r not in pairs.repeats


def _stands_as_well(pair: Pair, rival: Entry, slot: Slot) -> bool:
    """It has the better label or, for a value as common as 3, just as good a place."""
    r, port = pair.result, pair.partner
    if likeness.is_look(rival) and not rival.label:
        return False
    if rival.parent or r.kind == "fixed" or affinity(r, port) or not likeness.is_alike(r, rival):
        return False
    is_common = not likeness.is_telling(r) or pair.match.gap > ROUGH
    return is_common and (bool(affinity(r, rival)) or (slot.holds(rival) and not rival.label))


def _outranks(pairs: Pairs, pair: Pair, rival: Entry, slot: Slot) -> bool:
    """What the port shows outranks what it holds."""
    r, port = pair.result, pair.partner
    if (
        rival.is_cell
        and not r.is_element
        and (port.is_shown or (rival.label and not affinity(r, rival)))
    ):
        return False  # Of a table, R may want just a part.
    if likeness.is_look(rival):
        return r.is_shown and (_has_its_label(pair, rival) or _is_shown_instead(port, rival, slot))
    if r in pairs.repeats and rival.value.kind == "NULL":
        return True
    if rival.family:  # A model shows more than was asked, so only another model's field counts.
        return rival.key in (r.key, port.key) and r.is_shown and rival.root not in pairs.begun
    if r.family and port.family:
        is_instead = r.is_shown and _is_shown_instead(port, rival, slot)
        return is_instead or (likeness.fits(r, rival) and not is_in_r(pairs, rival))
    if not r.is_shown:
        return not (likeness.is_namesake(r, port) or port.role.end) and _is_version_of(r, rival)
    if not rival.parent and _has_its_label(pair, rival):
        return True
    is_made_of_it = len(r.value) > 1 and port.root.key in rival.role.reads
    may_mean_it = not rival.label or (not port.is_shown and affinity(port, rival) > 0)
    is_in_its_place = (
        slot.holds(rival) and may_mean_it and rival.kind == "shown" and not port.is_cell
    )
    return likeness.fits(r, rival) or (not rival.parent and (is_made_of_it or is_in_its_place))


def _is_shown_instead(held: Entry, rival: Entry, slot: Slot) -> bool:
    """The port makes the value, and then shows another variable in its place."""
    if held.is_shown or (held.family and not held.root.role.end):
        return False
    is_variable = rival.kind == "shown" and not (rival.parent or rival.role.calls)
    return is_variable and rival.line > held.line and slot.holds(rival)


def _has_its_label(pair: Pair, rival: Entry) -> bool:
    held = set() if pair.partner.is_shown else likeness.names(pair.partner)
    return likeness.plain(rival.label) in likeness.names(pair.result) | held


def _may_be_step(pair: Pair) -> bool:
    port = pair.partner
    is_named = likeness.is_namesake(pair.result, port) and port.scope == "final"
    return not (port.is_shown or port.family or is_named)


def _replaces(pairs: Pairs, pair: Pair, end: Entry) -> bool:
    """Whether the port ends in another value like it, of which the equal is only a step."""
    r, port = pair.result, pair.partner
    if end.role.draws != r.role.draws and end.role.draws != port.role.draws:
        return False
    if port.scope == "earlier" and end.key == port.root.key:
        return likeness.fits(r, end)
    if r.role.built and end.role.built == r.role.built != port.role.built and port.role.end:
        return likeness.is_alike(r, end)
    return port.root.key in pairs.sources(end) and _is_version_of(r, end)


def _is_version_of(r: Entry, port: Entry) -> bool:
    if not likeness.fits(r, port) or likeness.is_whole(r) != likeness.is_whole(port):
        return False
    return bool(affinity(r, port)) or likeness.is_near(r, port) or _holds_positions(r, port)


def _holds_positions(r: Entry, port: Entry) -> bool:
    ours, theirs = ({*likeness.numbers(x).tolist()} for x in (r, port))
    return r.role.index and len(ours) > 2 and {x - 1 for x in ours} == theirs
