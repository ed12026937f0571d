"""R's splits of a table's rows, lent to a port that asks for parts of the same sizes."""

from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np

from rparity.runners.chance import Chance, Fault, Lent, Split
from rparity.runners.options import FAMILIES
from rparity.runners.python.stream import Stream
from rparity.values.model import Array

# The rows that a port asked for, then the others.
Parts = tuple[Array, Array]


class Lender:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.unused = list(stream.r.splits)
        self.lent: list[Lent] = []
        # The splits that R has none for: the line, the sizes, and whether a whole table was split.
        self.refused: list[tuple[int | None, tuple[int, int], bool]] = []
        # What was given, for each state of a port's generator and for each place that asked.
        self.given: dict[Hashable, dict[Hashable, Parts]] = {}

    def facts(self) -> Chance:
        drawn = self.stream.facts()
        faults = [fault for asked in self.refused if (fault := self._fault(*asked))]
        return replace(
            drawn,
            drew=drawn.drew or bool(self.lent or self.refused),
            routed=drawn.routed or bool(self.lent),
            lent=tuple(dict.fromkeys(self.lent)),
            findings=(*dict.fromkeys(faults), *drawn.findings),
        )

    def _fault(self, line: int | None, sizes: tuple[int, int], whole: bool) -> Fault | None:
        """A mere sample of another table may be only a look at it."""
        rivals = [x for x in self.unused if x.n == sum(sizes)]
        rivals += [x for x in self.unused if whole and x.by != "sample"]
        if not rivals:
            return None
        taken = len(rivals[0].rows)
        return Fault("split size", rivals[0].line, line, (taken, rivals[0].n - taken), sizes)

    def drawn_by_hand(self, n: int, size: int, *, replace: bool) -> None:
        """The port draws for itself what may be one of R's splits, which is then not lent."""
        if self.unused and size > 1 and (n == 2 or not replace):
            rows = size if replace else n
            alike = [x for x in self.unused if x.n == rows and (x.share is not None) == replace]
            for split in sorted(alike, key=lambda x: len(x.rows) != size)[:1]:
                self.unused.remove(split)

    def once(self, state: Hashable, place: Hashable, make: Callable[[], Parts]) -> Parts:
        """A line that asks again with its generator in the same state gets the same rows."""
        given = self.given.setdefault(state, {})
        if place not in given:
            given[place] = make()
        return given[place]

    def lend(self, n: int, sizes: tuple[int, int], state: Hashable, *, whole: bool) -> Parts | None:
        """None where R has no such split, and the port has to make its own."""
        stream = self.stream
        if stream.follows is None:
            stream.port.wait_for_reference()
        for split in self.unused:
            if split.n == n and (parts := _parts(split, sizes, whole=whole)):
                self._hand_over(split, parts)
                return parts
        # As where X and y are split one after the other.
        if earlier := self.given.get(state):
            return list(earlier.values())[-1]
        if not stream.r.more_splits:
            self.refused.append((stream.port.line(), sizes, whole))
            return None
        rows = stream.index(n, sizes[0], replace=False)
        return rows, np.setdiff1d(np.arange(n), rows)[: sizes[1]]

    def _hand_over(self, split: Split, parts: Parts) -> None:
        stream, taken = self.stream, len(split.rows)
        self.unused.remove(split)
        self.lent.append(Lent(split.line, stream.port.line(), tuple(map(len, parts))))
        stream.port.adapt(f"it was given the rows that R's {split.by}() took at line {split.line}")
        stream.go_to(split.after)
        if stream.log and split.by == "sample":
            among = split.n - np.arange(taken) if split.share is None else 2
            stream.log(
                FAMILIES.index("sample"), among, 0, taken if split.share is None else split.n
            )


def _parts(split: Split, sizes: tuple[int, int], *, whole: bool) -> Parts | None:
    """The rows that R took may be either part. What it left keeps the table's order."""
    rows = np.array(split.rows, np.intp)
    if split.share is None and len(rows) == split.n:  # R shuffled, to cut afterwards.
        return rows[: sizes[0]], rows[sizes[0] : sum(sizes)]
    if sum(sizes) != split.n:
        return None
    rest = np.setdiff1d(np.arange(split.n), rows)
    meant = len(rows) if split.share is None else split.share * split.n
    readings = [(sizes[0], (rows, rest)), (sizes[1], (rest, rows))]
    for size, parts in reversed(readings) if split.held_out and whole else readings:
        if abs(size - meant) < 1 - 1e-9:
            return parts
    return None
