"""`assert_parity`: one call of an R function and one of its port."""

import time
from collections.abc import Callable
from typing import Any

from rparity.api import assert_close
from rparity.calls.arguments import whole
from rparity.calls.deadline import excuse
from rparity.calls.functions import exactly
from rparity.errors import InputError, RSetupError, ScriptError, WorkerError
from rparity.pairing.selection import CompareOptions
from rparity.values import from_python

Errors = type[Exception] | tuple[type[Exception], ...]

_OPTIONS = CompareOptions.__annotations__


def assert_parity(
    reference: Callable[..., Any],
    port: Callable[..., Any],
    /,
    *args: Any,
    raises: Errors = (),
    **kwargs: Any,
) -> None:
    """Call both with these arguments, and compare the results as `assert_close` does.

    The options of `assert_close` go to the comparison, and other keywords to both functions.
    Where R fails, the port must fail too, with an error that `raises` names.
    """
    __tracebackhide__ = True
    _check(reference, port, raises)
    options = {name: kwargs.pop(name) for name in _OPTIONS if name in kwargs}
    refusal = expected = None
    try:
        expected = exactly(reference)(*args, **kwargs)
    except (RSetupError, WorkerError):  # These say nothing about the arguments.
        raise
    except ScriptError as error:
        refusal = error
    else:
        # Now, because the port may change an argument that the reference has returned.
        expected = whole(expected, from_python)
    try:
        found = port(*args, **kwargs)
    except Exception as error:
        if refusal is None or not isinstance(error, raises):
            raise AssertionError(_port_failed(error, refusal, raises)) from error
        return
    if refusal is not None:
        raise AssertionError(f"differs: {refusal}\nThe port returned {found!r:.200}.")
    start = time.perf_counter()
    assert_close(_by_name(expected), found, **options)
    excuse(start)


def _by_name(value: Any) -> object:
    """A plain record as a mapping, so that options can name its parts."""
    return (list(value.attributes) == ["names"] and value.fields()) or value


def _check(reference: object, port: object, raises: object) -> None:
    for side in (reference, port):
        if not callable(side):
            raise InputError(
                f"assert_parity takes two functions, then their arguments, and {side!r:.60} is no "
                "function. To compare two results, use assert_close."
            )
    kinds = raises if isinstance(raises, tuple) else (raises,)
    if not all(isinstance(kind, type) and issubclass(kind, Exception) for kind in kinds):
        raise InputError(f"`raises=` takes an exception class, such as ValueError, not {raises!r}.")


def _port_failed(error: Exception, refusal: ScriptError | None, raises: Errors) -> str:
    raised = f"The port raised {type(error).__name__}: {error}"
    if refusal is None:
        return f"differs: R returned a result.\n{raised}"
    fix = "If both should refuse these arguments, pass" if not raises else "That would need"
    return f"differs: {refusal}\n{raised}\n{fix} `raises={type(error).__name__}`."
