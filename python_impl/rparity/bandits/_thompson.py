"""Thompson sampling: the port of thompson_sampling.R."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.bandits._rewards import Rewards, as_rewards
from rparity.bandits._rounds import Progress, check_rng, stretches
from rparity.rlike import RRandom
from rparity.rlike.jit import kernel
from rparity.rlike.kernels import beta_rand


@dataclass(frozen=True, eq=False)
class ThompsonResult:
    """The results of thompson_sampling.R, with ads counted from 0."""

    ads_selected: NDArray[np.int32]
    total_reward: int
    numbers_of_rewards_1: NDArray[np.int64]
    numbers_of_rewards_0: NDArray[np.int64]


def thompson(table: ArrayLike, *, rng: RRandom, progress: Progress | None = None) -> ThompsonResult:
    """Play each row of a 0/1 `table` with the ad whose `rbeta` draw is highest. Advances `rng`."""
    check_rng(rng)
    rewards = as_rewards(table, binary=True)
    rounds, ads = rewards.shape
    ads_selected = np.empty(rounds, np.int32)
    wins, losses = np.zeros(ads, np.int64), np.zeros(ads, np.int64)
    for start, stop in stretches(rewards, progress):
        _play(rewards, start, stop, ads_selected, wins, losses, rng.stream)
    return ThompsonResult(ads_selected, int(wins.sum()), wins, losses)


@kernel
def _play(
    rewards: Rewards,
    start: int,
    stop: int,
    ads_selected: NDArray[np.int32],
    wins: NDArray[np.int64],
    losses: NDArray[np.int64],
    stream: NDArray[Any],
) -> None:
    for row in range(start, stop):
        ad, max_random = 0, 0.0
        for i in range(len(wins)):
            random_beta = beta_rand(stream, wins[i] + 1.0, losses[i] + 1.0)
            if random_beta > max_random:
                ad, max_random = i, random_beta
        ads_selected[row] = ad
        if rewards[row, ad] == 1:
            wins[ad] += 1
        else:
            losses[ad] += 1
