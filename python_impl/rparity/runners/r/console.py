"""R's standard output. What reaches it past the shadows in showing.R is a result too."""

import os
from typing import Any


class Console:
    def __init__(self, ffi: Any, library: Any) -> None:
        self.ffi, self.library = ffi, library
        self.heard = bytearray()
        self.answer = None
        self.stdout = library.R_Outputfile
        self.control = ffi.callback("void(char **)", self._control)
        self._writer = ffi.callback("void(char *, int, int)", self._write)
        library.ptr_R_WriteConsole, library.ptr_R_WriteConsoleEx = ffi.NULL, self._writer

    def _write(self, text: Any, length: int, is_error: int) -> None:
        self.heard += b"" if is_error else self.ffi.buffer(text, length)
        os.write(1, self.ffi.buffer(text, length))

    def _control(self, words: Any) -> None:
        """R calls this with "listen", "mute" or "take". With no file, R writes to the callback."""
        verb = self.ffi.string(words[0])
        self.library.R_Outputfile = self.stdout if verb == b"mute" else self.ffi.NULL
        if verb == b"take":
            # R copies the answer only after the call, so it must outlive it.
            words[0] = self.answer = self.ffi.new("char[]", bytes(self.heard))
            self.heard.clear()
