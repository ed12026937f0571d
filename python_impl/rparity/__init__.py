"""Does this Python port do what that R script does?

Every export loads on first use, because the pytest plugin imports this package in each pytest run.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rparity import bandits as bandits
    from rparity import rlike as rlike
    from rparity.api import assert_close as assert_close
    from rparity.api import assert_same as assert_same
    from rparity.api import check as check
    from rparity.api import check_folders as check_folders
    from rparity.api import compare as compare
    from rparity.api import fuzz as fuzz
    from rparity.calls import R as R
    from rparity.calls.parity import assert_parity as assert_parity
    from rparity.errors import RparityError as RparityError
    from rparity.errors import RWarning as RWarning
    from rparity.errors import ScriptError as ScriptError
    from rparity.rlike import RRandom as RRandom
    from rparity.runners.python.script import PyScript as PyScript
    from rparity.runners.r.script import RScript as RScript
    from rparity.tables import read_table as read_table

_HOMES = {
    "PyScript": "runners.python.script",
    "R": "calls",
    "RRandom": "rlike",
    "RScript": "runners.r.script",
    "RWarning": "errors",
    "RparityError": "errors",
    "ScriptError": "errors",
    "assert_close": "api",
    "assert_parity": "calls.parity",
    "assert_same": "api",
    "check": "api",
    "check_folders": "api",
    "compare": "api",
    "fuzz": "api",
    "read_table": "tables",
}
_MODULES = ("bandits", "errors", "rlike", "strategies")
__all__ = [*_HOMES, *_MODULES]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return import_module(f"rparity.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'rparity' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"rparity.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return sorted(__all__)
