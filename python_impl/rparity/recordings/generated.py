"""Generated examples differ from one test run to the next, so no recording can hold them."""

import contextlib
from collections.abc import Callable, Iterator

# The pytest plugin listens here, to skip the test in replay. No thread-locals: a check has threads.
listeners: list[Callable[[], None]] = []
open_blocks: list[object] = []


@contextlib.contextmanager
def generated_examples() -> Iterator[None]:
    """Runs in this block need live R: pytest does not record them, and skips the test in replay."""
    for listener in listeners:
        listener()
    open_blocks.append(object())
    try:
        yield
    finally:
        open_blocks.pop()
