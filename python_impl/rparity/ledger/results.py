"""R's results: what its script shows, what it writes, and what it ends in."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rparity.diff import cells
from rparity.ledger.entries import Entries
from rparity.ledger.entry import Entry, Origin
from rparity.ledger.flow import Version
from rparity.ledger.vocabulary import GLANCES, LOOKS, WRITERS
from rparity.runners.observations import Observation
from rparity.runners.outline import Site
from rparity.values.model import TOO_DEEP, TOO_LONG


class Book(NamedTuple):
    results: list[Entry]
    # No results, but compared where the port plainly has the same thing.
    others: list[Entry]
    # Results in name only: timings, and models that their predictions speak for.
    left_out: list[Entry]
    # Where the user has chosen what counts: the results without that choice.
    unchosen: list[Entry]


def book_of(entries: Entries) -> Book:
    used = set[Version]()
    shown = [x for x in entries.shown if _is_result(entries, x)]
    left_out = [x for x in shown if x.role.timed or _is_predictor(entries, x)]
    shown = [x for x in shown if x not in left_out]
    for entry in shown:
        entries.flow.behind(_made_from(entries, entry), used)
    if entries.written:
        for number, sites in entries.flow.statements.items():
            writers = [x for x in sites if _writes(entries, x)]
            entries.flow.behind(entries.flow.inputs(writers, number), used)
    results = [*shown, *entries.written, *_ends(entries, used)]
    results.sort(key=lambda x: x.role.built != "collected" or x.is_shown)
    taken = {*results, *left_out}
    others = [x for x in (*entries.shown, *entries.variables) if x not in taken]
    others += [x for x in entries.passing if x.role.built and x.role.end]
    return Book(results, others, left_out, [])


def _is_result(entries: Entries, shown: Entry) -> bool:
    seen, role, flow = entries.first[shown], shown.role, entries.flow
    if not seen.code:
        return _is_printer(entries, flow.statements[seen.statement])
    if role.outer in LOOKS or role.calls & {"library", "require"} or _is_empty(shown):
        return False
    if role.outer in GLANCES:
        inner = entries.run.outline.facts(seen.code)._replace(
            calls=role.calls - GLANCES - {"print"}, outer=""
        )
        return flow.expression(inner, seen.statement).origin == Origin.COMPUTED
    if shown.key and len(seen.value) == 1 and _is_handed_in(entries, shown):
        return False
    chosen = seen.kind == "shown" and seen.line in flow.variables.conditional
    return chosen or role.origin not in (Origin.TYPED, Origin.INPUT)


def _is_handed_in(entries: Entries, shown: Entry) -> bool:
    """A label or a count that a loop or a caller supplies, beside the values that it goes with."""
    flow, seen = entries.flow, entries.first[shown]
    writes = flow.variables.writes.get(flow.variables.local(shown.key, seen.line), [])
    if not writes or not seen.text.strip() or seen.text.strip() == _written_out(seen):
        return False
    final, outline = writes[-1], entries.run.outline
    if final.kind == "loop" and final.facts.outer in (":", "seq_len", "seq_along"):
        return seen.line not in flow.variables.conditional
    recursive = any(final.function in x.calls for x in outline.functions.get(final.function, ()))
    if final.kind not in ("parameter", "loop") or recursive or shown.value.kind != "character":
        return False
    labels = {x.strip() for x in outline.literals - outline.chosen}
    return labels.issuperset(shown.value.data) and seen.text.lstrip().startswith(_written_out(seen))


def _written_out(seen: Observation) -> str:
    return cells.text(seen.value, 0) if seen.value.is_number else str(seen.value.data[0]).strip()


def _is_empty(shown: Entry) -> bool:
    """`lapply` gives a list of NULLs when it is called for its effects."""
    value = shown.value
    return value.kind == "list" and bool(len(value)) and all(x.kind == "NULL" for x in value.data)


def _is_printer(entries: Entries, statement: list[Site]) -> bool:
    """Whether a library's output was asked for, unlike a banner or the progress of a fit."""
    calls = (x for x in entries.run.outline.reach(statement) if x.kind in ("use", "return"))
    return any(x.facts.outer and x.facts.outer not in LOOKS for x in calls) and not all(
        x.facts.outer in LOOKS or x.calls & LOOKS for x in statement
    )


def _is_predictor(entries: Entries, shown: Entry) -> bool:
    if shown.view or not shown.is_model:
        return False
    readers = entries.flow.variables.readers
    return any("predict" in site.calls for name in shown.role.reads for site in readers[name])


def _writes(entries: Entries, site: Site) -> bool:
    sites = entries.run.outline.reach([site])
    return any(call.startswith(WRITERS) for inner in sites for call in inner.calls)


def _made_from(entries: Entries, shown: Entry) -> Iterator[Version]:
    seen, flow = entries.first[shown], entries.flow
    sites = flow.statements[seen.statement]
    yield from (flow.version(name, seen.statement) for name in shown.role.reads)
    if shown.kind == "fixed" or not seen.code or not shown.role.reads <= flow.history.keys():
        # It was chosen, or shown inside a call, so all that went into that counts.
        sites = [x for x in sites if not x.name or len(entries.run.outline.reach([x])) > 1]
    else:
        sites = [x for x in sites if x.line == seen.line and not x.name]
    yield from flow.inputs(sites, seen.statement)


def _ends(entries: Entries, used: set[Version]) -> list[Entry]:
    """From the last statement back: each variable that leads to no result so far becomes one."""
    flow, ends = entries.flow, list[Entry]()
    versions = {x: flow.version(x.key) for x in entries.variables if _can_end(entries, x)}
    latest_first = sorted(versions, key=lambda x: -versions[x][1])
    for _, group in groupby(latest_first, key=lambda x: versions[x][1]):
        fresh = [x for x in group if versions[x] not in used]
        behind = {x: flow.fed_by(versions[x]) for x in fresh} if len(fresh) > 1 else {}
        for entry in fresh:
            # In one loop, variables may feed each other. Only one that feeds on alone is a step.
            feeds = (x for x in behind if versions[entry] in behind[x])
            if all(versions[x] in behind[entry] for x in feeds):
                ends.append(entry)
        flow.behind([versions[x] for x in fresh], used)
    ends.sort(key=lambda entry: entry.order)
    if ends or any(_is_result(entries, x) for x in entries.shown) or entries.written:
        return ends
    # A script that does all its work in `main()` ends in what that function built.
    return [x for x in entries.variables if x.scope == "local" and x.role.built]


def _can_end(entries: Entries, variable: Entry) -> bool:
    role, value = variable.role, variable.value
    writes = entries.flow.variables.writes.get(variable.key, [])
    statement = entries.flow.version(variable.key)[1]
    if variable.scope != "final" or role.timed or role.origin < Origin.PICKED:
        return False
    if 0 <= statement < entries.run.plan.first or (writes and writes[-1].kind == "loop"):
        return False
    if not writes and any(site.calls & {"data", "load"} for site in entries.run.outline.sites):
        return False
    is_tool = value.opaque_reason not in (None, TOO_LONG, TOO_DEEP) or value.inherits("connection")
    is_hidden = variable.key.startswith(".__") or value.inherits("rparity_code")
    return not (is_tool or is_hidden or value.kind == "NULL")
