"""The process that runs Python scripts. It loads their libraries once, and forks for each run."""

import gc
import sys

from rparity.runners.python import libraries
from rparity.runners.python.session import Session
from rparity.runners.serving import Request, Server

# polars starts threads as it loads, and a fork would lose them. An experimental import switches
# on a part of scikit-learn, which the next script must not find switched on.
_EACH_RUN = ("polars", "sklearn.experimental")


def work(request: Request, folder: str) -> object:
    return Session(request, folder).run()


def answer(request: Request) -> bytes:
    # Collecting while libraries load is wasted, and in a fork it would copy their memory.
    gc.disable()
    libraries.load(name for name in request["imports"] if not name.startswith(_EACH_RUN))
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
