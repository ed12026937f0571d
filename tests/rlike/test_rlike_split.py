"""sample_split against caTools."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from live_r import HERE, assert_like_r, call, sample_kinds, seeds

from rparity import RRandom, RScript
from rparity.errors import InputError
from rparity.rlike import sample_split


@st.composite
def splits(draw):
    n = draw(st.integers(1, 40))

    def labels():
        kinds = draw(st.integers(1, 4) | st.integers(1, 2 * n))
        label = st.integers(0 if draw(st.booleans()) else 1, kinds).map(lambda k: k or np.nan)
        return np.array(draw(st.lists(label, min_size=n, max_size=n)), dtype=float)

    usual = st.sampled_from([0.25, 0.5, 2 / 3, 0.75, 0.8])
    ratio = draw(usual | st.floats(-1, 1) | st.integers(0, n) | st.floats(1, n + 1))
    group = {"group": labels()} if draw(st.booleans()) else {}
    return call("sample_split", y=labels(), split_ratio=ratio, **group)


@given(st.lists(splits(), min_size=1, max_size=3), seeds, sample_kinds)
def assert_like_live_catools(calls, seed, sample_kind):
    assert_like_r(calls, seed=seed, sample_kind=sample_kind)


def assert_like_stored_catools():
    cases = list(csv.DictReader((HERE / "catools_splits.csv").read_text().splitlines()))
    assert len(cases) == 200
    for case in cases:
        y, group = ([None if x == "." else x for x in case[name]] for name in ("y", "group"))
        rng = RRandom(int(case["seed"]))
        chosen = sample_split(y, float(case["ratio"]), rng=rng, group=group or None)
        assert chosen.tolist() == [row == "1" for row in case["mask"]], case
        assert rng.index(10**6) + 1 == int(case["next_draw"]), case


def test_against_catools():
    assert_like_stored_catools()
    if RScript(HERE / "has_catools.R").run()["has_catools"]:  # Not every R that we test on has it.
        assert_like_live_catools()


def mask(y, split_ratio, **options):
    chosen = sample_split(y, split_ratio, rng=RRandom(1), **options)
    assert chosen.dtype == bool
    return "".join("01"[row] for row in chosen.tolist())


# Every expected mask below is what caTools 1.18.2 gave after set.seed(1).
@pytest.mark.parametrize(
    ("y", "split_ratio", "expected"),
    [
        ([1] * 10, 0.25, "0000100001"),
        ([1] * 10, 0.35, "1000100001"),
        (range(10), 0.3, "1000100001"),
        ([1, 2, 3, 4, 5] * 2, 0.5, "1110000011"),
        ([1, 2, 3, 4, 5, 6, 1, 2, 3, 4], 0.5, "1110100001"),
        ([1, 2] * 5, 0, "0000000011"),
        ([1, 2] * 5, 1, "0000000001"),
        ([1, 2] * 5, 5, "1001000111"),
        ([1, 2] * 5, 7, "1100110111"),
        ([1, 1, None, 1, 1, None, 2, 2, 2, 2], 0.5, "1100001001"),
        (pd.Series([1, 1, None, 1, 1, None, 2, 2, 2, 2], dtype="Int64"), 7, "1101101101"),
        ([np.nan] * 6, 0.5, "110010"),
    ],
)
def test_fixed_cases(y, split_ratio, expected):
    assert mask(y, split_ratio) == expected


@pytest.mark.parametrize("holder", [list, np.array, pd.Series, pd.Categorical])
@pytest.mark.parametrize("pair", [(2, 1), (0.5, 0.25), ("yes", "no"), (True, False)])
def test_labels_of_any_type(holder, pair):
    assert mask(holder(pair * 5), 0.6) == "1010010111"


@pytest.mark.parametrize(("share", "count"), [(0.29, 29), (0.29 - 1e-9, 29), (0.29 - 1.3e-9, 28)])
def test_a_count_just_short_of_a_whole_number(share, count):
    assert mask(range(100), share).count("1") == count


def test_groups():
    assert mask([1, 2] * 6, 0.5, group=np.repeat(list("abcd"), 3)) == "101000110101"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": []}, "at least one label"),
        ({"y": "abab"}, "one column of labels"),
        ({"y": pd.DataFrame({"a": [1, 2]})}, "one column of labels"),
        ({"y": [[1], [2]]}, "one column of labels"),
        ({"split_ratio": 4}, "split_ratio=4: .*a count below 4"),
        ({"split_ratio": np.nan}, "split_ratio=nan"),
        ({"group": [1]}, "each of the 4 labels"),
        ({"rng": 123}, r"rng=123: pass RRandom\(seed\)"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        sample_split(**{"y": [1, 2, 1, 2], "rng": RRandom(1), **arguments})
