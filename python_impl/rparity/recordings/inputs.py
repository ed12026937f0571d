"""The fingerprint of everything on which a run depends: its options, and the files around it."""

import contextlib
import os
import re
from pathlib import Path

from rparity.recordings.document import Document, digest, file_digest
from rparity.recordings.places import Places
from rparity.recordings.results import Result
from rparity.recordings.values import as_r_gets_it
from rparity.runners.files import base_name
from rparity.runners.options import Options
from rparity.runners.run import Run
from rparity.runners.script import as_table
from rparity.runners.sources import Source
from rparity.values import from_python

_STRING = re.compile(r"""#.*|"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'""")
_SURVIVES_ABSENCE = re.compile(
    r"\b(?:file\.(?:exists|info|size|copy|rename|remove)|try|tryCatch)\b"
)
_LISTS = re.compile(r"(?<![\w.])(?:list\.files|list\.dirs|dir|dir\.exists|Sys\.glob)\s*\(")
_LISTING = "<the list of files>"
# Running the tests makes these, so they cannot count.
_NOT_LISTED = re.compile(r"(?:^|/)(?:\.|__pycache__|rparity_recordings)")
_BUILDS_NAMES = re.compile(r"\b(?:paste0?|sprintf|glue|g?sub)\b")
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,4}$")
_FILE_NAME = re.compile(r"[\w.-]{1,255}|.{1,250}\.\w+")


def key_of(source: Source, options: Options, places: Places) -> Document:
    tables = [
        {"name": given.name, "sha256": file_digest(given.path) if given.path else _of_table(table)}
        for given, table in options.tables()
    ]
    values = {name: from_python(options.set[name]) for name in sorted(options.set)}
    return {
        "name": source.name,
        "script": digest(source.code),
        "data": tables,
        "set": {name: digest(as_r_gets_it(x, places.in_value)) for name, x in values.items()},
        "seed": None if options.seed is None else int(options.seed),
        "sample_kind": options.sample_kind,
        "lines": [None if line is None else int(line) for line in options.lines],
        "skip": sorted(map(int, options.skip)),
        "resize": {str(old): int(new) for old, new in sorted(options.resize.items())},
    }


def strings_in(code: str) -> set[str]:
    return {x or y for x, y in _STRING.findall(code)} - {""}


def _of_table(table: object) -> str:
    return digest(as_r_gets_it(as_table(table), str))


class Surroundings:
    """The files that a script can reach, other than the user's tables."""

    def __init__(self, script: Path, source: Source, options: Options, places: Places) -> None:
        self.beside = str(script.parent)
        self.script = str(script)
        self.places = places
        self.given = {given.name.lower() for given, _ in options.tables()}
        self.code = source.code
        self.strings = {x for x in options.set.values() if isinstance(x, str)}
        self.folders = [self.beside]
        self._follow(source.code)

    def _follow(self, code: str) -> None:
        """Take in the strings of this code, and of the R files that they name."""
        new = strings_in(code) - self.strings
        self.strings |= new
        for text in sorted(x for x in self.strings if x.strip("/\\")):
            path = _as_path(text.partition("*")[0])
            found = filter(os.path.isdir, (os.path.join(self.beside, path), path))
            folder = os.path.abspath(next(found, self.beside))
            if folder not in self.folders:
                self.folders.append(folder)
        for name in sorted(x for x in new if x.lower().endswith(".r")):
            for path in self._find(name):
                with contextlib.suppress(OSError):
                    more = Path(path).read_text("utf-8", "replace")
                    self.code += more
                    self._follow(more)

    def that_mattered(self, result: Result) -> dict[str, list[str]]:
        """Each name on which the result may depend, with the hashes of what it finds."""
        names = set()
        reads = result.reads if isinstance(result, Run) else []
        for read in reads:
            asked = self.places.restored(self.places.in_path(read.asked))
            names.add(asked)
            if read.given is None and read.path and read.path not in self._find(asked):
                names.add(read.path)
        # A run reports neither the files that it missed nor, if it fails, those that it read.
        if not isinstance(result, Run) or _SURVIVES_ABSENCE.search(self.code):
            names |= {x for x in self.strings if _FILE_NAME.fullmatch(base_name(x))}
            if _BUILDS_NAMES.search(self.code):
                names |= {f"*{x[0]}" for x in map(_EXTENSION.search, self.strings) if x}
        if _LISTS.search(self.code):
            names.add(_LISTING)
        if len(reads) == 1 and reads[0].given is not None:
            names.discard(reads[0].asked)  # The user's table replaces whatever has that name.
        marked = (self.places.in_path(x) for x in names if base_name(x).lower() not in self.given)
        return {name: self.hashes(name) for name in sorted(marked)}

    def hashes(self, name: str) -> list[str]:
        if name == _LISTING:
            pattern = "**/*" if re.search(r"recursive|list\.dirs|\*/", self.code) else "*"
            return [digest([_listing(folder, pattern) for folder in self.folders])]
        return [file_digest(path) for path in self._find(self.places.restored(name))]

    def _find(self, name: str) -> list[str]:
        """Every file that the name may mean, in the order in which a run looks."""
        if name.startswith("*."):
            paths = [x for folder in self.folders for x in _entries(folder) if x != self.script]
            return [x for x in paths if x.lower().endswith(name[1:].lower()) and os.path.isfile(x)]
        alike = (
            x for x in _entries(self.beside) if base_name(x).lower() == base_name(name).lower()
        )
        for paths in (
            [os.path.join(folder, _as_path(name)) for folder in self.folders],
            [os.path.abspath(_as_path(name))],
            list(alike),
        ):
            if found := [os.path.normpath(path) for path in paths if os.path.isfile(path)]:
                return list(dict.fromkeys(found))
        return []


def _as_path(text: str) -> str:
    return os.path.expanduser(text.replace("\\", "/"))


def _entries(folder: str) -> list[str]:
    try:
        return sorted(os.path.join(folder, name) for name in os.listdir(folder))
    except OSError:
        return []


def _listing(folder: str, pattern: str) -> list[str]:
    names = (str(path.relative_to(folder)) for path in Path(folder).glob(pattern))
    return sorted(name for name in names if not _NOT_LISTED.search(name))
