"""Each keyword of the strategies keeps its promise, and R gets what was meant."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rparity import R
from rparity.errors import InputError
from rparity.strategies import NA, data_frames, matrices, vectors

r = R()

# With the health checks that a user's test would have.
as_a_user = settings(max_examples=40, suppress_health_check=[])


def is_varied(x):
    return len(set(x[np.isfinite(x)])) > 1


def is_distinct(x):
    return pd.Series(x).dropna().is_unique


PROMISES = [
    ({}, lambda x: 1 <= len(x) <= 20 and x.dtype == float and (abs(x) <= 100).all()),
    ({"ties": False, "inf": True, "na": True}, is_distinct),
    ({"ties": False, "min_size": 3000}, is_distinct),
    ({"ties": False, "dtype": int, "min_value": 0, "max_value": 3}, is_distinct),
    ({"ties": False, "dtype": "category"}, is_distinct),
    ({"ties": False, "elements": st.floats(0, 1)}, is_distinct),
    ({"zeros": False}, np.all),
    ({"zeros": False, "min_value": 0, "max_value": 1e-3}, lambda x: 0 < min(x) <= max(x) <= 1e-3),
    ({"zeros": False, "dtype": int, "min_value": -1, "max_value": 0}, lambda x: set(x) == {-1}),
    ({"zeros": False, "elements": st.integers(0, 3)}, np.all),
    ({"constant": False, "na": True, "nan": True, "inf": True}, is_varied),
    ({"constant": False, "dtype": bool}, is_varied),
    ({"constant": False, "min_size": 500}, is_varied),
    ({"single": False, "empty": True}, lambda x: len(x) != 1),
    ({"min_size": 3, "max_size": 4}, lambda x: len(x) in (3, 4)),
    ({"min_size": 0, "max_size": 0}, lambda x: len(x) == 0),
    ({"min_value": 0, "inf": True}, lambda x: min(x) >= 0),
    ({"min_value": 0.1, "max_value": 0.1}, lambda x: set(x) == {0.1}),
    ({"min_value": -1e308, "max_value": 1e308}, lambda x: np.isfinite(x).all()),
    ({"min_value": 0, "max_value": 0}, lambda x: set(x) == {0}),
    ({"max_value": -500}, lambda x: max(x) <= -500),
    ({"dtype": "category", "na": True}, lambda x: set(x.categories) == set(x.dropna())),
]


@pytest.mark.parametrize(("options", "holds"), PROMISES, ids=[str(x) for x, _ in PROMISES])
def test_promises(options, holds):
    @as_a_user
    @given(vectors(**options))
    def check(x):
        assert holds(x)

    check()


@as_a_user
@given(matrices(min_rows=2, max_rows=300, min_columns=2, max_columns=3, constant=False, na=True))
def test_a_matrix_is_made_of_such_vectors(x):
    assert 2 <= x.shape[0] <= 300 and x.shape[1] in (2, 3)
    assert all(map(is_varied, x.T))


@as_a_user
@given(data_frames({"x": float, "n": {"dtype": int, "na": False}, "s": str}, na=True, min_value=5))
def test_a_column_takes_its_own_keywords_and_the_shared_ones_that_suit_it(table):
    assert list(table) == ["x", "n", "s"]
    assert table.n.dtype == np.int64
    assert not (table[["x", "n"]] < 5).any(axis=None)


@pytest.mark.parametrize("shape", [vectors, matrices, lambda **x: data_frames(["x", "y"], **x)])
@pytest.mark.parametrize("kind", ["na", "nan"])
def test_r_tells_na_from_nan(shape, kind):
    @settings(max_examples=20)
    @given(shape(**{kind: True}))
    def check(x):
        missing = np.isnan(np.asarray(x)).sum()
        assert r.sum(r["is.na"](x)) == missing
        assert r.sum(r["is.nan"](r["as.matrix"](x))) == (missing if kind == "nan" else 0)

    check()


def test_an_example_can_be_typed_in():
    assert r["is.nan"](np.array([NA, np.nan, 1])).tolist() == [False, True, False]


TYPES = {"x": float, "n": int, "b": bool, "s": str, "g": "category"}


@settings(max_examples=40)
@given(data_frames(TYPES, na=True, empty=True, unused_levels=True))
def test_r_gets_each_type_with_its_gaps_and_levels(table):
    integer = "numeric" if table.n.hasnans else "integer"
    assert r.sapply(table, "class").tolist() == [
        "numeric",
        integer,
        "logical",
        "character",
        "factor",
    ]
    assert r.colSums(r["is.na"](table)).tolist() == table.isna().sum().tolist()
    assert r.nlevels(table.g) == len(table.g.cat.categories)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: vectors(na=1), "na=1 must be True or False"),
        (lambda: vectors(empty="no"), "empty='no' must be True or False"),
        (lambda: vectors(allow_nan=True), "`allow_nan=` is not an option.* nan,"),
        (lambda: vectors(dtype="factor"), 'or "category"'),
        (lambda: vectors(dtype=int, nan=True), "`nan=` is for dtype=float, not int"),
        (lambda: vectors(unused_levels=True), "is for dtype='category', not float"),
        (lambda: vectors(min_size=-1), "min_size=-1"),
        (lambda: vectors(min_size=3, max_size=2), "max_size=2"),
        (lambda: vectors(max_size=1, constant=False), "at least 2 .* at most 1"),
        (lambda: vectors(dtype=bool, ties=False, min_size=3), "at least 3 .* at most 2"),
        (lambda: vectors(min_value=2, max_value=1), "No value lies from"),
        (lambda: vectors(min_value=0, max_value=0, zeros=False), "other than 0"),
        (lambda: vectors(max_value=np.inf), "`inf=True`"),
        (lambda: vectors(dtype=int, max_value=2**31), "R's integers end"),
        (lambda: vectors(elements=[1, 2]), "Hypothesis strategy"),
        (lambda: vectors(elements=st.floats(), min_value=0), "not both"),
        (lambda: matrices(dtype="category"), "Use `data_frames`"),
        (lambda: matrices(min_columns=0), "min_columns=0"),
        (lambda: data_frames("xy"), "each name once"),
        (lambda: data_frames(["x", "x"]), "each name once"),
        (lambda: data_frames({"x": vectors()}), "must be float, int"),
        (lambda: data_frames({"s": str}, nan="yes"), "nan='yes'"),
    ],
)
def test_bad_options_are_refused_at_the_door(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
