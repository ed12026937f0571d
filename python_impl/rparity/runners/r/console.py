"""R's standard output. What reaches it past the shadows in showing.R is a result too."""

import os
from typing import Any


class Console:
    def __init__(self, ffi: Any, library: Any) -> None:
        self.ffi = ffi
        self.heard = bytearray()
        self.answer = None
        self.muted = True
        self.control = ffi.callback("void(char **)", self._control)
        self._writer = ffi.callback("void(char *, int, int)", self._write)
        library.ptr_R_WriteConsole, library.ptr_R_WriteConsoleEx = ffi.NULL, self._writer
        library.R_Outputfile = ffi.NULL

    def _write(self, text: Any, length: int, is_error: int) -> None:
        self.heard += b"" if is_error or self.muted else self.ffi.buffer(text, length)
        os.write(1, self.ffi.buffer(text, length))

    def _control(self, words: Any) -> None:
        """R calls this with "listen", "mute" or "take"."""
        verb = self.ffi.string(words[0])
        self.muted = verb == b"mute"
        if verb == b"take":
            # R copies the answer only after the call, so it must outlive it.
            words[0] = self.answer = self.ffi.new("char[]", bytes(self.heard))
            self.heard.clear()
