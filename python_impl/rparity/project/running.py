"""Check many pairs, several at once. What goes wrong in one is that pair's verdict."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextvars import copy_context

from rparity.checking.scripts import prepare, settle
from rparity.checking.sides import scripts_of
from rparity.errors import InputError, RUnavailableError, UnknownNameError
from rparity.explain import explained
from rparity.project.helpers import with_helpers
from rparity.project.pairs import ScriptPair
from rparity.project.remembering import remembering
from rparity.project.summary import Checked, Summary
from rparity.runners.process import cancelled_if
from rparity.runners.script import Script

Opener = Callable[[Script], Script]
# Each job has an R and a Python of its own, and the comparing shares one interpreter.
_MOST_JOBS = 8


def check_pairs(
    pairs: Sequence[ScriptPair],
    jobs: int | None = None,
    progress: Callable[[float], None] = lambda done: None,
    opened: Opener = remembering,
) -> Summary:
    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise InputError(f"`jobs=` must be a whole number above 0, not {jobs!r}.")
    if any(pair.options.get("allow_write") for pair in pairs):
        jobs = 1  # One script may read what the one before it wrote.
    abandoned = threading.Event()
    with (
        ThreadPoolExecutor(jobs or min(_cores(), _MOST_JOBS)) as pool,
        cancelled_if(lambda _: abandoned.is_set()),
    ):
        try:
            begun = [pool.submit(copy_context().run, check_pair, x, opened) for x in pairs]
            for done, future in enumerate(as_completed(begun), 1):
                future.result()
                progress(done)
        except BaseException:
            abandoned.set()
            pool.shutdown(cancel_futures=True)
            raise
    return Summary(tuple(with_helpers([future.result() for future in begun], pairs)))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_pair(pair: ScriptPair, opened: Opener = remembering) -> Checked:
    if pair.waivers:
        return Checked(pair, excuse="waived")
    if pair.port is None:
        return Checked(pair)
    try:
        reference, port = map(opened, scripts_of(pair.reference, pair.port))
        # The scripts remember their runs, so doing without a name costs only the comparing.
        while True:
            options = dict(pair.options)
            explain = options.pop("explain", True)
            try:
                comparison, sides = settle(*prepare(reference, port, **options))
                return Checked(pair, explained(comparison, sides if explain else None))
            except UnknownNameError as error:
                if (narrower := pair.without(error.option, error.name)) is pair:
                    raise
                pair = narrower
    except RUnavailableError:
        raise
    except Exception as error:
        return Checked(pair, error=error)
