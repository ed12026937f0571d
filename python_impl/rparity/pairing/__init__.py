"""Proposes a partner for each of R's results. This is the only place that guesses.

A guess can add a comparison. It cannot take a result out of the ledger: whatever is left without
a partner here stays open in the verdict.
"""

from typing import NamedTuple

from rparity.ledger.entries import Entries
from rparity.ledger.entry import Entry
from rparity.ledger.results import Book
from rparity.pairing import doubts, equals, names, rivals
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
        names.pair_whole(pairs, result, partner)
    names.by_name(pairs)
    equals.by_value(pairs)
    lacking = names.beside_results(pairs)
    doubts.check_order(pairs)
    doubts.check_rivals(pairs)
    candidates = rivals.find_differences(pairs)
    if not selection.settled:
        names.add_namesakes(pairs)
    named = ((x, names.namesake(pairs, x)) for x in book.unchosen if not x.is_model)
    unlike = [x for x, port in named if port and not pairs.agree(x, port)]
    return Proposal(pairs.counted(), candidates, lacking, unlike)
