"""Compare two runs: open R's ledger, propose pairs, and have the verdict judge them."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from rparity.comparison import Comparison, LeftOut
from rparity.errors import InputError, RparityError, UnknownNameError
from rparity.garbage import uncollected
from rparity.ledger.entries import Entries
from rparity.ledger.entry import Entry, Origin
from rparity.ledger.results import Book, book_of
from rparity.pairing import Proposal, propose
from rparity.pairing.likeness import plain
from rparity.pairing.offers import family
from rparity.pairing.selection import Selection
from rparity.runners.chance import Fault
from rparity.runners.run import Run
from rparity.verdict import judge


@uncollected()
def compare_runs(
    reference: Run, port: Run, selection: Selection, faults: Sequence[Fault] = ()
) -> Comparison:
    r, python = Entries(reference), Entries(port)
    whole = book = book_of(r)
    told = _told(selection.pair, book.results, r, python, "pair", lenient=selection.settled)
    if selection.variables:
        told = _told(selection.variables, r.variables, r, python, "variables")
        book = Book([*told], [], [], whole.results)
    elif not port.source.code:
        book, told = _by_keys(book, told, r, python, selection)
    elif not book.results and not told:
        raise RparityError(
            f"There is nothing to compare: {reference.source.name} has no results, only inputs and "
            "typed-in values. Print its result, assign it to a variable, or name one with "
            "`variables=`."
        )
    book.results.extend(x for x in told if x.root not in book.results and x not in book.results)
    proposal = propose(book, told, r, python, selection)
    compared = [x for pair in proposal.pairs for x in (pair.result, pair.partner)]
    selection.check_names(chain(compared, book.results, book.others))
    waivable = [*book.results, *(pair.result for pair in proposal.pairs)]
    waived = [
        x
        for name in selection.ignore
        for x in _waived(name, waivable, whole, r, lenient=selection.settled)
    ]
    ledger = judge(book.results, proposal.pairs, waived, len(faults))
    left_out = tuple(_left_out(book, proposal, r))
    return Comparison(ledger, (reference, port), proposal.candidates, left_out, tuple(faults))


def _told(
    partners: Mapping[str, str | None],
    first: list[Entry],
    r: Entries,
    python: Entries,
    option: str,
    *,
    lenient: bool = False,
) -> dict[Entry, Entry]:
    told = {}
    for name, partner in partners.items():
        with contextlib.suppress(*[InputError] * lenient):
            result = _find(
                name, [*first, *r.variables, *r.shown, *r.written, *r.passing], r, option
            )
            offered = [*python.variables, *python.shown, *python.written, *python.passing]
            offered = offered[::-1] if result.is_shown else offered
            told[result] = _find(partner or result.key or name, offered, python, option)
    return told


def _by_keys(
    book: Book, told: dict[Entry, Entry], r: Entries, python: Entries, selection: Selection
) -> tuple[Book, dict[Entry, Entry]]:
    """The keys of a mapping choose what is compared. Keys that R lacks must be its results."""
    names = {plain(x): x for x in r.run.exact} | {x: x for x in r.run.exact}
    strangers = []
    for given in (x for x in python.variables if x not in told.values()):
        name = names.get(given.key) or names.get(plain(given.key))
        found = [r.variable(name)] if name else _matches(given.key, r.variables)
        told |= dict.fromkeys(found[:1], given)
        strangers += [given] * (not found)
    if strangers or not told:
        found_, proposal = [*book.results], propose(book, told, r, python, selection)
        if not proposal.pairs or judge(found_, proposal.pairs).verdict == "incomplete":
            listed = ", ".join(x.name for x in found_[:8]) or "none"
            problem = (
                f"has no result called {strangers[0].name}" if strangers else "was given nothing"
            )
            raise RparityError(
                f"{r.run.source.name} {problem}. Its results are: {listed}. Use those names, "
                "or say which is which with `variables={'R_NAME': 'PY_NAME'}`."
            )
        return Book(found_, [], [], []), told
    if all(x.role.origin <= Origin.INPUT for x in told):
        raise RparityError(
            f"There is nothing to compare: {next(iter(told)).name} is no result of "
            f"{r.run.source.name}. To compare it all the same, use `variables=`."
        )
    return Book([*told], [], [], book.results), told


def _within(name: str, entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if name in (entry.name, entry.alias):
            yield entry
        elif name.startswith(entry.name) and not name[len(entry.name)].isalnum():
            yield from _within(name, dict.fromkeys((*entry.view_fields, *entry.parts, *entry.rows)))


def _matches(name: str, entries: list[Entry]) -> list[Entry]:
    """By its full name, or else by its last word."""
    if found := next(_within(name, entries), None):
        return [found]
    parts = [
        x
        for entry in entries
        if entry.kind == "held" and entry.scope != "earlier"
        for x in family(entry)
    ]
    found_ = [x for x in parts if x.key == name] or [
        x for x in parts if x.key and plain(x.key) == plain(name)
    ]
    return (
        [x for x in found_ if x.scope == "final" and not x.parent]
        or [x for x in found_ if x.scope == "final"]
        or found_
    )


def _find(name: str, entries: list[Entry], side: Entries, option: str) -> Entry:
    found, script = _matches(name, [*dict.fromkeys(entries)]), side.run.source.name
    if len({x.name for x in found}) > 1:
        choices = ", ".join(entry.name for entry in found[:6])
        raise InputError(f"{script} has several called {name}. Name one of: {choices}.")
    if not found:
        known = (
            ", ".join([*dict.fromkeys(x.name for x in entries if x.kind != "fixed")][:20]) or "none"
        )
        message = f"{script} has no variable {name}. Use `{option}=` with one of: {known}."
        raise UnknownNameError(message, option, name)
    return found[0]


def _waived(
    name: str, entries: list[Entry], book: Book, r: Entries, *, lenient: bool
) -> list[Entry]:
    """All results of that name: a variable may be shown more than once."""
    found = [*dict.fromkeys(_within(name, entries))] or [
        x for x in book.results if name in (x.name, x.key)
    ]
    if not found and not lenient:
        known = ", ".join([*dict.fromkeys(x.name for x in book.results)][:20])
        message = f"`ignore=` names {name}, which is no result of {r.run.source.name}."
        raise UnknownNameError(f"{message} Its results are: {known}.", "ignore", name)
    return found


def _left_out(book: Book, proposal: Proposal, r: Entries) -> Iterator[LeftOut]:
    compared = {x.name for pair in proposal.pairs for x in pair.result.lineage()}
    yield from (LeftOut("timed" if x.role.timed else "model", x.name) for x in book.left_out)
    yield from (LeftOut("lacking", x.name) for x in proposal.lacking)
    replaced = (x for x in book.others if x.scope == "earlier" and x.name not in compared)
    yield from (LeftOut("replaced", x.name) for x in replaced)
    for result in (x for x in book.unchosen if x.name not in compared):
        yield LeftOut("unchosen, differs" if result in proposal.unlike else "unchosen", result.name)
