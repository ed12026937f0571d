"""The data libraries that scripts use: loaded once in the worker, patched in each fork."""

import contextlib
import importlib
import math
import os
import sys
import sysconfig
from collections.abc import Callable, Iterable
from typing import Any

from rparity.runners.python import library_draws, readers
from rparity.runners.python.reading import Reading
from rparity.runners.python.routing import Routing
from rparity.values.proxies import sources

_WARM = {"scipy", "sklearn", "statsmodels", "rparity", "urllib", "sqlite3", *readers.TABLE_READERS}
_OURS = (sysconfig.get_path("stdlib"), os.path.dirname(os.path.dirname(os.path.dirname(__file__))))
# Names that numpy has dropped. Each was only another spelling.
_OLD_NUMPY = {"int": int, "float": float, "object": object, "str": str, "math": math}
_OLD_NUMPY |= dict.fromkeys(("Inf", "Infinity", "infty"), math.inf) | {"NaN": math.nan}
_DRAWING = {
    "scipy.stats": library_draws.route_scipy,
    "pandas.core.sample": library_draws.route_pandas,
    "sklearn.model_selection": library_draws.route_sklearn,
}
_patched: set[str] = set()


def is_users(path: str) -> bool:
    installed = "/site-packages/" in path or "/dist-packages/" in path
    return not installed and not path.startswith(tuple(folder + os.sep for folder in _OURS))


def load(modules: Iterable[str]) -> None:
    """A failure here repeats when the script runs, and is reported with its line."""
    for module in modules:
        if module.partition(".")[0] in _WARM:
            for name in filter(None, (module.rpartition(".")[0], module)):
                with contextlib.suppress(Exception):
                    importlib.import_module(name)


def patch(reading: Reading, adapt: Callable[[str], None], routing: Routing | None) -> None:
    def fresh(name: str) -> Any:
        module = None if name in _patched else sys.modules.get(name)
        _patched.update([name] if module else [])
        return module

    if numpy := fresh("numpy"):
        _restore_old_names(numpy, reading, adapt)
    readers.patch(reading)
    if fresh("statsmodels"):
        sources.remember()
    for name, route in _DRAWING.items():
        if routing and (module := fresh(name)):
            route(module, routing)


def _restore_old_names(numpy: Any, reading: Reading, adapt: Callable[[str], None]) -> None:
    refuse = numpy.__getattr__

    def look_up(name: str) -> Any:
        if name not in _OLD_NUMPY or not reading.is_script(sys._getframe(1).f_code.co_filename):
            return refuse(name)
        adapt(f"numpy.{name}, which numpy has dropped, was restored")
        setattr(numpy, name, _OLD_NUMPY[name])
        return _OLD_NUMPY[name]

    numpy.__getattr__ = look_up
