"""Starting R's worker. This imports little, so that R can boot while the host loads the rest."""

import contextlib
import os
import sys
from collections.abc import Hashable, Iterator

from rparity.errors import RUnavailableError, WorkerError
from rparity.runners.process import Worker, borrowed
from rparity.runners.r.install import INSTALL_R, INSTALL_RPY2, usable_r


def _kind() -> Hashable:
    return "R", os.environ.get("R_HOME"), os.environ.get("PATH")


def _start(program: str = "worker") -> Worker:
    home = usable_r().home
    # One locale everywhere: it decides how R reads text, and how it sorts factor levels.
    environment = {"LC_ALL": "C.UTF-8", "LANGUAGE": "en", "RPY2_CFFI_MODE": "ABI"}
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


def start_early() -> None:
    """If R is unusable, the first run says so."""
    with contextlib.suppress(RUnavailableError), borrowed(_kind(), _start):
        pass


@contextlib.contextmanager
def r_worker() -> Iterator[Worker]:
    with borrowed(_kind(), _start) as worker:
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
