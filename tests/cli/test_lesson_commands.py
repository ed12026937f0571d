"""demo, bandit and doctor. The totals are R's on the course table."""

import os
import subprocess
import sys

import pytest

NO_R = {name: value for name, value in os.environ.items() if name != "R_HOME"} | {"PATH": ""}


def test_demo(rparity, tmp_path):
    text = rparity("demo", "--report", "demo.html")
    assert "on the course table" in text
    for lesson, total in (("UCB", 2178), ("Random selection", 1269), ("Thompson sampling", 2611)):
        assert f"{lesson}: total reward R {total}, Python {total}; 10,000 of 10,000" in text
    assert "ad  5 6,323 " in text
    assert (tmp_path / "demo.html").read_text().count("<svg") == 3


def test_demo_on_real_rewards_says_what_it_left_out(rparity, write):
    write("real.csv", "a;b\n0,5;1,25\n2;0,75\n0,25;3\n1,5;0\n")
    found = rparity("demo", "--data", "real.csv", "--json")
    assert found["verdict"] == "same"
    assert [lesson["lesson"] for lesson in found["lessons"]] == ["ucb", "random"]
    assert "Thompson" in found["left_out"][0]


def test_demo_falls_back_to_the_sample_table(rparity, write):
    write("thompson.py", "")  # Hides the package that ships the course table.
    assert "the sample table" in rparity("demo")


@pytest.mark.parametrize(
    ("words", "total"),
    [(["ucb"], 2178), (["thompson"], 2611), (["random", "--sample-kind", "Rounding"], 1257)],
)
def test_bandit_needs_no_r(rparity, words, total):
    found = rparity("bandit", *words, "ads.csv", "--json", env=NO_R)
    assert found["total_reward"] == total
    assert (len(found["ads_selected"]), min(found["ads_selected"])) == (10_000, 0)


def test_bandit_plots_and_survives_an_ascii_terminal(rparity, tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "6,323 ####" in rparity("bandit", "ucb", "ads.csv", "--plot", "a.png", env=environment)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_bandit_names_the_way_out_of_a_doubtful_table(rparity, write, ads):
    rows = ads.read_text().splitlines()
    write("ids.csv", "\n".join(f"{number or 'id'},{row}" for number, row in enumerate(rows)))
    assert "--columns 2-11" in rparity("bandit", "ucb", "ids.csv", "--json", status=2)["error"]
    assert "2178" in rparity("bandit", "ucb", "ids.csv", "--columns", "2-11")


def test_doctor(rparity, tmp_path):
    assert "All is well" in rparity("doctor")
    assert "apt-get install" in rparity("doctor", status=2, env=NO_R)
    found = rparity("doctor", "--json", status=2, env=NO_R | {"R_HOME": str(tmp_path)})
    assert found["verdict"] == "error"
    assert "Unset R_HOME" in found["error"]


@pytest.mark.parametrize("command", [[], ["check"], ["bandit"]])
def test_help_loads_no_slow_library(command):
    words = [sys.executable, "-X", "importtime", "-m", "rparity.cli", *command, "--help"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "pandas", "numba", "matplotlib", "hypothesis"}
