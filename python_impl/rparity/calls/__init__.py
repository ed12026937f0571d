"""R's functions, called from Python with values, and a port held to them."""

from rparity.calls.functions import R
from rparity.calls.handles import Handle

__all__ = ["Handle", "R"]
