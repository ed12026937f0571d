"""R's numerics against live R, bit for bit."""

import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from live_r import assert_like_r, bits, call, in_r

from rparity import rlike
from rparity.errors import InputError

generators = st.integers(0, 2**32).map(np.random.default_rng)


def noise(shape):
    """Doubles with all their bits in use, since Hypothesis prefers ones that add up exactly."""
    sizes = st.sampled_from([1e-310, 1.0, 1e6, 1.7e308])
    return st.builds(lambda rng, n, size: rng.uniform(-1, 1, n) * size, generators, shape, sizes)


lengths = st.integers(0, 40)
integers = arrays(np.int32, lengths, elements=st.integers(-(10**7), 10**7))
vectors = noise(lengths) | arrays(float, lengths) | integers | arrays(bool, lengths)
table_shapes = st.tuples(st.integers(1, 12), st.just(3))
tables = noise(table_shapes) | arrays(float, table_shapes)
per_column = st.booleans() | noise(st.just(3))


def summaries(x, na_rm=False):
    names = ["sum", "mean", "var", "sd"]
    return [call("cumsum", x=x), *(call(name, x=x, **{"na.rm": na_rm}) for name in names)]


@given(vectors, st.booleans())
def test_summaries(x, na_rm):
    assert_like_r(summaries(x, na_rm))


@pytest.mark.parametrize("na_rm", [False, True])
@pytest.mark.parametrize(
    "x",
    [
        [],
        [-0.0, -0.0, 1.0, -1.0],
        [0.1, np.nan, 0.7, 0.2],
        [np.inf, -np.inf],
        [sys.float_info.max, 1e290],
        [sys.float_info.max] * 3,
    ],
)
def test_summaries_at_their_edges(x, na_rm):
    assert_like_r(summaries(np.array(x), na_rm))


def test_summaries_of_a_long_vector():
    assert_like_r(summaries(np.random.default_rng(1).normal(size=40_000)))


@given(noise(table_shapes))
def test_a_matrix_is_read_column_by_column(x):
    assert_like_r([call(name, x=x) for name in ("sum", "cumsum", "mean", "sd")])


@pytest.mark.parametrize(
    "x", [[10**9, None, -(10**9), 1], pd.Series([10**9, None, -(10**9), 1], dtype="Int64")]
)
def test_integers_stay_integers_beside_a_missing_value(x):
    whole = np.array([10**9, -(10**9), 1], dtype=np.int32)
    (as_integers, as_doubles), _ = in_r([call("mean", x=whole), call("mean", x=whole * 1.0)])
    assert bits(rlike.mean(x, na_rm=True)) == as_integers != as_doubles
    assert type(rlike.sum(x, na_rm=True)) is int
    assert np.isnan(rlike.sum(x))


@given(tables, per_column, per_column)
def test_scale(x, center, scale):
    assert_like_r([call("scale", x=x, center=center, scale=scale), call("scale", x=x[:, 0])])


def test_scale_takes_a_data_frame_with_gaps_and_leaves_it_alone():
    x = np.array([[0.1, 5], [np.nan, 7], [0.4, 8], [0.9, 1]])
    frame = pd.DataFrame(x.copy())
    assert [bits(rlike.scale(frame))] == in_r([call("scale", x=x)])[0]
    np.testing.assert_array_equal(frame, x)


@given(vectors, st.integers(-20, 20) | st.integers(-330, 330) | st.floats(allow_nan=False))
def test_round(x, digits):
    assert_like_r([call("round", x=x, digits=digits)])


def test_round_near_halves_and_at_the_limit_of_precision():
    rng = np.random.default_rng(1)
    x = np.append(rng.integers(-9999, 9999, 40) + 0.5, 10 ** rng.uniform(13, 16, 40))
    with np.errstate(over="ignore"):
        calls = [call("round", x=x * 10.0**-n, digits=n) for n in range(-308, 324, 3)]
    assert_like_r([*calls, call("round", x=np.arange(5, 10_000, 10) / 1000, digits=2)])


def test_round_gives_a_float_for_a_number():
    result = rlike.round(0.15, 1)
    assert type(result) is float
    assert [bits(result)] == in_r([call("round", x=0.15, digits=1)])[0]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: rlike.sum(["1", "2"]), r"x=\['1', '2'\]: pass a number"),
        (lambda: rlike.sum(None), "x=None"),
        (lambda: rlike.sum([[1], [2, 3]]), "pass a number"),
        (lambda: rlike.mean([1], na_rm="no"), "na_rm='no': pass True or False"),
        (lambda: rlike.var([[1, 2], [3, 4]]), "pass one column"),
        (lambda: rlike.scale([[1, 2], [3, 4]], center=[1]), "each of 2 columns"),
        (lambda: rlike.scale(np.ones((2, 2, 2))), "pass a vector or a table"),
        (lambda: rlike.round(1.5, [1, 2]), "digits=.*pass one number"),
    ],
)
def test_bad_arguments_are_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
