"""Where a script's reads and writes go. Both workers ask here.

The script runs in a mirror of its folder, which serves all code through the file system. This adds
what a folder cannot: the user's tables, paths from another machine, and writes to absolute paths.
"""

import os
import re
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rparity.limits import MAX_OUTPUT_BYTES
from rparity.runners import caches, guard
from rparity.runners.given import TABLE_PATH, Given, Read, base_name, choose, tables_named
from rparity.runners.mirror import Mirror, is_within

__all__ = ["Files", "Given", "Read", "base_name", "tables_named"]

_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_CLIMBS = re.compile(r"\b(?:parents?|pardir|dirname|here)\b")
_PICTURE = re.compile(r"\.(?:png|jpe?g|pdf|svg|bmp|tiff?|gif|e?ps)$", re.IGNORECASE)
_CACHE = re.compile(r"(?:^|/)(?:\.[^./][^/]*|__pycache__|(?:site|dist)-packages)/")
_MOST_SHARED = 10_000


class Words(NamedTuple):
    """What may be the names of files and folders in a script's strings, or in its commands."""

    names: frozenset[str]
    first: frozenset[str]  # Those that begin a relative path.


@lru_cache(256)
def words_in(code: str) -> Words:
    strings = [text[1:-1] for text in _STRING.findall(code)]
    parts = [x for text in strings for x in re.split(r"""[/\\"']""", text)]
    names = {*parts, *(x for part in parts for x in re.split(r"[\s<>|;=&]", part))}
    names = {x for x in names if 0 < len(x) < 100 and x != "."}
    first = names & {text.removeprefix("./").partition("/")[0] for text in strings}
    if _CLIMBS.search(code) or ".." in names:  # Its paths start from its own folder.
        return Words(frozenset(names | {".."}), frozenset())
    return Words(frozenset(names), frozenset(first))


class Files:
    def __init__(self, request: dict[str, Any], folder: str) -> None:
        self.request = request
        self.given: list[Given] = request["given"]
        self.beside: str = os.path.dirname(request["path"])
        self.temporary = folder
        self.scratch = folder + "/mirror"
        self.work = self.scratch + self.beside
        self.mirror: Mirror | None = None  # A plain R script only reads, and so needs none.
        self._free: list[str] = []  # Paths that are no files of the user's.
        # Made-up data and second runs stay out even of the places that the user has opened.
        self._shared: tuple[str, ...] = () if request["rehearsal"] else request["allow_write"]
        self._reads: dict[str, Read] = {}
        self._written_shared: set[str] = set()
        self._absolute: set[str] = set()  # What the script changed under its absolute path.
        self._started = 0

    def enter(self) -> None:
        request, worker_folder = self.request, os.path.dirname(self.temporary)
        words = request["words"].names | {os.path.basename(request["path"])}
        self.mirror = mirror = Mirror(self.scratch, words, self._shared, guarded=request["guarded"])
        mirror.stand_ins = {x.name.lower(): x.path for x in self.given if x.path}
        self._free = caches.open_to_all(worker_folder)
        self._started = os.stat(self.temporary).st_mtime_ns
        mirror.open_home(self.beside, self._named_elsewhere(request["words"]))
        os.chdir(self.work)
        os.environ["PWD"] = self.work
        if request["guarded"]:
            guard.restrict([*self._free, *request["allow_write"]])

    def _named_elsewhere(self, words: Words) -> dict[str, str]:
        """What the script names, among the user's tables and in the user's working folder."""
        paths = {x: os.path.join(self.request["cwd"], x) for x in words.first}
        apart = {name: path for name, path in paths.items() if not is_within(self.beside, [path])}
        found = {name: path for name, path in apart.items() if os.path.exists(path)}
        return found | {x.name: x.path for x in self.given if x.path and x.name in words.names}

    def real(self, path: str) -> str:
        return path.removeprefix(self.scratch)

    def is_outside(self, path: str) -> bool:
        return path.startswith("/") and not f"{path}/".startswith(f"{self.scratch}/")

    def absolute(self, asked: str) -> str:
        """The path that `asked` would mean, had the script run alone."""
        here = self.real(os.getcwd()) if self.mirror and asked[:1] != "/" else self.beside
        return os.path.normpath(os.path.join(here or "/", self.real(asked) or "/"))

    def _mirror_of(self, path: str) -> Mirror | None:
        """The mirror, unless the path is used as it is."""
        lives_in_shm = path.startswith("/dev/shm/") and self.beside.startswith("/dev/shm/")
        free = is_within(path, [*self._free, "/proc", "/sys"]) and not lives_in_shm
        return None if free or is_within(path, self._shared) else self.mirror

    def memory_path(self, given: int) -> str:
        """Where a table held in memory is written, for a reader that needs a file."""
        return os.path.join(self.temporary, f"table-{given}.csv")

    def advice(self, asked: str) -> str:
        option = f"data={ {base_name(asked): 'FILE'} }" if self.given else "data="
        return f"Give the file with `{option}`."

    # What the run did.

    @property
    def reads(self) -> dict[str, Read]:
        """Each file of the user's that the script read, by whatever means."""
        reads, seen = dict(self._reads), {read.path for read in self._reads.values()}
        for path, source in self.mirror.opened_files() if self.mirror else ():
            if source not in seen and source != self.request["path"]:
                reads[path] = Read(os.path.relpath(path, self.beside), source, self._by_name(path))
        return reads

    def contents(self) -> dict[str, bytes | None]:
        """Of each data file that the script wrote. One that is past the limit has None."""
        paths = {x: Path(y) for x, y in self.written().items() if not _PICTURE.search(x)}
        return {
            name: path.read_bytes() if path.stat().st_size <= MAX_OUTPUT_BYTES else None
            for name, path in paths.items()
        }

    def written(self) -> dict[str, str]:
        """Each file that the script made or changed: its name for a user, and where it is now."""
        found = {x: self.scratch + x for x in self.mirror.changed_files()} if self.mirror else {}
        for folder in self._shared if self.mirror else ():
            paths = (os.path.join(x, name) for x, _, names in os.walk(folder) for name in names)
            for path in [folder, *islice(paths, _MOST_SHARED), *self._written_shared]:
                ours = is_within(path, self._free)
                if not ours and os.path.isfile(path) and os.stat(path).st_ctime_ns > self._started:
                    found[path] = path
        return {
            self._name(path): place
            for path, place in sorted(found.items())
            if not _CACHE.search(os.path.relpath(path, self.beside))
        }

    def _name(self, path: str) -> str:
        return path if path in self._absolute else os.path.relpath(path, self.beside)

    def notes(self) -> list[str]:
        if not self.mirror:
            return []
        names = [name for name, path in self.written().items() if not self.is_outside(path)]
        names += [self._name(path) for path in self.mirror.removed()]
        listed = ", ".join(names[:5]) + f" and {len(names) - 5} more" * (len(names) > 5)
        notes = [f"it changed only scratch copies of {listed}"] if names else []
        return notes if self.request["guarded"] else [*notes, guard.UNGUARDED]

    # Reading.

    def current(self, asked: str) -> str:
        """`asked`, or its place in the mirror if the script has changed or removed it."""
        path = self.absolute(asked)
        mirror = self._mirror_of(path)
        differs = mirror and (mirror.is_changed(path) or mirror.is_removed(path))
        return self.scratch + path if differs else asked

    def find(self, asked: str, *, table: bool = False) -> Read | None:
        """What stands in for `asked`. `table` says that a table reader is asking."""
        path = self.absolute(asked)
        if own := self._own(path):
            return Read(asked, own, None)
        if self.mirror and self.mirror.is_removed(path):
            return None
        if path in self._reads:
            return self._reads[path]
        if (place := self._by_name(asked)) is None:
            name, nearby = base_name(asked).lower(), self._nearby(asked)
            if table or TABLE_PATH.search(asked) or (not nearby and name.endswith(".txt")):
                named = self.request["named"]
                place = choose(name, nearby, self.given, named, self._reads.values())
            if place is None:
                return Read(asked, nearby, None) if nearby else None
        return Read(asked, self.given[place].path, place)

    def probe(self, asked: str) -> Read | None:
        """`find`, for a script that asks whether a file exists: `out/a.csv` is not `a.csv`."""
        read, path = self.find(asked), self.absolute(asked)
        below = os.path.relpath(path, self.beside)
        if read and read.given is None and re.fullmatch(r"(?!\.\./)[^~:\\]+/[^/]+", below):
            return read if (read.path or "").endswith(below) else None
        return read

    def to_read(self, asked: str, *, table: bool = False) -> Read | None:
        """`find`, for a file that is really read."""
        read, path = self.find(asked, table=table), self.absolute(asked)
        handed_on = any(asked == x.path != x.asked for x in self._reads.values())
        if read and not handed_on and not (read.path and self._own(path)):
            self._reads[path] = read
        return read

    def note_shape(self, asked: str, shape: tuple[int, ...]) -> None:
        if (path := self.absolute(asked)) in self._reads and not self._own(path):
            self._reads[path] = self._reads[path]._replace(shape=shape)

    def _own(self, path: str) -> str | None:
        """The file, if the script itself made it."""
        if mirror := self._mirror_of(path):
            found = self.scratch + path if mirror.is_changed(path) else None
        else:
            found = path if path in self._written_shared or is_within(path, self._free) else None
        return found if found and os.path.isfile(found) else None

    def _by_name(self, asked: str) -> int | None:
        name = base_name(asked).lower()
        for place, given in enumerate(self.given):
            if (name and given.name.lower() == name) or given.path == asked:
                return place
        return None

    def _nearby(self, asked: str) -> str | None:
        """The real file: where the script says, or else beside it in any letter case."""
        path = os.path.expanduser(self.real(asked).replace("\\", "/"))
        others = (os.path.join(folder, path) for folder in (self.beside, self.request["cwd"]))
        if found := next(filter(os.path.isfile, (self.absolute(path), *others)), None):
            return os.path.normpath(found)
        name = base_name(asked).lower()
        matches = [entry for entry in os.listdir(self.beside) if entry.lower() == name]
        if len(matches) == 1 and os.path.isfile(found := os.path.join(self.beside, matches[0])):
            return found
        return None

    def to_list(self, asked: str, *, deep: bool = False) -> str:
        """The folder to list. `deep` is for a walk, which would not follow links."""
        path = self.absolute(asked)
        mirror = self._mirror_of(path)
        if not mirror or (self.is_outside(asked) and path not in mirror.folders):
            return self.current(asked)
        mirror.open(path, deep=deep)
        return self.scratch + path if self.is_outside(asked) else asked

    def to_enter(self, asked: str) -> str | None:
        """The working folder that `asked` means, if there is one."""
        path = self.absolute(os.path.expanduser(asked.replace("\\", "/")))
        mirror = self._mirror_of(path)
        if not os.path.isdir(place := mirror.reach(path) if mirror else path):
            return None
        if mirror:
            mirror.open_home(path, {})
        return place

    # Writing.

    def to_write(self, asked: str, *, keep: bool = False) -> str:
        """Where to write `asked`. With `keep`, it starts as what a read of it would get."""
        path = self.absolute(asked)
        if not (mirror := self._to_change(asked)):
            self._written_shared.add(path)
            return asked
        place = mirror.writable(path, keep=keep)
        if keep and not mirror.is_changed(path) and not mirror.is_removed(path):
            source = mirror.placed[path].source if os.path.isfile(place) else None
            read = self._reads.get(path, Read(asked, source, self._by_name(asked)))
            if read.path:
                self._reads[path] = read
                if read.path != source:
                    mirror.copy(path, read.path)
        return place

    def to_connect(self, asked: str) -> str:
        """For R's connection without a mode, which the script may read or write."""
        read = self.to_read(asked)
        if read and not self.mirror:
            return read.path or asked
        return self.to_write(asked, keep=True)

    def to_remove(self, asked: str) -> str:
        """The copy to delete or rename."""
        mirror = self._to_change(asked)
        return mirror.reach(self.absolute(asked)) if mirror else asked

    def _to_change(self, asked: str) -> Mirror | None:
        if not self.mirror:
            raise PermissionError(f"cannot change {asked} by a function that is chosen at run time")
        if self.is_outside(asked):
            self._absolute.add(os.path.normpath(asked))
        return self._mirror_of(self.absolute(asked))
