"""The process that runs Python scripts. It loads their libraries once, and forks for each run."""

import ast
import contextlib
import gc
import sys
from pathlib import Path

from rparity.runners.python import libraries, syntax
from rparity.runners.python.session import Session
from rparity.runners.serving import Request, Server

# polars starts threads as it loads, and a fork would lose them. An experimental import switches
# on a part of scikit-learn, which the next script must not find switched on.
_EACH_RUN = ("polars", "sklearn.experimental")


def work(request: Request, folder: str) -> object:
    return Session(request, folder).run()


def _with_those_of_own_modules(imports: list[str], beside: Path) -> list[str]:
    """A port may leave its libraries to a module beside it, and each run would load them anew."""
    found = [*imports]
    for name in found:
        for module in {name, name.rpartition(".")[0]}:
            with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError):
                tree = ast.parse((beside / f"{module.replace('.', '/')}.py").read_bytes())
                found += [x for _, x in syntax.imports(tree) if x not in found]
    return found


def answer(request: Request) -> bytes:
    # Collecting while libraries load is wasted, and in a fork it would copy their memory.
    gc.disable()
    imports = _with_those_of_own_modules(request["imports"], Path(request["path"]).parent)
    libraries.load(name for name in imports if not name.startswith(_EACH_RUN))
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
