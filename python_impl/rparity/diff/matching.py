"""Whether two values are the same, and where they first part.

Across languages, a difference of container alone (a data frame and an array, names on one side)
is allowed and noted. Between two R values it is a difference.
"""

from contextlib import suppress

import numpy as np

from rparity.clock import time_left
from rparity.diff import arrays, crosstabs, forms, frames, layout, lists, scalars, summaries
from rparity.diff.model import Difference, Match, Note, Rules
from rparity.diff.vectors import NEAR_MISS
from rparity.diff.walk import Parted, Walk
from rparity.errors import RparityError
from rparity.values import RValue
from rparity.values.model import DIGITS

__all__ = ["NEAR_MISS", "Uncomparable", "is_copy", "match"]

_COMPARED = {*layout.LAYOUT, "levels", DIGITS}
_UNDERSTOOD = {*_COMPARED, "class", "tzone", "units"}
# Each brings one of Python's ways to hold a value into R's form, and leaves all others alone.
_FORMS = (forms.sparse, forms.members, forms.correlation, forms.times, crosstabs.as_array)


class Uncomparable(RparityError):
    """One of the values has nothing that could be compared."""


def match(r: RValue, port: RValue, rules: Rules = Rules()) -> Match:  # noqa: B008
    time_left()
    if settled := scalars.settle(r, port, rules):
        return settled
    walk = Walk(rules, _compare)
    with suppress(Parted), np.errstate(all="ignore"):
        walk.values(r, port, "")
    return walk.result()


def is_copy(value: RValue, other: RValue) -> bool:
    try:
        return len(value) == len(other) and match(value, other).verdict == "same"
    except Uncomparable:
        return False


def _compare(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    if reason := r.opaque_reason or port.opaque_reason:
        raise Uncomparable(f"{path} holds {reason}" if path else f" is {reason}")
    if "NULL" in (r.kind, port.kind):
        return _nulls(walk, r, port, path)
    if not walk.rules.across:
        _containers(walk, r, port, path)
        return _attributes(walk, r, port, path)
    if summaries.applies(r, port):
        return summaries.compare(walk, r, port, path)
    for reform in _FORMS:
        r, port = reform(walk, r, port, path) or (r, port)
    if not _UNDERSTOOD.issuperset([*r.attributes, *port.attributes]):
        walk.note(Note.ATTRIBUTES)
    return _containers(walk, r, port, path)


def _containers(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    if frames.applies(r, port):
        frames.compare(walk, r, port, path)
    elif "list" in (r.kind, port.kind):
        lists.compare(walk, r, port, path)
    else:
        arrays.compare(walk, r, port, path)


def _nulls(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    if r.shape == (1,) and r.missing()[0]:
        walk.allow(Note.NONE_FOR_NA, path, r, port)
    elif r.kind != port.kind:
        walk.wrong_type(path, r, port)


def _attributes(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    for name in sorted((r.attributes.keys() | port.attributes.keys()) - _COMPARED):
        left, right = r.attributes.get(name), port.attributes.get(name)
        if left is None or right is None:
            shown = [f"no {name}" if x is None else name for x in (left, right)]
            walk.stop(Difference("attributes", path, 1, shown[0], shown[1]))
        if not (left.opaque_reason and right.opaque_reason):
            walk.values(left, right, f"{path}@{name}")
