"""The door for reward tables: anything 2-D comes in, and an array that a kernel can read leaves."""

import math
from decimal import Decimal
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.errors import InputError

Rewards = NDArray[Any]


def as_rewards(table: ArrayLike, *, binary: bool = False) -> Rewards:
    """Check every cell of `table`. A numeric array is not copied."""
    rewards = _as_matrix(table)
    if rewards.dtype.kind not in "biuf":
        rewards = _from_objects(table, rewards)
    if rewards.dtype.kind == "b":
        rewards = rewards.view(np.uint8)
    elif not rewards.dtype.isnative or rewards.dtype.char in "eg":  # types that numba lacks
        rewards = rewards.astype(np.float64)

    if isinstance(table, np.ma.MaskedArray) and np.ma.is_masked(table):
        _refuse_first(table, np.ma.getmaskarray(table), "is masked", "Fill it in or drop the row.")
    if rewards.dtype.kind == "f" and not _all_finite(rewards):
        problem = "is missing or infinite"
        _refuse_first(table, ~np.isfinite(rewards), problem, "Fill it in or drop the row.")
    if binary and not _all_binary(rewards):
        fix = "Thompson sampling counts clicks; use UCB for other rewards."
        _refuse_first(table, (rewards != 0) & (rewards != 1), "is neither 0 nor 1", fix)

    # numba compiles writable and read-only arrays apart; one kind halves the compiling.
    rewards = rewards.view()
    rewards.flags.writeable = False
    return rewards


def as_total(total: float, rewards: Rewards) -> int | float:
    """Totals are added up in doubles, as in R. A table of integers shows 2178, not 2178.0."""
    return total if rewards.dtype.kind == "f" else int(total)


def _as_matrix(table: ArrayLike) -> Rewards:
    layout = "Give one row per round and one column per ad"
    try:
        matrix = np.asarray(table)
    except ValueError as error:
        raise InputError(f"The table's rows differ in length. {layout}.") from error
    if matrix.ndim != 2 or matrix.size == 0:
        raise InputError(
            f"The table ({type(table).__name__}) has shape {matrix.shape}. {layout}, at least one "
            "of each, as a DataFrame or a 2-D array. rparity.tables.read_table reads a file."
        )
    return matrix


def _from_objects(table: ArrayLike, matrix: Rewards) -> Rewards:
    if matrix.dtype.kind in "mM":
        raise InputError("Row 1, column 1 holds a time, not a number. Pass only the ads' columns.")
    cells = np.asarray(table, dtype=object)  # one string in a list makes `matrix` all strings
    numbers: Rewards = np.vectorize(_as_number, otypes=[np.float64])(cells)
    if np.isnan(numbers).any():
        fix = "Correct it, or pass only the ads' columns."
        _refuse_first(table, np.isnan(numbers), "is missing or not a number", fix)
    return numbers


def _as_number(cell: object) -> float:
    try:
        return float(cell) if isinstance(cell, Real | Decimal | np.bool_) else math.nan
    except OverflowError:
        return math.inf


def _all_finite(rewards: Rewards) -> bool:
    # One quick pass with no temporary: a bad cell spoils the sum. So may overflow, which is fine.
    return math.isfinite(np.einsum("ij->", rewards)) or bool(np.isfinite(rewards).all())


def _all_binary(rewards: Rewards) -> bool:
    return bool(np.count_nonzero(rewards) == np.count_nonzero(rewards == 1))


def _refuse_first(table: ArrayLike, bad: NDArray[np.bool_], problem: str, fix: str) -> NoReturn:
    row, column = divmod(int(bad.argmax()), bad.shape[1])
    name = f" ({table.columns[column]!r})" if hasattr(table, "columns") else ""
    cell = np.asarray(table).item(row, column)
    raise InputError(f"Row {row + 1}, column {column + 1}{name} {problem}: {cell!r:.40}. {fix}")
