"""Likely causes of a difference, from the values that differ and the steps that made them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rparity.checking.runs import compare_runs
from rparity.comparison import Comparison, Hint, is_noise
from rparity.diff import Match, cells
from rparity.errors import RparityError
from rparity.explain.patterns import pattern, varies
from rparity.explain.steps import Chain, Step
from rparity.ledger.entry import Origin
from rparity.runners.run import Run
from rparity.verdict import Pair

_FINDS_POSITIONS = re.compile(r"which|order|match|max\.col")
_NARROW = re.compile(r"float(32|16)|\b(?:np|numpy)\.(single|half)\b|['\"][<]?f([24])['\"]")


def with_hints(comparison: Comparison, pair: Pair, found: Sequence[Hint] = ()) -> Comparison:
    """Add those that the result itself gives. A pattern in the cause says more than its own."""
    hints = [*found]
    if is_noise(pair):
        hints.append(Hint("noise"))
    elif (places := _places_of_r(pair)) is not None:
        hints.append(Hint("unrounded", (places,)))
    elif not any(x.name and x.kind not in ("narrow type", "default") for x in found):
        hints += in_values(pair.match, comparison.runs[0])
    if _counts_from_one(pair) and _can_be_told(comparison, pair):
        hints.append(Hint("from one", (pair.r,)))
    return replace(comparison, hints=tuple(hints))


def in_values(match: Match, reference: Run, name: str = "") -> list[Hint]:
    if not match.difference or not match.difference.vectors:
        return []
    shapes = [x.shape or () for x in reference.reads] + [x.shape for x in reference.exact.values()]
    found = pattern(*match.difference.vectors, match.offset, {x for y in shapes for x in y})
    return [replace(found, name=name)] if found else []


def _places_of_r(pair: Pair) -> int | None:
    """Where R rounds a result, and the port's would agree if it did so too."""
    vectors = pair.first_difference.vectors if pair.first_difference else None
    if not vectors or "round" not in pair.result.role.calls:
        return None
    if not all(x.is_number and len(x) == len(vectors[0]) for x in vectors):
        return None
    r, python = map(cells.numbers, vectors)
    agreeing = (x for x in range(9) if np.allclose(r, python.round(x), 1e-12, 0, equal_nan=True))
    return max(agreeing, default=None)


@np.errstate(all="ignore")
def _counts_from_one(pair: Pair) -> bool:
    if pair.match.offset or not pair.first_difference or not pair.first_difference.vectors:
        return False
    r, python = pair.first_difference.vectors
    if not (r.is_number and python.is_number and len(r) == len(python) and cells.is_whole(r)):
        return False
    finds = any(map(_FINDS_POSITIONS.match, pair.result.role.calls))
    positions = finds or (pair.result.role.built != "accumulated" and varies(r.data))
    return positions and bool(np.all(cells.numbers(r) - 1 == cells.numbers(python)))


def _can_be_told(comparison: Comparison, pair: Pair) -> bool:
    """Whether `one_based=` would take this name, and settle the difference."""
    selection = comparison.selection
    if selection is None:
        return not pair.result.parent
    try:
        told = replace(selection, one_based=(*selection.one_based, pair.r))
        return agrees(compare_runs(*comparison.runs, told), pair)
    except RparityError:
        return False


def agrees(comparison: Comparison, pair: Pair) -> bool:
    """Whether the result of this pair is settled in another comparison."""
    failing = [x.result for x in comparison.variables if x.verdict == "differs"]
    name = pair.result.root.name
    return all(x.root.name != name for x in (*failing, *comparison.ledger.open))


def misread(chain: Chain, r: Step, port: Step) -> Iterator[Hint]:
    reads = any(x.startswith(("read", "fread")) for x in r.site.calls)
    if (
        reads
        and chain.flow.role(r.site.variable, r.statement).origin == Origin.INPUT
        and port.value is not None
    ):
        yield Hint("misread", (r.shape, port.shape))


def narrow_type(chain: Chain, steps: list[Step]) -> Iterator[Hint]:
    """A variable behind the result that really holds a narrow type, and the line that says so."""
    names = {x.name for step in steps for x in step.code if x.name}
    marks = {
        name: mark
        for variable, value in chain.run.exact.items()
        for mark in ("float32", "float16")
        if mark in value.marks and (name := variable.rpartition(".")[2]) in names
    }
    sites = (x for x in chain.run.outline.sites if x.name in marks and not x.file)
    site = next((x for x in sites if _NARROW.search(chain.run.source.line(x.line))), None)
    if name := site.name if site else next(iter(marks), ""):
        yield Hint("narrow type", (marks[name],), name, (site.line,) if site else ())
