"""Look for a table on which two scripts differ."""

import contextlib
import itertools
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import hypothesis

from rparity.errors import InputError, RparityError, ScriptError, WorkerError
from rparity.limits import FUZZ_BUDGET
from rparity.parity import generate
from rparity.parity.check import Outcome, explained, judge, prepare, settle
from rparity.parity.generate import Case, Table
from rparity.parity.model import Failure, FuzzResult
from rparity.parity.recordings import generated_examples
from rparity.parity.replay import replay_command
from rparity.parity.selection import Selection
from rparity.parity.shrink import Shrinker
from rparity.parity.sides import ScriptLike, Sides, run_both

# A precision bug shows on one full-length table in ten, and a plain one on most small tables.
_SMALL_PER_FULL = 3
_SHRINK_SHARE = 0.5
_OWN = "of your own"


def search(
    ref: ScriptLike,
    port: ScriptLike,
    *,
    budget: float = FUZZ_BUDGET,
    examples: int | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: Callable[[float], None] = lambda seconds: None,
    **options: Any,
) -> FuzzResult:
    """Try tables until `budget` seconds have passed or `examples` were tried."""
    if not budget > 0 or (examples is not None and examples < 1):
        raise InputError("--budget and --examples must be above 0.")
    if options.get("seed") is None:
        options["seed"] = random.SystemRandom().randrange(10**6)
    sides, selection = prepare(ref, port, **options)
    with generated_examples(), tempfile.TemporaryDirectory(prefix="rparity-") as folder:
        started = time.monotonic()
        fuzzer = _Fuzzer(sides, selection, Path(folder), FuzzResult(options["seed"]))
        if out:
            _check_out(Path(out), fuzzer.inputs)
        result, failing = fuzzer.result, None
        for kind, table in itertools.islice(fuzzer.tables(), examples):
            if fuzzer.differs(table, kind):
                failing = table
                break
            progress(time.monotonic() - started)
            if time.monotonic() - started > budget:
                break
        if fuzzer.own_table_differs and not failing:
            failing = fuzzer.original
            if not fuzzer.differs(failing, _OWN):
                raise RparityError(
                    "The scripts differ on --data itself. Run `rparity check` first."
                )
        if failing:
            deadline = time.monotonic() + max(budget * _SHRINK_SHARE, 10)
            shrinker = Shrinker(failing, fuzzer.still_fails(), deadline)
            fuzzer.report(failing, shrinker.shrink(columns=fuzzer.original.is_matrix), out)
        result.seconds = time.monotonic() - started
    if not result.valid:
        raise RparityError(
            f"No valid case: R rejected all {result.rejected} generated tables, the last with "
            f"{fuzzer.rejection}\nGive a --data file that is typical of what the script accepts."
        )
    return result


@dataclass
class _Fuzzer:
    given: Sides
    chosen: Selection
    folder: Path
    result: FuzzResult
    rejection: str = ""
    last: Outcome | RparityError | None = None
    resized: dict[str, set[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """The user's own table decides the pairs, since a tiny one is full of chance equalities."""
        outcome = settle(self.given, self.chosen)
        self.sides = outcome.sides
        pairs = [pair for pair in outcome.pairs.made if pair.r.role.kind == "result"]
        self.selection = replace(
            self.chosen,
            variables={x.r.name: x.python.name for x in pairs} or self.chosen.variables,
            one_based=[*self.chosen.one_based, *(x.r.name for x in pairs if x.match.offset)],
        )
        self.roots = {[*pair.r.lineage()][-1].name for pair in pairs}
        self.lengths = {len(pair.r.value) for pair in pairs if pair.r.role.built == "collected"}
        self.left_out = outcome.comparison.left_out
        self.guessed = {pair.r.name for pair in pairs if pair.guessed}
        self.tables_given = self.sides[0].options.tables()
        reads = [read for read in outcome.comparison.runs[0].reads if read.shape and read.path]
        if self.tables_given and self.tables_given[0][0].path:
            self.name, path = self.tables_given[0][0]
        elif reads and not self.tables_given:
            self.name, path = os.path.basename(reads[0].path or ""), reads[0].path
        else:
            raise InputError("Fuzzing needs a table to imitate. Give a CSV file as --data.")
        self.original = Table.read(path or "")
        self.inputs = [side.script.path for side in self.sides]
        self.inputs += [
            Path(x.path) for run in outcome.comparison.runs for x in run.reads if x.path
        ]
        self.own_table_differs = not outcome.comparison
        if len(self.tables_given) > 1:
            self.result.adapted.append(f"only the first table, {self.name}, was varied")

    def tables(self) -> Iterator[tuple[str, Table]]:
        """Small tables first, as they fail fastest. Then mostly long ones, for rounding faults."""
        for batch in itertools.count():
            for number, drawn in enumerate(_draw(self.original, self.result.seed, batch)):
                early = not batch and number < 8
                if not batch and number == 8 and self.own_table_differs:
                    yield _OWN, self.original
                for case in drawn:
                    is_full = case.kind == generate.FULL
                    if (not is_full) if early else (is_full or not number % _SMALL_PER_FULL):
                        salt = batch * 1000 + number + abs(self.result.seed) * 10**9
                        yield case.kind, generate.expand(case, self.original, salt)

    def sides_for(self, table: Table, path: Path) -> Sides:
        (rows, width), (new_rows, new_width) = self.original.shape, table.shape
        # A script may play only the first thousand rows.
        sizes = {length: min(length, new_rows) for length in self.lengths if width < length < rows}
        sizes |= {width: new_width, rows: new_rows}
        resize = {old: new for old, new in sizes.items() if old != new}
        data = {given.name: given.path or value for given, value in self.tables_given}
        changes = {"data": data | {self.name: path}, "resize": resize, "rehearsal": True}
        return self.sides[0].but(**changes), self.sides[1].but(**changes)

    def attempt(self, table: Table, path: Path | None = None) -> Outcome | RparityError | None:
        """The comparison, the port's error, or None where R rejects the table."""
        if path is None:
            table.write(path := self.folder / "table.csv")
        sides = self.sides_for(table, path)
        try:
            reference, port = run_both(sides)
        except ScriptError as error:
            self.rejection = str(error)
            return None
        for run in (reference, port):
            if not isinstance(run, ScriptError):
                self.resized.setdefault(run.source.name, set()).update(run.resized)
        if absent := self.roots - reference.exact.keys():
            self.rejection = f"no value for {min(absent)}"
            return None
        try:
            return judge(sides, reference, port, self.selection)
        except RparityError as error:
            return error

    def differs(self, table: Table, kind: str) -> bool:
        found = self.attempt(table)
        if found is None:
            self.result.rejected += 1
            return False
        self.result.valid[kind] = self.result.valid.get(kind, 0) + 1
        self.last = found
        self.describe(found)
        self.result.close += isinstance(found, Outcome) and found.comparison.verdict == "close"
        return not (isinstance(found, Outcome) and found.comparison)

    def still_fails(self) -> Callable[[Table], bool]:
        """Shrinking keeps to the kind of failure that was found. A hang is too slow to shrink."""
        crashed = isinstance(self.last, RparityError)

        def fails(table: Table) -> bool:
            found = None if isinstance(self.last, WorkerError) else self.attempt(table)
            if isinstance(found, Outcome):
                return not crashed and not found.comparison
            return crashed and found is not None

        return fails

    def describe(self, found: Outcome | RparityError) -> None:
        self.result.resized = {name: sorted(sizes) for name, sizes in self.resized.items() if sizes}
        if isinstance(found, Outcome):
            comparison = self.result.comparison = found.comparison
            comparison.left_out = self.left_out
            comparison.variables = [
                replace(x, guessed=x.r in self.guessed) for x in comparison.variables
            ]

    def report(self, failing: Table, shrunk: Table, out: str | os.PathLike[str] | None) -> None:
        path = Path(out) if out else _unused_name()
        try:
            shrunk.write(path)
        except OSError as error:
            raise InputError(
                f"Cannot save {path}: {error.strerror}. Choose another --out."
            ) from None
        found = self.last
        if not isinstance(found, WorkerError):
            again = self.attempt(shrunk, path)
            # A script with a chance of its own may pass this time. It still failed before.
            found = (
                found
                if again is None or (isinstance(again, Outcome) and again.comparison)
                else again
            )
        assert found is not None
        self.result.comparison = None
        self.describe(found)
        if isinstance(found, Outcome):
            explained(found)
        sides = self.sides_for(shrunk, path)
        needs_pairs = self.guessed or self.chosen.variables
        selection = self.selection if needs_pairs else self.chosen
        replay = replay_command(self.given, sides, selection)
        crash = None if isinstance(found, Outcome) else str(found)
        self.result.failure = Failure(path, shrunk.shape, failing.shape, replay, crash)


def _draw(original: Table, seed: int, batch: int) -> list[list[Case]]:
    drawn: list[list[Case]] = []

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
    @hypothesis.given(generate.cases(original))
    def collect(cases: list[Case]) -> None:
        drawn.append(cases)

    collect()
    return drawn


def _check_out(out: Path, inputs: list[Path]) -> None:
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"--out {out} would overwrite one of your inputs. Choose another name.")
    if out.suffix.lower() not in (".csv", ".tsv", ".txt") or not out.parent.is_dir():
        raise InputError(f"--out must name a .csv file in a folder that exists, not {out}.")


def _unused_name() -> Path:
    for number in itertools.count(1):
        path = Path("rparity-failure.csv" if number == 1 else f"rparity-failure-{number}.csv")
        with contextlib.suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path
