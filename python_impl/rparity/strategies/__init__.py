"""Hypothesis strategies for the inputs on which ports go wrong."""

from rparity.strategies.rewards import reward_matrices, seeds
from rparity.strategies.shapes import data_frames, matrices, vectors
from rparity.values.model import NA_REAL as NA

__all__ = ["NA", "data_frames", "matrices", "reward_matrices", "seeds", "vectors"]
