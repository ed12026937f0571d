"""Check again whenever a file changes. R's runs are kept for as long as they stand."""

import contextlib
import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import watchfiles

from rparity.checking.sides import scripts_of
from rparity.errors import RparityError
from rparity.project.folders import walk
from rparity.project.pairs import ScriptPair
from rparity.project.running import Opener
from rparity.project.summary import Summary
from rparity.recordings.inputs import strings_in
from rparity.runners.mirror import is_within
from rparity.runners.options import Options
from rparity.runners.process import cancelled_if
from rparity.runners.python.script import PyScript
from rparity.runners.r.script import RScript
from rparity.watching.lasting import Lasting, changed_since

_MOST_FOLDERS = 500  # Below each script. It may stand in the home folder.
_QUIET_MS = 30  # An editor saves in several steps.
_CODE = (*RScript.suffixes, *PyScript.suffixes)
Check = Callable[[Sequence[ScriptPair], Opener], Summary]


class Round(NamedTuple):
    result: Summary | RparityError
    saved: bool  # A file that the check is known to use has changed.


def watch(
    find: Callable[[], Sequence[ScriptPair]],
    check: Check,
    roots: Sequence[str],
    outputs: Collection[str] = (),
) -> Iterator[Round]:
    """`roots` are the files and folders in which `find` looks. `outputs` are ours."""
    watcher, lasting, saved = _Watcher(roots, outputs), Lasting(), True
    while True:
        start = time.time_ns()
        try:
            pairs = find()
            watcher.expect(pairs)
            result: Summary | RparityError = _unless_saved(pairs, check, lasting)
            watcher.learn(result)
        except _SavedError:
            saved = True
            continue
        except RparityError as error:
            result = error
        # What is newly watched may have changed before it was.
        missed = watcher.renew() and changed_since(filter(os.path.exists, watcher.used), start)
        yield Round(result, saved)
        saved = not missed and watcher.wait()


class _SavedError(Exception):
    pass


def _unless_saved(pairs: Sequence[ScriptPair], check: Check, opened: Opener) -> Summary:
    """A save ends the check of the older script, which may be in an endless loop."""
    paths = [path for pair in pairs for path in (pair.reference, pair.port) if path]
    before = [*map(_stamp, paths)]

    def is_outdated(seconds: float) -> bool:
        return seconds > 0.1 and [*map(_stamp, paths)] != before

    with cancelled_if(is_outdated):
        summary = check(pairs, opened)
    if is_outdated(1):
        raise _SavedError
    return summary


def _stamp(path: str) -> tuple[int, ...]:
    try:
        found = os.stat(path)
    except OSError:
        return ()
    return found.st_ino, found.st_ctime_ns, found.st_size


class _Watcher:
    """It watches folders, since an editor may save by putting another file in the place."""

    def __init__(self, roots: Sequence[str], outputs: Collection[str]) -> None:
        self.roots = [*map(os.path.abspath, roots)]
        self.outputs = {*map(os.path.realpath, outputs)}
        self.used = set(self.roots)
        self.named: set[str] = set()
        self.trees = {x for x in self.roots if os.path.isdir(x)}
        self.written: set[str] = set()
        self.idle_since = 0
        self.folders: dict[str, tuple[int, ...]] = {}
        self.changes: Iterator[set[tuple[watchfiles.Change, str]]] = iter(())

    def expect(self, pairs: Iterable[ScriptPair]) -> None:
        for pair in pairs:
            self._use([pair.reference, pair.port])
            data, shared = pair.options.get("data"), pair.options.get("allow_write", ())
            with contextlib.suppress(RparityError):
                self._use_options(Options(data=data, allow_write=shared))
            with contextlib.suppress(RparityError):
                for script in scripts_of(pair.reference, pair.port or pair.reference):
                    folder, source = str(script.path.parent), script.source
                    self.trees.add(folder)
                    self._use(map(str, source.included))
                    texts = (
                        x for x in strings_in(source.code) if "/" in x.strip("/") and "\0" not in x
                    )
                    self.named |= {os.path.join(folder, os.path.expanduser(x)) for x in texts}
        self.renew()

    def _use_options(self, options: Options) -> None:
        self.written |= {*map(os.path.realpath, options.writable())}
        self._use(given.path for given, _ in options.tables())

    def learn(self, summary: Summary | RparityError) -> None:
        checked = summary.scripts if isinstance(summary, Summary) else ()
        for run in (run for x in checked if x.comparison is not None for run in x.comparison.runs):
            self._use([*run.modules, *(read.path for read in run.reads)])

    def _use(self, paths: Iterable[str | None]) -> None:
        self.used |= {f(x) for x in paths if x for f in (os.path.abspath, os.path.realpath)}

    def renew(self) -> bool:
        """Whether it had to start afresh, and so has forgotten what changed before now."""
        folders = {os.getcwd(), *map(_existing_folder, self.used | self.named)}
        for tree in self.trees:
            with contextlib.suppress(RparityError):
                folders.update(x for x, _ in islice(walk(tree), _MOST_FOLDERS))
        found = {x: _stamp(x)[:1] for x in map(os.path.realpath, folders)}
        if found == self.folders:
            return False
        self.folders = found
        self.changes = watchfiles.watch(
            *found,
            watch_filter=self._matters,
            recursive=False,
            step=_QUIET_MS,
            rust_timeout=_QUIET_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        next(self.changes)  # Only now does it begin to watch.
        return True

    def _matters(self, change: watchfiles.Change, path: str) -> bool:
        name = os.path.basename(path)
        if path in self.outputs:
            return False
        if is_within(path, self.written) and not name.lower().endswith(_CODE):
            # The scripts write here themselves, but only while they run.
            stamp = _stamp(path)
            return stamp[1] > self.idle_since if stamp else path in self.used
        passing = name.startswith((".", "#")) or name.endswith("~") or name == "__pycache__"
        return path in self.used or not passing

    def wait(self) -> bool:
        """Until something changes. It says whether that was a file which the check uses."""
        self.idle_since = time.time_ns()
        paths = {path for _, path in next(filter(None, self.changes))}
        return not paths.isdisjoint(self.used)


def _existing_folder(path: str) -> str:
    path = os.path.normpath(path)
    while not os.path.isdir(path):
        path = os.path.dirname(path)
    return path
