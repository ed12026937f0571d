"""Pairs that a shared name decides."""

from rparity.diff import cells
from rparity.diff.matching import Uncomparable
from rparity.parity import guessing, likeness
from rparity.parity.entries import Entry, plain_name
from rparity.parity.pairs import Pairs
from rparity.parity.results import in_model


def namesakes(pairs: Pairs, r: Entry) -> list[Entry]:
    """The port's variables of this name, from the most visible scope that has any."""
    wanted = plain_name(r.key)
    ranked: dict[tuple[bool, ...], list[Entry]] = {}
    for python in pairs.python_all if wanted and not r.is_printed else ():
        if plain_name(python.key) != wanted:
            continue
        respelt = python.key != r.key
        if python.role.kind == "temporary" != r.role.kind:
            alike = likeness.fits(r, python) and (
                len(r.value) > 1 or python.role.index == r.role.index
            )
            if respelt or python.local or r.parent or not alike:
                continue
        if respelt and python.role.kind != "result" and not likeness.fits(r, python):
            continue
        if respelt and any(other.key == python.key for other in pairs.r_top):
            continue  # R has both `N` and `n`.
        holders = [plain_name(x.parent.key) if x.parent else None for x in (r, python)]
        rank = (python.local, holders[0] != holders[1], bool(python.parent), respelt)
        ranked.setdefault(rank, []).append(python)
    return ranked[min(ranked)] if ranked else []


def by_name(pairs: Pairs, entries: list[Entry]) -> None:
    for r in entries:
        named = [python for python in namesakes(pairs, r) if _may_stand_for(r, python)]
        if len(named) > 1:
            guessing.choose(pairs, r, named, named=True)
        elif named and (pairs.agree(r, named[0]) or not _is_of_another(pairs, r, named[0])):
            try:
                pairs.add(r, named[0])
            except Uncomparable:
                if r.role.kind == "result" and not (r.role.minor or r.value.opaque_reason):
                    raise


def _may_stand_for(r: Entry, python: Entry) -> bool:
    if not in_model(r):
        return True
    # Libraries count ranks and iterations each in their own way.
    own = python.parent is None or "object" not in python.parent.value.marks
    return likeness.fits(r, python) and (own or not cells.is_whole(r.value))


def _is_of_another(pairs: Pairs, r: Entry, named: Entry) -> bool:
    """Whether the namesake belongs to another algorithm in the file, beside the ported one."""
    separate = named.role.loop or named.role.draws
    if not (r.role.built and separate) or named.role.draws == r.role.draws:
        return False
    return any(
        (x.role.built, x.role.draws) == (r.role.built, r.role.draws) and x.role.loop
        for x in guessing.candidates(pairs, r)
    )
