"""Wrong ports fail within Hypothesis's usual 100 examples, and right ones pass."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, find, given, seed, settings

from rparity import R, assert_parity
from rparity.strategies import data_frames, matrices, vectors

r = R()

pytestmark = pytest.mark.filterwarnings("ignore")  # both sides warn about these inputs


def ranks(x, **options):
    return pd.Series(x).rank(**options).to_numpy()


def counts(g):
    return pd.Series(g).value_counts(sort=False).to_numpy()


def scaled(x):
    return (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)


def duplicates(table):
    return table.duplicated().to_numpy()


def mad(x):
    return 1.4826 * np.median(abs(x - np.median(x)))


def r_counts(g):
    return r.unname(r.c(r.table(g)))


def r_scaled(x):
    return r.matrix(r.scale(x), len(x))


FACTORS = vectors(dtype="category", unused_levels=True)

# What the port gets wrong: the strategy, R's function, a right port and the wrong one.
PORTS = {
    "ties": (vectors(), r.rank, ranks, lambda x: ranks(x, method="first")),
    "zeros": (vectors(), r.sign, np.sign, lambda x: np.where(x < 0, -1.0, 1.0)),
    "one element": (
        vectors(),
        r.sd,
        lambda x: x.std(ddof=1),
        lambda x: np.nan_to_num(x.std(ddof=1)),
    ),
    "no element": (vectors(empty=True), r.sum, np.sum, lambda x: x.cumsum()[-1]),
    "NA": (vectors(na=True), r.mad, mad, lambda x: mad(x[~np.isnan(x)])),
    "all NA": (
        vectors(na=True, single=False),
        lambda x: r.sum(x, na_rm=True),
        np.nansum,
        lambda x: pd.Series(x).sum(min_count=1),
    ),
    "NaN": (vectors(nan=True), r.max, np.max, lambda x: max(x.tolist())),
    "both infinities": (
        vectors(inf=True),
        r.mean,
        np.mean,
        lambda x: x.max() if np.inf in x else x.mean(),
    ),
    "float32": (vectors(), r.mean, np.mean, lambda x: float(x.astype(np.float32).mean())),
    "halves": (vectors(), r.round, np.round, lambda x: np.floor(x + 0.5)),
    "unused levels": (FACTORS, r_counts, counts, lambda g: counts(g.remove_unused_categories())),
    "order of levels": (
        FACTORS,
        r_counts,
        counts,
        lambda g: counts(g.set_categories(sorted(g.categories))),
    ),
    "constant column": (matrices(min_rows=3), r_scaled, scaled, lambda x: np.nan_to_num(scaled(x))),
    "repeated row": (data_frames(), r.duplicated, duplicates, lambda x: np.zeros(len(x), bool)),
}


def hold(strategy, reference, port, number, examples=100):
    @seed(number)
    @settings(max_examples=examples, phases=[Phase.generate])
    @given(strategy)
    def check(x):
        assert_parity(reference, port, x)

    check()


@pytest.mark.parametrize("fault", PORTS)
def test_the_wrong_port_fails_and_the_right_one_passes(fault):
    strategy, reference, right, wrong = PORTS[fault]
    hold(strategy, reference, right, 0, examples=30)
    for number in range(3):
        with pytest.raises(AssertionError):
            hold(strategy, reference, wrong, number)


@pytest.mark.parametrize(
    ("name", "port"), [("sum", sum), ("var", lambda x: x.var(ddof=1)), ("prod", np.prod)]
)
def test_the_usual_values_neither_cancel_nor_overflow(name, port):
    hold(vectors(), r[name], port, 0, examples=50)


@pytest.mark.parametrize(
    ("strategy", "fails", "smallest"),
    [
        (vectors(), lambda x: len(set(x)) < len(x), [0, 0]),
        (vectors(na=True), lambda x: np.isnan(x).any(), [np.nan]),
        (matrices(), lambda x: x.shape[1] > 1 and x.any(), [[0, 1]]),
    ],
)
def test_failures_shrink(strategy, fails, smallest):
    np.testing.assert_array_equal(find(strategy, fails), smallest)
