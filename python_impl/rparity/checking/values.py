"""Compare what the user hands over: runs, mappings, dataclasses or plain values."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rparity.checking.runs import compare_runs
from rparity.comparison import Comparison
from rparity.diff import Rules
from rparity.errors import InputError
from rparity.ledger.entry import Entry
from rparity.pairing.likeness import plain
from rparity.pairing.selection import Selection
from rparity.runners.run import Run
from rparity.runners.script import Script
from rparity.runners.sources import Source
from rparity.values import RValue, from_python, proxies
from rparity.values.from_python import attributes_of
from rparity.values.model import strings
from rparity.values.results import original_of
from rparity.verdict import Pair, judge


def compare_sides(r: object, python: object, selection: Selection) -> Comparison:
    if isinstance(r, Script) or isinstance(python, Script):
        raise InputError("Pass a script's run, as in script.run(data=...), or use rparity.check.")
    if isinstance(python, Run) and python.language == "R" != getattr(r, "language", "Python"):
        raise InputError("Pass the R run first, and the Python side second.")
    if not isinstance(r, Run) and (_named(r) is None or _named(python) is None):
        r, python = {"value": r}, {"value": python}
    runs = _as_run(r, "R"), _as_run(python, "Python")
    if isinstance(r, Run) or isinstance(python, Run) or selection.variables:
        return compare_runs(*runs, selection)
    return _compare_mappings(runs, selection)


def _compare_mappings(runs: tuple[Run, Run], selection: Selection) -> Comparison:
    """Each key must be on both sides, unless it is waived."""
    spelt = {plain(key): key for key in runs[1].exact}
    partners = {
        x: selection.pair.get(x) or (x if x in runs[1] else spelt.get(plain(x)))
        for x in runs[0].exact
    }
    lacking = [
        x for x, partner in partners.items() if partner is None and x not in selection.ignore
    ]
    if lacking or runs[1].exact.keys() - {*partners.values(), *selection.ignore}:
        keys = [
            Entry("keys", strings(*sorted(run.exact)), "held", in_r=run is runs[0]) for run in runs
        ]
        return Comparison(judge(keys[:1], [Pair(keys[0], keys[1], Rules())]), runs)
    chosen = {x: partner for x, partner in partners.items() if partner}
    return compare_runs(*runs, replace(selection, variables=chosen))


def _named(side: object) -> Mapping[Any, Any] | None:
    if (
        isinstance(side, RValue)
        or original_of(side)
        or hasattr(type(side), "__rvalue__")
        or proxies.view_of_object(side)
    ):
        return None
    if isinstance(side, Mapping):
        return side
    if (fields := attributes_of(side)) is not None or hasattr(side, "shape"):
        return fields
    return {x: y for x, y in getattr(side, "__dict__", {}).items() if not callable(y)} or None


def _as_run(side: object, language: str) -> Run:
    if isinstance(side, Run):
        return side
    values = _named(side)
    if values is None:
        raise InputError(
            f"The {language} side must be a mapping, a dataclass or a script's run, not a "
            f"{type(side).__name__}. Name the value, as in {{'total': total}}."
        )
    exact = {str(name): original_of(value) or from_python(value) for name, value in values.items()}
    return Run(language, Source(f"the {language} side", ""), exact)
