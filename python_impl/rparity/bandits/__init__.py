"""The course's three bandit lessons in Python, with exactly the results of their R scripts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rparity.bandits._course import course_table, course_table_bytes
from rparity.bandits._ucb import UCBResult, ucb

__all__ = [
    "RandomResult",
    "ThompsonResult",
    "UCBResult",
    "course_table",
    "course_table_bytes",
    "random_selection",
    "thompson",
    "ucb",
]

# These load on first use, because they need numba, whose import is slow.
_HOMES = {
    "RandomResult": "_random",
    "ThompsonResult": "_thompson",
    "random_selection": "_random",
    "thompson": "_thompson",
}

if TYPE_CHECKING:
    from rparity.bandits._random import RandomResult, random_selection
    from rparity.bandits._thompson import ThompsonResult, thompson
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'rparity.bandits' has no attribute {name!r}")
        return getattr(import_module(f"rparity.bandits.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
