"""Makes the same calls in R and in Python, and demands the same bits."""

import warnings
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from rparity import RRandom, RScript, rlike
from rparity.errors import InputError

HERE = Path(__file__).parent
CALLS = RScript(HERE / "calls.R")

seeds = st.integers(-(2**31) + 1, 2**31 - 1)
sample_kinds = st.sampled_from(["Rejection", "Rounding"])


def call(name, **args):
    return {"name": name, "args": args}


def calls_of(name, **args):
    return st.builds(call, st.just(name), **args)


def bits(values):
    """Text that tells any two doubles apart, 0 and -0 too."""
    if isinstance(values, str):
        return values
    return [value.hex() for value in np.asarray(values, dtype=float).ravel("F").tolist()]


def in_r(calls, *, seed=1, sample_kind="Rejection", start=None):
    overrides = {"calls": calls} if start is None else {"calls": calls, "start": start * 1.0}
    run = CALLS.run(set=overrides, seed=seed, sample_kind=sample_kind)
    return [bits(result) for result in run["results"]], run["state"]


def in_python(rng, name, args):
    args = {key.replace(".", "_"): value for key, value in args.items()}
    if "lambda" in args:
        args["lambda_"] = args.pop("lambda")
    if name == "sample_split":
        args["rng"] = rng
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "NaN drawn")
            return bits(getattr(rng if hasattr(rng, name) else rlike, name)(**args))
    except InputError:
        return "error"


def assert_like_r(calls, *, seed=1, sample_kind="Rejection", start=None):
    expected, state = in_r(calls, seed=seed, sample_kind=sample_kind, start=start)
    rng = RRandom(seed, sample_kind=sample_kind) if start is None else RRandom.from_state(start)
    for one, result in zip(calls, expected, strict=True):
        assert in_python(rng, **one) == result, one
    np.testing.assert_array_equal(rng.state, state)
    return expected


def recycled(values):
    return values | st.lists(values, max_size=4).map(lambda items: np.array(items, dtype=float))


def untempered(word):
    """The state word from which the Mersenne Twister outputs `word`."""
    for shift, mask in (-18, 2**32 - 1), (15, 0xEFC60000), (7, 0x9D2C5680), (-11, 2**32 - 1):
        mixed = word
        for _ in range(5):
            word = mixed ^ ((word << shift if shift > 0 else word >> -shift) & mask)
    return word


def state_that_outputs(words, sample_kind):
    state = RRandom(1, sample_kind=sample_kind).state
    state[1] = 1
    state.view(np.uint32)[3 : 3 + len(words)] = [untempered(word) for word in words]
    return state


rare_words = st.sampled_from([0, 1, 2, 2**30, 2**31 - 1, 2**31, 3 * 2**30, 2**32 - 1])
