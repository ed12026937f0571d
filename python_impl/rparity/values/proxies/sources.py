"""statsmodels' summaries hold only text. In a script's run, each remembers what it summarises."""

import functools
import importlib
import sys
from collections.abc import Callable
from typing import Any

from rparity.values.proxies.view import SOURCE

# Results whose `summary` does not build on the common methods.
_OWN_SUMMARIES = {
    "statsmodels.duration.hazard_regression": "PHRegResults",
    "statsmodels.sandbox.stats.multicomp": "TukeyHSDResults",
    "statsmodels.stats.contrast": "ContrastResults",
}


def remember() -> None:
    """Patches statsmodels, so it is for a process that runs one script."""
    for module, method in (("summary", "add_table_params"), ("summary2", "add_base")):
        owner = importlib.import_module(f"statsmodels.iolib.{module}").Summary
        setattr(owner, method, _adding(getattr(owner, method)))
    for module, name in _OWN_SUMMARIES.items():
        if owner := getattr(sys.modules.get(module), name, None):
            owner.summary = _summarising(owner.summary)


def _mark(table: Any, result: Any) -> None:
    if hasattr(table, "as_text"):  # Neither text nor a DataFrame.
        setattr(table, SOURCE, result)


def _adding(add: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(add)
    def marked(summary: Any, *args: Any, **keywords: Any) -> None:
        add(summary, *args, **keywords)
        for table in (summary, summary.tables[-1]):
            _mark(table, args[0] if args else keywords.get("res", keywords.get("results")))

    return marked


def _summarising(summarise: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(summarise)
    def marked(result: Any, *args: Any, **keywords: Any) -> Any:
        summary = summarise(result, *args, **keywords)
        _mark(summary, result)
        return summary

    return marked
