"""Starting R's worker. This imports little, so that R can boot while the host loads the rest."""

import contextlib
import os
import sys
from collections.abc import Iterator

from rparity.errors import RUnavailableError, WorkerError
from rparity.runners import guard
from rparity.runners.process import Worker, borrowed
from rparity.runners.r.install import INSTALL_R, INSTALL_RPY2, usable_r


def _start(program: str, *, guarded: bool = False) -> Worker:
    home = usable_r().home
    # One locale everywhere: it decides how R reads text, and how it sorts factor levels.
    environment = {"LC_ALL": "C.UTF-8", "LANGUAGE": "en", "RPY2_CFFI_MODE": "ABI"}
    environment["RPARITY_GUARD"] = "on" if guarded else ""
    # `R CMD` sets the library paths that libR needs before its process starts.
    command = [
        str(home / "bin" / "R"),
        "CMD",
        sys.executable,
        "-P",
        "-m",
        f"rparity.runners.r.{program}",
    ]
    try:
        return Worker(command, environment | {"R_ENABLE_JIT": "0"})
    except OSError as error:
        raise RUnavailableError(f"R did not start: {error}. {INSTALL_R}") from None


def _borrowed(*, guarded: bool) -> contextlib.AbstractContextManager[Worker]:
    guarded = guarded and guard.is_available()
    kind = "R", guarded, os.environ.get("R_HOME"), os.environ.get("PATH")
    return borrowed(kind, lambda: _start("worker", guarded=guarded))


def start_early() -> None:
    """If R is unusable, the first run says so."""
    with contextlib.suppress(RUnavailableError), _borrowed(guarded=True):
        pass


@contextlib.contextmanager
def r_worker(*, guarded: bool = True) -> Iterator[Worker]:
    """A guarded worker writes only in its own folder, and no fork of it can be allowed more."""
    with _borrowed(guarded=guarded) as worker:
        yield _greeted(worker)


def calls_worker() -> Worker:
    """A new worker for one `R` object, so that what it loads reaches no one else."""
    return _greeted(_start("calling"))


def _greeted(worker: Worker) -> Worker:
    try:
        worker.greet()
    except WorkerError as error:
        raise RUnavailableError(
            f"R did not start: it {error}\nIf rpy2 is the cause, run `{INSTALL_RPY2}`."
        ) from None
    return worker
