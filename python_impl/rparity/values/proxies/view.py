"""What every family builds its views from."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rparity.values.model import NULL, Array, Leeway, RValue, integers, named_list, objects, strings

VIEW_CLASS = "rparity_view"
# The attribute under which a table of text remembers the result that it shows.
SOURCE = "_rparity_source"


def view(
    family: str,
    required: Mapping[str, Any],
    others: Mapping[str, Any] | None = None,
    leeways: Mapping[str, Leeway] | None = None,
) -> RValue:
    """Of `others`, those that are absent, or are not plain numbers or text, are left out."""
    fields = {name: plain(item) for name, item in required.items()}
    if not fields or None in fields.values():
        raise ValueError("a result is missing")
    fields |= {x: plain(item) for x, item in (others or {}).items() if x not in fields}
    kept = {name: item for name, item in fields.items() if item is not None}
    for name, leeway in (leeways or {}).items():
        if name in kept:
            kept[name] = replace(kept[name], leeway=leeway)
    about = {"class": strings(VIEW_CLASS), "family": strings(family)}
    return named_list(kept).with_attributes(about | {"required": strings(*required)})


def plain(item: Any) -> RValue | None:
    if item is None or isinstance(item, RValue):
        return item
    if not isinstance(item, np.ndarray | np.generic | int | float | str):
        return None
    data = np.asarray(item)
    flat = data.flatten("F")
    shape = {"dim": integers(*data.shape)} if data.ndim > 1 else {}
    if data.dtype.kind in "OU":
        is_text = all(isinstance(x, str) for x in flat)
        return RValue("character", flat.astype(object), shape) if is_text else None
    kinds = {"b": ("logical", "i4"), "i": ("integer", "i8"), "f": ("double", "f8")}
    if data.dtype.kind not in kinds:
        return None
    kind, dtype = kinds[data.dtype.kind]
    marks = ("float32",) if data.dtype == np.float32 else ()
    return RValue(kind, flat.astype(dtype), shape, marks)


def keyed(data: Any, names: Iterable[Any] | None) -> RValue:
    """A vector of numbers, named if there are names."""
    vector = RValue("double", np.array(data, float).ravel())
    if names is None:
        return vector
    labels = strings(*map(str, names))
    if len(labels) != len(vector):
        raise ValueError("the names do not fit")
    return vector.with_attributes({"names": labels})


def matrix(data: Any, rows: Iterable[Any] | None, columns: Iterable[Any] | None) -> RValue:
    cells = np.array(data, float)
    axes = [NULL if names is None else strings(*map(str, names)) for names in (rows, columns)]
    attributes = {"dim": integers(*cells.shape)}
    if any(axes):
        attributes["dimnames"] = RValue("list", objects(axes))
    return RValue("double", cells.ravel("F"), attributes)


def numbers(value: RValue) -> Array:
    """An R vector or matrix as floats, in its shape, with NaN for NA."""
    if value.kind not in ("double", "integer", "logical"):
        raise TypeError("not numbers")
    data = value.data if value.kind == "double" else np.where(value.missing(), np.nan, value.data)
    return data.reshape(value.shape, order="F")


def bare(value: RValue | None) -> RValue | None:
    """R's numbers without their attributes: a test names its statistic "t", a port does not."""
    return keyed(numbers(value), None) if value else None


def columns(table: RValue) -> dict[str, RValue]:
    """The columns of a data frame or a matrix, if they have names."""
    if table.inherits("data.frame"):
        return table.fields()
    if len(table.shape) != 2 or table.kind != "double" or "dimnames" not in table.attributes:
        return {}
    cells = zip(table.labels(1) or (), numbers(table).T, strict=False)
    return {name: RValue("double", column) for name, column in cells}


def learnt(estimator: Any) -> dict[str, Any]:
    """What a scikit-learn estimator has learnt, under its own names."""
    return {x: item for x, item in vars(estimator).items() if x[0] != "_" == x[-1]}
