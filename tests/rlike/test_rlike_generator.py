"""RRandom's state, its arguments and its surroundings."""

import copy
import hashlib
import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from live_r import HERE, bits, call, in_r

from rparity import RRandom, bandits
from rparity.errors import InputError


def test_replays_a_workspace_saved_in_2019():
    saved = json.loads((HERE / "workspace_2019.json").read_text())
    rng = RRandom.from_state(saved["random_seed"])
    picks = [rng.index(10) for _ in range(10_000)]
    listing = "".join(f"{pick + 1}\n" for pick in picks)
    assert rng.sample_kind == "Rounding"
    assert hashlib.sha256(listing.encode()).hexdigest() == saved["ads_selected_sha256"]
    assert np.asarray(bandits.course_table())[range(10_000), picks].sum() == saved["total_reward"]


def test_set_seed_starts_again_in_the_same_stream_and_sample_kind():
    rng = RRandom(1, sample_kind="Rounding")
    stream = rng.stream
    rng.runif(5)
    rng.set_seed(42)
    assert rng.stream is stream
    assert rng.state.dtype == np.int32
    _, state = in_r([call("runif", n=0)], seed=42, sample_kind="Rounding")
    np.testing.assert_array_equal(rng.state, state)


@pytest.mark.parametrize("missing", [None, np.nan])
def test_a_state_may_hold_na(missing):
    state = RRandom(1).state.tolist()
    state[9] = missing
    assert RRandom.from_state(state).state[9] == -(2**31)


@pytest.mark.parametrize(
    "clone",
    [
        copy.deepcopy,
        lambda rng: pickle.loads(pickle.dumps(rng)),
        lambda rng: RRandom.from_state(rng.state),
    ],
)
def test_a_clone_goes_on_alone(clone):
    rng = RRandom(1)
    rng.runif(3)
    other = clone(rng)
    assert bits(other.runif(700)) == bits(rng.runif(700))


@pytest.mark.parametrize("items", [list("abcd"), ["a", 1, None, 2.5], [(1, 2), (3, 4), (5,), ()]])
def test_sample_gives_back_the_items_themselves(items):
    ([*places],), _ = in_r([call("sample", x=4)])
    assert RRandom(1).sample(items).tolist() == [items[int(float.fromhex(p)) - 1] for p in places]


def test_invalid_parameters_warn_as_in_r():
    with pytest.warns(RuntimeWarning, match="mean or sd is invalid"):
        assert np.isnan(RRandom(1).rnorm(2, sd=[1, -1])).tolist() == [False, True]


def state_with(index, value):
    state = RRandom(1).state.astype(float)
    state[index] = value
    return state


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ([10407, 1, 2, 3, 4, 5, 6], "another generator"),
        (state_with(0, 10203), "another normal kind"),
        (state_with(0, 20403), "another sampler"),
        (state_with(1, 625), "never writes"),
        (state_with(1, -1), "never writes"),
        (state_with(slice(2, None), 0), "never writes"),
        (state_with(5, 0.5), "32-bit integers"),
        (state_with(5, 2**32), "32-bit integers"),
        ([10403, 624, 1], "pass all 626"),
        ([], "32-bit integers"),
    ],
)
def test_other_states_are_refused(state, message):
    with pytest.raises(InputError, match=message):
        RRandom.from_state(state)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda rng: RRandom(1, sample_kind="rounding"), "sample_kind='rounding': pass"),
        (lambda rng: rng.set_seed(2**31), "seed=2147483648: pass a whole number from"),
        (lambda rng: rng.set_seed(None), "seed=None"),
        (lambda rng: rng.runif(-1), "n=-1"),
        (lambda rng: rng.runif(2.5), "n=2.5"),
        (lambda rng: rng.rbeta(1, "3", 1), "shape1='3'"),
        (lambda rng: rng.rgamma(1, 2, rate=2, scale=0.5), "rate or scale, not both"),
        (lambda rng: rng.rgamma(1, 2, rate="2"), "rate='2'"),
        (lambda rng: rng.rt(1, "2", ncp=1), "df='2'"),
        (lambda rng: rng.rpois(1, 10**400), "lambda_=1000"),
        (lambda rng: rng.rmultinom(1, -1, [1, 2]), "size=-1"),
        (lambda rng: rng.rmultinom(1, 3, [0, 0]), "at least 1 above 0"),
        (lambda rng: rng.sample(0), "x=0"),
        (lambda rng: rng.sample([], 1, replace=True), "at least one item"),
        (lambda rng: rng.sample({1, 2}), "pass a count, a list"),
        (lambda rng: rng.sample(np.ones((2, 2))), "flat sequence"),
        (lambda rng: rng.sample(3, 4), "size=4: .*replace=True"),
        (lambda rng: rng.sample(3, 2, [1, 2, 3]), "replace=.*True or False"),
        (lambda rng: rng.sample(3, 2, prob=[1, 2]), "each of 3 items"),
        (lambda rng: rng.sample(2, 1, prob=[2, -1]), "weights of 0 or more"),
        (lambda rng: rng.sample(2, 1, prob=[1, np.nan]), "weights of 0 or more"),
        (lambda rng: rng.sample(3, 2, prob=[1, 0, 0]), "at least 2 above 0"),
        (lambda rng: rng.index(0), "n=0"),
        (lambda rng: rng.beta(1, "2"), "b='2': pass one number"),
        (lambda rng: rng.uniform([0, 1]), "min=.*pass one number"),
    ],
)
def test_bad_arguments_are_named_and_draw_nothing(attempt, message):
    rng = RRandom(1)
    with pytest.raises(InputError, match=message):
        attempt(rng)
    np.testing.assert_array_equal(rng.state, RRandom(1).state)


def test_threads_that_share_a_generator_stay_inside_its_state():
    rng = RRandom(1)
    with ThreadPoolExecutor(4) as pool:
        shuffles = list(pool.map(rng.sample, [100_000] * 16))
    assert all((np.sort(shuffle) == np.arange(1, 100_001)).all() for shuffle in shuffles)
    assert 1 <= rng.state[1] <= 624


def python_prints(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, env=os.environ | environment, text=True).strip()


def test_the_numerics_import_neither_numba_nor_pandas():
    code = "import sys; from rparity import rlike; rlike.round(rlike.sd([1, 2, 4]), 2)\n"
    assert python_prints("-c", code + "print({'numba', 'pandas'} & set(sys.modules))") == "set()"


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path):
    # A file in a folder's place stops even root, whom permissions would not.
    blocker = tmp_path / "__pycache__"
    blocker.touch()
    script = tmp_path / "script.py"
    script.write_text(
        "from rparity.rlike.jit import kernel\n"
        "double = kernel(lambda x: 2 * x)\n"
        "print(double(21), double.stats.cache_path)\n"
    )
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocker))
    assert python_prints(script, **nowhere) == "42 None"
