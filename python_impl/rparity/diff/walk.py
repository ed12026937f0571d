"""What the comparers have found so far, on their way through two values."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

from rparity.diff import cells
from rparity.diff.model import Difference, Match, Note, Rules, Verdict
from rparity.values import RValue


class Parted(Exception):
    """No tolerance could cover this difference, so nothing further on can change the result."""


@dataclass
class Walk:
    rules: Rules
    compare: Callable[["Walk", RValue, RValue, str], None]
    first: Difference | None = None
    size: int = 0
    gap: float = 0.0
    tolerance: float = 0.0
    inexact: bool = False
    notes: dict[Note, None] = field(default_factory=dict)

    def values(self, r: RValue, port: RValue, path: str) -> None:
        self.compare(self, r, port, path)

    def note(self, note: Note) -> None:
        self.notes[note] = None

    def allow(self, note: Note, path: str, r: RValue, port: RValue) -> None:
        """A difference of container, which only another language may have."""
        if not self.rules.across:
            self.wrong_type(path, r, port)
        self.note(note)

    def excuse(self, note: Note) -> None:
        """A difference of content, after which the values are at best close."""
        self.inexact = True
        self.note(note)

    def stop(self, difference: Difference) -> NoReturn:
        self.first, self.gap = self.first or difference, math.inf
        raise Parted

    def wrong_type(self, path: str, r: RValue, port: RValue) -> NoReturn:
        self.stop(Difference("type", path, 1, cells.summary(r), cells.summary(port)))

    def wrong_shape(self, path: str, r: RValue, port: RValue) -> NoReturn:
        left, right = (" x ".join(map(str, x.shape)) for x in (r, port))
        self.stop(Difference("shape", path, 1, left, right, (r, port)))

    def wrong_length(self, path: str, r: int, port: int) -> NoReturn:
        shown = f"{r:,} elements", f"{port:,} elements"
        self.stop(Difference("length", path, min(r, port) + 1, *shown))

    def result(self) -> Match:
        close = self.gap or self.inexact
        verdict: Verdict = "differs" if self.first else "close" if close else "same"
        tolerance, notes = max(self.tolerance, self.rules.relative), tuple(self.notes)
        return Match(verdict, self.first, self.size, self.gap, self.rules.offset, notes, tolerance)
