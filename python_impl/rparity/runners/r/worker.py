"""The process in which R lives. It passes bytes between the host and the R code beside it."""

import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rparity.runners import caches, guard
from rparity.runners.files import Files, Read
from rparity.runners.r.console import Console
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
        # R calls this through `.C`, which costs a tenth of rpy2's own callbacks.
        self.ffi, library = self.r.openrlib.ffi, self.r.openrlib.rlib
        self.callback = self.ffi.callback("void(char **)", self.ask_files)
        self.texts: list[Any] = []
        self.console = Console(self.ffi, library)
        self.handle = boot(self.routine(self.callback), self.routine(self.console.take), str(here))

    def routine(self, callback: Any) -> Any:
        library = self.r.openrlib.rlib
        pointer = library.R_MakeExternalPtr(
            self.ffi.cast("void *", callback),
            library.Rf_install(b"native symbol"),
            library.R_NilValue,
        )
        return self.r.conversion._cdata_to_rinterface(pointer)

    def answer(self, request: Request) -> bytes:
        if request["forked"]:
            return self.server.in_fork(request, self.work)
        return pickle.dumps(self.work(request, self.server.folder))

    def work(self, request: Request, folder: str) -> object:
        self.script, self.files = request["path"], Files(request, folder)
        if request["forked"]:
            self.files.enter()
            self.console.listen_to_children(self.server.folder)
        message = self.r.ByteSexpVector.from_memoryview(memoryview(request["message"]))
        reply = self.handle(message)
        raw = self.ffi.buffer(self.r.openrlib.RAW(reply.__sexp__._cdata), len(reply))
        written = self.files.contents() if request["forked"] else {}
        return bytes(raw), list(self.files.reads.values()), self.files.notes(), written

    def ask_files(self, texts: Any) -> None:
        """R's file functions call this with a verb, a path and an empty string.

        The answer takes their places: an error message, then what `look_up` found.
        """
        try:
            verb, path = (os.fsdecode(self.ffi.string(texts[i])) for i in (0, 1))
            answer = [b"", *map(os.fsencode, self.look_up(verb, path))]
        except Exception as error:  # No exception can pass through R.
            answer = [(str(error) or repr(error)).encode(errors="replace")]
        # R copies these only after the call, so they must outlive it.
        self.texts = [self.ffi.new("char[]", text) for text in [*answer, b"", b""][:3]]
        texts[0:3] = self.texts

    def look_up(self, verb: str, path: str) -> list[str]:
        files = self.files
        match verb:
            case "table":
                if not (read := files.to_read(path, table=True)):
                    raise FileNotFoundError(f"cannot open file '{path}'. {files.advice(path)}")
                return self.place(read)
            case "read":
                return self.place(files.to_read(path)) or [files.current(path)]
            case "given":
                read = files.find(path)
                return self.place(files.to_read(path)) if read and read.given is not None else []
            case "find":
                return self.place(files.probe(path)) or [files.current(path)]
            case "script":
                return [files.scratch + self.script]
        places: dict[str, Callable[[str], str | None]] = {
            "write": files.to_write,
            "update": lambda path: files.to_write(path, keep=True),
            "connect": files.to_connect,
            "remove": files.to_remove,
            "list": files.to_list,
            "enter": files.to_enter,
        }
        return [places[verb](path) or ""]

    def place(self, read: Read | None) -> list[str]:
        """A path. For a table held in memory: where R may write it, and its number."""
        if read is None or read.path:
            return [str(read.path)] if read else []
        assert read.given is not None
        return [self.files.memory_path(read.given), str(read.given + 1)]


if __name__ == "__main__":
    server = Server()
    bridge = Bridge(server)
    # Plain scripts run in this very process.
    if os.environ.pop("RPARITY_GUARD"):
        guard.restrict(caches.open_to_all(server.folder))
    server.serve("ready", bridge.answer)
