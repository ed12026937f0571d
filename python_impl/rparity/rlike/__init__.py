"""R's random numbers and numerics in Python, bit for bit, without R."""

from rparity.rlike.generator import RRandom

__all__ = ["RRandom"]
