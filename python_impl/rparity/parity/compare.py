"""Compare the results of two runs."""

from collections.abc import Iterable, Mapping
from typing import Any

from rparity.diff import cells
from rparity.errors import InputError
from rparity.explain.hints import hints_for
from rparity.parity.model import Comparison, Variable
from rparity.parity.naming import namesakes
from rparity.parity.pairing import pair_up
from rparity.parity.pairs import Pairs
from rparity.parity.results import in_model
from rparity.parity.selection import Selection, Tolerance, Variables
from rparity.runners.run import Run
from rparity.runners.script import Script
from rparity.runners.sources import Source
from rparity.values import from_python
from rparity.values.from_python import attributes_of


def compare(
    r: object,
    python: object,
    *,
    variables: Variables = None,
    one_based: Iterable[str] = (),
    tolerance: Tolerance = None,
) -> Comparison:
    """Compare an R run with a `PyScript` run, a mapping or a dataclass; or two plain values.

    `variables` chooses what is compared: R's names, or a mapping from them to Python's.
    `one_based` names values that count from 1 in R and from 0 in Python. `tolerance` is relative,
    for all numbers or by name. Where there is nothing to compare, this raises a RparityError.
    """
    selection = Selection.of(variables, one_based, tolerance)
    if isinstance(r, Script) or isinstance(python, Script):
        raise InputError("Pass a script's run, as in script.run(data=...), or use rparity.check.")
    if not isinstance(r, Run) and (_named(r) is None or _named(python) is None):
        r, python = {"value": r}, {"value": python}
    if isinstance(python, Run) and python.language == "R" != getattr(r, "language", "Python"):
        raise InputError("Pass the R run first, and the Python side second.")
    return compare_runs(_as_run(r, "R"), _as_run(python, "Python"), selection)[0]


def compare_runs(reference: Run, port: Run, selection: Selection) -> tuple[Comparison, Pairs]:
    pairs = pair_up(reference, port, selection)
    made = pairs.made
    selection.check_names(entry for pair in made for entry in (pair.r, pair.python))
    variables = [Variable(x.r.name, x.python.name, x.match, x.r.value, x.guessed) for x in made]
    comparison = Comparison(variables, (reference, port), left_out=_left_out(pairs))
    comparison.adapted = [*reference.adapted, *port.adapted, *pairs.adapted]
    comparison.cautions = pairs.cautions
    if differing := next((pair for pair in made if pair.match.verdict == "differs"), None):
        comparison.hints = hints_for(differing, reference, port)
    return comparison, pairs


def _left_out(pairs: Pairs) -> list[str]:
    found: dict[str, None] = {}
    for r in pairs.unpaired:
        named = namesakes(pairs, r)
        if in_model(r) and r.parent:
            compared = any(part in pairs.paired for part in r.parent.parts)
            found[f"{'the rest of ' if compared else ''}{r.parent.name}"] = None
        elif pairs.selection.variables and named and not pairs.agree(r, named[0]):
            found[f"{r.name} (which differs)"] = None
        else:
            found[f"{r.name} ({cells.summary(r.value)})"] = None
    # The port's own extras matter where one of them could be such a result in disguise.
    names = [x.name for x in pairs.spare if x.role.kind == "result" and not x.local]
    if found and names:
        found[f"in {pairs.scripts[1]}: {' '.join(names[:6])}{' ...' * (len(names) > 6)}"] = None
    return list(found)


def _named(side: object) -> Mapping[Any, Any] | None:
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
            f"{type(side).__name__}. Name the value, as in {{'total_reward': total}}."
        )
    exact = {str(name): from_python(value) for name, value in values.items()}
    return Run(language, Source(f"the {language} side", ""), exact, {})
