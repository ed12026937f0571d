"""Which of the port's variables stands for each of the reference's results."""

from dataclasses import replace

from rparity.diff import layout
from rparity.errors import RparityError
from rparity.parity import guessing, likeness
from rparity.parity.entries import Entry
from rparity.parity.naming import by_name, namesakes
from rparity.parity.pairs import Pair, Pairs
from rparity.parity.requirements import require_all, require_evidence
from rparity.parity.results import in_model, main_results, results
from rparity.parity.selection import Selection, find
from rparity.runners.run import Run
from rparity.values.model import integers


def pair_up(reference: Run, port: Run, selection: Selection) -> Pairs:
    pairs = Pairs(reference, port, selection)
    pairs.results = results(pairs.r_top, lambda r: _stays_whole(pairs, r))
    pairs.mains = main_results(pairs.results)
    pairs.results.sort(key=lambda entry: entry not in pairs.mains)
    if pairs.across and any(r.role.index and r.value.is_number for r in pairs.mains):
        _number_the_columns(pairs)
    if selection.variables:
        _as_chosen(pairs)
    elif port.source.code:
        _for_scripts(pairs)
    else:
        _for_given_values(pairs)
    return pairs


def _number_the_columns(pairs: Pairs) -> None:
    """A port may collect the names of a table's columns, where R collects their numbers."""
    tables = [x.value for x in pairs.python_top if layout.is_frame(x.value)]
    texts = [r.value for r in pairs.r_all if r.value.kind == "character"]
    for picks in pairs.python_all:
        if picks.value.kind != "character" or len(picks.value) < 2 or picks.role.kind != "result":
            continue
        for table in tables if all(len(text) != len(picks.value) for text in texts) else ():
            places = {name: place for place, name in enumerate(table.fields())}
            if places.keys() >= {*picks.value.data}:
                picks.value = integers(*(places[name] for name in picks.value.data))
                picks.role = replace(picks.role, index=True)
                pairs.adapted.append(f"{picks.name}: its column names were taken as positions")
                break


def _stays_whole(pairs: Pairs, r: Entry) -> bool:
    if named := namesakes(pairs, r):
        is_record = "object" in named[0].value.marks or named[0].value.opaque_reason
        return not pairs.across or not (r.is_model or is_record)
    fitting = [x for x in pairs.python_all if x.role.kind == "result" and likeness.fits(r, x)]
    return any(layout.is_frame(r.value) or pairs.agree(r, python) for python in fitting)


def _as_chosen(pairs: Pairs) -> None:
    for r_name, python_name in pairs.selection.variables.items():
        r = find(r_name, pairs.r_all, pairs.scripts[0])
        named = [] if python_name else namesakes(pairs, r)
        if len(named) != 1:
            named = [find(python_name or r_name, pairs.python_all, pairs.scripts[1])]
        pairs.add(r, named[0])


def _for_given_values(pairs: Pairs) -> None:
    """The caller chose the keys, so each must find its R variable, and need not cover all."""
    by_name(pairs, pairs.results)
    by_name(pairs, [x for x in pairs.r_top if x not in pairs.paired and x not in pairs.results])
    guessing.guess(pairs)
    open_results = [entry.name for entry in pairs.unpaired if not entry.is_printed]
    if pairs.spare and open_results and not pairs.differ:
        raise RparityError(
            f"{pairs.scripts[0]} has no result called {pairs.spare[0].name}. Rename it to one of "
            f"{', '.join(open_results[:8])}; leave it out; or pass variables={{R_NAME: PY_NAME}}."
        )
    if not pairs.paired or (pairs.results and not pairs.differ):
        require_evidence(pairs)


def _for_scripts(pairs: Pairs) -> None:
    by_name(pairs, pairs.results)
    # These may be dropped again, so they must not yet stand in the way of a question.
    doubtful = [pairs.paired.pop(x.r) for x in pairs.made if _is_left_as_read(x)]
    pairs.results = [r for r in pairs.results if all(r is not pair.r for pair in doubtful)]
    guessing.guess(pairs)
    pairs.results += [pair.r for pair in doubtful]
    for pair in doubtful:
        if pair.r in pairs.mains or not _is_vouched_for(pairs, pair.r):
            pairs.paired[pair.r] = pair
    # Whoever allows a fit's results some error does not mean its insides to be exact.
    allowed = max(pairs.selection.tolerance.values(), default=0.0)
    for r, _, match, _ in pairs.made:
        if in_model(r) and r not in pairs.mains and match.difference and match.gap <= allowed:
            del pairs.paired[r]
    # An input or a constant that is there to be looked at must agree, but proves no port.
    given = [x for x in pairs.r_top if x.role.kind in ("input", "constant") and not x.local]
    by_name(pairs, [x for x in given if x.role.unread or (x.role.shown and x.value.shape == (1,))])
    if not pairs.differ:
        require_all(pairs)


def _is_left_as_read(pair: Pair) -> bool:
    """R changes its table in place, where a port may well build its own beside the one it read."""
    return pair.python.role.kind == "input" and pair.match.verdict == "differs"


def _is_vouched_for(pairs: Pairs, r: Entry) -> bool:
    made_from_it = [x for x in pairs.paired if r.key in x.role.sources]
    return any(likeness.is_telling(x.value) and len(x.value) > 1 for x in made_from_it)
