"""The host's side of a worker process: start it, ask it, and leave nothing of it behind."""

import atexit
import contextlib
import os
import pickle
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextvars import ContextVar
from typing import Any

from rparity.errors import ScriptTimeoutError, WorkerError
from rparity.garbage import uncollected
from rparity.limits import MAX_OUTPUT_BYTES
from rparity.runners import caches, guard
from rparity.runners.messages import CHILD_OUTPUT, describe_exit, receive, send

# As numpy loads, OpenBLAS's idle threads would spin for a tenth of a second, on cores that we need.
QUIET_BLAS = {"OPENBLAS_THREAD_TIMEOUT": "20"}
_KEPT_OUTPUT = 4000
_FULL_READ = 2**14
_START_TIMEOUT = 120


class Worker:
    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        # Newer Rs refuse to start in a temporary folder whose path has a space.
        parent = os.path.realpath(tempfile.gettempdir())
        self.folder = tempfile.mkdtemp(prefix="rparity-", dir="/tmp" if " " in parent else parent)
        self.channel, their_channel = socket.socketpair()
        their_lifeline, self._lifeline = os.pipe()
        self._output, their_output = os.pipe()
        theirs = (their_channel.detach(), their_lifeline)
        self.loaded: dict[Hashable, Any] = {}
        self.greeting: Any = None
        self.tail = b""
        self._refusals: list[str] = []
        self._environment_at_start = dict(os.environ)
        own_places = caches.environment(self.folder) | {"TMPDIR": self.folder}
        # Its own session keeps Ctrl-C away from it, and lets one signal end all that it started.
        try:
            self._process = subprocess.Popen(
                [*command, *map(str, theirs)],
                env={**QUIET_BLAS, **os.environ, **environment, **own_places},
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=their_output,
                stderr=their_output,
                pass_fds=theirs,
                start_new_session=True,
            )
        except BaseException:
            os.rmdir(self.folder)
            self.disown()
            raise
        finally:
            for descriptor in (*theirs, their_output):
                os.close(descriptor)
        self._poll, self._reply = select.poll(), select.poll()
        self._reply.register(self.channel, select.POLLIN)
        self._poll.register(self.channel, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)
        _running.add(self)

    def changed_environment(self) -> dict[str, str | None]:
        before = self._environment_at_start
        names = before.keys() | os.environ.keys()
        return {x: os.environ.get(x) for x in names if os.environ.get(x) != before.get(x)}

    def greet(self) -> Any:
        """Wait until the worker is ready. Start-up does not count against a script's timeout."""
        if self.greeting is None:
            self.greeting = self._exchange(None, _START_TIMEOUT)
        return self.greeting

    def ask(self, request: dict[str, Any], timeout: float) -> Any:
        self.greet()
        self.tail, self._refusals = b"", []
        reply = self._exchange(pickle.dumps(request), timeout)
        if isinstance(reply, int):
            raise self._died(reply)
        # A script may go on after its child program was refused, with results that then mislead.
        for line in self._refusals:
            path = guard.refused_path(line, os.path.dirname(request.get("path", "")))
            if path and "/.cache/" not in path and request.get("guarded"):
                raise WorkerError(f"was refused a write ({line[:200]}). {guard.advice(path)}")
        return reply

    def _exchange(self, request: bytes | None, timeout: float) -> Any:
        reply = self.exchange(request, timeout)
        with uncollected():
            return pickle.loads(reply)

    def exchange(self, request: bytes | None, timeout: float) -> bytearray:
        try:
            if request is not None:
                self.tail = b""
                send(self.channel, request)
            self._wait(timeout)
            return receive(self.channel)
        except (EOFError, ConnectionError):
            self.stop()
            raise self._died(self._process.returncode) from None
        except BaseException:
            self.stop()
            raise

    def _wait(self, timeout: float) -> None:
        deadline, printed = time.monotonic() + timeout, 0
        while (left := deadline - time.monotonic()) > 0:
            ready = dict(self._poll.poll(min(left, 0.2) * 1000))
            if self._output in ready:
                chunk = os.read(self._output, 2**16)
                self._note_output(chunk)
                printed += len(chunk)
                if not chunk:
                    self._poll.unregister(self._output)
                elif len(chunk) < _FULL_READ:  # Let some pile up, rather than wake for each line.
                    self._reply.poll(2)
            elif self.channel.fileno() in ready:
                return
            if printed + (0 if ready else self._printed_by_children()) > MAX_OUTPUT_BYTES:
                limit = f"{MAX_OUTPUT_BYTES >> 20} MiB"
                raise WorkerError(f"was stopped after printing {limit}. Look for an endless loop.")
            running = timeout - left if self.greeting else 0
            if any(ends(running) for ends in _cancels.get()) or (not ready and not self.alive):
                raise EOFError
        raise ScriptTimeoutError(
            f"timed out after {timeout:g} s and was stopped. If it needs longer, raise `timeout=`."
        )

    def _printed_by_children(self) -> int:
        path = os.path.join(self.folder, CHILD_OUTPUT)
        return os.path.getsize(path) if os.path.exists(path) else 0

    def _note_output(self, chunk: bytes) -> None:
        # A program may print one line in several pieces.
        lines = self.tail.rpartition(b"\n")[2] + chunk
        self.tail = (self.tail + chunk)[-_KEPT_OUTPUT:]
        if b"Permission denied" in lines and len(self._refusals) < 100:
            self._refusals += guard.refusals(lines.decode(errors="replace"))

    def _died(self, status: int) -> WorkerError:
        last_lines = self.tail.decode(errors="replace").strip().splitlines()[-3:]
        printed = "".join(f"\n  {line[:200]}" for line in last_lines)
        return WorkerError(
            f"ended before it finished: its process {describe_exit(status)}."
            + (f" Its last output:{printed}" if printed else "")
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        with _lock:
            if self not in _running:
                return
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            shutil.rmtree(self.folder, ignore_errors=True)
            self.disown()

    def disown(self) -> None:
        _running.discard(self)
        self.channel.close()
        os.close(self._lifeline)
        os.close(self._output)


_running: set[Worker] = set()
_idle: dict[Hashable, list[Worker]] = {}
_lock = threading.RLock()
_cancels: ContextVar[tuple[Callable[[float], bool], ...]] = ContextVar("cancels", default=())


@contextlib.contextmanager
def cancelled_if(ends: Callable[[float], bool]) -> Iterator[None]:
    """Stop a run once `ends`, given its seconds so far, says so. Ctrl-C reaches only one thread.

    This holds for other threads too, if they run in a copy of this context.
    """
    token = _cancels.set((*_cancels.get(), ends))
    try:
        yield
    finally:
        _cancels.reset(token)


@contextlib.contextmanager
def borrowed(kind: Hashable, start: Callable[[], Worker]) -> Iterator[Worker]:
    """An idle worker of this kind, or a new one. No two threads ever hold the same."""
    with _lock:
        idle = _idle.setdefault(kind, [])
        while idle and not idle[-1].alive:
            idle.pop().stop()
        worker = idle.pop() if idle else start()
    try:
        yield worker
    finally:
        if worker.alive:
            idle.append(worker)
        else:
            worker.stop()


@atexit.register
def stop_workers() -> None:
    for worker in list(_running):
        worker.stop()


def _forget_workers() -> None:
    """A forked copy of the host must neither talk to its parent's workers nor stop them."""
    global _lock
    _lock = threading.RLock()
    _idle.clear()
    for worker in list(_running):
        worker.disown()


os.register_at_fork(after_in_child=_forget_workers)
