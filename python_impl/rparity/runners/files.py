"""Where a script's reads and writes go. Both workers ask here.

The script runs in an empty mirror of its own folder. What it writes lands in the mirror. What it
reads comes from the mirror, from the data that the user gave, or from beside the real script.
"""

import os
import re
import shutil
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, NamedTuple

_TABLE_SUFFIX = r"\.(?:csv|tsv|tab|dat|data|xlsx?)(?:\.gz)?"
_TABLE_PATH = re.compile(_TABLE_SUFFIX + r"(?:\?.*)?$", re.IGNORECASE)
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


class Files:
    def __init__(self, request: dict[str, Any], folder: str) -> None:
        self.given: list[Given] = request["given"]
        self.named: frozenset[str] = request["named"]
        self.beside: str = os.path.dirname(request["path"])
        self.rehearsal: bool = request["rehearsal"]
        self.temporary = folder
        self.scratch = folder + "/mirror"
        self.work = self.scratch + self.beside
        self.folders: list[str] = [self.beside, request["cwd"]]
        self.reads: dict[str, Read] = {}
        self._changed: dict[str, None] = {}  # What the script would have changed, had it run alone.
        self._written_outside: set[str] = set()
        self._removed: tuple[str, ...] = ()
        self._listed: set[str] = set()

    def enter(self) -> None:
        os.makedirs(self.work, exist_ok=True)
        os.chdir(self.work)

    def change_folder(self, path: str) -> None:
        """The working folder stays, but later reads look in the other one first."""
        self.folders.insert(0, os.path.join(self.folders[0], self._as_real(path)))

    def real(self, path: str) -> str:
        return path.removeprefix(self.scratch)

    def is_outside(self, path: str) -> bool:
        return path.startswith("/") and not f"{path}/".startswith(f"{self.scratch}/")

    def mirrored(self, asked: str) -> str:
        path = os.path.normpath(os.path.join(self.work, asked))
        return self.scratch + path if self.is_outside(path) else path

    def memory_path(self, given: int) -> str:
        """Where a table held in memory is written, for a reader that needs a file."""
        return os.path.join(self.temporary, f"table-{given}.csv")

    def written(self) -> dict[str, str]:
        """Each file that the script made or changed: its name for a user, and where it is now."""
        found = {path: path for path in self._written_outside if os.path.isfile(path)}
        for folder, _, names in os.walk(self.scratch):
            for path in (os.path.join(folder, name) for name in names):
                found[os.path.relpath(path, self.work)] = path
        return {x: path for x, path in sorted(found.items()) if not x.startswith(self.temporary)}

    def notes(self) -> list[str]:
        names = [*self._changed]
        listed = ", ".join(names[:5]) + f" and {len(names) - 5} more" * (len(names) > 5)
        return [f"it changed only scratch copies of {listed}"] if names else []

    def advice(self, asked: str) -> str:
        flag = f"--data {base_name(asked)}=FILE" if self.given else "--data"
        return f"Give the file with {flag} (data= in Python)."

    def find(self, asked: str, *, table: bool = False) -> Read | None:
        """What stands in for `asked`. `table` says that a table reader is asking."""
        if own := self._own(asked):
            return Read(asked, own, None)
        if self._is_removed(asked):
            return None
        if asked in self.reads:
            return self.reads[asked]
        if (place := self._by_name(asked)) is None:
            name, nearby = base_name(asked).lower(), self._nearby(asked)
            is_table = table or _TABLE_PATH.search(asked) or (not nearby and name.endswith(".txt"))
            if not is_table or (place := self._choose(name, nearby)) is None:
                return Read(asked, nearby, None) if nearby else None
        return Read(asked, self.given[place].path, place)

    def to_read(self, asked: str, *, table: bool = False) -> Read | None:
        """`find`, for a file that is really read."""
        read = self.find(asked, table=table)
        handed_on = any(asked == earlier.path != earlier.asked for earlier in self.reads.values())
        if read and not handed_on and not (read.path and self._own(asked)):
            self.reads[asked] = read
        return read

    def note_shape(self, asked: str, shape: tuple[int, ...]) -> None:
        if asked in self.reads and not self._own(asked):
            self.reads[asked] = self.reads[asked]._replace(shape=shape)

    def to_write(self, asked: str, *, keep: bool = False) -> str:
        """Where to write `asked`. With `keep`, it starts as a copy of the user's file."""
        folder = os.path.dirname(os.path.normpath(asked))
        listed = any(f"{folder}/".startswith(f"{other}/") for other in self._listed)
        allowed = not self.rehearsal or asked.startswith(f"{self.temporary}/")
        if self.is_outside(asked) and os.path.isdir(folder) and allowed and not listed:
            self._written_outside.add(asked)
            return asked
        path = self.mirrored(asked)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if keep and not os.path.lexists(path) and not self._is_removed(asked):
            place = self._by_name(asked)
            found = self._nearby(asked) if place is None else self.given[place].path
            read = self.reads.get(asked, Read(asked, found, place))
            if read.path:
                shutil.copyfile(read.path, path)
                self.reads[asked] = read
            self.real_folder(asked)
        self._changed[base_name(path)] = None
        return path

    def to_remove(self, asked: str) -> str:
        """The copy to delete or rename. From now on, the user's file seems to be gone."""
        path = self.to_write(asked, keep=True)
        self._removed += (f"{path}/",)
        return path

    def real_folder(self, asked: str) -> str | None:
        """The user's folder of that name, which the mirror now has too."""
        for folder in () if self._is_removed(asked) else self.folders:
            if os.path.isdir(found := os.path.normpath(os.path.join(folder, self._as_real(asked)))):
                os.makedirs(self.mirrored(asked), exist_ok=True)
                return found
        return None

    def to_list(self, asked: str) -> str | None:
        """`real_folder`, for a listing. Paths into it are as harmless as the relative ones."""
        found = None if self.is_outside(asked) else self.real_folder(asked)
        self._listed.update([found] if found else [])
        return found

    def _as_real(self, asked: str) -> str:
        return os.path.expanduser(self.real(asked).replace("\\", "/"))

    def _is_removed(self, asked: str) -> bool:
        return bool(self._removed) and f"{self.mirrored(asked)}/".startswith(self._removed)

    def _own(self, asked: str) -> str | None:
        """The file, if the script itself made it."""
        temporary = self.is_outside(asked) and asked.startswith(f"{self.temporary}/")
        path = asked if temporary or asked in self._written_outside else self.mirrored(asked)
        return path if os.path.isfile(path) else None

    def _by_name(self, asked: str) -> int | None:
        name = base_name(asked).lower()
        for place, given in enumerate(self.given):
            if (name and given.name.lower() == name) or given.path == asked:
                return place
        return None

    def _choose(self, name: str, nearby: str | None) -> int | None:
        """Which of the user's tables stands in for a file whose name matches none of them."""
        taken = {
            base_name(x.asked).lower(): x.given for x in self.reads.values() if x.given is not None
        }
        if name in taken:
            return taken[name]
        for place, given in enumerate(self.given):
            if place in taken.values() or given.name.lower() in self.named:
                continue
            # Among several tables, one that exists is replaced only by one with its header.
            if not nearby or self.named <= {name}:
                return place
            if given.path and _first_line(given.path) == _first_line(nearby):
                return place
        known = {given.name.lower(): place for place, given in enumerate(self.given)} | taken
        alike = (place for other, place in known.items() if _is_respelt(name, other))
        return None if nearby else next(alike, None)

    def _nearby(self, asked: str) -> str | None:
        """The real file: where the script says, or else beside it in any letter case."""
        path = self._as_real(asked)
        for folder in self.folders:
            if os.path.isfile(found := os.path.join(folder, path)):
                return os.path.normpath(found)
        name = base_name(asked).lower()
        matches = [entry for entry in os.listdir(self.beside) if entry.lower() == name]
        if len(matches) == 1 and os.path.isfile(found := os.path.join(self.beside, matches[0])):
            return found
        return None


def _is_respelt(name: str, other: str) -> bool:
    """`Optimisation` and `Optimization` name one table; `week1` and `week2` name two."""
    same_digits = re.findall(r"\d", name) == re.findall(r"\d", other)
    return same_digits and SequenceMatcher(None, name, other).ratio() > 0.95


def _first_line(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.readline(2**16).strip()
