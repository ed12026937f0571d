"""The labels along one axis, and how the port's line up with R's."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NoReturn

import numpy as np

from rparity.diff import cells, layout, spelling
from rparity.diff.model import Difference, Note
from rparity.diff.walk import Walk
from rparity.values import NULL, RValue
from rparity.values.model import KEYS, has_automatic_rows
from rparity.values.proxies.terms import is_computed


@dataclass(frozen=True)
class Keys:
    levels: tuple[RValue, ...]  # More than one for a MultiIndex, or for several key columns.
    names: tuple[str, ...] = ("",)
    are_data: bool = False  # The values of a variable, as in `table`, and no names in the code.
    leftover: bool = False  # Row numbers that outlived a filter or a sort.

    def __len__(self) -> int:
        return len(self.levels[0])

    @cached_property
    def by_level(self) -> list[list[str]]:
        return [spelling.labels_of(level) for level in self.levels]

    @cached_property
    def labels(self) -> list[str]:
        """Several levels are joined as `interaction` joins them."""
        first, *others = self.by_level
        return [".".join(key) for key in zip(first, *others, strict=True)] if others else first

    @cached_property
    def numbers(self) -> list[int] | None:
        is_whole = all(label.isdecimal() and len(label) < 19 for label in self.labels)
        return [*map(int, self.labels)] if is_whole else None

    @property
    def are_distinct(self) -> bool:
        keys = zip(*self.by_level, strict=True) if len(self.levels) > 1 else self.labels
        return len(set(keys)) == len(self)

    @property
    def are_a_range(self) -> bool:
        numbers = self.numbers or [-1]
        return min(numbers) in (0, 1) and len({*numbers}) == max(numbers) - min(numbers) + 1 == len(
            self
        )

    @property
    def only_count(self) -> bool:
        return self.are_a_range and self.numbers == sorted(self.numbers or ())

    def at(self, places: list[int]) -> "Keys":
        return replace(self, levels=tuple(layout.part(level, places) for level in self.levels))


def of(value: RValue, axis: int = 0) -> Keys | None:
    """The names, dimnames, row names, index or keys of a value."""
    attributes, are_data = value.attributes, "tally" in value.marks
    if layout.is_frame(value):
        is_blank = "unnamed" in value.marks if axis else has_automatic_rows(value)
        labels = NULL if is_blank else attributes.get("names" if axis else "row.names", NULL)
    elif "dimnames" in attributes:
        labels = attributes["dimnames"].data[axis]
        are_data = value.inherits("table") or len(value.shape) == 1
        are_data |= any(attributes["dimnames"].texts("names") or ())
    else:
        labels = attributes.get("names", NULL) if len(value.shape) == 1 else NULL
    if not len(labels):
        return None
    if typed := labels.attributes.get(KEYS):
        names = tuple(typed.texts("names") or [""] * len(typed))
        are_data |= any(names) or any(level.kind != "character" for level in typed.data)
        return Keys(tuple(typed.data), names, are_data)
    leftover = labels.kind == "integer" or "leftover" in labels.marks
    return Keys((labels,), ("",), are_data, leftover)


def line_up(walk: Walk, r: Keys | None, port: Keys | None, path: str) -> list[int] | None:
    """The port's place for each of R's keys, or None if they stand in line already."""
    if r is None or port is None:
        if (lone := r or port) and not walk.rules.across:
            wrong_keys(walk, r.labels if r else [], port.labels if port else [], [], path)
        if lone and not lone.only_count:
            walk.note(Note.NAMES)
        return None
    if r.by_level == port.by_level:
        return None
    found = places(r, port) if walk.rules.across else []
    if _is_complete(found, r, port):
        if r.numbers is None and r.labels != [port.labels[at] for at in found]:
            walk.note(Note.SPELLING)
    elif walk.rules.across and _says_nothing(r, port):
        return line_up(walk, r, None, path)
    elif walk.rules.across and (shifted := _from_one(walk, r, port)):
        walk.note(Note.FROM_ONE)
        found = shifted
    else:
        wrong_keys(walk, r.labels, port.labels, found, path)
    return in_order(walk, found, r, port, path)


def in_order(walk: Walk, found: list[int], r: Keys, port: Keys, path: str) -> list[int] | None:
    """Keys may come in any order, unless R sorted them or they repeat."""
    if found != sorted(found):
        if walk.rules.ordered or not r.are_distinct:
            out_of_order(walk, found, r, port, path)
        walk.note(Note.KEY_ORDER)
    return None if found == list(range(len(port))) else found


def places(r: Keys, port: Keys) -> list[int]:
    spellings = spelling.OF_TERMS if port.are_data else spelling.OF_NAMES
    spellings = spelling.OF_DATA if r.are_data else spellings
    if len(r.levels) == 1 or len(r.levels) != len(port.levels):
        named = spelling.places(r.labels, port.labels, spellings)
        return named if r.are_data else _with_computed_terms(named, r.labels, port.labels)
    respelled = []
    for left, right in zip(r.by_level, port.by_level, strict=True):
        wanted, held = list(dict.fromkeys(left)), list(dict.fromkeys(right))
        found = zip(wanted, spelling.places(wanted, held, spellings), strict=True)
        as_held = {label: held[at] for label, at in found if at >= 0}
        respelled.append([as_held.get(label) for label in left])
    keys = [[*map(repr, zip(*levels, strict=True))] for levels in (respelled, port.by_level)]
    return spelling.places(keys[0], keys[1], spellings[:1])


def _with_computed_terms(found: list[int], r: list[str], port: list[str]) -> list[int]:
    """One side's formula computes `log(x)`, and the other holds it as a column of any name."""
    left = [at for at, place in enumerate(found) if place < 0]
    right = sorted({*range(len(port))} - {*found}) if left else []
    if len(left) != len(right):
        return found
    partners = dict(zip(left, right, strict=True))
    if any(is_computed(r[x]) == is_computed(port[y]) for x, y in partners.items()):
        return found
    return [partners.get(at, place) for at, place in enumerate(found)]


def _is_complete(found: list[int], r: Keys, port: Keys) -> bool:
    return len(found) == len(r) == len(port) and -1 not in found


def _says_nothing(r: Keys, port: Keys) -> bool:
    """Leftover row numbers can only be checked against R's own leftover numbers."""
    return port.leftover and not r.are_data and (r.numbers is None or r.only_count)


def _from_one(walk: Walk, r: Keys, port: Keys) -> list[int] | None:
    """Positions count from 1 in R and from 0 in Python. A column of years does not."""
    if r.numbers is None or port.numbers is None:
        return None
    are_positions = not any(port.names) or min(r.numbers) == 1 or walk.rules.offset == 1
    if not are_positions or (r.are_data and r.levels[0].kind != "character") or any(r.names):
        return None
    found = places(r, Keys((RValue("integer", np.array(port.numbers) + 1),)))
    return found if _is_complete(found, r, port) else None


def out_of_order(walk: Walk, found: list[int], r: Keys, port: Keys, path: str) -> NoReturn:
    at = next(at for at, place in enumerate(sorted(found)) if found[at] != place)
    _stop(walk, r.labels, [port.labels[place] for place in sorted(found)], at, path)


def wrong_keys(walk: Walk, r: list[str], port: list[str], found: list[int], path: str) -> NoReturn:
    """Shows the keys that both have, and then those that each side has alone."""
    if not found:
        _stop(walk, r, port, [*map(str.__eq__, r, port), False].index(False), path)
    shared, taken = [r[at] for at, place in enumerate(found) if place >= 0], set(found)
    left = [r[at] for at, place in enumerate(found) if place < 0]
    right = [label for place, label in enumerate(port) if place not in taken]
    _stop(walk, shared + left, shared + right, len(shared), path)


def _stop(walk: Walk, r: list[str], port: list[str], at: int, path: str) -> NoReturn:
    left, right = (spelling.as_vector(labels) for labels in (r, port))
    shown = cells.shown(left, at), cells.shown(right, at)
    walk.stop(Difference("names", path, at + 1, *shown, (left, right), 1))
