"""Upper confidence bound: the port of upper_confidence_bound.R.

The lesson computes every ad's bound in every round. Most of that work cannot change the pick.
While an ad sits idle its bound only grows with the round number, so over a short window of rounds
it stays under a *ceiling*: its bound at the window's end. Likewise the playing ad's bound stays
over a *floor*: the same formula with the round number of the window's start. While that floor is
above all other ceilings, the playing ad wins again and nothing else needs computing.

This holds in floating point too. Correctly rounded *, /, sqrt and + never reverse an order, and
the logs of two round numbers differ by far more than log's error. Floors and ceilings only skip
work: every close contest is settled by the lesson's own arithmetic.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.bandits._rewards import Rewards, as_rewards, as_total
from rparity.bandits._rounds import Progress, stretches
from rparity.errors import InputError

NO_AD = -1
# Python plays about this many cells in the time that numba takes to load.
CELLS_WORTH_COMPILING = 1_000_000


@dataclass(frozen=True, eq=False)
class UCBResult:
    """The results of upper_confidence_bound.R, with ads counted from 0."""

    ads_selected: NDArray[np.int32]
    total_reward: int | float
    numbers_of_selections: NDArray[np.int64]
    sums_of_rewards: NDArray[np.float64]


def ucb(table: ArrayLike, *, progress: Progress | None = None, once: bool = False) -> UCBResult:
    """Play each row of `table` with the ad whose upper confidence bound is highest.

    `once` says that this process plays no other table, so a small one is not worth loading numba.
    """
    rewards = as_rewards(table)
    rounds, ads = rewards.shape
    ads_selected = np.empty(rounds, np.int32)
    counts = np.zeros(ads, np.int64)
    sums = np.zeros(ads)
    state = ads_selected, counts, sums, np.empty(ads)
    interpret = once and rewards.size <= CELLS_WORTH_COMPILING
    play: Callable[..., tuple[int, float]] = _play if interpret else _compiled_play()
    # `.data` gives Python's own numbers, which are quicker than numpy's.
    arrays = [array.data if interpret else array for array in state]
    total = 0.0
    for start, stop in stretches(rewards, progress):
        played, total = play(rewards, start, stop, *arrays, total)
        if played < stop:
            raise InputError(
                f"In round {played + 1} every ad's upper bound is at or below 0, so the lesson "
                "picks no ad and its R script fails. Shift the rewards so that none is negative."
            )
    return UCBResult(ads_selected, as_total(total, rewards), counts, sums)


@cache
def _compiled_play() -> Callable[..., tuple[int, float]]:
    from rparity.rlike.jit import kernel_with

    return kernel_with(_play, _contest, _upper_bound)


def _upper_bound(sum_of_rewards: float, count: int, log_n: float) -> float:
    if count == 0:
        return math.inf
    average_reward = sum_of_rewards / count
    delta_i = math.sqrt(3 / 2 * log_n / count)
    return average_reward + delta_i


def _contest(
    counts: NDArray[np.int64],
    sums: NDArray[np.float64],
    ceilings: NDArray[np.float64],
    log_n: float,
) -> tuple[int, float]:
    """The lesson's pick for one round, and the highest ceiling among the other ads."""
    ad, max_upper_bound = NO_AD, 0.0
    ad_ceiling = highest_rival = 0.0
    for i in range(len(counts)):
        loser_ceiling = ceilings[i]
        if ceilings[i] > max_upper_bound:
            # An ad with the leader's record has the leader's bound, and the first one wins.
            is_twin = ad != NO_AD and counts[i] == counts[ad] and sums[i] == sums[ad]
            if not is_twin:
                upper_bound = _upper_bound(sums[i], counts[i], log_n)
                if upper_bound > max_upper_bound:
                    ad, max_upper_bound = i, upper_bound
                    ad_ceiling, loser_ceiling = ceilings[i], ad_ceiling
        highest_rival = max(highest_rival, loser_ceiling)
    return ad, highest_rival


def _play(
    rewards: Rewards,
    start: int,
    stop: int,
    ads_selected: NDArray[np.int32],
    counts: NDArray[np.int64],
    sums: NDArray[np.float64],
    ceilings: NDArray[np.float64],
    total: float,
) -> tuple[int, float]:
    """Play rows `start` to `stop`. Return the row reached, short if no ad won, and the total."""
    ads = len(counts)
    row = start
    while row < stop:
        # Any length is exact. Bounds move more slowly as rounds pass, so windows can grow.
        window_end = min(row + 1 + int(math.sqrt(row) / 4), stop)
        log_first, log_last = math.log(row + 1), math.log(window_end)
        for i in range(ads):
            ceilings[i] = _upper_bound(sums[i], counts[i], log_last)

        while row < window_end:
            ad, highest_rival = _contest(counts, sums, ceilings, math.log(row + 1))
            if ad == NO_AD:
                return row, total

            # The winner plays this round, and plays on while it is sure to win again.
            count, sum_of_rewards = counts[ad], sums[ad]
            while True:
                reward = float(rewards[row, ad])
                ads_selected[row] = ad
                count += 1
                sum_of_rewards += reward
                total += reward
                row += 1
                floor = _upper_bound(sum_of_rewards, count, log_first)
                if row == window_end or floor <= highest_rival:
                    break
            counts[ad], sums[ad] = count, sum_of_rewards
            ceilings[ad] = _upper_bound(sum_of_rewards, count, log_last)
    return row, total
