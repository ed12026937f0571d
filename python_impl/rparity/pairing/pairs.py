"""The pairs that have been proposed so far, and what is still free on each side."""

from collections.abc import Iterator
from functools import cached_property

from rparity.diff import Uncomparable
from rparity.ledger.entries import Entries
from rparity.ledger.entry import Entry
from rparity.ledger.results import Book
from rparity.pairing.offers import Offers, column_numbers, cut_like
from rparity.pairing.selection import Selection
from rparity.verdict import Pair


class Pairs:
    def __init__(self, book: Book, r: Entries, port: Entries, selection: Selection) -> None:
        self.book, self.r, self.port, self.selection = book, r, port, selection
        self.results = set(book.results)
        # What is to be matched: results, the parts that replace them, and all else that R shows.
        self.wanted = [*book.results, *(x for x in book.others if x.kind == "shown")]
        self.made: dict[Entry, Pair] = {}
        self.told: set[Entry] = set()
        self.doubted: dict[Entry, list[Entry]] = {}
        self.repeats: set[Entry] = set()  # Results whose partner another has too.
        self.in_one_language = port.in_r
        self.used: set[Entry] = set()
        self.begun: set[Entry] = set()  # The port's entries of which some part is used.
        self.shown = Offers(port.shown)
        callers = (x for x in (*port.variables, *port.passing) if x.scope != "one call")
        self.held = Offers([*port.written, *column_numbers(book.results, port.variables), *callers])
        self._tried: dict[tuple[Entry, Entry], Pair | None] = {}
        self._sources: dict[Entry, set[str]] = {}

    @cached_property
    def in_r(self) -> Offers:
        return Offers([*self.r.shown, *self.r.variables, *self.r.passing])

    def is_result(self, entry: Entry) -> bool:
        required = (
            entry.parent.view.texts("required") or ()
            if entry.family and entry.parent and entry.parent.view
            else None
        )
        if required is not None and entry.key not in required:
            return entry in self.results
        return entry in self.results or bool(entry.parent and self.is_result(entry.parent))

    def tried(self, r: Entry, port: Entry) -> Pair | None:
        """These two under the rules that suit them best, unless they cannot be compared."""
        if (r, port) not in self._tried:
            guessed = not r.key or r.key != port.key
            found = [Pair(r, cut_like(r, port), x, guessed) for x in self.selection.rules(r, port)]
            try:
                self._tried[r, port] = min(found, key=_how_far)
            except Uncomparable:
                self._tried[r, port] = None
        return self._tried[r, port]

    def agree(self, r: Entry, port: Entry) -> bool:
        pair = self.tried(r, port)
        return pair is not None and pair.verdict != "differs"

    def equals(self, r: Entry, among: Offers) -> Iterator[Entry]:
        rules = self.selection.rules(r, r)[0]
        counted = r.role.index or bool(rules.offset)
        return (
            x for x in among.like(r, rules.relative, rules.absolute, counted) if self.agree(r, x)
        )

    def add(self, r: Entry, port: Entry) -> None:
        if pair := self.tried(r, port):
            self.made[r] = pair
            self.use(port)

    def doubt(self, r: Entry, candidates: list[Entry]) -> None:
        self.made.pop(r, None)
        self.doubted[r] = candidates

    def sources(self, port: Entry) -> set[str]:
        """The names of the port's variables from which this entry was made."""
        root = port.root
        if root not in self._sources:
            self._sources[root] = self.port.flow.variables.sources({root.key, *root.role.reads})
        return self._sources[root]

    def use(self, port: Entry) -> None:
        self.used.add(port)
        self.begun.update(port.lineage())

    def is_used(self, port: Entry) -> bool:
        return not self.used.isdisjoint(port.lineage())

    def is_free(self, port: Entry) -> bool:
        return port not in self.begun and not self.is_used(port)

    def open(self) -> list[Entry]:
        return [x for x in self.wanted if x not in self.made]

    def split(self, parts: dict[Entry, list[Entry]]) -> None:
        self.wanted = [x for whole in self.wanted for x in parts.get(whole, [whole])]

    def counted(self) -> list[Pair]:
        """Agreement on what is no result is no evidence, though a difference there counts."""
        order = {entry: place for place, entry in enumerate(self.book.results)}
        pairs = [
            x
            for x in self.made.values()
            if x.result.root in order
            or self.is_result(x.result)
            or x.verdict == "differs"
            or x.result in self.told
            or (x.result.role.built and not x.result.role.temporary)
        ]
        return sorted(
            pairs, key=lambda pair: (order.get(pair.result.root, len(order)), pair.result.order)
        )


def _how_far(pair: Pair) -> int:
    difference = pair.first_difference
    return difference.count if difference else -1
