"""The wording of a result, which the text and the HTML page share."""

from typing import NamedTuple

import numpy as np

from rparity.comparison import Comparison, Draw, Explanation, Place
from rparity.diff import Difference, cells
from rparity.fuzzing.result import Failure, FuzzResult
from rparity.report import findings
from rparity.report.hints import worded
from rparity.report.notes import NOTES
from rparity.runners.run import Run
from rparity.values.model import NA_REAL, RValue
from rparity.verdict import Pair

_NEIGHBOURS = 3
_ROW_WIDTH = 72


class Row(NamedTuple):
    verdict: str
    names: str
    detail: str
    notes: list[str]


class Context(NamedTuple):
    """Neighbouring elements of both sides. `at` is the column of the first difference."""

    positions: list[str]
    r: list[str]
    python: list[str]
    at: int
    shifted: bool


def labels(comparison: Comparison) -> tuple[str, str]:
    languages = [run.language for run in comparison.runs]
    return ("R", "Python") if languages[1] == "Python" else ("ref", "port")


def headline(comparison: Comparison) -> str:
    reference, port = (run.source.name for run in comparison.runs)
    count = len(comparison.ledger.open)
    if comparison.verdict == "incomplete":
        lacks = f"{port} has no partner for {count:,} result{'s' * (count > 1)} of {reference}"
        return findings.past_limit(comparison) or lacks
    if not comparison:
        return f"{port} does not match {reference}"
    return f"{port} matches {reference}{allowances(comparison)}"


def allowances(comparison: Comparison) -> str:
    """What a pass rests on."""
    gap = max((pair.match.gap for pair in comparison.variables), default=0.0)
    close = f", with a largest error of {gap:.2g}" if gap else ", up to what is noted"
    waived = f", apart from {len(comparison.waived):,} waived"
    given = ", given R's random numbers" * comparison.runs[1].chance.routed
    return close * (comparison.verdict == "close") + waived * bool(comparison.waived) + given


def row(variable: Pair, comparison: Comparison) -> Row:
    match, difference = variable.match, variable.first_difference
    names = variable.r if variable.r == variable.python else f"{variable.r} = {variable.python}"
    detail = findings.described(variable.result)
    if difference and (not difference.path or difference.what not in ("value", "length")):
        detail = sides(difference, comparison)
    elif difference and difference.what == "value" and len(variable.result.value) == match.size:
        detail = f"{difference.count:,} of {match.size:,} differ, first at {difference.path}"
    elif difference:
        detail += f", first at {difference.path}"
    elif match.gap:
        detail += f", within {match.gap:.2g}"
    notes = ["guessed pair"] * (variable.guessed and variable.result.kind == "held") + [
        "R counts from 1"
    ] * match.offset
    return Row(match.verdict, names, detail, [*notes, *(NOTES[x] for x in match.notes)])


def sides(difference: Difference, comparison: Comparison) -> str:
    r, python = labels(comparison)
    left, right = str(difference.r), str(difference.python)
    if difference.vectors and difference.what != "shape":
        left, right = (cells.text(x, difference.position - 1) for x in difference.vectors)
    what = "" if difference.what in ("value", "length") else f"{difference.what}: "
    apart = f" ({difference.ulp:,} ulp apart)" if difference.ulp else ""
    return f"{what}{r} {left}, {python} {right}{apart}"


def first_difference(variable: Pair, comparison: Comparison) -> str:
    difference = variable.first_difference
    assert difference is not None
    text = f"{variable.r}{difference.path}: {sides(difference, comparison)}"
    if variable.match.offset and difference.what == "value" and isinstance(difference.python, int):
        text += f" ({difference.python + 1} when counted from 1)"
    if difference.vectors and difference.what != "shape":
        lengths = [len(vector) for vector in difference.vectors]
        text += f"; lengths {lengths[0]:,} and {lengths[1]:,}" * (lengths[0] != lengths[1])
    return text


def context(variable: Pair) -> Context | None:
    """Positions that count from 0 are shown counted from 1, so that the same ones look it."""
    difference = variable.first_difference
    if not difference or not difference.vectors or difference.what == "shape":
        return None
    r, python = difference.vectors
    shifted = bool(variable.match.offset) and python.is_number
    if shifted:
        python = RValue("double", np.where(python.missing(), NA_REAL, python.data + 1))
    at, longest = difference.position - 1, max(len(r), len(python))
    for reach in range(_NEIGHBOURS, -1, -1):
        places = range(max(at - reach, 0), min(at + reach + 1, longest))
        left, right = ([cells.text(vector, x) for x in places] for vector in (r, python))
        if sum(max(len(a), len(b)) + 2 for a, b in zip(left, right, strict=True)) <= _ROW_WIDTH:
            break
    if len(places) < 2:
        return None
    return Context([str(place + 1) for place in places], left, right, at - places.start, shifted)


def hints(comparison: Comparison) -> list[str]:
    return [worded(hint, comparison.runs[1].source) for hint in comparison.hints]


def cause(explanation: Explanation) -> str:
    if explanation.part == "training data":
        return "the models are given different data"
    if explanation.part == "fit":
        return f"{explanation.variable} is fitted in another way"
    when = f" in iteration {explanation.iteration:,}" if explanation.iteration else ""
    return f"{explanation.variable} first differs{when}"


def value_at(place: Place) -> str:
    element = " (element {} of {})".format(*place.element) if place.element else ""
    counting = f" (counted from {place.counted_from})" * (place.counted_from is not None)
    return place.value + element + counting + ", unchanged in this iteration" * place.unchanged


def assigned(place: Place) -> str:
    return f"{place.name}{place.path} = {value_at(place)}" if place.value else place.name


def draw_heading(draw: Draw) -> str:
    when = f", in iteration {draw.iteration:,}" if draw.iteration else ""
    return f"Random draw {draw.number:,} is the first whose arguments differ{when}"


def fuzz_headline(result: FuzzResult) -> str:
    tables = sum(result.valid.values())
    if result.own.verdict == "incomplete":
        return headline(result.own)
    if result.failure:
        return f"the scripts part on generated table {tables:,}"
    within = ", up to rounding or a tolerance," if result.close else ""
    given = ", given R's random numbers" * result.own.runs[1].chance.routed
    return f"the scripts agree{within} on {tables:,} generated tables{given}"


def fuzz_tally(result: FuzzResult) -> str:
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in result.valid.items())
    rejected = f"; R rejected {result.rejected:,} more" if result.rejected else ""
    return f"{kinds}{rejected} ({result.seconds:.0f} s, `seed={result.seed}`)"


def fuzz_adapted(result: FuzzResult) -> list[str]:
    resized = [
        f"{name}: its hard-coded {' and '.join(map(str, sizes))} followed each table's size"
        for name, sizes in result.resized.items()
    ]
    resized += [f"only the first table, {result.varied}, was varied"] * bool(result.varied)
    kept = f"the number of {' and '.join(result.kept)} was kept, as the port cannot follow"
    return resized + [kept] * bool(result.kept) + findings.adapted(result.own)


def saved(failure: Failure) -> str:
    shapes = ["{:,} x {:,}".format(*shape) for shape in (failure.shape, failure.shrunk_from)]
    wide = ", with fewer rows than columns" * (failure.shape[0] < failure.shape[1])
    return (
        f"Saved the {shapes[0]} table{wide}, shrunk from {shapes[1]}, as {failure.path}. Replay it:"
    )


def located(place: Place, run: Run) -> str:
    return f"{place.file} line {place.line}" if place.file else run.source.place(place.line)
