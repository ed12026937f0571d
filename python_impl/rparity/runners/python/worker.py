"""The process that runs Python scripts. It loads their libraries once, and forks for each run."""

import gc
import sys

from rparity.runners.python import libraries
from rparity.runners.python.session import Session
from rparity.runners.serving import Request, Server


def work(request: Request, folder: str) -> object:
    return Session(request, folder).run()


def answer(request: Request) -> bytes:
    # Collecting while libraries load is wasted, and in a fork it would copy their memory.
    gc.disable()
    # polars starts threads as it loads, and a fork would lose them.
    libraries.load(name for name in request["imports"] if not name.startswith("polars"))
    if request["draws"]:
        from rparity.rlike import RRandom

        RRandom(1).index(2)
    gc.freeze()
    gc.enable()
    return server.in_fork(request, work)


if __name__ == "__main__":
    server = Server()
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    server.serve("ready", answer)
