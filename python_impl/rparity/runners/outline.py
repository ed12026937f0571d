"""What a script says, in terms that R and Python share. Each language's reader fills it in."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rparity.clock import time_left

FIELD = "."
ANONYMOUS = "function"  # The scope of an unnamed function.
Names = frozenset[str]

_DRAWS = {
    "beta": "rbeta beta betavariate",
    "normal": "rnorm normal gauss normalvariate randn standard_normal",
    "uniform": "sample sample.int runif random rand randint randrange integers choice choices "
    "uniform random_sample shuffle permutation sample.split sample_split",
}
_FAMILY = {call: family for family, calls in _DRAWS.items() for call in calls.split()}


class Facts(NamedTuple):
    """What one expression does."""

    reads: Names = frozenset()
    calls: Names = frozenset()  # Functions and operators, by their last name.
    outer: str = ""  # The call that gives its value.
    subscripts: Names = frozenset()  # Variables that stand bare between brackets.
    copies: Names = frozenset()  # Variables and functions whose values it holds as they are.
    texts: Names = frozenset()  # Its string literals.
    digits: frozenset[int] = frozenset()  # The places to which it rounds what it holds.


class Site(NamedTuple):
    """One assignment, loop or other use of variables.

    `kind` is "assign", "element" (part of a variable), "append", "loop", "parameter", "return" or
    "use".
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
    guards: Names  # What the enclosing conditions and loops read.
    position: Names  # What the target's own brackets read.
    facts: Facts
    file: str = ""  # Empty for the script itself.

    @property
    def variable(self) -> str:
        """`x` at top level, `f().x` in a function, and `.x` for a field."""
        if self.scope in ("", FIELD):
            return self.scope + self.name
        return f"{self.scope}().{self.name}"

    @property
    def reads(self) -> Names:
        return self.facts.reads

    @property
    def calls(self) -> Names:
        return self.facts.calls


class Statement(NamedTuple):
    """A top-level statement. `sets` are the names to which it plainly assigns."""

    first: int
    last: int
    sets: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Outline:
    """`chosen` are the string literals that only some outcome of a condition leads to."""

    statements: tuple[Statement, ...]
    sites: tuple[Site, ...]
    chosen: Names = frozenset()
    parameters: Names = frozenset()
    # Reads an expression of this script that was written back as text.
    facts: Callable[[str], Facts] = lambda code: Facts()

    @cached_property
    def functions(self) -> dict[str, list[Site]]:
        found = defaultdict(list)
        for site in self.sites:
            if site.function:
                found[site.function].append(site)
        return dict(found)

    @cached_property
    def calls_in(self) -> dict[str, Names]:
        """What each of the script's functions calls itself."""
        return {x: frozenset().union(*(y.calls for y in own)) for x, own in self.functions.items()}

    @cached_property
    def literals(self) -> Names:
        return frozenset(text for site in self.sites for text in site.facts.texts)

    def reach(self, sites: Iterable[Site]) -> list[Site]:
        """These sites, and those of all the script's functions that they call or pass on."""
        time_left()
        found = list(sites)
        seen = set[str]()
        for site in found if self.functions else ():
            for function in sorted((site.calls | site.reads) - seen):
                seen.add(function)
                found += self.functions.get(function, ())
        return found

    def body(self, loop: int) -> list[Site]:
        return self.reach(site for site in self.sites if loop in site.loops)

    def draws(self, calls: Iterable[str]) -> Names:
        """The families of random draws among these calls."""
        return frozenset(_FAMILY[x] for x in calls if x in _FAMILY and x not in self.functions)


NO_CODE = Outline((), ())
