"""Two vectors, element by element."""

import math
from dataclasses import replace

import numpy as np

from rparity.diff import cells, factors, noise
from rparity.diff.model import Difference, Match, Note
from rparity.diff.walk import Walk
from rparity.values import RValue
from rparity.values.model import DIGITS, Array

NEAR_MISS = 1e-6


def compare(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    """R's value may have dimensions, which set its columns and the path to an element."""
    if _is_up_to("renaming", walk, r, port) and (places := _misnamed(walk, r, port)) is not None:
        return record(walk, r, port, path, places)
    if "factor" in (cells.family(r), cells.family(port)):
        compare(walk, *factors.as_labels(walk, r, port, path), path)
        return factors.compare_levels(walk, r, port, path)
    if cells.family(r) != cells.family(port):
        return _all_missing(walk, r, port, path)
    return record(walk, r, port, path, real_differences(walk, r, port))


def real_differences(walk: Walk, r: RValue, port: RValue) -> Array:
    """The places at which two vectors of one family differ by more than is allowed."""
    walk.size += len(r)
    is_number = cells.family(r) == "number"
    offset = walk.rules.offset * is_number
    if is_number and len(r) == len(port) > 0 and _is_up_to("sign", walk, r, port):
        flipped = noise.flipped(cells.numbers(r), cells.numbers(port), r.shape[0])
        if flipped.any():
            walk.excuse(Note.SIGN)
            port = replace(port, data=np.where(flipped, -port.data, port.data))
    places = np.flatnonzero(cells.unequal(r, port, offset))
    if port.kind == "double" and "pandas" in port.marks:
        if r.missing().any():
            walk.note(Note.NAN_FOR_NA)
    elif len(places) and _nan_may_be_na(walk, port):
        blank = r.missing()[places] & np.isnan(port.data[places])
        if blank.any():
            walk.excuse(Note.NAN_FOR_NA)
            places = places[~blank]
    if len(places) and not is_number:
        walk.gap = math.inf
    return _beyond_noise(walk, r, port, places) if len(places) and is_number else places


def _beyond_noise(walk: Walk, r: RValue, port: RValue, places: Array) -> Array:
    left, right = cells.numbers(r), cells.numbers(port)
    left = left - walk.rules.offset if walk.rules.offset else left
    scale = noise.scales(left, r.shape[0], places) if walk.rules.noise else left[:0]
    if not len(places) == len(left) == len(right):
        left, right = left[places], right[places]
    integers = sum(x.kind == "integer" or DIGITS in x.attributes for x in (r, port))
    leeways = r.leeway, port.leeway
    found = noise.sift(left, right, scale, walk.rules, leeways, integers)
    walk.gap, walk.tolerance = max(walk.gap, found.gap), max(walk.tolerance, found.tolerance)
    walk.notes |= dict.fromkeys(found.notes)
    return np.asarray(places[found.real])


def record(walk: Walk, r: RValue, port: RValue, path: str, places: Array) -> None:
    if not len(places) and len(r) == len(port):
        return
    difference = walk.first or _difference(r, port, path, places)
    if len(r) != len(port) or walk.gap == math.inf:
        walk.stop(difference)
    walk.first = difference


def _difference(r: RValue, port: RValue, path: str, places: Array) -> Difference:
    at = int(places[0]) if len(places) else min(len(r), len(port))
    left, right = cells.shown(r, at), cells.shown(port, at)
    ulp = None
    if isinstance(left, int | float) and isinstance(right, int | float):
        whole = isinstance(left, int) and isinstance(right, int)
        if not whole and abs(left - right) <= NEAR_MISS * abs(left):
            ulp = cells.ulps(float(left), float(right))
    in_array = len(r.shape) > 1 and at < len(r)
    subscripts = np.unravel_index(at, r.shape, order="F") if in_array else [at]
    if len(r) != 1 or len(port) != 1:
        path += f"[{', '.join(str(x + 1) for x in subscripts)}]"
    what = "value" if len(places) else "length"
    return Difference(what, path, at + 1, left, right, (r, port), len(places), ulp)


@np.errstate(all="ignore")
def is_gross(found: Match) -> bool:
    """Whether its first difference shows at a glance that it is more than noise."""
    first = found.difference
    if not (first and first.vectors and first.what == "value"):
        return False
    if any(x.leeway or cells.family(x) != "number" for x in first.vectors):
        return False
    left, right = map(cells.numbers, first.vectors)
    error = abs(left[first.position - 1] - found.offset - right[first.position - 1])
    return bool(error > NEAR_MISS * (np.abs(left).max() + found.offset))


def _is_up_to(freedom: str, walk: Walk, r: RValue, port: RValue) -> bool:
    return walk.rules.noise and any(x.leeway and x.leeway.up_to == freedom for x in (r, port))


def _nan_may_be_na(walk: Walk, port: RValue) -> bool:
    return walk.rules.noise and walk.rules.across and port.kind == "double"


def _misnamed(walk: Walk, r: RValue, port: RValue) -> Array | None:
    """None if these are no labels that could have been renamed, or if they were not."""
    sorts = [cells.family(x) for x in (r, port)]
    if len(r) != len(port) or not all(
        x.kind == "character" or cells.is_whole(x) for x in (r, port)
    ):
        return None
    if {"date", "duration"} & {*sorts}:
        return None
    if sorts[0] == sorts[1] and r.texts("levels") == port.texts("levels"):
        offset = walk.rules.offset * (sorts[0] == "number")
        if not cells.unequal(r, port, offset).any():
            return None
    places = noise.misnamed(r, port)
    if places is not None:
        walk.size += len(r)
        walk.gap = math.inf if len(places) else walk.gap
        walk.excuse(Note.RENAMING)
    return places


def _all_missing(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    """An empty Python list has no type, and neither has a bare missing value."""
    if not (walk.rules.across and len(r) == len(port) and r.missing().all()):
        walk.wrong_type(path, r, port)
    if (port.kind == "list" and not len(port)) or (port.kind == "logical" and port.missing().all()):
        return
    if port.kind != "double" or not np.isnan(port.data).all():
        walk.wrong_type(path, r, port)
    if "pandas" not in port.marks:
        if not _nan_may_be_na(walk, port):
            walk.wrong_type(path, r, port)
        walk.excuse(Note.NAN_FOR_NA)
