"""What the user said about the variables: which to compare, their offsets and their tolerances."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real

from rparity.diff import Rules
from rparity.diff.matching import Uncomparable, match
from rparity.errors import InputError, RparityError
from rparity.parity.entries import Entry, plain_name
from rparity.parity.model import Match

EVERY = "*"
_FINDS_POSITIONS = {"argmax", "argmin", "argsort", "index", "nonzero", "flatnonzero"}
Variables = Mapping[str, str | None] | Iterable[str] | None
Tolerance = Mapping[str, float] | float | None


@dataclass(frozen=True)
class Selection:
    variables: Mapping[str, str | None]
    one_based: Collection[str]
    tolerance: Mapping[str, float]

    @classmethod
    def of(
        cls, variables: Variables, one_based: Iterable[str], tolerance: Tolerance
    ) -> "Selection":
        if not isinstance(variables, Mapping):
            variables = dict.fromkeys(_names(variables or ()))
        if not isinstance(tolerance, Mapping):
            tolerance = {} if tolerance is None else {EVERY: tolerance}
        for name, relative in tolerance.items():
            if not (isinstance(relative, Real) and 0 <= float(relative) < 1):
                raise InputError(
                    f"The tolerance of {name} must be a relative difference from 0 to below 1, "
                    f"such as 1e-9, not {relative!r}."
                )
        return cls(variables, _names(one_based), tolerance)

    def check_names(self, compared: Iterable[Entry]) -> None:
        """A misspelt name would otherwise do nothing, and say nothing."""
        if not (self.one_based or self.tolerance):
            return
        known = {name for entry in compared for name in _spellings(entry)} | {EVERY}
        for flag, names in (("--one-based", self.one_based), ("--tolerance", self.tolerance)):
            for name in names:
                if name not in known:
                    listed = ", ".join(sorted(known - {EVERY, ""})[:12])
                    raise InputError(f"{flag} names {name}, which is not compared. Use: {listed}.")

    def judge(self, r: Entry, python: Entry, *, across: bool) -> Match:
        names = [*_spellings(r), *_spellings(python)] if self.one_based or self.tolerance else []
        tolerance = next((self.tolerance[x] for x in (*names, EVERY) if x in self.tolerance), 0.0)
        offsets: tuple[int, ...] = (0,)
        if any(name in self.one_based for name in names):
            offsets = (1,)
        elif across and r.role.index and r.value.kind in ("integer", "double"):
            # A port may keep R's numbering, unless these very values plainly count from 0.
            offsets = (1,) if python.role.index or counts_from_zero(python) else (1, 0)
        # Another R script may name what its loop built, or make a factor of it, to plot it.
        lenient = across or bool(r.role.built)
        tried = []
        for offset in offsets:
            try:
                found = match(
                    r.value, python.value, Rules(across=lenient, offset=offset, relative=tolerance)
                )
            except Uncomparable as error:
                raise Uncomparable(
                    f"Cannot compare {r.name} with {python.name}: one of them{error}. "
                    "Keep it as numbers, text or a table, or choose other variables with --var."
                ) from None
            if found.difference is None:
                return found
            tried.append((found.difference.count, -offset, found))
        return min(tried, key=lambda attempt: attempt[:2])[2]


def counts_from_zero(python: Entry) -> bool:
    return not _FINDS_POSITIONS.isdisjoint(python.role.calls) and "+" not in python.role.calls


def find(name: str, entries: list[Entry], script: str) -> Entry:
    """The variable that the user means: by its full name, or else by its last word."""
    for spelling in ("name", "key"):
        found = [entry for entry in entries if getattr(entry, spelling) == name]
        if len(found) > 1:
            found = [entry for entry in found if not entry.handed_on] or found
        if len(found) > 1:
            choices = ", ".join(entry.name for entry in found[:6])
            raise RparityError(f"{script} has several called {name}. Name one of: {choices}.")
        if found:
            return found[0]
    alike = [entry for entry in entries if plain_name(entry.name) == plain_name(name)]
    if len(alike) == 1:
        return alike[0]
    known = ", ".join([entry.name for entry in entries if not entry.parent][:20]) or "none"
    raise RparityError(f"{script} has no variable {name}. Use --var with one of: {known}.")


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _spellings(entry: Entry) -> list[str]:
    return [name for member in entry.lineage() for name in (member.name, member.key)]
