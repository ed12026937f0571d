"""The one way that rparity compiles a function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Dividing by zero gives an infinity, as in R. fastmath would reorder the arithmetic.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": False}


def kernel(function: _Function) -> _Function:
    """Compile `function` on its first call, and keep the machine code on disk if possible."""
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # numba found no folder that it may write to
        compiled = numba.njit(**_OPTIONS)(function)
    return cast(_Function, compiled)
