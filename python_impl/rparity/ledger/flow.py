"""Which value is made from which. A variable has a new version after each statement that sets it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from rparity.ledger.entry import Origin, Role
from rparity.ledger.variables import ALLOCATIONS, Variables
from rparity.runners.outline import FIELD, Facts, Outline, Site
from rparity.runners.run import Plan

Version = tuple[str, int]
LAST = 2**31


def _words(text: str) -> set[str]:
    return set(text.split())


_READERS = _words(
    "read.csv read.csv2 read.table read.delim read_csv read_csv2 read_table read_tsv read_delim "
    "fread read_excel read.xlsx read.dta read_dta readRDS readLines scan fromJSON file.choose "
    "loadtxt genfromtxt data dataWoo load_dataset file.path getwd list.files Sys.glob commandArgs "
    "Sys.getenv tempfile tempdir file url"
)
_ORIGINS = {
    Origin.TYPED: ALLOCATIONS - {"rep"}
    | _words(
        "c ( : $ [[ data.frame tibble array DataFrame Series values to_numpy copy names colnames"
    ),
    Origin.MADE: _words(
        "seq seq_len seq_along rep matrix cbind rbind range arange linspace strrep"
    ),
    Origin.PICKED: _words(
        "[ factor as.factor as.matrix data.matrix as.data.frame as_tibble as.numeric as.integer "
        "as.character as.Date unname head tail select iloc loc astype asarray tolist"
    ),
}
_ORIGIN_OF = {call: origin for origin, calls in _ORIGINS.items() for call in calls}
_ORIGIN_OF |= dict.fromkeys(_READERS, Origin.INPUT)
# What a plot gives back matters only if the script goes on to show it.
_PLOTS = _words("hist barplot boxplot par legend options")
_SORTERS = _words("sort order arrange rev slice_max slice_min top_n")
_KEEPS_ORDER = _words("[ ( head tail round signif print names * / - as.data.frame prop.table c")


class Flow:
    def __init__(self, outline: Outline, ran: set[int]) -> None:
        self.outline = outline
        self.variables = Variables(outline)
        self.statements: dict[int, list[Site]] = defaultdict(list)
        for site in outline.sites:
            if not site.function and site.statement in ran:
                self.statements[site.statement].append(site)
        self.history: dict[str, list[int]] = defaultdict(list)
        self.needs: dict[Version, set[Version]] = {}
        self._roles: dict[Version, Role] = {}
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
        return {self.version(name, at) for name in names for at in (statement - 1, statement)}

    def behind(self, versions: Iterable[Version], known: set[Version]) -> set[Version]:
        """Add these to `known`, with all that they were made from."""
        pending = [x for x in versions if x not in known]
        while pending:
            known.add(version := pending.pop())
            pending += self.needs.get(version, set()) - known
        return known

    def _follow(self, number: int) -> None:
        own = self.statements[number]
        writes = defaultdict(list)
        for site in self.outline.reach(own):
            if site.name and not site.scope:
                writes[site.name].append(site)
        for name in writes:
            self.history[name].append(number)
        for name, sites in writes.items():
            feeding = sites + own if any(x.function for x in sites) else sites
            needs = self.needs[name, number] = self.inputs(feeding, number)
            if any(x.kind != "assign" or x.guards for x in sites):
                needs.add(self.version(name, number - 1))
            self._roles[name, number] = self._written(sites, needs, number)

    def _written(self, sites: list[Site], needs: set[Version], number: int) -> Role:
        final = sites[-1]
        role = self.expression(final.facts, number - 1, final.name)
        earlier = self._roles.get(self.version(final.name, number - 1), Role(Origin.INPUT))
        origin = role.origin
        if final.kind == "element":
            origin = max(origin, earlier.origin)
        if len(sites) > 1 or final.function or final.guards or final.loops or final.kind == "loop":
            origin = Origin.COMPUTED
        calls = (x for site in self.outline.reach(self.statements[number]) for x in site.calls)
        draws = self.outline.draws(calls).union(
            *(self._roles[x].draws for x in needs if x in self._roles)
        )
        digits = role.digits | (earlier.digits if final.kind != "assign" else frozenset())
        return replace(role, origin=origin, draws=draws, digits=digits, line=final.line)

    def expression(self, facts: Facts, statement: int, name: str = "") -> Role:
        """The role of an expression's value, at top level or in a function."""
        known = {x: self._roles.get(self.version(x, statement)) for x in facts.reads}
        read = [role for role in known.values() if role]
        origins = [_ORIGIN_OF.get(call, Origin.COMPUTED) for call in facts.calls]
        origins += [x.origin if x else self._unset(name) for name, x in known.items()]
        origin = max(origins, default=Origin.TYPED)
        if facts.outer in _READERS | _PLOTS and facts.outer not in self.outline.functions:
            origin = Origin.INPUT if facts.outer in _READERS else Origin.MADE
        inner = self.outline.functions.get(facts.outer, ())
        keeps_order = facts.calls <= _KEEPS_ORDER and any(x.sorted for x in read)
        return Role(
            origin=origin,
            timed=self.variables.is_timed(facts, name),
            sorted=keeps_order
            or not _SORTERS.isdisjoint(facts.calls.union(*(x.calls for x in inner))),
            outer=facts.outer,
            calls=facts.calls,
            reads=facts.reads,
            draws=frozenset().union(*(x.draws for x in read)),
            digits=self._digits(facts, known, {facts.outer}),
        )

    def _unset(self, name: str) -> Origin:
        """A name that no top-level statement sets is a function's own, or else a built-in table."""
        local = name in self.outline.parameters or name in self.variables.setters
        return Origin.COMPUTED if local else Origin.INPUT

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

    def role(self, variable: str, statement: int = LAST) -> Role:
        """Of a variable, spelt as in `Site.variable`."""
        version = self.version(variable, statement)
        writes = self.variables.writes.get(variable)
        if not writes:
            return Role(end=version not in self._needed)
        role = self._roles.get(version)
        if role is None:
            role = self.expression(writes[-1].facts, -1, writes[-1].name)
            calls = (
                x
                for site in self.outline.functions.get(writes[-1].function, ())
                for x in site.calls
            )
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
def flow_of(outline: Outline, plan: Plan, unfinished: tuple[int, ...]) -> Flow:
    ran = {at for at, runs in enumerate(plan.runs) if runs or plan.sets[at]}
    return Flow(outline, ran.difference(unfinished))
