"""The picture of one run: the lesson's histogram, and what the policy earned."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from rparity.bandits import RandomResult, ThompsonResult, UCBResult, random_selection
from rparity.bandits._rewards import Rewards, as_rewards
from rparity.errors import InputError
from rparity.rlike import RRandom

FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
POLICY_NAMES = {"ucb": "UCB", "random": "Random selection", "thompson": "Thompson sampling"}
MAX_POINTS = 2000
BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#666666"


def save_plot(
    path: str | os.PathLike[str],
    table: ArrayLike,
    result: UCBResult | RandomResult | ThompsonResult,
    *,
    policy: str,
    rng: RRandom,
) -> None:
    """Save the histogram of `result` beside its cumulative reward on `table`.

    `policy` is the name to show. `rng` draws the random selection that it is set against.
    """
    path = Path(path)
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"Cannot save a plot as {path}. End its name with {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot save a plot in {path.parent}: no such folder. Create it first.")
    rewards, picks = as_rewards(table), result.ads_selected
    if len(picks) != len(rewards) or picks.max() >= rewards.shape[1]:
        raise InputError("The result is not from this table. Pass the table that was played.")

    name = POLICY_NAMES.get(policy, policy)
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    _draw_histogram(left, picks, rewards.shape[1], name)

    best_ad = int(rewards.sum(axis=0, dtype=np.float64).argmax())
    _draw_earnings(right, rewards, best_ad, f"Best ad ({best_ad + 1}) every round", GREY, "--")
    _draw_earnings(right, rewards, picks, name, BLUE, "-")
    if not isinstance(result, RandomResult):
        baseline = random_selection(rewards, rng=rng).ads_selected
        _draw_earnings(right, rewards, baseline, POLICY_NAMES["random"], ORANGE, ":")
    right.set(title="Cumulative reward", xlabel="Round", ylabel="Reward")
    right.legend(frameon=False)
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
    try:
        figure.savefig(path, dpi=130)
    except OSError as error:
        raise InputError(f"Cannot save {path}: {error.strerror}. Choose another place.") from error


def _draw_histogram(axes: Axes, picks: NDArray[np.int32], ads: int, name: str) -> None:
    axes.bar(np.arange(1, ads + 1), np.bincount(picks, minlength=ads), color=BLUE)
    axes.set(title=f"{name}: ads selected", xlabel="Ad, counted from 1", ylabel="Rounds")
    axes.set_xlim(0.4, ads + 0.6)
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5]))


def _draw_earnings(
    axes: Axes, rewards: Rewards, picks: NDArray[Any] | int, name: str, color: str, style: str
) -> None:
    rounds = len(rewards)
    earned = np.append(0.0, rewards[np.arange(rounds), picks]).cumsum()
    shown = np.linspace(0, rounds, min(rounds + 1, MAX_POINTS)).round().astype(int)
    axes.plot(shown, earned[shown], style, color=color, label=f"{name}: {earned[-1]:,.10g}")
