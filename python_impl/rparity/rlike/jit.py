"""How rparity compiles a function."""

import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Dividing by zero gives an infinity, as in R. fastmath would reorder the arithmetic.
_ARITHMETIC = {"error_model": "numpy", "fastmath": False}
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: _Function) -> _Function:
    """Compile `function` on its first call, and keep the machine code on disk if possible."""
    return _compiled(function)


def kernel_with(function: _Function, *helpers: Callable[..., Any]) -> _Function:
    """A kernel of a plain function that calls plain `helpers`. All still run as Python too."""
    for helper in helpers:
        register_jitable(**_ARITHMETIC)(helper)
    return _compiled(function)


def inlined(function: _Function) -> _Function:
    """A kernel that runs once per draw, and so may not make arrays.

    It does without numba's reference counts, which cost several times as much as a draw.
    """
    return _compiled(function, _nrt=False, forceinline=True)


def shared(function: _Function) -> _Function:
    """As `inlined`, for a long function: a copy in every caller would take long to compile."""
    return _compiled(function, _nrt=False)


def _compiled(function: _Function, **options: object) -> _Function:
    options |= {"nogil": True, **_ARITHMETIC}
    # numba renews a kernel when its own file changes, but not when one that it calls does.
    # It stores the code under this name, so any change here leaves all the old code unused.
    function.__qualname__ += f"_{_SOURCES:08x}"
    # In a worker, numba's own cache lasts for only one run.
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = os.environ.get("RPARITY_KERNEL_CACHE", usual)
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # numba found no folder that it may write to
        compiled = numba.njit(**options)(function)
    finally:
        numba.config.CACHE_DIR = usual
    return cast(_Function, compiled)
