"""A table that the user holds in memory, as the script's own reader would have read it."""

import io
from collections.abc import Callable
from typing import Any

from rparity.values import RValue, to_python

# Such a table has no dialect, so these options do not apply to it.
_DIALECT = {"sep", "delimiter", "decimal", "encoding", "engine", "float_precision", "low_memory"}
_DIALECT |= {"delim_whitespace", "thousands", "quotechar", "quoting", "compression", "comment"}
_DIALECT |= {"lineterminator", "sheet_name", "separator", "decimal_comma", "quote_char"}


def frame(table: RValue | None) -> Any:
    assert table is not None
    found = to_python(table)
    # As `read_csv` would have it: R's 32-bit integers could overflow.
    for place, kind in enumerate(found.dtypes):
        if kind == "int32":
            found.isetitem(place, found.iloc[:, place].astype("int64"))
    return found


def read(
    table: RValue | None, reader: Callable[..., Any], args: list[Any], keywords: dict[str, Any]
) -> Any:
    import pandas

    found, library = frame(table), reader.__module__.partition(".")[0]
    if library == "numpy":
        text = found.to_csv(index=False, sep=keywords.get("delimiter") or " ", na_rep="nan")
        skips = keywords.get("skiprows") or keywords.get("skip_header") or keywords.get("names")
        return reader(text.splitlines()[0 if skips else 1 :], *args, **keywords)
    options = {name: value for name, value in keywords.items() if name not in _DIALECT}
    if library == "polars":
        header = bool(options.get("has_header", True) or options.get("skip_rows"))
        return reader(found.to_csv(index=False, header=header).encode(), *args, **options)
    headless = options.get("header", None if options.get("names") is not None else 0) is None
    if options.keys() <= {"header"} and options.get("header") in (0, None):
        return found.set_axis(range(found.shape[1]), axis=1) if headless else found
    index_col = options.get("index_col")
    labelled = index_col is not None and index_col is not False and found.index.dtype.kind == "O"
    text = found.to_csv(index=labelled, header=not headless or bool(options.get("skiprows")))
    return pandas.read_csv(io.StringIO(text), float_precision="round_trip", **options)
