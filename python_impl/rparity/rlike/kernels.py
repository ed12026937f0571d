"""Single draws for use inside other numba kernels. `stream` is `RRandom.stream`."""

from rparity.rlike.beta import beta_rand
from rparity.rlike.twister import Stream, unif_rand
from rparity.rlike.unweighted import unif_index

__all__ = ["Stream", "beta_rand", "unif_index", "unif_rand"]
