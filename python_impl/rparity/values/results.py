"""R's results as ordinary Python values that remember what they were.

Python has no labelled matrix, no list of numbers that is not a vector, and no place for most
attributes. So a result that is passed back unchanged goes as R gave it. Only a lone NA cannot
remember, since there is one `pandas.NA`: it goes back as R's plain `NA`.
"""

import datetime
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values import RValue, from_python, to_python

HANDLE = "rparity_handle"
_originals: dict[int, RValue] = {}


def _remembering(plain: type) -> type:
    """Built-in values have no room for a note, and their subclasses do."""

    def as_plain(self: Any, protocol: int) -> tuple[Any, ...]:
        return plain, _arguments(self, plain)

    return type(plain.__name__, (plain,), {"__reduce_ex__": as_plain, "_original": None})


def _arguments(value: Any, plain: type) -> Any:
    if isinstance(value, datetime.date | datetime.timedelta):
        return plain.__reduce__(value)[1]  # type: ignore[call-arg]
    return (plain(value),)


_BUILT_IN = (list, dict, int, float, complex, str, bytes, datetime.datetime, datetime.timedelta)
_REMEMBERING: dict[type, Any] = {plain: _remembering(plain) for plain in _BUILT_IN}
REMEMBERING = frozenset(_REMEMBERING.values())


def result_of(value: RValue, handle: Callable[[RValue], object]) -> Any:
    """`handle` makes the Python object for each value that stayed in R."""
    if not value.attributes and value.kind not in ("list", "character"):
        return to_python(value)
    if value.inherits(HANDLE):
        return handle(value)
    result: Any
    if value.kind == "list" and not value.inherits("data.frame"):
        items = [result_of(item, handle) for item in value.data]
        names = value.fields()
        result = dict(zip(names, items, strict=True)) if names else items
    else:
        result = to_python(value)
    if value.attributes and type(result) is bool:  # It has no subclasses.
        result = np.array([result])
    plain = type(result)
    if plain in _REMEMBERING and (value.attributes or plain is list):
        result = _REMEMBERING[plain](*_arguments(result, plain))
        result._original = value
    elif len(getattr(result, "shape", ())):
        _originals[id(result)] = value
        weakref.finalize(result, _originals.pop, id(result))
    return result


def original_of(result: object) -> RValue | None:
    """What R gave, if this is a result. An array or a table must also be unchanged."""
    if type(result) in REMEMBERING:
        return result._original  # type: ignore[attr-defined, no-any-return]
    original = _originals.get(id(result))
    if original is None or not _same(from_python(result), from_python(to_python(original))):
        return None
    return original


def _same(a: RValue, b: RValue) -> bool:
    if (a.kind, len(a), list(a.attributes)) != (b.kind, len(b), list(b.attributes)):
        return False
    if a.opaque_reason or not all(map(_same, a.attributes.values(), b.attributes.values())):
        return False
    if a.kind == "list":
        return all(map(_same, a.data, b.data))
    if a.data.dtype == object:
        return bool(np.array_equal(a.data, b.data))
    return a.data.tobytes() == b.data.tobytes()
