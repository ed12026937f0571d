"""What R and Python scripts have in common: options in, a plan to the worker, a run out."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from rparity.errors import InputError, ScriptError, WorkerError
from rparity.limits import DEFAULT_TIMEOUT
from rparity.runners import guard
from rparity.runners.chance import Chance
from rparity.runners.files import words_in
from rparity.runners.given import base_name, tables_named
from rparity.runners.options import Lines, Options, Paths
from rparity.runners.outline import Outline, Statement
from rparity.runners.run import Plan, Run
from rparity.runners.sources import Source, read_source
from rparity.values import RValue
from rparity.values.from_python import table_from_python


class Script(ABC):
    language: str
    suffixes: tuple[str, ...]

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.abspath(path))
        if not self.path.is_file():
            raise InputError(f"There is no script {os.fspath(path)}. Check the path.")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.path.name!r})"

    @property
    def source(self) -> Source:
        # Read each time: a result must never come from an older version of the file.
        try:
            with open(self.path, "rb", buffering=0) as file:
                return read_source(self.path, file.read())
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None

    def run(
        self,
        *,
        data: Any = None,
        set: Mapping[str, Any] | None = None,
        seed: int | None = None,
        sample_kind: str = "Rejection",
        timeout: float = DEFAULT_TIMEOUT,
        lines: Lines = (None, None),
        skip: Collection[int] = (),
        allow_write: Paths = (),
    ) -> Run:
        """Run the script, unedited, and return its variables.

        `data` is what it gets when it reads its table: a path, a DataFrame or an array; for
        several files, a list of paths or a mapping from file name to table. `set` replaces its
        top-level assignments. `lines` are the first and last line of the part that counts, and
        `skip` names lines whose top-level statements do not run. What the script writes goes to a
        scratch folder, except within the paths of `allow_write`.
        """
        options = Options(data, set or {}, seed, sample_kind, timeout, lines, skip)
        options = replace(options, allow_write=allow_write)
        return self.run_with(replace(options, follows=Chance()))  # There is no R to wait for.

    def run_with(self, options: Options) -> Run:
        source = self.source
        try:
            return self._execute(source, options)
        except WorkerError as error:
            raise type(error)(f"{source.name} {error}") from None
        except ScriptError as error:
            if advice := guard.explanation(str(error), str(self.path.parent)):
                raise WorkerError(f"{error}\n{advice}", error.line) from None
            raise

    @abstractmethod
    def outline(self) -> Outline: ...

    @abstractmethod
    def _execute(self, source: Source, options: Options) -> Run: ...

    def _request(
        self, source: Source, options: Options
    ) -> tuple[dict[str, Any], list[RValue | None]]:
        """What every worker needs to know, and the tables that are held in memory."""
        tables = options.tables()
        given = [given for given, _ in tables]
        named = tables_named(source.code)
        request: dict[str, Any] = {
            "path": str(self.path),
            "cwd": os.getcwd(),
            "given": given,
            "named": named,
            "words": words_in(source.code),
            "allow_write": options.writable(),
            "guarded": guard.is_available(),
        }
        request["rehearsal"] = options.rehearsal or options.watch is not None
        return request, [None if given.path else as_table(table) for given, table in tables]

    def _finish(self, run: Run, options: Options) -> Run:
        used = {read.given for read in run.reads}
        for place, (given, _) in enumerate(options.tables()):
            if place not in used:
                others = [base_name(read.asked) for read in run.reads if read.shape]
                fix = others and f"Say which file it replaces: `data={ {others[0]: 'FILE'} }`"
                raise ScriptError(
                    f"{run.source.name} never read {given.name or 'the table'}, so its results do "
                    f"not come from that data. {fix or 'Leave out `data=`'}."
                )
        run.adapted += [f"{run.source.name}: {note}" for note in run.source.notes]
        return run


def as_table(table: Any) -> RValue:
    try:
        frame = table_from_python(table)
    except ValueError:
        frame = None
    if frame is None or not frame.inherits("data.frame"):
        found = (frame is not None and frame.opaque_reason) or f"this {type(table).__name__}"
        raise InputError(f"`data=` must be a path, a DataFrame or a 2-D array, not {found}.")
    return frame


def plan_run(source: Source, outline: Outline, options: Options) -> Plan:
    start, stop = options.lines
    lines = (start and source.span(start)[0], stop and source.span(stop)[-1])
    skip = tuple((line, source.span(line)) for line in options.skip)
    plan = _plan(source.name, outline, tuple(options.set), lines, skip)
    if not options.keep:
        return plan
    replaces = [*plan.replaces]
    for statement, name in options.keep:
        replaces[statement] += (name,)
    return plan._replace(replaces=tuple(replaces))


def _holds(statement: Statement, span: range) -> bool:
    return statement.first <= span[-1] and span[0] <= statement.last


@lru_cache(256)
def _plan(
    name: str,
    outline: Outline,
    names: tuple[str, ...],
    lines: Lines,
    skip: tuple[tuple[int, range], ...],
) -> Plan:
    start, stop = lines
    statements = [found for found in outline.statements if stop is None or found.first <= stop]
    first = sum(found.last < (start or 0) for found in statements)
    if lines != (None, None) and first == len(statements):
        raise InputError(f"{name} has no statement in lines {start or ''}:{stop or ''}.")
    for line, span in skip:
        if not any(_holds(found, span) for found in outline.statements):
            raise InputError(f"{name} has no statement at line {line} to skip.")
    settable = {target for found in statements for target in found.sets}
    if unknown := [target for target in names if target not in settable]:
        raise InputError(
            f"Cannot set {unknown[0]}: {name} has no top-level assignment to it. "
            f"It assigns: {', '.join(sorted(settable)) or 'nothing'}."
        )
    sets = tuple(tuple(x for x in found.sets if x in names) for found in statements)
    runs = tuple(
        not (replaced and replaced == found.sets)
        and not any(_holds(found, span) for _, span in skip)
        for found, replaced in zip(statements, sets, strict=True)
    )
    setter = {x: at for at, found in reversed([*enumerate(statements)]) for x in found.sets}
    replaces = tuple(
        tuple(x for x in found.sets if setter[x] < at) for at, found in enumerate(statements)
    )
    return Plan(runs, sets, replaces, first)


def failure(source: Source, message: str, line: int | None) -> ScriptError:
    code = source.line(line) if line else ""
    own = source.origin(line) if line else None
    shown = f"\n  {own.line} | {code[:160]}" if own and code else ""
    return ScriptError(
        f"{source.place(line)}: {message.strip()[:1000]}{shown}", own.at if own else line
    )
