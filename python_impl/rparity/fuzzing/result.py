"""What a search found."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rparity.comparison import Comparison
from rparity.verdict import Verdict


@dataclass(frozen=True)
class Failure:
    """A table on which the scripts part. `crash` is the port's error, if it did not finish.

    `scripts` and `options` are the arguments with which `check` shows it again.
    """

    path: Path
    shape: tuple[int, int]
    shrunk_from: tuple[int, int]
    scripts: tuple[str, str]
    options: dict[str, Any]
    crash: str | None = None


@dataclass
class FuzzResult:
    """The result of `fuzz`. `own` is the comparison on the user's table.

    `comparison` is that of the shrunk table, or else of the last one. `valid` counts the tables of
    each kind that R accepted, and `rejected` those that it did not.
    """

    seed: int
    own: Comparison
    comparison: Comparison | None = None
    valid: dict[str, int] = field(default_factory=dict)
    rejected: int = 0
    close: int = 0
    seconds: float = 0.0
    resized: dict[str, list[int]] = field(default_factory=dict)  # Each script's hard-coded sizes.
    kept: tuple[str, ...] = ()  # "rows" or "columns", if the port cannot follow a change in them.
    varied: str = ""  # The table's name, if it is one of several.
    failure: Failure | None = None

    @property
    def verdict(self) -> Verdict:
        if self.failure:
            return "differs" if self.comparison is None else self.comparison.verdict
        if self.own.verdict == "incomplete":
            return "incomplete"
        return "close" if self.close else "same"

    def __bool__(self) -> bool:
        return self.verdict in ("same", "close")
