"""A written file by its content: a table as a table, and other text by line."""

import contextlib
import csv
import json
import re

import numpy as np

from rparity.runners.observations import NUMBER
from rparity.values import RValue, from_python
from rparity.values.model import NA_REAL, data_frame, strings

_DELIMITERS = {".csv": ",;", ".tsv": "\t", ".tab": "\t", ".txt": "\t"}
_MISSING = ("", "NA", "NaN", "nan")
_PADDED = re.compile(r"0\d")  # A code, whose zeros count.
_TRUTHS = {"TRUE": 1, "True": 1, "FALSE": 0, "False": 0}


def content(name: str, lines: RValue) -> RValue:
    if lines.opaque_reason or not len(lines):
        return lines
    suffix = name[name.rfind(".") :].lower()
    if suffix == ".json":
        try:
            return from_python(json.loads("\n".join(lines.data)))
        except ValueError:
            return lines
    delimiter = next((x for x in _DELIMITERS.get(suffix, "") if x in lines.data[0]), "")
    if not delimiter and suffix != ".csv":
        table = _table([*csv.reader(lines.data, delimiter=" ")]) if len(lines) > 1 else None
        if table and not NUMBER.search(lines.data[0]) and any(x.is_number for x in table.data):
            return table  # As `write.table` writes one.
        return strings(*(NUMBER.sub(lambda x: _plain(x[0]), line.rstrip()) for line in lines.data))
    return _table([*csv.reader(lines.data, delimiter=delimiter or ",")]) or lines


def _plain(number: str) -> str:
    """`3` and `3.0` are one number, and R writes 15 digits where Python writes 17."""
    return f"{float(number):.12g}" if "." in number or "e" in number else number


def _table(rows: list[list[str]]) -> RValue | None:
    header, *body = [row for row in rows if row] or [[]]
    if not header or {*map(len, body)} - {len(header)}:
        return None
    columns = dict(enumerate([*zip(*body, strict=True)] or [()] * len(header)))
    row_names: int | RValue = len(body)
    # Both languages write row labels in a first column that has no name.
    if not header[0] and len(header) > 1:
        labels = columns.pop(0)
        row_names = row_names if all(map(str.isdigit, labels)) else strings(*labels)
    return data_frame([header[at] for at in columns], map(_column, columns.values()), row_names)


def _column(texts: tuple[str, ...]) -> RValue:
    if any(map(_PADDED.match, texts[:1000])):
        return strings(*(None if x in _MISSING else x for x in texts))
    with contextlib.suppress(ValueError):
        numbers = np.fromiter(map(float, texts), float)
        if not np.isnan(numbers).any():
            return RValue("double", numbers)
    present = set(texts).difference(_MISSING)
    if present and present <= _TRUTHS.keys():
        return from_python([bool(_TRUTHS[x]) if x in present else None for x in texts])
    try:
        return RValue("double", np.array([float(x) if x in present else NA_REAL for x in texts]))
    except ValueError:
        return strings(*(x if x in present else None for x in texts))
