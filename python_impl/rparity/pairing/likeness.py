"""How alike two entries are, apart from being equal. This is the evidence for a guess."""

import re
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from rparity.clock import time_left
from rparity.diff import cells, layout
from rparity.ledger.entry import Entry, Origin
from rparity.values import RValue
from rparity.values.model import Array

T = TypeVar("T")
_WORD = re.compile(r"(?:[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z]))\d*")
_FILLERS = {"of", "the", "per", "for", "is", "in", "list", "self", "print", "round", "value", "c"}
_SYNONYMS = {
    spelling: word
    for word, spellings in {
        "sd": "std stdev standard",
        "mean": "avg average",
        "cor": "corr correlation",
        "var": "variance",
        "sum": "total",
        "min": "minimum",
        "max": "maximum",
        "p": "pval pvalue fpval pf pt pnorm pchisq",
        "crit": "cv qf qt qnorm qchisq",
        "squared": "r2 rsquared",
    }.items()
    for spelling in spellings.split()
}
_STEM = 4
_SAMPLE = 10_000


class Sort(NamedTuple):
    """Two values can be mistaken for each other only if this is equal."""

    family: str
    shape: tuple[int, ...]


def _once(find: Callable[[Entry], T]) -> Callable[[Entry], T]:
    known: WeakKeyDictionary[Entry, T] = WeakKeyDictionary()

    @wraps(find)
    def remembered(entry: Entry) -> T:
        if entry not in known:
            with np.errstate(all="ignore"):
                known[entry] = find(entry)
        return known[entry]

    return remembered


@lru_cache(16384)
def plain(name: str) -> str:
    """A name or a label, whatever its case and separators."""
    return re.sub(r"[\W_]", "", name).casefold()


def names(entry: Entry) -> set[str]:
    return {plain(entry.label), plain(entry.key)} - {""}


@_once
def part_names(entry: Entry) -> set[str]:
    return {name for part in entry.parts for name in names(part) if not name.isdigit()} - names(
        entry
    )


def is_namesake(r: Entry, port: Entry) -> bool:
    return bool(r.key) and plain(r.key) == plain(port.key)


@lru_cache(16384)
def _stems(text: str) -> frozenset[str]:
    found = {_SYNONYMS.get(x, x) for x in map(str.casefold, _WORD.findall(text))} - _FILLERS
    return frozenset(word[:_STEM] if word.isalpha() else word for word in found)


def words(entry: Entry) -> frozenset[str]:
    """What it is called. For want of a name, R's code says what a result is meant to be."""
    own = _stems(entry.label) or _stems(entry.key)
    if not entry.in_r or entry.parent:
        return own
    return own | _stems(entry.key) or _stems(" ".join(entry.role.calls | entry.role.reads))


def affinity(r: Entry, port: Entry) -> int:
    time_left()
    return len(words(r) & words(port))


@_once
def sort_of(entry: Entry) -> Sort:
    value = layout.stacked(entry.value) if len(entry.value) <= _SAMPLE else entry.value
    shape = layout.squeezed(value.shape)
    return Sort("table" if len(shape) > 1 else cells.family(value), shape)


def is_alike(r: Entry, port: Entry) -> bool:
    return sort_of(r) == sort_of(port) and is_whole(r) == is_whole(port)


def fits(r: Entry, port: Entry) -> bool:
    """Whether it could be a faulty version of this result, going by its shape and sort."""
    if r.family and port.family:
        return (r.family, r.key) == (port.family, port.key)
    if port.value.opaque_reason or port.is_model:
        return False
    ours, theirs = sort_of(r), sort_of(port)
    families = {ours.family, theirs.family}
    if "table" in families:
        return _tables_fit(ours.shape, theirs.shape)
    if len(families) > 1 and (port.kind == "fixed" or families.isdisjoint(("factor", "list"))):
        return False
    # A loop that starts or stops in the wrong place gives a sequence of another length.
    looped = all(len(x.times) > 1 or x.role.built == "collected" for x in (r, port))
    (rows,), (others,) = ours.shape, theirs.shape
    return rows == others or looped or (min(rows, others) > 1 and abs(rows - others) <= 2)


def _tables_fit(shape: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """A table's keys may be columns on one side, and labels on the other."""
    (rows, width), (other_rows, other_width) = ((*x, 1)[:2] for x in (shape, other))
    near = abs(rows - other_rows) <= 2 and abs(width - other_width) <= 2
    return min(rows, other_rows) > 1 and (near or shape == other[::-1] or width == other_width > 1)


@_once
def numbers(entry: Entry) -> Array:
    """The first of all the numbers in it."""
    return _numbers(entry.value)


def _numbers(value: RValue) -> Array:
    if value.kind == "list":
        first = layout.part(value, slice(200)).data
        return np.concatenate([np.empty(0), *map(_numbers, first)])[:_SAMPLE]
    if value.inherits("factor"):
        value = cells.factor_labels(value, as_numbers=True)
    if value.kind not in ("integer", "double", "logical"):
        return np.empty(0)
    return cells.numbers(layout.part(value, slice(_SAMPLE)))


@_once
def is_whole(entry: Entry) -> bool:
    found = numbers(entry)
    return bool(np.all((found == np.floor(found)) | np.isnan(found)))


def is_one_less(r: Entry, port: Entry) -> bool:
    return is_whole(r) and len(numbers(r)) > 0 and np.array_equal(numbers(r) - 1, numbers(port))


def is_look(entry: Entry) -> bool:
    return entry.role.origin == Origin.INPUT and len(entry.value) > 1


def is_bare(entry: Entry) -> bool:
    """0, 1, TRUE and their like turn up everywhere."""
    value = entry.value
    if len(value) != 1 or value.kind == "list":
        return not len(value)
    if value.kind == "character":
        return len(value.data[0] or "") < 2
    return value.kind == "logical" or bool(value.missing()[0]) or value.data[0] in (-1, 0, 1)


@_once
def is_telling(entry: Entry) -> bool:
    """Whether another value could hardly equal it by chance."""
    if entry.value.kind == "character":
        return sum(len(x or "") for x in entry.value.data[:4]) > 3 or len(entry.value) > 3
    found = numbers(entry)[np.isfinite(numbers(entry))]
    unusual = np.any((np.abs(found) >= 100) | ((found % 1 != 0) & (found != 0.5)))
    return bool(unusual) or entry.value.shape[0] > 7 or len(set(found.tolist())) > 2


@np.errstate(all="ignore")
def closeness(r: Entry, port: Entry) -> float:
    """From 0 to 1: the share of R's elements that the port's come near, in place or in order."""
    if r.value.kind == port.value.kind == "character":
        ours, theirs = set(r.value.data[:_SAMPLE]), set(port.value.data[:_SAMPLE])
        return len(ours & theirs) / max(len(ours), 1)
    if not (size := min(len(numbers(r)), len(numbers(port)))):
        return 0.0
    a, b = numbers(r)[:size], numbers(port)[:size]
    if r.role.index:
        return float(max(np.mean(a - 1 == b), np.mean(a == b)))
    orders = ((a, b), (np.sort(a), np.sort(b))) if size > 1 else ((a[0], b[0]),)
    return max(np.count_nonzero(abs(x - y) <= 0.25 * abs(x)) for x, y in orders) / size


def is_near(r: Entry, port: Entry) -> bool:
    return closeness(r, port) > 0.5
