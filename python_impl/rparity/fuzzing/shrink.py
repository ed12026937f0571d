"""Make a failing table smaller and plainer, for as long as it keeps failing."""

import time
from collections import Counter
from collections.abc import Callable

import numpy as np

from rparity.fuzzing.generate import Table
from rparity.values.model import Array


class Shrinker:
    """Works on cells. Hypothesis would shrink the seed, which gives an unrelated table."""

    def __init__(self, table: Table, fails: Callable[[Table], bool], deadline: float) -> None:
        self.table, self.fails, self.deadline = table, fails, deadline

    def shrink(self, rows: bool, columns: bool) -> Table:
        before = None
        while before != self.table.shape:
            before = self.table.shape
            if rows:
                self.shortest_prefix()
            for column in reversed(range(self.table.shape[1]) if columns else ()):
                if self.table.shape[1] > 2:
                    self.attempt(np.delete(self.table.cells, column, axis=1))
            if rows:
                self.drop_rows()
        self.plain_cells()
        return self.table

    def attempt(self, cells: Array) -> bool:
        candidate = self.table.having(cells)
        if time.monotonic() > self.deadline or not self.fails(candidate):
            return False
        self.table = candidate
        return True

    def shortest_prefix(self) -> None:
        passes = 0
        while self.table.shape[0] - passes > 1:
            middle = (passes + self.table.shape[0]) // 2
            if not self.attempt(self.table.cells[:middle]):
                passes = middle

    def drop_rows(self) -> None:
        rows = self.table.shape[0]
        # In a long table, a row less changes all that follows. Only a short one is worth trying.
        for row in reversed(range(rows) if rows <= 40 else ()):
            if self.table.shape[0] > 1:
                self.attempt(np.delete(self.table.cells, row, axis=0))

    def plain_cells(self) -> None:
        rows, width = self.table.shape
        for column in range(width if rows <= 40 else 0):
            counts = Counter(self.table.cells[:, column].tolist())
            plainest = min(counts, key=lambda cell: (not cell, len(cell), cell))
            if len(counts) > 1:
                cells = self.table.cells.copy()
                cells[:, column] = plainest
                self.attempt(cells)
