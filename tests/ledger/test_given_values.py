"""What `compare` makes of a match: its messages, hints and errors."""

import math
from dataclasses import dataclass

import numpy as np
import pytest

from rparity import RparityError, RScript, assert_same, compare
from rparity.report.view import hints

NAN = math.nan


@pytest.fixture
def in_r(write):
    return lambda code: RScript(write("value.R", f"x = identity({code})")).run()


def test_a_near_miss_names_the_flag_that_accepts_it(in_r):
    r = in_r("0.1 + 0.2")
    with pytest.raises(AssertionError, match=r"(?s)1 ulp apart.*--tolerance x=1e-15"):
        assert_same(r, {"x": 0.3})
    assert assert_same(r, {"x": 0.3}, tolerance={"x": 1e-15}).verdict == "close"


@pytest.mark.parametrize("tolerance", [-1, 1, NAN, "small", {"other": 0.1}])
def test_a_useless_tolerance_is_refused(tolerance):
    with pytest.raises(RparityError, match="tolerance"):
        compare([1], [1], tolerance=tolerance)


def test_what_has_no_value_is_an_error(in_r):
    for r, python in [("new.env()", object()), ("1:2", {(1, 2)}), ("list(1, new.env())", [1, 2])]:
        with pytest.raises(RparityError, match="Cannot compare"):
            compare(in_r(r), {"x": python}, variables=["x"])


def test_given_values_must_each_find_their_variable(write):
    r = RScript(write("a.R", "n = 3\ntotal = sum(1:n)\nhalf = mean(1:n) / 4")).run()

    @dataclass
    class Result:
        total: int

    assert assert_same(r, Result(6)).left_out == ["half (0.5)"]
    assert not compare(r, Result(7))
    for python in ({}, {"n": 3}, {"total": 6, "hlaf": "x"}, 6, [6]):
        with pytest.raises(RparityError):
            compare(r, python)


VALUES = np.array([3.0, 1.0, 4.0, 1.5, 9.25, 2.6])


@pytest.mark.parametrize(
    ("r", "python", "hint"),
    [
        (VALUES, VALUES[:-1], "one short"),
        (VALUES, VALUES[1:], "lacks the start"),
        (VALUES, np.append(0, VALUES[:-1]), "shifted 1 later"),
        (VALUES, VALUES + 2, "plus 2"),
        (VALUES, VALUES * 3, "times 3"),
        (VALUES / VALUES.std(ddof=1), VALUES / VALUES.std(), "sqrt(6/5)"),
        (VALUES.reshape(2, 3), VALUES.reshape(2, 3).T, "transpose"),
        (VALUES, np.sort(VALUES), "another order"),
        (VALUES, VALUES.astype(np.float32), "float32"),
    ],
)
def test_hints(r, python, hint):
    assert hint in hints(compare(r, python))[0]


@pytest.mark.parametrize(
    ("r", "python"),
    [(5, 6), (VALUES, VALUES**2), ([1, 1, 1, 2], [1, 1, 1, 3]), (VALUES, VALUES[:-1] + 1)],
)
def test_no_hint_without_proof(r, python):
    assert hints(compare(r, python)) == []
