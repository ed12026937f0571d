"""R values as the Python values that people expect. The RValue itself keeps the rest."""

from typing import Any

import numpy as np

from rparity.errors import RparityError
from rparity.values.model import TOO_DEEP, TOO_LONG, Array, RValue, objects

SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}


def to_python(value: RValue) -> Any:
    if value.kind == "NULL":
        return None
    if value.opaque_reason in (TOO_LONG, TOO_DEEP):
        raise RparityError(f"This is {value.opaque_reason}. Keep a summary of it in the script.")
    if value.inherits("rparity_code") or value.opaque_reason:
        return value.data[0]
    if value.kind == "raw":
        return value.data.tobytes()
    if value.kind == "list" and not value.inherits("data.frame"):
        if fields := value.fields():
            return {name: to_python(item) for name, item in fields.items()}
        return [to_python(item) for item in value.data]
    shape = value.shape
    labelled = len(shape) <= 2 and any(value.labels(axis) for axis in range(len(shape)))
    if labelled or value.kind == "list" or value.inherits("factor"):
        return _pandas(value)
    cells, missing = _cells(value), value.missing()
    if shape == (1,):
        return _pandas(value) if missing[0] else cells.tolist()[0]
    if missing.any() and cells.dtype.kind in "bifc":
        cells = np.ma.MaskedArray(cells, missing)
    return cells.reshape(shape, order="F")


def _cells(value: RValue) -> Array:
    if value.kind == "logical":
        return np.asarray(value.data == 1)
    if value.inherits("Date"):
        return _times(value, 1, "datetime64[D]")
    if value.inherits("POSIXct"):
        return _times(value, 1e6, "datetime64[us]")
    if value.inherits("difftime"):
        return _times(value, 1e6 * SECONDS[value.attributes["units"].data[0]], "timedelta64[us]")
    return value.data.copy()


def _times(value: RValue, ticks: float, dtype: str) -> Array:
    known = np.isfinite(value.data) & ~value.missing()
    counts = np.where(known, value.data, 0) * ticks
    times = (np.floor(counts) if ticks == 1 else np.rint(counts)).astype(np.int64).astype(dtype)
    times[~known] = "NaT"
    return times


def _pandas(value: RValue) -> Any:
    import pandas as pd

    if value.inherits("data.frame"):
        frame = pd.DataFrame({i: _frame_column(item) for i, item in enumerate(value.data)})
        frame = frame.reindex(range(value.shape[0]))
    elif len(value.shape) == 2:
        rows, width = value.shape
        cells = _column(value)
        frame = pd.DataFrame({i: cells[i * rows : (i + 1) * rows] for i in range(width)})
    elif value.labels():
        return pd.Series(_column(value), index=value.labels())
    else:
        return _column(value) if value.inherits("factor") else pd.NA
    for axis in (0, 1):
        if labels := value.labels(axis):
            frame = frame.set_axis(labels, axis="columns" if axis else "index")
    return frame


def _frame_column(value: RValue) -> Any:
    """A column may itself be a table, as after `scale` or `poly`. Then each cell holds a row."""
    if len(value.shape) == 1 or (value.shape[1:] == (1,) and value.kind != "list"):
        return _column(value)
    return objects(np.asanyarray(to_python(value)))


def _column(value: RValue) -> Any:
    import pandas as pd

    if value.kind == "list":
        return pd.Series([to_python(item) for item in value.data], dtype=object).array
    missing = value.missing()
    if value.inherits("factor"):
        levels = pd.Index(["<NA>" if x is None else x for x in value.texts("levels") or []])
        codes = np.where(missing, 0, value.data) - 1
        return pd.Categorical.from_codes(codes, levels, ordered=value.inherits("ordered"))
    cells = _cells(value)
    # pandas' nullable types are the ones that tell NA from NaN.
    nullable: dict[str, Any] = {
        "b": pd.arrays.BooleanArray,
        "i": pd.arrays.IntegerArray,
        "f": pd.arrays.FloatingArray,
    }
    if missing.any() and cells.dtype.kind in nullable:
        return nullable[cells.dtype.kind](cells, missing)
    return cells
