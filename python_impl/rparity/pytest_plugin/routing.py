"""Sends each use of R to R or to a recording, by what pytest is doing at the time."""

import contextlib
import inspect
import os
import shlex
import threading
from collections.abc import Generator, Iterator
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any, TypeVar

import pytest

from rparity.errors import RecordingError
from rparity.pytest_plugin.scopes import Scope, Scopes, is_in, of_test

if TYPE_CHECKING:
    from rparity.calls.model import Answer, Call
    from rparity.calls.session import Session
    from rparity.recordings.tape import Tape
    from rparity.runners.options import Options
    from rparity.runners.r.script import RScript
    from rparity.runners.run import Run

MARKER = "rparity_replay"
_SEARCHES = {
    "rparity.fuzzing": "rparity.fuzz makes new tables each time",
    "hypothesis": "--rparity=record stores examples only where @given is on the test itself, and "
    "the test is neither async nor a state machine",
}
T = TypeVar("T")


class Router:
    def __init__(self, config: pytest.Config, mode: str) -> None:
        self.config = config
        self.chosen = mode
        self.recorded: set[Path] = set()
        self.scopes = Scopes(config.rootpath)
        self.tapes: dict[Scope, Tape] = {}
        self.passed = True
        # Whether the current test's examples are recorded or replayed.
        self.follows_examples = False
        self.intercepting = False
        if mode != "live":
            self._intercept()

    @property
    def mode(self) -> str:
        item = self.scopes.item
        marked = item is not None and item.get_closest_marker(MARKER)
        return "replay" if marked and self.chosen == "live" else self.chosen

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.scopes.item, self.scopes.thread = item, threading.get_ident()
        if not self.intercepting and self.mode != "live":
            self._intercept()
        try:
            return (yield)
        finally:
            self.scopes.item = None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_setup(self) -> Generator[None, object, object]:
        self.passed = True
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, object, object]:
        __tracebackhide__ = True
        handle = getattr(getattr(item, "obj", None), "hypothesis", None)
        if self.mode == "live" or handle is None or inspect.iscoroutinefunction(handle.inner_test):
            return (yield)
        from rparity.pytest_plugin import examples

        follow = examples.recording if self.mode == "record" else examples.replaying
        self.follows_examples = True
        try:
            with follow(item, self._tape(of_test(item)), self._failing):
                return (yield)
        finally:
            self.follows_examples = False

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, Any]:
        report = yield
        self.passed &= report.passed
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, object, object]:
        __tracebackhide__ = True
        try:
            return (yield)
        finally:
            if (
                self.mode == "record"
                and self.passed
                and not (tape := self._tape(of_test(item))).used
            ):
                tape.erase()
            self._close(of_test(item), self.passed)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, Any]:
        __tracebackhide__ = True
        scope, passed = self.scopes.of_fixture(fixturedef, request), False
        self.scopes.fixtures.append(scope)
        try:
            value = yield
            passed = True
        finally:
            self.scopes.fixtures.pop()
            self._close(scope, passed)
        return value

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Modules have no end of their own that pytest tells of."""
        for scope in list(self.tapes):
            try:
                self._close(scope, not session.testsfailed)
            except RecordingError as error:
                pytest.exit(str(error), pytest.ExitCode.TESTS_FAILED)

    def _intercept(self) -> None:
        from rparity.calls.session import Session
        from rparity.runners.r.script import RScript

        self.intercepting = True
        patch = pytest.MonkeyPatch()
        patch.setattr(RScript, "intercept", self._run)
        patch.setattr(Session, "intercept", self._call)
        self.config.add_cleanup(patch.undo)

    def _call(self, session: "Session", call: "Call") -> "Answer":
        __tracebackhide__ = True
        if self.mode == "live":
            return session.ask_live(call)
        stack = self.scopes.stack()
        tape = self._tape(self.scopes.current(stack))
        if self._is_searching(stack, tape):
            return session.ask_live(call)
        with self._failing():
            outcome = (tape.record_call if self.mode == "record" else tape.replay_call)(
                session, call
            )
        return _unless_error(outcome)

    def _run(self, script: "RScript", options: "Options") -> "Run":
        __tracebackhide__ = True
        from rparity.recordings.store import Recording

        mode = self.mode
        if mode == "replay" and options.watch:
            raise RecordingError("Tracing needs live R. Run the test with --rparity=live.")
        if mode == "live" or options.watch or options.keep:
            return script.run_live(options)
        stack = self.scopes.stack()
        scope = self.scopes.current(stack)
        tape = self._tape(scope)
        if self._is_searching(stack, tape):
            return script.run_live(options)
        recording = Recording(script, options, scope.folder, self.config.rootpath)
        with self._failing():
            if tape.example:
                result = (tape.record_run if mode == "record" else tape.replay_run)(recording)
            elif mode == "replay":
                result = recording.replay()
            else:
                result, path = recording.record()
                self.recorded.add(path)
        return _unless_error(result)

    def _is_searching(self, stack: list[FrameType], tape: "Tape") -> bool:
        """Whether the inputs are made up in a way that no recording follows."""
        __tracebackhide__ = True
        searches = [x for x in _SEARCHES if any(is_in(x, frame) for frame in stack)]
        if not searches or (searches == ["hypothesis"] and self._is_followed(tape)):
            return False
        if self.mode == "record":
            return True
        if searches == ["hypothesis"] and self.follows_examples:
            with self._failing():
                raise tape.missing("its examples")
        pytest.fail(
            f"This test cannot be replayed: {_SEARCHES[searches[0]]}. As it is, it needs live R. "
            "Run it where R is installed, and deselect it here, as with -m or --deselect.",
            pytrace=False,
        )

    def _is_followed(self, tape: "Tape") -> bool:
        """A module that an example imports has a tape of its own."""
        item = self.scopes.item
        return bool(tape.example) or (item is not None and tape.title != of_test(item).title)

    def _tape(self, scope: Scope) -> "Tape":
        __tracebackhide__ = True
        from rparity.recordings.tape import Tape

        if scope not in self.tapes:
            tape = Tape(scope.title, scope.folder, self.config.rootpath)
            if self.mode == "replay":
                with self._failing():
                    tape.load()
            self.tapes.setdefault(scope, tape)
        return self.tapes[scope]

    def _close(self, scope: Scope | None, passed: bool) -> None:
        __tracebackhide__ = True
        tape = self.tapes.pop(scope, None) if scope else None
        if tape and tape.used and (passed or not tape.troubled):
            with self._failing():
                tape.save()
            self.recorded.add(tape.path)

    @contextlib.contextmanager
    def _failing(self) -> Iterator[None]:
        __tracebackhide__ = True
        try:
            yield
        except RecordingError as error:
            message, item = str(error), self.scopes.item
            if self.mode == "replay":
                message += f"\nTo renew it, run this where R is installed:\n    {self._command()}"
            # No `except Exception` or `pytest.raises(RparityError)` can turn this into a pass.
            failure = pytest.fail.Exception(message, False) if item else RecordingError(message)
            raise failure from None

    def _command(self) -> str:
        command, item = "pytest --rparity=record", self.scopes.item
        if item is None:
            return command
        file = os.path.relpath(item.path, self.config.invocation_params.dir)
        return f"{command} {shlex.quote('::'.join([file, *item.nodeid.split('::')[1:]]))}"


def _unless_error(outcome: T | Exception) -> T:
    __tracebackhide__ = True
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
