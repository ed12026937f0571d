"""The pairs that have been proposed so far, and what is still free on each side."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rparity.diff import Uncomparable
from rparity.diff.model import Note
from rparity.ledger.entries import Entries
from rparity.ledger.entry import Entry, Origin
from rparity.ledger.results import Book
from rparity.pairing import likeness
from rparity.pairing.offers import Offers, column_numbers, cut_like
from rparity.pairing.selection import Selection, counts_from_zero
from rparity.runners.observations import NUMBER
from rparity.values.model import Array
from rparity.verdict import Pair

Order = tuple[int, ...]
_END = (2**62,)


class Slot(NamedTuple):
    """A stretch of the port's output."""

    after: Order
    before: Order

    def holds(self, port: Entry) -> bool:
        return port.is_shown and self.after < port.order < self.before


class Pairs:
    def __init__(self, book: Book, r: Entries, port: Entries, selection: Selection) -> None:
        self.book, self.r, self.port, self.selection = book, r, port, selection
        self.results = set(book.results)
        # What is to be matched: results, the parts that replace them, and all else that R shows.
        self.wanted = [*book.results, *(x for x in book.others if x.kind == "shown")]
        self.made: dict[Entry, Pair] = {}
        self.told: set[Entry] = set()
        self.repeats: set[Entry] = set()  # Those whose partner another has too.
        self.doubted: dict[Entry, list[Entry]] = {}  # With their rivals, and last their equal.
        self.used: set[Entry] = set()
        self.begun: set[Entry] = set()  # The port's entries of which some part is used.
        self.shown = Offers(port.shown)
        held = (x for x in (*port.variables, *port.passing) if x.scope != "one call")
        self.held = Offers([*port.written, *column_numbers(book.results, port.variables), *held])
        self._phrases: set[str] = set()
        self._figures: set[str] = set()
        self._tried: dict[tuple[Entry, Entry], Pair | None] = {}
        self._unfiled: list[Pair] = []
        self._by_source: dict[str, list[Pair]] = defaultdict(list)
        self._sources: dict[Entry, set[str]] = {}

    @cached_property
    def in_r(self) -> Offers:
        return Offers([*self.r.shown, *self.r.variables, *self.r.passing])

    @cached_property
    def _given(self) -> Array:
        given = (x.value for x in self.r.variables if x.role.origin <= Origin.INPUT)
        columns = (y for x in given for y in (x.data if x.kind == "list" else [x]) if len(y) > 1)
        return np.concatenate(
            [np.empty(0), *(x.data for x in columns if x.kind in ("integer", "double"))]
        )

    def is_given(self, r: Entry) -> bool:
        """Whether this single value occurs in the data of R's script."""
        return not r.value.is_number or bool((self._given == r.value.data[0]).any())

    def is_result(self, entry: Entry) -> bool:
        if entry in self.results or entry.parent is None:
            return entry in self.results
        return (not entry.family or entry in entry.parent.forms[0]) and self.is_result(entry.parent)

    def tried(self, r: Entry, port: Entry) -> Pair | None:
        """These two under the rules that suit them best, unless they cannot be compared."""
        if (r, port) not in self._tried:
            guessed = r not in self.told and (not r.key or r.key != port.key)
            found = [Pair(r, cut_like(r, port), x, guessed) for x in self.selection.rules(r, port)]
            try:
                best = next((x for x in found if not x.match.difference), None) or min(
                    found, key=lambda x: x.match.difference.count if x.match.difference else -1
                )
                if best.verdict != "differs" and _names_other_elements(r, port):
                    best = replace(best, rules=replace(best.rules, offset=1))
                elif _rounds_further(best):
                    best = replace(best, rules=replace(best.rules, noise=False))
                self._tried[r, port] = best
            except Uncomparable:
                self._tried[r, port] = None
        return self._tried[r, port]

    def agree(self, r: Entry, port: Entry) -> bool:
        pair = self.tried(r, port)
        return pair is not None and pair.verdict != "differs"

    def equals(self, r: Entry, among: Offers) -> Iterator[Entry]:
        rules = self.selection.rules(r, r)[0]
        like = among.like(
            r, rules.relative, rules.absolute, counted=r.role.index or rules.offset > 0
        )
        return (x for x in like if self.agree(r, x))

    def add(self, r: Entry, port: Entry) -> None:
        if pair := self.tried(r, port):
            self.made[r] = pair
            self._unfiled.append(pair)
            self.use(port)

    def doubt(self, r: Entry, rivals: list[Entry]) -> None:
        if pair := self.made.pop(r, None):
            self.doubted[r] = [*rivals, pair.partner]

    def use(self, port: Entry) -> None:
        self.used.add(port)
        self.begun.update(port.lineage())
        if port.parent and port in (port.parent.phrase, *port.parent.other_shapes):
            self.used.add(port.parent)
            self._phrases.update(x.text for x in port.parent.times)
        elif port.value.is_number:
            self._figures.update(x.text for x in port.times)

    def is_spoken_for(self, port: Entry) -> bool:
        """Its printing was matched as a whole, or it is a text of which the numbers were."""
        text = port.times[0].text if port.times else ""
        has_numbers = port.value.kind == "character" and NUMBER.search(str(port.value.data[:1]))
        return bool(text) and (text in self._phrases or bool(has_numbers and text in self._figures))

    def is_used(self, port: Entry) -> bool:
        return not self.used.isdisjoint(port.lineage())

    def is_free(self, port: Entry) -> bool:
        return port not in self.begun and not self.is_used(port)

    def open(self) -> list[Entry]:
        return [x for x in self.wanted if x not in self.made]

    def agreeing(self, among: Iterable[Pair] | None = None) -> list[Pair]:
        """The pairs of results that we proposed ourselves, and that agree."""
        made = self.made.values() if among is None else among
        own = (x for x in made if x.result not in self.told and self.is_result(x.result))
        return [pair for pair in own if pair.verdict != "differs"]

    def made_from(self, name: str) -> list[Pair]:
        """The agreeing pairs whose partners come from this variable of the port's."""
        while self._unfiled:
            for source in self.sources((pair := self._unfiled.pop()).partner):
                self._by_source[source].append(pair)
        return self.agreeing(x for x in self._by_source[name] if self.made.get(x.result) is x)

    def split(self, parts: dict[Entry, list[Entry]]) -> None:
        self.wanted = [x for whole in self.wanted for x in parts.get(whole, [whole])]

    def sources(self, port: Entry) -> set[str]:
        """The names of the port's variables from which this entry was made."""
        root = port.root
        if root not in self._sources:
            self._sources[root] = self.port.flow.variables.sources({root.key, *root.role.reads})
        return self._sources[root]

    def anchors(self) -> list[tuple[Order, Order]]:
        """Where each side shows the values that both show."""
        shown = (x for x in self.made.values() if x.result.is_shown and x.partner.is_shown)
        return sorted(
            (x.result.order, x.partner.order) for x in shown if x.result not in self.repeats
        )


def slot_of(r: Entry, anchors: list[tuple[Order, Order]]) -> Slot:
    """Between the partners of the values that R shows before and after this one."""
    if not r.is_shown:
        return Slot((), ())
    at = bisect_left(anchors, (r.order, ()))
    following = next((port for order, port in anchors[at : at + 2] if order > r.order), _END)
    preceding = anchors[at - 1][1] if at else ()
    return Slot(preceding, following if following > preceding else _END)


def _names_other_elements(r: Entry, port: Entry) -> bool:
    """R's `which.max` and Python's `argmax` give one number only for different elements."""
    finds = r.role.outer.startswith("which") and "-" not in r.role.calls
    return finds and counts_from_zero(port) and r.value.is_number


def _rounds_further(pair: Pair) -> bool:
    """Both scripts call `round`, and the port keeps fewer places than R."""
    places = pair.partner.role.digits
    if not places or "round" not in pair.result.role.calls or Note.ROUNDED not in pair.match.notes:
        return False
    ours = likeness.numbers(pair.result)
    return not np.allclose(ours.round(max(places)), ours, rtol=1e-12, atol=0, equal_nan=True)
