"""Sends each run of an R script to R or to a recording, by what pytest is doing at the time."""

import inspect
import os
import shlex
import sys
import threading
from collections.abc import Generator
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

import pytest

from rparity.errors import RecordingError

if TYPE_CHECKING:
    from rparity.runners.options import Options
    from rparity.runners.r.script import RScript
    from rparity.runners.run import Run

FOLDER = "rparity_recordings"
MARKER = "rparity_replay"
NEEDS_LIVE_R = "generated examples need live R"


class Router:
    """Its state is shared by all threads, because `check` runs a script in a second one."""

    def __init__(self, config: pytest.Config, mode: str) -> None:
        self.config = config
        self.chosen = mode
        self.recorded: set[Path] = set()
        self.item: pytest.Item | None = None
        self.fixtures: list[Any] = []
        self.thread = threading.get_ident()
        self.intercepting = False
        if mode != "live":
            self._intercept()

    @property
    def mode(self) -> str:
        marked = self.item is not None and self.item.get_closest_marker(MARKER)
        return "replay" if marked and self.chosen == "live" else self.chosen

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.item, self.thread = item, threading.get_ident()
        if not self.intercepting and self.mode != "live":
            self._intercept()
        try:
            return (yield)
        finally:
            self.item = None

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, object, object]:
        self.fixtures.append(fixturedef)
        try:
            return (yield)
        finally:
            self.fixtures.pop()

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        skipped = terminalreporter.stats.get("skipped", ())
        if count := sum(NEEDS_LIVE_R in str(report.longrepr) for report in skipped):
            terminalreporter.line(f"rparity: {count} skipped, because {NEEDS_LIVE_R}", yellow=True)

    def _intercept(self) -> None:
        from rparity.recordings import generated
        from rparity.runners.r.script import RScript

        before, self.intercepting = RScript.intercept, True
        RScript.intercept = self._run
        generated.listeners.append(self._skip_in_replay)
        self.config.add_cleanup(lambda: setattr(RScript, "intercept", before))
        self.config.add_cleanup(lambda: generated.listeners.remove(self._skip_in_replay))

    def _skip_in_replay(self) -> None:
        __tracebackhide__ = True
        if self.mode == "replay":
            pytest.skip(NEEDS_LIVE_R, allow_module_level=True)

    def _run(self, script: "RScript", options: "Options") -> "Run":
        __tracebackhide__ = True
        from rparity.recordings import generated
        from rparity.recordings.store import Recording

        mode = self.mode
        if mode == "replay" and options.watch:
            raise RecordingError("Tracing needs live R. Run the test with --rparity=live.")
        if mode == "live" or options.watch:
            return script.run_live(options)
        stack = self._stack()
        if generated.open_blocks or any(_is_in("hypothesis", frame) for frame in stack):
            self._skip_in_replay()
            return script.run_live(options)
        recording = Recording(script, options, self._home(stack) / FOLDER, self.config.rootpath)
        try:
            if mode == "replay":
                result = recording.replay()
            else:
                result, path = recording.record()
                self.recorded.add(path)
        except RecordingError as error:
            raise self._failure(error) from None
        if isinstance(result, Exception):
            raise result
        return result

    def _stack(self) -> list[FrameType]:
        """The frames of pytest's own thread, innermost first."""
        frames = []
        frame = sys._current_frames().get(self.thread)
        while frame is not None:
            frames.append(frame)
            frame = frame.f_back
        return frames

    def _home(self, stack: list[FrameType]) -> Path:
        """Where a run is recorded. That must not depend on which test happens to come first."""
        for frame in stack:
            if _is_in("_pytest", frame):
                break
            if frame.f_code.co_name == "<module>" and frame.f_globals.get("__spec__"):
                return self._beside(frame.f_globals["__file__"])
        if self.fixtures and self.fixtures[-1].scope != "function":
            return self._beside(inspect.getfile(inspect.unwrap(self.fixtures[-1].func)))
        return self.item.path.parent if self.item else self.config.rootpath

    def _beside(self, file: str) -> Path:
        path = Path(file).absolute()
        return self.config.rootpath if "site-packages" in path.parts else path.parent

    def _failure(self, error: RecordingError) -> BaseException:
        message = str(error)
        if self.mode == "replay":
            command = "pytest --rparity=record"
            if self.item:
                file = os.path.relpath(self.item.path, self.config.invocation_params.dir)
                command += " " + shlex.quote("::".join([file, *self.item.nodeid.split("::")[1:]]))
            message += f"\nTo renew it, run this where R is installed:\n    {command}"
        # No `except Exception` or `pytest.raises(RparityError)` can turn this into a pass.
        return pytest.fail.Exception(message, False) if self.item else RecordingError(message)


def _is_in(package: str, frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(f"{package}.")
