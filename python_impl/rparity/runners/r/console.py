"""R's console. A printing counts only if it reaches here, and so does any other output."""

import os
from typing import Any


class Console:
    def __init__(self, ffi: Any, library: Any) -> None:
        self.ffi = ffi
        self.output = bytearray()
        self.unfinished_line = bytearray()
        self.was_written = False  # On either stream.
        self.answer: list[Any] = []
        self.take = ffi.callback("void(char **)", self._take)
        self._writer = ffi.callback("void(char *, int, int)", self._write)
        library.ptr_R_WriteConsole, library.ptr_R_WriteConsoleEx = ffi.NULL, self._writer
        library.R_Outputfile = library.R_Consolefile = ffi.NULL

    def _write(self, text: Any, length: int, is_error: int) -> None:
        chunk = self.ffi.buffer(text, length)[:]
        self.was_written = self.was_written or length > 0
        self.output += b"" if is_error else chunk
        # R writes a table cell by cell.
        self.unfinished_line += chunk
        if b"\n" in chunk or len(self.unfinished_line) > 1000:
            os.write(1, self.unfinished_line)
            self.unfinished_line.clear()

    def _take(self, words: Any) -> None:
        """R asks for the "text" of its standard output, or whether there was "any" output."""
        wants_text = self.ffi.string(words[0]) == b"text"
        answer = bytes(self.output) if wants_text else b"yes" * self.was_written
        # R copies the answer only after the call, so it must outlive it.
        words[0:1] = self.answer = [self.ffi.new("char[]", answer)]
        self.output.clear()
        self.was_written = False
