"""Results, pairs and waivers in; the verdict out.

A pass means that every result was checked. Pairs are only proposals: each is compared here, none
is dropped for what it shows, and a result that no pair covers stays open.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from rparity.diff import Difference, Match, Rules, match
from rparity.errors import RparityError
from rparity.ledger.entry import Entry

Verdict = Literal["same", "close", "incomplete", "differs", "error"]
_BEST_FIRST: tuple[Verdict, ...] = ("same", "close", "incomplete", "differs", "error")


@dataclass(frozen=True, eq=False)
class Pair:
    """A value of R's with its partner. `guessed` says that no name decided this."""

    result: Entry
    partner: Entry
    rules: Rules
    guessed: bool = False

    @cached_property
    def match(self) -> Match:
        return match(self.result.value, self.partner.value, self.rules)

    @property
    def verdict(self) -> Verdict:
        return self.match.verdict

    @property
    def first_difference(self) -> Difference | None:
        return self.match.difference

    @property
    def r(self) -> str:
        return self.result.name

    @property
    def python(self) -> str:
        return self.partner.name


@dataclass(frozen=True)
class Ledger:
    verdict: Verdict
    pairs: tuple[Pair, ...]
    open: tuple[Entry, ...]
    waived: tuple[Entry, ...]


def judge(
    results: Sequence[Entry], pairs: Iterable[Pair], waived: Collection[Entry] = (), faults: int = 0
) -> Ledger:
    """`faults` counts what makes a port wrong whatever its results are."""
    excused = set(waived)
    counted = tuple(pair for pair in pairs if excused.isdisjoint(pair.result.lineage()))
    settled = {pair.result for pair in counted} | excused
    begun = {whole for entry in settled for whole in entry.lineage()}
    unchecked = tuple(part for result in results for part in _unchecked(result, settled, begun))

    verdicts = [pair.verdict for pair in counted]
    verdict = worst([*verdicts, *["incomplete"] * len(unchecked), *["differs"] * faults])  # type: ignore[list-item]
    wanted = set(results)
    evidence = any(not wanted.isdisjoint(pair.result.lineage()) for pair in counted)
    if verdict in ("same", "close") and not evidence:
        raise RparityError("Nothing was compared: every result was waived. Leave one of them in.")
    return Ledger(verdict, counted, unchecked, tuple(waived))


def _unchecked(result: Entry, settled: set[Entry], begun: set[Entry]) -> Iterator[Entry]:
    """A result is checked whole, or else in every part of one of its forms."""
    if result in settled:
        return
    forms = [form for form in result.forms if not begun.isdisjoint(form)] if result in begun else []
    lacking = ([x for part in form for x in _unchecked(part, settled, begun)] for form in forms)
    yield from min(lacking, key=len, default=[result])


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=_BEST_FIRST.index, default="same")
