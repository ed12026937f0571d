"""The two sides' variables, and the pairs that have been made of them so far."""

import shlex
from typing import NamedTuple, NoReturn

from rparity.diff import cells
from rparity.diff.matching import Uncomparable
from rparity.errors import RparityError
from rparity.parity.entries import Entry, entries_of
from rparity.parity.model import Match
from rparity.parity.selection import Selection
from rparity.runners.run import Run


class Pair(NamedTuple):
    r: Entry
    python: Entry
    match: Match
    guessed: bool = False


class Pairs:
    """`results` are the reference's, with `mains` first. `top` leaves out variables' parts."""

    def __init__(self, reference: Run, port: Run, selection: Selection) -> None:
        self.scripts = (reference.source.name, port.source.name)
        self.selection = selection
        self.across = reference.language != port.language
        self.r_top, self.python_top = entries_of(reference), entries_of(port)
        self.r_all = [member for entry in self.r_top for member in entry.family()]
        self.python_all = [member for entry in self.python_top for member in entry.family()]
        self.results: list[Entry] = []
        self.mains: list[Entry] = []
        self.paired: dict[Entry, Pair] = {}
        self.adapted: list[str] = []
        self.cautions: list[str] = []
        self._judged: dict[tuple[Entry, Entry], Match] = {}

    @property
    def made(self) -> list[Pair]:
        order = {entry: place for place, entry in enumerate(self.results)}
        return sorted(self.paired.values(), key=lambda pair: order.get(pair.r, len(order)))

    @property
    def unpaired(self) -> list[Entry]:
        covered = {member for entry in self.paired for member in entry.family()}
        return [entry for entry in self.results if entry not in covered]

    @property
    def spare(self) -> list[Entry]:
        """The port's variables that are in no pair."""
        used = {member for pair in self.paired.values() for member in pair.python.lineage()}
        return [x for x in self.python_top if x not in used and x.origin not in used]

    @property
    def differ(self) -> bool:
        return any(pair.match.verdict == "differs" for pair in self.paired.values())

    def judge(self, r: Entry, python: Entry) -> Match:
        if (r, python) not in self._judged:
            self._judged[r, python] = self.selection.judge(r, python, across=self.across)
        return self._judged[r, python]

    def agree(self, r: Entry, python: Entry) -> bool:
        try:
            return self.judge(r, python).verdict != "differs"
        except Uncomparable:
            return False

    def add(self, r: Entry, python: Entry, *, guessed: bool = False) -> None:
        self.paired[r] = Pair(r, python, self.judge(r, python), guessed)

    def ask(self, r: Entry, choices: list[Entry]) -> NoReturn:
        """`choices` may stand for `r`. With none, nothing does."""
        known = [
            f"{pair.r.name}={pair.python.name}"
            for pair in self.made
            if pair.r.role.kind == "result" and pair.r is not r
        ]
        partner = choices[0].name if len(choices) == 1 else "NAME"
        flags = [f"--var {shlex.quote(pair)}" for pair in (f"{r.name}={partner}", *known[:8])]
        offered = [x for x in self.python_top if x.role.kind == "result"]
        problem = (
            f"Cannot tell whether {_listed([r])} in {self.scripts[0]} is "
            f"{_listed(choices, ' or ')} in {self.scripts[1]}."
            if choices
            else f"{_listed([r])}, a main result of {self.scripts[0]}, has no partner in "
            f"{self.scripts[1]}, whose results are: {_listed(offered) or 'none'}."
        )
        without = "; without the first --var, it is left out" * bool(known)
        raise RparityError(f"{problem}\nSay what to compare with: {' '.join(flags)}{without}")


def _listed(entries: list[Entry], joint: str = ", ") -> str:
    return joint.join(f"{x.name} ({cells.summary(x.value)})" for x in entries[:6])
