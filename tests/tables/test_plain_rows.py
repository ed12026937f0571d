"""The short cuts for plain files give what the general way gives."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rparity.tables import _grid
from rparity.tables._numbers import to_numbers
from rparity.tables._problem import Problem

ODDITIES = ["", "\n", "\r", "\r\n", ",", ",\n", " ", "\t", '"', '"a\nb"', "\xa0", "\f", "x"]


def outcome(path):
    try:
        grid = _grid.read_grid(path)
    except Problem as problem:
        return str(problem)
    return vars(grid) | {"ragged": str(grid.ragged)}


@settings(max_examples=settings().max_examples * 5)
@given(
    row=st.sampled_from(["1\n", "1,0\n", "1,0\r\n", "1\t0,5\t2\n", "1,0,\n", ",1\n"]),
    rows=st.integers(19, 24),
    edits=st.lists(st.tuples(st.integers(0, 30), st.sampled_from(ODDITIES)), max_size=3),
)
@example(row="1,0\n", rows=24, edits=[(8, ",\n")])
@example(row="1,0\n", rows=24, edits=[(8, "\xa0,\n")])
@example(row="1,0\n", rows=24, edits=[(2, "9" * 200_000)])
@example(row="1,0\n", rows=24, edits=[(20, '"1\n",0\n')])
def test_rows_split_in_one_go(tmp_path_factory, row, rows, edits):
    text = row * rows
    for from_end, oddity in edits:
        text = text[: len(text) - from_end] + oddity + text[len(text) - from_end :]
    path = tmp_path_factory.getbasetemp() / "plain.csv"
    path.write_bytes(text.encode())
    quick = outcome(path)
    with mock.patch.object(_grid, "_plain_cells", return_value=[]):
        assert quick == outcome(path)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0", "9"], [0, 9]),
        (["", "10"], [np.nan, 10]),
        (["1", "\u0663"], [1, np.nan]),
        (["1", "-"], [1, np.nan]),
        ([], []),
    ],
)
def test_single_digits(cells, expected):
    np.testing.assert_array_equal(to_numbers(cells, "."), np.array(expected, float), strict=True)
