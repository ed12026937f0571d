"""A result as plain data, for JSON."""

from typing import Any

from rparity.comparison import Comparison, Explanation, Place
from rparity.fuzzing.result import FuzzResult
from rparity.report import findings, view
from rparity.report.notes import NOTES
from rparity.report.spelling import KEYWORDS, Spelling
from rparity.verdict import Pair


def as_data(result: Comparison | FuzzResult, spelling: Spelling = KEYWORDS) -> dict[str, Any]:
    if isinstance(result, Comparison):
        return _comparison(result, spelling)
    found = _comparison(result.own if result.comparison is None else result.comparison, spelling)
    found |= {
        "verdict": result.verdict,
        "seed": result.seed,
        "cases": sum(result.valid.values()),
        "cases_by_kind": result.valid,
        "rejected": result.rejected,
        "seconds": round(result.seconds, 1),
        "adapted": [*map(spelling.respelt, view.fuzz_adapted(result))],
        "resized": result.resized,
    }
    if failure := result.failure:
        found |= {
            "out": str(failure.path),
            "shape": failure.shape,
            "replay": spelling.check(failure.scripts, failure.options),
        }
        found |= {"port_error": failure.crash} if failure.crash else {}
    return found


def _comparison(comparison: Comparison, spelling: Spelling) -> dict[str, Any]:
    reads = [
        {"script": run.source.name, "asked": read.asked, "path": read.path, "shape": read.shape}
        for run in comparison.runs
        for read in run.reads
    ]
    return {
        "verdict": comparison.verdict,
        "variables": [_variable(variable) for variable in comparison.variables],
        "open": comparison.open,
        "waived": comparison.waived,
        "explanation": comparison.explanation and _explanation(comparison.explanation),
        "hints": [*map(spelling.respelt, view.hints(comparison))],
        "seed": comparison.seed,
        "reads": reads,
        "adapted": [*map(spelling.respelt, findings.adapted(comparison))],
        "left_out": findings.left_out(comparison),
        "cautions": findings.cautions(comparison),
        "faults": [findings.fault(x, comparison) for x in comparison.faults],
    }


def _variable(variable: Pair) -> dict[str, Any]:
    difference = variable.first_difference
    shown = ("position", "r", "python", "what", "path", "count", "ulp")
    return {
        "r": variable.r,
        "python": variable.python,
        "verdict": variable.verdict,
        "first_difference": difference and {name: getattr(difference, name) for name in shown},
        "guessed": variable.guessed,
        "error": variable.match.gap if variable.verdict == "close" else None,
        "offset": variable.match.offset,
        "notes": [NOTES[note] for note in variable.match.notes],
    }


def _explanation(explanation: Explanation) -> dict[str, Any]:
    found = {"iteration": explanation.iteration, "variable": explanation.variable}
    found |= {"python_variable": explanation.python.name, "part": explanation.part} | _places(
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
            ("value", view.value_at(place)),
            ("condition_line", place.condition or None),
            ("file", place.file or None),
        )
    }
