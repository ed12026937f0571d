"""The samplers beyond the uniform, normal and beta against live R, final state included."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from live_r import assert_like_r, call, calls_of, rare_words, recycled, seeds, state_that_outputs

from rparity import RRandom

ODD = [0.0, -0.0, -1.0, math.inf, -math.inf, math.nan]
POSITIVE = [5e-324, 1e-300, 1e-3, 1 - 2**-53, 1.0, 2.0, 10 - 2**-49, 10.0, 1e15, 1e200, 1.7e308]
CHANCES = [5e-324, 1e-17, 1e-9, 0.3, 0.5, 0.5 + 2**-53, 0.9, 1.0, 1 + 2**-52]
SIZES = [1.0, 2.5, 3 + 1e-9, 59.0, 60.0, 1e6, 2.0**31 - 2, 2.0**31 - 1, 1e10]

positive = st.floats(0, 3) | st.floats(0, 60) | st.floats(0, 1e6) | st.sampled_from(POSITIVE + ODD)
chances = st.floats(0, 1) | st.sampled_from(CHANCES + ODD)
sizes = st.integers(0, 200) | st.integers(0, 2**31 - 2) | st.sampled_from(SIZES[:-2] + ODD)
counts = st.integers(0, 5) | st.integers(0, 100)
weights = st.lists(st.integers(0, 3) | st.floats(0, 1e6), max_size=8).map(np.array)

# Each sampler, with a strategy and the edges for each parameter.
_POSITIVE, _CHANCE = (positive, POSITIVE + ODD), (chances, CHANCES + ODD)
SAMPLERS = [
    ("rexp", {"rate": _POSITIVE}),
    ("rweibull", {"shape": _POSITIVE, "scale": _POSITIVE}),
    ("rlnorm", {"meanlog": _POSITIVE, "sdlog": _POSITIVE}),
    ("rgamma", {"shape": _POSITIVE, "rate": _POSITIVE}),
    ("rgamma", {"shape": _POSITIVE, "scale": _POSITIVE}),
    ("rchisq", {"df": _POSITIVE}),
    ("rchisq", {"df": _POSITIVE, "ncp": _POSITIVE}),
    ("rt", {"df": _POSITIVE}),
    ("rt", {"df": _POSITIVE, "ncp": _POSITIVE}),
    ("rpois", {"lambda": _POSITIVE}),
    ("rgeom", {"prob": _CHANCE}),
    ("rbinom", {"size": (sizes, SIZES + ODD), "prob": _CHANCE}),
]


def any_call(name, parameters):
    # With `ncp`, R's rt gives more than n draws if df is longer, and none if it is empty.
    arguments = {
        key: values if (name, key, len(parameters)) == ("rt", "df", 2) else recycled(values)
        for key, (values, _) in parameters.items()
    }
    return calls_of(name, n=counts, **arguments)


# Shrinking thirteen calls at once takes minutes, and a failure names its call anyway.
quick = settings(max_examples=40, phases=[Phase.generate])
any_calls = st.tuples(
    *(any_call(*sampler) for sampler in SAMPLERS),
    calls_of("rmultinom", n=counts, size=st.integers(0, 9) | st.integers(0, 10**6), prob=weights),
).flatmap(st.permutations)


@quick
@given(any_calls, seeds)
def test_interleaved_calls(calls, seed):
    assert_like_r(calls, seed=seed)


@quick
@given(any_calls, st.lists(rare_words, min_size=2, max_size=12))
def test_uniforms_too_rare_for_any_seed_to_reach(calls, words):
    assert_like_r(calls, start=state_that_outputs(words, "Rejection"))


@pytest.mark.parametrize(("name", "parameters"), SAMPLERS)
def test_every_pair_of_edge_parameters(name, parameters):
    grid = product(*(edges for _, edges in parameters.values()))
    assert_like_r([call(name, n=5, **dict(zip(parameters, one, strict=True))) for one in grid])


def test_defaults():
    calls = [call("rexp", n=3), call("rlnorm", n=3)]
    calls += [call(name, n=3, shape=2) for name in ("rgamma", "rweibull")]
    assert "error" not in assert_like_r(calls)


def test_runs_long_enough_to_reach_the_last_test_of_each_rejection():
    n = 30_000
    binomials = [(20, 0.3), (60, 0.5), (300, 0.413), (1001, 0.623), (1e5, 0.01234), (2e9, 0.4)]
    calls = [
        call("rexp", n=n),
        *(call("rgamma", n=n, shape=a, rate=3) for a in (0.4, 1, 3.686, 3.7, 13.022, 13.1)),
        *(call("rpois", n=n, **{"lambda": mean}) for mean in (9.99, 10, 13.5, 400)),
        *(call("rbinom", n=n, size=size, prob=prob) for size, prob in binomials),
    ]
    assert "error" not in assert_like_r(calls)


def test_parameters_that_change_and_come_back():
    # R keeps each algorithm's set-up from one draw to the next.
    means = np.array([3, 3, 50, 3, 9.5, 50, 50, 0, 12, 0.2])
    calls = [
        call("rpois", n=5000, **{"lambda": means}),
        call("rgamma", n=5000, shape=means),
        call("rbinom", n=5000, size=means * 10, prob=np.array([0.3, 0.3, 0.7])),
    ]
    assert "error" not in assert_like_r(calls)


@pytest.mark.parametrize(
    ("size", "prob"), [(2**31 - 1, 0.3), (1e10, 1e-9), (1e10, 0.9e-6), (1e10, 1.1e-6), (1e11, 0.7)]
)
def test_binomials_too_large_for_r_integers(size, prob):
    assert "error" not in assert_like_r([call("rbinom", n=2000, size=float(size), prob=prob)])


def test_exponentials_of_powers_of_two_which_take_the_most_uniforms():
    for word in (0, 1, 2**20, 2**31):
        assert_like_r([call("rexp", n=2)], start=state_that_outputs([word], "Rejection"))


def test_uniforms_beside_the_chance_of_no_success():
    # An exact power is hundreds of uniforms away from the one that R computes.
    size, prob = 2e9, 3e-10
    exact = int((1 - prob) ** size * 2**32)
    start = state_that_outputs(range(exact - 300, exact + 300), "Rejection")
    (result,) = assert_like_r([call("rbinom", n=600, size=size, prob=prob)], start=start)
    assert len(set(result)) == 2


@pytest.mark.parametrize(
    "one",
    [
        *(call("rpois", n=n, **{"lambda": 9.99}) for n in (1, 3)),
        call("rbinom", n=3, size=2e9, prob=1.4e-8),
    ],
)
def test_the_far_end_of_an_inversion(one):
    assert_like_r([one], start=state_that_outputs([2**32 - 1, 2**32 - 2], "Rejection"))


@pytest.mark.parametrize("size", [0, 1, 1000, 2**31 - 1])
def test_multinomials_whose_last_classes_have_next_to_no_chance(size):
    probs = [[1], [0, 1], [1, 0, 0], [0.1] * 10 + [0], [0.3, 0.7, 1e-30, 1e-25], [1e-310] * 3]
    calls = [call("rmultinom", n=20, size=size, prob=np.array(prob, float)) for prob in probs]
    assert "error" not in assert_like_r(calls)


def test_counts_are_integers_while_they_can_be():
    rng = RRandom(1)
    drawn = [rng.rbinom(0, 5, 0.5), rng.rpois(1, 1e12), rng.rgeom(3, 0.1), rng.rmultinom(2, 5, [1])]
    assert {counts.dtype for counts in drawn} == {np.dtype(np.int64)}
    assert rng.rpois(2, [1, 1e30]).dtype == np.float64
    with pytest.warns(RuntimeWarning, match="size or prob is invalid") as caught:
        assert np.isnan(rng.rbinom(2, [3, 2.5], 0.5)).tolist() == [False, True]
    assert caught[0].filename == __file__
