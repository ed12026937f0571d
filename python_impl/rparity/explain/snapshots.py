"""The first assignment outside the loops that differs."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rparity.diff import Match, Rules, cells, layout
from rparity.diff.matching import Uncomparable, is_copy, match
from rparity.explain.tracing import Traced
from rparity.ledger.entry import Origin
from rparity.runners.outline import Site
from rparity.values import RValue


class Snapshot(NamedTuple):
    order: int
    site: Site
    value: RValue
    column: str = ""


Steps = list[Snapshot]
Found = tuple[Snapshot, Snapshot, Match]


def first_differing(r: Traced, python: Traced, *, before_loop: bool, floor: float) -> Found | None:
    ours, theirs = (_by_name(side, before_loop) for side in (r, python))
    across = r.run.language != python.run.language

    def judge(left: Snapshot, right: Snapshot) -> Match:
        offsets = (1, 0) if across and r.role(left.site).index else (0,)
        tried = [match(left.value, right.value, Rules(offset=x, relative=floor)) for x in offsets]
        return next((x for x in tried if x.verdict != "differs"), tried[0])

    found: list[Found] = []
    for name in (ours.keys() & theirs.keys()) - r.settled:
        for steps in _by_column(ours[name], theirs[name]):
            with contextlib.suppress(Uncomparable):
                found += filter(None, [_where_they_part(*steps, judge)])
    causes = [parting for parting in found if _could_be_cause(parting, r)]
    return min(causes, key=lambda parting: parting[0].order, default=None)


def _by_name(side: Traced, before_loop: bool) -> dict[str, list[Snapshot]]:
    found = defaultdict(list)
    for order, (number, iteration, value) in enumerate(side.trace.snapshots):
        if number >= len(side.sites) or (before_loop and iteration):
            continue
        site = side.sites[number]
        role = side.role(site)
        # How a port makes room for what its loop will collect is its own affair.
        unfilled = not iteration and role.built == "collected" and not layout.is_frame(value)
        unfilled |= not iteration and not before_loop and bool(role.built and side.main_loops)
        if not role.temporary and not unfilled:
            found[side.alias(site.name)].append(Snapshot(order, site, value))
    return found


def _by_column(ours: Steps, theirs: Steps) -> Iterator[tuple[Steps, Steps]]:
    """A port may change a table's columns in another order, so each is followed on its own."""
    left, right = ours[-1].value, theirs[-1].value
    tables = layout.is_frame(left) and layout.is_frame(right) and left.shape == right.shape
    if not (tables and left.fields() and right.fields()) or len(ours) == len(theirs) == 1:
        yield ours, theirs
        return
    for name, other in zip(left.fields(), right.fields(), strict=True):
        yield _changes(ours, name), _changes(theirs, other)


def _changes(steps: Steps, column: str) -> Steps:
    changes: Steps = []
    for step in steps:
        value = step.value.fields().get(column)
        if value is not None and not (changes and is_copy(changes[-1].value, value)):
            changes.append(step._replace(value=value, column=f"${column}"))
    return changes


def _where_they_part(
    ours: Steps, theirs: Steps, judge: Callable[[Snapshot, Snapshot], Match]
) -> Found | None:
    """A port may take more steps or fewer. Give the step after the last on which both agree."""
    if judge(ours[-1], theirs[-1]).verdict != "differs":
        return None
    agreeing = (
        (left + 1, right + 1)
        for left in reversed(range(len(ours)))
        for right in reversed(range(len(theirs)))
        if judge(ours[left], theirs[right]).verdict != "differs"
    )
    left, right = next(agreeing, (0, 0))
    pair = ours[min(left, len(ours) - 1)], theirs[min(right, len(theirs) - 1)]
    return (*pair, judge(*pair))


def _could_be_cause(parting: Found, r: Traced) -> bool:
    """An input or a step of another shape or sort is most likely just held in another way."""
    left, right, found = parting
    if found.difference is None:
        return False
    if found.difference.what in ("value", "length", "levels"):
        return len(left.value) == len(right.value) or min(len(left.value), len(right.value)) > 1
    if left.column:
        return True
    transposed = (
        left.value.shape == right.value.shape[::-1] and r.role(left.site).origin > Origin.INPUT
    )
    return transposed and cells.family(left.value) == cells.family(right.value)
