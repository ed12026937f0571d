"""What must hold of the ports whatever R says, and how they treat their input."""

import math
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rparity import RRandom, bandits
from rparity.bandits import _rounds
from rparity.errors import InputError
from rparity.strategies import reward_matrices

POLICIES = {
    "ucb": bandits.ucb,
    "random": lambda table, **options: bandits.random_selection(table, rng=RRandom(1), **options),
    "thompson": lambda table, **options: bandits.thompson(table, rng=RRandom(1), **options),
}
every_policy = pytest.mark.parametrize("play", POLICIES.values(), ids=POLICIES)
clicks = reward_matrices(rewards="binary")
CLICKS = (np.random.default_rng(1).random((300, 3)) < [0.2, 0.5, 0.4]).astype(np.int64)


def plain_ucb(table):
    """The lesson's loop, with nothing skipped."""
    ads = table.shape[1]
    picks, counts, sums = [], [0] * ads, [0.0] * ads
    for n, row in enumerate(table.tolist(), 1):
        bounds = [
            total / count + math.sqrt(3 / 2 * math.log(n) / count) if count else math.inf
            for total, count in zip(sums, counts, strict=True)
        ]
        ad = bounds.index(max(bounds))
        picks.append(ad)
        counts[ad] += 1
        sums[ad] += row[ad]
    return picks, sums


@given(reward_matrices(min_rounds=2000, max_rounds=12_000, min_ads=2))
@example(np.zeros((5000, 40)))
@example(np.full((50_000, 3), 0.1))
# Bounds that differ in their last bits only, and bonuses that rounding swallows.
@example(np.tile(1 + np.arange(4) * 2.0**-52, (20_000, 1)))
@example(2.0**49 + np.random.default_rng(1).integers(0, 2, (20_000, 3)))
def test_skipping_work_changes_no_ucb_pick(table):
    result = bandits.ucb(table)
    assert (result.ads_selected.tolist(), result.sums_of_rewards.tolist()) == plain_ucb(table)


def outcome(table, **options):
    try:
        result = bandits.ucb(table, **options)
    except InputError as error:
        return str(error)
    return repr([np.asarray(value).tolist() for value in vars(result).values()])


@given(reward_matrices(max_rounds=2000, allow_negative=True))
@example(np.full((9, 2), 1e308))
@example(np.full((9, 2), -5))
@example(np.full((900, 2), 0.1, np.float32))
@example(np.full((900, 2), 2**64 - 1, np.uint64))
@example(CLICKS.astype(bool))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_ucb_is_the_same_uncompiled(table):
    assert outcome(table, once=True) == outcome(table)


def test_a_small_file_played_once_loads_neither_numba_nor_pandas(ads):
    code = (
        "import sys; from rparity import bandits, tables\n"
        "print(bandits.ucb(tables.read_array(sys.argv[1])[0], once=True).total_reward)\n"
        "print(*{'numba', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, ads]).split() == [b"2178"]


@given(reward_matrices())
def test_ucb_first_plays_each_ad_once(table):
    first = min(table.shape)
    assert bandits.ucb(table).ads_selected[:first].tolist() == list(range(first))


@given(clicks)
def test_counts_and_totals_add_up(table):
    results = {name: play(table) for name, play in POLICIES.items()}
    counts, sums = {}, {}
    for name, result in results.items():
        earned = table[np.arange(len(table)), result.ads_selected]
        assert result.total_reward == earned.sum()
        counts[name] = np.bincount(result.ads_selected, minlength=table.shape[1])
        sums[name] = np.bincount(result.ads_selected, earned, minlength=table.shape[1])
    assert (results["ucb"].numbers_of_selections == counts["ucb"]).all()
    assert (results["ucb"].sums_of_rewards == sums["ucb"]).all()
    assert (results["thompson"].numbers_of_rewards_1 == sums["thompson"]).all()
    assert (results["thompson"].numbers_of_rewards_0 == counts["thompson"] - sums["thompson"]).all()


@every_policy
@given(table=clicks, data=st.data())
def test_a_prefix_of_the_table_gives_a_prefix_of_the_picks(play, table, data):
    rounds = data.draw(st.integers(1, len(table)))
    assert (play(table[:rounds]).ads_selected == play(table).ads_selected[:rounds]).all()


@every_policy
@given(table=clicks)
def test_unchosen_cells_do_not_matter(play, table):
    picks = play(table).ads_selected
    chosen = np.arange(table.shape[1]) == picks[:, None]
    assert (play(np.where(chosen, table, 1 - table)).ads_selected == picks).all()


@given(st.integers(0, 2**32), st.integers(2, 10))
def test_learning_beats_random_where_one_ad_is_clearly_best(seed, ads):
    generator = np.random.default_rng(seed)
    rates = generator.permutation([0.8] + [0.1] * (ads - 1))
    table = (generator.random((2000, ads)) < rates).astype(np.int64)
    totals = {name: play(table).total_reward for name, play in POLICIES.items()}
    assert min(totals["ucb"], totals["thompson"]) > totals["random"]


@every_policy
def test_progress_is_reported_and_changes_nothing(play, monkeypatch):
    whole, done = play(CLICKS), []
    monkeypatch.setattr(_rounds, "CELLS_PER_STRETCH", 3 * 128)
    np.testing.assert_equal(vars(play(CLICKS, progress=done.append)), vars(whole))
    assert done == [128, 256, 300]


@pytest.mark.parametrize(
    "table",
    [
        CLICKS.tolist(),
        CLICKS.astype(bool),
        CLICKS.astype(np.float16),
        CLICKS.astype(">i8"),
        CLICKS * Fraction(1),
        pd.DataFrame(CLICKS),
        pd.DataFrame(CLICKS).astype({0: bool, 1: "Int64", 2: float}),
    ],
    ids=["lists", "bool", "float16", "big-endian", "objects", "frame", "mixed frame"],
)
def test_takes_any_two_dimensional_table(table):
    assert bandits.ucb(table).ads_selected.tolist() == plain_ucb(CLICKS)[0]


def test_a_byte_table_is_not_widened():
    table = np.zeros((1_000_000, 10), np.uint8)
    bandits.ucb(table[:10])  # compiling takes memory too
    tracemalloc.start()
    try:
        bandits.ucb(table)
        assert tracemalloc.get_traced_memory()[1] < table.nbytes
    finally:
        tracemalloc.stop()


@every_policy
@pytest.mark.parametrize(
    "cell",
    [math.nan, math.inf, -math.inf, None, pd.NA, "1", 10**400],
    ids=lambda cell: repr(cell)[:8],
)
def test_refuses_a_bad_cell_by_row_and_column(play, cell):
    with pytest.raises(InputError, match="Row 3, column 2 is"):
        play([[0, 1], [1, 0], [1, cell]])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"a": [1, 0], "b": [0, None]}), r"Row 2, column 2 \('b'\) is missing"),
        (
            pd.DataFrame({"a": [1], "day": pd.to_datetime(["2024-03-01"])}),
            "column 2 .*not a number",
        ),
        (np.ma.masked_equal([[0, 9]], 9), "Row 1, column 2 is masked"),
        (np.array([[1j]]), "not a number"),
        (np.zeros((2, 2), "m8[ns]"), "a time"),
        ([[0, 1], [1]], "rows differ in length"),
        ([0, 1], r"shape \(2,\)"),
        (np.zeros((0, 3)), r"shape \(0, 3\)"),
        ("ads.csv", "read_table"),
    ],
)
def test_refuses_what_is_no_reward_table(table, message):
    with pytest.raises(InputError, match=message):
        bandits.ucb(table)


@pytest.mark.parametrize("cell", [0.5, 2, -1])
def test_thompson_refuses_other_rewards_than_clicks(cell):
    with pytest.raises(InputError, match="Row 2, column 1 is neither 0 nor 1"):
        bandits.thompson([[0, 1], [cell, 0]], rng=RRandom(1))


def test_refuses_bad_options():
    with pytest.raises(InputError, match=r"rng=RRandom\(seed\)"):
        bandits.thompson(CLICKS, rng=np.random.default_rng(1))
    with pytest.raises(InputError, match="progress=True"):
        bandits.ucb(CLICKS, progress=True)
