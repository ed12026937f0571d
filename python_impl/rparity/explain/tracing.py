"""Tracing the scripts: what to watch, and their assignments iteration by iteration."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from rparity.clock import time_left
from rparity.comparison import Place
from rparity.diff import layout
from rparity.explain.reruns import Reruns
from rparity.explain.steps import Chain, Snapshots, Step
from rparity.ledger.entry import Origin, Role
from rparity.pairing.likeness import plain
from rparity.runners.options import IGNORE, LAST, STATE, VALUE, Watch
from rparity.runners.outline import Site
from rparity.runners.run import Trace

# Windows grow, so that an early cause is found quickly and a late one in bounded memory.
_FIRST_BUDGET, _GROWTH, _MAX_BUDGET = 20_000, 12, 3_000_000


class Event(NamedTuple):
    order: int
    site: Site
    values: list[float]


Iteration = dict[str, list[Event]]
_RANGES = {":", "seq", "seq_len", "seq_along", "range", "trange", "arange", "enumerate"}
COUNTER = "(the main loop's counter)"


class Traced:
    """A script, seen through the variables on which one of its steps depends."""

    def __init__(self, chain: Chain, step: Step, aliases: dict[str, str]) -> None:
        self.run, self.flow, self.aliases = chain.run, chain.flow, aliases
        self.sites = self.run.outline.sites
        keys = {step.site.name}
        if step is chain.last or (step.compound and step.statement == chain.last.statement):
            entry = chain.entry
            keys = {entry.key} if entry.key else {entry.root.key, *entry.role.reads} - {""}
            keys |= chain.last.site.guards if entry.root.is_shown else set()
        self.names = self.flow.variables.sources(keys | {step.site.name, *step.site.reads})
        self.names |= self.flow.variables.sources(
            {y for x in step.code if x.kind == "return" for y in x.reads | x.guards}
        )
        # A function may serve other statements first.
        calls = step.compound and not (step.site.loops or step.site.function)
        self.since = step.statement if calls and step.code[-1].function else 0
        self.main_loops = self._loops_that_write(keys) or self._loops_that_write(self.names)
        self.counters = {self.sites[loop].name for loop in self.main_loops} - {""}
        self.names |= self.counters
        self.trace: Trace
        self._roles: dict[str, Role] = {}

    @cached_property
    def body(self) -> list[Site]:
        return [site for loop in self.main_loops for site in self.run.outline.body(loop)]

    def _is_chosen(self, site: Site) -> bool:
        return bool(site.function or site.file) or site.statement >= self.run.plan.first

    def _loops_that_write(self, names: set[str]) -> list[int]:
        outline = self.run.outline
        bodies = defaultdict(list)
        for site in self.sites:
            if site.loops:
                bodies[site.loops[0]].append(site)
        return [
            loop
            for loop, body in bodies.items()
            if self._is_chosen(body[0])
            if any(x.name in names for x in [self.sites[loop], *outline.reach(body)])
        ]

    def watch(self, first: int, budget: int) -> Watch:
        modes = [self._mode(number, site) for number, site in enumerate(self.sites)]
        return Watch(self.sites, modes, first, budget, self.since)

    def _mode(self, number: int, site: Site) -> int:
        if site.kind == "loop":
            return VALUE if number in self.main_loops else IGNORE
        if site.name not in self.names or not self._is_chosen(site):
            return IGNORE
        if site.kind == "element" and self.role(site).built != "collected":
            return STATE
        return LAST if site.kind == "append" else VALUE

    def role(self, site: Site) -> Role:
        if site.variable not in self._roles:
            self._roles[site.variable] = self.flow.role(site.variable)
        return self._roles[site.variable]

    def named(self, origin: Origin) -> set[str]:
        """The variables of this origin."""
        return {x.name for x in self.sites if x.name and self.role(x).origin == origin}

    def alias(self, name: str) -> str:
        """The name under which the other script's variable of the same meaning is found."""
        return self.aliases.get(name) or plain(name)

    def snapshots(self, *, before_loop: bool) -> Snapshots:
        for number, iteration, value in self.trace.snapshots:
            if number < len(self.sites) and not (before_loop and iteration):
                role = self.role(self.sites[number])
                # How a port makes room for what its loop will collect is its own affair.
                unfilled = role.built == "collected" and not (iteration or layout.is_frame(value))
                if not (role.temporary or unfilled):
                    yield self.sites[number], value

    def passes(self) -> Iterator[Iteration]:
        """The iterations in the window that was last traced."""
        events = self.trace.events.tolist()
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


def place(site: Site, value: str) -> Place:
    return Place(site.name, value, site.line, site.condition, site.file)


class Traces:
    """Both scripts, traced window by window. They run again for each."""

    def __init__(self, r: Traced, python: Traced, reruns: Reruns) -> None:
        self.r, self.python, self.reruns = r, python, reruns
        # A loop is followed only if the other script has one to follow too.
        self.looped = bool(r.main_loops and python.main_loops)
        if not self.looped:
            r.main_loops = python.main_loops = []
        self._window(1, _FIRST_BUDGET)

    def _window(self, first: int, budget: int) -> None:
        sides = (self.r, self.python)
        runs = self.reruns.both(*({"watch": side.watch(first, budget)} for side in sides))
        for side, run in zip(sides, runs, strict=True):
            assert run.trace is not None
            side.trace = run.trace

    @property
    def whole(self) -> bool:
        return self.r.trace.whole and self.python.trace.whole

    def _passes(self) -> Iterator[tuple[Iteration, Iteration]]:
        return zip(self.r.passes(), self.python.passes(), strict=False)

    def iterations(self) -> Iterator[tuple[Iteration, Iteration]]:
        done, budget = 0, _FIRST_BUDGET
        while True:
            before = done
            for state in self._passes():
                done += 1
                time_left()
                yield state
            if self.whole or done == before:
                return
            budget = min(budget * _GROWTH, _MAX_BUDGET)
            self._window(done + 1, budget)

    def iteration(self, number: int) -> tuple[Iteration, Iteration]:
        self._window(number, 1)
        return next(self._passes(), ({}, {}))

    def to_the_end(self) -> None:
        """Trace the whole run, but none of its iterations."""
        if not self.whole:
            self._window(2**31 - 1, _FIRST_BUDGET)
