"""Look for a table on which two scripts differ."""

import contextlib
import itertools
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Unpack

from rparity.checking.scripts import CheckOptions, Outcome, prepare
from rparity.checking.sides import ScriptLike, Sides
from rparity.errors import InputError, RparityError, WorkerError
from rparity.explain import explained
from rparity.fuzzing import generate
from rparity.fuzzing.generate import Table
from rparity.fuzzing.replay import replay_options, short
from rparity.fuzzing.result import Failure, FuzzResult
from rparity.fuzzing.shrink import Shrinker
from rparity.fuzzing.trials import Finding, Rejected, Trials, fails
from rparity.limits import FUZZ_BUDGET
from rparity.outputs import check_output_path

_SHRINK_SHARE, _MIN_SHRINK_SECONDS = 0.5, 10
_OWN = "of your own"


def search(
    ref: ScriptLike,
    port: ScriptLike,
    *,
    budget: float = FUZZ_BUDGET,
    examples: int | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: Callable[[float], None] = lambda seconds: None,
    **options: Unpack[CheckOptions],
) -> FuzzResult:
    """Try tables until `budget` seconds have passed or `examples` were tried."""
    if not budget > 0 or (examples is not None and examples < 1):
        raise InputError("`budget=` and `examples=` must be above 0.")
    seed = options.get("seed")
    seed = options["seed"] = random.SystemRandom().randrange(10**6) if seed is None else seed
    sides, selection = prepare(ref, port, **options)
    started = time.monotonic()

    def within_budget(tables: Iterator[tuple[str, Table]]) -> Iterator[tuple[str, Table]]:
        for table in itertools.islice(tables, examples):
            yield table
            progress(time.monotonic() - started)
            if time.monotonic() - started > budget:
                return

    with tempfile.TemporaryDirectory(prefix="rparity-") as folder:
        trials = Trials(sides, selection, Path(folder))
        result = FuzzResult(seed, trials.own.comparison)
        if result.verdict == "incomplete":
            return result
        if out:
            check_output_path(os.fspath(out), trials.inputs, (".csv", ".tsv", ".txt"))
        varying = trials.can_vary()
        code = "\n".join(side.script.source.code for side in sides)
        tables = within_budget(generate.tables(trials.original, result.seed, varying, code))
        if not trials.own.comparison:
            # A short table makes a better example, but the user's own is sure to fail.
            first = itertools.islice(tables, generate.SHORT_TABLES_FIRST)
            tables = itertools.chain(first, [(_OWN, trials.original)])
        if found := _first_failure(trials, tables, result):
            deadline = time.monotonic() + max(budget * _SHRINK_SHARE, _MIN_SHRINK_SECONDS)
            _report(result, trials, sides, found, _shrunk(trials, *found, varying, deadline), out)
        elif not trials.own.comparison:
            raise RparityError("The scripts differ on your own table. Check them on that first.")
    result.seconds = time.monotonic() - started
    _note_limits(result, trials, varying)
    return result


def _note_limits(result: FuzzResult, trials: Trials, varying: tuple[bool, bool]) -> None:
    result.varied = trials.name if len(trials.data) > 1 else ""
    if trials.original.shape[1] > 2:
        fixed = (not varying[0], trials.original.is_matrix and not varying[1])
        result.kept = tuple(itertools.compress(("rows", "columns"), fixed))
    result.resized = {name: sorted(sizes) for name, sizes in trials.resized.items()}


def _first_failure(
    trials: Trials, tables: Iterator[tuple[str, Table]], result: FuzzResult
) -> tuple[Table, Finding] | None:
    reason = ""
    for kind, table in tables:
        finding = trials.attempt(table)
        if isinstance(finding, Rejected):
            result.rejected, reason = result.rejected + 1, finding.reason
            continue
        result.valid[kind] = result.valid.get(kind, 0) + 1
        if not isinstance(finding, Outcome) or fails(finding):
            return table, finding
        result.comparison = finding.comparison
        result.close += finding.comparison.verdict == "close"
    if not result.valid:
        raise RparityError(
            f"No valid case: R rejected all {result.rejected} generated tables, the last with "
            f"{reason}\nGive a table that is typical of what the script accepts."
        )
    return None


def _shrunk(
    trials: Trials, table: Table, first: Finding, varying: tuple[bool, bool], deadline: float
) -> Table:
    def fails_alike(candidate: Table) -> bool:
        finding = trials.attempt(candidate)
        return fails(finding) and isinstance(finding, Outcome) == isinstance(first, Outcome)

    # A hang is too slow to shrink.
    return (
        table
        if isinstance(first, WorkerError)
        else Shrinker(table, fails_alike, deadline).shrink(*varying)
    )


def _report(
    result: FuzzResult,
    trials: Trials,
    sides: Sides,
    found: tuple[Table, Finding],
    shrunk: Table,
    out: str | os.PathLike[str] | None,
) -> None:
    path = _save(shrunk, out)
    again = found[1] if shrunk is found[0] else trials.attempt(shrunk, path)
    # A script with a chance of its own may pass this time. It still failed before.
    finding = again if fails(again) else found[1]
    crash = None if isinstance(finding, Outcome) else str(finding)
    result.comparison = explained(*finding) if isinstance(finding, Outcome) else None
    scripts = short(sides[0].script.path), short(sides[1].script.path)
    options = replay_options(sides, trials.sides_for(shrunk, path), trials.replayed)
    result.failure = Failure(path, shrunk.shape, found[0].shape, scripts, options, crash)


def _save(table: Table, out: str | os.PathLike[str] | None) -> Path:
    try:
        path = Path(out) if out else _unused_name()
        table.write(path)
    except OSError as error:
        raise InputError(
            f"Cannot save {error.filename}: {error.strerror}. Choose another `out=`."
        ) from None
    return path


def _unused_name() -> Path:
    for number in itertools.count(1):
        path = Path("rparity-failure.csv" if number == 1 else f"rparity-failure-{number}.csv")
        with contextlib.suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path
