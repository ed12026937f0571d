"""The wording of what a comparison found, beside its pairs: open results, faults and notes."""

import math
import os
from typing import Any, NamedTuple

from rparity.checking.advice import blame_data
from rparity.comparison import Comparison
from rparity.diff import cells
from rparity.ledger.entry import MAX_PARTS, Entry
from rparity.pairing.likeness import plain
from rparity.report.spelling import Spelling
from rparity.runners.chance import Fault
from rparity.runners.given import base_name
from rparity.runners.observations import NOT_RECORDED
from rparity.runners.options import Options
from rparity.runners.run import Run
from rparity.values.model import PAST_LIMITS

_LEFT_OUT = {
    "timed": "{} (a timing)",
    "model": "{} (checked through its predictions)",
    "lacking": "{} (the port has none)",
    "replaced": "{} (overwritten)",
    "unchosen": "{}",
    "unchosen, differs": "{} (which differs)",
    "untraced": "the cause, since {}",
}
_PLOTS = {"plot", "hist", "barplot", "boxplot", "ggplot", "qplot", "pie", "curve", "pairs", "image"}


class Open(NamedTuple):
    name: str
    value: str
    place: str
    code: str
    nearest: list[str]


class Remedy(NamedTuple):
    sentence: str
    command: str


def described(entry: Entry) -> str:
    return "a model" if entry.is_model else cells.summary(entry.value)


def open_results(comparison: Comparison) -> list[Open]:
    source = comparison.runs[0].source
    return [
        Open(
            entry.name,
            described(entry),
            source.place(entry.line),
            source.line(entry.line),
            [f"{x.name} ({described(x)})" for x in _nearest(comparison, entry)],
        )
        for entry in comparison.ledger.open
    ]


def past_limit(comparison: Comparison) -> str:
    """Where a size limit keeps a result open: the value that is past it, on either side."""
    (r, port), results = comparison.runs, comparison.ledger.open
    values = [(x.name, r, x.value) for x in results]
    names = {plain(x.key) for x in results}
    is_long = any(math.prod(x.value.shape) > MAX_PARTS for x in results)
    held = [*port.exact.items(), *((x.name, x.value) for x in port.observations)]
    values += [(x or "a value", port, y) for x, y in held if is_long or plain(x) in names]
    found = (
        f"{name} in {run.source.name} cannot be compared: it is {value.opaque_reason}"
        for name, run, value in values
        if value.opaque_reason in PAST_LIMITS
    )
    return next(found, "")


def _nearest(comparison: Comparison, entry: Entry) -> list[Entry]:
    return [*{x.name: x for x in comparison.candidates.get(entry, ())}.values()][:3]


def remedies(comparison: Comparison, spelling: Spelling) -> list[Remedy]:
    entries = comparison.ledger.open
    if any(entry.value.opaque_reason == NOT_RECORDED for entry in entries):
        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
        sentence = "The recording is older than this check. Record it again, where R is installed:"
        return [Remedy(sentence, f"pytest --rparity=record {test and repr(test)}".strip())]
    ignore: dict[str, Any] = {"ignore": [*dict.fromkeys(entry.name for entry in entries)]}
    found = [
        Remedy(f"To leave {'it' if len(entries) == 1 else 'them'} out:", spelling.adding(ignore))
    ]
    pair = {x.name: near[0].name for x in entries if (near := _nearest(comparison, x))}
    if pair:
        found.insert(0, Remedy("If the nearest is the partner:", spelling.adding({"pair": pair})))
    return found if entries else []


def fault(found: Fault, comparison: Comparison) -> str:
    r, port = (run.source for run in comparison.runs)
    if found.kind == "unrepeatable":
        seeded, drawn = found.port
        return (
            f"{port.place(found.port_line)} draws from {drawn}, but the port seeds only {seeded}. "
            f"Its results change from run to run, and R's do not ({r.place(found.r_line)})."
        )
    ours, theirs = (" and ".join(f"{x:,}" for x in sizes) for sizes in (found.r, found.port))
    here, there = r.place(found.r_line), port.place(found.port_line)
    return f"{here} splits the rows into {ours}, and {there} into {theirs}."


def reads(comparison: Comparison) -> list[str]:
    lines = []
    for run in comparison.runs:
        for read in (x for x in run.reads if x.given is not None or x.shape):
            name, asked = os.path.basename(read.path or "the table"), base_name(read.asked)
            shape = f" as {' x '.join(f'{x:,}' for x in read.shape)}" if read.shape else ""
            instead = f", in place of {read.asked}" * (read.given is not None and asked != name)
            lines.append(f"{run.source.name} read {name}{shape}{instead}")
    return lines


def adapted(comparison: Comparison) -> list[str]:
    (r, port), options = comparison.runs, comparison.options
    notes = []
    for name in dict.fromkeys(name for side in options for name in side.set):
        takers = [
            x.source.name
            for x, side in zip(comparison.runs, options, strict=True)
            if name in side.set
        ]
        notes.append(f"{name} was set in {' and '.join(takers)}{' only' * (len(takers) == 1)}")
    if comparison.seed is not None:
        origin = f"{r.source.name}'s own" if r.chance.own_seeds else "change it with `seed=`"
        notes.append(f"seed {comparison.seed} ({origin}), sample kind {r.chance.sample_kind}")
    notes += [*r.adapted, *port.adapted]
    if port.chance.own_seeds and port.chance.routed and not r.chance.own_seeds:
        notes.append(f"{port.source.name}: that seed replaced its own")
    for run, side in zip(comparison.runs, options, strict=False):
        if changes := [f"{old} to {side.resize[old]}" for old in run.resized]:
            notes.append(f"{run.source.name}: sizes changed, {' and '.join(changes)}")
    return notes


def left_out(comparison: Comparison) -> list[str]:
    found = [_LEFT_OUT[x.why].format(x.name) for x in comparison.left_out]
    for run, side in zip(comparison.runs, comparison.options, strict=False):
        found += _not_run(run, side)
    plots = any(not _PLOTS.isdisjoint(site.calls) for site in comparison.runs[0].outline.sites)
    return found + ["plots, which are not compared"] * plots


def _not_run(run: Run, options: Options) -> list[str]:
    first, last = options.lines
    chosen = [f"the statement at line {line}" for line in options.skip]
    chosen += [f"what lies outside lines {first or ''}:{last or ''}"] * bool(first or last)
    return [f"{what} of {run.source.name}" for what in chosen]


def cautions(comparison: Comparison) -> list[str]:
    return blame_data(comparison.quirks).strip().splitlines()
