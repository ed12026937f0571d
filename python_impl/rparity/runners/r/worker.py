"""The process in which R lives. It passes bytes between the host and the R code beside it."""

import os
import pickle
from pathlib import Path
from typing import Any

from rparity.runners.files import Files
from rparity.runners.serving import Request, Server


def start_r() -> Any:
    # `R CMD` has already set the environment, which rpy2 would start two more Rs to learn.
    import rpy2.situation

    rpy2.situation.r_ld_library_path_from_subprocess = lambda home: ""
    from rpy2 import rinterface

    rinterface._setrenvvars = lambda actions: None
    rinterface.embedded.set_initoptions(("rparity", "--vanilla", "--no-echo"))
    # R's own stack check stays on, so that endless recursion is an R error and no crash.
    rinterface.initr(interactive=False, _want_setcallbacks=False, _c_stack_limit=0)
    return rinterface


class Bridge:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.r = start_r()
        self.files: Files
        here = Path(__file__).parent
        boot = self.r.evalr((here / "boot.R").read_text())
        # R does not keep the Python function alive, so these references must.
        self.function = self.ask_files
        self.callback = self.r.rternalize(self.function)
        self.handle = boot(str(here), self.callback)

    def answer(self, request: Request) -> bytes:
        if request["forked"]:
            return self.server.in_fork(request, self.work)
        return pickle.dumps(self.work(request, os.path.join(self.server.folder, "empty")))

    def work(self, request: Request, scratch: str) -> object:
        self.files = Files(request, scratch)
        if request["forked"]:
            self.files.enter()
        message = self.r.ByteSexpVector.from_memoryview(memoryview(request["message"]))
        reply = self.handle(message)
        library = self.r.openrlib
        raw = library.ffi.buffer(library.RAW(reply.__sexp__._cdata), len(reply))
        return bytes(raw), list(self.files.reads.values())

    def ask_files(self, question: Any) -> Any:
        """R's patched readers and writers call this. An empty answer says no."""
        verb, path = question
        answer = []
        if verb in ("read", "table"):
            read = self.files.to_read(path, table=verb == "table")
            in_memory = read.given is not None and read.path is None
            answer = [read.path or self.files.memory_path(read.given or 0)]
            answer += [str((read.given or 0) + 1)] if in_memory else []
        elif verb in ("write", "update"):
            answer = [self.files.to_write(path, keep=verb == "update")]
        elif verb == "exists":
            answer = [path] if self.files.exists(path) else []
        elif verb == "folder":
            self.files.change_folder(path)
        return self.r.StrSexpVector(answer)


if __name__ == "__main__":
    server = Server()
    bridge = Bridge(server)
    server.serve("ready", bridge.answer)
