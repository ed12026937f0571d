"""The draws that a script asks of scipy, pandas and scikit-learn, which R can make for it."""

import functools
import pickle
import sys
from types import FrameType
from typing import Any

import numpy as np

from rparity.runners.python import draws
from rparity.runners.python.routing import Routing
from rparity.runners.python.splits import Parts

Place = tuple[tuple[str, int], ...]


def route_sklearn(selection: Any, routing: Routing) -> None:
    original, utils = selection.train_test_split, sys.modules["sklearn.utils"]

    @functools.wraps(original)
    def train_test_split(*arrays: Any, **options: Any) -> Any:
        place = _asked_by_script(routing, original.__module__)
        if not (place and arrays and options.get("shuffle", True)):
            return original(*arrays, **options)
        tables, generator = utils.indexable(*arrays), options.get("random_state")
        n = tables[0].shape[0] if hasattr(tables[0], "shape") else len(tables[0])
        state = _fingerprint(generator)
        with routing.unnoticed(generator):
            train, test = original(np.arange(n), **options)
        parts = _split(routing, n, (train, test), generator, state, place, whole=True)
        return [utils._safe_indexing(table, rows) for table in tables for rows in parts]

    # In its own module too, where pickle looks for it.
    selection.train_test_split = selection._split.train_test_split = train_test_split


def route_pandas(sampling: Any, routing: Routing) -> None:
    """`sampling.sample` picks the rows for every `sample` method of pandas."""
    original = sampling.sample

    def sample(n: int, size: int, replace: bool, weights: Any, random_state: Any) -> Any:
        if not (place := _asked_by_script(routing, "pandas")):
            return original(n, size, replace, weights, random_state)
        state = _fingerprint(random_state)
        with routing.unnoticed(random_state):
            own = original(n, size, replace, weights, random_state)
        rest = np.setdiff1d(np.arange(n), own)
        if size > 1 and not replace and weights is None:
            return _split(routing, n, (own, rest), random_state, state, place, whole=False)[0]

        def draw() -> Parts:
            _turn_to(routing, random_state)
            return routing.stream.index(n, size, replace=replace, weights=weights), rest

        return routing.lender.once((state, n, size, replace), place, draw)[0]

    sampling.sample = sample


def _split(
    routing: Routing, n: int, own: Parts, generator: Any, state: int, place: Place, *, whole: bool
) -> Parts:
    sizes = len(own[0]), len(own[1])

    def borrow() -> Parts:
        if parts := routing.lender.lend(n, sizes, (state, n, sizes), whole=whole):
            _turn_to(routing, generator)
            return parts
        routing.port.adapt("there was no such split of R's to lend, so it picked its own rows")
        return own

    return routing.lender.once((state, n, sizes), place, borrow)


def route_scipy(stats: Any, routing: Routing) -> None:
    """A frozen distribution comes through the same methods."""
    generic, several = stats.rv_continuous.__base__, type(stats.multinomial)
    original, original_counts = generic.rvs, several.rvs

    def routed(generator: Any) -> Any:
        if not isinstance(generator, int | np.integer):
            return getattr(generator, "_routed", routing.numpy)
        seeded = draws.RandomState(routing.lender, "scipy.stats")
        seeded._seed(generator)
        return seeded

    def rvs(family: Any, *args: Any, **keywords: Any) -> Any:
        asked = _asked_by_script(routing, generic.__module__)
        if asked and family.name not in draws.SCIPY:
            routing.port.refuse_draw(f"scipy.stats.{family.name}.rvs()")
        if not asked or family.name not in draws.SCIPY:
            return original(family, *args, **keywords)
        shaped = original(family, *args, **keywords | {"random_state": draws.Generator._real})
        shapes = (family.shapes or "").replace(",", " ").split()
        order = [*shapes, "loc", *["scale"] * (not keywords.get("discrete"))]
        given = {"loc": 0, "scale": 1} | dict(zip(order, args, strict=False)) | keywords
        loc, *parameters = (np.asarray(given[x])[()] for x in ("loc", "scale", *shapes))
        rng = routed(given.get("random_state"))
        return loc + draws.SCIPY[family.name](rng, np.shape(shaped) or None, *parameters)

    def counts(family: Any, n: Any, p: Any, size: Any = None, random_state: Any = None) -> Any:
        if not _asked_by_script(routing, several.__module__):
            return original_counts(family, n, p, size, random_state)
        return routed(random_state).multinomial(n, p, size)

    generic.rvs, several.rvs = rvs, counts


def _asked_by_script(routing: Routing, library: str) -> Place:
    """The script's lines that led here, if it called `library` itself. Otherwise none."""
    lines: list[tuple[str, int]] = []
    frame: FrameType | None = sys._getframe(2)
    while frame:
        if frame.f_code.co_filename in routing.port.script_files:
            lines.append((frame.f_code.co_filename, frame.f_lineno))
        elif not lines and not frame.f_globals.get("__name__", "").startswith(library):
            break
        frame = frame.f_back
    return tuple(lines)


def _is_global(generator: Any) -> bool:
    return generator is None or generator is np.random


def _turn_to(routing: Routing, generator: Any) -> None:
    if routed := routing.numpy if _is_global(generator) else getattr(generator, "_routed", None):
        routed._turn()


def _fingerprint(generator: Any) -> int:
    return hash(pickle.dumps(np.random.get_state() if _is_global(generator) else generator))
