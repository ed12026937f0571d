"""An R script, run unedited through rpy2 in a worker process."""

import contextlib
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rparity import limits
from rparity.errors import MissingPackagesError, RparityError
from rparity.garbage import uncollected
from rparity.runners import options as tracing
from rparity.runners.files import Read
from rparity.runners.observations import files_written
from rparity.runners.options import Options
from rparity.runners.outline import FIELD, Outline, Site
from rparity.runners.process import Worker
from rparity.runners.r.chance import read_chance
from rparity.runners.r.install import how_to_install
from rparity.runners.r.outline import Reader
from rparity.runners.r.shown import observations
from rparity.runners.r.start import r_worker
from rparity.runners.run import Plan, Run, Trace
from rparity.runners.script import Script, failure, plan_run
from rparity.runners.sources import Source, read_source
from rparity.values import NULL, RValue, from_python, wire
from rparity.values.model import TOO_DEEP, TOO_LONG, integers, named_list, objects, strings

_SCRIPTS_PER_WORKER = 200


class _Loaded(NamedTuple):
    key: str
    plain: bool


@lru_cache(256)
@uncollected()
def _read(source: Source, sourced: tuple[Source, ...] = ()) -> tuple[Outline, list[str]]:
    """The outline, and the functions whose variables can be kept."""
    try:
        reader = Reader(source.code)
        for other in sourced:
            reader.include(other.name, other.code)
    except SyntaxError as error:
        raise failure(source, f"syntax error: {error.msg}", error.lineno) from None
    return reader.outline(), reader.only_called()


def outline_of(source: Source, reads: Iterable[Read] = ()) -> Outline:
    """Of the script, and of the R files among those that it read."""
    paths = [Path(x.path) for x in reads if x.path and x.path.lower().endswith(".r")]
    with contextlib.suppress(OSError, RparityError):  # It may have read one as mere text.
        if paths:
            return _read(source, tuple(read_source(x, x.read_bytes()) for x in paths))[0]
    return _read(source)[0]


class RScript(Script):
    """`RScript(path).run(...)` returns the variables of an .R or .Rmd file."""

    language = "R"
    suffixes = (".r", ".rmd", ".qmd")
    # The pytest plugin records and replays runs here.
    intercept: ClassVar[Callable[["RScript", Options], Run] | None] = None

    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__(path)
        # Hypothesis would count R's start against the deadline of its first example.
        if "hypothesis" in sys.modules and RScript.intercept is None:
            # The first run reports any error.
            with contextlib.suppress(RparityError), r_worker() as worker:
                self._load(worker, self.source, Options())

    def run_with(self, options: Options) -> Run:
        intercept = RScript.intercept
        return intercept(self, options) if intercept else self.run_live(options)

    def run_live(self, options: Options) -> Run:
        return super().run_with(options)

    def outline(self) -> Outline:
        return outline_of(self.source)

    def _execute(self, source: Source, options: Options) -> Run:
        request, tables = self._request(source, options)
        values = named_list({name: from_python(value) for name, value in options.set.items()})
        plan = plan_run(source, outline_of(source), options)
        with r_worker(guarded=not options.allow_write) as worker:
            loaded = self._load(worker, source, options)
            forked = not loaded.plain or bool(options.allow_write)
            sizes = tuple(options.resize.values())
            message = {
                "plan": _packed_plan(loaded.key, plan, options.sample_kind, sizes),
                "values": values,
                "tables": RValue("list", objects(NULL if x is None else x for x in tables)),
            }
            if options.seed is not None:
                message["seed"] = integers(options.seed)
            if options.watch:
                message["watch"] = _watch(options.watch)
            if forked:
                request["environment"] = worker.changed_environment()
            request |= {"forked": forked, "message": wire.encode(named_list(message))}
            answer = worker.ask(request, options.timeout)
        return self._as_run(source, options, plan, answer)

    @uncollected()
    def _as_run(self, source: Source, options: Options, plan: Plan, answer: Any) -> Run:
        raw, reads, notes, written = answer
        reply = defaultdict(lambda: NULL, wire.decode(raw).fields())  # Empty parts do not travel.
        if "error" in reply:
            raise _failure(source, reply)
        run = Run(self.language, source, {}, outline_of(source, reads), plan)
        if options.watch:
            run.trace = _trace(reply)
            return run
        shapes = reply["shapes"].fields()
        for read in reads:
            shape = shapes.get(read.asked)
            run.reads.append(read._replace(shape=tuple(shape.data.tolist())) if shape else read)
        run.exact = reply["variables"].fields()
        run.observations = [
            *observations(reply["shown"], reply["replaced"], run.outline),
            *files_written(written),
        ]
        for line, _, what in (note.partition(" ") for note in reply["adapted"].data):
            run.adapted.append(f"{source.place(int(line))}: {what.splitlines()[0][:250]}")
        run.adapted += [f"{source.name}: {note}" for note in notes]
        run.resized = sorted({int(size) for size in reply["resized"].data})
        run.unfinished = reply["unfinished"].data.tolist()
        run.chance = read_chance(reply["chance"])
        return self._finish(run, options)

    def _load(self, worker: Worker, source: Source, options: Options) -> _Loaded:
        """Parse and compile the script, once for each worker."""
        variant = (source.code, tuple(options.resize), options.watch and options.watch.sites)
        if variant in worker.loaded:
            return worker.loaded[variant]  # type: ignore[no-any-return]
        forget = len(worker.loaded) >= _SCRIPTS_PER_WORKER
        if forget:
            worker.loaded.clear()
        key = str(len(worker.loaded))
        outline, kept = _read(source)
        message = {
            "key": key,
            "text": source.code,
            "how": {
                "sizes": integers(*options.resize),
                "sites": strings(*map(_site_key, options.watch.sites if options.watch else ())),
                "functions": strings(*outline.functions),
                "kept": strings(*kept),
            },
            "traced": options.watch is not None,
            "forget": forget,
            "limits": {
                "calls": limits.MAX_CALLS,
                "depth": limits.MAX_DEPTH,
                "elements": limits.MAX_ELEMENTS,
                "nodes": limits.MAX_LIST_NODES,
                "shown": limits.MAX_SHOWN,
                "too_much": limits.TOO_MUCH_SHOWN,
                "too_deep": TOO_DEEP,
                "too_long": TOO_LONG,
            },
        }
        request, _ = self._request(source, Options())
        request |= {"forked": False, "message": wire.encode(from_python(message))}
        reply = wire.decode(worker.ask(request, limits.DEFAULT_TIMEOUT)[0]).fields()
        if "error" in reply:
            text = reply["error"].data[0].split("\n")[0]
            found = re.match(r"\D*(\d+):\d+: (.*)", text)
            line = int(found[1]) if found else None
            raise failure(source, f"syntax error: {found[2] if found else text}", line)
        if reply["statements"].data[0] != len(outline.statements):
            raise RparityError(
                f"A fault in rparity itself: it reads {source.name} otherwise than R."
            )
        worker.loaded[variant] = loaded = _Loaded(key, reply["plain"].data[0] == 1)
        return loaded


@lru_cache(256)
def _packed_plan(key: str, plan: Plan, sample_kind: str, sizes: tuple[int, ...]) -> RValue:
    """What stays the same from run to run, serialised once."""
    parts = {
        "key": key,
        "runs": np.array(plan.runs, bool),
        "sets": _texts(plan.sets),
        "replaces": _texts(plan.replaces),
        "first": plan.first + 1,
        "sample_kind": sample_kind,
        "sizes": integers(*sizes),
    }
    return from_python(wire.encode(from_python(parts)))


def _watch(watch: tracing.Watch) -> RValue:
    return from_python(
        {
            "modes": watch.modes,
            "first": watch.first,
            "since": watch.since + 1,
            "budget": watch.budget,
            "families": tracing.FAMILIES,
            "max_event": tracing.MAX_EVENT,
            "max_state": tracing.MAX_STATE,
            "max_draws": tracing.MAX_DRAWS,
            "max_snapshot_elements": tracing.MAX_SNAPSHOT_ELEMENTS,
            "snapshots_per_site": tracing.SNAPSHOTS_PER_SITE,
        }
    )


def _texts(names: tuple[tuple[str, ...], ...]) -> RValue:
    return RValue("list", objects(strings(*x) if x else NULL for x in names))


def _site_key(site: Site) -> str | None:
    """As rewrite.R knows it."""
    if site.kind in ("use", "return", "parameter") or site.scope == FIELD:
        return None
    return f"{site.file} {site.line} {'loop ' * (site.kind == 'loop')}{site.name}"


def _trace(reply: dict[str, RValue]) -> Trace:
    snapshots = [
        (int(site.data[0]), int(iteration.data[0]), value)
        for site, iteration, value in (snapshot.data for snapshot in reply["snapshots"].data)
    ]
    draws = reply["draws"].data.reshape(-1, 5)
    return Trace(reply["events"].data, draws, snapshots, bool(reply["whole"].data[0]))


def _failure(source: Source, reply: dict[str, RValue]) -> Exception:
    message = str(reply["error"].data[0])
    if packages := reply["missing"].data.tolist() if len(reply["missing"]) else []:
        error = failure(source, message, int(reply["line"].data[0]))
        return MissingPackagesError(f"{error}\n{how_to_install(packages)}", error.line, packages)
    if "cannot allocate" in message:
        message += ". The script ran out of memory."
    return failure(source, message, int(reply["line"].data[0]))
