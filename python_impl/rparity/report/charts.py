"""The geometry of the page's charts. The template draws them as inline SVG."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rparity.diff import cells
from rparity.values.model import Array
from rparity.verdict import Pair

WIDTH, HEIGHT = 520, 190
LEFT, RIGHT, TOP, BOTTOM = 56, 496, 12, 162
_AROUND = 20
_MAX_POINTS = 400

Point = tuple[float, float]
Tick = tuple[float, str]


class Chart(NamedTuple):
    """`kind` is "points", "line" or "bars". `series` are R's and then the port's, or just one."""

    kind: str
    title: str
    series: list[list[Point]]
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    mark: float | None = None
    bar_width: float = 0.0


def around_difference(variable: Pair) -> list[Chart]:
    difference = variable.first_difference
    if not difference or not difference.vectors or difference.what not in ("value", "length"):
        return []
    if any(cells.family(x) != "number" or x.kind == "complex" for x in difference.vectors):
        return []
    r, python = (cells.numbers(vector) for vector in difference.vectors)
    if max(len(r), len(python)) < 2:
        return []
    python = python + variable.match.offset
    at = difference.position
    first, last = max(at - _AROUND, 1), min(at + _AROUND, max(len(r), len(python)))
    near = [(np.arange(first, min(last, len(x)) + 1), x[first - 1 : last]) for x in (r, python)]
    counting = ", both counted from 1" * variable.match.offset
    charts = [_chart("points", f"{variable.r} around position {at:,}{counting}", near, at)]
    apart = np.cumsum(cells.unequal(*difference.vectors, variable.match.offset))
    if len(apart) > 2 * _AROUND and apart[-1] > 1:
        shown = np.unique(np.linspace(0, len(apart) - 1, _MAX_POINTS).astype(int))
        charts.append(
            _chart("line", "Positions that differ so far", [(shown + 1, apart[shown])], at)
        )
    return charts


def histogram(title: str, r: Sequence[int], python: Sequence[int]) -> Chart:
    places = np.arange(1, len(r) + 1)
    chart = _chart("bars", title, [(places, np.array(r)), (places, np.array(python))], None)
    return chart._replace(bar_width=0.4 * (RIGHT - LEFT) / (len(r) + 0.2))


def _chart(kind: str, title: str, series: list[tuple[Array, Array]], mark: int | None) -> Chart:
    from matplotlib.ticker import MaxNLocator

    series = [(x[np.abs(y) < 1e300], y[np.abs(y) < 1e300]) for x, y in series]
    xs, ys = (np.concatenate([[*pair[axis]] for pair in series]) for axis in (0, 1))
    xs = np.append(xs, mark or 1)
    ys = np.append(ys, 0) if kind == "bars" or not len(ys) else ys
    x_low, x_high = xs.min() - 0.6, xs.max() + 0.6
    whole = bool(np.all(ys == np.floor(ys)))
    y_ticks = MaxNLocator(4, integer=whole).tick_values(ys.min(), max(ys.max(), ys.min() + whole))
    x_ticks = MaxNLocator(12 if kind == "bars" else 6, integer=True).tick_values(x_low, x_high)

    def across(x: float) -> float:
        return round(float(np.interp(x, (x_low, x_high), (LEFT, RIGHT))), 1)

    def up(y: float) -> float:
        return round(float(np.interp(y, (y_ticks[0], y_ticks[-1]), (BOTTOM, TOP))), 1)

    return Chart(
        kind,
        title,
        [[(across(x), up(y)) for x, y in zip(*pair, strict=True)] for pair in series],
        [(across(x), f"{x:,.0f}") for x in x_ticks if x_low <= x <= x_high],
        [(up(y), f"{y:,.6g}") for y in y_ticks],
        None if mark is None else across(mark),
    )
