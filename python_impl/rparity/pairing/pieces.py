"""Results that the port has only in pieces: `c(lo, hi)` as two numbers, a table as its columns."""

from rparity.diff import layout
from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness
from rparity.pairing.equals import SHORT, admissible
from rparity.pairing.offers import Offers
from rparity.pairing.pairs import Pairs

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
    """A vector that was met element by element is not met by one that has more."""
    wholes = {
        pair.result.parent: pair.partner.parent
        for pair in pairs.agreeing()
        if pair.partner.parent
        and not pair.partner.family
        and (
            pair.result.is_element
            or (
                pair.partner.is_shown
                and pair.result.axis == pair.partner.axis == "column"
                and not pair.partner.label
            )
        )
    }
    for ours, theirs in wholes.items():
        if not (ours and theirs) or len(theirs.parts) <= len(ours.parts):
            continue
        is_selection = theirs.family or (
            has_own_labels(pairs, ours) and not theirs.times[1:] and theirs.value.labels()
        )
        if not is_selection and not all(
            pairs.is_used(x) or pairs.is_spoken_for(x) for x in theirs.parts
        ):
            for part in ours.parts:
                pairs.made.pop(part, None)
            pairs.wanted = [x for x in pairs.wanted if x.parent is not ours]
            pairs.add(ours, theirs)
