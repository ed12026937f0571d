"""What the three ports share in running their rounds."""

from collections.abc import Callable, Iterator

from rparity.bandits._rewards import Rewards
from rparity.errors import InputError

Progress = Callable[[int], None]

# Kernels return after each stretch, so that a long run can show progress and answer Ctrl-C.
CELLS_PER_STRETCH = 2_000_000


def stretches(rewards: Rewards, progress: Progress | None) -> Iterator[tuple[int, int]]:
    """Yield the start and stop row of each stretch, and report the rounds done after it."""
    if progress is not None and not callable(progress):
        raise InputError(f"progress={progress!r} must be a function that takes the rounds done.")
    rounds, ads = rewards.shape
    length = max(1, CELLS_PER_STRETCH // ads)
    for start in range(0, rounds, length):
        stop = min(start + length, rounds)
        yield start, stop
        if progress is not None:
            progress(stop)


def check_rng(rng: object) -> None:
    from rparity.rlike import RRandom  # here, so that `ucb` can run without numba

    if not isinstance(rng, RRandom):
        raise InputError(
            f"rng={rng!r} ({type(rng).__name__}) cannot give R's draws. Pass rng=RRandom(seed)."
        )
