"""Comparisons that fail a test, with the text that the command line prints."""

from collections.abc import Iterable
from typing import Any

from rparity.parity.compare import compare
from rparity.parity.model import Comparison, FuzzResult
from rparity.parity.selection import Tolerance, Variables

_ABSENT = object()


class ParityError(AssertionError):
    """The two sides differ. `result` holds all that was found."""

    def __init__(self, result: Comparison | FuzzResult) -> None:
        from rparity.report.text import as_text

        super().__init__(as_text(result))
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return AssertionError, self.args


def assert_same(
    r: object,
    python: object = _ABSENT,
    *,
    variables: Variables = None,
    one_based: Iterable[str] = (),
    tolerance: Tolerance = None,
) -> Comparison:
    """Fail unless `compare(r, python)` says same or close. Or pass the result of `check` alone."""
    __tracebackhide__ = True
    if python is not _ABSENT:
        r = compare(r, python, variables=variables, one_based=one_based, tolerance=tolerance)
    elif not isinstance(r, Comparison) or variables or one_based or tolerance:
        raise TypeError("assert_same takes two sides, or the result of check or compare alone.")
    if not r:
        raise ParityError(r)
    return r


def fuzz(ref: Any, port: Any, **options: Any) -> FuzzResult:
    """`rparity fuzz` as a test: it fails if a generated table tells the scripts apart.

    It takes the options of `check`, and `budget` (seconds), `examples` and `out`.
    """
    __tracebackhide__ = True
    from rparity.fuzzing.search import search

    result = search(ref, port, **options)
    if not result:
        raise ParityError(result)
    return result
