"""Vectors, matrices and arrays: their shapes, the keys along each axis, and then their elements."""

import numpy as np

from rparity.diff import cells, keys, layout, vectors
from rparity.diff.keys import Keys
from rparity.diff.model import Note
from rparity.diff.walk import Walk
from rparity.values import RValue


def compare(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    vectors.compare(walk, r, lined_up(walk, r, port, path), path)


def lined_up(walk: Walk, r: RValue, port: RValue, path: str) -> RValue:
    """The port's value with its elements in R's order."""
    if not (r.attributes or port.attributes):
        return port
    ranks = len(r.shape), len(port.shape)
    if r.shape != port.shape and max(ranks) > 1:
        if min(ranks) > 1 or layout.squeezed(r.shape) != layout.squeezed(port.shape):
            walk.wrong_shape(path, r, port)
        walk.allow(Note.MATRIX, path, r, port)
    if min(ranks) == 1:
        order = _order_along(walk, r, port, path)
        return port if order is None else layout.part(port, order)
    orders = [keys.line_up(walk, keys.of(r, x), keys.of(port, x), path) for x in range(ranks[0])]
    if not any(orders):
        return port
    grid = np.ix_(*(order or range(size) for order, size in zip(orders, r.shape, strict=True)))
    return layout.part(port, np.ravel_multi_index(grid, r.shape, order="F").ravel("F"))


def _order_along(walk: Walk, r: RValue, port: RValue, path: str) -> list[int] | None:
    left, right = (keys.of(x, x.shape.index(max(x.shape))) for x in (r, port))
    # An index that runs from 0 is no index, unless R's keys are just those numbers.
    if right is None and "series" in port.marks and left and left.are_data and left.are_a_range:
        right = Keys((RValue("integer", np.arange(len(port))),)) or None
    order = keys.line_up(walk, left, right, path)
    if left is None and right and "dict" in port.marks and not walk.rules.ordered:
        # A dict with numbers for keys stands for a vector with those positions.
        numbers = cells.parse_numbers(right.labels)
        return np.argsort(numbers).tolist() if numbers else None
    return order
