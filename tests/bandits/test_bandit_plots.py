import matplotlib
import pytest

from rparity import RRandom, bandits
from rparity.bandits.plots import save_plot
from rparity.errors import InputError


def save(path, table, played=None):
    save_plot(path, table, bandits.ucb(played or table), policy="ucb", rng=RRandom(1))


def test_the_legend_has_the_three_totals(tmp_path):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        save(tmp_path / "ucb.svg", bandits.course_table())
    picture = (tmp_path / "ucb.svg").read_text()
    for label in ("UCB: 2,178", "Random selection: 1,269", "Best ad (5) every round: 2,695"):
        assert label in picture


def test_draws_the_smallest_table(tmp_path):
    save(tmp_path / "one.PNG", [[0]])
    assert (tmp_path / "one.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("plot", r"\.png"),
        ("plot.txt", r"\.png"),
        ("missing/plot.png", "no such folder"),
        ("folder.png", "another place"),
    ],
)
def test_refuses_a_bad_path(tmp_path, name, message):
    (tmp_path / "folder.png").mkdir()
    with pytest.raises(InputError, match=message):
        save(tmp_path / name, [[0]])


def test_refuses_the_result_of_another_table(tmp_path):
    with pytest.raises(InputError, match="not from this table"):
        save(tmp_path / "plot.png", [[0]], played=[[0], [1]])
