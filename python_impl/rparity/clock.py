"""A time limit on rparity's own work. Each long search passes one of the calls of `time_left`."""

import contextlib
import math
import time
from collections.abc import Iterator
from contextvars import ContextVar

from rparity.errors import OutOfTimeError

_limit = ContextVar("limit", default=(math.inf, ""))


@contextlib.contextmanager
def within(seconds: float, task: str) -> Iterator[None]:
    message = f"{task} took more than {seconds:g} s. If it needs longer, raise `timeout=`."
    token = _limit.set((time.monotonic() + seconds, message))
    try:
        yield
    finally:
        _limit.reset(token)


def time_left() -> float:
    """Raises once there is none."""
    deadline, message = _limit.get()
    if (left := deadline - time.monotonic()) <= 0:
        raise OutOfTimeError(message)
    return left
