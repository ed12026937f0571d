"""`rparity bandit` on the course table as people save it. R's total there is 2178."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rparity import bandits
from rparity.cli import main

TABLE = bandits.course_table()
CLEAN = TABLE.to_csv(index=False)


def ucb(path, *flags, status=0):
    result = CliRunner().invoke(main, ["bandit", "ucb", str(path), *map(str, flags), "--json"])
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def test_semicolons_decimal_commas_and_an_index(write):
    saved = "\ufeff" + (TABLE * 1.0).to_csv(sep=";", decimal=",", lineterminator="\r\n")
    assert ucb(write("ads.csv", saved))["total_reward"] == 2178


@pytest.mark.parametrize(
    ("saved", "flag"),
    [
        (CLEAN.replace("Ad ", ""), "--header"),
        (CLEAN + ",".join(map(str, TABLE.sum())), "--totals"),
    ],
    ids=["header of numbers", "last row of totals"],
)
def test_the_flag_that_the_error_names_gives_the_clean_total(write, saved, flag):
    path = write("ads.csv", saved)
    assert f"Pass {flag} " in ucb(path, status=2)["error"]
    assert ucb(path, flag)["total_reward"] == 2178


def test_a_plot_never_replaces_the_table(write):
    path = write("ads.svg", CLEAN)
    assert "one of your inputs" in ucb(path, "--plot", path, status=2)["error"]
    assert path.read_text() == CLEAN


def test_rewards_that_overflow_are_refused(write):
    path = write("huge.csv", "a,b\n1e308,1e308\n1e308,1e307\n1e308,1e306\n")
    assert "Scale them down" in ucb(path, status=2)["error"]


def test_ucb_on_a_small_table_loads_no_slow_library(ads):
    words = [sys.executable, "-X", "importtime", "-m", "rparity.cli", "bandit", "ucb", ads]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert loaded & {"numpy", "pandas", "numba", "matplotlib"} == {"numpy"}
