"""Results that the port has only in pieces: `c(lo, hi)` as two numbers, a table as its columns."""

from rparity.diff import layout
from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness
from rparity.pairing.equals import SHORT, admissible
from rparity.pairing.offers import Offers
from rparity.pairing.pairs import Pairs
from rparity.verdict import Pair

_DEPTH = 2


def split_models(pairs: Pairs) -> None:
    """Across languages, only their views can be compared."""
    if not pairs.port.in_r:
        pairs.split({x: x.forms[0] for x in pairs.open() if x.is_model and x.view})


def split_open(pairs: Pairs, offers: Offers) -> bool:
    """Replace each open result by the parts in which it turns up among these. Says if any did."""
    wholes = (x for x in pairs.open() if offers.top and x.forms and pairs.is_result(x))
    parts = {x: form for x in wholes if (form := _form(pairs, x, offers))}
    pairs.split(parts)
    return bool(parts)


def _form(pairs: Pairs, r: Entry, offers: Offers) -> list[Entry] | None:
    if r.view and any(
        x.view and x.view.texts("family") == r.view.texts("family") for x in offers.top
    ):
        return r.forms[0]
    share, form = max(((_share(pairs, x, offers), x) for x in r.forms), key=lambda x: x[0])
    if r.is_record:
        return form if share or (offers is pairs.held and r.value.fields()) else None
    if share < (1e-9 if likeness.is_telling(r) and not likeness.is_whole(r) else 0.5):
        return None
    if share == 1 and (form[0] is r.phrase or has_own_labels(pairs, r)):
        return form
    # One value of the port's that is nearly this one is its partner, right or wrong.
    longest = r.value.shape[0] + 2 * (share < 1)
    free = (x for x in offers.top if 1 < x.value.shape[0] <= longest and pairs.is_free(x))
    near = (x for x in free if x.role.origin != Origin.INPUT and likeness.fits(r, x))
    return None if any(likeness.is_near(r, x) for x in near) else form


def _share(pairs: Pairs, form: list[Entry], offers: Offers, depth: int = 1) -> float:
    """How much of these parts turns up among the offers, going by a sample."""
    sample = form[:: max(len(form) * depth**2 // SHORT, 1)]
    return sum(_found(pairs, part, offers, depth) for part in sample) / len(sample)


def _found(pairs: Pairs, r: Entry, offers: Offers, depth: int) -> float:
    if any(not pairs.is_used(x) or likeness.is_telling(r) for x in admissible(pairs, r, offers)):
        return 1.0
    return max(
        (_share(pairs, x, offers, depth + 1) for x in r.forms if depth < _DEPTH), default=0.0
    )


def has_own_labels(pairs: Pairs, r: Entry) -> bool:
    """Whether the script's code names its parts, so that a port may name them otherwise."""
    value = r.value
    if r.role.sorted or value.inherits("table"):
        return False
    if layout.is_frame(value) or len(value.shape) == 2:
        return bool(value.labels(1))
    labels = value.labels() if "dim" not in value.attributes and not r.parent else None
    code = pairs.r.run.source.code
    return bool(labels) and all(f"{x}".partition(".")[0] in code for x in labels or ())


def refuse_longer(pairs: Pairs) -> None:
    """A vector that was met piece by piece is not met by one that has more, or other keys."""
    wholes = dict(filter(None, (_wholes(pairs, pair) for pair in pairs.agreeing())))
    for ours, theirs in wholes.items():
        labelled = len(theirs.times) < 2 and bool(theirs.value.labels())
        if theirs.family or (labelled and (ours.family or has_own_labels(pairs, ours))):
            continue  # R may want just these.
        leftover = not all(pairs.is_used(x) or pairs.is_spoken_for(x) for x in theirs.parts)
        if (leftover and len(theirs.parts) > len(ours.parts)) or (labelled and ours.value.labels()):
            for part in ours.parts:
                pairs.made.pop(part, None)
            pairs.wanted = [x for x in pairs.wanted if x.parent is not ours]
            pairs.add(ours, theirs)


def _wholes(pairs: Pairs, pair: Pair) -> tuple[Entry, Entry] | None:
    """The two sequences, if this pair is of one piece of each."""
    r, port = pair.result, pair.partner
    if not port.parent or port.family or port in port.parent.other_shapes:
        return None
    if r.parent is None:
        # A loop that showed one value has shown a sequence of one.
        in_loop = r.is_shown and r.line in pairs.r.flow.variables.looping
        return (r, port.parent) if in_loop and len(port.parent.times) > 1 else None
    are_columns = r.axis == port.axis == "column" and port.is_shown and not port.label
    return (r.parent, port.parent) if r.is_element or are_columns else None
