"""Walk two main loops together, and find the first assignment that differs for a reason."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rparity.diff.noise import FLOOR, RELATIVE
from rparity.explain.tracing import COUNTER, Event, Iteration, Traced
from rparity.ledger.entry import Origin
from rparity.runners.outline import Site

# An error that grows by less than this in one iteration is the earlier error, carried on.
_GROWTH = 1000
# A port may write a large number where R has Inf.
_SENTINEL = 1e6


class Parting(NamedTuple):
    iteration: int
    key: str
    events: tuple[Event, Event]
    values: tuple[float, float]
    element: int | None  # Which element of a vector, from 0.
    gap: float
    state: tuple[Iteration, Iteration]
    offset: int


class Lockstep:
    def __init__(self, r: Traced, python: Traced, *, across: bool, floor: float) -> None:
        self.sides = (r, python)
        self.across = across
        self.floor = max(floor, RELATIVE)
        self.rounding: Parting | None = None  # The first difference in the last bits.
        self.offsets: dict[str, int] = {}
        self.literals: tuple[set[float], set[float]] = (set(), set())
        self.carried = (_initial_state(r), _initial_state(python))
        self.typed = (r.named(Origin.TYPED), python.named(Origin.TYPED))
        self.sited: dict[tuple[int, Site], tuple[bool, bool]] = {}

    def first_parting(
        self, pairs: Iterable[tuple[Iteration, Iteration]], last: float
    ) -> Parting | None:
        """Look no further than iteration `last`, by which the results have parted."""
        worst = 0.0
        for number, state in enumerate(pairs, 1):
            found = sorted(self.partings(number, state), key=_order)
            small = [parting for parting in found if parting.gap <= self.floor]
            large = [x for x in found if x.gap > self.floor and self.matters(x, found)]
            self.rounding = self.rounding or next(iter(small), None)
            if large:
                grown = large[0].gap <= _GROWTH * worst
                earlier = (x for x in small if _order(x) < _order(large[0]))
                tipped = _is_choice(large[0]) and any(map(self.is_tie, earlier))
                return self.rounding if grown or tipped else large[0]
            worst = max([worst, *(parting.gap for parting in small)])
            if number >= last:
                break
        return None

    def is_tie(self, parting: Parting) -> bool:
        """Only between near equals, or at a round number, can the last bits decide a choice."""
        value = parting.values[0]
        others = [x for event in parting.state[0].get(parting.key, ()) for x in event.values]
        near = [x for x in [*others, round(value, 6)] if abs(x - value) <= self.floor * abs(value)]
        return len(near) > 1

    def partings(self, number: int, state: tuple[Iteration, Iteration]) -> Iterator[Parting]:
        for key in state[0].keys() | state[1].keys():
            events = [side.get(key, []) for side in state]
            for place in (0, 1):
                if events[place] and self.facts(place, events[place][-1].site)[1]:
                    self.carried[place][key] = events[place][-1]
            if not all(events):
                # One side changes its state in this iteration, and the other leaves it as it was.
                if not all(key in carried for carried in self.carried):
                    continue
                events = [[carried[key]] for carried in self.carried]
            if found := self.compare(key, events[0], events[1]):
                yield Parting(number, key, *found, state, self.offsets[key])

    def facts(self, place: int, site: Site) -> tuple[bool, bool]:
        """Whether the site assigns a literal, and whether its variable is carried along."""
        if (place, site) not in self.sited:
            side = self.sides[place]
            literal = site.kind == "assign" and site.reads <= self.typed[place]
            literal &= site.calls <= {"-", "float", "inf", "max", "float_info", "zeros", "numeric"}
            self.sited[place, site] = (literal, side.role(site).built == "accumulated")
        return self.sited[place, site]

    def compare(
        self, key: str, r: list[Event], python: list[Event]
    ) -> tuple[tuple[Event, Event], tuple[float, float], int | None, float] | None:
        if [x.values for x in r] == [x.values for x in python] and not self.is_position(key, r[0]):
            return None
        if key != COUNTER and (r[0].site.kind == "loop") != (python[0].site.kind == "loop"):
            return None
        computed = []
        for place, events in enumerate((r, python)):
            literals = [event for event in events if self.facts(place, event.site)[0]]
            self.literals[place].update(x for event in literals for x in event.values)
            computed.append([event for event in events if event not in literals])
        if not any(computed):
            return None
        left, right = _aligned(computed[0] or r[-1:], computed[1] or python[-1:])
        if not left:
            return None
        if key not in self.offsets:
            self.offsets[key] = self.offset(key, left[0], right[0])
        for (r_event, r_at), (python_event, python_at) in zip(left, right, strict=True):
            a, b = r_event.values[r_at], python_event.values[python_at]
            gap = self.gap(a - self.offsets[key], b)
            if gap > self.floor and abs(a - b) <= FLOOR * _largest(r_event.values):
                gap = FLOOR  # Noise around zero.
            if gap:
                in_vector = [
                    at
                    for x, at in ((r_event, r_at), (python_event, python_at))
                    if len(x.values) > 1
                ]
                return (r_event, python_event), (a, b), in_vector[0] if in_vector else None, gap
        return None

    def is_position(self, key: str, r: Event) -> bool:
        counts = key == COUNTER or r.site.kind == "loop"
        return self.across and (counts or self.sides[0].role(r.site).index)

    def offset(self, key: str, r: tuple[Event, int], python: tuple[Event, int]) -> int:
        if not self.is_position(key, r[0]):
            return 0
        if all(side.role(x[0].site).index for side, x in zip(self.sides, (r, python), strict=True)):
            return 1
        return int(r[0].values[r[1]] != python[0].values[python[1]])

    def gap(self, a: float, b: float) -> float:
        if a == b or (a != a and b != b):
            return 0.0
        large = [
            abs(x) >= _SENTINEL or (abs(x) > 1 and x in literals)
            for x, literals in zip((a, b), self.literals, strict=True)
        ]
        stand_ins = (
            math.isinf(a) or math.isinf(b) or (a in self.literals[0] and b in self.literals[1])
        )
        if all(large) and stand_ins and a * b > 0:
            return 0.0
        return abs(a - b) / abs(a) if a and math.isfinite(a - b) else math.inf

    def matters(self, parting: Parting, found: list[Parting]) -> bool:
        """A quantity that differs while all that is made from it agrees only shares a name."""
        if _is_choice(parting) or self.facts(0, parting.events[0].site)[1]:
            return True
        name, (r, python) = parting.events[0].site.name, parting.state
        users = {
            key
            for key, events in r.items()
            if key in python and key != parting.key
            if any(name in x.site.reads and x.site.calls & {"+", "-", "*", "/"} for x in events)
        }
        return not users or any(other.key in users and other.gap > self.floor for other in found)


def _largest(values: list[float]) -> float:
    return max((abs(x) for x in values if abs(x) < _SENTINEL), default=0.0)


def _is_choice(parting: Parting) -> bool:
    """A whole number, or a value handed on as it is: no arithmetic made this difference."""
    whole = all(float(x).is_integer() for x in parting.values)
    return whole or bool(parting.events[0].site.facts.copies)


def _order(parting: Parting) -> tuple[bool, bool, int]:
    """R's order within the iteration. A variable that one side left alone comes after the rest."""
    fresh = [
        event in side.get(parting.key, ())
        for event, side in zip(parting.events, parting.state, strict=True)
    ]
    return not all(fresh), not fresh[1], parting.events[0].order


Cell = tuple[Event, int]


def _aligned(r: list[Event], python: list[Event]) -> tuple[list[Cell], list[Cell]]:
    """Ten scalars line up with one vector of ten. Failing that, only the last values do."""
    left, right = ([(x, at) for x in side for at in range(len(x.values))] for side in (r, python))
    vectorised = len(r[-1].values) != len(python[-1].values)
    if len(left) != len(right) and vectorised:
        left, right = (
            [(x, at) for x, at in side if math.isfinite(x.values[at])] for side in (left, right)
        )
    # How often a condition holds may differ without harm, so only its last effect counts.
    running = all(x[-1].site.condition and x[-1].site.facts.copies for x in (r, python))
    if len(left) == len(right) and not running:
        return left, right
    if (
        r[0].site.kind == python[0].site.kind == "loop"
        and r[0].site == r[-1].site
        and python[0].site == python[-1].site
    ):
        return [left[0], left[-1]], [right[0], right[-1]]
    size = max(len(r[-1].values), len(python[-1].values))
    return (left[-size:], right[-size:]) if size <= min(len(left), len(right)) else ([], [])


def _initial_state(side: Traced) -> dict[str, Event]:
    looped = {x.name for x in side.sites if x.loops or x.function}
    state = {}
    for number, iteration, value in side.trace.snapshots:
        if number < len(side.sites) and not iteration and value.is_number and len(value.shape) == 1:
            site = side.sites[number]
            if side.role(site).built == "accumulated" and site.name in looped and len(value):
                state[side.alias(site.name)] = Event(0, site, value.data.tolist())
    return state
