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
from os import scandir, symlink  # Bound now: a run replaces them with ones that call this module.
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
        if size > self.size:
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
        return entries if len(entries) <= most else None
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
        self._aliases: dict[str, str] = {}
        self._folder_entries: set[str] = set()  # What was placed for a folder, and not a file.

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
            for path in self._candidates(queue.popleft(), named=named):
                with contextlib.suppress(OSError):  # What cannot be read stays a link.
                    if path not in self._folder_entries:
                        self._copy_if_small(path, budget)
                    elif path in self.folders or self._open_ahead(path, budget):
                        queue += [path] * (path not in start)

    def _candidates(self, folder: str, *, named: bool) -> list[str]:
        if folder not in self.folders:
            return []
        prefix = os.path.join(folder, "")
        for word in self.words if named and folder in self._partial else ():
            self._reveal(prefix + word)
        names = (
            self.words if named else (entry.name for entry in _listing(self.root + folder) or ())
        )
        paths = (prefix + x for x in sorted(names) if named or not x.startswith(_NOT_DATA))
        return [path for path in paths if path in self.placed]

    def _copy_if_small(self, path: str, budget: Budget) -> None:
        source = self.placed[path].source
        is_file = budget.copies and os.path.isfile(source) and self._is_laid_link(path)
        if is_file and budget.affords_copy(os.path.getsize(source)):
            self.copy(path, source)

    def _is_laid_link(self, path: str) -> bool:
        here = self.root + path
        laid = os.path.islink(here) and self._source(here) == self.placed[path].source
        return laid and not is_within(path, self.shared)

    def _open_ahead(self, path: str, budget: Budget) -> bool:
        source = self.placed[path].source
        if not self._is_laid_link(path) or is_within(self.root, [source]):
            return False
        if (entries := _listing(source, budget.entries)) is None:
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
            self.folders[folder] = self._source(here)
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
            prefix, at = os.path.join(folder, ""), os.open(self.root + folder, os.O_RDONLY)
            alias = self._alias(self.folders[folder]) if len(entries) > 100 else None
            for entry in entries:
                is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
                via = alias and f"{alias}/{entry.name}"
                self._link(prefix + entry.name, entry.path, is_folder, at, via)
            os.close(at)

    def _alias(self, folder: str) -> str:
        """A short path to it. On ext4, a link of 60 bytes or more costs several times as much."""
        alias = f"{os.path.dirname(self.root)}/.{len(self._aliases)}"
        try:
            symlink(folder, alias)
        except FileExistsError:  # Made by another of the script's processes.
            return folder
        self._aliases[alias] = folder
        return alias

    def _source(self, link: str) -> str:
        folder, name = os.path.split(os.readlink(link))
        return os.path.join(self._aliases.get(folder, folder), name)

    def _reveal(self, path: str) -> None:
        folder, name = os.path.split(path)
        if folder in self._partial and name not in ("", ".", ".."):
            source = os.path.join(self.folders[folder], name)
            if os.path.lexists(source):
                self.link(path, source)

    def link(self, path: str, source: str) -> None:
        """Unless something is there, or was."""
        self._link(path, source, os.path.isdir(source))

    def _link(
        self, path: str, source: str, is_folder: bool, at: int | None = None, via: str | None = None
    ) -> None:
        """`at` is the open folder, which spares the kernel a long path for each of thousands."""
        if path in self.placed:
            return
        name = path.rpartition("/")[2]
        if not is_folder and name.lower() in self.stand_ins:
            source = via = self.stand_ins[name.lower()]
        try:
            symlink(via or source, self.root + path if at is None else name, dir_fd=at)
        except (FileExistsError, FileNotFoundError):
            return
        self.placed[path] = Placed(source)
        if is_folder:
            self._folder_entries.add(path)
        elif name in self.words:
            os.utime(self.root + path, (0, 0), follow_symlinks=False)

    def copy(self, path: str, source: str, *, empty: bool = False) -> None:
        here, found = self.root + path, os.stat(source)
        with open(os.devnull if empty else source, "rb") as original:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(here)
            with open(here, "xb") as copy:
                shutil.copyfileobj(original, copy, 2**20)
        os.chmod(here, found.st_mode & 0o777)
        os.utime(here, ns=(0, found.st_mtime_ns))
        self.placed[path] = Placed(source, _stamp(here))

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
                self.copy(path, self._source(here), empty=not keep)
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
        if os.path.islink(here) and (placed.source if placed else os.path.realpath(path)) in (
            self._source(here),
            os.path.realpath(here),
        ):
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
        prefix = os.path.join(folder, "")
        for entry in _listing(self.root + folder) or ():
            path = prefix + entry.name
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
