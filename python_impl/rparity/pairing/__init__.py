"""Proposes a partner for each of R's results. This is the only place that guesses.

A guess can add a comparison. It cannot take a result out of the ledger: whatever is left without
a partner here stays open in the verdict.
"""

from typing import NamedTuple

from rparity.ledger.entries import Entries
from rparity.ledger.entry import Entry
from rparity.ledger.results import Book
from rparity.pairing import doubts, equals, names, order, others, pieces, rivals
from rparity.pairing.pairs import Pairs
from rparity.pairing.selection import Selection
from rparity.verdict import Pair


class Proposal(NamedTuple):
    pairs: list[Pair]
    # For a result without a partner, what comes nearest.
    candidates: dict[Entry, list[Entry]]
    # What R's models and tests have beyond their results, and the port's do not.
    lacking: list[Entry]
    # Results that the user did not choose, and whose namesakes differ.
    unlike: list[Entry]


def propose(
    book: Book, told: dict[Entry, Entry], r: Entries, port: Entries, selection: Selection
) -> Proposal:
    """`told` are the partners that the user named."""
    pairs = Pairs(book, r, port, selection)
    for result, partner in told.items():
        names.as_told(pairs, result, partner)
    _find_equals(pairs)
    lacking = others.add_model_fields(pairs)

    pieces.refuse_longer(pairs)
    order.check_order(pairs)
    doubts.check_rivals(pairs)
    doubts.check_pieces(pairs)
    candidates = rivals.find_differences(pairs)

    if not (selection.settled or book.unchosen):
        others.add_mislabelled_fields(pairs, lacking)
        others.add_fields_shown_along(pairs, lacking)
        others.add_counters(pairs)
        others.add_namesakes(pairs)
        others.add_overwritten(pairs)
        others.add_unchosen_text(pairs)
    rest = (x for x in book.unchosen if x not in pairs.made and not x.is_model)
    named = ((x, names.namesake(pairs, x)) for x in rest)
    unlike = [x for x, namesake in named if namesake and not pairs.agree(x, namesake)]
    return Proposal(
        _worth_listing(pairs), candidates, [x for x in lacking if x not in pairs.made], unlike
    )


def _find_equals(pairs: Pairs) -> None:
    names.by_name(pairs)
    names.by_label(pairs)
    for pair in [*pairs.made.values()] if pairs.port.shown else ():
        # The port may well print a variable that R only ends in.
        copies = () if pair.partner.is_shown else pairs.equals(pair.result, pairs.shown)
        if copy := next((x for x in copies if not x.parent), None):
            pairs.use(copy)
    pieces.split_models(pairs)
    for offers in (pairs.shown, pairs.held):
        equals.in_order(pairs, offers)
        while pieces.split_open(pairs, offers):
            pieces.split_models(pairs)
            names.by_name(pairs)
            equals.in_order(pairs, offers)


def _worth_listing(pairs: Pairs) -> list[Pair]:
    """Agreement on an input or a passing step is no evidence. A difference always counts."""
    places = {entry: place for place, entry in enumerate(pairs.book.results)}
    listed = [
        pair
        for r, pair in pairs.made.items()
        if not places.keys().isdisjoint(r.lineage())
        or pair.verdict == "differs"
        or (r.role.built and not r.is_shown)
    ]
    return sorted(listed, key=lambda x: (places.get(x.result.root, len(places)), x.result.order))
