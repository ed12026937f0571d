"""What a comparison found. These are facts, which report/ puts into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from rparity.diff.vectors import is_gross
from rparity.ledger.entry import Entry
from rparity.pairing.selection import Selection
from rparity.runners.chance import Fault
from rparity.runners.options import Options
from rparity.runners.run import Run
from rparity.verdict import Ledger, Pair, Verdict


class Place(NamedTuple):
    """One side of an explanation. `condition` is the line of the `if` that decided it, or 0."""

    name: str
    value: str
    line: int
    condition: int = 0
    file: str = ""  # Empty for the script itself.
    path: str = ""  # The part of the variable that `value` is.
    element: tuple[int, int] | None = None  # Which one it is of how many, from 1.
    counted_from: int | None = None
    unchanged: bool = False  # The iteration left it as it was.


@dataclass(frozen=True)
class Hint:
    """A likely cause. report/hints.py words each kind from its `facts`."""

    kind: str
    facts: tuple[Any, ...] = ()
    name: str = ""  # The variable that it is about.
    lines: tuple[int, ...] = ()  # Of the port.


class Draw(NamedTuple):
    number: int
    iteration: int | None
    r: Place
    python: Place


@dataclass
class Explanation:
    """The earliest assignment that differs. `iteration` is None outside the main loop."""

    iteration: int | None
    r: Place
    python: Place
    draw: Draw | None = None
    # What each side assigned where the results part, if their temporaries have other names.
    state: tuple[list[Place], list[Place]] | None = None
    state_iteration: int | None = None
    part: Literal["value", "training data", "fit"] = "value"

    @property
    def variable(self) -> str:
        return self.r.name

    @property
    def r_line(self) -> int:
        return self.r.line

    @property
    def python_line(self) -> int:
        return self.python.line


class LeftOut(NamedTuple):
    """Something that was not compared, although a user might expect it to be."""

    why: Literal[
        "timed", "model", "lacking", "replaced", "unchosen", "unchosen, differs", "untraced"
    ]
    name: str


def is_noise(pair: Pair) -> bool:
    """Whether it differs only because no noise was allowed."""
    if pair.rules.noise or is_gross(pair.match):
        return False
    return replace(pair, rules=replace(pair.rules, noise=True)).verdict != "differs"


@dataclass(frozen=True, repr=False)
class Comparison:
    """The result of `compare` and `check`. It is true only if the verdict is same or close."""

    ledger: Ledger
    runs: tuple[Run, Run]
    candidates: Mapping[Entry, list[Entry]] = field(default_factory=dict)
    left_out: tuple[LeftOut, ...] = ()
    faults: tuple[Fault, ...] = ()
    options: tuple[Options, ...] = ()  # Those with which `check` ran each script.
    quirks: Mapping[str, list[str]] = field(default_factory=dict)  # Of the user's tables.
    hints: tuple[Hint, ...] = ()
    explanation: Explanation | None = None
    selection: Selection | None = None  # What the user told `check` about the results.

    @property
    def verdict(self) -> Verdict:
        return self.ledger.verdict

    @property
    def variables(self) -> tuple[Pair, ...]:
        return self.ledger.pairs

    @property
    def open(self) -> list[str]:
        return [entry.name for entry in self.ledger.open]

    @property
    def waived(self) -> list[str]:
        return [entry.name for entry in self.ledger.waived]

    @property
    def differing(self) -> Pair | None:
        """The first that does. Under `exact=`, mere noise comes after all else."""
        found = [x for x in self.variables if x.verdict == "differs"]
        return next((x for x in found if not is_noise(x)), found[0] if found else None)

    @property
    def seed(self) -> int | None:
        """The seed behind the random numbers, if either script drew any."""
        r, port = (run.chance for run in self.runs)
        if not (r.drew or port.drew):
            return None
        return r.own_seeds[0] if r.own_seeds else self.options[0].seed if self.options else None

    def __bool__(self) -> bool:
        return self.verdict in ("same", "close")

    def __repr__(self) -> str:
        found = [f"{x.r} {x.verdict}" for x in self.variables] + [f"{x} open" for x in self.open]
        return f"<{self.verdict}: {', '.join(found[:20])}>"
