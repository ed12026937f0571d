"""The ports against the R lessons, run by real R."""

import dataclasses
import json
import re
import subprocess

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import rparity
from rparity import RRandom, RScript, bandits
from rparity.errors import InputError, ScriptError
from rparity.resources import shipped
from rparity.strategies import reward_matrices, seeds

LESSONS = shipped("r_reference")
PUBLISHED = json.loads((shipped("data") / "published.json").read_text())

ucb_r = RScript(LESSONS / "upper_confidence_bound.R")
random_r = RScript(LESSONS / "random_selection.R")
thompson_r = RScript(LESSONS / "thompson_sampling.R")

SAMPLE_KINDS = ["Rejection", "Rounding"]
sample_kinds = st.sampled_from(SAMPLE_KINDS)
# A long table takes R a few tenths of a second.
few_examples = settings(max_examples=max(1, settings().max_examples // 10))


@pytest.fixture(scope="module")
def course_csv(tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "Ads_CTR_Optimisation.csv"
    path.write_bytes(bandits.course_table_bytes())
    return path


def run_on(script, table, **options):
    return script.run(data=table, set={"N": len(table), "d": table.shape[1]}, **options)


def assert_identical(r, port):
    """Plain array comparisons, which do not rest on rparity's own comparer."""
    for name, value in dataclasses.asdict(port).items():
        offset = 1 if name == "ads_selected" else 0
        assert np.ravel(r[name]).tolist() == np.ravel(value + offset).tolist(), name


def assert_parity(r, port):
    assert_identical(r, port)
    rparity.assert_same(r, port)


def test_ucb_on_the_course_table(course_csv):
    r, port = ucb_r.run(data=course_csv), bandits.ucb(bandits.course_table())
    assert_parity(r, port)
    assert r["total_reward"] == port.total_reward == PUBLISHED["ucb_total_reward"] == 2178
    assert (port.ads_selected[-1000:] + 1).tolist() == PUBLISHED["ucb_last_1000_ads"]
    assert len(port.ads_selected) == 10_000


@pytest.mark.parametrize("sample_kind", SAMPLE_KINDS)
@pytest.mark.parametrize("seed", [1, 123, -7])
@pytest.mark.parametrize(
    ("script", "port"),
    [(random_r, bandits.random_selection), (thompson_r, bandits.thompson)],
    ids=["random", "thompson"],
)
def test_random_lessons_on_the_course_table(course_csv, script, port, seed, sample_kind):
    r = script.run(data=course_csv, seed=seed, sample_kind=sample_kind)
    assert_parity(r, port(bandits.course_table(), rng=RRandom(seed, sample_kind=sample_kind)))


def test_the_published_random_total_is_within_the_spread():
    table = bandits.course_table().to_numpy()
    mean, sd = table.mean(axis=1).sum(), np.sqrt(table.var(axis=1).sum())
    totals = [bandits.random_selection(table, rng=RRandom(s)).total_reward for s in range(200)]
    assert np.mean(totals) == pytest.approx(mean, abs=4 * sd / np.sqrt(len(totals)))
    assert np.std(totals) == pytest.approx(sd, rel=0.2)
    low, high = np.quantile(totals, [0.05, 0.95])
    assert low < PUBLISHED["random_total_reward_unseeded"] < high


@pytest.mark.parametrize(
    ("lesson", "total"),
    [
        ("upper_confidence_bound.R", 2178),
        ("random_selection.R", 1269),
        ("thompson_sampling.R", 2611),
    ],
)
def test_lessons_run_under_rscript_beside_the_csv(course_csv, lesson, total):
    code = "set.seed(1); source(commandArgs(TRUE)); cat(total_reward)"
    command = ["Rscript", "--vanilla", "-e", code, LESSONS / lesson]
    assert subprocess.check_output(command, cwd=course_csv.parent, text=True) == str(total)


@given(reward_matrices())
@example(np.zeros((50, 4)))
@example(np.ones((20, 1)))
@example(np.eye(3, 7))
@example(np.full((9, 2), 2**31 - 1))
@example(np.full((9, 2), 1e308))
def test_ucb(table):
    assert_parity(run_on(ucb_r, table), bandits.ucb(table))


@few_examples
@given(reward_matrices(min_rounds=10_000, min_ads=2))
def test_ucb_on_long_tables(table):
    assert_parity(run_on(ucb_r, table), bandits.ucb(table))


@given(reward_matrices(rewards="real", allow_negative=True))
@example(np.full((10, 3), -5.0))
@example(np.full((400, 2), -0.25))
def test_ucb_stops_in_the_round_where_r_picks_no_ad(table):
    try:
        port = bandits.ucb(table)
    except InputError as error:
        stop = int(re.match(r"In round (\d+) ", str(error))[1])
        # R picks ad 0 in that round, which spoils its sums, and fails in the next.
        picks = run_on(ucb_r, table[:stop])["ads_selected"].tolist()
        assert picks == [*(bandits.ucb(table[: stop - 1]).ads_selected + 1), 0]
        if stop < len(table):
            with pytest.raises(ScriptError):
                run_on(ucb_r, table)
    else:
        assert_parity(run_on(ucb_r, table), port)


@given(reward_matrices(allow_negative=True), seeds(), sample_kinds)
def test_random_selection(table, seed, sample_kind):
    r = run_on(random_r, table, seed=seed, sample_kind=sample_kind)
    assert_parity(r, bandits.random_selection(table, rng=RRandom(seed, sample_kind=sample_kind)))


@given(reward_matrices(rewards="binary"), seeds())
def test_thompson(table, seed):
    assert_parity(run_on(thompson_r, table, seed=seed), bandits.thompson(table, rng=RRandom(seed)))


@few_examples
@given(reward_matrices(min_rounds=10_000, min_ads=2, rewards="binary"), seeds())
def test_thompson_on_long_tables(table, seed):
    assert_parity(run_on(thompson_r, table, seed=seed), bandits.thompson(table, rng=RRandom(seed)))
