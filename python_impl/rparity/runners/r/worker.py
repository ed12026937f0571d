"""The process in which R lives. It passes bytes between the host and the R code beside it."""

import os
import pickle
from pathlib import Path
from typing import Any

from rparity.runners.files import Files, Read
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
        self.script = ""
        here = Path(__file__).parent
        boot = self.r.evalr((here / "boot.R").read_text())
        # R does not keep the Python function alive, so these references must.
        self.function = self.ask_files
        self.callback = self.r.rternalize(self.function)
        self.handle = boot(str(here), self.callback)

    def answer(self, request: Request) -> bytes:
        if request["forked"]:
            return self.server.in_fork(request, self.work)
        return pickle.dumps(self.work(request, self.server.folder))

    def work(self, request: Request, folder: str) -> object:
        self.script, self.files = request["path"], Files(request, folder)
        if request["forked"]:
            self.files.enter()
        message = self.r.ByteSexpVector.from_memoryview(memoryview(request["message"]))
        reply = self.handle(message)
        library = self.r.openrlib
        raw = library.ffi.buffer(library.RAW(reply.__sexp__._cdata), len(reply))
        return bytes(raw), list(self.files.reads.values()), self.files.notes()

    def ask_files(self, question: Any) -> Any:
        """R's file functions call this. The answer starts with an error message, or with ""."""
        try:
            return self.r.StrSexpVector(["", *self.look_up(*question)])
        except Exception as error:  # rpy2 would only log it, and hand R a NULL.
            return self.r.StrSexpVector(
                [str(error).encode(errors="replace").decode() or repr(error)]
            )

    def look_up(self, verb: str, path: str) -> list[str]:
        files, found = self.files, None
        match verb:
            case "table":
                if not (read := files.to_read(path, table=True)):
                    raise FileNotFoundError(f"cannot open file '{path}'. {files.advice(path)}")
                return self.place(read)
            case "read":
                return self.place(files.to_read(path))
            case "given":
                read = files.find(path)
                return self.place(files.to_read(path)) if read and read.given is not None else []
            case "find":
                if read := files.find(path):
                    return self.place(read)
                found = files.real_folder(path)
            case "write" | "update":
                found = files.to_write(path, keep=verb == "update")
            case "copy":
                found = files.mirrored(path)
                os.makedirs(os.path.dirname(found), exist_ok=True)
            case "remove":
                found = files.to_remove(path)
            case "list":
                found = files.to_list(path)
            case "script":
                found = files.scratch + self.script
            case "folder":
                files.change_folder(path)
        return [found] if found else []

    def place(self, read: Read | None) -> list[str]:
        """A path. For a table held in memory: where R may write it, and its number."""
        if read is None or read.path:
            return [str(read.path)] if read else []
        assert read.given is not None
        return [self.files.memory_path(read.given), str(read.given + 1)]


if __name__ == "__main__":
    server = Server()
    bridge = Bridge(server)
    server.serve("ready", bridge.answer)
