"""Values that Python holds in a form of its own: sparse, as a set, in a matrix, or by date."""

import re

import numpy as np

from rparity.diff import cells, keys, layout, spelling
from rparity.diff.model import Note
from rparity.diff.walk import Walk
from rparity.values import RValue
from rparity.values.model import SPARSE, Array

Pair = tuple[RValue, RValue] | None
_PERIOD = re.compile(r"(\d{4})(?:-(\d\d)(?:-\d\d)?|Q([1-4]))").fullmatch


def sparse(walk: Walk, r: RValue, port: RValue, path: str) -> Pair:
    """Large sparse matrices, as the cells that either side stores."""
    if not (r.inherits(SPARSE) or port.inherits(SPARSE)):
        return None
    left, right = _stored(r), _stored(port)
    if left is None or right is None or left[0] != right[0]:
        walk.wrong_type(path, r, port)
    places = np.union1d(left[1], right[1])
    vectors = []
    for whole, (_, at, values) in ((r, left), (port, right)):
        data = np.zeros(len(places), values.data.dtype)
        data[np.searchsorted(places, at)] = values.data
        vectors.append(RValue(values.kind, data, leeway=whole.leeway))
    return vectors[0], vectors[1]


def _stored(matrix: RValue) -> tuple[tuple[int, ...], Array, RValue] | None:
    if matrix.inherits(SPARSE):
        parts = matrix.fields()
        return tuple(parts["dim"].data.tolist()), parts["at"].data, parts["x"]
    if matrix.kind not in ("logical", "integer", "double"):
        return None
    places = np.flatnonzero(matrix.data)
    return matrix.shape, places, layout.part(matrix, places)


def members(walk: Walk, r: RValue, port: RValue, path: str) -> Pair:
    """A set has no order, so it takes R's, unless R's script sorted its own."""
    if "set" not in port.marks or len(port) < 2:
        return None
    vector = layout.stacked(r)
    if walk.rules.ordered or vector.kind == "list" or len(vector.shape) > 1:
        walk.wrong_type(path, r, port)
    walk.note(Note.SET)
    if len(vector) != len(port):
        walk.wrong_length(path, len(vector), len(port))
    as_numbers = cells.family(vector) == cells.family(port) == "number"
    left, right = (np.argsort(_sortable(x, as_numbers), kind="stable") for x in (vector, port))
    return vector, layout.part(port, right[np.argsort(left)])


def _sortable(vector: RValue, as_numbers: bool) -> Array:
    return cells.numbers(vector) if as_numbers else np.array(spelling.labels_of(vector), object)


def correlation(walk: Walk, r: RValue, port: RValue, path: str) -> Pair:
    """For two variables R gives one figure, and numpy and pandas the whole matrix."""
    if len(r) != 1 or r.kind != "double" or (figure := layout.off_diagonal(port)) is None:
        return None
    walk.note(Note.OFF_DIAGONAL)
    return r, figure


def times(walk: Walk, r: RValue, port: RValue, path: str) -> Pair:
    """A yearly, quarterly or monthly `ts` must cover the dates in the port's index."""
    if not r.inherits("ts") or (index := keys.of(port)) is None or len(index) != r.shape[0]:
        return None
    start, _, frequency = r.texts("tsp") or (1, 1, 1)
    dates = [_PERIOD(label) for label in index.labels]
    if frequency not in (1, 4, 12) or start < 1000 or not all(dates):
        return None
    months = [12 * int(x[1]) + int(x[2] or 3 * int(x[3])) - 1 for x in dates if x]
    first = round(start * frequency)
    for at, month in enumerate(months):
        if month * frequency // 12 != first + at:
            year, period = divmod(first + at, int(frequency))
            keys.wrong_keys(walk, [f"c({year}, {period + 1})"], [index.labels[at]], [], path)
    return None
