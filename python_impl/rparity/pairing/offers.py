"""All that one side shows, writes and holds, with its parts, and a way to find a value among it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

import numpy as np

from rparity.clock import time_left
from rparity.diff import cells, layout
from rparity.ledger.entry import MAX_PARTS, Entry
from rparity.pairing import likeness
from rparity.values import RValue
from rparity.values.model import Array, integers

_DEPTH = 4
_TRIED_BY_SIZE = 30


class Offers:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.top = list(entries)

    @cached_property
    def all(self) -> list[Entry]:
        """Without the single elements of vectors, which are made only when they are found."""
        return [part for entry in self.top for part in family(entry)]

    @cached_property
    def named(self) -> dict[str, list[Entry]]:
        """Variables and fields, by their plain names."""
        found = defaultdict(list)
        for entry in self.all:
            if entry.key and entry.kind == "held" and not entry.family:
                found[likeness.plain(entry.key)].append(entry)
        return found

    @cached_property
    def _by_rows(self) -> dict[int, list[Entry]]:
        found = defaultdict(list)
        for entry in self.all:
            for size in _sizes(entry.value):
                found[size].append(entry)
        return found

    @cached_property
    def _atoms(self) -> tuple[Array, Array, list[tuple[Entry, int]]]:
        """Each element of a short vector, or the largest of a long one, with its leeway."""
        values, slacks, owners = [np.empty(0)], [np.empty(0)], list[tuple[Entry, int]]()
        for entry in self.all:
            if entry.value.kind == "list" or (entry.parts if len(entry.value.shape) > 1 else None):
                continue
            atoms = _atoms(entry.value)
            if len(atoms) > MAX_PARTS and len(entry.times) < 2:
                atoms = np.array([np.fmax.reduce(atoms)])
            values.append(atoms)
            slacks.append(_slack(entry.value, atoms))
            owners += [(entry, at) for at in range(len(atoms))]
        return np.concatenate(values), np.concatenate(slacks), owners

    @np.errstate(all="ignore")
    def like(
        self, wanted: Entry, relative: float, absolute: float, *, counted: bool
    ) -> Iterator[Entry]:
        """The entries that might equal this one. `counted` says that they may be 1 less."""
        time_left()
        value = wanted.value
        is_scalar = value.shape == (1,) and value.kind != "list"
        by_size = (islice(self._by_rows.get(size, ()), _TRIED_BY_SIZE) for size in _sizes(value))
        leaf = value
        while leaf.kind == "list" and len(leaf):
            leaf = layout.part(leaf, slice(-1, None)).data[0]
        if not len(atoms := _atoms(leaf)):
            return chain.from_iterable(by_size)
        values, slacks, owners = self._atoms
        probe = np.fmax.reduce(atoms, keepdims=True)
        window = slacks + _slack(leaf, probe) + (relative * probe + absolute)
        hit = (
            (np.abs(values - probe) <= window)
            | (values == probe)
            | (np.isnan(values) & np.isnan(probe))
        )
        hit |= (values == probe - 1) & counted
        found = (owners[at] for at in np.flatnonzero(hit).tolist())
        if is_scalar:
            return (x.parts[at] if len(x.value) > 1 and at < len(x.parts) else x for x, at in found)
        wholes = (whole for entry, _ in found for whole in entry.lineage())
        return iter(dict.fromkeys(chain(islice(wholes, 20 * _TRIED_BY_SIZE), *by_size)))


def family(entry: Entry, depth: int = 0) -> Iterator[Entry]:
    yield entry
    value = entry.value
    if entry.phrase and entry.is_shown and not entry.in_r:
        yield entry.phrase
    if not (entry.in_r or entry.parent):
        yield from entry.other_shapes
    if entry.keys and not (entry.parent or entry.in_r):
        yield entry.keys
    if depth >= _DEPTH or (value.kind != "list" and len(value.shape) == 1 and not entry.view):
        return
    rows = entry.rows if value.shape[0] <= _TRIED_BY_SIZE else []
    for part in dict.fromkeys((*entry.view_fields, *entry.parts, *rows)):
        yield from family(part, depth + 1)


def _sizes(value: RValue) -> set[int]:
    """A table may come flat or transposed, and a list as a vector."""
    shape = value.shape
    return {*shape[:2], int(np.prod(shape))} - {1} if shape != (1,) else set()


def _atoms(value: RValue) -> Array:
    """Magnitudes, so that a component is found whatever its sign. Text counts by its hash."""
    if value.inherits("factor"):
        value = cells.factor_labels(value, as_numbers=True)
    if value.kind == "character":
        return np.array([hash(x) % 2**52 for x in value.data[: 50 * MAX_PARTS]], float)
    return (
        np.abs(cells.numbers(value)) if value.kind not in ("list", "NULL", "raw") else np.empty(0)
    )


@np.errstate(all="ignore")
def _slack(value: RValue, atoms: Array) -> Array:
    if value.kind == "character":
        return np.zeros(len(atoms))
    finite = np.where(np.isfinite(atoms), atoms, 0)
    slack: Array = finite * 2e-9 + finite.max(initial=0) * 2e-13
    if leeway := value.leeway:
        slack = slack + leeway.absolute + finite * leeway.relative * 2
        slack += 0 if leeway.decimals is None else 10.0**-leeway.decimals
        slack += 0 if leeway.significant is None else finite * 10.0 ** (1 - leeway.significant)
    return slack


def cut_like(r: Entry, port: Entry) -> Entry:
    """R's `head(x)` is met by the first rows of what the port holds, or shows the head of."""
    rows, end = r.value.shape[0], r.role.outer
    whole = not port.is_shown or port.role.outer == end or rows == 6
    if end not in ("head", "tail") or not whole or r.parent or port.value.shape[0] <= rows:
        return port
    return port.with_rows(slice(rows) if end == "head" else slice(-rows, None))


def column_numbers(results: list[Entry], variables: list[Entry]) -> Iterator[Entry]:
    """A port may collect the names of a table's columns, where R collects their numbers."""
    lengths = {len(x.value) for x in results if x.role.index and x.value.is_number} - {1}
    for names in (x for x in variables if x.value.kind == "character" and len(x.value) in lengths):
        for table in (x.value for x in variables if x.value.inherits("data.frame")):
            places = {name: place for place, name in enumerate(table.fields())}
            if places.keys() >= {*names.value.data}:
                numbers = integers(*(places[name] for name in names.value.data))
                yield replace(names, value=numbers, role=replace(names.role, index=True))
