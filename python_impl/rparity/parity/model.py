"""What a comparison found."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rparity.diff.model import Difference, Match, Verdict
from rparity.runners.chance import Fault
from rparity.runners.run import Run
from rparity.values import RValue


@dataclass(frozen=True)
class Variable:
    """One compared pair. `guessed` says that their names did not decide the pairing."""

    r: str
    python: str
    match: Match
    value: RValue
    guessed: bool = False

    @property
    def verdict(self) -> Verdict:
        return self.match.verdict

    @property
    def first_difference(self) -> Difference | None:
        return self.match.difference


class Place(NamedTuple):
    """One side of an explanation. `condition` is the line of the `if` that decided it, or 0."""

    name: str
    value: str
    line: int
    condition: int = 0
    file: str = ""  # Empty for the script itself.
    path: str = ""  # The part of the variable that `value` is.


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

    @property
    def variable(self) -> str:
        return self.r.name

    @property
    def r_line(self) -> int:
        return self.r.line

    @property
    def python_line(self) -> int:
        return self.python.line


@dataclass(repr=False)
class Comparison:
    """The result of `compare` and `check`. It is true when they are the same or close."""

    variables: list[Variable]
    runs: tuple[Run, Run]
    adapted: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    explanation: Explanation | None = None
    seed: int | None = None

    @property
    def verdict(self) -> Verdict:
        return "differs" if self.faults else worst([x.verdict for x in self.variables])

    @property
    def differing(self) -> Variable | None:
        return next((x for x in self.variables if x.verdict == "differs"), None)

    def __bool__(self) -> bool:
        return self.verdict != "differs"

    def __repr__(self) -> str:
        found = ", ".join(f"{variable.r} {variable.verdict}" for variable in self.variables)
        return f"<{self.verdict}: {found}>"


@dataclass
class FuzzResult:
    """The result of `fuzz`. `comparison` is that of the shrunk table, or else of the last one.

    `valid` counts the tables of each kind that R accepted, and `rejected` those that it did not.
    """

    seed: int
    valid: dict[str, int] = field(default_factory=dict)
    rejected: int = 0
    close: int = 0
    seconds: float = 0.0
    resized: dict[str, list[int]] = field(default_factory=dict)  # Each script's hard-coded sizes.
    adapted: list[str] = field(default_factory=list)
    comparison: Comparison | None = None
    failure: "Failure | None" = None

    @property
    def verdict(self) -> Verdict:
        return "differs" if self.failure else "close" if self.close else "same"

    def __bool__(self) -> bool:
        return self.verdict != "differs"


@dataclass
class Failure:
    """A table on which the scripts part. `crash` is the port's error, if it did not finish."""

    path: Path
    shape: tuple[int, int]
    shrunk_from: tuple[int, int]
    replay: str
    crash: str | None = None


def worst(verdicts: list[Verdict]) -> Verdict:
    return "differs" if "differs" in verdicts else "close" if "close" in verdicts else "same"
