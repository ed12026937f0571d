"""The data libraries that scripts use: loaded once in the worker, patched in each fork."""

import contextlib
import importlib
import os
import sys
import sysconfig
from collections.abc import Iterable
from typing import Any

from rparity.runners.python import routing
from rparity.runners.python.reading import Reading

_WARM = ("numpy", "pandas", "scipy", "sklearn", "statsmodels", "rparity")
_OURS = (sysconfig.get_path("stdlib"), os.path.dirname(os.path.dirname(os.path.dirname(__file__))))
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


def patch(reading: Reading, *, routed: bool) -> None:
    def fresh(name: str) -> Any:
        module = None if name in _patched else sys.modules.get(name)
        _patched.update([name] if module else [])
        return module

    if numpy := fresh("numpy"):
        reading.patch_readers(numpy, "loadtxt", "genfromtxt")
    if pandas := fresh("pandas"):
        reading.patch_readers(pandas, "read_csv", "read_table", "read_excel")
        for owner in (pandas.DataFrame, pandas.Series):
            reading.patch_writers(owner, "to_csv")
            if routed:
                owner.sample = routing.unroutable(f"pandas.{owner.__name__}.sample", owner.sample)
    if routed and (stats := fresh("scipy.stats")):
        routing.route_scipy(stats)
    if routed and (selection := fresh("sklearn.model_selection")):
        split = selection.train_test_split
        refused = routing.unroutable("sklearn.model_selection.train_test_split", split)
        selection.train_test_split = lambda *args, **keywords: (
            refused if keywords.get("shuffle", True) else split
        )(*args, **keywords)
