"""The cause inside a loop, with the state of both sides where that says more."""

import math

import numpy as np

from rparity.comparison import Explanation, Place, is_noise
from rparity.diff import cells
from rparity.explain.aliases import add_aliases
from rparity.explain.lockstep import Lockstep, Parting
from rparity.explain.tracing import COUNTER, Event, Iteration, Traces, place
from rparity.pairing.likeness import plain
from rparity.values import RValue
from rparity.verdict import Pair

_SHOWN_VALUES, _SHOWN_VARIABLES = 10, 6


def in_the_loop(traces: Traces, pair: Pair) -> Explanation | None:
    r, python = traces.r, traces.python
    add_aliases(r, python)
    lockstep = Lockstep(r, python, across=python.run.language != "R", floor=pair.rules.relative)
    difference, own = pair.first_difference, any(x.name == pair.result.key for x in r.body)
    collected = pair.result.role.built == "collected" and own
    parted = difference.position if difference and collected else None
    # A loop may fill its result out of step with its iterations, so allow for some more.
    parting = lockstep.first_parting(traces.iterations(), 2 * (parted or math.inf) + 100)
    parting = parting or (lockstep.rounding if is_noise(pair) else None)
    if parting is None:
        return None
    found = Explanation(parting.iteration, _place(parting, 0), _place(parting, 1))
    if parting.key != COUNTER:
        _add_state(found, parting, traces, parted)
    return found


def _place(parting: Parting, side: int) -> Place:
    event, size = parting.events[side], len(parting.events[side].values)
    value = cells.text(RValue("double", np.array([parting.values[side]], float)), 0)
    # Where the values came from arithmetic on both sides, no condition is to blame.
    chosen = any(
        x.site.facts.copies or parting.key not in state
        for x, state in zip(parting.events, parting.state, strict=True)
    )
    return place(event.site, value)._replace(
        condition=event.site.condition * chosen,
        element=(parting.element + 1, size) if parting.element is not None and size > 1 else None,
        counted_from=1 - side if parting.offset else None,
        unchanged=event not in parting.state[side].get(parting.key, ()),
    )


def _add_state(found: Explanation, parting: Parting, traces: Traces, parted: int | None) -> None:
    """Unless a temporary of one name shows the cause, show all in the round where results part."""
    number, state = parting.iteration, parting.state
    is_whole = all(float(value).is_integer() for value in parting.values)
    if not is_whole or state[0].keys() == state[1].keys():
        if plain(found.r.name) == plain(found.python.name):
            return
        if parted and parted != number:
            number, state = parted, traces.iteration(parted)
    if all(state):
        found.state, found.state_iteration = (_state(state[0]), _state(state[1])), number


def _state(iteration: Iteration) -> list[Place]:
    kept = [x for key, x in iteration.items() if key == COUNTER or x[-1].site.kind != "loop"]
    return [_all_of(events) for events in kept[:_SHOWN_VARIABLES]]


def _all_of(events: list[Event]) -> Place:
    vector = len(events[-1].values) > 1 or events[-1].site.facts.copies
    values = events[-1].values if vector else [x for event in events for x in event.values]
    shown = " ".join(f"{x:.6g}" for x in values[:_SHOWN_VALUES])
    return place(events[-1].site, shown + " ..." * (len(values) > _SHOWN_VALUES))
