"""Two scripts, set up to be tried on one table after another."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rparity.checking.scripts import Outcome, finish, settle
from rparity.checking.sides import Sides, run_both
from rparity.errors import InputError, OutOfTimeError, RparityError, ScriptError
from rparity.fuzzing.generate import Table
from rparity.pairing.selection import Selection

_PROBE_ROWS = 200


class Rejected(NamedTuple):
    """R does not take this table."""

    reason: str


# An error is the port's.
Finding = Outcome | RparityError | Rejected


def fails(finding: Finding) -> bool:
    return (
        not finding.comparison
        if isinstance(finding, Outcome)
        else isinstance(finding, RparityError)
    )


class Trials:
    def __init__(self, sides: Sides, selection: Selection, folder: Path) -> None:
        # The user's own table decides the pairs, since a tiny one is full of chance equalities.
        self.own = settle(sides, selection)
        self.scratch = folder / "table.csv"
        pairs = self.own.comparison.variables
        whole = [
            x
            for x in pairs
            if not (x.result.is_element or x.partner.is_element or x.result.kind == "fixed")
        ]
        counted = (*selection.one_based, *(x.r for x in whole if x.match.offset))
        self.selection = replace(
            selection, pair={x.r: x.python for x in whole}, one_based=counted, settled=True
        )
        guessed = {x.r: x.python for x in whole if x.guessed and not selection.variables}
        self.replayed = replace(selection, pair=guessed | {**selection.pair})
        self.roots = {
            x.result.root.name
            for x in pairs
            if x.result.kind == "held" and x.result.scope == "final"
        }
        self.lengths = {len(x.result.value) for x in pairs if x.result.role.built == "collected"}
        self.resized: dict[str, set[int]] = {}
        self.data = {given.name: given.path or x for given, x in sides[0].options.tables()}
        reads = [x.path for x in self.own.comparison.runs[0].reads if x.shape and x.path]
        tables = self.data or {os.path.basename(path): path for path in reads}
        self.name, path = next(iter(tables.items()), ("", None))
        if not isinstance(path, str):
            raise InputError("Fuzzing needs a table to imitate. Give a CSV file as `data=`.")
        self.original = Table.read(path)

    @property
    def inputs(self) -> list[Path]:
        reads = [read.path for run in self.own.comparison.runs for read in run.reads if read.path]
        return [*(side.script.path for side in self.own.sides), *map(Path, reads)]

    def can_vary(self) -> tuple[bool, bool]:
        """Whether both scripts follow a change in the number of rows, and of columns.

        A size that one of them hides, as in `int(1e4)`, is no fault of the port.
        """
        cells = self.original.cells
        shorter = cells[: min(max(len(cells) - 1, 1), max(_PROBE_ROWS, 2 * cells.shape[1]))]
        rows = self._follows(self.original.having(shorter))
        narrower = self.original.having((shorter if rows else cells)[:, :-1])
        return rows, self.original.is_matrix and cells.shape[1] > 2 and self._follows(narrower)

    def _follows(self, table: Table) -> bool:
        finding = self.attempt(table)
        if isinstance(finding, Outcome):
            differences = (x.first_difference for x in finding.comparison.variables)
            vectors = (found.vectors for found in differences if found and found.vectors)
            return not self.own.comparison or all(len(r) == len(port) for r, port in vectors)
        return isinstance(finding, Rejected)

    def sides_for(self, table: Table, path: Path) -> Sides:
        (rows, width), (new_rows, new_width) = self.original.shape, table.shape
        # A script may play only the first thousand rows.
        sizes = {length: min(length, new_rows) for length in self.lengths if width < length < rows}
        sizes |= {width: new_width, rows: new_rows}
        resize = {old: new for old, new in sizes.items() if old != new}
        reference, port = (
            side.but(
                data=self.data | {self.name: path},
                set={
                    x: resize.get(y, y) if type(y) is int else y
                    for x, y in side.options.set.items()
                },
                resize=resize,
                rehearsal=True,
            )
            for side in self.own.sides
        )
        return reference, port

    def attempt(self, table: Table, path: Path | None = None) -> Finding:
        """`path` is where the table already stands, if it does."""
        if path is None:
            table.write(path := self.scratch)
        sides = self.sides_for(table, path)
        try:
            reference, port = run_both(sides)
        except ScriptError as error:
            return Rejected(str(error))
        for run in (reference, port):
            if not isinstance(run, ScriptError) and run.resized:
                self.resized.setdefault(run.source.name, set()).update(run.resized)
        if absent := self.roots - reference.exact.keys():
            return Rejected(f"no value for {min(absent)}")
        try:
            return finish(sides, reference, port, self.selection)
        except OutOfTimeError as error:
            return Rejected(str(error))
        except RparityError as error:
            return error
