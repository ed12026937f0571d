"""RRandom against live R, bit for bit, final state included."""

import math

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from live_r import (
    assert_like_r,
    bits,
    call,
    calls_of,
    in_r,
    rare_words,
    recycled,
    sample_kinds,
    seeds,
    state_that_outputs,
)

from rparity import RRandom
from rparity.rlike.kernels import beta_rand, unif_index, unif_rand

both_kinds = pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])

SHAPES = [0.0, 5e-324, 1e-300, 1e-3, 0.5, 1.0, 1 + 2**-52, 2.0, 37.5, 1e15, 1e200, 1.7e308]
ODD = [0.0, -1.0, math.inf, -math.inf, math.nan]

shapes = st.floats(0, 3) | st.floats(0, 1e4) | st.sampled_from(SHAPES + ODD)
reals = st.floats(-10, 10) | st.floats() | st.sampled_from(ODD)
counts = st.integers(0, 5) | st.integers(0, 700)
populations = (
    st.integers(1, 300)
    | st.builds(lambda power, step: 2**power + step, st.integers(1, 51), st.integers(-1, 1))
    | st.integers(1, 4_500_000_000_000_000)
)


@st.composite
def weighted_samples(draw):
    n = draw(st.integers(1, 12) | st.integers(190, 420))
    # Few distinct weights make ties, whose order depends on R's sort.
    pool = draw(st.lists(st.integers(0, 3) | st.floats(0, 1e6), min_size=1, max_size=8))
    prob = np.random.default_rng(draw(st.integers(0, 999))).choice(np.array(pool, dtype=float), n)
    size = draw(st.integers(0, n) | counts)
    return call("sample", x=n, size=size, replace=draw(st.booleans()), prob=prob)


items = st.lists(st.integers(-5, 50), min_size=1, max_size=30).map(np.array)
one_call_of_each = st.tuples(
    calls_of("runif", n=counts, min=recycled(reals), max=recycled(reals)),
    calls_of("rnorm", n=counts, mean=recycled(reals), sd=recycled(shapes)),
    calls_of("rbeta", n=counts, shape1=recycled(shapes), shape2=recycled(shapes)),
    calls_of("sample", x=st.integers(1, 300) | items),
    calls_of(
        "sample",
        x=populations.filter(lambda n: not 2**18 < n <= 10**7) | items,  # those are slow to list
        size=counts,
        replace=st.booleans(),
    ),
    weighted_samples(),
)
any_calls = one_call_of_each.flatmap(st.permutations)


@given(any_calls, any_calls, seeds, sample_kinds)
def test_interleaved_calls(first, second, seed, sample_kind):
    assert_like_r([*first, *second], seed=seed, sample_kind=sample_kind)


@both_kinds
def test_long_runs_of_ordinary_draws(sample_kind):
    tied = np.arange(500) % 7 + 1.0
    calls = [
        call("runif", n=2000, min=-1, max=2),
        call("rnorm", n=2000, mean=3, sd=0.7),
        *(call("rbeta", n=2000, shape1=a, shape2=b) for a in (0.3, 1, 40) for b in (0.6, 2.5)),
        *(call("sample", x=n, size=2000, replace=True, prob=tied[:n]) for n in (50, 500)),
        call("sample", x=500, prob=tied),
    ]
    assert "error" not in assert_like_r(calls, sample_kind=sample_kind)


@pytest.mark.parametrize("ties", [0, 1, 30])
def test_weighted_picks_that_meet_or_miss_a_tie(ties):
    prob = np.random.default_rng(1).random(100)
    prob[:ties] = prob[50 : 50 + ties]
    sizes = [1, 2, 5] * 10 + [100]
    for replace in (False, True):
        calls = [call("sample", x=100, size=n, replace=replace, prob=prob) for n in sizes]
        assert "error" not in assert_like_r(calls)


@pytest.mark.parametrize("n", [1, 300])
def test_beta_on_every_pair_of_edge_shapes(n):
    grid = SHAPES + ODD
    assert_like_r([call("rbeta", n=n, shape1=a, shape2=b) for a in grid for b in grid])


@both_kinds
def test_sample_on_both_sides_of_each_change_of_algorithm(sample_kind):
    calls = [
        # 20,000 picks among ten million repeat often enough to be drawn again.
        *(call("sample", x=n, size=20_000) for n in (10**7, 10**7 + 1)),
        *(call("sample", x=n, size=50) for n in (2**31 - 1, 2**31, 2**50 + 1)),
        *(call("sample", x=n, size=300, replace=True, prob=np.ones(n)) for n in (200, 201)),
        call("sample", x=300, size=1, prob=np.arange(300.0)),
        call("sample", x=300, size=300, replace=True, prob=0.97 ** np.arange(300)),
    ]
    assert "error" not in assert_like_r(calls, sample_kind=sample_kind)


@given(any_calls, st.lists(rare_words, min_size=2, max_size=12), sample_kinds)
def test_uniforms_too_rare_for_any_seed_to_reach(calls, words, sample_kind):
    assert_like_r(calls, start=state_that_outputs(words, sample_kind))


@pytest.mark.parametrize("words", [(0, 0), (0, 99), (2**32 - 1, 2**32 - 99), (2**32 - 1,) * 2])
@pytest.mark.parametrize("n", [1, 2])
def test_far_tails_of_the_normal(words, n):
    (result,) = assert_like_r([call("rnorm", n=n)], start=state_that_outputs(words, "Rejection"))
    assert abs(float.fromhex(result[0])) > 6.7


@pytest.mark.parametrize("nudge", [-1e-13, -1e-15, 0, 1e-15, 1e-13])
def test_uniform_on_the_cutoff_of_an_alias_column(nudge):
    prob = np.tile([1.5 - nudge, 0.5 + nudge], 128)
    words = [word for column in range(256) for word in (column << 16, 2**31)]
    calls = [call("sample", x=256, size=256, replace=True, prob=prob)]
    assert_like_r(calls, start=state_that_outputs(words, "Rejection"))


@given(seeds, sample_kinds, reals, reals, shapes, shapes, populations)
def test_scalar_methods(seed, sample_kind, x, y, a, b, n):
    calls = [
        call("runif", n=1, min=x, max=y),
        call("rnorm", n=1, mean=x, sd=a),
        call("rbeta", n=1, shape1=a, shape2=b),
        call("sample", x=n, size=1, replace=True),
    ]
    expected, state = in_r(calls, seed=seed, sample_kind=sample_kind)
    rng = RRandom(seed, sample_kind=sample_kind)
    drawn = [rng.uniform(x, y), rng.normal(x, a), rng.beta(a, b), rng.index(n) + 1]
    assert [bits(value) for value in drawn] == expected
    assert [type(value) for value in drawn] == [float, float, float, int]
    np.testing.assert_array_equal(rng.state, state)


@numba.njit
def three_draws(stream, rounding):
    return unif_rand(stream), unif_index(stream, 10, rounding) + 1, beta_rand(stream, 3, 7)


@both_kinds
def test_draws_inside_another_kernel(sample_kind):
    calls = [
        call("runif", n=1),
        call("sample", x=10, size=1),
        call("rbeta", n=1, shape1=3, shape2=7),
    ]
    expected, state = in_r(calls, seed=5, sample_kind=sample_kind)
    rng = RRandom(5, sample_kind=sample_kind)
    assert [bits(value) for value in three_draws(rng.stream, sample_kind == "Rounding")] == expected
    np.testing.assert_array_equal(rng.state, state)
