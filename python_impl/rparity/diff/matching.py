"""Whether two values are the same, and where they first part.

Across languages, a difference of container alone (a data frame and an array, names on one side)
is allowed and noted. Between two R values it is a difference.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from rparity.diff import cells, labels, layout, noise
from rparity.diff.model import Difference, Match, Note, Rules, Verdict
from rparity.errors import RparityError
from rparity.values import RValue
from rparity.values.model import Array

_UNDERSTOOD = {*layout.LAYOUT, "class", "levels", "tzone", "units"}
NEAR_MISS = 1e-6


class Uncomparable(RparityError):
    """One of the values has nothing that could be compared."""


def match(r: RValue, python: RValue, rules: Rules = Rules()) -> Match:  # noqa: B008
    walk = _Walk(rules, rules.across, rules.offset, rules.relative)
    walk.values(r, python, "")
    verdict: Verdict = "differs" if walk.first else "close" if walk.gap or walk.close else "same"
    notes = tuple(map(Note, walk.notes))
    return Match(verdict, walk.first, walk.size, walk.gap, rules.offset, notes, walk.tolerance)


def is_copy(value: RValue, other: RValue) -> bool:
    try:
        return len(value) == len(other) and match(value, other).verdict == "same"
    except Uncomparable:
        return False


@dataclass
class _Walk:
    rules: Rules
    across: bool
    offset: int
    tolerance: float
    first: Difference | None = None
    size: int = 0
    gap: float = 0.0
    close: bool = False
    notes: dict[str, None] = field(default_factory=dict)

    def differ(self, difference: Difference) -> None:
        self.first, self.gap = self.first or difference, np.inf

    def differ_in_type(self, path: str, r: RValue, python: RValue) -> None:
        self.differ(Difference("type", path, 1, cells.summary(r), cells.summary(python)))

    def differ_in_shape(self, path: str, r: RValue, python: RValue) -> None:
        left, right = (" x ".join(map(str, x.shape)) for x in (r, python))
        self.differ(Difference("shape", path, 1, left, right, (r, python)))

    def allow(self, note: str, path: str, r: RValue, python: RValue) -> None:
        self.notes[note] = None
        if not self.across:
            self.differ_in_type(path, r, python)

    def values(self, r: RValue, python: RValue, path: str) -> None:
        if reason := r.opaque_reason or python.opaque_reason:
            raise Uncomparable(f"{path} holds {reason}" if path else f" is {reason}")
        if "NULL" in (r.kind, python.kind):
            if r.shape == (1,) and r.missing()[0]:
                self.allow(Note.NONE_FOR_NA, path, r, python)
            elif r.kind != python.kind:
                self.differ_in_type(path, r, python)
            return
        # The order of a dict, or of what `table` and `tapply` give, says nothing.
        keyed = "dict" in python.marks or "object" in python.marks or "dim" in r.attributes
        if self.across and keyed and len(r.shape) == len(python.shape) == 1:
            python = layout.in_order_of(python, r.texts("names") or r.labels())
        if layout.is_frame(r) or layout.is_frame(python):
            self.tables(r, python, path)
        elif r.kind == "list" or python.kind == "list":
            self.lists(r, python, path)
        else:
            self.arrays(r, python, path)
        self.attributes(r, python, path)

    def tables(self, r: RValue, python: RValue, path: str) -> None:
        if not (layout.is_frame(r) and layout.is_frame(python)):
            self.allow(Note.FRAME, path, r, python)
            if r.fields() and python.fields():
                return self.lists(r, python, path)
            r, python = layout.stacked(r), layout.stacked(python)
        shapes = [x.shape if len(x.shape) > 1 else (len(x), 1) for x in (r, python)]
        if shapes[0][1:] != shapes[1][1:]:
            return self.differ_in_shape(path, r, python)
        names = [x.labels(1) if len(x.shape) > 1 else None for x in (r, python)]
        self.labels(names[0], None if "unnamed" in python.marks else names[1], f"{path} columns")
        pairs = zip(layout.columns(r), layout.columns(python), strict=True)
        for at, (left, right) in enumerate(pairs):
            named = layout.is_frame(r) and names[0]
            self.values(left, right, path + (_field(named[at]) if named else f"[, {at + 1}]"))
        if shapes[0] != shapes[1]:
            return self.differ_in_shape(path, r, python)
        return self.labels(r.labels(0), python.labels(0), f"{path} rows")

    def lists(self, r: RValue, python: RValue, path: str) -> None:
        if r.kind != python.kind:
            self.allow(Note.LIST, path, r, python)
            r, python = (layout.stacked(x) if self.across else x for x in (r, python))
            if "list" not in (r.kind, python.kind) or not len(r) + len(python):
                return self.arrays(r, python, path)
        names = r.texts("names")
        if len(r.shape) == 2 and layout.stacked(python).shape == r.shape and r.kind == "list":
            python = layout.stacked(python)
        shapes = [(len(x),) if layout.is_frame(x) else x.shape for x in (r, python)]
        if shapes[0] != shapes[1] and max(map(len, shapes)) > 1:
            return self.differ_in_shape(path, r, python)
        if len(shapes[0]) == 1 and (len(r) == len(python) or (names and python.labels())):
            self.labels(names or r.labels(), python.texts("names") or python.labels(), path)
        for at, pair in enumerate(zip(layout.items(r), layout.items(python), strict=False)):
            self.values(
                *pair, path + (_field(names[at]) if names and names[at] else f"[[{at + 1}]]")
            )
        if len(r) != len(python):
            left, right = (f"{len(x):,} elements" for x in (r, python))
            self.differ(Difference("length", path, min(len(r), len(python)) + 1, left, right))
        return None

    def arrays(self, r: RValue, python: RValue, path: str) -> None:
        ranks = (len(r.shape), len(python.shape))
        if r.shape != python.shape and max(ranks) > 1:
            if min(ranks) > 1 or layout.squeezed(r.shape) != layout.squeezed(python.shape):
                return self.differ_in_shape(path, r, python)
            self.allow(Note.MATRIX, path, r, python)
        self.elements(r, python, path)
        if len(r) == len(python):
            axes = [[x.labels(axis) for axis in range(len(x.shape))] for x in (r, python)]
            if ranks[0] != ranks[1]:
                axes = [[x.labels(int(np.argmax(x.shape)))] for x in (r, python)]
            for left, right in zip(*axes, strict=True):
                self.labels(left, right, path)
        return None

    def elements(self, r: RValue, python: RValue, path: str) -> None:
        sorts = (cells.family(r), cells.family(python))
        if "factor" in sorts:
            return self.factors(r, python, path)
        lenient = self.rules.noise and self.across and python.kind == "double"
        if sorts[0] != sorts[1]:
            # An empty Python list has no type, and neither has a bare missing value.
            untyped = python.kind == "list" or (python.kind == "logical" and python.missing().all())
            blank = ("pandas" in python.marks or lenient) and python.kind == "double"
            untyped |= blank and bool(np.isnan(python.data).all())
            if not (self.across and untyped and r.missing().all() and len(r) == len(python)):
                self.differ_in_type(path, r, python)
            return None
        if "pandas" in python.marks and python.kind == "double" and r.missing().any():
            self.notes[Note.NAN_FOR_NA] = None
        places = np.flatnonzero(cells.unequal(r, python, self.offset))
        self.size += len(r)
        if len(places) and lenient:
            blanks = r.missing()[places] & np.isnan(python.data[places])
            if blanks.any():
                places, self.close, self.notes[Note.NAN_FOR_NA] = places[~blanks], True, None
        up_to = {x.leeway.up_to for x in (r, python) if x.leeway and self.rules.noise}
        if len(places) and len(r) == len(python) and sorts[0] == "number":
            if "renaming" in up_to and cells.is_whole(r) and cells.is_whole(python):
                wrong = noise.misnamed(r.data, python.data)
                if wrong is not None and not len(wrong):
                    places, self.close, self.notes[Note.RENAMING] = wrong, True, None
            if "sign" in up_to:
                flips = noise.signs(cells.numbers(r), cells.numbers(python), r.shape[0])
                if (flips < 0).any():
                    python = replace(python, data=python.data * flips)
                    places = np.flatnonzero(cells.unequal(r, python, self.offset))
                    self.close, self.notes[Note.SIGN] = True, None
        if len(places):
            places = self.beyond_tolerance(r, python, places)
        if len(places) or len(r) != len(python):
            self.first = self.first or self.difference(r, python, path, places)
            self.gap = self.gap if len(r) == len(python) else np.inf
        return None

    def beyond_tolerance(self, r: RValue, python: RValue, places: Array) -> Array:
        if cells.family(r) != "number":
            self.gap = np.inf
            return places
        left, right = cells.numbers(r) - self.offset, cells.numbers(python)
        scale = noise.scales(left, r.shape[0], places)
        integers = [r.kind, python.kind].count("integer")
        leeways = r.leeway, python.leeway
        found = noise.sift(left[places], right[places], scale, self.rules, leeways, integers)
        self.gap, self.tolerance = max(self.gap, found.gap), max(self.tolerance, found.tolerance)
        self.notes |= dict.fromkeys(found.notes)
        return np.asarray(places[found.real])

    def difference(self, r: RValue, python: RValue, path: str, places: Array) -> Difference:
        at = int(places[0]) if len(places) else min(len(r), len(python))
        left, right = cells.shown(r, at), cells.shown(python, at)
        ulp = None
        if isinstance(left, int | float) and isinstance(right, int | float):
            whole = isinstance(left, int) and isinstance(right, int)
            if not whole and abs(left - right) <= NEAR_MISS * abs(left):
                ulp = cells.ulps(float(left), float(right))
        subscripts = np.unravel_index(at, r.shape, order="F") if len(r.shape) > 1 else [at]
        if len(r) != 1 or len(python) != 1:
            path += f"[{', '.join(str(x + 1) for x in subscripts)}]"
        what = "value" if len(places) else "length"
        return Difference(what, path, at + 1, left, right, (r, python), len(places), ulp)

    def factors(self, r: RValue, python: RValue, path: str) -> None:
        levels = [x.texts("levels") if x.inherits("factor") else None for x in (r, python)]
        if None in levels:
            self.allow(Note.LEVELS, path, r, python)
        # pandas writes the level 1 as "1.0" where its column holds floats.
        as_numbers = "number" in (cells.family(r), cells.family(python)) or (
            self.across and any(str(level).endswith(".0") for level in levels[1] or ())
        )
        labelled = [
            x if found is None else cells.factor_labels(x, as_numbers=as_numbers)
            for x, found in zip((r, python), levels, strict=True)
        ]
        self.elements(labelled[0], labelled[1], path)
        if levels[0] is not None and levels[1] is not None:
            parsed = [(as_numbers and cells.parse_numbers(x or [])) or x for x in levels]
            if parsed[0] != parsed[1]:
                self.differ(labels.difference("levels", levels[0], levels[1], path))
            elif r.inherits("ordered") != python.inherits("ordered"):
                self.differ_in_type(path, r, python)

    def labels(self, r: labels.Labels, python: labels.Labels, path: str) -> None:
        if r == python:
            return
        note = labels.excuse(r, python) if self.across else None
        if note is None:
            self.differ(labels.difference("names", r, python, path))
        elif note:
            self.notes[note] = None

    def attributes(self, r: RValue, python: RValue, path: str) -> None:
        names = sorted(r.attributes.keys() | python.attributes.keys())
        if self.across:
            if not _UNDERSTOOD.issuperset(names):
                self.notes[Note.ATTRIBUTES] = None
            return
        for name in names:
            if name in (*layout.LAYOUT, "levels"):
                continue
            sides = [x.attributes.get(name) for x in (r, python)]
            if sides[0] is None or sides[1] is None:
                left, right = (f"no {name}" if x is None else name for x in sides)
                self.differ(Difference("attributes", path, 1, left, right))
            elif not (sides[0].opaque_reason and sides[1].opaque_reason):
                self.values(sides[0], sides[1], f"{path}@{name}")


def _field(name: str) -> str:
    return f"${name}" if labels.syntactic(name) == name else f"[[{name!r}]]"
