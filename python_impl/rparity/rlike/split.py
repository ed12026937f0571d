"""caTools' `sample.split`, from its manual page and its observed results."""

import numbers
from collections.abc import Hashable, Iterable, Mapping, Set
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rparity.rlike.arguments import is_missing, refuse
from rparity.rlike.summaries import mean

if TYPE_CHECKING:
    from rparity.rlike.generator import RRandom

# R's `1:x` reaches a whole number that x misses by less than this.
_COLON_SLACK = 2.0**-23


def sample_split(
    y: Iterable[Hashable],
    split_ratio: float = 2 / 3,
    *,
    rng: "RRandom",
    group: Iterable[Hashable] | None = None,
) -> NDArray[np.bool_]:
    """True for the training rows: the share `split_ratio` of each label in `y`.

    A `split_ratio` of 1 or more is a number of rows. Rows of one `group` tend to stay together.
    """
    from rparity.rlike.generator import RRandom  # here, so that the import of numba can wait

    if not isinstance(rng, RRandom):
        raise refuse("rng", rng, "pass RRandom(seed), with the seed of the script's set.seed")
    labels = _labels("y", y)
    groups = None if group is None else _labels("group", group)
    n = len(labels)
    if groups is not None and len(groups) != n:
        raise refuse("group", group, f"pass one group for each of the {n} labels in y")
    if not isinstance(split_ratio, numbers.Real) or not abs(split_ratio) < n:
        raise refuse("split_ratio", split_ratio, f"pass a share below 1, or a count below {n}")
    wanted = abs(float(split_ratio))
    share = wanted / n if wanted >= 1 else wanted

    chosen = np.zeros(n, dtype=bool)
    for rows, count in _strata(labels, share):
        draws = rng.runif(len(rows))
        if groups is not None:
            for members in _rows_by_label([groups[row] for row in rows]).values():
                draws[members] = mean(draws[members])
        chosen[np.array(rows)[np.argsort(draws, kind="stable")[: max(1, count)]]] = True
    if wanted >= 1:
        _reach_count(chosen, wanted, rng)
    return chosen


def _labels(name: str, values: Any) -> list[Hashable]:
    """The values as a list, with None for each missing one."""
    fix = "pass a list, a flat array or one column of labels"
    if isinstance(values, str | Mapping | Set) or getattr(values, "ndim", 1) != 1:
        raise refuse(name, values, fix)
    try:
        labels = values.tolist() if hasattr(values, "tolist") else list(values)
        distinct = set(labels)
    except TypeError as error:
        raise refuse(name, values, fix) from error
    if not distinct:
        raise refuse(name, values, "pass at least one label")
    return [None if is_missing(label) else label for label in labels]


def _rows_by_label(labels: list[Hashable]) -> dict[Hashable, list[int]]:
    """In order of first appearance, and without the rows whose label is missing."""
    rows: dict[Hashable, list[int]] = {}
    for row, label in enumerate(labels):
        if label is not None:
            rows.setdefault(label, []).append(row)
    return rows


def _strata(labels: list[Hashable], share: float) -> list[tuple[list[int], int]]:
    """The sets of rows to split one by one, each with the number to take from it."""
    distinct = len(set(labels))
    if distinct == 1 or 2 * distinct > len(labels):
        # Labels that tell nothing make one set, whose count is rounded down.
        return [(list(range(len(labels))), int(share * len(labels) + _COLON_SLACK))]
    return [(rows, round(share * len(rows))) for rows in _rows_by_label(labels).values()]


def _reach_count(chosen: NDArray[np.bool_], wanted: float, rng: "RRandom") -> None:
    """Flip rows at random, since rounding within each label may have missed the count."""
    excess = np.count_nonzero(chosen) - wanted
    if abs(excess) >= 1:
        candidates = np.flatnonzero(chosen if excess > 0 else ~chosen) + 1
        chosen[rng.sample(candidates, int(abs(excess))) - 1] = excess < 0
