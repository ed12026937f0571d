"""What a script says, in terms that R and Python share. Each language's reader fills it in."""

from collections.abc import Iterable
from dataclasses import dataclass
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
        """A new algorithm starts where a variable that a loop has filled is set afresh."""
        top = [site for site in self.sites if not site.function and not site.file]
        starts, filled = [0], set[str]()
        for place, site in enumerate(top):
            resets = site.kind == "assign" and not site.loops and site.name not in site.reads
            refilled = (later.name for later in top[place:] if self._fills(later))
            if resets and site.name in filled and site.name in refilled:
                starts.append(site.statement)
                filled.clear()
            if self._fills(site):
                filled.add(site.name)
        ends = [*starts[1:], len(self.statements)]
        return tuple(
            Section(
                self.statements[start].first,
                self.statements[end - 1].last,
                self.draws(site for site in top if start <= site.statement < end),
            )
            for start, end in zip(starts, ends, strict=True)
            if start < end
        )

    def _fills(self, site: Site) -> bool:
        if site.loops:
            return site.kind in ("append", "element") or site.name in site.reads
        return site.kind == "assign" and any(inner.loops for inner in self.reach([site]))
