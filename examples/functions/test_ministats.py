import ministats
from hypothesis import given
from hypothesis import strategies as st

from rparity import R, assert_parity
from rparity.strategies import matrices, vectors

r = R(packages=["MASS"])


@given(vectors(na=True, empty=True), st.booleans())
def test_mad(x, na_rm):
    assert_parity(r.mad, ministats.mad, x, na_rm=na_rm)


@given(vectors(min_value=0, max_value=1, na=True))
def test_false_discovery_rates(p):
    assert_parity(lambda p: r.p_adjust(p, "BH"), ministats.false_discovery_rates, p)


@given(vectors(dtype=int), vectors(dtype=int))
def test_welch(x, y):
    def p_value(x, y):
        return r.t_test(x, y)["p.value"]

    assert_parity(p_value, ministats.welch_p_value, x, y, raises=ValueError)


@given(vectors())
def test_huber(y):
    assert_parity(r.huber, ministats.huber, y, raises=ValueError, atol=1e-3)  # R stops early.


@given(matrices(dtype=int, min_value=-9, max_value=9))
def test_ginv(x):
    assert_parity(r.ginv, ministats.ginv, x, atol=1e-9)
