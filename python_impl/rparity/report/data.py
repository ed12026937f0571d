"""A result as plain data, for JSON."""

from typing import Any

from rparity.parity.model import Comparison, Explanation, FuzzResult, Place, Variable
from rparity.report import view


def as_data(result: Comparison | FuzzResult) -> dict[str, Any]:
    if isinstance(result, Comparison):
        return _comparison(result)
    found = _comparison(result.comparison) if result.comparison is not None else {}
    found |= {
        "verdict": result.verdict,
        "seed": result.seed,
        "cases": sum(result.valid.values()),
        "cases_by_kind": result.valid,
        "rejected": result.rejected,
        "seconds": round(result.seconds, 1),
        "adapted": view.fuzz_adapted(result),
        "resized": result.resized,
    }
    if failure := result.failure:
        found |= {"out": str(failure.path), "shape": failure.shape, "replay": failure.replay}
        found |= {"port_error": failure.crash} if failure.crash else {}
    return found


def _comparison(comparison: Comparison) -> dict[str, Any]:
    reads = [
        {"script": run.source.name, "asked": read.asked, "path": read.path, "shape": read.shape}
        for run in comparison.runs
        for read in run.reads
    ]
    return {
        "verdict": comparison.verdict,
        "variables": [_variable(variable) for variable in comparison.variables],
        "explanation": comparison.explanation and _explanation(comparison.explanation),
        "hints": comparison.hints,
        "seed": comparison.seed,
        "reads": reads,
        "adapted": comparison.adapted,
        "left_out": comparison.left_out,
        "cautions": comparison.cautions,
    }


def _variable(variable: Variable) -> dict[str, Any]:
    difference = variable.first_difference
    shown = ("position", "r", "python", "what", "path", "count", "ulp")
    return {
        "r": variable.r,
        "python": variable.python,
        "verdict": variable.verdict,
        "first_difference": difference and {name: getattr(difference, name) for name in shown},
        "guessed": variable.guessed,
        "offset": variable.match.offset,
        "notes": variable.match.notes,
    }


def _explanation(explanation: Explanation) -> dict[str, Any]:
    found = {"iteration": explanation.iteration, "variable": explanation.variable}
    found |= {"python_variable": explanation.python.name} | _places(
        explanation.r, explanation.python
    )
    if draw := explanation.draw:
        where = {"number": draw.number, "iteration": draw.iteration}
        found |= {"draw": where | _places(draw.r, draw.python)}  # type: ignore[dict-item]
    if explanation.state:
        r, python = ({place.name: place.value for place in side} for side in explanation.state)
        found |= {"state": {"iteration": explanation.state_iteration, "r": r, "python": python}}  # type: ignore[dict-item]
    return found


def _places(r: Place, python: Place) -> dict[str, Any]:
    return {
        f"{side}_{key}": value
        for side, place in (("r", r), ("python", python))
        for key, value in (
            ("line", place.line),
            ("value", place.value),
            ("condition_line", place.condition or None),
            ("file", place.file or None),
        )
    }
