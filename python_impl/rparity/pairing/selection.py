"""What the user said about the results: which count, their partners, offsets and tolerances."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Self, TypedDict

from rparity.diff import Rules
from rparity.errors import InputError, UnknownNameError
from rparity.ledger.entry import Entry

EVERY = "*"
Names = Iterable[str] | str
Partners = Mapping[str, str | None] | Names | None
Tolerance = Mapping[str, float] | float | None
_FINDS_POSITIONS = {"argmax", "argmin", "argsort", "index", "nonzero", "flatnonzero"}


class CompareOptions(TypedDict, total=False):
    variables: Partners
    pair: Partners
    ignore: Names
    one_based: Names
    tolerance: Tolerance
    atol: Tolerance
    exact: bool


@dataclass(frozen=True)
class Selection:
    variables: Mapping[str, str | None] = field(default_factory=dict)
    pair: Mapping[str, str | None] = field(default_factory=dict)
    ignore: tuple[str, ...] = ()
    one_based: tuple[str, ...] = ()
    tolerance: Mapping[str, float] = field(default_factory=dict)
    atol: Mapping[str, float] = field(default_factory=dict)
    exact: bool = False
    # The names were settled on another table, so on this one some may find nothing.
    settled: bool = False

    @classmethod
    def of(
        cls,
        *,
        variables: Partners = None,
        pair: Partners = None,
        ignore: Names = (),
        one_based: Names = (),
        tolerance: Tolerance = None,
        atol: Tolerance = None,
        exact: bool = False,
    ) -> Self:
        if not isinstance(exact, bool):
            raise InputError(f"`exact=` must be true or false, not {exact!r}.")
        return cls(
            _partners("variables", variables),
            _partners("pair", pair),
            _names("ignore", ignore),
            _names("one_based", one_based),
            _tolerances("tolerance", tolerance, "a relative difference from 0 to below 1", 1),
            _tolerances("atol", atol, "a difference of 0 or more", float("inf")),
            exact,
        )

    def check_names(self, entries: Iterable[Entry]) -> None:
        """A misspelt name would otherwise do nothing, and say nothing."""
        named = {"one_based": self.one_based, "tolerance": self.tolerance, "atol": self.atol}
        if self.settled or not any(named.values()):
            return
        known = {name for entry in entries for name in spellings(entry)}
        for option, names in named.items():
            if unknown := [name for name in names if name not in known and name != EVERY]:
                listed = ", ".join(sorted(known)[:12])
                message = f"`{option}=` names {unknown[0]}, which neither side has. Use: {listed}."
                raise UnknownNameError(message, option, unknown[0])

    def rules(self, r: Entry, port: Entry) -> list[Rules]:
        """The rules under which these two may agree: one for each way of counting."""
        named = self.one_based or self.tolerance or self.atol
        names = [*spellings(r), *spellings(port), EVERY] if named else []
        offsets: tuple[int, ...] = (0,)
        if any(name in self.one_based for name in names):
            offsets = (1,)
        elif not port.in_r and r.role.index and r.value.kind in ("integer", "double"):
            # A port may keep R's numbering, unless these very values plainly count from 0.
            offsets = (1,) if port.role.index or counts_from_zero(port) else (1, 0)
        return [
            Rules(
                noise=not self.exact,
                relative=next((self.tolerance[x] for x in names if x in self.tolerance), 0.0),
                absolute=next((self.atol[x] for x in names if x in self.atol), 0.0),
                offset=offset,
                # Another R script may name what its loop built, or make a factor of it for a plot.
                across=not port.in_r or bool(r.role.built) or "held" not in (r.kind, port.kind),
                ordered=r.role.sorted,
                grouped=r.role.grouped,
                wider=bool(r.line) and "written" not in (r.kind, port.kind),
            )
            for offset in offsets
        ]


def counts_from_zero(port: Entry) -> bool:
    return not _FINDS_POSITIONS.isdisjoint(port.role.calls) and "+" not in port.role.calls


def spellings(entry: Entry) -> list[str]:
    return [name for x in entry.lineage() for name in (x.name, x.alias, x.key) if name]


def _names(option: str, given: Names) -> tuple[str, ...]:
    names = (given,) if isinstance(given, str) or not isinstance(given, Iterable) else tuple(given)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"`{option}=` takes names, not {given!r}.")
    return names


def _partners(option: str, given: Partners) -> Mapping[str, str | None]:
    if isinstance(given, Mapping):
        _names(option, [*given, *filter(None, given.values())])
        return given
    return {
        x: y or None for x, _, y in (name.partition("=") for name in _names(option, given or ()))
    }


def _tolerances(option: str, given: Tolerance, what: str, limit: float) -> Mapping[str, float]:
    found = given if isinstance(given, Mapping) else {} if given is None else {EVERY: given}
    for value in found.values():
        if not (isinstance(value, Real) and 0 <= float(value) < limit):
            raise InputError(f"`{option}=` must be {what}, such as 1e-6, not {value!r}.")
    return found
