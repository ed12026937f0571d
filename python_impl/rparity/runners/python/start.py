"""Starting Python's worker. This imports little, so that it can boot while the host loads."""

import sys
from contextlib import AbstractContextManager

from rparity.runners.process import Worker, borrowed


def _start() -> Worker:
    command = [sys.executable, "-P", "-X", "utf8", "-m", "rparity.runners.python.worker"]
    # A fixed hash seed makes sets iterate alike in the judged run and in the traced one.
    return Worker(command, {"MPLBACKEND": "Agg", "PYTHONHASHSEED": "0"})


def python_worker() -> AbstractContextManager[Worker]:
    return borrowed("Python", _start)


def start_early() -> None:
    with python_worker():
        pass
