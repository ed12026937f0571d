"""Values made by live R, against the ways in which Python holds them. No noise is allowed."""

import datetime
import math
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rparity.diff import Note, Rules, Uncomparable, match
from rparity.report.notes import NOTES
from rparity.values import from_python

NAN = math.nan
MATRIX = "matrix(1:6, 2)"
FRAME = "data.frame(a = 1:2, b = c('x', NA))"
FACTOR = "factor(c('b', 'a'), levels = c('b', 'a'))"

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
    ("c(a = 1, b = 2)", pd.Series({"b": 2, "a": 1})),
    ("c(Mean.x = 1, SD = 2)", {"sd": 2, "mean_x": 1}),
    ("c(7, 8, 9)", {2: 9, 0: 7, 1: 8}),
    ("list(p.value = 0.5, n = 2)", {"n": 2, "p_value": 0.5}),
    ("list(1:2, 3:4)", np.array([[1, 2], [3, 4]])),
    ("as.list(1:100)", list(range(1, 101))),
    ("lapply(1:100, function(i) c(i, -i))", [(i, -i) for i in range(1, 101)]),
    ("setNames(as.list(1:100), paste0('k', 1:100))", {f"k{i}": i for i in range(100, 0, -1)}),
    ("as.list(paste(1:100))", [str(i) for i in range(1, 101)]),
    ("factor(c(TRUE, FALSE))", [True, False]),
    ("c(3, 1, 2)", {1, 2, 3}),
    ("c('b', 'a')", frozenset("ab")),
    ("c('b', 'a')", {"b": 1, "a": 2}.keys()),
    ("1:2", {"b": 1, "a": 2}.values()),
    ("2.5", np.array(2.5)),
    ("c('a', 'b')", pd.Index(["a", "b"])),
    (MATRIX, np.array([[1, 3, 5], [2, 4, 6]]).view(np.matrix)),
    ("c(1 / 3, 0.1)", [Fraction(1, 3), Decimal("0.1")]),
    ("2^70", 2**70),
    ("bit64::as.integer64(c('9007199254740993', NA))", [2**53 + 1, None]),
    ("data.frame(id = bit64::as.integer64(5))", pd.DataFrame({"id": [5]})),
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
    ("c(a = 1, b = 2)", {"a": 1, "b": 2, "c": 3}),
    ("c(a = 1, a = 2, b = 3)", pd.Series([3, 1, 2], ["b", "a", "a"])),
    ("c(The = 1)", Counter(["the"])),
    ("c(x1.5 = 1)", {"x15": 1}),
    ("table(c('u', 'v', 'v'))", Counter("VVU")),
    ("as.list(1:100)", [*range(1, 100), 0]),
    ("lapply(1:100, function(i) c(i, -i))", [(i, -i - (i == 70)) for i in range(1, 101)]),
    ("setNames(as.list(1:100), paste0('k', 1:100))", {f"k{101 - i}": i for i in range(1, 101)}),
    ("as.list(paste(1:100))", list(range(1, 101))),
    ("factor(c(TRUE, FALSE))", [1, 0]),
    ("c(3, 1, 2)", {1, 2, 4}),
    ("c(1, 1, 2)", {1, 2}),
    ("2^70", 2**70 + 1),
    ("1 / 3", Fraction(1, 4)),
    ("bit64::as.integer64('9007199254740993')", 2**53),
    ("bit64::as.integer64('9007199254740993')", 2.0**53),
]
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


R_CODE = [code for code, _ in SAME + DIFFERENT] + R_VALUES + ["list(1, new.env())"]


@pytest.mark.parametrize(
    ("code", "value", "verdict"),
    [*((*case, "same") for case in SAME), *((*case, "differs") for case in DIFFERENT)],
)
def test_r_against_python(in_r, code, value, verdict):
    found = match(in_r(code), from_python(value))
    assert found.verdict == verdict
    assert (found.difference is None) == (verdict == "same")


def test_r_against_r_is_as_strict_as_identical(in_r):
    for left, right in product(R_VALUES, repeat=2):
        found = match(in_r(left), in_r(right), Rules(across=False))
        assert (found.verdict == "same") == (left == right), (left, right)


@given(arrays(float, st.integers(1, 30), elements=st.floats(-1e300, 1e300)), st.data())
def test_one_bit_in_any_element_is_found(values, data):
    at = data.draw(st.integers(0, len(values) - 1))
    changed = values.copy()
    changed[at] = np.nextafter(changed[at], math.inf)
    assert match(from_python(values), from_python(values.copy())).verdict == "same"
    assert match(from_python(values), from_python(changed)).difference.position == at + 1


@pytest.mark.parametrize(
    ("code", "value", "path"),
    [
        (MATRIX, [[1, 3, 5], [2, 0, 6]], "[2, 2]"),
        (MATRIX, pd.DataFrame([[1, 3, 5], [2, 0, 6]]), "[, 2][2]"),
        (FRAME, {"b": ["x", None], "a": [1, 0]}, "$a[2]"),
        ("list(1, list(b = 2))", [1, {"b": 3}], "[[2]]$b"),
        (
            "lapply(1:100, function(i) c(i, -i))",
            [(i, -min(i, 69)) for i in range(1, 101)],
            "[[70]][2]",
        ),
    ],
)
def test_the_path_to_a_difference_can_be_pasted_into_r(in_r, code, value, path):
    assert match(in_r(code), from_python(value)).difference.path == path


def test_a_set_cannot_stand_for_what_r_sorted(in_r):
    assert match(in_r("1:2"), from_python({1, 2}), Rules(ordered=True)).verdict == "differs"


def test_integers_beyond_a_double_stay_exact_between_python_values():
    first, second = from_python([1, 10**30 + 1]), from_python([1, 10**30 + 2])
    assert match(first, first).verdict == "same"
    assert match(first, second, Rules(noise=True)).difference.python == 10**30 + 2


def test_what_has_no_value_is_uncomparable(in_r):
    with pytest.raises(Uncomparable, match="an R environment"):
        match(in_r("list(1, new.env())"), from_python([1, 2]))
    with pytest.raises(Uncomparable, match="beyond the limit"):
        match(in_r("1:2"), from_python({"a": range(10**30)}))


def test_every_note_has_its_wording():
    assert set(NOTES) == set(Note)
