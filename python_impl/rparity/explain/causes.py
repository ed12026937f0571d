"""Why two results differ: the earliest assignment that does, with its line in each script."""

import math
import re
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rparity.checking.sides import Sides
from rparity.comparison import Comparison, Explanation, LeftOut, Place
from rparity.diff import cells
from rparity.explain import hints
from rparity.explain.aliases import add_aliases
from rparity.explain.draws import first_differing_draw
from rparity.explain.lockstep import ROUNDING, Lockstep, Parting
from rparity.explain.snapshots import Found, first_differing
from rparity.explain.tracing import COUNTER, Event, Iteration, Traced
from rparity.ledger.entry import Origin
from rparity.pairing.likeness import plain
from rparity.values import RValue
from rparity.verdict import Pair

_NARROW = re.compile(r"float(32|16)|\b(?:np|numpy)\.(single|half)\b|['\"][<]?f([24])['\"]")
_SHOWN_VALUES, _SHOWN_VARIABLES = 10, 6


def with_cause(comparison: Comparison, pair: Pair, sides: Sides) -> Comparison:
    def without(reason: str) -> Comparison:
        return replace(comparison, left_out=(*comparison.left_out, LeftOut("untraced", reason)))

    if comparison.runs[0].replayed:
        return without("tracing needs live R")
    # A paired variable goes by R's name on both sides.
    keyed = [x for x in comparison.variables if x.result.key]
    aliases = {x.partner.key: plain(x.result.key) for x in keyed if x.partner.key}
    found = list(comparison.hints)
    try:
        r = Traced(sides[0], comparison.runs[0], pair.result, {})
        python = Traced(sides[1], comparison.runs[1], pair.partner, aliases)
        # What ends up the same caused nothing, whatever steps each side took.
        r.settled = {plain(x.result.key) for x in keyed if not x.match.difference}
        explanation = _explain(found, pair, r, python, pair.rules.relative)
    except Exception as error:  # The verdict stands, with or without its cause.
        return without(f"tracing failed: {error}")
    hints = tuple(dict.fromkeys([*_narrow_types(r, python), *found]))
    return replace(comparison, explanation=explanation, hints=hints)


def _explain(notes: list[str], pair: Pair, r: Traced, python: Traced, floor: float) -> Explanation:
    looped = bool(r.main_loops and python.main_loops)
    r.start(looped=looped)
    python.start(looped=looped)
    add_aliases(r, python)
    found = None
    match next(filter(None, _suspects(pair, r, python, floor)), None):
        case Parting() as parting:
            found = _from_parting(parting, r, python)
            _add_state(found, parting, pair, r, python)
        case tuple() as steps:
            found = _from_snapshots(steps, r, python, notes)
    draw = first_differing_draw(r, python)
    early = [int((side.trace.draws[:, 3] == 0).sum()) for side in (r, python)]
    if looped and draw and early[0] < early[1]:
        notes.append(
            f"The port makes {early[1]:,} draws before its loop, and R {early[0]:,}. If they "
            "are another algorithm's, start after it with `port_lines=`, or give it its own file."
        )
    if draw and (not found or _follows_from(found, draw.iteration, draw.r)):
        return Explanation(draw.iteration, draw.r, draw.python, draw)
    found = found or _from_results(pair, r, python)
    found.draw = draw
    return found


def _suspects(
    pair: Pair, r: Traced, python: Traced, floor: float
) -> Iterator[Parting | Found | None]:
    """Before the loop, in it, and after it. Differences of rounding alone come last."""
    lockstep = Lockstep(r, python, across=r.run.language != python.run.language, floor=floor)
    if r.main_loops:
        yield first_differing(r, python, before_loop=True, floor=lockstep.floor)
        difference = pair.match.difference
        last = (
            difference.position
            if difference and pair.result.role.built == "collected"
            else math.inf
        )
        # A loop may fill its result out of step with its iterations, so allow for some more.
        yield lockstep.first_parting(2 * last + 100, time.monotonic() + r.side.options.timeout)
    r.to_the_end()
    python.to_the_end()
    yield first_differing(r, python, before_loop=False, floor=lockstep.floor)
    yield first_differing(r, python, before_loop=True, floor=floor)
    yield lockstep.rounding
    yield first_differing(r, python, before_loop=False, floor=floor)


def _follows_from(found: Explanation, iteration: int | None, drawn: Place) -> bool:
    return (iteration or 0, drawn.line) <= (found.iteration or 0, found.r.line)


def _from_parting(parting: Parting, r: Traced, python: Traced) -> Explanation:
    places: list[Place] = []
    for side, event, value in zip((r, python), parting.events, parting.values, strict=True):
        element = ""
        if parting.element is not None and len(event.values) > 1:
            element = f" (element {parting.element + 1} of {len(event.values)})"
        counting = f" (counted from {int(side is r)})" * parting.offset
        place = side.place(event.site, _number(value) + element + counting)
        if event not in parting.state[len(places)].get(parting.key, ()):
            place = place._replace(value=f"{place.value}, unchanged in this iteration")
        places.append(place)
    if not any(
        parting.events[x].site.facts.copies or parting.key not in parting.state[x] for x in (0, 1)
    ):
        # The values came from arithmetic on both sides, so no condition is to blame.
        places = [place._replace(condition=0) for place in places]
    return Explanation(parting.iteration, places[0], places[1])


def _add_state(found: Explanation, parting: Parting, pair: Pair, r: Traced, python: Traced) -> None:
    """Unless a temporary of one name shows the cause, show all in the round where results part."""
    if parting.key == COUNTER:
        return
    is_whole = all(float(value).is_integer() for value in parting.values)
    difference = pair.match.difference
    if is_whole and parting.state[0].keys() != parting.state[1].keys():
        number, state = parting.iteration, parting.state
    elif plain(found.r.name) != plain(found.python.name) and difference:
        number = difference.position if pair.result.role.built == "collected" else parting.iteration
        state = r.iteration(number), python.iteration(number)
    else:
        return
    if all(state):
        found.state, found.state_iteration = (_state(r, state[0]), _state(python, state[1])), number


def _state(side: Traced, iteration: Iteration) -> list[Place]:
    def place(events: list[Event]) -> Place:
        vector = len(events[-1].values) > 1 or events[-1].site.facts.copies
        values = events[-1].values if vector else [x for event in events for x in event.values]
        shown = " ".join(f"{x:.6g}" for x in values[:_SHOWN_VALUES])
        return side.place(events[-1].site, shown + " ..." * (len(values) > _SHOWN_VALUES))

    kept = [x for key, x in iteration.items() if key == COUNTER or x[-1].site.kind != "loop"]
    return [place(events) for events in kept[:_SHOWN_VARIABLES]]


def _number(value: float) -> str:
    return cells.text(RValue("double", np.array([value], float)), 0)


def _from_snapshots(found: Found, r: Traced, python: Traced, notes: list[str]) -> Explanation:
    left, right, match = found
    difference = match.difference
    assert difference is not None
    values = [str(difference.r), str(difference.python)]
    if difference.vectors and difference.what != "shape":
        values = [cells.text(vector, difference.position - 1) for vector in difference.vectors]
    if difference.vectors:
        found_here = hints.patterns(*difference.vectors, match.offset, hints.sizes(r.run))
        # The cause's pattern says more than that of what follows from it.
        flags = [hint for hint in notes if "=[" in hint]
        if found_here and found_here[0] not in notes:
            notes[:] = [f"In {left.site.name}: {found_here[0]}", *flags]
    if r.role(left.site).origin == Origin.INPUT and any(
        x.startswith(("read", "fread")) for x in left.site.calls
    ):
        notes.insert(0, _parsed_differently(left.value, right.value, match.gap))
    first, second = (
        side.place(step.site, value)._replace(path=step.column + difference.path)
        for side, step, value in zip((r, python), (left, right), values, strict=True)
    )
    return Explanation(None, first, second)


def _parsed_differently(r: RValue, python: RValue, gap: float) -> str:
    if r.shape != python.shape:
        detail = f"as a {cells.summary(r)} and a {cells.summary(python)}. Check the header"
    elif gap < ROUNDING:
        detail = "in the last bit of some decimals. Declare a `tolerance=`"
    else:
        detail = "in some cells. Check each reader's options"
    return f"The two scripts parse the CSV differently, {detail}."


def _from_results(pair: Pair, r: Traced, python: Traced) -> Explanation:
    """No earlier variable is shared, so the result's own assignment is the first that differs."""
    difference = pair.match.difference
    assert difference is not None
    places = [
        Place(entry.name, str(value), entry.line)
        for entry, value in ((pair.result, difference.r), (pair.partner, difference.python))
    ]
    return Explanation(None, places[0], places[1])


def _narrow_types(r: Traced, python: Traced) -> list[str]:
    """A variable behind the result that really holds a narrow type, and the line that says so."""
    marks: dict[str, str] = {}
    values = [(name.rpartition(".")[2], value) for name, value in python.run.exact.items()]
    values += [
        (python.sites[x].name, value)
        for x, _, value in python.trace.snapshots
        if x < len(python.sites)
    ]
    for name, value in values:
        for mark in {"float32", "float16"} & {*value.marks} if name in python.names else ():
            marks[name] = mark
    source = python.run.source
    for site in python.sites:
        if site.name in marks and not site.file and _NARROW.search(source.line(site.line)):
            return [
                f"{site.name} is {marks[site.name]} ({source.place(site.line)}). R uses doubles."
            ]
    return [f"{name} is {mark}. R uses doubles." for name, mark in marks.items()][:1]
