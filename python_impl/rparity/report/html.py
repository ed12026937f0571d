"""A result as one self-contained page. The template escapes all that it is given."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from rparity.errors import InputError
from rparity.parity.model import Comparison, FuzzResult
from rparity.report import charts, view
from rparity.report.charts import Chart

_LINES_AROUND = 150


class Part(NamedTuple):
    title: str
    comparison: Comparison
    charts: Sequence[Chart] = ()


class Line(NamedTuple):
    number: int
    code: str
    mark: str  # "cause", "condition" or nothing.


def page_of(result: Comparison | FuzzResult) -> str:
    if isinstance(result, Comparison):
        return page(result.verdict, view.headline(result), [Part("", result)])
    parts = [Part("", result.comparison)] if result.comparison is not None else []
    notes = [f"Tried: {view.fuzz_tally(result)}", *view.fuzz_adapted(result)]
    command = ""
    if failure := result.failure:
        notes += [f"R finishes, and the port does not: {failure.crash}"] * bool(failure.crash)
        notes, command = [*notes, view.saved(failure)], failure.replay
    return page(result.verdict, view.fuzz_headline(result), parts, notes, command)


def page(
    verdict: str, headline: str, parts: Sequence[Part], notes: Sequence[str] = (), code: str = ""
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rparity.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        verdict=verdict,
        headline=headline,
        parts=parts,
        notes=notes,
        code=code,
        view=view,
        geometry=charts,
        listing=_listing,
    )


def save(path: str | os.PathLike[str], html: str) -> None:
    try:
        Path(path).write_text(html, encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(
            f"Cannot save {path}: {error.strerror}. Choose another --report."
        ) from None


def _listing(comparison: Comparison, side: int) -> list[Line]:
    """One side's source. Of a very long one, the lines around the mark."""
    marks = {}
    if explanation := comparison.explanation:
        place = (explanation.r, explanation.python)[side]
        marks = {} if place.file else {place.condition: "condition", place.line: "cause"}
    code = comparison.runs[side].source.code.rstrip().split("\n")
    first = max(max(marks, default=0) - _LINES_AROUND, 1)
    lines = [Line(number, text, marks.get(number, "")) for number, text in enumerate(code, 1)]
    return lines[first - 1 : first + 2 * _LINES_AROUND] if code != [""] else []
