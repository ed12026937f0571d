"""R's worker, when it serves an `R` object: it passes bytes between the host and calls.R."""

from pathlib import Path

from rparity.runners.r.worker import start_r
from rparity.runners.serving import Server

_BOOT = """function(files) {
  own <- new.env(parent = .BaseNamespaceEnv)
  for (file in files) eval(parse(file, keep.source = FALSE), own)
  own$start_calls()
}"""
_RAW = 24


class Bridge:
    """It calls R's C API through rpy2's bindings: rpy2's objects would cost more than the call."""

    def __init__(self) -> None:
        r = start_r()
        files = [
            str(Path(__file__).with_name(name)) for name in ("values.R", "spelling.R", "calls.R")
        ]
        self.function = r.evalr(_BOOT)(r.StrSexpVector(files))
        self.ffi, self.c = r.openrlib.ffi, r.openrlib.rlib
        self.failed = self.ffi.new("int *")

    def answer(self, request: bytearray) -> memoryview:
        """The reply lies in R's memory, and is good until R next runs."""
        c = self.c
        message = c.Rf_protect(c.Rf_allocVector(_RAW, len(request)))
        self.ffi.memmove(c.RAW(message), request, len(request))
        call = c.Rf_protect(c.Rf_lang2(self.function.__sexp__._cdata, message))
        reply = c.R_tryEval(call, c.R_GlobalEnv, self.failed)
        c.Rf_unprotect(2)
        if self.failed[0]:
            raise SystemExit(1)  # R has printed why, and the host shows that.
        return memoryview(self.ffi.buffer(c.RAW(reply), c.Rf_xlength(reply)))


if __name__ == "__main__":
    server = Server()
    server.serve_bytes("ready", Bridge().answer)
