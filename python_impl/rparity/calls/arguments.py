"""Python values on their way into a call."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from rparity.calls.model import REFERENCE, Call
from rparity.calls.session import Session
from rparity.values import RValue, from_python
from rparity.values.model import integers, objects, strings
from rparity.values.results import original_of

_SCALARS = frozenset((bool, int, float, complex, str, type(None)))


class InR(ABC):
    """Something that lives in R, and goes into a call as a reference."""

    @abstractmethod
    def _reference(self, session: Session, call: Call) -> RValue: ...


def reference(to: RValue) -> RValue:
    return to.with_attributes({"class": strings(REFERENCE)})


def add_arguments(
    session: Session, call: Call, args: Iterable[object], kwargs: Mapping[str, object]
) -> None:
    def refer(value: InR | os.PathLike[str]) -> RValue:
        if isinstance(value, InR):
            call.hints["references"] = integers(1)
            return value._reference(session, call)
        return strings(os.fspath(value))

    given = [*args, *kwargs.values()]
    call.arguments = RValue("list", objects([_argument(x, refer) for x in given]))
    if kwargs:
        names = [""] * (len(given) - len(kwargs)) + list(kwargs)
        call.arguments.attributes["names"] = strings(*names)
        if respell := [place for place, name in enumerate(names, 1) if "_" in name]:
            call.hints["respell"] = integers(*respell)
    if tildes := [place for place, x in enumerate(given, 1) if isinstance(x, str) and "~" in x]:
        call.hints["tildes"] = integers(*tildes)


def _argument(value: object, refer: Callable[[Any], RValue]) -> RValue:
    # R's statistics take an empty vector, and refuse an empty list.
    if type(value) in (list, tuple) and not value:
        return RValue("double", np.empty(0))
    return whole(value, refer)


def whole(value: Any, refer: Callable[[Any], RValue], within: tuple[int, ...] = ()) -> RValue:
    """The R value, with all that R gave if it is a result. `refer` converts handles and paths."""
    if type(value) in _SCALARS:
        return from_python(value)
    original = original_of(value)
    if not isinstance(value, list | tuple | dict):
        if original is not None:
            return original
        return refer(value) if isinstance(value, InR | os.PathLike) else from_python(value)
    items = list(value.values() if isinstance(value, dict) else value)
    if original is None and (set(map(type, items)) <= _SCALARS or id(value) in within):
        return from_python(value)
    if original is None and (vector := _as_vector(value, items)):
        return vector
    parts = [whole(item, refer, (*within, id(value))) for item in items]
    keys = list(value) if isinstance(value, dict) else list(getattr(value, "_fields", ()))
    if original is None or (len(parts), keys) != (len(original), list(original.fields())):
        names = {"names": strings(*map(str, keys))} if keys else {}
        return RValue("list", objects(parts), names, ("dict",) * isinstance(value, dict))
    return RValue("list", objects(map(_with_type, parts, original.data)), original.attributes)


def _as_vector(value: object, items: list[Any]) -> RValue | None:
    """Numbers, dates or paths in a sequence are one vector, whatever their Python types."""
    if isinstance(value, dict) or hasattr(value, "_fields"):
        return None
    if any(isinstance(x, InR | list | tuple | dict) or getattr(x, "shape", ()) for x in items):
        return None
    return from_python([os.fspath(x) if isinstance(x, os.PathLike) else x for x in items])


def _with_type(part: RValue, was: RValue) -> RValue:
    """Python has one NA for all of R's types."""
    both = (x.kind != "list" and len(x) == 1 and x.missing()[0] for x in (part, was))
    return was if part.kind == "logical" and all(both) else part
