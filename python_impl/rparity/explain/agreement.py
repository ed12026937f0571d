"""Which steps of one script gave what the other script has too."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from rparity.comparison import is_noise
from rparity.diff import Match, Rules, Uncomparable, cells, layout, match
from rparity.explain.steps import Chain, Step
from rparity.pairing.likeness import plain
from rparity.values import RValue
from rparity.values.model import Array, Leeway
from rparity.verdict import Pair

# Iterative fits stop this far apart. Such a gap explains only one of about its own size.
_SLIGHT, _GROWTH = 1e-5, 1000
_FREEDOMS = (
    (Leeway(up_to="sign"), {"prcomp", "princomp", "eigen", "svd", "cmdscale"}),
    (Leeway(up_to="renaming"), {"kmeans", "cutree", "pam"}),
)


class Suspect(NamedTuple):
    r: Step
    port: Step
    part: Literal["value", "training data", "fit"] = "value"


class Agreement:
    def __init__(self, r: Chain, port: Chain, pair: Pair, pairs: tuple[Pair, ...]) -> None:
        self.r, self.port, self.pair = r, port, pair
        whole = [x for x in pairs if not (x.result.parent or x.partner.parent)]
        self.accepted = {
            id(entry.value)
            for x in whole
            if x.verdict != "differs"
            for entry in (x.result, x.partner)
        }
        aliases = {plain(x.partner.key): plain(x.result.key) for x in whole if x.result.key}
        self.twins: dict[Step, Step] = {}
        for name, theirs in port.named.items():
            ours = r.named.get(aliases.get(name, name), []) if name else []
            # If one side takes more steps to the same end, only the ends correspond.
            count = len(ours) if len(ours) == len(theirs) else min(len(ours), 1)
            for left, right in zip(ours[::-1][:count], theirs[::-1], strict=False):
                self.twins |= {left: right, right: left}
        self._noise = not is_noise(pair)
        self._ours = set(r.steps)
        self._differences: dict[tuple[Step, Step], Match | None] = {}
        self._agrees: dict[Step, bool] = {}
        self._prints: dict[bool, set[object]] = {}

    def is_suspect(self, step: Step) -> bool:
        if step not in self._agrees:
            self._agrees[step] = self._agreed(step)
        return not self._agrees[step]

    def _agreed(self, step: Step) -> bool:
        if step.value is None:
            return False
        if id(step.value) in self.accepted:
            return True
        in_r, twin = step in self._ours, self.twins.get(step)
        if step.is_model:
            return any(self._fits_alike(step, x) for x in self._models[in_r])
        if twin and twin.value is not None:
            found = self.between(step, twin)
            if found and found.verdict != "differs":
                return True
            # A port may change a table's columns in another order, so those are looked up.
            if could_be_cause(step, twin, found) and not layout.is_frame(step.value):
                return False
        if in_r not in self._prints:
            other = self.port if in_r else self.r
            values = [x.value for x in other.steps] + [x.value for x in other.run.observations]
            distinct = {id(x): x for x in values}.values()
            self._prints[in_r] = {x for value in distinct for x in _fingerprints(value)}
        own = [*_fingerprints(step.value)]
        return bool(own) and self._prints[in_r].issuperset(own)

    @cached_property
    def _models(self) -> tuple[list[Step], ...]:
        """R's, then the port's."""
        return tuple([x for x in side.steps if x.view] for side in (self.r, self.port))

    def _fits_alike(self, step: Step, other: Step) -> bool:
        found = self.between(step, other)
        return found is not None and found.verdict != "differs"

    def between(self, step: Step, other: Step) -> Match | None:
        return self.compared(step, other) if step in self._ours else self.compared(other, step)

    def compared(self, r: Step, port: Step) -> Match | None:
        """Under all that the verdict allows. None if the two cannot be compared."""
        if (r, port) not in self._differences:
            try:
                self._differences[r, port] = self._compared(r, port)
            except Uncomparable:
                self._differences[r, port] = None
        return self._differences[r, port]

    def _compared(self, r: Step, port: Step) -> Match | None:
        if r.value is None or port.value is None:
            return None
        ordered = self.pair.rules.ordered and r.site.name == self.pair.result.root.key
        rules = replace(self.pair.rules, offset=0, ordered=ordered, noise=self._noise)
        if r.is_model or port.is_model:
            return _between_models(r.view, port.view, rules)
        found = match(r.value, port.value, rules)
        if found.verdict != "differs":
            return found
        if found.gap < min(_SLIGHT, self.pair.match.gap / _GROWTH) and not cells.is_whole(r.value):
            return Match("close")
        others = [(replace(r.value, leeway=x), rules) for x in self._freedoms]
        if not self.port.entries.in_r and r.site.variable in self.r.flow.variables.indexes:
            others.append((r.value, replace(rules, offset=1)))
        tried = (match(value, port.value, allowed) for value, allowed in others)
        return next((x for x in tried if x.verdict != "differs"), found)

    @cached_property
    def _freedoms(self) -> list[Leeway]:
        calls = {x for site in self.r.run.outline.sites for x in site.calls}
        return [leeway for leeway, makers in _FREEDOMS if calls & makers]


def _between_models(r: RValue | None, port: RValue | None, rules: Rules) -> Match | None:
    if r is None or port is None or r.texts("family") != port.texts("family"):
        return None
    ours, theirs = r.fields(), port.fields()
    found = None
    for name in (x for x in r.texts("required") or () if x in theirs):
        found = match(ours[name], theirs[name], rules)
        if found.difference:
            path = f"${name}{found.difference.path}"
            return replace(found, difference=replace(found.difference, path=path))
    return found


def could_be_cause(r: Step, port: Step, found: Match | None) -> bool:
    """A value of another shape or sort is most likely just held in another way."""
    if not found or not found.difference or r.value is None or port.value is None:
        return False
    if found.difference.what in ("value", "length", "levels"):
        return len(r.value) == len(port.value) or min(len(r.value), len(port.value)) > 1
    if r.is_model or (layout.is_frame(r.value) and r.shape[1:] == port.shape[1:]):
        return r.is_model or r.shape != port.shape
    transposed = r.shape == port.shape[::-1] != r.shape[::-1] and min(r.shape) > 1
    return transposed and cells.family(r.value) == cells.family(port.value)


def _blocks(value: RValue | None) -> Iterator[Array]:
    """Its columns of numbers or of text, as the rows of arrays. Other values have none."""
    if value is None or value.opaque_reason:
        return
    value = (layout.is_frame(value) and layout.side_by_side(value)) or layout.stacked(value)
    for part in layout.columns(value) if layout.is_frame(value) else [value]:
        height = part.shape[0]
        if part.inherits("factor"):
            part = cells.factor_labels(part, as_numbers=True)
        if len(part) and part.kind in ("double", "integer", "logical", "character"):
            data = part.data if part.kind == "character" else cells.numbers(part)
            yield data.reshape(-1, height)


def numbers_of(value: RValue | None) -> list[Array]:
    return [column for columns in _blocks(value) if columns.dtype != object for column in columns]


def _fingerprints(value: RValue | None) -> Iterator[object]:
    """One for each column. Columns that differ by noise alone nearly always share theirs."""
    for columns in _blocks(value):
        if columns.dtype == object:
            yield from (hash(tuple(column)) for column in columns)
        else:
            rows = columns.shape[1]
            sums = np.where(np.isfinite(columns), columns, 0.1) @ np.sqrt(np.arange(2.0, rows + 2))
            yield from ((rows, f"{x:.10g}") for x in sums.tolist())
