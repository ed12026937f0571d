"""R's console. A printing counts only if it reaches here, and so does any other output."""

import os
from typing import Any

from rparity.runners.messages import CHILD_OUTPUT


class Console:
    def __init__(self, ffi: Any, library: Any) -> None:
        self.ffi = ffi
        self.output = bytearray()
        self.unfinished_line = bytearray()
        self.was_written = False  # On either stream.
        self.answer: list[Any] = []
        self.process, self.log = os.getpid(), os.dup(1)
        self.take = ffi.callback("void(char **)", self._take)
        self._writer = ffi.callback("void(char *, int, int)", self._write)
        library.ptr_R_WriteConsole, library.ptr_R_WriteConsoleEx = ffi.NULL, self._writer
        library.R_Outputfile = library.R_Consolefile = ffi.NULL

    def listen_to_children(self, folder: str) -> None:
        """In a run's own process. What its children print now goes to a file, and only that."""
        self.process = os.getpid()
        with open(os.path.join(folder, CHILD_OUTPUT), "a+b") as file:
            file.truncate(0)
            os.dup2(file.fileno(), 1)

    def _write(self, text: Any, length: int, is_error: int) -> None:
        chunk = self.ffi.buffer(text, length)[:]
        if os.getpid() != self.process:
            os.write(1, chunk)
            return
        self.was_written = self.was_written or length > 0
        self.output += b"" if is_error else chunk
        # R writes a table cell by cell.
        self.unfinished_line += chunk
        if b"\n" in chunk or len(self.unfinished_line) > 1000:
            self._pass_on()

    def _pass_on(self) -> None:
        """To the host, which quotes the last of it if R crashes."""
        if self.unfinished_line:
            os.write(self.log, self.unfinished_line)
            self.unfinished_line.clear()

    def _take(self, words: Any) -> None:
        """R asks for its own "text", for that of its "children", or if there was "any" output."""
        asked = self.ffi.string(words[0])
        answer = bytes(self.output) if asked == b"text" else b"yes" * self.was_written
        if asked == b"children":
            answer = self._from_children()
        # R copies the answer only after the call, so it must outlive it.
        words[0:1] = self.answer = [self.ffi.new("char[]", answer)]
        self._pass_on()
        self.output.clear()
        self.was_written = False

    def _from_children(self) -> bytes:
        if text := os.pread(1, os.fstat(1).st_size, 0):
            os.ftruncate(1, 0)
            os.write(self.log, text)
        return text.replace(b"\0", b" ")
