"""Which of the port's columns, or levels of its index, stands for each of R's columns."""

import re

from rparity.diff import keys, spelling
from rparity.diff.keys import Keys
from rparity.diff.model import Note
from rparity.diff.tables import Table
from rparity.diff.walk import Walk

_IS_UNNAMED = re.compile(r"|Group\.\d+|Var\d+").fullmatch  # What R calls a key that has no name.


def partners(walk: Walk, r: Table, port: Table, path: str) -> tuple[dict[int, int], dict[int, int]]:
    """From R's columns to the port's columns, and from the others to the levels of its index."""
    strict = not walk.rules.across or (r.header and r.header.are_data)
    if strict or not (r.header and port.header):
        order, named = keys.line_up(walk, r.header, port.header, path), {}
        if r.header and port.header:
            return dict(enumerate(order or range(len(r.columns)))), {}
    else:
        named = _by_name(walk, r.names, port.header)
    taken = set(named.values())
    spare = [at for at in range(len(port.columns)) if at not in taken]
    unmatched = [at for at in range(len(r.columns)) if at not in named]
    indexed = _in_index(walk, r, port, unmatched, len(spare)) if walk.rules.across else {}
    unmatched = [at for at in unmatched if at not in indexed]

    both_named = bool(r.header and port.header)
    may_vary = walk.rules.wider and both_named and not (port.header and port.header.are_data)
    renamed = both_named and not all(_IS_UNNAMED(r.names[at]) for at in unmatched)
    if len(unmatched) > len(spare) or (not may_vary and (renamed or len(unmatched) < len(spare))):
        held = [at for at in range(len(r.columns)) if at not in indexed]
        found = [named.get(at, -1) for at in held]
        if both_named:
            keys.wrong_keys(walk, [r.names[at] for at in held], port.names, found, path)
        walk.wrong_length(path, len(held), len(port.columns))
    if renamed:
        walk.note(Note.RENAMED_COLUMN)
    if len(unmatched) < len(spare):
        walk.note(Note.WIDER)
    return dict(sorted([*named.items(), *zip(unmatched, spare, strict=False)])), indexed


def _by_name(walk: Walk, names: list[str], header: Keys) -> dict[int, int]:
    if names == header.labels:
        return {at: at for at in range(len(names))}
    found: dict[int, int] = {}
    for aliases in _aliases(header):
        taken = set(found.values())
        wanted = [at for at in range(len(names)) if at not in found]
        free = [at for at in range(len(aliases)) if at not in taken]
        places = spelling.places(
            [names[at] for at in wanted], [aliases[at] for at in free], spelling.OF_NAMES
        )
        found |= {at: free[place] for at, place in zip(wanted, places, strict=True) if place >= 0}
    if any(names[at] != header.labels[place] for at, place in found.items()):
        walk.note(Note.SPELLING)
    return found


def _aliases(header: Keys) -> list[list[str]]:
    """`agg` calls a column ("mpg", "mean"). R's script may say mpg_mean, mean_mpg, mean or mpg."""
    if len(header.levels) == 1:
        return [header.labels]
    parts = [[part for part in key if part] or [""] for key in zip(*header.by_level, strict=True)]
    cuts = (slice(None), slice(None, None, -1), slice(-1, None), slice(1))
    return [["_".join(key[cut]) for key in parts] for cut in cuts]


def _in_index(
    walk: Walk, r: Table, port: Table, unmatched: list[int], spare: int
) -> dict[int, int]:
    """A level stands for its namesake, or else for R's first column that has no other partner."""
    index = port.rows
    if index is None or not unmatched or (index.leftover and port.header):
        return {}
    places = spelling.places([r.names[at] for at in unmatched], index.names, spelling.OF_NAMES)
    pairs = zip(unmatched, places, strict=True)
    found = {at: level for at, level in pairs if level >= 0 and index.names[level]}
    for level, name in enumerate(index.names):
        waiting = [at for at in unmatched if at not in found]
        if level in found.values() or not waiting:
            continue
        at, renamed = waiting[0], bool(name) and not _IS_UNNAMED(r.names[waiting[0]])
        if renamed and not walk.rules.wider:
            continue
        if len(waiting) > spare or _holds_keys(r, at, index, level):
            found[at] = level
            if renamed:
                walk.note(Note.RENAMED_COLUMN)
    return found


def _holds_keys(r: Table, column: int, index: Keys, level: int) -> bool:
    alike = set(spelling.labels_of(r.columns[column])) == set(index.by_level[level])
    return alike and not index.leftover and r.header is not None
