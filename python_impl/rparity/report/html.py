"""A result as one self-contained page. The template escapes all that it is given."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from rparity.comparison import Comparison
from rparity.errors import InputError
from rparity.fuzzing.result import FuzzResult
from rparity.report import charts, findings, view
from rparity.report.charts import Chart
from rparity.report.spelling import KEYWORDS, Spelling

_LINES_AROUND = 150


class Part(NamedTuple):
    title: str
    comparison: Comparison
    charts: Sequence[Chart] = ()


class Line(NamedTuple):
    number: int
    code: str
    mark: str  # "cause", "condition" or nothing.


def page_of(result: Comparison | FuzzResult, spelling: Spelling = KEYWORDS) -> str:
    if isinstance(result, FuzzResult) and result.own.verdict == "incomplete":
        result = result.own
    if isinstance(result, Comparison):
        return page(result.verdict, view.headline(result), [Part("", result)], spelling=spelling)
    parts = [Part("", result.comparison)] if result.comparison is not None else []
    notes = [f"Tried: {view.fuzz_tally(result)}", *view.fuzz_adapted(result)]
    command = ""
    if failure := result.failure:
        notes += [f"R finishes, and the port does not: {failure.crash}"] * bool(failure.crash)
        notes, command = (
            [*notes, view.saved(failure)],
            spelling.check(failure.scripts, failure.options),
        )
    return page(result.verdict, view.fuzz_headline(result), parts, notes, command, spelling)


def page(
    verdict: str,
    headline: str,
    parts: Sequence[Part],
    notes: Sequence[str] = (),
    code: str = "",
    spelling: Spelling = KEYWORDS,
) -> str:
    given = {"verdict": verdict, "headline": headline, "parts": parts, "notes": notes}
    return render("page.html", **given, code=code, spelling=spelling)


def render(template: str, **given: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rparity.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(
        **given,
        view=view,
        findings=findings,
        geometry=charts,
        listing=_listing,
    )


def save(path: str | os.PathLike[str], html: str) -> None:
    try:
        Path(path).write_text(html, encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(
            f"Cannot save {path}: {error.strerror}. Choose another `report=`."
        ) from None


def _listing(comparison: Comparison, side: int) -> list[Line]:
    """One side's source. Of a very long one, the lines around the mark."""
    marks = {entry.line: "condition" for entry in comparison.ledger.open if not side}
    if explanation := comparison.explanation:
        place = (explanation.r, explanation.python)[side]
        marks = {} if place.file else {place.condition: "condition", place.line: "cause"}
    source = comparison.runs[side].source
    origin, code = source.origin, source.code.rstrip().split("\n")
    first = max(max(marks, default=0) - _LINES_AROUND, 1)
    lines = [
        Line(
            origin(x).line if source.origins else x,
            origin(x).text if source.origins else text,
            marks.get(x, ""),
        )
        for x, text in enumerate(code, 1)
    ]
    return lines[first - 1 : first + 2 * _LINES_AROUND] if code != [""] else []
