"""statsmodels' summaries hold only text. In a script's run, each remembers what it summarises."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

from rparity.values.proxies.view import SOURCE


def remember() -> None:
    """Patches statsmodels, so it is for a process that runs one script."""
    for module, method in (("summary", "add_table_params"), ("summary2", "add_base")):
        owner = importlib.import_module(f"statsmodels.iolib.{module}").Summary
        setattr(owner, method, _marking(getattr(owner, method)))


def _marking(add: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(add)
    def marked(summary: Any, *args: Any, **keywords: Any) -> None:
        add(summary, *args, **keywords)
        result = args[0] if args else keywords.get("res", keywords.get("results"))
        setattr(summary, SOURCE, result)
        if isinstance(summary.tables[-1], list):  # The coefficients, as text.
            setattr(summary.tables[-1], SOURCE, result)

    return marked
