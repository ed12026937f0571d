"""Which of the user's tables stands in for a file that a script asks for."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

_TABLE_SUFFIX = r"\.(?:csv|tsv|tab|dat|data|xlsx?)(?:\.gz)?"
TABLE_PATH = re.compile(_TABLE_SUFFIX + r"(?:\?.*)?$", re.IGNORECASE)
_TABLE_IN_CODE = re.compile(r"""([^"'/\\\n]{1,255}""" + _TABLE_SUFFIX + """)["'?]""")
_WRITES = re.compile(r"""(?!.*(?:read|load)).*(?:write|to_csv|to_excel|save|["'][wa]["'])""")


class Given(NamedTuple):
    """A table from the user. `path` is None when it is held in memory."""

    name: str
    path: str | None


class Read(NamedTuple):
    """A file that a script read. `given` is its place among the user's tables, if it is one."""

    asked: str
    path: str | None
    given: int | None
    shape: tuple[int, ...] | None = None


def base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].partition("?")[0]


@lru_cache(256)
def tables_named(code: str) -> frozenset[str]:
    """The file names of the tables that the code seems to read, in lower case."""
    lines = (line.partition("#")[0] for line in code.lower().splitlines())
    names = (
        name for line in lines if not _WRITES.match(line) for name in _TABLE_IN_CODE.findall(line)
    )
    return frozenset(names)


def choose(
    name: str, nearby: str | None, tables: list[Given], named: frozenset[str], reads: Iterable[Read]
) -> int | None:
    """The table for a file whose name matches none. `nearby` is the real file, if there is one."""
    taken = {base_name(x.asked).lower(): x.given for x in reads if x.given is not None}
    if name in taken:
        return taken[name]
    for place, given in enumerate(tables):
        if place in taken.values() or given.name.lower() in named:
            continue
        # Among several tables, one that exists is replaced only by one with its header.
        if not nearby or named <= {name}:
            return place
        if given.path and _first_line(given.path) == _first_line(nearby):
            return place
    known = {given.name.lower(): place for place, given in enumerate(tables)} | taken
    alike = (place for other, place in known.items() if _is_respelt(name, other))
    return None if nearby else next(alike, None)


def _is_respelt(name: str, other: str) -> bool:
    """`Optimisation` and `Optimization` name one table; `week1` and `week2` name two."""
    same_digits = re.findall(r"\d", name) == re.findall(r"\d", other)
    return same_digits and SequenceMatcher(None, name, other).ratio() > 0.95


def _first_line(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.readline(2**16).strip()
