"""Run an R script and its port, and compare what they do."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Unpack

from rparity.checking.advice import blame_data, quirks_of, way_out
from rparity.checking.runs import compare_runs
from rparity.checking.sides import ScriptLike, Side, Sides, run_both, scripts_of
from rparity.clock import within
from rparity.comparison import Comparison
from rparity.errors import RparityError, ScriptError, UnknownNameError, WorkerError
from rparity.limits import DEFAULT_TIMEOUT
from rparity.pairing.selection import CompareOptions, Selection
from rparity.runners.chance import faults, follow
from rparity.runners.options import Lines, Options, Paths
from rparity.runners.run import Run

DEFAULT_SEED = 1


class CheckOptions(CompareOptions, total=False):
    data: Any
    seed: int | None
    sample_kind: str
    own_random: bool
    set: Mapping[str, Any] | None
    timeout: float
    allow_write: Paths
    ref_lines: Lines
    port_lines: Lines
    ref_skip: Collection[int]
    port_skip: Collection[int]
    resize: Mapping[int, int] | None


class Outcome(NamedTuple):
    """A comparison, with the sides as they were finally run."""

    comparison: Comparison
    sides: Sides


def prepare(
    ref: ScriptLike, port: ScriptLike, **given: Unpack[CheckOptions]
) -> tuple[Sides, Selection]:
    if unknown := sorted(given.keys() - CheckOptions.__annotations__.keys()):
        raise TypeError(
            f"There is no option {unknown[0]}. Use: {', '.join(CheckOptions.__annotations__)}."
        )
    seed = given.get("seed")
    options = Options(
        data=given.get("data"),
        set=given.get("set") or {},
        seed=DEFAULT_SEED if seed is None else seed,
        sample_kind=given.get("sample_kind", "Rejection"),
        timeout=given.get("timeout", DEFAULT_TIMEOUT),
        resize=given.get("resize") or {},
        allow_write=given.get("allow_write", ()),
    )
    reference, ported = (Side(script, options) for script in scripts_of(ref, port))
    sides = (
        reference.but(lines=given.get("ref_lines", options.lines), skip=given.get("ref_skip", ())),
        ported.but(
            lines=given.get("port_lines", options.lines),
            skip=given.get("port_skip", ()),
            own_random=given.get("own_random", False),
        ),
    )
    chosen: dict[str, Any] = {x: y for x, y in given.items() if x in CompareOptions.__annotations__}
    return _share_out_settings(sides), Selection.of(**chosen)


def settle(sides: Sides, selection: Selection) -> Outcome:
    try:
        outcome = finish(sides, *run_both(sides, fail_early=True), selection)
        if line := _fresh_start(outcome):
            again = outcome.sides[1].but(lines=(line, None))
            outcome = finish((sides[0], again), outcome.comparison.runs[0], again.run(), selection)
    except ScriptError as error:
        error.args = (f"{error}{'' if isinstance(error, WorkerError) else way_out(error, sides)}",)
        raise
    comparison, quirks = outcome.comparison, quirks_of(sides[0])
    shapes = [{x.given: x.shape for x in run.reads if x.shape} for run in comparison.runs]
    misread = any(shapes[1].get(given, shape) != shape for given, shape in shapes[0].items())
    if not comparison and misread and quirks:
        read = " and ".join(" x ".join(map(str, next(iter(side.values())))) for side in shapes)
        raise RparityError(
            f"The two scripts read the data in different shapes: {read}.{blame_data(quirks)}"
        )
    return outcome._replace(comparison=replace(comparison, quirks=quirks))


def finish(sides: Sides, reference: Run, port: Run | ScriptError, selection: Selection) -> Outcome:
    """Compare two runs. Where it must follow R's random numbers, the port first runs again."""
    if sides[1].script.language != "R" and (again := follow(reference, sides[1].options, port)):
        sides = (sides[0], Side(sides[1].script, again))
        port = sides[1].run()
    if isinstance(port, ScriptError):
        raise port
    with within(sides[0].options.timeout, "Both scripts ran, but comparing their results"):
        comparison = compare_runs(reference, port, selection, faults(reference, port))
    options = tuple(side.options for side in sides)
    return Outcome(replace(comparison, options=options, selection=selection), sides)


def _fresh_start(outcome: Outcome) -> int | None:
    """Where the port's part begins, if it first uses up the stream on draws that R never makes."""
    r, port = outcome.comparison.runs
    if (
        outcome.comparison
        or not (r.chance.drew and port.chance.drew)
        or any(outcome.sides[1].options.lines)
    ):
        return None
    wanted = r.outline.draws(call for site in r.outline.sites for call in site.calls)
    top = [site for site in port.outline.sites if not site.function]
    drawing = [
        (x, found)
        for x in top
        if (found := port.outline.draws(y for z in port.outline.reach([x]) for y in z.calls))
    ]
    first = next((site for site, found in drawing if found & wanted), None)
    if first is None or first.statement == drawing[0][0].statement:
        return None
    start = port.outline.statements[first.statement].first
    return port.source.origin(start).at


def _share_out_settings(sides: Sides) -> Sides:
    """Each script takes the settings that it assigns. One that neither assigns is an error."""
    settings = sides[0].options.set
    if not settings:
        return sides
    assigned = [
        {x for found in side.script.outline().statements for x in found.sets} for side in sides
    ]
    if unknown := [name for name in settings if name not in assigned[0] | assigned[1]]:
        known = ", ".join(sorted(assigned[0] | assigned[1])[:30])
        message = f"Cannot set {unknown[0]}: neither script assigns it. They assign: {known}."
        raise UnknownNameError(message, "set", unknown[0])
    reference, port = (
        side.but(set={name: value for name, value in settings.items() if name in names})
        for side, names in zip(sides, assigned, strict=True)
    )
    return reference, port
