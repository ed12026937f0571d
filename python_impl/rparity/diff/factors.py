"""A factor is its labels, and against another factor also its levels and their order."""

from rparity.diff import cells, spelling
from rparity.diff.model import Difference, Note
from rparity.diff.walk import Walk
from rparity.values import RValue
from rparity.values.model import strings


def as_labels(walk: Walk, r: RValue, port: RValue, path: str) -> tuple[RValue, RValue]:
    left, right = (_levels(x) for x in (r, port))
    if left is None or right is None:
        walk.allow(Note.LEVELS, path, r, port)
    else:
        right = _as_r_spells(walk, left, right)
    return _labelled(r, left, port), _labelled(port, right, r)


def compare_levels(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    left, right = (_levels(x) for x in (r, port))
    if left is None or right is None:
        return
    right = _as_r_spells(walk, left, right)
    if left != right:
        at = [*map(str.__eq__, left, right), False].index(False)
        sides = spelling.as_vector(left), spelling.as_vector(right)
        shown = cells.shown(sides[0], at), cells.shown(sides[1], at)
        walk.stop(Difference("levels", path, at + 1, *shown, sides, 1))
    if r.inherits("ordered") == port.inherits("ordered"):
        return
    # `pd.cut` orders its result and `cut` does not. Under labels of its own, it cannot be told.
    if r.inherits("ordered") or not walk.rules.across:
        walk.wrong_type(path, r, port)
    if not all(map(spelling.is_interval, left)):
        if not walk.rules.noise:
            walk.wrong_type(path, r, port)
        walk.excuse(Note.ORDERED_LEVELS)


def _levels(value: RValue) -> list[str] | None:
    if cells.family(value) != "factor":
        return None
    return spelling.labels_of(value.attributes.get("levels", strings()))


def _as_r_spells(walk: Walk, r: list[str], port: list[str]) -> list[str]:
    if r == port or not walk.rules.across:
        return port
    places = spelling.places(port, r, spelling.OF_LEVELS)
    return [r[at] if at >= 0 else level for at, level in zip(places, port, strict=True)]


def _labelled(value: RValue, levels: list[str] | None, other: RValue) -> RValue:
    if levels is None:
        return value
    return cells.factor_labels(
        value.with_attributes({"levels": spelling.as_vector(levels)}),
        as_numbers=cells.family(other) == "number",
        as_logicals=cells.family(other) == "logical",
    )
