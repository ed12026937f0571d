"""Pairs that a name or a label decides, whatever the values are."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from rparity.errors import RparityError
from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness
from rparity.pairing.likeness import plain
from rparity.pairing.pairs import Pairs


def as_told(pairs: Pairs, r: Entry, port: Entry) -> None:
    """The user named this partner. Models are paired field by field."""
    pairs.told.add(r)
    if r.view and (r.is_model or port.view) and not port.in_r:
        theirs = {x.key: x for x in port.view_fields} or {r.forms[0][0].key: port}
        pairs.split({r: r.forms[0]})
        for field in (x for x in r.view_fields if x.key in theirs):
            pairs.told.add(field)
            pairs.add(field, theirs[field.key])
    elif pairs.tried(r, port):
        pairs.add(r, port)
    else:
        reason = r.value.opaque_reason or port.value.opaque_reason or "what has no counterpart"
        raise RparityError(
            f"Cannot compare {r.name} with {port.name}: one of them holds {reason}. "
            "Keep it as numbers, text or a table."
        )


def namesakes(pairs: Pairs, r: Entry) -> list[Entry]:
    """The port's variables and fields of this name, the most visible first."""

    def rank(port: Entry) -> tuple[bool, ...]:
        ours, theirs = (plain(x.parent.key) if x.parent else None for x in (r, port))
        return port.scope == "local", ours != theirs, port.scope == "earlier", port.key != r.key

    named = pairs.held.named.get(plain(r.key), ()) if r.key else ()
    # R may have both `N` and `n`.
    return sorted((x for x in named if x.key == r.key or x.key not in pairs.r.run.exact), key=rank)


def namesake(pairs: Pairs, r: Entry) -> Entry | None:
    """Of those, the one that means the same. Another kind of draw shows another algorithm."""
    is_scalar = len(r.value) == 1 and not r.role.temporary
    named = [
        x
        for x in namesakes(pairs, r)
        if not (is_scalar and x.role.temporary and x.role.index != r.role.index)
    ]
    if named and named[0].role.draws != r.role.draws and not pairs.agree(r, named[0]):
        return next((x for x in named if x.role.draws == r.role.draws), None)
    return named[0] if named and named[0].scope != "earlier" else None


def by_name(pairs: Pairs) -> None:
    """R's files and variables with their namesakes."""
    files = {x.key.rpartition("/")[2].casefold(): x for x in pairs.port.written}
    for r in pairs.open():
        if r.kind == "written" and not r.parent:
            if port := files.get(r.key.rpartition("/")[2].casefold()):
                pairs.add(r, port)
        elif r.kind == "held" and (port := namesake(pairs, r)) and _is_meant(pairs, r, port):
            pairs.add(r, port)


def _is_meant(pairs: Pairs, r: Entry, port: Entry) -> bool:
    """A port may well leave its table as it read it, and a column may share a name by chance."""
    if r.view and not port.in_r:
        return False
    if pairs.agree(r, port):
        return True
    by_parts = r.is_record or (r.value.kind == "list" and any(x.role.index for x in r.parts))
    if by_parts or port.role.origin == Origin.INPUT or not likeness.fits(r, port):
        return False
    if port.parent is None:
        return True
    return port.parent.is_record and not any(
        x.scope == "final" and x.role.end and not x.is_cell for x in pairs.equals(r, pairs.held)
    )


def by_label(pairs: Pairs) -> None:
    """A label that each side puts on one value alone. It may be the name of R's variable."""
    shown = (x for x in pairs.open() if x.kind == "shown" and not (x.is_model or x.view))
    ours = _unique(shown, likeness.names)
    theirs = _unique((x for x in pairs.port.shown if x.kind == "shown"), lambda x: {plain(x.label)})
    for r, port in ((ours[x], port) for x, port in theirs.items() if x in ours):
        if r not in pairs.made and (pairs.agree(r, port) or _is_labelled_alike(pairs, r, port)):
            pairs.add(r, port)


def _is_labelled_alike(pairs: Pairs, r: Entry, port: Entry) -> bool:
    if likeness.sort_of(r) != likeness.sort_of(port) or not r.value.is_number:
        return False
    if not pairs.is_result(r) and len(r.times) > 1 and likeness.is_one_less(r, port):
        return False  # The port numbers its rounds from 0.
    # One label may stand before several values.
    equals = (x for x in pairs.equals(r, pairs.shown) if x.times and not x.label)
    return not any(x.line == port.line and x.order > port.order for x in equals)


def _unique(entries: Iterable[Entry], keys: Callable[[Entry], set[str]]) -> dict[str, Entry]:
    found = defaultdict(list)
    for entry in entries:
        for key in keys(entry) - {""}:
            found[key].append(entry)
    return {key: entries[0] for key, entries in found.items() if len(entries) == 1}
