"""Which value is made from which. Each statement that sets a variable gives it a new version."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

from rparity.ledger.entry import Origin, Role
from rparity.ledger.variables import Variables
from rparity.ledger.vocabulary import GROUPERS, HANDS_ON, KEEP_ROWS, ORIGINS, PLOTS, SORTERS
from rparity.runners.outline import FIELD, Facts, Names, Outline, Site
from rparity.runners.run import Plan

Version = tuple[str, int]
LAST = 2**31


class Flow:
    def __init__(self, outline: Outline, language: str, ran: set[int]) -> None:
        self.in_r = language == "R"
        self.origins = {x: y for x, y in ORIGINS[language].items() if x not in outline.functions}
        self.outline = outline
        self.variables = Variables(outline)
        # What is read back from a file that the script wrote is no input.
        writers = (
            x.facts for x in outline.sites if x.facts.outer.startswith(("write", "save", "fwrite"))
        )
        self._written_to = {
            name for x in writers for name in x.reads | {y for y in x.texts if "." in y}
        }
        self.statements: dict[int, list[Site]] = defaultdict(list)
        for site in outline.sites:
            if not site.function and site.statement in ran:
                self.statements[site.statement].append(site)
        self.history: dict[str, list[int]] = defaultdict(list)
        self.needs: dict[Version, set[Version]] = {}
        self._fresh: dict[int, set[str]] = defaultdict(set)  # Set in a statement before it is read.
        self._roles: dict[Version, Role] = {}
        # A property test asks the same for each of its examples.
        self.role, self.fed_by = cache(self._role), cache(self._fed_by)
        for number in sorted(self.statements):
            self._follow(number)
        self._needed = {x for made, needs in self.needs.items() for x in needs if x != made}

    def version(self, name: str, statement: int = LAST) -> Version:
        """The variable once that statement has run. -1 stands for a source that is unknown."""
        history = self.history.get(name, [])
        at = bisect_right(history, statement)
        return name, history[at - 1] if at else -1

    def inputs(self, sites: Iterable[Site], statement: int) -> set[Version]:
        """What these sites read, and what the functions that they call read from outside."""
        names = {
            name
            for site in self.outline.reach(sites)
            for name in site.reads | site.guards
            if not site.function or f"{site.function}().{name}" not in self.variables.writes
        }
        inherited = names - self._fresh[statement]
        return {self.version(x, statement) for x in names} | {
            self.version(x, statement - 1) for x in inherited
        }

    def behind(self, versions: Iterable[Version], known: set[Version]) -> set[Version]:
        """Add these to `known`, with all that they were made from."""
        pending = [x for x in versions if x not in known]
        while pending:
            known.add(version := pending.pop())
            pending += self.needs.get(version, set()) - known
        return known

    def _fed_by(self, version: Version) -> set[Version]:
        """Itself, and all that went into it within its own statement."""
        found, pending = {version}, [version]
        while pending:
            new = {x for x in self.needs.get(pending.pop(), set()) - found if x[1] == version[1]}
            found |= new
            pending += new
        return found

    def _follow(self, number: int) -> None:
        own = self.statements[number]
        read = set[str]()
        for site in own:
            read |= site.reads
            if site.kind in ("assign", "loop") and not (site.scope or site.name in read):
                self._fresh[number] |= {site.name} if site.loops or not site.condition else set()
        writes = defaultdict(list)
        reached = self.outline.reach(own)
        drawn = self.outline.draws(x for site in reached for x in site.calls)
        for site in reached:
            if site.name and not site.scope:
                writes[site.name].append(site)
        for name in writes:
            self.history[name].append(number)
        for name, sites in writes.items():
            feeding = sites + own if any(x.function for x in sites) else sites
            needs = self.needs[name, number] = self.inputs(feeding, number)
            if name not in self._fresh[number] and any(
                x.kind != "assign" or x.guards for x in sites
            ):
                needs.add(self.version(name, number - 1))
            self._roles[name, number] = self._written(sites, needs, drawn, number)

    def _written(self, sites: list[Site], needs: set[Version], drawn: Names, number: int) -> Role:
        final = sites[-1]
        role = self.expression(final.facts, number - 1, final.name)
        earlier = self._roles.get(self.version(final.name, number - 1), Role(Origin.INPUT))
        origin = role.origin
        if final.kind == "element":
            origin = max(origin, earlier.origin, Origin.PICKED)
        if len(sites) > 1 or final.function or final.guards or final.loops or final.kind == "loop":
            origin = Origin.COMPUTED
        draws = drawn.union(*(self._roles[x].draws for x in needs if x in self._roles))
        digits = role.digits | (earlier.digits if final.kind != "assign" else frozenset())
        return replace(role, origin=origin, draws=draws, digits=digits, line=final.line)

    def expression(self, facts: Facts, statement: int, name: str = "") -> Role:
        """The role of an expression's value, at top level or in a function."""
        known = {x: self._roles.get(self.version(x, statement)) for x in facts.reads}
        read = [role for role in known.values() if role]
        calls = facts.calls.union(self.outline.calls_in.get(facts.outer, ()))
        rows = read if facts.outer in KEEP_ROWS or not facts.calls else []
        return Role(
            origin=self._origin(
                facts, [x.origin if x else self._unset(y) for y, x in known.items()]
            ),
            timed=self.variables.is_timed(facts, name),
            sorted=not SORTERS.isdisjoint(calls) or any(x.sorted for x in rows),
            grouped=not GROUPERS.isdisjoint(calls) or any(x.grouped for x in rows),
            outer=facts.outer,
            calls=facts.calls,
            reads=facts.reads,
            draws=self.outline.draws(calls).union(*(x.draws for x in read)),
            digits=self._digits(facts, known, {facts.outer}),
        )

    def _origin(self, facts: Facts, read: list[Origin]) -> Origin:
        if self.origins.get(facts.outer) == Origin.INPUT:
            return (
                Origin.INPUT
                if self._written_to.isdisjoint(facts.reads | facts.texts)
                else Origin.COMPUTED
            )
        if facts.outer in PLOTS and facts.outer not in self.outline.functions:
            return Origin.MADE
        called = {call: self.origins.get(call, Origin.COMPUTED) for call in facts.calls}
        origin = max([*called.values(), *read], default=Origin.TYPED)
        rebuilt = any(x not in HANDS_ON and y != Origin.INPUT for x, y in called.items())
        return Origin.PICKED if origin == Origin.INPUT and rebuilt else origin

    def _unset(self, name: str) -> Origin:
        """A name that no top-level statement sets is a function's own, or else a built-in table."""
        local = name in self.outline.parameters or name in self.variables.setters
        return Origin.INPUT if self.in_r and not local else Origin.COMPUTED

    def _digits(
        self, facts: Facts, known: dict[str, Role | None], seen: set[str]
    ) -> frozenset[int]:
        found = set(facts.digits)
        sites = [x for x in self.outline.functions.get(facts.outer, ()) if x.kind == "return"]
        for name in facts.copies - seen:
            role = known.get(name)
            found |= role.digits if role else set()
            sites += [] if role else self.variables.rounded.get(name, ())
        for site in sites:
            found |= self._digits(site.facts._replace(outer=""), {}, seen | facts.copies)
        return frozenset(found)

    def _role(self, variable: str, statement: int = LAST) -> Role:
        """Of a variable, spelt as in `Site.variable`."""
        version = self.version(variable, statement)
        writes = self.variables.writes.get(variable)
        if not writes:
            return Role(end=version not in self._needed)
        role = self._roles.get(version)
        if role is None:
            role = self.expression(writes[-1].facts, -1, writes[-1].name)
            calls = self.outline.calls_in.get(writes[-1].function, ())
            role = replace(
                role, origin=Origin.COMPUTED, line=writes[-1].line, draws=self.outline.draws(calls)
            )
        return replace(
            role,
            index=variable in self.variables.indexes,
            built=self.variables.built(variable),
            temporary=self.variables.is_temporary(variable),
            end=version not in self._needed,
        )

    def field(self, name: str) -> Role:
        return self.role(FIELD + name)


@lru_cache(256)
def flow_of(outline: Outline, language: str, plan: Plan, unfinished: tuple[int, ...]) -> Flow:
    ran = {at for at, runs in enumerate(plan.runs) if runs or plan.sets[at]}
    return Flow(outline, language, ran.difference(unfinished))
