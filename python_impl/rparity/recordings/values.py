"""R's values as JSON, without loss."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values import RValue
from rparity.values.model import DTYPES, FIGURES, KEYS, NA_REAL, NULL, objects

Rewrite = Callable[[str], str]
# JSON has no numbers for these. NA is null in every type.
_NOT_FINITE = {None: NA_REAL, "NaN": np.nan, "Inf": np.inf, "-Inf": -np.inf}


def to_json(value: RValue, rewrite: Rewrite) -> dict[str, Any]:
    """`rewrite` is applied to every string."""
    found: dict[str, Any] = {value.kind: _elements(value, rewrite)}
    if value.attributes:
        found["attributes"] = {name: to_json(x, rewrite) for name, x in value.attributes.items()}
    return found


def as_r_gets_it(value: RValue, rewrite: Rewrite) -> dict[str, Any]:
    """For a key: without the notes that only the comparison reads, which may change."""
    found = to_json(value, rewrite)
    parts = [found]
    for part in parts:
        attributes = part.get("attributes", {})
        for name in (KEYS, FIGURES):
            attributes.pop(name, None)
        if not attributes:
            part.pop("attributes", None)
        parts += [*attributes.values(), *part.get("list", ())]
    return found


def _elements(value: RValue, rewrite: Rewrite) -> list[Any]:
    if value.kind in ("list", "NULL"):
        return [to_json(item, rewrite) for item in value.data]
    if value.kind == "character":
        return [None if text is None else rewrite(text) for text in value.data]
    if value.kind == "complex":
        value = RValue("double", np.ascontiguousarray(value.data).view(np.float64))
    data = value.data
    items: list[Any] = (data != 0 if value.kind == "logical" else data).tolist()
    for place in np.flatnonzero(~np.isfinite(data)).tolist():
        items[place] = "Inf" if items[place] > 0 else "-Inf" if items[place] < 0 else "NaN"
    for place in np.flatnonzero(value.missing()).tolist():
        items[place] = None
    return items


def from_json(found: dict[str, Any], rewrite: Rewrite) -> RValue:
    (kind,) = found.keys() - {"attributes"}
    items = found[kind]
    attributes = {name: from_json(x, rewrite) for name, x in found.get("attributes", {}).items()}
    if kind in ("list", "NULL"):
        data = objects([from_json(item, rewrite) for item in items])
    elif kind == "character":
        data = objects(None if text is None else rewrite(text) for text in items)
    elif kind in ("double", "complex"):
        numbers = [x if isinstance(x, float) else _NOT_FINITE[x] for x in items]
        data = np.array(numbers, np.float64).view(DTYPES[kind])
    else:
        is_long = RValue(kind, NULL.data, attributes).inherits("integer64")
        dtype = np.int64 if is_long else DTYPES[kind]
        data = np.array([np.iinfo(dtype).min if x is None else x for x in items], dtype)
    return RValue(kind, data, attributes)
