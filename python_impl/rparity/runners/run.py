"""What a script leaves behind."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rparity.runners.chance import Chance
from rparity.runners.files import Read
from rparity.runners.observations import Observation
from rparity.runners.outline import NO_CODE, Outline
from rparity.runners.sources import Source
from rparity.values import RValue, to_python
from rparity.values.model import Array


class Plan(NamedTuple):
    """What to do at each top-level statement, up to the last that runs."""

    runs: tuple[bool, ...] = ()
    sets: tuple[tuple[str, ...], ...] = ()  # The user's settings to assign after it.
    replaces: tuple[tuple[str, ...], ...] = ()  # Variables whose values are lost in it.
    first: int = 0  # The part that counts starts here, and the random stream afresh.


@dataclass
class Trace:
    """A window of a traced run.

    `events` is flat: a site, a count, then that many numbers. `draws` has a row for each random
    draw: family, two arguments, iteration and site. `snapshots` are assignments outside loops:
    site, iterations so far, and value. `whole` says that the script ran to its end.
    """

    events: Array
    draws: Array
    snapshots: list[tuple[int, int, RValue]]
    whole: bool


@dataclass(eq=False, repr=False)
class Run(Mapping[str, Any]):
    """A script's variables. `run["x"]` is an ordinary Python value; `run.exact["x"]` an RValue."""

    language: str
    source: Source
    exact: dict[str, RValue]
    outline: Outline = NO_CODE
    plan: Plan = field(default_factory=Plan)
    observations: list[Observation] = field(default_factory=list)
    reads: list[Read] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)  # The user's own, which a port imported.
    adapted: list[str] = field(default_factory=list)
    resized: list[int] = field(default_factory=list)
    chance: Chance = field(default_factory=Chance)
    unfinished: list[int] = field(default_factory=list)  # Statements that a chunk left undone.
    replayed: bool = False
    trace: Trace | None = None

    def __getitem__(self, name: str) -> Any:
        if name not in self.exact:
            raise KeyError(f"{self.source.name} has no variable {name!r}. It has {list(self)}.")
        return to_python(self.exact[name])

    def __contains__(self, name: object) -> bool:
        return name in self.exact

    def __iter__(self) -> Iterator[str]:
        # As in R's `ls()`, dotted names are there without being listed.
        return (name for name in self.exact if not name.startswith("."))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<run of {self.source.name}: {', '.join(self)}>"
