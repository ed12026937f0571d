"""Objects that stay in R, and how any call becomes a Python result."""

import difflib
import time
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from rparity.calls.arguments import InR, add_arguments, reference
from rparity.calls.deadline import excuse
from rparity.calls.model import Answer, Call, Slot, Verb
from rparity.calls.session import Session
from rparity.errors import InputError, RWarning, ScriptError
from rparity.values import RValue, to_python
from rparity.values.model import Array, integers
from rparity.values.results import result_of


def call_with(
    session: Session, call: Call, args: tuple[object, ...] = (), kwargs: Mapping[str, object] = {}
) -> Any:
    __tracebackhide__ = True
    start = time.perf_counter()
    try:
        add_arguments(session, call, args, kwargs)
        answer = _checked(call, session.ask(call))
        if call.exact and not answer.slots:
            return answer.value
        slots = iter(answer.slots)
        return result_of(answer.value, lambda x: Handle(session, next(slots), x.data.tolist()))
    finally:
        excuse(start)


def _checked(call: Call, answer: Answer) -> Answer:
    __tracebackhide__ = True
    for warning in answer.warnings:
        warnings.warn(f"{call.title}: {warning}", RWarning, stacklevel=4)
    if answer.error is None:
        return answer
    if call.verb != "part":
        raise ScriptError(f"{call.title} failed in R: {answer.error.strip()[:1000]}")
    key = call.arguments.data[0].data.tolist()[0]
    if not isinstance(key, str):
        raise IndexError(f"{call.title} has no part {key}. Parts count from 0.")
    nearest = difflib.get_close_matches(key, answer.parts, 1)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    raise KeyError(f"{call.title} has no part {key!r}. {guess}It has {answer.parts}.")


class Handle(InR):
    """An object that stays in R, such as a fitted model. R frees it when Python does.

    Pass it to any function, take a part with `fit["coefficients"]`, or print it.
    """

    def __init__(self, session: Session, slot: Slot, classes: list[str]) -> None:
        self._session = session
        self._slot = slot
        self.classes = tuple(classes)

    def __repr__(self) -> str:
        return f"<R {self.classes[0]}>"

    def __str__(self) -> str:
        lines = call_with(self._session, self._call("print"))
        return "\n".join(np.atleast_1d(lines))

    def __getitem__(self, key: str | int) -> Any:
        __tracebackhide__ = True
        if not isinstance(key, str | int | np.integer):
            raise TypeError(f"{self!r} takes the name or the number of a part, not {key!r}.")
        return call_with(self._session, self._call("part"), (key,))

    def keys(self) -> list[str]:
        """The names of its parts, or of its slots."""
        return list(map(str, np.atleast_1d(call_with(self._session, self._call("keys")))))

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __call__(self, /, *args: object, **kwargs: object) -> Any:
        """Call it, if it is a function, as the result of `ecdf` is."""
        __tracebackhide__ = True
        if "function" not in self.classes:
            raise TypeError(f"{self!r} is no function.")
        return call_with(self._session, self._call("call"), args, kwargs)

    def __rvalue__(self) -> RValue:
        value: RValue = call_with(self._session, replace(self._call("value"), exact=True))
        return value

    def to_python(self) -> Any:
        """A copy of the whole object, in dicts, arrays and DataFrames, without its class."""
        return to_python(self.__rvalue__())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.to_python(), dtype)

    def __float__(self) -> float:
        return float(np.asarray(self).item())

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _call(self, verb: Verb) -> Call:
        call = Call(verb, repr(self), hints={"references": integers(1)})
        call.target = self._reference(self._session, call)
        return call

    def _reference(self, session: Session, call: Call) -> RValue:
        if session is not self._session:
            raise InputError(
                f"{call.title} got {self!r} from another R object. Use one `R` for both calls."
            )
        call.uses.append(self._slot)
        return reference(integers(len(call.uses)))
