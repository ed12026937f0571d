"""Which of the differences between two arrays of numbers are real."""

import math
from dataclasses import dataclass

import numpy as np

from rparity.diff.model import Note, Rules
from rparity.values.model import Array, Leeway, RValue

RELATIVE = 1e-9
FLOOR = 1e-13  # Of the largest magnitude in the column.
# Beyond 2^53 R rounds its whole numbers, and Python's integers stay exact. `factorial` is off by
# up to 1e-13.
WHOLE_LIMIT, BEYOND_WHOLE = 2.0**53, 1e-12


@dataclass(frozen=True)
class Sifted:
    real: Array  # For each number, whether no allowance covers it.
    gap: float
    notes: tuple[Note, ...] = ()
    tolerance: float = 0.0  # The precision of a fit, if it was needed.


def sift(
    r: Array,
    port: Array,
    scale: Array,
    rules: Rules,
    leeways: tuple[Leeway | None, Leeway | None],
    integers: int,
) -> Sifted:
    """Judge numbers known to be unequal. `integers` counts the sides that hold exact integers."""
    size, error = np.abs(r), np.abs(port - r)
    finite, accepted = np.isfinite(error), np.zeros(len(r), bool)
    if rules.relative or rules.absolute:
        accepted = finite & ((error <= rules.relative * size) | (error <= rules.absolute))
    notes, tolerance, base = [], 0.0, size
    if rules.noise and integers < 2:
        whole = (r == np.round(r)) & (port == np.round(port))
        inexact = finite & ~(whole & (size <= WHOLE_LIMIT))
        near = error <= np.where(whole & (integers > 0), BEYOND_WHOLE, RELATIVE) * size
        floored = inexact & ~near & (error <= FLOOR * scale)
        accepted |= inexact & near | floored
        base = np.where(floored, scale, size)
        for leeway, own, other in zip(leeways, (r, port), (port, r), strict=True):
            for note, within in _allowances(leeway, own, other, size) if leeway else ():
                if (inexact & within & ~accepted).any():
                    accepted |= inexact & within
                    notes.append(note)
        if Note.FIT_PRECISION in notes:
            tolerance = max(leeway.relative for leeway in leeways if leeway)
    base[accepted & (base == 0)] = 1
    largest = float(np.divide(error, base, out=error).max())
    # An integer that no double equals is still a little apart from the nearest.
    gap = math.inf if math.isnan(largest) else max(largest, 2.0**-64)
    return Sifted(~accepted, gap, tuple(notes), tolerance)


def _allowances(leeway: Leeway, own: Array, other: Array, size: Array) -> list[tuple[Note, Array]]:
    found = [
        (
            Note.FIT_PRECISION,
            np.abs(own - other) <= np.maximum(leeway.relative * size, leeway.absolute),
        )
    ]
    if leeway.decimals is not None:
        found.append((Note.ROUNDED, _agrees_at(np.float64(10) ** -leeway.decimals, own, other)))
    if leeway.significant is not None:
        # The smaller of the two sets the unit: to two digits, 0.96 is not 1.0.
        exponent = np.floor(np.log10(np.minimum(np.abs(own), np.abs(other))))
        unit = 10.0 ** (exponent - max(leeway.significant, 1) + 1)
        found.append((Note.ROUNDED, _agrees_at(unit, own, other)))
    return found


def _agrees_at(unit: Array | np.float64, rounded: Array, other: Array) -> Array:
    """Both ends of the interval count, since the other side may have been rounded onto one."""
    displayed = np.round(rounded / unit) * unit
    slack = RELATIVE * unit + 4 * np.spacing(np.abs(other))
    # A number that lies on a boundary may be rounded either way.
    is_tie = np.abs(np.abs(rounded - displayed) - unit / 2) <= slack
    return np.asarray(
        np.abs(other - np.where(is_tie, rounded, displayed)) <= unit / 2 * (1 + is_tie) + slack
    )


def scales(numbers: Array, rows: int, places: Array) -> Array:
    """For each place, the largest finite magnitude in its column."""
    sizes = np.abs(numbers).reshape(-1, rows)
    return np.asarray(np.where(np.isfinite(sizes), sizes, 0).max(axis=1)[places // rows])


def flipped(r: Array, port: Array, rows: int) -> Array:
    """For each element, whether the port's column points the other way."""
    agreement = np.nansum((r * np.sign(port)).real.reshape(-1, rows), axis=1)
    return np.repeat(agreement < 0, rows)


def misnamed(r: RValue, port: RValue) -> Array | None:
    """Where the labels break the one-to-one renaming that their first appearances set.

    None if no label of R's repeats, since then any other labels would do. NA is no label.
    """
    firsts = []
    for side in (r, port):
        seen: dict[object, int] = {}
        first = [seen.setdefault(label, at) for at, label in enumerate(side.data.tolist())]
        firsts.append(np.where(side.missing() | (side.data != side.data), -1, first))
    if np.all((firsts[0] == np.arange(len(r))) | (firsts[0] < 0)):
        return None
    return np.flatnonzero(firsts[0] != firsts[1])
