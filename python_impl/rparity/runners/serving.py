"""The worker's side: answer requests until the host goes away."""

import itertools
import os
import pickle
import resource
import shutil
import signal
import socket
import sys
import tempfile
import threading
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from rparity.limits import max_memory_bytes
from rparity.runners import caches
from rparity.runners.messages import receive, send

Request = dict[str, Any]


class Server:
    def __init__(self) -> None:
        channel, lifeline = map(int, sys.argv[1:])
        os.set_inheritable(channel, False)
        self.channel = socket.socket(fileno=channel)
        self.folder = os.getcwd()
        self._forks = itertools.count()
        threading.Thread(target=self._end_with_host, args=[lifeline], daemon=True).start()
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (max_memory_bytes(), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def _end_with_host(self, lifeline: int) -> None:
        """The pipe closes however the host ends, even where it had no chance to clean up."""
        os.read(lifeline, 1)
        shutil.rmtree(self.folder, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)

    def serve(self, greeting: object, answer: Callable[[Request], bytes]) -> None:
        self.serve_bytes(greeting, lambda request: answer(pickle.loads(request)))

    def serve_bytes(
        self, greeting: object, answer: Callable[[bytearray], bytes | memoryview]
    ) -> None:
        try:
            send(self.channel, pickle.dumps(greeting))
            while True:
                send(self.channel, answer(receive(self.channel)))
        except (EOFError, ConnectionError):
            threading.Event().wait()

    def in_fork(self, request: Request, work: Callable[[Request, str], object]) -> bytes:
        """Do `work` in a copy of this process with its own folder, so that it leaves no trace.

        The answer is the pickled result, or else the exit status.
        """
        os.mkdir(folder := os.path.join(self.folder, str(next(self._forks))))
        with warnings.catch_warnings(action="ignore"):  # The only other thread holds no lock.
            child = os.fork()
        if not child:
            try:
                self.channel.close()
                own = {"TMPDIR": folder, "PYTHONDONTWRITEBYTECODE": "1"}
                _update_environment(request["environment"] | own)
                tempfile.tempdir = folder
                end_fork(folder, work(request, folder))
            except BaseException:
                traceback.print_exc(file=sys.__stderr__)
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        # Whatever the script left running in the background ends with it.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(0, signal.SIGTERM)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        reply = Path(folder, "reply")
        answer = reply.read_bytes() if reply.exists() else pickle.dumps(status)
        shutil.rmtree(folder, ignore_errors=True)
        caches.forget_run(self.folder)
        return answer


def end_fork(folder: str, result: object) -> NoReturn:
    """Leave the result for the worker. No handler in the script can stop this."""
    Path(folder, "partial").write_bytes(pickle.dumps(result))
    Path(folder, "partial").rename(Path(folder, "reply"))
    os._exit(0)


def _update_environment(changes: dict[str, str | None]) -> None:
    for name, value in changes.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
