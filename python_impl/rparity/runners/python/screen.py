"""What reaches a port's standard output and error."""

import contextlib
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any


class Screen(threading.local):
    """`on_other` is given the standard output that no printing accounts for, and its writer."""

    def __init__(self, on_other: Callable[[str, FrameType], None]) -> None:
        self.on_other = on_other
        self.printing = False
        self.put_out = False

    def listen(self) -> None:
        """A script may wrap either stream afresh, to choose its encoding."""
        for number, stream in enumerate((sys.stdout, sys.stderr), 1):
            with contextlib.suppress(AttributeError, OSError, TypeError, ValueError):
                if "write" not in vars(stream) and stream.buffer.fileno() == number:
                    vars(stream)["write"] = self._writer(stream.write, is_output=number == 1)

    def _writer(self, original: Callable[[str], int], *, is_output: bool) -> Callable[[str], int]:
        def write(text: str) -> int:
            count = original(text)
            if self.printing:
                self.put_out = self.put_out or bool(text)
            elif is_output:
                self.on_other(text, sys._getframe(1))
            return count

        return write

    def reached_by(self, call: Callable[[], Any]) -> tuple[Any, bool]:
        """Its result, and whether it put out anything, apart from the printings within it."""
        self.listen()
        outer = self.printing, self.put_out
        self.printing, self.put_out = True, False
        try:
            return call(), self.put_out
        finally:
            self.printing, self.put_out = outer
