"""R's runs, kept from one check to the next for as long as they stand."""

import os
import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rparity.errors import ScriptError
from rparity.project.remembering import remembering
from rparity.recordings.document import Document
from rparity.recordings.inputs import Surroundings, key_of
from rparity.recordings.places import Places
from rparity.runners.options import Options
from rparity.runners.r.script import RScript
from rparity.runners.run import Run
from rparity.runners.script import Script

# What these read, we cannot see.
_UNSEEN_READS = re.compile(r"\b(?:system2?|pipe|dbConnect|socketConnection)\s*\(|\bcmd\s*=")
_ADDRESS = re.compile(r"(?:https?|ftp)://")
# A file's times come from a clock that may lag by a tick.
_TICK_NS = 20_000_000
_MOST_TRACES = 8


def changed_since(paths: Iterable[str | Path], start_ns: int) -> bool:
    for path in paths:
        try:
            if max(os.stat(path).st_ctime_ns, os.lstat(path).st_ctime_ns) >= start_ns - _TICK_NS:
                return True
        except OSError:
            return True
    return False


class _Kept(NamedTuple):
    run: Run
    named: Document  # The script, its options, and each file that it names.
    read: Document
    start_ns: int


class LastingR(RScript):
    """It runs again only once one of its files has changed, appeared or gone."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.kept: dict[str, _Kept] = {}
        self.traces: dict[str, Run] = {}

    def run_with(self, options: Options) -> Run:
        key = repr(options)
        if options.watch:  # A trace follows a run, which has just looked at the files.
            if len(self.traces) > _MOST_TRACES:
                self.traces.clear()
            if key not in self.traces:
                self.traces[key] = super().run_with(options)
            return self.traces[key]
        start, source = time.time_ns(), self.source
        places = Places(self.path, source.code, self.path.parent)
        files = Surroundings(self.path, source, options, places)
        # For a run that failed, every file that the code names counts.
        named = key_of(source, options, places) | {"files": files.that_mattered(ScriptError(""))}
        kept = self.kept.pop(key, None)
        if not (kept and kept.named == named and self._stands(kept, files)):
            self.traces.clear()
            run = super().run_with(options)
            kept = _Kept(run, named, files.that_mattered(run), start)
        unseen = _UNSEEN_READS.search(files.code) or any(map(_ADDRESS.match, files.strings))
        if not unseen and not options.allow_write:
            self.kept[key] = kept
        return kept.run

    def _stands(self, kept: _Kept, files: Surroundings) -> bool:
        # Times too: a file may have changed during the run, and back since.
        paths = [str(self.path), *(read.path for read in kept.run.reads if read.path)]
        return (
            not changed_since(paths, kept.start_ns) and files.that_mattered(kept.run) == kept.read
        )


class Lasting:
    """Opens scripts for one check after another."""

    def __init__(self) -> None:
        self.scripts: dict[Path, LastingR] = {}

    def __call__(self, script: Script) -> Script:
        if script.language != "R":
            return remembering(script)
        return self.scripts.setdefault(script.path, LastingR(script.path))
