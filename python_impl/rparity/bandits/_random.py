"""Random selection: the port of random_selection.R."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.bandits._rewards import Rewards, as_rewards, as_total
from rparity.bandits._rounds import Progress, check_rng, stretches
from rparity.rlike import RRandom
from rparity.rlike.jit import kernel
from rparity.rlike.kernels import unif_index


@dataclass(frozen=True, eq=False)
class RandomResult:
    """The results of random_selection.R, with ads counted from 0."""

    ads_selected: NDArray[np.int32]
    total_reward: int | float


def random_selection(
    table: ArrayLike, *, rng: RRandom, progress: Progress | None = None
) -> RandomResult:
    """Play each row of `table` with the ad that R's `sample(1:d, 1)` draws. Advances `rng`."""
    check_rng(rng)
    rewards = as_rewards(table)
    ads_selected = np.empty(len(rewards), np.int32)
    rounding = rng.sample_kind == "Rounding"
    total = 0.0
    for start, stop in stretches(rewards, progress):
        total = _play(rewards, start, stop, ads_selected, total, rng.stream, rounding)
    return RandomResult(ads_selected, as_total(total, rewards))


@kernel
def _play(
    rewards: Rewards,
    start: int,
    stop: int,
    ads_selected: NDArray[np.int32],
    total: float,
    stream: NDArray[Any],
    rounding: bool,
) -> float:
    for row in range(start, stop):
        ad = unif_index(stream, rewards.shape[1], rounding)
        ads_selected[row] = ad
        total += rewards[row, ad]
    return total
