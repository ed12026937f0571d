"""Hypothesis gives an example 200 ms. That is for the port: R alone needs longer to start."""

import contextlib
import sys
import time

_KEY = "rparity"


def excuse(since: float) -> None:
    """Keep the time that has passed from counting against the current example's deadline."""
    control = sys.modules.get("hypothesis.control")
    if control is None or not control.currently_in_test_context():
        return
    # Hypothesis deducts the time that it spent drawing, and has no public way to add to that.
    with contextlib.suppress(AttributeError):
        times = control.current_build_context().data.draw_times
        if _KEY not in times:
            # By then the deadline is checked, and the health check for slow drawing is not.
            control.cleanup(lambda: times.pop(_KEY))
        times[_KEY] = times.get(_KEY, 0.0) + time.perf_counter() - since
