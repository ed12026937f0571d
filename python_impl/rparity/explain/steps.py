"""A run as a chain of assignments, each with the value that it left and the steps that it read."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

from rparity.ledger.entries import Entries
from rparity.ledger.entry import Entry
from rparity.pairing.likeness import plain
from rparity.runners.outline import Site
from rparity.runners.run import Run
from rparity.values import RValue, proxies

Snapshots = Iterable[tuple[Site, RValue]]


@dataclass(eq=False)
class Step:
    """`value` is None if the run did not keep it. `code` is all that ran to make it."""

    site: Site
    value: RValue | None
    code: list[Site]
    needs: list["Step"]
    statement: int
    # It is a loop, a choice or a call of the script's functions, which only a trace looks into.
    compound: bool = False
    order: int = 2**31

    @cached_property
    def view(self) -> RValue | None:
        is_list = self.value is not None and self.value.kind == "list"
        return proxies.view_of(self.value, shown=False) if self.value and is_list else None

    @cached_property
    def is_model(self) -> bool:
        if self.value is None or self.value.inherits("data.frame"):
            return False
        return self.view is not None or proxies.is_model(self.value)

    @property
    def shape(self) -> tuple[int, ...]:
        return (0,) if self.value is None else self.value.shape


def behind(start: Step, follows: Callable[[Step], bool]) -> list[Step]:
    """The step, and those that lead to it by way of steps that are followed, earliest first."""
    found, seen = [start], {start}
    for step in found:
        new = [x for x in step.needs if x not in seen]
        seen.update(new)
        found += filter(follows, new)
    return sorted(found, key=lambda step: step.order)


@dataclass
class Chain:
    """The steps of one run. `last` is the one that made `entry`, or showed or wrote it."""

    run: Run
    entry: Entry
    snapshots: Snapshots = ()
    since: int = 0  # The first statement in which functions were traced.
    steps: list[Step] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.entries = Entries(self.run)
        self.flow = self.entries.flow
        self._latest: dict[str, Step] = {}
        self._taken: dict[Site, list[tuple[int, RValue]]] = defaultdict(list)
        for order, (site, value) in enumerate(self.snapshots):
            self._taken[site].append((order, value))
        self._own: dict[str, list[Step]] = defaultdict(list)
        self._output: Step | None = None
        self._where = self._place_of(self.entry.root)
        self._once = {x.partition("().")[0] for x in self.run.exact if "()." in x}
        for statement, sites in sorted(self.flow.statements.items()):
            for block in self._blocks(sites):
                self._add(block, statement)
        self._give_values()
        self.last = self._held() or self._output or self.steps[-1]

    @cached_property
    def named(self) -> dict[str, list[Step]]:
        found = defaultdict(list)
        for step in self.steps:
            found[plain(step.site.name)].append(step)
        return found

    def _blocks(self, sites: list[Site]) -> Iterator[list[Site]]:
        """A statement is one block. A function that ran once, as `main` does, is laid out."""
        plainly = not any(x.loops or x.guards for x in sites)
        for name in sorted(self._once.intersection(sites[0].calls)) if plainly else ():
            self._once.discard(name)
            body = [self._called(x, sites[0]) for x in self.run.outline.functions.get(name, ())]
            for _, block in groupby(body, lambda x: x.loops[:1] or x.line):
                yield from self._blocks([*block])
            returned = {x for site in body if site.kind == "return" for x in site.reads}
            sites = [_reading(x, returned, instead_of=name) for x in sites]
        yield sites

    def _called(self, site: Site, caller: Site) -> Site:
        given = not site.reads.isdisjoint(self.run.outline.parameters)
        return site._replace(guards=site.guards | caller.reads) if given else site

    def _add(self, block: list[Site], statement: int) -> None:
        code = self.run.outline.reach(block)
        inner = self._traced(code[len(block) :], statement)
        writes = defaultdict(list)
        for site in code:
            if site.name and site.kind != "parameter" and site.scope in ("", block[0].function):
                writes[site.variable].append(site)
        compound = len(code) > len(block) or any(x.loops or x.condition for x in block)
        if statement == self._where[0] and (above := [x for x in code if x.line <= self._where[1]]):
            site = max(above, key=lambda x: x.line)
            if not self._output or self._output.site.line < site.line:
                self._output = self._shown(site, code if compound else [], inner, statement)
        made = []
        for sites in writes.values():
            taken = [x for x in sites if self._taken.get(x) and not x.loops]
            site = (taken or sites)[-1]
            ran = code if compound else sites
            needs = self._read(ran, *[site.name] * (compound or site.kind != "assign")) + inner
            value = self._taken.pop(site)[-1][1] if taken else None
            made.append(self._kept(Step(site, value, ran, needs, statement, compound)))
        for step in made:
            self._latest[step.site.name] = step
            self._own[step.site.variable].append(step)
        if not writes and block[0].facts.outer == "fit":
            self._fit(block[0], statement)

    def _kept(self, step: Step) -> Step:
        step.order = len(self.steps)
        self.steps.append(step)
        return step

    def _read(self, sites: list[Site], *more: str) -> list[Step]:
        names = sorted({*more, *(x for site in sites for x in site.reads | site.guards)})
        return [self._latest[x] for x in names if x in self._latest]

    def _traced(self, sites: list[Site], statement: int) -> list[Step]:
        """The steps that a trace saw inside the functions that a statement calls."""
        if statement < self.since:
            return []
        taken = {order: (x, value) for x in sites for order, value in self._taken.pop(x, ())}
        found = []
        for _, (site, value) in sorted(taken.items()):
            code = self.run.outline.reach([site])
            found.append(self._kept(Step(site, value, code, self._read(code), statement)))
            self._latest[site.name] = found[-1]
        return found

    def _fit(self, site: Site, statement: int) -> None:
        """`model.fit(X, y)` changes the model, although it assigns nothing."""
        needs = self._read([site])
        for name in (x.site.name for x in needs):
            final = self.run.exact.get(self._latest[name].site.variable)
            if final is not None and Step(site, final, [], [], 0).is_model:
                named = site._replace(name=name, scope=self._latest[name].site.scope)
                self._latest[name] = self._kept(Step(named, None, [site], needs, statement))
                self._own[named.variable].append(self._latest[name])

    def _give_values(self) -> None:
        for variable, steps in self._own.items():
            if variable in self.run.exact:
                steps[-1].value = self.run.exact[variable]
        before = {
            (name, later.statement): step
            for name, steps in self._own.items()
            for step, later in pairwise(steps)
        }
        for seen in self.run.observations:
            if seen.kind == "held" and (seen.name, seen.statement) in before:
                before[seen.name, seen.statement].value = seen.value

    def _place_of(self, root: Entry) -> tuple[int, int]:
        """The statement and the line that show or write it."""
        if root.kind == "held" and root.key:
            return -1, 0
        shown = (x for x in self.entries.shown if x.order == root.order) if root.is_shown else ()
        if entry := next(iter(shown), None):
            return self.entries.first[entry].statement, root.line
        sites = self.run.outline.sites
        writers = [x for x in sites if any(y.startswith(("write", "to_", "dump")) for y in x.calls)]
        site = next((x for x in sites if x.line == root.line), (writers or sites)[-1])
        callers = (
            number
            for number, own in self.flow.statements.items()
            if site in self.run.outline.reach(own)
        )
        return next(callers, site.statement), site.line

    def _shown(self, site: Site, around: list[Site], inner: list[Step], statement: int) -> Step:
        role = self.entry.root.role
        if role.reads or role.calls:
            own = site.facts._replace(reads=role.reads, calls=role.calls, outer=role.outer)
            site = site._replace(facts=own)
        code = [site := site._replace(name=self.entry.root.name), *around]
        needs = self._read(code) + inner
        return Step(site, self.entry.root.value, code, needs, statement, bool(around))

    def _held(self) -> Step | None:
        root = self.entry.root
        steps = self.named.get(plain(root.key), []) if root.kind == "held" and root.key else []
        own = [x for x in steps if x.site.line == root.line or x.value is root.value]
        return next(reversed(own or steps), None)


def _reading(site: Site, names: set[str], instead_of: str) -> Site:
    facts = site.facts._replace(reads=site.reads | names, calls=site.calls - {instead_of})
    return site._replace(facts=facts)
