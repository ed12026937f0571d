import math
import statistics

import numpy as np
import pytest
from scipy import stats

from rparity import assert_parity
from rparity.errors import InputError, RparityError, RSetupError

X = [1.0, 2.0, 6.1]


def test_both_get_the_arguments_and_the_comparison_gets_its_options(r):
    def mean(x, na_rm=False):
        return statistics.fmean(v for v in x if v is not None or not na_rm)

    assert_parity(r.mean, mean, [*X, None], na_rm=True, tolerance=1e-12)
    assert_parity(r.sd, lambda x: np.std(x, ddof=1) * (1 + 1e-7), X, tolerance=1e-6)
    assert_parity(lambda x: r.t_test(x)["parameter"], lambda x: len(x) - 1, X)
    for wrong in (np.std, lambda x: None, lambda x: math.nan, lambda x: []):
        with pytest.raises(AssertionError):
            assert_parity(r.sd, wrong, X)


def test_rounding_noise_passes_and_options_can_name_the_parts_of_a_list(r):
    def port(a, b):
        return {"a": a * (1 + 1e-12), "b": b + 0.01}

    assert_parity(r.list, port, a=1.5, b=2.5, atol={"b": 0.1})
    assert_parity(r.list, port, a=1.5, b=2.5, ignore=["b"])
    for options in ({}, {"atol": {"a": 0.1}}, {"ignore": ["b"], "exact": True}):
        with pytest.raises(AssertionError):
            assert_parity(r.list, port, a=1.5, b=2.5, **options)


def test_a_handle_is_compared_as_the_model_that_it_is(r):
    y = [3.0, 9.5, 4.0, 8.0]
    assert_parity(r.t_test, lambda x, y: stats.ttest_ind(x, y, equal_var=False), X, y)
    with pytest.raises(AssertionError):
        assert_parity(r.t_test, stats.ttest_ind, X, y)


def test_two_functions_never_agree_by_their_code(r):
    with pytest.raises((AssertionError, RparityError)):
        assert_parity(r.ecdf, lambda x: r.ecdf(x[1:]), X)


def test_a_port_that_changes_its_argument_does_not_change_the_reference(r):
    def negate(x):
        x *= -1
        return x

    for reference in (r.identity, lambda x: x):
        with pytest.raises(AssertionError):
            assert_parity(reference, negate, np.array(X))


def test_failures_agree_only_on_both_sides_and_under_raises(r):
    assert_parity(r.log, math.log, "a", raises=TypeError)
    assert_parity(r.log, math.log, 1, raises=TypeError)
    for port, value, raises, message in [
        (math.log, "a", (), "raises=TypeError"),
        (math.log, "a", ValueError, "raises=TypeError"),
        (len, "a", TypeError, "The port returned 1"),
        (math.log, 0, ValueError, "R returned a result"),
    ]:
        with pytest.raises(AssertionError, match=message):
            assert_parity(r.log, port, value, raises=raises)


def test_a_missing_function_is_no_failure_to_agree_with(r, in_r):
    for reference in (r.logg, in_r("function(x) logg(x)"), in_r("function(x) notThere::f(x)")):
        with pytest.raises(RSetupError):
            assert_parity(reference, math.log, "a", raises=Exception)


def test_it_takes_functions_and_not_results(r):
    with pytest.raises(InputError, match="use assert_close"):
        assert_parity(r.sum(X), sum(X))
    with pytest.raises(InputError, match="raises="):
        assert_parity(r.sum, sum, X, raises=True)
