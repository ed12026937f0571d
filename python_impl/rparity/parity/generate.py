"""Tables like the user's own, to try two scripts on."""

import csv
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from hypothesis import strategies as st

from rparity.errors import InputError
from rparity.tables import read_cells
from rparity.values.model import Array

SMALL, TIED, REAL, FULL = KINDS = ("small", "tie-heavy", "real-valued", "full-length")
_NUMBER = re.compile(r"\s*[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*")
_SMALL_ROWS, _MEDIUM_ROWS = 40, 300
# R's reader and Python's round some decimals differently, and agree on all multiples of this.
_GRAIN = 1 / 1024


@dataclass(frozen=True)
class Table:
    """Cells as text, in the dialect of the user's file."""

    cells: Array
    header: list[str] | None
    delimiter: str

    @classmethod
    def read(cls, path: str) -> Self:
        found = read_cells(path)
        if not found.rows:
            raise InputError(
                f"{os.path.basename(path)} has no rows to imitate. Give a CSV as --data."
            )
        return cls(np.array(found.rows, object), found.header, found.delimiter)

    @property
    def shape(self) -> tuple[int, int]:
        return self.cells.shape[0], self.cells.shape[1]

    def having(self, cells: Array) -> Self:
        """With fewer columns, the header keeps its first names."""
        return replace(self, cells=cells, header=self.header and self.header[: cells.shape[1]])

    def write(self, path: Path) -> None:
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, delimiter=self.delimiter, lineterminator="\n")
            writer.writerows([self.header] if self.header else [])
            writer.writerows(self.cells.tolist())

    @property
    def is_matrix(self) -> bool:
        """Whether its columns are alike, so that a table with fewer of them still makes sense."""
        stems = {re.sub(r"\d+", "", name) for name in self.header or ()}
        return len(stems) <= 1 and all(map(_NUMBER.fullmatch, set(self.cells[:200].ravel())))


class Case(NamedTuple):
    kind: str
    rows: int
    columns: int
    style: int
    seed: int


def cases(original: Table) -> st.SearchStrategy[list[Case]]:
    """One table of each kind. Cells are expanded from a seed: Hypothesis cannot draw 100,000."""
    rows, width = original.shape
    columns = st.just(width)
    if original.is_matrix:
        columns |= st.integers(min(2, width), width)

    def kind(name: str, lengths: st.SearchStrategy[int]) -> st.SearchStrategy[Case]:
        widths = st.just(width) if name == FULL else columns
        styles, seeds = st.integers(0, 3), st.integers(0, 2**32)
        return st.builds(Case, st.just(name), lengths, widths, styles, seeds)

    medium = st.integers(2, max(min(rows, _MEDIUM_ROWS), _SMALL_ROWS))
    kinds = (kind(SMALL, st.integers(2, _SMALL_ROWS)), kind(TIED, medium), kind(REAL, medium))
    return st.tuples(*kinds, kind(FULL, st.just(rows))).map(list)


def expand(case: Case, original: Table, salt: int) -> Table:
    generator = np.random.default_rng([case.seed, salt])
    sources = np.arange(case.columns)
    if original.is_matrix:
        sources = generator.permutation(original.shape[1])[: case.columns]
        if case.kind == TIED or (case.kind == FULL and case.style == 3):
            # Columns from one source are a close contest, in which rounding decides.
            sources = generator.choice(sources[:2], case.columns)
    columns = [_column(original.cells[:, source], case, generator) for source in sources]
    if case.kind == TIED and original.is_matrix and case.style == 1:
        columns = [columns[0]] * case.columns
    return original.having(np.stack(columns, axis=1))


def _column(cells: Array, case: Case, generator: Any) -> Array:
    drawn = cells[generator.integers(len(cells), size=case.rows)]
    if case.kind == TIED and case.style < 3:
        distinct = np.array(sorted(set(cells.tolist())), object)
        few = generator.choice(distinct, 2 if case.style else 1)
        return np.asarray(generator.choice(few, case.rows))
    numbers = [float(x.replace(",", ".")) for x in set(cells.tolist()) if _NUMBER.fullmatch(x)]
    if case.kind != REAL or not numbers:
        return np.asarray(drawn)
    low, high = min(numbers), max(numbers)
    spread = generator.uniform(0.3, 1) * ((high - low) or 1)
    grain = (_GRAIN, _GRAIN, 1 / 4, 1 / 32)[case.style]
    values = np.round((low + generator.random(case.rows) * spread) / grain) * grain
    mark = "," if any("," in x for x in cells[:200]) else "."
    texts = np.array([repr(value).replace(".", mark) for value in values.tolist()], object)
    # Missing cells stay missing.
    return np.where([bool(_NUMBER.fullmatch(cell)) for cell in drawn], texts, drawn)
