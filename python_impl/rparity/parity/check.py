"""Run an R script and its port, and compare what they leave behind."""

import contextlib
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from rparity.errors import InputError, RparityError, RUnavailableError, ScriptError, WorkerError
from rparity.limits import DEFAULT_TIMEOUT
from rparity.parity.advice import blame_data, way_out
from rparity.parity.judging import Outcome
from rparity.parity.model import Comparison
from rparity.parity.sections import by_sections
from rparity.parity.selection import Selection, Tolerance, Variables
from rparity.parity.sides import ScriptLike, Side, Sides, scripts_of
from rparity.runners.options import Lines, Options

DEFAULT_SEED = 1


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
    own_random: bool = False,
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
        Side(ported, replace(options, own_random=own_random, lines=port_lines, skip=port_skip)),
    )
    return sides, Selection.of(variables, one_based, tolerance)


def explained(outcome: Outcome) -> Comparison:
    if outcome.comparison.differing:
        from rparity.explain.causes import add_explanation

        add_explanation(outcome.comparison, outcome.pairs, outcome.sides)
    return outcome.comparison


def settle(sides: Sides, selection: Selection) -> Outcome:
    """Compare the whole scripts or, in files with several algorithms, those that both have."""
    sides, notes = _share_out_settings(sides)
    try:
        outcome = by_sections(sides, selection)
    except ScriptError as error:
        advice = "" if isinstance(error, WorkerError) else way_out(error, sides)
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
    blame = blame_data(sides[0])
    if not comparison and misread and blame:
        read = " and ".join(" x ".join(map(str, next(iter(side.values())))) for side in shapes)
        raise RparityError(f"The two scripts read the data in different shapes: {read}.{blame}")
    if blame:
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
