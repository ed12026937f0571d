"""Tracing one script: what to watch, and its assignments iteration by iteration."""

from collections.abc import Iterator
from typing import NamedTuple

from rparity.checking.sides import Side
from rparity.comparison import Place
from rparity.ledger.entries import Entries
from rparity.ledger.entry import Entry, Origin, Role
from rparity.pairing.likeness import plain
from rparity.runners.options import IGNORE, LAST, STATE, VALUE, Watch
from rparity.runners.outline import Site
from rparity.runners.run import Run, Trace

# Windows grow, so that an early cause is found quickly and a late one in bounded memory.
_FIRST_BUDGET, _GROWTH, _MAX_BUDGET = 20_000, 12, 3_000_000


class Event(NamedTuple):
    order: int
    site: Site
    values: list[float]


Iteration = dict[str, list[Event]]
_RANGES = {":", "seq", "seq_len", "seq_along", "range", "trange", "arange", "enumerate"}
COUNTER = "(the main loop's counter)"


def keys_of(entry: Entry) -> set[str]:
    """The names under which the script built it."""
    return {entry.key} if entry.key else set(entry.role.reads)


class Traced:
    """A script, seen through the variables on which one of its results depends."""

    def __init__(self, side: Side, run: Run, result: Entry, aliases: dict[str, str]) -> None:
        self.side, self.run, self.sites = side, run, run.outline.sites
        self.aliases = aliases
        self.settled: set[str] = set()
        self.flow = Entries(run).flow
        self.names = self.flow.variables.sources(keys_of(result) | {result.root.key})
        start, stop = side.options.lines
        self.chosen = [
            bool(site.function or site.file) or (start or 0) <= site.line <= (stop or site.line)
            for site in self.sites
        ]
        self.main_loops = self._loops_that_write(keys_of(result)) or self._loops_that_write(
            self.names
        )
        self.counters = {self.sites[loop].name for loop in self.main_loops} - {""}
        self.names |= self.counters

    def start(self, *, looped: bool) -> None:
        """A loop is followed only if the other script has one to follow too."""
        self.main_loops = self.main_loops if looped else []
        self.body = [site for loop in self.main_loops for site in self.run.outline.body(loop)]
        self.modes = [self._mode(number, site) for number, site in enumerate(self.sites)]
        self.trace: Trace = self._window(1, _FIRST_BUDGET)

    def _loops_that_write(self, names: set[str]) -> list[int]:
        return [
            number
            for number, site in enumerate(self.sites)
            if site.kind == "loop" and not site.loops and self.chosen[number]
            if any(inner.name in names for inner in self.run.outline.body(number))
        ]

    def _mode(self, number: int, site: Site) -> int:
        if site.kind == "loop":
            return VALUE if number in self.main_loops else IGNORE
        if site.name not in self.names or not self.chosen[number]:
            return IGNORE
        if site.kind == "element" and self.role(site).built != "collected":
            return STATE
        return LAST if site.kind == "append" else VALUE

    def role(self, site: Site) -> Role:
        return self.flow.role(site.variable)

    def named(self, origin: Origin) -> set[str]:
        """The variables of this origin."""
        return {x.name for x in self.sites if x.name and self.role(x).origin == origin}

    def alias(self, name: str) -> str:
        """The name under which the other script's variable of the same meaning is found."""
        return self.aliases.get(name) or plain(name)

    def place(self, site: Site, value: str) -> Place:
        return Place(site.name, value, site.line, site.condition, site.file)

    def _window(self, first: int, budget: int) -> Trace:
        trace = self.side.but(watch=Watch(self.sites, self.modes, first, budget)).run().trace
        assert trace is not None
        return trace

    def iterations(self) -> Iterator[Iteration]:
        """Each pass of the main loop. The script runs again for each window."""
        done, budget = 0, _FIRST_BUDGET
        while True:
            before = done
            for iteration in self._split(self.trace):
                done += 1
                yield iteration
            if self.trace.whole or done == before:
                return
            budget = min(budget * _GROWTH, _MAX_BUDGET)
            self.trace = self._window(done + 1, budget)

    def iteration(self, number: int) -> Iteration:
        return next(self._split(self._window(number, 1)), {})

    def to_the_end(self) -> None:
        """Trace the whole run, but none of its iterations."""
        if not self.trace.whole:
            self.trace = self._window(2**31 - 1, _FIRST_BUDGET)

    def _split(self, trace: Trace) -> Iterator[Iteration]:
        events = trace.events.tolist()
        keys = [self.alias(site.name) for site in self.sites]
        iteration: Iteration | None = None
        main = None
        at = 0
        while at < len(events):
            number, count = int(events[at]), int(events[at + 1])
            values = events[at + 2 : at + 2 + count]
            at += 2 + count
            if number >= len(self.sites):
                continue
            site = self.sites[number]
            # A function that the main loop calls may have a loop of its own that could be main.
            if number in self.main_loops and (main is None or site.function == main.function):
                main = site
                if iteration is not None:
                    yield iteration
                iteration = {}
            if iteration is not None and main and values and site.name in self.names:
                # `for row in table` counts nothing.
                counts = (site.name, site.function) == (main.name, main.function) and count == 1
                key = COUNTER if counts and (main.calls & _RANGES) else keys[number]
                iteration.setdefault(key, []).append(Event(at, site, values))
        if iteration is not None:
            yield iteration
