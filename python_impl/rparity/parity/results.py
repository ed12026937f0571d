"""Which of the reference's variables count, and which of them a port cannot do without."""

from collections.abc import Callable, Iterator

from rparity.diff import layout
from rparity.parity.entries import Entry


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
    # Of a function that runs several times, only what it gives back counts.
    found = [x for x in entries if x.role.kind == "result" and not (x.handed_on or "(#" in x.name)]
    if not any(map(_is_choices, found)):
        # Of what a loop prints as it goes, the last value is still there.
        found += [
            x for x in entries if x.role.kind == "temporary" and x.role.shown and not x.role.index
        ]
    if any(not (entry.local or entry.is_printed) for entry in found):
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


def _is_choices(entry: Entry) -> bool:
    return entry.role.built == "collected" and entry.role.index


def main_results(found: list[Entry]) -> list[Entry]:
    """The choices that a loop collects, if there are any. Otherwise what the script ends with."""
    if choices := [x for x in found if _is_choices(x)]:
        return choices
    found = [entry for entry in found if entry.role.kind == "result"]
    sinks = [entry for entry in found if is_sink(entry, found)]
    return [entry for entry in sinks if not entry.role.minor] or sinks


def in_model(entry: Entry) -> bool:
    role = entry.role
    return entry.parent is not None and entry.parent.is_model and not (role.built or role.index)
