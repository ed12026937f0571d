"""Where a script's reads and writes go. Both workers ask here.

The script runs in an empty mirror of its own folder. What it writes lands in the mirror. What it
reads comes from the mirror, from the data that the user gave, or from beside the real script.
"""

import os
import re
import shutil
from typing import NamedTuple

_TABLE_SUFFIX = r"\.(?:csv|tsv|tab|dat|data|xlsx?)(?:\.gz)?"
_TABLE_PATH = re.compile(_TABLE_SUFFIX + r"(?:\?.*)?$", re.IGNORECASE)
_TABLE_IN_CODE = re.compile(r"""([^"'/\\\n]+""" + _TABLE_SUFFIX + """)["']""", re.IGNORECASE)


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


class Files:
    def __init__(self, request: dict[str, object], scratch: str) -> None:
        self.given: list[Given] = request["given"]  # type: ignore[assignment]
        self.script = str(request["path"])
        self.scratch = scratch
        self.work = scratch + os.path.dirname(self.script)
        self.folders = [os.path.dirname(self.script), str(request["cwd"])]
        self.reads: dict[str, Read] = {}
        self._written: set[str] = set()

    def enter(self) -> None:
        os.makedirs(self.work, exist_ok=True)
        os.chdir(self.work)

    def change_folder(self, path: str) -> None:
        """The working folder stays, but later reads look in the other one first."""
        self.folders.insert(0, os.path.join(self.folders[0], self.real(path)))

    def real(self, path: str) -> str:
        return path.removeprefix(self.scratch)

    def is_outside(self, path: str) -> bool:
        return os.path.isabs(path) and not path.startswith(self.scratch)

    def memory_path(self, given: int) -> str:
        """Where a table held in memory is written, for a reader that needs a file."""
        return os.path.join(self.scratch, f"table-{given}.csv")

    def to_read(self, asked: str, *, table: bool = False) -> Read:
        """What to read in place of `asked`. `table` says that a table reader is asking."""
        read = self.reads.get(asked) or self._find(asked, table)
        if read is None or self._is_own(asked):
            return Read(asked, asked, None)
        if not any(asked == earlier.path != earlier.asked for earlier in self.reads.values()):
            self.reads[asked] = read
        return read

    def exists(self, asked: str) -> bool:
        return self._find(asked, table=False) is not None

    def note_shape(self, asked: str, shape: tuple[int, ...]) -> None:
        if asked in self.reads:
            self.reads[asked] = self.reads[asked]._replace(shape=shape)

    def to_write(self, asked: str, *, keep: bool = False) -> str:
        """Where to write `asked`. With `keep`, it starts as a copy of the user's file."""
        path = os.path.abspath(asked)
        folder = os.path.dirname(path)
        if self.is_outside(path) and not (os.path.isabs(asked) and os.path.isdir(folder)):
            path = self.scratch + path
        if not self.is_outside(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if keep and not os.path.exists(path) and (original := self._nearby(asked)):
                shutil.copyfile(original, path)
                self.reads[asked] = Read(asked, original, None)
        self._written.add(asked)
        return path

    def _is_own(self, asked: str) -> bool:
        if self.is_outside(asked):
            return asked in self._written and os.path.exists(asked)
        return os.path.exists(asked)

    def _find(self, asked: str, table: bool) -> Read | None:
        if asked in self._written and os.path.exists(self.scratch + os.path.abspath(asked)):
            return Read(asked, self.scratch + os.path.abspath(asked), None)
        name = base_name(asked).lower()
        for place, given in enumerate(self.given):
            if given.name.lower() == name or given.path == asked:
                return Read(asked, given.path, place)
        nearby = self._nearby(asked)
        is_table = table or _TABLE_PATH.search(asked) or (not nearby and name.endswith(".txt"))
        chosen = self._choose(name, nearby) if is_table and self.given else None
        if chosen is not None:
            return Read(asked, self.given[chosen].path, chosen)
        return Read(asked, nearby, None) if nearby else None

    def _choose(self, name: str, nearby: str | None) -> int | None:
        """Which of the user's tables stands in for a file whose name matches none of them."""
        for earlier in self.reads.values():
            if earlier.given is not None and base_name(earlier.asked).lower() == name:
                return earlier.given
        if len(self.given) == 1 and not nearby:
            return 0
        with open(self.script, encoding="utf-8", errors="replace") as source:
            code = source.read().lower()
        mentioned = set(_TABLE_IN_CODE.findall(code))
        taken = {read.given for read in self.reads.values()}
        for place, given in enumerate(self.given):
            if place in taken or (given.name.lower() in mentioned and self._is_read(given, code)):
                continue
            # Among several tables, one that exists is replaced only by one with its header.
            if not nearby or self._is_only_table(name, mentioned, code):
                return place
            if given.path and _first_line(given.path) == _first_line(nearby):
                return place
        return None

    def _is_only_table(self, name: str, mentioned: set[str], code: str) -> bool:
        return not any(self._is_read(Given(other, None), code) for other in mentioned - {name})

    @staticmethod
    def _is_read(table: Given, code: str) -> bool:
        """Whether the name stands on a line that is no comment and does not write it."""
        lines = (line.partition("#")[0] for line in code.splitlines())
        writes = re.compile(r"write|to_csv|to_excel|save|['\"][wa]['\"]")
        return any(table.name.lower() in line and not writes.search(line) for line in lines)

    def _nearby(self, asked: str) -> str | None:
        """The real file: where the script says, or else beside it in any letter case."""
        path = os.path.expanduser(self.real(asked).replace("\\", "/"))
        for folder in self.folders:
            if os.path.isfile(found := os.path.join(folder, path)):
                return os.path.normpath(found)
        name, beside = base_name(asked).lower(), os.path.dirname(self.script)
        matches = [entry for entry in os.listdir(beside) if entry.lower() == name]
        if len(matches) == 1 and os.path.isfile(found := os.path.join(beside, matches[0])):
            return found
        return None


def _first_line(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.readline(2**16).strip()
