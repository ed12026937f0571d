"""Limits that stop a runaway script. All lie well above real use."""

import os

DEFAULT_TIMEOUT = 300.0
FUZZ_BUDGET = 60.0
# These three apply to each variable, with all of its parts.
MAX_ELEMENTS = 100_000_000
MAX_LIST_NODES = 1_000_000
MAX_DEPTH = 100
# A larger sparse matrix is held as its stored cells alone.
MAX_DENSE_CELLS = 1_000_000
# A function that runs more often than this is a helper, whose variables are no results.
MAX_CALLS = 8
MAX_OUTPUT_BYTES = 256 * 2**20
MAX_SHOWN = 1_000_000
TOO_MUCH_SHOWN = f"It was stopped after printing {MAX_SHOWN:,} values. Look for an endless loop."


def max_memory_bytes() -> int:
    """Half of the machine for each worker, since two run at once."""
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
