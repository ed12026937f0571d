"""How alike two entries are, apart from being equal. This is the evidence for a guess."""

import re
from functools import lru_cache

import numpy as np

from rparity.diff import cells, layout
from rparity.ledger.entry import Entry
from rparity.values import RValue
from rparity.values.model import Array

_WORD = re.compile(r"(?:[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z]))\d*")
_FILLERS = {"of", "the", "per", "for", "is", "in", "list", "self", "print", "round", "value", "c"}
_SYNONYMS = {"std": "sd", "standard": "sd", "stdev": "sd", "avg": "mean", "average": "mean"}
_SYNONYMS |= {"corr": "cor", "correlation": "cor", "variance": "var", "total": "sum", "pval": "p"}
_SYNONYMS |= {
    "minimum": "min",
    "maximum": "max",
    "pvalue": "p",
    "r2": "squared",
    "rsquared": "squared",
}
_SAMPLE = 10_000


@lru_cache(16384)
def plain(name: str) -> str:
    """A name or a label, whatever its case and separators."""
    return re.sub(r"[\W_]", "", name).casefold()


@lru_cache(16384)
def _stems(text: str) -> frozenset[str]:
    words = {word.casefold() for word in _WORD.findall(text)} - _FILLERS
    return frozenset(_SYNONYMS.get(x, x)[:4] if x.isalpha() or x in _SYNONYMS else x for x in words)


def words(entry: Entry) -> frozenset[str]:
    """What it is called. The functions that R calls say what a result is meant to be."""
    own = _stems(entry.label) or _stems(entry.key)
    if not entry.in_r or entry.parent:
        return own
    return own | _stems(entry.key) if own else _stems(" ".join(entry.role.calls | entry.role.reads))


def affinity(r: Entry, port: Entry) -> int:
    return len(words(r) & words(port))


def sort_of(entry: Entry) -> tuple[object, ...]:
    """Two values can be mistaken for each other only if this is equal."""
    value = layout.stacked(entry.value) if len(entry.value) <= _SAMPLE else entry.value
    family = cells.family(value)
    shape = layout.squeezed(value.shape)
    return (
        "table" if len(shape) > 1 else "vector" if len(value) > 1 and family == "factor" else family
    ), shape


def fits(r: Entry, port: Entry) -> bool:
    """Whether it could be a faulty version of this result, going by its shape and sort."""
    if r.family and port.family:
        return (r.family, r.key) == (port.family, port.key)
    if (
        port.value.opaque_reason
        or port.is_model
        or (port.kind == "fixed" and r.value.kind != "character")
    ):
        return False
    (left, shape), (right, other) = sort_of(r), sort_of(port)
    if left == "table" or right == "table":
        return _tables_fit(shape, other)  # type: ignore[arg-type]
    if left != right and "vector" not in (left, right):
        return False
    # A loop that starts or stops in the wrong place gives a sequence of another length.
    rows, others = len(r.value), len(port.value)
    looped = all(len(x.times) > 1 or x.role.built == "collected" for x in (r, port))
    return shape == other or looped or (min(rows, others) > 1 and abs(rows - others) <= 2)


def _tables_fit(shape: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """A table's keys may be columns on one side, and labels on the other."""
    (rows, width), (other_rows, other_width) = ((*x, 1)[:2] for x in (shape, other))
    if min(rows, other_rows) < 2:
        return False
    near = abs(rows - other_rows) <= 2 and abs(width - other_width) <= 2
    return near or shape == other[::-1] or (width == other_width > 1)


def numbers(value: RValue) -> Array:
    """The first of all the numbers in a value."""
    if value.kind == "list":
        parts = [numbers(x) for x in value.data[:200]]
        return np.concatenate(parts)[:_SAMPLE] if parts else np.empty(0)
    if not value.is_number or value.kind == "complex":
        return np.empty(0)
    return cells.numbers(layout.part(value, slice(_SAMPLE)))


@np.errstate(all="ignore")
def is_whole(entry: Entry) -> bool:
    found = numbers(entry.value)
    return bool(np.all((found == np.floor(found)) | np.isnan(found)))


def is_bare(entry: Entry) -> bool:
    """0, 1, TRUE and their like turn up everywhere."""
    value = entry.value
    if len(value) != 1 or value.kind == "list":
        return not len(value)
    if value.kind == "character":
        return len(value.data[0] or "") < 2
    return value.kind == "logical" or bool(value.missing()[0]) or value.data[0] in (-1, 0, 1)


@np.errstate(all="ignore")
def is_telling(entry: Entry) -> bool:
    """Whether another value could hardly equal it by chance."""
    value = entry.value
    if value.kind != "list" and not value.is_number:
        return len(value) > 7 or (
            value.kind == "character" and len("".join(map(str, value.data))) > 3
        )
    found = numbers(value)
    found = found[np.isfinite(found)]
    return (
        bool(np.any((np.abs(found) >= 100) | (found * 4 % 1 != 0)))
        or len(found) > 7
        or len(set(found.tolist())) > 2
    )


@np.errstate(all="ignore")
def closeness(r: Entry, port: Entry) -> float:
    """From 0 to 1: the share of R's elements that the port's come near, in place or in any order."""
    if r.value.kind == port.value.kind == "character":
        ours, theirs = set(r.value.data[:_SAMPLE]), set(port.value.data[:_SAMPLE])
        return len(ours & theirs) / max(len(ours), 1)
    left, right = numbers(r.value), numbers(port.value)
    if not (size := min(len(left), len(right))):
        return 0.0
    a, b = left[:size], right[:size]
    if r.role.index:
        return float(max(np.mean(a - 1 == b), np.mean(a == b)))
    near = [
        np.mean(np.abs(x - y) <= 0.25 * np.abs(x)) for x, y in ((a, b), (np.sort(a), np.sort(b)))
    ]
    return float(max(near))


def is_near(r: Entry, port: Entry) -> bool:
    return closeness(r, port) > 0.5
