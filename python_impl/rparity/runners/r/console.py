"""R's console. A printing counts only if it reaches here, and so does any other output."""

import os
import tempfile
from typing import Any

from rparity.limits import MAX_OUTPUT_BYTES


class Console:
    def __init__(self, ffi: Any, library: Any) -> None:
        self.ffi = ffi
        self.output = bytearray()
        self.unfinished_line = bytearray()
        self.was_written = False  # On either stream.
        self.answer: list[Any] = []
        self.process, self.log = os.getpid(), os.dup(1)
        self.heard_from_children = 0
        self.take = ffi.callback("void(char **)", self._take)
        self._writer = ffi.callback("void(char *, int, int)", self._write)
        library.ptr_R_WriteConsole, library.ptr_R_WriteConsoleEx = ffi.NULL, self._writer
        library.R_Outputfile = library.R_Consolefile = ffi.NULL

    def listen_to_children(self) -> None:
        """In a run's own process. What its children print now goes to a file, and only that."""
        self.process = os.getpid()
        with tempfile.TemporaryFile("a+b") as file:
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
            os.write(self.log, self.unfinished_line)
            self.unfinished_line.clear()

    def _take(self, words: Any) -> None:
        """R asks for its own "text", for that of its "children", or if there was "any" output."""
        asked = self.ffi.string(words[0])
        answer = bytes(self.output) if asked == b"text" else b"yes" * self.was_written
        if asked == b"children":
            start, self.heard_from_children = self.heard_from_children, os.fstat(1).st_size
            size = min(self.heard_from_children - start, MAX_OUTPUT_BYTES)
            answer = os.pread(1, size, start).replace(b"\0", b" ")
        # R copies the answer only after the call, so it must outlive it.
        words[0:1] = self.answer = [self.ffi.new("char[]", answer)]
        self.output.clear()
        self.was_written = False
