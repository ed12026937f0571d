"""What a script says, in terms that R and Python share. Each language's reader fills it in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

FIELD = "."
# What a script only prints counts as a variable: `printed@12`, then `printed@12.2`, by its line.
PRINTED = "printed@"

_DRAWS = {
    "beta": "rbeta beta betavariate",
    "normal": "rnorm normal gauss normalvariate randn standard_normal",
    "uniform": "sample sample.int runif random rand randint randrange integers choice choices "
    "uniform random_sample shuffle permutation sample.split sample_split",
}
_FAMILY = {call: family for family, calls in _DRAWS.items() for call in calls.split()}


class Site(NamedTuple):
    """One assignment, loop or other use of variables.

    `kind` is "assign", "element" (part of a variable), "append", "loop", "return" or "use".
    `scope` is the function that owns the variable: empty at top level, FIELD for an attribute.
    """

    kind: str
    name: str
    scope: str
    function: str
    line: int
    statement: int
    loops: tuple[int, ...]  # The enclosing loops' places among the sites, outermost first.
    condition: int  # The line of the nearest enclosing `if`, or 0.
    reads: frozenset[str]
    guards: frozenset[str]  # What the enclosing conditions read.
    calls: frozenset[str]  # Functions and operators, by their last name.
    subscripts: frozenset[str]  # Variables that stand bare between brackets.
    position: frozenset[str]  # What the target's own brackets read.
    copies: frozenset[str]  # Variables whose values are stored or returned as they are.
    drawing: bool
    file: str = ""  # Empty for the script itself.


class Statement(NamedTuple):
    """A top-level statement. `sets` are the names to which it plainly assigns."""

    first: int
    last: int
    sets: tuple[str, ...]


class Section(NamedTuple):
    """One of several algorithms in a file, with the families of random draws that it calls."""

    first: int
    last: int
    draws: tuple[str, ...]
    overwrites: bool = False  # It reuses the variables of the one before.


@dataclass(frozen=True, eq=False)
class Outline:
    statements: tuple[Statement, ...]
    sites: tuple[Site, ...]

    def reach(self, sites: Iterable[Site]) -> list[Site]:
        """These sites, and those of all the script's functions that they call or pass on."""
        found = list(sites)
        seen = {""}
        for site in found:
            for function in (site.calls | site.reads) - seen:
                seen.add(function)
                found += [inner for inner in self.sites if inner.function == function]
        return found

    def body(self, loop: int) -> list[Site]:
        return self.reach(site for site in self.sites if loop in site.loops)

    def draws(self, sites: Iterable[Site]) -> tuple[str, ...]:
        calls = {call for site in self.reach(sites) for call in site.calls}
        own = {site.function for site in self.sites}
        return tuple(sorted({_FAMILY[call] for call in calls - own if call in _FAMILY}))

    def sections(self) -> tuple[Section, ...]:
        top = [site for site in self.sites if not site.function and not site.file]
        starts = {0: False} | dict.fromkeys(self._fresh_starts(top), False)
        starts = dict(sorted((starts | dict.fromkeys(self._resets(top), True)).items()))
        _, *ends = *starts, len(self.statements)
        found: list[Section] = []
        for (start, overwrites), end in zip(starts.items(), ends, strict=True):
            sites = [site for site in top if start <= site.statement < end]
            if start < end:
                first, last = self.statements[start].first, self.statements[end - 1].last
                # A reset and a fresh start may mark one algorithm a few lines apart.
                if len(found) > 1 and not any(map(self._fills, self._within(top, found[-1]))):
                    first, _, _, overwrote = found.pop()
                    overwrites |= overwrote
                found.append(Section(first, last, self.draws(sites), overwrites))
        return tuple(found)

    def _within(self, top: list[Site], section: Section) -> list[Site]:
        return [site for site in top if section.first <= site.line <= section.last]

    def _resets(self, top: list[Site]) -> Iterator[int]:
        """The statements at which a variable that a loop has filled is set afresh."""
        filled = set[str]()
        for place, site in enumerate(top):
            resets = site.kind == "assign" and not site.loops and site.name not in site.reads
            refilled = (later.name for later in top[place:] if self._fills(later))
            if resets and site.name in filled and site.name in refilled:
                yield site.statement
                filled.clear()
            if self._fills(site):
                filled.add(site.name)

    def _fresh_starts(self, top: list[Site]) -> Iterator[int]:
        """Where a loop is set up that draws in another way, and owes nothing to the one before."""
        made, before, draws = set[str](), -1, None
        for number, group in groupby(top, lambda site: site.statement):
            sites = self.reach(group)
            assigned = {
                x.name for x in sites if x.kind in ("assign", "loop") and x.name not in x.reads
            }
            depends = any(made & (site.reads - assigned) for site in sites)
            if any(site.loops and site.kind in ("append", "element") for site in sites):
                if draws not in (None, self.draws(sites)) and not depends:
                    filled = {site.name for site in sites if self._fills(site)}
                    setup = (x.statement for x in top if x.statement > before and x.name in filled)
                    yield min(number, next(setup, number))
                    made.clear()
                before, draws, depends = number, self.draws(sites), True
            if depends:
                made |= {
                    x.name for x in sites if not x.function and (self._fills(x) or not x.loops)
                }

    def _fills(self, site: Site) -> bool:
        if site.loops:
            return site.kind in ("append", "element") or site.name in site.reads
        return site.kind == "assign" and any(inner.loops for inner in self.reach([site]))
