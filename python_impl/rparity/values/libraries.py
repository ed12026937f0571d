"""The tables of pandas, polars and scipy.sparse. Whoever holds one has imported its library."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.limits import MAX_DENSE_CELLS
from rparity.values import model
from rparity.values.model import KEYS, NA_INTEGER, Array, RValue, objects, opaque, strings
from rparity.values.vectors import from_flat

Convert = Callable[[Any], RValue]


def from_pandas(value: Any, convert: Convert) -> RValue:
    pd = sys.modules["pandas"]
    if isinstance(value, pd.DataFrame):
        columns = _columns(value, convert)
        frame = model.data_frame([], columns, _axis(value.index, convert) or len(value))
        header = _axis(value.columns, convert)
        frame.attributes["names"] = header or strings(*map(str, range(len(columns))))
        frame.marks = ("pandas",) if header else ("pandas", "unnamed")
        return frame
    if isinstance(value, pd.Series):
        column, names = _column(value.array, convert), _axis(value.index, convert)
        column.marks += ("series",)
        return column.with_attributes({"names": names}) if names else column
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return _column(pd.Series(value).array, convert)
    if isinstance(value, pd.Period | pd.Interval):
        return strings(str(value))
    return opaque(f"a pandas {type(value).__name__}")


def _columns(frame: Any, convert: Convert) -> list[RValue]:
    dtype, *others = set(frame.dtypes.tolist()) or [None]
    if others or not isinstance(dtype, np.dtype) or dtype.kind not in "bif":
        return [_column(column.array, convert) for _, column in frame.items()]
    # pandas is slow to hand out columns, and a table of one type needs none.
    cells = convert(frame.to_numpy())
    if cells.opaque_reason:
        return [cells] * frame.shape[1]
    return split(cells, (*cells.marks, "pandas"))


def split(matrix: RValue, marks: tuple[str, ...] = ()) -> list[RValue]:
    data = matrix.data
    if data.dtype == np.int64 and model.fits_integer(data):
        data = data.astype(np.int32)  # Quicker than column by column, on the way to R.
    return [RValue(matrix.kind, column, {}, marks) for column in data.reshape(matrix.shape[::-1])]


def _column(cells: Any, convert: Convert) -> RValue:
    pd = sys.modules["pandas"]
    if isinstance(cells, pd.Categorical):
        codes = np.where(cells.codes < 0, NA_INTEGER, cells.codes.astype(np.int32) + 1)
        classes = ("ordered", "factor") if cells.ordered else ("factor",)
        levels = strings(*map(str, cells.categories))
        return RValue("integer", codes, {"levels": levels, "class": strings(*classes)})
    if zone := getattr(cells, "tz", None):
        utc = from_flat(cells.tz_convert(None).to_numpy())
        return utc.with_attributes({"tzone": strings(str(zone))})
    if isinstance(cells, pd.arrays.IntegerArray | pd.arrays.FloatingArray | pd.arrays.BooleanArray):
        filled = cells.to_numpy(cells.dtype.numpy_dtype, copy=True, na_value=0)
        return from_flat(filled, cells.isna())
    if isinstance(cells, pd.arrays.PeriodArray | pd.arrays.IntervalArray):
        return from_flat(objects(map(str, cells)), cells.isna())
    data = np.asarray(cells)
    if data.dtype == object:
        data = np.where(pd.isna(data), np.array(None), data)
    vector = convert(data)
    vector.marks += ("pandas",)
    return vector


def _axis(index: Any, convert: Convert) -> RValue | None:
    """The labels of a pandas axis, unless they only count from 0."""
    names = ["" if name is None else str(name) for name in index.names]
    leftover = names == [""] and index.dtype.kind in "iu"
    if leftover and np.array_equal(index.to_numpy(), np.arange(len(index))):
        return None
    labels = RValue("character", objects(map(str, index.tolist())))
    if leftover:
        labels.marks = ("leftover",)
    else:
        levels = [index.get_level_values(at).array for at in range(len(names))]
        keys = [key_level(_column(cells, convert), cells) for cells in levels]
        labels.attributes[KEYS] = RValue("list", objects(keys), {"names": strings(*names)})
    return labels


def key_level(converted: RValue, cells: Any) -> RValue:
    """Keys of mixed types, such as numbers beside a margin's "All", are text."""
    if converted.kind != "list" and not converted.opaque_reason:
        return converted
    missing = (None, getattr(sys.modules.get("pandas"), "NA", None))
    return strings(*(None if any(x is na for na in missing) or x != x else str(x) for x in cells))


def from_polars(value: Any, convert: Convert) -> RValue:
    pl = sys.modules["polars"]
    if isinstance(value, pl.DataFrame):
        return model.data_frame(value.columns, map(convert, value.get_columns()), value.height)
    if not isinstance(value, pl.Series):
        return opaque(f"a polars {type(value).__name__}")
    if value.dtype in (pl.Int64, pl.Int32, pl.UInt32, pl.Float64, pl.Float32):
        return convert(np.ma.MaskedArray(value.fill_null(0).to_numpy(), value.is_null().to_numpy()))
    return convert(value.to_list())


def from_sparse(value: Any, convert: Convert) -> RValue:
    if value.ndim != 2 or value.shape[0] * value.shape[1] <= MAX_DENSE_CELLS:
        return convert(value.toarray())
    cells = value.tocoo(copy=True)
    cells.sum_duplicates()
    places: Array = cells.row + cells.col * float(value.shape[0])
    order = np.argsort(places)
    parts = {"dim": list(value.shape), "at": places[order], "x": cells.data[order]}
    sparse = model.named_list({name: convert(part) for name, part in parts.items()})
    return sparse.with_attributes({"class": strings(model.SPARSE)})
