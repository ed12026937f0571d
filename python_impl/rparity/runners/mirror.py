"""A scratch copy of the folders around a script, in which `/a/b` is at `ROOT/a/b`.

Copying everything would take too long. So near and small files are copies, which any code may
change. The rest are links, which become copies when a write to them is seen coming.
"""

import contextlib
import os
import shutil
import sys
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from os import scandir  # Bound now: a run replaces it with one that calls this module.
from typing import NamedTuple

_CROWD = 2000
_NOT_DATA = (".", "__pycache__", "node_modules", "renv", "venv", "site-packages", "rparity-")


@dataclass
class Budget:
    """How much may still be laid out ahead of need."""

    entries: int
    copies: int
    size: int

    def affords_copy(self, size: int) -> bool:
        if not self.copies or size > self.size:
            return False
        self.copies, self.size = self.copies - 1, self.size - size
        return True


class Placed(NamedTuple):
    """Where an entry came from, and for a copy, what tells that it is still as it came."""

    source: str
    stamp: tuple[int, ...] | None = None


def _stamp(path: str) -> tuple[int, ...]:
    found = os.lstat(path)
    return found.st_ino, found.st_size, found.st_mtime_ns


def _listing(folder: str, most: int = sys.maxsize - 1) -> list[os.DirEntry[str]] | None:
    """None if the folder has more than `most` entries, or cannot be listed."""
    with contextlib.suppress(OSError), scandir(folder) as scan:
        entries = list(islice(scan, most + 1))
        return sorted(entries, key=lambda entry: entry.name) if len(entries) <= most else None
    return None


def is_within(path: str, folders: Collection[str]) -> bool:
    return any(f"{path}/".startswith(folder.rstrip("/") + "/") for folder in folders)


class Mirror:
    """Its methods take real, absolute paths.

    `words` are the names that the script spells out, which are served first. What lies in `shared`
    stays linked, so that writes reach it. Without a guard, links are a risk, and so fewer are left.
    """

    def __init__(
        self, root: str, words: Collection[str], shared: Collection[str], *, guarded: bool
    ) -> None:
        self.root = root
        self.words = words
        self.shared = shared
        self.scale = 1 if guarded else 8
        self.stand_ins: dict[str, str] = {}  # By lower-case file name.
        self.placed: dict[str, Placed] = {}
        self.folders = {"/": "/"}  # Those that are no longer links, each with its source.
        self._partial = {"/"}  # Those that do not show all of their source's entries.
        self._homes: set[str] = set()

    def open_home(self, home: str, extras: dict[str, str]) -> None:
        """Make `home` a folder to work in. It gets those of `extras` whose names are free."""
        if home in self._homes:
            return
        self._homes.add(home)
        os.makedirs(self.root, exist_ok=True)
        if "/" in self.shared:
            os.rmdir(self.root)
            os.symlink("/", self.root)
            return
        self.open(home)
        for name, source in extras.items() if home in self.folders else ():
            self.link(os.path.join(home, name), source)
        above = [home]
        while above[-1] != "/":
            above.append(os.path.dirname(above[-1]))
        for folder in above[1:]:
            self._fill(folder, _CROWD if ".." in self.words else 64)
        self._copy_ahead(above, Budget(_CROWD, 200, self.scale << 26), named=True)
        self._copy_ahead([home], Budget(400 * self.scale, 200 * self.scale, self.scale << 24))

    def _copy_ahead(self, start: list[str], budget: Budget, *, named: bool = False) -> None:
        queue = deque(start)
        while queue:
            folder = queue.popleft()
            for path in self._links_in(folder, named=named):
                with contextlib.suppress(OSError):  # What cannot be read stays a link.
                    source = self.placed[path].source
                    if os.path.isfile(source):
                        if budget.affords_copy(os.path.getsize(source)):
                            self.copy(path, source)
                        elif not (named or budget.copies or budget.entries):
                            return
                    elif path in self.folders or self._open_ahead(path, budget):
                        queue += [path] * (path not in start)

    def _links_in(self, folder: str, *, named: bool) -> Iterator[str]:
        if folder not in self.folders or not os.path.isdir(self.root + folder):
            return
        if named and folder in self._partial:
            for word in self.words:
                self._reveal(os.path.join(folder, word))
        for name in sorted(os.listdir(self.root + folder)):
            if name in self.words if named else not name.startswith(_NOT_DATA):
                path = os.path.join(folder, name)
                fresh = path in self.folders or os.path.islink(self.root + path)
                if fresh and path in self.placed and not is_within(path, self.shared):
                    yield path

    def _open_ahead(self, path: str, budget: Budget) -> bool:
        source = self.placed[path].source
        if is_within(self.root, [source]) or (entries := _listing(source, budget.entries)) is None:
            return False
        budget.entries = max(budget.entries - len(entries) - 1, 0)
        self.open(path)
        return True

    def open(self, folder: str, *, deep: bool = False) -> None:
        """Make it a true folder with all of its entries. With `deep`, its subfolders too."""
        self._descend(folder)
        self._fill(folder)
        entries = _listing(self.folders[folder]) if deep and folder in self.folders else None
        for entry in entries or ():
            if entry.is_dir(follow_symlinks=False) and not is_within(self.root, [entry.path]):
                self.open(os.path.join(folder, entry.name))

    def _descend(self, folder: str) -> None:
        """Make it a true folder, and each one above it."""
        here, parent = self.root + folder, os.path.dirname(folder)
        if folder == "/":
            return
        self._descend(parent)
        if is_within(parent, self.shared):
            return
        was_seen = os.path.lexists(here)
        self._reveal(folder)
        if self._leads_out(folder) and os.path.isdir(here):
            self.folders[folder] = os.readlink(here)
            os.unlink(here)
            os.mkdir(here)
            self._partial.add(folder)
            if was_seen:
                self._fill(folder)

    def _leads_out(self, path: str) -> bool:
        here = self.root + path
        if not os.path.islink(here) or is_within(path, self.shared):
            return False
        return not is_within(os.path.realpath(here), [self.root])

    def _fill(self, folder: str, most: int = sys.maxsize - 1) -> None:
        if folder in self._partial and (entries := _listing(self.folders[folder], most)):
            self._partial.remove(folder)
            for entry in entries:
                self.link(os.path.join(folder, entry.name), entry.path)

    def _reveal(self, path: str) -> None:
        folder, name = os.path.split(path)
        if folder in self._partial and name not in ("", ".", ".."):
            source = os.path.join(self.folders[folder], name)
            if os.path.lexists(source):
                self.link(path, source)

    def link(self, path: str, source: str) -> None:
        """Unless something is there, or was."""
        if path not in self.placed:
            name = path.rpartition("/")[2]
            source = self.stand_ins.get(name.lower(), source)
            with contextlib.suppress(FileExistsError, FileNotFoundError):
                os.symlink(source, self.root + path)
                self.placed[path] = Placed(source)
                if name in self.words:
                    os.utime(self.root + path, (0, 0), follow_symlinks=False)

    def copy(self, path: str, source: str, *, empty: bool = False) -> None:
        found, partial = os.stat(source), f"{self.root}.{os.getpid()}"
        shutil.copyfile(os.devnull if empty else source, partial)
        os.chmod(partial, found.st_mode & 0o777)
        os.utime(partial, ns=(0, found.st_mtime_ns))
        os.replace(partial, self.root + path)
        self.placed[path] = Placed(source, _stamp(self.root + path))

    def reach(self, path: str) -> str:
        """Where the entry can be renamed or removed."""
        self._descend(os.path.dirname(path))
        self._reveal(path)
        if os.path.isdir(self.root + path):
            self.open(path)
        return self.root + path

    def writable(self, path: str, *, keep: bool) -> str:
        """Where the entry can be written. Without `keep`, its content is not worth copying."""
        here = self.reach(path)
        os.makedirs(os.path.dirname(here), exist_ok=True)
        if self._leads_out(path):
            if not os.path.exists(here):
                os.unlink(here)
            elif os.path.isfile(here):
                moved = self.is_changed(path)
                self.copy(path, os.readlink(here), empty=not keep)
                if moved:
                    del self.placed[path]
        return here

    def is_changed(self, path: str) -> bool:
        """Whether the script made or changed what is there."""
        here = self.root + path
        if not os.path.lexists(here) or is_within(path, self.shared):
            return False
        if path in self.folders:
            return False
        placed = self.placed.get(path)
        if os.path.islink(here) and os.readlink(here) == (placed.source if placed else path):
            return False
        if placed:
            return _stamp(here) != placed.stamp
        return is_within(os.path.realpath(os.path.dirname(here)), [self.root])

    def is_removed(self, path: str) -> bool:
        if os.path.lexists(self.root + path):
            return False
        while path not in self.placed and path != "/":
            path = os.path.dirname(path)
        return path != "/" and not os.path.lexists(self.root + path)

    def removed(self) -> list[str]:
        names = {x: {y.name for y in _listing(self.root + x) or ()} for x in self.folders}
        parts = (path.rpartition("/") for path in self.placed)
        return [f"{x}/{name}" for x, _, name in parts if x in names and name not in names[x]]

    def changed_files(self, folder: str = "/") -> Iterator[str]:
        for entry in _listing(self.root + folder) or ():
            path = os.path.join(folder, entry.name)
            if entry.is_dir(follow_symlinks=False):
                yield from self.changed_files(path)
            elif entry.is_symlink() and path in self.placed and not self.placed[path].stamp:
                continue
            elif self.is_changed(path) and entry.is_file():
                yield path

    def opened_files(self) -> Iterator[tuple[str, str]]:
        """Each file that any code read, and its source. The access times, laid at 0, tell."""
        timeless = os.statvfs(self.root).f_flag & getattr(os, "ST_NOATIME", 0)
        for path, (source, stamp) in self.placed.items():
            named = path.rpartition("/")[2] in self.words
            if stamp or named:
                with contextlib.suppress(OSError):
                    read = named if timeless else os.lstat(self.root + path).st_atime
                    if read and os.path.isfile(source):
                        yield path, source
