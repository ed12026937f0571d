"""Which of the port's variables stands for each of the reference's results."""

import shlex
from typing import NamedTuple, NoReturn

from rparity.errors import RparityError
from rparity.parity import cells, layout, likeness
from rparity.parity.entries import Entry, entries_of, plain_name
from rparity.parity.matching import Uncomparable
from rparity.parity.model import Match
from rparity.parity.results import in_model, is_sink, main_results, results
from rparity.parity.selection import Selection, find
from rparity.runners.run import Run


class Pair(NamedTuple):
    r: Entry
    python: Entry
    match: Match
    guessed: bool = False


class Pairing:
    """`pairs` has the main results first. `unpaired` are the reference's other results."""

    def __init__(self, reference: Run, port: Run, selection: Selection) -> None:
        self.scripts = (reference.source.name, port.source.name)
        self.selection = selection
        self.across = reference.language != port.language
        self.r_top, self.python_top = entries_of(reference), entries_of(port)
        self.r_all = [member for entry in self.r_top for member in entry.family()]
        self.python_all = [member for entry in self.python_top for member in entry.family()]
        self.paired: dict[Entry, Pair] = {}
        self.judged: dict[tuple[Entry, Entry], Match] = {}
        self.results = results(self.r_top, self.stays_whole)
        self.mains = main_results(self.results)
        self.results.sort(key=lambda entry: entry not in self.mains)

    @property
    def pairs(self) -> list[Pair]:
        order = {entry: place for place, entry in enumerate(self.results)}
        return sorted(self.paired.values(), key=lambda pair: order.get(pair.r, len(order)))

    @property
    def unpaired(self) -> list[Entry]:
        covered = {*self.paired} | {x for entry in self.paired for x in entry.family()}
        return [entry for entry in self.results if entry not in covered]

    def judge(self, r: Entry, python: Entry) -> Match:
        if (r, python) not in self.judged:
            self.judged[r, python] = self.selection.judge(r, python, across=self.across)
        return self.judged[r, python]

    def agree(self, r: Entry, python: Entry) -> bool:
        try:
            return self.judge(r, python).verdict != "differs"
        except Uncomparable:
            return False

    def pair(self, r: Entry, python: Entry, *, guessed: bool = False) -> None:
        self.paired[r] = Pair(r, python, self.judge(r, python), guessed)

    @property
    def differs(self) -> bool:
        return any(pair.match.verdict == "differs" for pair in self.paired.values())

    def as_chosen(self) -> None:
        for r_name, python_name in self.selection.variables.items():
            r = find(r_name, self.r_all, self.scripts[0])
            named = [] if python_name else self.namesakes(r)
            if len(named) != 1:
                named = [find(python_name or r_name, self.python_all, self.scripts[1])]
            self.pair(r, named[0])

    def for_scripts(self) -> None:
        self.by_name(self.results)
        self.by_guess()
        # Whoever allows a fit's results some error does not mean its insides to be exact.
        allowed = max(self.selection.tolerance.values(), default=0.0)
        for r, pair in list(self.paired.items()):
            if (
                in_model(r)
                and r not in self.mains
                and pair.match.difference
                and pair.match.gap <= allowed
            ):
                del self.paired[r]
        # A literal or a table that nothing reads is there to be looked at, but proves no port.
        shown = [x for x in self.r_top if x.role.kind in ("input", "constant") and x.role.unread]
        self.by_name([entry for entry in shown if not entry.local], optional=True)
        if not self.differs:
            self.require_mains()
            self.require_evidence()

    def for_given_values(self) -> None:
        """The caller chose the keys, so each must find its R variable, and need not cover all."""
        self.by_name(self.results)
        self.by_name([x for x in self.r_top if x not in self.paired and x not in self.results])
        self.by_guess()
        used = {member for pair in self.paired.values() for member in pair.python.lineage()}
        unused = [entry for entry in self.python_top if entry not in used]
        if unused and self.unpaired and not self.differs:
            names = ", ".join(entry.name for entry in self.unpaired[:8])
            raise RparityError(
                f"{self.scripts[0]} has no result called {unused[0].name}. Rename it to one of "
                f"{names}; or leave it out; or pass variables={{R_NAME: PY_NAME}}."
            )
        if not self.paired or (self.results and not self.differs):
            self.require_evidence()

    def stays_whole(self, r: Entry) -> bool:
        if named := self.namesakes(r):
            is_record = "object" in named[0].value.marks or named[0].value.opaque_reason
            return not self.across or not (r.is_model or is_record)
        fitting = [x for x in self.python_all if x.role.kind == "result" and likeness.fits(r, x)]
        return any(layout.is_frame(r.value) or self.agree(r, python) for python in fitting)

    def namesakes(self, r: Entry) -> list[Entry]:
        """Those of its name, from the most visible scope that has any."""
        wanted = plain_name(r.key)
        ranked: dict[tuple[bool, ...], list[Entry]] = {}
        for python in self.python_all:
            if not wanted or plain_name(python.key) != wanted:
                continue
            respelt = python.key != r.key
            if (respelt or python.local) and python.role.kind == "temporary":
                continue
            if respelt and any(other.key == python.key for other in self.r_top):
                continue  # R has both `N` and `n`.
            holders = [plain_name(x.parent.key) if x.parent else None for x in (r, python)]
            rank = (holders[0] != holders[1], python.local, bool(python.parent), respelt)
            ranked.setdefault(rank, []).append(python)
        return ranked[min(ranked)] if ranked else []

    def by_name(self, entries: list[Entry], *, optional: bool = False) -> None:
        for r in entries:
            named = [python for python in self.namesakes(r) if self.may_stand_for(r, python)]
            if len(named) > 1:
                self.choose(r, named, named=True)
            elif named and (self.agree(r, named[0]) or not self.has_better(r, named[0])):
                try:
                    self.pair(r, named[0])
                except Uncomparable:
                    if not (optional or r.role.minor or r.value.opaque_reason):
                        raise

    def may_stand_for(self, r: Entry, python: Entry) -> bool:
        if in_model(r):
            # Libraries count ranks and iterations each in their own way.
            own = python.parent is None or "object" not in python.parent.value.marks
            return likeness.fits(r, python) and (own or not cells.is_whole(r.value))
        # R changes its table in place on the way to a result, where a port leaves it as read.
        untouched = python.role.kind == "input" and r.role.kind == "result"
        return not untouched or is_sink(r, self.results) or self.agree(r, python)

    def has_better(self, r: Entry, named: Entry) -> bool:
        """Whether the namesake belongs to another algorithm in the file, beside the ported one."""
        if not (r.role.built and named.role.loop) or named.role.draws == r.role.draws:
            return False
        return any(
            (x.role.built, x.role.draws) == (r.role.built, r.role.draws) and x.role.loop
            for x in self.candidates(r)
        )

    def candidates(self, r: Entry) -> list[Entry]:
        taken = {member for pair in self.paired.values() for member in pair.python.family()}
        taken |= {entry.origin for entry in taken if entry.origin}
        return [
            python
            for python in self.python_all
            if python not in taken
            and not python.handed_on
            and not (python.origin in taken and python.key != r.key)
            # A total that was set to 0 and then forgotten looks like a constant.
            and (python.role.kind == "result" or _is_forgotten(r, python))
            and likeness.fits(r, python)
        ]

    def by_guess(self) -> None:
        for r in self.unpaired:
            if r.value.opaque_reason or (in_model(r) and cells.is_whole(r.value)):
                continue
            if candidates := self.candidates(r):
                self.choose(r, candidates)

    def score(self, r: Entry, python: Entry) -> int:
        """Results of one algorithm are filled by one loop, or held by one object."""
        partners = [pair.python for pair in self.paired.values() if pair.r in self.mains]
        together = any(
            (x.role.loop, x.parent, x.name.rpartition(").")[0])
            == (python.role.loop, python.parent, python.name.rpartition(").")[0])
            for x in partners
        )
        return likeness.role_score(r, python) + 2 * likeness.share_a_word(r, python) + 2 * together

    def choose(self, r: Entry, candidates: list[Entry], *, named: bool = False) -> None:
        """Role and name come before value: picking whatever is equal could hide a wrong result."""
        ranked = sorted(candidates, key=lambda x: (-self.score(r, x), -likeness.closeness(r, x)))
        equal = next((python for python in ranked if self.agree(r, python)), None)
        others = [other for other in self.unpaired if other is not r]
        rivals = [
            python
            for python in ranked
            if not self.agree(r, python)
            and (named or self.is_plausible(r, python))
            and not any(likeness.fits(x, python) and self.agree(x, python) for x in others)
        ]
        if equal:
            # A value that chance could not give wins a tie.
            bar = self.score(r, equal) + likeness.is_telling(r.value) * (not named)
            better = [x for x in rivals if self.score(r, x) >= bar]
            if likeness.is_telling(r.value):
                floor = likeness.role_score(r, equal)
                better = [x for x in better if likeness.role_score(r, x) >= floor]
            if better and not self.differs:
                self.ask(r, [better[0], equal])
            if not better and (named or r in self.mains or r.role.built or self.is_sure(r, equal)):
                self.pair(r, equal, guessed=True)
        elif rivals and (named or self.is_likely(r, rivals[0])):
            self.pair(r, rivals[0], guessed=True)
        elif rivals and not self.differs:
            self.ask(r, rivals)

    def is_sure(self, r: Entry, equal: Entry) -> bool:
        return likeness.is_telling(r.value) or is_sink(r, self.results) or equal.origin is r

    def is_plausible(self, r: Entry, python: Entry) -> bool:
        """Whether an unequal variable may be a faulty version of this result."""
        if r.role.index and len(r.value) > 1:
            return likeness.could_be_positions(r, python)
        if likeness.is_other_measure(r, python):
            return False
        near = likeness.closeness(r, python) > 0.5
        if in_model(r):
            return near
        if r in self.mains or (r.role.built and not r.role.minor):
            return True
        if near and len(r.value) > 2 and likeness.is_telling(r.value):
            return True  # Probabilities can be wrong where the classes made from them agree.
        alike = near or likeness.share_a_word(r, python)
        summed = "sum" in r.role.calls and python.role.built == "accumulated"
        return (alike or summed) and is_sink(r, self.results)

    def is_likely(self, r: Entry, python: Entry) -> bool:
        """Whether to call it that, rather than ask."""
        near, worded = likeness.closeness(r, python) > 0.5, likeness.share_a_word(r, python)
        same_role = r.role.built == python.role.built
        if r in self.mains:
            return near or worded or r.role.index or (same_role and python.role.unread)
        if is_sink(r, self.results) and len(r.value) == 1:
            return (
                near
                or (worded and len(self.candidates(r)) == 1)
                or bool(same_role and r.role.built)
            )
        return same_role and ((worded and near) or ((worded or near) and bool(r.role.built)))

    def require_mains(self) -> None:
        fitted = {entry.parent for entry in self.paired if in_model(entry)}
        for r in self.unpaired:
            if r in self.mains and r.parent not in fitted:
                self.ask(r, [])

    def require_evidence(self) -> None:
        if any(pair.r.role.kind == "result" for pair in self.paired.values()):
            return
        if self.mains:
            self.ask(self.mains[0], [])
        raise RparityError(
            f"There is nothing to compare: {self.scripts[0]} keeps no result in a variable, only "
            "inputs and constants. Assign its result to one, or name a variable with --var."
        )

    def ask(self, r: Entry, choices: list[Entry]) -> NoReturn:
        def listed(entries: list[Entry]) -> str:
            return ", ".join(f"{x.name} ({cells.summary(x.value)})" for x in entries[:6])

        known = [f"{x.r.name}={x.python.name}" for x in self.pairs if x.r.role.kind == "result"]
        flags = " ".join(f"--var {shlex.quote(pair)}" for pair in (f"{r.name}=NAME", *known[:6]))
        subject = f"{r.name} ({cells.summary(r.value)})"
        if choices:
            raise RparityError(
                f"Cannot tell whether {subject} in {self.scripts[0]} is one of these in "
                f"{self.scripts[1]}: {listed(choices)}. Say what to compare with: {flags}"
            )
        offered = [x for x in self.python_top if x.role.kind == "result"]
        raise RparityError(
            f"{subject}, a main result of {self.scripts[0]}, has no partner in {self.scripts[1]}, "
            f"whose results are: {listed(offered) or 'none'}. Say what to compare with: {flags}"
        )


def _is_forgotten(r: Entry, python: Entry) -> bool:
    value = python.value
    zero = value.is_number and not value.data.any()
    return bool(r.role.built) and python.role.kind == "constant" and zero and not python.local
