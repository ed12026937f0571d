"""The functions that users call. Where the command says `error`, they raise a RparityError."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from rparity.checking.scripts import CheckOptions, prepare, settle
from rparity.checking.sides import ScriptLike
from rparity.checking.values import compare_sides
from rparity.comparison import Comparison
from rparity.explain import explained
from rparity.limits import FUZZ_BUDGET
from rparity.pairing.selection import CompareOptions, Selection
from rparity.runners.run import Run

if TYPE_CHECKING:
    from rparity.fuzzing.result import FuzzResult
    from rparity.project.summary import Summary

_ABSENT = object()


class ParityError(AssertionError):
    """The two sides differ, or a result is open. `result` holds all that was found."""

    def __init__(self, result: "Comparison | FuzzResult") -> None:
        from rparity.report.text import as_text

        super().__init__(as_text(result))
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return AssertionError, self.args


def check(
    ref: ScriptLike, port: ScriptLike, *, explain: bool = True, **options: Unpack[CheckOptions]
) -> Comparison:
    """`rparity check` as a function: run both scripts, and check each of R's results."""
    comparison, sides = settle(*prepare(ref, port, **options))
    return explained(comparison, sides if explain else None)


def check_folders(
    ref: str | os.PathLike[str],
    port: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    **options: Unpack[CheckOptions],
) -> "Summary":
    """`check` for each R script in one folder, with the port of the same name in the other."""
    from rparity.project.folders import pairs_in
    from rparity.project.pairs import in_one_form
    from rparity.project.running import check_pairs

    return check_pairs(pairs_in(os.fspath(ref), os.fspath(port), in_one_form(options)), jobs)


def compare(r: object, python: object, **options: Unpack[CompareOptions]) -> Comparison:
    """Compare an R run with a `PyScript` run, a mapping or a dataclass; or two plain values.

    A run is compared up to rounding noise, and plain values exactly, unless `exact` says otherwise.
    """
    selection = Selection.of(**options)
    exact = options.get("exact", not isinstance(r, Run))
    return explained(compare_sides(r, python, replace(selection, exact=exact)), None)


def assert_same(
    r: object, python: object = _ABSENT, **options: Unpack[CompareOptions]
) -> Comparison:
    """Fail unless `compare(r, python)` says same or close. Or pass the result of `check` alone."""
    __tracebackhide__ = True
    if python is not _ABSENT:
        r = compare(r, python, **options)
    elif not isinstance(r, Comparison) or options:
        raise TypeError("This takes two sides, or the result of check or compare alone.")
    if not r:
        raise ParityError(r)
    return r


def assert_close(
    r: object, python: object = _ABSENT, **options: Unpack[CompareOptions]
) -> Comparison:
    """As `assert_same`, but two plain values may differ by rounding noise too."""
    __tracebackhide__ = True
    if python is not _ABSENT:
        options.setdefault("exact", False)
    return assert_same(r, python, **options)


def fuzz(
    ref: ScriptLike,
    port: ScriptLike,
    *,
    budget: float = FUZZ_BUDGET,
    examples: int | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Unpack[CheckOptions],
) -> "FuzzResult":
    """`rparity fuzz` as a test: it fails if a generated table tells the scripts apart."""
    __tracebackhide__ = True
    from rparity.fuzzing.search import search

    result = search(ref, port, budget=budget, examples=examples, out=out, **options)
    if not result:
        raise ParityError(result)
    return result
