"""A Hypothesis test: record the values that it was given, and run it on those again.

Values are stored, and not Hypothesis's choices, because only values mean the same in each version.
"""

import contextlib
import functools
import inspect
import time
from collections.abc import Callable, Iterator
from typing import Any

import hypothesis
import pytest
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from rparity.calls.deadline import excuse
from rparity.errors import RecordingError
from rparity.pytest_plugin.strategies import fingerprint, has_changed
from rparity.recordings import document
from rparity.recordings.document import Document
from rparity.recordings.examples import Unstorable, restored, stored
from rparity.recordings.tape import Tape, Track

# Inside this, a RecordingError fails the test and says how to record.
Failing = Callable[[], contextlib.AbstractContextManager[None]]
_REJECTED = UnsatisfiedAssumption.__name__


class _Draws:
    """Stands in for `st.data()`."""

    def __init__(self, draw: Callable[..., Any]) -> None:
        self.draw = draw

    def __repr__(self) -> str:
        return "data(...)"


@contextlib.contextmanager
def recording(item: Any, tape: Tape, failing: Failing) -> Iterator[None]:
    __tracebackhide__ = True
    handle = item.obj.hypothesis
    recorder = _Recorder(tape, handle.inner_test, list(handle._given_kwargs))

    @functools.wraps(handle.inner_test)
    def inner_test(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return recorder.run(args, kwargs)

    with pytest.MonkeyPatch.context() as patch:
        _make_repeatable(item, tape.title, patch)
        patch.setattr(handle, "inner_test", inner_test)
        passed = False
        try:
            yield
            passed = True
        finally:
            recorder.finish(passed)
    if recorder.unstorable and tape.search:
        with failing():
            raise RecordingError(
                f"An example holds {recorder.unstorable}, which no recording can store. Generate "
                "numbers, text, arrays or tables, and build the rest inside the test."
            )


def _make_repeatable(item: Any, title: str, patch: pytest.MonkeyPatch) -> None:
    """So that recording again gives the same bytes."""
    test = getattr(item.obj, "__func__", item.obj)
    if getattr(test, "_hypothesis_internal_use_seed", None) is None:
        patch.setattr(test, "_hypothesis_internal_use_seed", None, raising=False)
        hypothesis.seed(item.config.getoption("hypothesis_seed", None) or title)(test)
    # Hypothesis also tries the constants of whichever of the user's modules are imported just then.
    with contextlib.suppress(AttributeError, ImportError):
        patch.setattr("hypothesis.internal.conjecture.providers.is_local_module_file", lambda _: 0)


class _Recorder:
    def __init__(self, tape: Tape, test: Callable[..., Any], names: list[str]) -> None:
        self.tape = tape
        self.test = test
        self.names = names
        self.signature = inspect.signature(test)
        self.examples: list[Document] = []
        self.unstorable = ""

    def run(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        given = self.signature.bind_partial(*args).arguments | kwargs
        example: Document = {"given": {}}
        for name in self.names:
            if isinstance(data := given[name], st.DataObject):
                example.setdefault("data", []).append(name)
                draws = _Draws(functools.partial(self._draw, data, example.setdefault("draws", [])))
                args = tuple(draws if x is data else x for x in args)
                kwargs = {key: draws if x is data else x for key, x in kwargs.items()}
            else:
                example["given"][name] = self._stored(given[name])
        self.tape.example = track = Track()
        try:
            result = self.test(*args, **kwargs)
        except (Exception, pytest.fail.Exception) as error:
            if track.stored() or not isinstance(error, UnsatisfiedAssumption):
                self.examples.append(example | track.stored() | {"raised": type(error).__name__})
            raise
        finally:
            self.tape.example = None
        self.examples.append(example | track.stored())
        return result

    def _draw(self, data: st.DataObject, draws: list[Any], *args: Any, **kwargs: Any) -> Any:
        # A strategy may call R. Replay runs no strategy, so those calls are not the example's.
        track, self.tape.example = self.tape.example, None
        try:
            value = data.draw(*args, **kwargs)
        except UnsatisfiedAssumption:
            draws.append({_REJECTED: None})
            raise
        finally:
            self.tape.example = track
        draws.append(self._stored(value))
        return value

    def _stored(self, value: object) -> Any:
        start = time.perf_counter()
        try:
            return stored(value)
        except (Unstorable, RecursionError) as error:
            self.unstorable = str(error) if isinstance(error, Unstorable) else "itself"
            return None
        finally:
            excuse(start)

    def finish(self, passed: bool) -> None:
        if any("calls" in x or "runs" in x for x in self.examples):
            self.tape.troubled |= bool(self.unstorable)
            made = {"strategies": fingerprint(self.test, self.tape.project), "passed": passed}
            self.tape.search = made | {"examples": self.examples}


@contextlib.contextmanager
def replaying(item: Any, tape: Tape, failing: Failing) -> Iterator[None]:
    """A test with no stored examples generates its own, and fails if it comes to need R."""
    __tracebackhide__ = True
    generating = item.obj
    owner = (generating.__self__,) if inspect.ismethod(generating) else ()
    test = functools.partial(generating.hypothesis.inner_test, *owner)

    def on_stored_examples(**fixtures: Any) -> None:
        __tracebackhide__ = True
        _replay(tape, functools.partial(test, **fixtures), failing)

    with pytest.MonkeyPatch.context() as patch:
        if tape.search:
            patch.setattr(item, "obj", on_stored_examples)
        yield


def _replay(tape: Tape, test: functools.partial[Any], failing: Failing) -> None:
    __tracebackhide__ = True
    search, finished = tape.search, 0
    with failing():
        if has_changed(test.func, search["strategies"]):
            raise tape.stale("its strategies or its @example changed")
    run = _in_hypothesis()
    for number, example in enumerate(search["examples"], 1):
        error = run(functools.partial(test, **_arguments(tape, example, failing)), tape, example)
        finished += error is None
        # In a test that passed, only an `@example(...).xfail()` can have raised.
        expected = example.get("raised") if search["passed"] else None
        if error is None and expected not in (None, _REJECTED):
            error = AssertionError(f"The example should have raised {expected}.")
        elif error is None or type(error).__name__ in (_REJECTED, expected):
            continue
        shown = "".join(f"\n    {x}={y!r}," for x, y in _arguments(tape, example, failing).items())
        error.add_note(f"Recorded example {number} of {len(search['examples'])}:{shown}")
        raise error
    with failing():
        if not search["passed"]:
            raise tape.stale("the test failed as it was recorded, which cut the search short")
        if not finished:
            raise tape.stale("`assume` now rejects each of its examples")


def _arguments(tape: Tape, example: Document, failing: Failing) -> dict[str, Any]:
    __tracebackhide__ = True
    draws = iter(example.get("draws", ()))

    def draw(*strategy: object, **label: object) -> Any:
        __tracebackhide__ = True
        with failing(), document.reading(tape.path):
            if (found := next(draws, draws)) is draws:
                raise tape.stale("the test draws more values than it did")
            return hypothesis.reject() if found == {_REJECTED: None} else restored(found)

    with failing(), document.reading(tape.path):
        given = {name: restored(value) for name, value in example["given"].items()}
    return given | dict.fromkeys(example.get("data", ()), _Draws(draw))


def _in_hypothesis() -> Callable[[Callable[[], object], Tape, Document], BaseException | None]:
    """Runs an example where `assume`, `note` and `target` work, and returns what it raised."""

    @hypothesis.settings(phases=[hypothesis.Phase.explicit], deadline=None, database=None)
    @hypothesis.example(unused=None)
    @hypothesis.given(unused=st.none())
    def once(test: Callable[[], object], raised: list[BaseException], unused: None) -> None:
        __tracebackhide__ = True
        try:
            test()
        except BaseException as error:
            raised.append(error)

    def run(test: Callable[[], object], tape: Tape, example: Document) -> BaseException | None:
        raised: list[BaseException] = []
        tape.example = Track.restored(example)
        once(test, raised)
        tape.example = None
        return raised[0] if raised else None

    return run
