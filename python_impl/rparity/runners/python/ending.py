"""What Python does as it exits. A run ends without that, being a fork of the worker."""

import atexit
import contextlib
import gc
import io
import threading

_BUFFERED = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


def forget_workers_handlers() -> None:
    atexit._clear()


def wind_up() -> None:
    """Wait for the script's threads, call its exit handlers, and flush the files it left open."""
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    for file in [x for x in gc.get_objects() if type(x) in _BUFFERED]:
        with contextlib.suppress(OSError, ValueError):
            file.flush()
