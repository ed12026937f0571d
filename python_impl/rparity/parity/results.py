"""Which of the reference's variables count, and which of them a port cannot do without."""

from collections.abc import Callable, Iterator

from rparity.parity import layout
from rparity.parity.entries import Entry
from rparity.runners.run import Run

_PRINTERS = {"print", "cat", "message", "writeLines"}
_NO_NEW_VALUE = {
    *("(", "$", "[", "[[", "c", "paste", "paste0", "sprintf", "format", "head", "tail", "str"),
    *("View", "rm", "set.seed", "stopifnot", "write.csv", "saveRDS", "save"),
}


def is_sink(entry: Entry, among: list[Entry]) -> bool:
    """Whether no other result is made from it."""

    def feeds(first: Entry, second: Entry) -> bool:
        return any(not x.keys.isdisjoint(second.role.sources) for x in first.lineage())

    return not any(
        not other.role.minor and feeds(entry, other) and not feeds(other, entry)
        for other in among
        if other is not entry
    )


def results(entries: list[Entry], stays_whole: Callable[[Entry], bool]) -> list[Entry]:
    """The results, with bundles taken apart. `stays_whole` says that the port has the same one."""
    found = [x for x in entries if x.role.kind == "result" and not x.handed_on]
    if any(not entry.local for entry in found):
        found = [entry for entry in found if not entry.local or entry.role.built]

    def unbundled(entry: Entry) -> Iterator[Entry]:
        tracked = any(x.role.index or x.role.built for part in entry.parts for x in part.family())
        step = layout.is_frame(entry.value) and not is_sink(entry, found)
        if not entry.parts or (not tracked and (step or stays_whole(entry))):
            yield entry
        elif entry.is_model and not tracked:
            yield from (part for part in entry.parts if not part.parts and part.value.is_number)
        else:
            yield from (inner for part in entry.parts for inner in unbundled(part))

    return [result for entry in found for result in unbundled(entry)]


def main_results(found: list[Entry]) -> list[Entry]:
    """The choices that a loop collects, if there are any. Otherwise what the script ends with."""
    if choices := [x for x in found if x.role.built == "collected" and x.role.index]:
        return choices
    sinks = [entry for entry in found if is_sink(entry, found)]
    return [entry for entry in sinks if not entry.role.minor] or sinks


def printed_lines(run: Run) -> list[int]:
    """Lines that show a value which no result holds, such as `print(mean(x))`."""
    sites = run.outline.sites if run.outline else ()
    conditions = {site.condition for site in sites}
    fleeting = {key for key, role in run.roles.items() if role.kind == "temporary"}
    lines = set()
    for site in sites:
        if site.kind != "use" or site.drawing or site.file or not site.reads & run.roles.keys():
            continue
        at_top = not (site.function or site.loops or site.guards or site.line in conditions)
        prints = at_top or not site.calls.isdisjoint(_PRINTERS)
        if prints and (site.calls - _PRINTERS - _NO_NEW_VALUE or site.reads & fleeting):
            lines.add(site.line)
    return sorted(lines)


def in_model(entry: Entry) -> bool:
    role = entry.role
    return entry.parent is not None and entry.parent.is_model and not (role.built or role.index)
