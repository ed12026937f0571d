"""Tables of rewards for the bandit lessons, and seeds."""

from typing import Any, Literal

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.typing import NDArray

from rparity.errors import InputError
from rparity.strategies.options import MAX_DRAWN_CELLS, check_flags, size_range

Matrix = NDArray[Any]

_LARGEST_R_INTEGER = 2**31 - 1


def seeds() -> st.SearchStrategy[int]:
    """Every integer that R's `set.seed` accepts."""
    return st.integers(-_LARGEST_R_INTEGER, _LARGEST_R_INTEGER)


def reward_matrices(
    *,
    min_rounds: int = 1,
    max_rounds: int | None = None,
    min_ads: int = 1,
    max_ads: int | None = None,
    rewards: Literal["any", "binary", "real"] = "any",
    allow_negative: bool = False,
) -> st.SearchStrategy[Matrix]:
    """Tables of rounds by ads: int64 for "binary" rewards, float64 for "real" ones.

    They include heavy ties, all zeros, one ad, and fewer rounds than ads. There are at most 200
    rounds and 10 ads, unless a minimum or maximum says otherwise. With `allow_negative`, real
    rewards may be below 0, which can make the UCB lesson fail.
    """
    shapes = st.tuples(
        st.integers(*size_range("rounds", min_rounds, max_rounds, usual_max=200)),
        st.integers(*size_range("ads", min_ads, max_ads, usual_max=10)),
    )
    check_flags(allow_negative=allow_negative)
    binary = shapes.flatmap(_binary)
    real = shapes.flatmap(lambda shape: _real(shape, allow_negative))
    kinds = {"any": binary | real, "binary": binary, "real": real}
    if not isinstance(rewards, str) or rewards not in kinds:
        raise InputError(f'rewards={rewards!r} must be "any", "binary" or "real".')
    return kinds[rewards]


def _binary(shape: tuple[int, int]) -> st.SearchStrategy[Matrix]:
    def clicks(seed: int, rates: tuple[float, float]) -> Matrix:
        generator = np.random.default_rng(seed)
        return (generator.random(shape) < generator.uniform(*rates, shape[1])).astype(np.int64)

    # The range of the ads' click rates: none, like the course's, any, all equal, rare, always.
    rates = st.sampled_from([(0, 0), (0, 0.3), (0, 1), (0.5, 0.5), (0, 0.02), (1, 1)])
    expanded = st.builds(clicks, st.integers(0, 2**32), rates)
    if shape[0] * shape[1] > MAX_DRAWN_CELLS:
        return expanded
    return arrays(np.int64, shape, elements=st.integers(0, 1)) | expanded


def _real(shape: tuple[int, int], allow_negative: bool) -> st.SearchStrategy[Matrix]:
    def amounts(seed: int, scale: float, places: int | None, shift: float, tied: bool) -> Matrix:
        generator = np.random.default_rng(seed)
        table = (generator.random(shape) * generator.uniform(0.5, 1, shape[1]) - shift) * scale
        if tied:
            table[:] = table[:, :1]
        return table if places is None else table.round(places)

    expanded = st.builds(
        amounts,
        seed=st.integers(0, 2**32),
        scale=st.sampled_from([1, 5, 100, 1e-3]),
        places=st.sampled_from([0, 1, 2, None]),  # few decimal places make many ties
        shift=st.sampled_from([0, 0.25, 0.5, 1] if allow_negative else [0]),
        tied=st.sampled_from([False, False, False, True]),
    )
    if shape[0] * shape[1] > MAX_DRAWN_CELLS:
        return expanded
    cells = st.floats(-100 if allow_negative else 0, 100, allow_subnormal=False)
    return arrays(np.float64, shape, elements=cells) | expanded
