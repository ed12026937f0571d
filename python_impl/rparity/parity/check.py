"""Run an R script and its port, and compare what they leave behind."""

import contextlib
import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from rparity.errors import InputError, RparityError, RUnavailableError, ScriptError, WorkerError
from rparity.limits import DEFAULT_TIMEOUT
from rparity.parity import sections
from rparity.parity.compare import compare_runs
from rparity.parity.model import Comparison
from rparity.parity.pairs import Pairs
from rparity.parity.selection import Selection, Tolerance, Variables
from rparity.parity.sides import ScriptLike, Side, Sides, run_both, scripts_of
from rparity.runners.options import Lines, Options
from rparity.runners.run import Run

DEFAULT_SEED = 1


class Outcome(NamedTuple):
    """A comparison, with the sides as they were finally run."""

    comparison: Comparison
    pairs: Pairs
    sides: Sides


def check(ref: ScriptLike, port: ScriptLike, *, explain: bool = True, **options: Any) -> Comparison:
    """`rparity check` as a function. Where that command says `error`, this raises a RparityError.

    The options are `data`, `seed`, `sample_kind`, `set` and `timeout`, as for `RScript.run`;
    `variables`, `one_based` and `tolerance`, as for `compare`; and `ref_lines`, `port_lines`,
    `ref_skip`, `port_skip` and `resize`, as on the command line.
    """
    outcome = settle(*prepare(ref, port, **options))
    return explained(outcome) if explain else outcome.comparison


def prepare(
    ref: ScriptLike,
    port: ScriptLike,
    *,
    data: Any = None,
    seed: int | None = None,
    sample_kind: str = "Rejection",
    set: Mapping[str, Any] | None = None,
    variables: Variables = None,
    one_based: Iterable[str] = (),
    tolerance: Tolerance = None,
    timeout: float = DEFAULT_TIMEOUT,
    ref_lines: Lines = (None, None),
    port_lines: Lines = (None, None),
    ref_skip: Collection[int] = (),
    port_skip: Collection[int] = (),
    resize: Mapping[int, int] | None = None,
) -> tuple[Sides, Selection]:
    seed = DEFAULT_SEED if seed is None else seed
    options = Options(data, set or {}, seed, sample_kind, timeout, resize=resize or {})
    reference, ported = scripts_of(ref, port)
    sides = (
        Side(reference, replace(options, lines=ref_lines, skip=ref_skip)),
        Side(ported, replace(options, lines=port_lines, skip=port_skip)),
    )
    return sides, Selection.of(variables, one_based, tolerance)


def explained(outcome: Outcome) -> Comparison:
    if not outcome.comparison:
        from rparity.parity.explain import add_explanation

        add_explanation(outcome.comparison, outcome.pairs, outcome.sides)
    return outcome.comparison


def settle(sides: Sides, selection: Selection) -> Outcome:
    """Compare the whole scripts or, in files with several algorithms, those that both have."""
    sides, notes = _share_out_settings(sides)
    try:
        outcome = _by_sections(sides, selection)
    except ScriptError as error:
        advice = "" if isinstance(error, WorkerError) else _way_out(error, sides)
        raise type(error)(f"{error}{advice}", error.line) from None
    comparison = outcome.comparison
    comparison.adapted[:0] = notes
    for run, side in zip(comparison.runs, sides, strict=True):
        first, last = side.options.lines
        chosen = [f"the statement at line {line}" for line in side.options.skip]
        chosen += [f"what lies outside lines {first or ''}:{last or ''}"] * bool(first or last)
        comparison.left_out += [f"{what} of {run.source.name}" for what in chosen]
        if changes := [f"{old} to {side.options.resize[old]}" for old in run.resized]:
            comparison.adapted.append(f"{run.source.name}: sizes changed, {' and '.join(changes)}")
    shapes = [{x.given: x.shape for x in run.reads if x.shape} for run in comparison.runs]
    misread = any(shapes[1].get(given, shape) != shape for given, shape in shapes[0].items())
    if not comparison and misread and (blame := _blame_data(sides[0])):
        read = " and ".join(" x ".join(map(str, next(iter(side.values())))) for side in shapes)
        raise RparityError(f"The two scripts read the data in different shapes: {read}.{blame}")
    if blame := _blame_data(sides[0]):
        comparison.cautions.append(blame.strip())
    return outcome


def _share_out_settings(sides: Sides) -> tuple[Sides, list[str]]:
    """Each script takes the settings that it assigns. One that neither assigns is an error."""
    settings = sides[0].options.set
    if not settings:
        return sides, []
    # Where a recording stands in for R, the script's words must stand in for its assignments.
    assigned = [{*re.findall(r"[\w.]+", side.script.source.code)} for side in sides]
    for place, side in enumerate(sides):
        with contextlib.suppress(RUnavailableError):
            assigned[place] = {x for found in side.script.outline().statements for x in found.sets}
    notes = []
    for name in settings:
        takers = [x.script.path.name for x, has in zip(sides, assigned, strict=True) if name in has]
        if not takers:
            known = ", ".join(sorted(assigned[0] | assigned[1])[:30])
            raise InputError(f"Cannot set {name}: neither script assigns it. They assign: {known}.")
        notes.append(f"{name} was set in {' and '.join(takers)}{' only' * (len(takers) == 1)}")
    reference, port = (
        side.but(set={name: value for name, value in settings.items() if name in names})
        for side, names in zip(sides, assigned, strict=True)
    )
    return (reference, port), notes


def _way_out(error: ScriptError, sides: Sides) -> str:
    if blame := _blame_data(sides[0]):
        return blame
    in_port = str(error).startswith(f"{sides[1].script.path.name} ")
    try:
        outline = sides[in_port].script.outline()
    except RparityError:
        return ""
    for number, statement in enumerate(outline.statements):
        if statement.first <= (error.line or 0) <= statement.last:
            sites = outline.reach(site for site in outline.sites if site.statement == number)
            later = {x for site in outline.sites if site.statement > number for x in site.reads}
            if not any(site.name in later or site.kind == "append" for site in sites):
                flag = f"--{'port' if in_port else 'ref'}-skip {error.line}"
                return f"\nIf the results do not need that statement, add {flag}."
    return ""


def _blame_data(side: Side) -> str:
    from rparity.tables import quirks

    for given, _ in side.options.tables():
        if given.path and (found := quirks(given.path)):
            return (
                f"\n{os.path.basename(given.path)} is no plain CSV, and a script may misread it: "
                f"{'; '.join(found[:3])}. Save it without that, or tell each script's reader."
            )
    return ""


def _by_sections(sides: Sides, selection: Selection) -> Outcome:
    runs: tuple[object, object] = (None, None)
    whole: Outcome | RparityError
    try:
        runs = reference, port = run_both(sides)
        whole = judge(sides, reference, port, selection)
    except (InputError, RUnavailableError):
        raise
    except RparityError as error:
        whole = error
    if isinstance(whole, WorkerError):
        raise whole
    found = [sections.sections_of(side, run) for side, run in zip(sides, runs, strict=True)]
    several = [place for place in (0, 1) if len(found[place]) > 1]
    agree = isinstance(whole, Outcome) and bool(whole.comparison)
    if not several and isinstance(whole, RparityError):
        raise whole
    pairs = sections.counterparts(found[0], found[1])
    if isinstance(whole, Outcome) and (not several or (agree and len(pairs) < 2)):
        for place in several:
            name, last = sides[place].script.path.name, found[place][-1]
            whole.comparison.left_out.append(f"what {name} overwrites from line {last.first} on")
        return whole
    if not pairs:
        choices = (
            sections.advice(sides[x].script.path.name, sections.FLAGS[x], found[x]) for x in several
        )
        raise RparityError("\n".join([str(whole)] * isinstance(whole, RparityError) + [*choices]))

    compared = []
    for pair in pairs:
        first, second = (
            side.but(lines=sections.lines_of(section, among)) if len(among) > 1 else side
            for side, section, among in zip(sides, pair, found, strict=True)
        )
        outcome = judge((first, second), *run_both((first, second)), selection)
        flags = " ".join(f"{sections.FLAGS[x]} {sections.span(pair[x])}" for x in several)
        compared.append(
            f"one of several algorithms was compared ({outcome.comparison.verdict}): {flags}"
        )
        if not outcome.comparison:
            break
    outcome.comparison.adapted[:0] = compared
    for x in several:
        done = [pair[x] for pair in pairs[: len(compared)]]
        name = sides[x].script.path.name
        outcome.comparison.left_out += [
            f"{name} lines {sections.span(other)}" for other in found[x] if other not in done
        ]
    return outcome


def judge(sides: Sides, reference: Run, port: Run | ScriptError, selection: Selection) -> Outcome:
    """Compare two runs. Where R's script seeds itself, the port first runs again to follow it."""
    drew = isinstance(port, ScriptError) or port.drew
    follows = reference.own_seeds and drew and sides[1].script.language == "Python"
    if follows and not sides[1].options.own_seeds and not isinstance(port, WorkerError):
        sides = (sides[0], sides[1].but(seed=reference.own_seeds[0], own_seeds=True))
        port = sides[1].run()
    if isinstance(port, ScriptError):
        raise port
    comparison, pairs = compare_runs(reference, port, selection)
    if reference.drew or port.drew:
        comparison.seed = reference.own_seeds[0] if reference.own_seeds else sides[0].options.seed
        origin = f"{reference.source.name}'s own" if reference.own_seeds else "--seed"
        kind = sides[0].options.sample_kind
        comparison.adapted.insert(0, f"seed {comparison.seed} ({origin}), sample kind {kind}")
    if port.own_seeds and port.drew and port.language == "Python" and not follows:
        comparison.adapted.append(f"{port.source.name}: that seed replaced its own")
    return Outcome(comparison, pairs, sides)
