"""Tables like the user's own, to try two scripts on."""

import csv
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, cycle
from pathlib import Path
from typing import Any, NamedTuple, Self

import hypothesis
import numpy as np
from hypothesis import strategies as st

from rparity.errors import InputError
from rparity.fuzzing.edges import NUMBER, edges_of, numbers_in
from rparity.tables import read_cells
from rparity.values.model import Array

# A plain fault shows on most short tables, and a fault of precision on one long table in ten.
SHORT_TABLES_FIRST, _FULL_PER_SHORT = 24, 3
SMALL, TIED, REAL, FULL = ("small", "tie-heavy", "real-valued", "full-length")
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
                f"{os.path.basename(path)} has no rows to imitate. Give a CSV as `data=`."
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
        return len(stems) <= 1 and all(map(NUMBER.fullmatch, set(self.cells[:200].ravel())))


class Case(NamedTuple):
    kind: str
    rows: int
    columns: int
    style: int
    seed: int


Cases = tuple[Case, ...]


def tables(
    original: Table, seed: int, varying: tuple[bool, bool], code: str
) -> Iterator[tuple[str, Table]]:
    """Endlessly, each with its kind.

    `varying` says whether rows and columns may be fewer, and `code` is that of both scripts.
    """
    drawn = (cases for batch in count() for cases in _draw(_cases(original, *varying), seed, batch))
    edges = _edge_tables(original, seed, varying[0], code)
    for number, (*short, full) in enumerate(drawn):
        is_early = number < SHORT_TABLES_FIRST // len(short)
        has_short = is_early or not number % _FULL_PER_SHORT
        if has_short:
            # Each kind in turn gives its place to an edge, so that no long table comes later.
            del short[-1 - (number if is_early else number // _FULL_PER_SHORT) % len(short)]
        for case in short * has_short + [full] * (not is_early):
            if varying[0] or case.kind != SMALL:
                yield case.kind, _expand(case, original, [abs(seed), number])
        if has_short:
            yield next(edges)


def _edge_tables(
    original: Table, seed: int, rows_vary: bool, code: str
) -> Iterator[tuple[str, Table]]:
    generator, length = np.random.default_rng(abs(seed)), original.shape[0]
    for edge in cycle(edges_of(original.cells, original.header, code, rows_vary=rows_vary)):
        # Whole rows in their order, so that the edge is all that is unusual.
        kept = min(length, _MEDIUM_ROWS) if rows_vary else length
        rows = np.sort(generator.choice(length, kept, replace=False))
        yield edge.kind, original.having(edge.change(original.cells[rows], generator))


def _cases(original: Table, rows_vary: bool, columns_vary: bool) -> st.SearchStrategy[Cases]:
    """One of each kind. Cells are expanded from a seed, since Hypothesis cannot draw 100,000."""
    rows, width = original.shape
    widths = st.just(width) | st.integers(2, width) if columns_vary else st.just(width)

    def kind(name: str, most_rows: int) -> st.SearchStrategy[Case]:
        return st.builds(
            Case,
            kind=st.just(name),
            rows=st.integers(2, most_rows) if rows_vary and name != FULL else st.just(rows),
            columns=st.just(width) if name == FULL else widths,
            style=st.integers(0, 3),
            seed=st.integers(0, 2**32),
        )

    medium = max(min(rows, _MEDIUM_ROWS), _SMALL_ROWS)
    return st.tuples(
        kind(SMALL, _SMALL_ROWS), kind(TIED, medium), kind(REAL, medium), kind(FULL, rows)
    )


def _draw(strategy: st.SearchStrategy[Cases], seed: int, batch: int) -> list[Cases]:
    drawn: list[Cases] = []

    @hypothesis.seed(seed * 10**6 + batch)
    @hypothesis.settings(
        max_examples=50,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def collect(cases: Cases) -> None:
        drawn.append(cases)

    collect()
    return drawn


def _expand(case: Case, original: Table, salt: list[int]) -> Table:
    generator = np.random.default_rng([case.seed, *salt])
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
    numbers = numbers_in(set(cells.tolist()))
    # Fine fractions make the closest contests, so half of the long tables have them.
    if not numbers or not (case.kind == REAL or (case.kind == FULL and case.style < 2)):
        return np.asarray(drawn)
    low, high = min(numbers), max(numbers)
    spread = generator.uniform(0.3, 1) * ((high - low) or 1)
    grain = (_GRAIN, _GRAIN, 1 / 4, 1 / 32)[case.style]
    values = np.round((low + generator.random(case.rows) * spread) / grain) * grain
    mark = "," if any("," in x for x in cells[:200]) else "."
    texts = np.array([repr(value).replace(".", mark) for value in values.tolist()], object)
    # Missing cells stay missing.
    return np.where([bool(NUMBER.fullmatch(cell)) for cell in drawn], texts, drawn)
