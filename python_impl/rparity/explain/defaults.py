"""Known differences between R's defaults and Python's, as listed in defaults.toml."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from rparity.checking.runs import compare_runs
from rparity.comparison import Comparison, Hint
from rparity.errors import RparityError
from rparity.explain.hints import agrees
from rparity.explain.reruns import Reruns
from rparity.explain.steps import Step
from rparity.runners.options import Edit
from rparity.runners.outline import Site
from rparity.verdict import Pair

_MAX_RERUNS, _MAX_GUESSES = 3, 2


@dataclass(frozen=True)
class Default:
    """One row. defaults.toml describes the fields."""

    name: str
    says: str
    r: str
    python: str
    example: Sequence[str]
    arguments: Sequence[str] = ()
    unless: str = ""
    unless_r: str = ""


@cache
def defaults() -> dict[str, Default]:
    rows = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Default(name, **row) for name, row in rows.items()}


def known_defaults(
    r: list[Step], port: list[Step], comparison: Comparison, pair: Pair, reruns: Reruns
) -> list[Hint]:
    """The one that a rerun proves; failing that, those that may apply."""
    source, selection = comparison.runs[1].source, comparison.selection
    guesses, edits = [], []
    for row, sites in _applying(r, port) if comparison.runs[1].language != "R" else ():
        if not row.arguments:
            guesses.append(Hint("possible default", (row.name,), lines=(sites[0].line,)))
        for argument in row.arguments:
            lacking = (x for x in sites if argument not in source.line(x.line).replace(" ", ""))
            if lines := tuple(sorted({x.line for x in lacking})):
                edits.append((row, Edit(lines, tuple(row.python.split()), argument)))
    for row, edit in islice(edits, _MAX_RERUNS if selection else 0):
        assert selection is not None
        try:
            again = compare_runs(comparison.runs[0], reruns.port(edit=edit), selection)
        except RparityError:  # That function takes no such argument.
            continue
        if agrees(again, pair):
            return [Hint("default", (row.name, edit.argument), pair.result.root.name, edit.lines)]
        if any(x.r == pair.r and x.match.gap < pair.match.gap / 2 for x in again.variables):
            guesses.insert(0, Hint("possible default", (row.name,), lines=edit.lines))
    return guesses[:_MAX_GUESSES]


def _applying(r: list[Step], port: list[Step]) -> Iterator[tuple[Default, list[Site]]]:
    """The rows whose calls are on the way to the result in both scripts."""
    ours = set[str]().union(*_words(r).values())
    theirs = {site: words for site, words in _words(port).items() if not site.file}
    everywhere = set[str]().union(*theirs.values())
    for row in defaults().values():
        excused = everywhere.intersection(row.unless.split()) or ours & {*row.unless_r.split()}
        names = everywhere.intersection(row.python.split())
        if names and ours.intersection(row.r.split()) and not excused:
            yield row, [site for site, words in theirs.items() if words & names]


def _words(steps: list[Step]) -> dict[Site, set[str]]:
    """What each site calls. A formula has its calls in a string."""
    blocks = {id(step.code): step.code for step in steps}.values()
    return {
        site: {*site.calls, *(x for text in site.facts.texts for x in _in_text(text))}
        for code in blocks
        for site in code
    }


def _in_text(text: str) -> list[str]:
    return re.findall(r"(\w+)\(", text) if "~" in text else [f'"{text}"']
