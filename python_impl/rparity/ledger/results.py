"""R's results: what its script shows, what it writes, and what it ends in."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rparity.ledger.entries import Entries
from rparity.ledger.entry import Entry, Origin
from rparity.ledger.flow import Version
from rparity.ledger.vocabulary import GLANCES, LOOKS, WRITERS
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
    entries.flow.behind(_made_from(entries, shown), used)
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
    is_own = role.outer in entries.run.outline.functions
    if (role.outer in LOOKS and not is_own) or role.calls & {"library", "require"}:
        return False
    if seen.kind == "fixed":
        return role.origin == Origin.COMPUTED or _is_drawn_by_loops(entries, shown)
    if _is_empty(shown) or _is_decoration(shown) or _is_handed_in(entries, shown):
        return False
    is_picked = seen.value.shape == (1,) and bool(role.calls & {"[[", "head", "tail"})
    if role.outer in GLANCES and not (is_own or is_picked):
        facts = entries.run.outline.facts(seen.code)
        inner = facts._replace(calls=role.calls - GLANCES - {"print"}, outer="")
        return flow.expression(inner, seen.statement).origin == Origin.COMPUTED
    is_chosen = seen.line in flow.variables.conditional
    return is_picked or is_chosen or role.origin not in (Origin.TYPED, Origin.INPUT)


def _is_decoration(shown: Entry) -> bool:
    """A rule or a heading, which reads no variable."""
    if shown.value.kind != "character" or shown.role.reads:
        return False
    return shown.role.calls <= {"sprintf"} or not any(
        map(str.isalnum, "".join(map(str, shown.value.data)))
    )


def _is_drawn_by_loops(entries: Entries, fixed: Entry) -> bool:
    """Where nested loops print nothing but fixed text, how often they do is the result."""
    seen = entries.first[fixed]
    nested = any(
        x.line == seen.line and x.loops[1:] for x in entries.flow.statements[seen.statement]
    )
    return nested and all(
        x.kind == "fixed" for x in entries.observed if x.statement == seen.statement
    )


def _is_handed_in(entries: Entries, shown: Entry) -> bool:
    """A label or a count that a loop or a caller supplies, beside a value that it goes with."""
    seen = entries.first[shown]
    if not _is_supplied(entries, shown):
        return False
    beside = entries.printings[seen.statement, seen.line]
    is_first = shown.value.is_number or beside[0] is shown
    return is_first and any(not _is_supplied(entries, x) for x in beside)


def _is_supplied(entries: Entries, shown: Entry) -> bool:
    variables, outline, line = entries.flow.variables, entries.run.outline, shown.line
    writes = variables.writes.get(variables.local(shown.key, line), []) if shown.key else []
    if not writes or writes[-1].kind not in ("loop", "parameter"):
        return False
    final = writes[-1]
    if final.facts.outer in (":", "seq_len", "seq_along"):
        return line not in variables.conditional
    recursive = final.function in outline.calls_in.get(final.function, ())
    is_typed = entries.flow.expression(final.facts, final.statement).origin == Origin.TYPED
    labels = {x.strip() for x in outline.literals - outline.chosen}
    return (
        is_typed
        and not recursive
        and shown.value.kind == "character"
        and labels.issuperset(shown.value.data)
    )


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


def _made_from(entries: Entries, shown: list[Entry]) -> Iterator[Version]:
    flow, whole = entries.flow, set[int]()
    for entry in shown:
        seen, reads = entries.first[entry], entry.role.reads
        yield from (flow.version(name, seen.statement) for name in reads)
        if entry.kind == "fixed" or not seen.code or not reads <= flow.history.keys():
            # It was chosen, or shown inside a call, so all that went into that counts.
            whole.add(seen.statement)
        else:
            own = (x for x in flow.statements[seen.statement] if x.line == seen.line)
            yield from flow.inputs([x for x in own if not x.name], seen.statement)
    for number in whole:
        sites = flow.statements[number]
        yield from flow.inputs(
            [x for x in sites if not x.name or flow.outline.reach([x])[1:]], number
        )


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
    loads = (site.calls & {"data", "load"} for site in entries.run.outline.sites)
    if not writes and (variable.key.startswith(".") or any(loads)):
        return False
    is_tool = value.opaque_reason not in (None, TOO_LONG, TOO_DEEP) or value.inherits("connection")
    return not (is_tool or value.inherits("rparity_code") or value.kind == "NULL")
