"""Values made by live R, against the ways in which Python holds them."""

import datetime
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rparity import RparityError, RScript, assert_same, compare

NAN = math.nan
MATRIX = "matrix(1:6, 2)"
FRAME = "data.frame(a = 1:2, b = c('x', NA))"
FACTOR = "factor(c('b', 'a'), levels = c('b', 'a'))"


@pytest.fixture
def in_r(write):
    return lambda code: RScript(write("value.R", f"x = identity({code})")).run()


SAME = [
    ("c(1, 2)", [1, 2]),
    ("1:2", np.array([1.0, 2.0])),
    ("5", [5]),
    ("c(1, NA)", [1, None]),
    ("c(1L, NA)", pd.array([1, None])),
    ("c(1, NA)", pd.Series([1, NAN])),
    ("c(NaN, Inf, -0)", [NAN, math.inf, 0]),
    ("c(TRUE, NA)", [True, None]),
    ("c('é', NA)", ["é", None]),
    ("NA_character_", None),
    ("NULL", None),
    ("integer(0)", []),
    ("list()", []),
    ("2^53", 2**53),
    ("c(a = 1, b = 2)", {"b": 2, "a": 1}),
    ("c(a = 1, b = 2)", pd.Series({"a": 1, "b": 2})),
    ("table(c('u', 'v', 'v'))", Counter("vvu")),
    ("table(c('u', 'v', 'v'))", pd.Series([*"vvu"]).value_counts()),
    (FACTOR, pd.Categorical(["b", "a"], ["b", "a"])),
    ("tapply(1:3, c('u', 'v', 'v'), sum)", pd.Series({"v": 5, "u": 1})),
    (FACTOR, ["b", "a"]),
    ("factor(c(0, 1))", [0, 1]),
    ("factor(c(0, 1))", pd.Categorical([0.0, 1.0])),
    (MATRIX, np.array([[1, 3, 5], [2, 4, 6]])),
    (MATRIX, [[1, 3, 5], [2, 4, 6.0]]),
    (MATRIX, pd.DataFrame([[1, 3, 5], [2, 4, 6]])),
    ("matrix(1:2)", [1, 2]),
    (FRAME, pd.DataFrame({"a": [1, 2], "b": ["x", None]})),
    (FRAME, {"a": [1, 2], "b": ["x", None]}),
    (FRAME, np.array([[1, "x"], [2, None]], object)),
    ("data.frame(`Ad 1` = 1:3)[2:3, , drop = FALSE]", pd.DataFrame({"Ad 1": [1, 2, 3]})[1:]),
    ("list(1, 'a', list(b = 2:3))", [1, "a", {"b": [2, 3]}]),
    ("list(1, 2)", [1, 2]),
    ("as.Date('2020-02-29')", datetime.date(2020, 2, 29)),
    ("as.Date('2020-02-29')", pd.Timestamp("2020-02-29")),
    ("as.difftime(2, units = 'hours')", datetime.timedelta(hours=2)),
]
DIFFERENT = [
    ("0.1 + 0.2", 0.3),
    ("c(1, 2)", [1, 2, 3]),
    ("c(1, 1)", 1),
    ("c(1, NA)", [1, NAN]),
    ("c(1, NaN)", [1, None]),
    ("c(1L, NA)", [1, -(2**31)]),
    ("c(1, NA)", [1, 0]),
    ("NA", NAN),
    ("NA", False),
    ("NA_character_", "NA"),
    ("TRUE", 1),
    ("1", "1"),
    ("NULL", []),
    ("integer(0)", None),
    ("integer(0)", [0]),
    ("NaN", None),
    ("2^53", 2**53 + 1),
    ("0.1", np.float32(0.1)),
    ("c(a = 1, b = 2)", {"a": 2, "b": 1}),
    ("c(a = 1, b = 2)", {"a": 1, "c": 2}),
    ("c(a = 1, b = 2)", pd.Series({"b": 1, "a": 2})),
    ("table(c('u', 'v', 'v'))", Counter("uuv")),
    (FACTOR, pd.Categorical(["b", "a"])),
    (FACTOR, pd.Categorical(["b", "a"], ["b", "a"], ordered=True)),
    (FACTOR, [1, 2]),
    ("factor(c(5, 7))", [1, 2]),
    (MATRIX, np.array([[1, 2, 3], [4, 5, 6]])),
    (MATRIX, np.array([[1, 2], [3, 4], [5, 6]])),
    (MATRIX, [1, 2, 3, 4, 5, 6]),
    ("matrix(1:2)", np.array([[1, 2]])),
    (
        "matrix(1:2, 1, dimnames = list('r', c('a', 'b')))",
        pd.DataFrame({"a": [1], "b": [2]}, ["s"]),
    ),
    (FRAME, pd.DataFrame({"a": [1, 2], "c": ["x", None]})),
    (FRAME, pd.DataFrame({"a": [1, 2]})),
    (FRAME, pd.DataFrame({"a": [1], "b": ["x"]})),
    (FRAME, {"a": [1, 2]}),
    ("list(1, list(b = 2))", [1, {"b": 3}]),
    ("list(1, 'a')", [1]),
    ("as.Date('2020-02-29')", 18321),
    ("as.Date('2020-02-29')", pd.Timestamp("2020-02-29 01:00")),
]


@pytest.mark.parametrize(
    ("code", "value", "verdict"),
    [*((*case, "same") for case in SAME), *((*case, "differs") for case in DIFFERENT)],
)
def test_r_against_python(in_r, code, value, verdict):
    result = compare(in_r(code), {"x": value}, variables=["x"])
    assert result.verdict == verdict
    if verdict == "differs":
        with pytest.raises(AssertionError, match="First difference: x"):
            assert_same(result)


R_VALUES = [
    *(
        "c(1, NA)",
        "c(1, NaN)",
        "c(1, 2)",
        "c(a = 1, b = 2)",
        "c(b = 1, a = 2)",
        "list(1, 2)",
        "NULL",
    ),
    *("NA", "matrix(c(1, 2))", "data.frame(a = c(1, 2))", "c('1', '2')", "factor(1:2)", "ts(1:2)"),
    *("factor(1:2, 2:1)", "as.Date('1970-01-02') + 0:1", "lm(dist ~ speed, cars)", "y ~ x"),
    *("lm(speed ~ dist, cars)", "data.frame(a = c(1, 2), row.names = c('p', 'q'))"),
]


def test_r_against_r_is_as_strict_as_identical(in_r):
    runs = [in_r(code) for code in R_VALUES]
    for left, first in enumerate(runs):
        same = [compare(first, other, variables=["x"]).verdict == "same" for other in runs]
        assert [code for code, found in zip(R_VALUES, same, strict=True) if found] == [
            R_VALUES[left]
        ]


@given(arrays(float, st.integers(1, 30), elements=st.floats(-1e300, 1e300)), st.data())
def test_one_bit_in_any_element_is_found(values, data):
    at = data.draw(st.integers(0, len(values) - 1))
    changed = values.copy()
    changed[at] = np.nextafter(changed[at], math.inf)
    assert compare(values, values.copy()).verdict == "same"
    assert compare(values, changed).differing.first_difference.position == at + 1


def test_a_near_miss_names_the_flag_that_accepts_it(in_r):
    r = in_r("0.1 + 0.2")
    with pytest.raises(AssertionError, match=r"(?s)1 ulp apart.*--tolerance x=1e-15"):
        assert_same(r, {"x": 0.3})
    assert assert_same(r, {"x": 0.3}, tolerance={"x": 1e-15}).verdict == "close"


@pytest.mark.parametrize(
    "python", [[1e9, 1.1e-9, 0], [1e9, 1e-9, 1e-300], [1e9, NAN, 0], [math.inf, 1e-9, 0]]
)
def test_a_tolerance_holds_for_each_element(python):
    assert compare([1e9, 1e-9, 0], python, tolerance=0.01).verdict == "differs"


@pytest.mark.parametrize("tolerance", [-1, 1, NAN, "small", {"other": 0.1}])
def test_a_useless_tolerance_is_refused(tolerance):
    with pytest.raises(RparityError, match="tolerance"):
        compare([1], [1], tolerance=tolerance)


def test_what_has_no_value_is_an_error(in_r):
    for r, python in [("new.env()", object()), ("1:2", {1, 2}), ("list(1, new.env())", [1, 2])]:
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
    assert hint in compare(r, python).hints[0]


@pytest.mark.parametrize(
    ("r", "python"),
    [(5, 6), (VALUES, VALUES**2), ([1, 1, 1, 2], [1, 1, 1, 3]), (VALUES, VALUES[:-1] + 1)],
)
def test_no_hint_without_proof(r, python):
    assert compare(r, python).hints == []
