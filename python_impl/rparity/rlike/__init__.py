"""R's random numbers and numerics in Python, bit for bit, without R."""

from typing import TYPE_CHECKING, Any

from rparity.rlike.rounding import round
from rparity.rlike.split import sample_split
from rparity.rlike.summaries import cumsum, mean, scale, sd, sum, var

__all__ = ["RRandom", "cumsum", "mean", "round", "sample_split", "scale", "sd", "sum", "var"]

if TYPE_CHECKING:
    from rparity.rlike.generator import RRandom
else:

    def __getattr__(name: str) -> Any:
        # RRandom loads on first use, because it alone needs numba, whose import is slow.
        if name != "RRandom":
            raise AttributeError(f"module 'rparity.rlike' has no attribute {name!r}")
        from rparity.rlike.generator import RRandom

        return RRandom
