"""Each allowance accepts what it is for, and a planted difference just past it is found."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.diff import Note, Rules, layout, match
from rparity.values import from_python
from rparity.values.model import Leeway

NAN = math.nan
NOISE = Rules(noise=True)
SIGN, RENAMING = Leeway(up_to="sign"), Leeway(up_to="renaming")
LOADINGS = "matrix(c(0.6, 0.8, -0.8, 0.6), 2)"
FIBONACCI = "{ f = c(0, 1); for (i in 1:100) f = c(f[2], sum(f)); f[1] }"

# R's code, the port's leeway, a value that is close, and one that differs.
CASES = [
    ("0.1 + 0.2", None, 0.3, 0.3 + 1e-9),
    ("1e-15", None, 1.0000000001e-15, 2e-15),
    ("c(1, 1e-17)", None, [1, 0], [1, 1e-12]),
    ("c(Inf, 0.5, 1e-17)", None, [math.inf, 0.5, 0], [math.inf, 0.5, 1e-9]),
    ("list(1e3, 1e-15)", None, [1e3 + 1e-9, 1e-15], [1e3, 2e-15]),
    ("list(t = 1e3, p = 1e-15)", None, {"t": 1e3 + 1e-9, "p": 1e-15}, {"t": 1e3, "p": 2e-15}),
    ("cbind(c(1e6, 1e-9), 1e-9)", None, [[1e6, 1e-9], [0, 1e-9]], [[1e6, 1e-9], [1e-9, 0]]),
    ("c(1e12, 0.1 + 0.2)", None, [1e12, 0.3], [1e12 + 1, 0.3]),
    ("exp(50)", None, math.exp(50) * (1 + 1e-15), math.exp(50) * (1 + 1e-8)),
    ("factorial(100)", None, math.factorial(100), math.factorial(100) + 10**147),
    (FIBONACCI, None, 354224848179261915075, 354224848189261915075),
    ("c(1.5, NA)", None, [1.5, NAN], [NAN, NAN]),
    ("NA", None, NAN, 0.0),
    ("c('a', NA)", None, ["a", NAN], [NAN, NAN]),
    ("pi", Leeway(decimals=2), 3.14, 3.15),
    ("pi", Leeway(decimals=2), 3.1449, 3.1451),
    ("round(0.1249, 3)", Leeway(decimals=2), 0.12, 0.11),
    ("1234.5", Leeway(decimals=-2), 1200, 1300),
    ("c(0.31, 7)", Leeway(decimals=-1), [0, 7], [0, 10]),
    ("0.996", Leeway(significant=2), 1.0, 0.98),
    ("c(0.96, 1.234e-20)", Leeway(significant=2), [0.96, 1.2e-20], [1.0, 1.2e-20]),
    ("2.5", Leeway(relative=1e-4), 2.5002, 2.5003),
    ("0", Leeway(absolute=1e-4), 0.00009, 0.00011),
    (LOADINGS, SIGN, [[-0.6, -0.8], [-0.8, 0.6]], [[-0.6, 0.8], [0.8, 0.6]]),
    (
        LOADINGS,
        SIGN,
        pd.DataFrame([[0.6, 0.8], [0.8, -0.6]]),
        pd.DataFrame([[0.6, 0.8], [0.8, 0.6]]),
    ),
    ("list(0.6, 0.8)", SIGN, [-0.6, -0.8], [-0.6, 0.8]),
    ("c(1, 1, 2, 3)", RENAMING, [2, 2, 0, 1], [2, 2, 0, 0]),
    ("c(1, 1, 2, 2)", RENAMING, ["b", "b", "a", "a"], ["b", "c", "a", "a"]),
    ("factor(c(1, 1, 2, NA))", RENAMING, [1, 1, 0, None], [1, 1, 0, 2]),
    ("cut(1:2, 0:2, c('a', 'b'))", None, pd.cut([1, 2], [0, 1, 2], labels=["a", "b"]), ["b", "a"]),
]
R_CODE = [case[0] for case in CASES] + ["c(1, NA)", "c(1, NaN)", "2^53", "Sys.time()"]


def port(value, leeway=None):
    return replace(from_python(value), leeway=leeway)


@pytest.mark.parametrize(("code", "leeway", "near", "far"), CASES)
def test_an_allowance_and_its_limit(in_r, code, leeway, near, far):
    found = match(in_r(code), port(near, leeway), NOISE)
    assert (found.verdict, found.difference) == ("close", None)
    assert math.isfinite(found.gap)
    assert match(in_r(code), port(far, leeway), NOISE).verdict == "differs"
    assert match(in_r(code), port(near, leeway)).verdict == "differs"


def test_what_stays_exact(in_r):
    now = in_r("Sys.time()")
    assert match(now, replace(now, data=now.data + 1e-3), NOISE).verdict == "differs"
    assert match(in_r("2^53"), port(2**53 + 1), NOISE).verdict == "differs"
    assert match(in_r("c(1, NaN)"), port([1, None]), NOISE).verdict == "differs"
    two_r_values = in_r("c(1, NA)"), in_r("c(1, NaN)")
    assert match(*two_r_values, Rules(noise=True, across=False)).verdict == "differs"


@pytest.mark.parametrize(("r", "other"), [(3, 7), ([1, 2, 3], [7, 9, 8]), ([0.5, 0.5], [1.5, 1.5])])
def test_renaming_needs_labels_that_repeat(r, other):
    assert match(port(r), port(other, RENAMING), NOISE).verdict == "differs"


def test_r_may_have_the_leeway():
    assert match(port(3.14, Leeway(decimals=2)), port(math.pi), NOISE).notes == (Note.ROUNDED,)
    found = match(port(2.5, Leeway(relative=1e-4)), port(2.5001), NOISE)
    assert (found.verdict, found.tolerance) == ("close", 1e-4)


def test_the_first_real_difference_is_reported_and_noise_is_not_counted():
    found = match(port([0.1, 0.2, 0.4, 0.8]), port([0.1 + 1e-16, 0.2, 0.5, 0.8 + 1e-16]), NOISE)
    assert (found.difference.position, found.difference.count) == (3, 1)
    assert found.gap == pytest.approx(0.25)
    assert match(port([2.0, 0.0]), port([2.0, 1e-16]), NOISE).gap == 5e-17


def test_each_part_keeps_its_own_leeway():
    r, shown = port([3.14159, 2.71828]), port([3.14, "x"])
    shown.data[0].leeway, shown.data[1] = Leeway(decimals=2), port(2.7, Leeway(decimals=1))
    assert match(r, shown, NOISE).verdict == "close"
    shown.data[1].leeway = Leeway(decimals=2)
    assert match(r, shown, NOISE).verdict == "differs"
    for value in (np.eye(2), pd.DataFrame(np.eye(2)), [[1, 2], [3, 4]], [[1, 2]] * 99):
        whole = from_python(value)
        whole.leeway = SIGN
        parts = [*layout.columns(whole), *layout.items(whole), layout.stacked(whole)]
        assert {part.leeway for part in parts} == {SIGN}


@pytest.mark.parametrize(
    "other", [[1e9, 1.1e-9, 0], [1e9, 1e-9, 1e-300], [1e9, NAN, 0], [math.inf, 1e-9, 0]]
)
def test_a_tolerance_holds_for_each_element(other):
    assert match(port([1e9, 1e-9, 0]), port(other), Rules(relative=0.01)).verdict == "differs"


def test_the_users_tolerances_cover_whole_numbers_too():
    assert match(port(100), port(101), Rules(relative=0.011)).verdict == "close"
    assert match(port([0, 5]), port([1, 5]), Rules(absolute=1)).verdict == "close"
    assert match(port([0, 5]), port([2, 5]), Rules(absolute=1)).verdict == "differs"


@given(
    st.floats(-1e6, 1e6),
    st.sampled_from([0, 1e-12, 1e-7, 1e-4, 0.004, 0.05, 0.6, -2]),
    st.sampled_from([None, SIGN, Leeway(2), Leeway(-1), Leeway(None, 1), Leeway(relative=0.01)]),
)
def test_a_scalar_is_judged_as_a_vector_of_one(x, change, leeway):
    other = port(x * (1 + change), leeway)
    named = port(pd.Series([x], ["a"]))
    assert match(port(x), other, NOISE).verdict == match(named, other, NOISE).verdict
