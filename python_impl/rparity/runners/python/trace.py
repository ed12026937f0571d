"""The hooks of a traced run. `Trace` in runners/run.py describes what they record."""

from array import array
from collections import Counter
from copy import deepcopy
from typing import Any

import numpy as np

from rparity.runners import options
from rparity.runners.options import IGNORE, LAST, SNAPSHOTS_PER_SITE, STATE, VALUE, Watch
from rparity.runners.python.showing import Showing
from rparity.runners.run import Trace
from rparity.values import RValue


class Tracer:
    def __init__(self, watch: Watch, session: Showing) -> None:
        self.watch, self.session = watch, session
        self.modes = dict(enumerate(watch.modes))
        self.convert, self.stop = session.convert, session.halt
        self.events = array("d")
        self.draws: list[list[float]] = []
        self.placed = 0
        self.snapshots: list[tuple[int, int, RValue]] = []
        self.taken: Counter[int] = Counter()
        self.room = options.MAX_SNAPSHOT_ELEMENTS
        self.iteration = 0
        self.open_loops: list[int] = []
        self.main_depth = 0
        self.recording = False

    def result(self, *, whole: bool) -> Trace:
        return Trace(np.array(self.events), np.reshape(self.draws, (-1, 5)), self.snapshots, whole)

    def mode(self, site: int) -> int:
        return (
            self.modes.get(site, IGNORE) if self.session.statement >= self.watch.since else IGNORE
        )

    def enter_loop(self, site: int) -> None:
        self.open_loops.append(site)
        if not self.main_depth and self.mode(site) == VALUE:
            self.main_depth = len(self.open_loops)

    def leave_loop(self, site: int) -> None:
        if len(self.open_loops) == self.main_depth:
            self.main_depth, self.recording = 0, False
        self.open_loops.pop()

    def begin_pass(self, site: int, counter: object) -> None:
        if len(self.open_loops) == self.main_depth:
            if len(self.events) > self.watch.budget:
                self.stop("the window is full")
            self.iteration += 1
            self.recording = self.iteration >= self.watch.first
        if self.recording:
            self.record(site, counter)

    def note(self, site: int, value: Any, variable: Any) -> None:
        while self.placed < len(self.draws):
            self.draws[self.placed][4] = site
            self.placed += 1
        mode = self.mode(site)
        if mode != IGNORE and self.recording:
            is_vector = isinstance(variable, list | np.ndarray) and np.ndim(variable[:1]) > 0
            if mode == LAST and is_vector:
                value = variable[-1] if len(variable) else None
            elif mode == STATE and is_vector and _size(variable) <= options.MAX_STATE:
                value = variable
            self.record(site, value)
        elif mode != IGNORE and not self.open_loops and self.taken[site] < SNAPSHOTS_PER_SITE:
            self.taken[site] += 1
            if _size(variable) <= self.room:
                self.room -= _size(variable)
                self.snapshots.append((site, self.iteration, deepcopy(self.convert(variable))))

    def record(self, site: int, value: Any) -> None:
        if len(self.events) > self.watch.budget + 2 * options.MAX_EVENT * options.MAX_STATE:
            self.stop("the window is full")
        if isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63):
            self.events.extend((site, 1, value))
            return
        numbers = _numbers(value) if _size(value) <= options.MAX_EVENT else []
        self.events.extend((site, len(numbers), *numbers))

    def log_draws(self, family: int, first: Any, second: Any, count: int) -> None:
        count = min(count, options.MAX_DRAWS - len(self.draws))
        pairs = zip(
            np.resize(first, count).tolist(), np.resize(second, count).tolist(), strict=True
        )
        self.draws += ([family, a, b, self.iteration, -1] for a, b in pairs)

    def forget_draws(self) -> None:
        self.draws.clear()
        self.placed = 0


def _size(value: object) -> int:
    size = len(value) if isinstance(value, list | tuple | str | dict) else getattr(value, "size", 1)
    return size if isinstance(size, int) else 1


def _numbers(value: Any) -> list[float]:
    if isinstance(value, str):
        return list(map(ord, value))
    if not (isinstance(value, list | tuple) or hasattr(value, "dtype")):
        return []
    try:
        cells = np.asarray(value)
    except ValueError:
        return []
    return cells.ravel().tolist() if cells.dtype.kind in "biuf" else []
