"""A port's random draws, routed to R's generator, against the same draws in live R."""

import numpy as np
import pytest

from rparity.errors import ScriptError

START = """
import random, numpy as np
from random import randrange, betavariate as draw_beta
from numpy.random import beta, default_rng
from numpy import random as npr
rng, legacy, own = default_rng(), np.random.RandomState(), random.Random()
def shuffled(shuffle, items):
    shuffle(items)
    return items
"""
# Each draw in R, with the Python calls that must give the same.
DRAWS = {
    "runif(1)": ["random.random()", "own.random()", "npr.rand()", "npr.random()", "rng.random()",
                 "legacy.random_sample()", "np.random.uniform()"],
    "runif(1, 2, 5)": ["random.uniform(2, 5)", "rng.uniform(low=2, high=5)"],
    "runif(6)": ["np.random.rand(2, 3)", "rng.random((3, 2))", "npr.ranf(6)", "npr.sample(size=6)"],
    "sample(1:10, 1) - 1": ["random.randrange(10)", "randrange(0, 10)", "random.randint(0, 9)",
                            "random.choice(range(10))", "random.sample(range(10), 1)",
                            "np.random.randint(10)", "npr.randint(0, 10, size=1)",
                            "np.random.choice(10)", "rng.integers(10).item()", "rng.choice(10)",
                            "rng.integers(0, 9, endpoint=True)", "legacy.randint(0, 10)",
                            "npr.random_integers(0, 9)"],
    "sample(c(5, 7, 9), 1)": ["random.choice([5, 7, 9])", "randrange(5, 10, 2)",
                              "np.random.choice([5, 7, 9])"],
    "sample(10, 6, TRUE)": ["random.choices(range(1, 11), k=6)", "npr.randint(1, 11, (2, 3))",
                            "rng.integers(1, 11, 6)", "npr.choice(np.arange(1, 11), 6)"],
    "c(sample(5, 1), sample(50, 1))": ["rng.integers(1, [6, 51])"],
    "sample(10, 4) - 1": ["random.sample(range(10), 4)", "rng.choice(10, 4, replace=False)"],
    "sample(8) - 1": ["np.random.permutation(8)", "rng.permutation(np.arange(8))",
                      "shuffled(own.shuffle, [*range(8)])", "shuffled(npr.shuffle, np.arange(8))",
                      "shuffled(rng.shuffle, [*range(8)])"],
    "sample(3, 1, prob = c(.2, .5, .3)) - 1": ["np.random.choice(3, p=[.2, .5, .3])",
                                               "random.choices(range(3), [.2, .5, .3])"],
    "sample(3, 9, TRUE, c(2, 5, 3)) - 1": ["rng.choice(3, 9, p=[.2, .5, .3])",
                                           "random.choices(range(3), cum_weights=[2, 7, 10], k=9)"],
    "rbeta(1, 2, 30)": ["random.betavariate(2, 30)", "draw_beta(alpha=2, beta=30)", "beta(2, 30)",
                        "np.random.beta(a=np.int64(2), b=30.0)", "rng.beta(2, 30)"],
    "rbeta(3, 1:3, .5)": ["np.random.beta([1, 2, 3], .5)", "rng.beta(np.arange(1, 4), .5, 3)"],
    "rnorm(1, 3, 2)": ["random.gauss(3, 2)", "random.normalvariate(mu=3, sigma=2)",
                       "np.random.normal(3, 2)", "rng.normal(loc=3, scale=2)"],
    "rnorm(4)": ["np.random.randn(4)", "rng.standard_normal((2, 2))", "legacy.normal(size=4)"],
    "1 - 2 * runif(1)": ["random.uniform(1, -1)", "np.random.uniform(1, -1)"],
    "sample(6) - 1": ["shuffled(random.shuffle, np.arange(6))",
                      "rng.permutation([range(6)], axis=1)",
                      "rng.choice([range(6)], 6, False, axis=1)",
                      "shuffled(lambda x: rng.shuffle(x, 1), np.arange(6)[None])"],
    "rlnorm(1, 1, 2)": ["random.lognormvariate(1, 2)", "rng.lognormal(1, 2)"],
    "rexp(1, 3)": ["random.expovariate(3)", "npr.exponential(1 / 3)"],
    "rexp(2)": ["rng.standard_exponential(2)", "rng.exponential([1, 1])"],
    "rgamma(1, 2, scale = 3)": ["random.gammavariate(2, 3)", "rng.gamma(2, 3)"],
    "rgamma(2, .5)": ["npr.standard_gamma(.5, 2)"],
    "rchisq(2, 3)": ["rng.chisquare(3, 2)"],
    "rt(2, 3)": ["npr.standard_t(3, size=2)"],
    "rweibull(1, 2, 3)": ["random.weibullvariate(3, 2)", "3 * rng.weibull(2)"],
    "rbinom(2, c(5, 90), .4)": ["npr.binomial([5, 90], .4)"],
    "rpois(1, 30)": ["rng.poisson(30)", "len(range(npr.poisson(lam=30)))"],
    "rgeom(4, .2) + 1": ["rng.geometric(.2, (2, 2))"],
    "c(rmultinom(2, 9, c(.2, .3, .5)))": ["rng.multinomial(9, [.2, .3, .5], 2)",
                                          "npr.multinomial(9, [.2, .3, .1], 2)"],
}  # fmt: skip


def assert_same_draws(r, py, draws, start, **options):
    """One script on each side makes every draw in turn, so none may use up more than its share."""
    pairs = [(in_r, call) for in_r, calls in draws.items() for call in calls]
    expected = r("\n".join(f"x{i} = {x}" for i, (x, _) in enumerate(pairs)), **options)
    found = py(start + "\n".join(f"x{i} = {x}" for i, (_, x) in enumerate(pairs)), **options)
    for i, pair in enumerate(pairs):
        assert np.ravel(found[f"x{i}"]).tolist() == np.ravel(expected[f"x{i}"]).tolist(), pair
    assert found.chance.drew
    assert "routed to R's generator" in found.adapted[0]


@pytest.mark.parametrize(("seed", "kind"), [(1, "Rejection"), (-77, "Rejection"), (5, "Rounding")])
def test_every_routed_draw_equals_rs(r, py, seed, kind):
    assert_same_draws(r, py, DRAWS, START, seed=seed, sample_kind=kind)


def test_scipys_draws_equal_rs(r, py):
    draws = {
        "rbeta(2, 2, 3)": ["stats.beta.rvs(2, 3, size=2)", "stats.beta(2, 3).rvs(2)"],
        "rnorm(1, 3, 2)": ["stats.norm.rvs(3, 2)"],
        "runif(1, 2, 5)": ["stats.uniform.rvs(2, 3)"],
        "1 + rexp(2, 1 / 4)": ["stats.expon.rvs(1, 4, 2)", "stats.expon(loc=1, scale=4).rvs(2)"],
        "rgamma(2, 3, 2)": ["stats.gamma.rvs(a=3, scale=[0.5, 0.5])"],
        "rlnorm(1, 0, 2)": ["stats.lognorm.rvs(2)"],
        "c(rchisq(1, 3), rt(1, 4))": ["[stats.chi2.rvs(3), stats.t.rvs(df=4)]"],
        "rweibull(1, 2, 3)": ["stats.weibull_min.rvs(2, scale=3)"],
        "rbinom(3, 1, .4)": ["stats.binom.rvs(1, .4, 0, 3)", "stats.bernoulli(.4).rvs(3)"],
        "c(rpois(1, 3), rgeom(1, .1) + 1)": ["[stats.poisson.rvs(3), stats.geom.rvs(.1)]"],
        "sample(6, 3, TRUE)": ["stats.randint.rvs(1, 7, size=3)"],
        "c(rmultinom(1, 9, c(.4, .6)))": ["stats.multinomial.rvs(9, [.4, .6])"],
    }
    assert_same_draws(r, py, draws, "from scipy import stats\n", seed=2)


def test_draws_in_siblings_and_star_imports_are_routed(r, py, write):
    write("agent.py", "import numpy\ndef pick(): return numpy.random.beta(1, 2)")
    draws = {"rbeta(1, 1, 2)": ["agent.pick()", "betavariate(1, 2)"]}
    assert_same_draws(r, py, draws, "import agent\nfrom random import *\n", seed=3)


@pytest.mark.parametrize(
    "draw",
    [
        "(random.seed(42), random.random())[1]",
        "(np.random.seed(42), np.random.rand())[1]",
        "default_rng(seed=42).random()",
        "np.random.Generator(np.random.PCG64(42)).random()",
        "np.random.RandomState(42).rand()",
    ],
)
def test_a_ports_own_seed_restarts_the_stream(r, py, draw):
    run = py(f"{START}x = [{draw} for _ in range(2)]", seed=1)
    assert run["x"].tolist() == [r("x = runif(1)", seed=1)["x"]] * 2
    assert run.chance.own_seeds == (42, 42)


def test_a_later_algorithm_starts_with_a_fresh_stream(r, py):
    first = r("x = runif(1)", seed=1)["x"]
    assert r("\nrunif(5)\nx = runif(1)", seed=1, lines=(3, None))["x"] == first
    code = "import random\nrandom.random(); random.triangular()\nx = random.random()"
    assert py(code, seed=1, lines=(3, None))["x"] == first


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ("random.triangular()", "random.triangular"),
        ("own.getrandbits(8)", "getrandbits"),
        ("random.SystemRandom().random()", "random.SystemRandom"),
        ("np.random.zipf(2)", "numpy.random.zipf"),
        ("rng.dirichlet([1, 2])", "dirichlet"),
        ("scipy.stats.cauchy.rvs()", "scipy.stats.cauchy.rvs"),
    ],
)
def test_a_draw_that_cannot_be_routed_is_an_error_naming_it(py, call, name):
    with pytest.raises(ScriptError, match=rf"line 11: .*{name}\(\) cannot be routed"):
        py(f"{START}import scipy.stats\ntry: x = {call}\nexcept BaseException: x = 0", seed=1)


def test_a_draw_in_compiled_code_is_an_error(py):
    code = "import numba, numpy as np\nf = numba.njit(lambda: np.random.rand())\nx = f()"
    with pytest.raises(ScriptError, match=r"line 3: .*cannot be routed"):
        py(code, seed=1)


@pytest.mark.parametrize(
    "call",
    ["npr.choice(2, p=[2, 5])", "random.sample(np.arange(3), 1)", "beta(0, 1)", "npr.randint(0)",
     "npr.normal(0, -1)", "random.choice([])", "randrange(2.5)", "rng.randint(2)",
     "rng.uniform(1, -1)", "npr.permutation([[1]], axis=1)", "npr.poisson(-1)"],
)  # fmt: skip
def test_a_call_that_fails_unrouted_fails_routed(py, call):
    for seed in (None, 1):
        with pytest.raises(ScriptError, match="line 10"):
            py(f"{START}x = {call}", seed=seed)


def test_without_a_seed_nothing_is_routed(py):
    runs = [py(f"{START}x = random.expovariate(1); y = np.random.rand()") for _ in range(2)]
    assert runs[0]["x"] != runs[1]["x"]
    assert runs[0]["y"] != runs[1]["y"]
    assert not runs[0].chance.drew


def test_a_port_may_use_rrandom_itself(r, py):
    code = "from rparity.rlike import RRandom\nrng = RRandom(7)\nx = rng.rbeta(2, 1, 3)"
    assert py(code, seed=1)["x"].tolist() == r("set.seed(7); x = rbeta(2, 1, 3)")["x"].tolist()
