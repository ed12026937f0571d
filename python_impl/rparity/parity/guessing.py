"""Pairs that no name decides. Role and name come before value: to pick whatever happens to be
equal could hide a wrong result."""

from rparity.diff import cells, layout
from rparity.parity import likeness
from rparity.parity.entries import Entry
from rparity.parity.pairs import Pairs
from rparity.parity.results import in_model, is_sink


def guess(pairs: Pairs) -> None:
    for r in pairs.unpaired:
        if r.value.opaque_reason or (in_model(r) and cells.is_whole(r.value)):
            continue
        if found := candidates(pairs, r):
            choose(pairs, r, found)


def candidates(pairs: Pairs, r: Entry) -> list[Entry]:
    taken = {member for pair in pairs.paired.values() for member in pair.python.family()}
    taken |= {entry.origin for entry in taken if entry.origin}
    return [
        python
        for python in pairs.python_all
        if python not in taken
        and not python.handed_on
        and not (python.origin in taken and python.key != r.key)
        and (python.role.kind == "result" or _is_forgotten(r, python))
        and likeness.fits(r, python)
    ]


def _is_forgotten(r: Entry, python: Entry) -> bool:
    """A total that was set to 0 and never added to looks like a constant."""
    zero = python.value.is_number and not python.value.data.any()
    return bool(r.role.built) and python.role.kind == "constant" and zero and not python.local


def choose(pairs: Pairs, r: Entry, among: list[Entry], *, named: bool = False) -> None:
    """Pair `r` with one of these, or ask, or leave it out. `named` says that all have its name."""
    if named:
        among = [x for x in among if len(x.value) == len(r.value)] or among
    scores = {python: _score(pairs, r, python) for python in among}
    ranked = sorted(among, key=lambda x: (-scores[x], -likeness.closeness(r, x)))
    equal = next((python for python in ranked if pairs.agree(r, python)), None)
    others = [other for other in pairs.unpaired if other is not r]
    rivals = [
        python
        for python in ranked
        if not pairs.agree(r, python)
        and (named or is_plausible(pairs, r, python))
        and not any(likeness.fits(x, python) and pairs.agree(x, python) for x in others)
    ]
    if equal is None:
        if named or (rivals and _is_likely(pairs, r, rivals[0], alone=len(among) == 1)):
            pairs.add(r, (rivals or ranked)[0], guessed=True)
        elif rivals and not pairs.differ:
            pairs.ask(r, rivals)
        return
    better = [x for x in rivals if scores[x] >= scores[equal] and not x.is_printed]
    telling = likeness.is_telling(r.value)
    if named and equal.handed_on:
        # Of several calls, the one whose result the script keeps is the port.
        better = [x for x in better if x.handed_on]
    elif telling and not named:
        # A value that chance could not give yields only to a rival that is ahead on all counts.
        floor = likeness.role_score(r, equal)
        better = [
            x for x in better if scores[x] > scores[equal] and likeness.role_score(r, x) >= floor
        ]
    if better and not pairs.differ:
        pairs.ask(r, [better[0], equal])
    if not better and (named or telling or r in pairs.mains or r.role.built or _is_final(pairs, r)):
        pairs.add(r, equal, guessed=True)


def _score(pairs: Pairs, r: Entry, python: Entry) -> int:
    def home(entry: Entry) -> object:
        """Results of one algorithm are filled by one loop, or held by one object."""
        while entry.origin:
            entry = entry.origin
        return entry.role.loop, entry.parent, entry.name.rpartition(").")[0]

    together = any(home(x.python) == home(python) for x in pairs.made if x.r in pairs.mains)
    return likeness.role_score(r, python) + 2 * likeness.share_a_word(r, python) + 2 * together


def _is_final(pairs: Pairs, r: Entry) -> bool:
    return r.role.shown or (is_sink(r, pairs.results) and not r.role.minor)


def is_plausible(pairs: Pairs, r: Entry, python: Entry) -> bool:
    """Whether an unequal variable may be a faulty version of this result."""
    if r.role.index and len(r.value) > 1:
        another = r.role.draws != python.role.draws and len({x.role.draws for x in pairs.mains}) > 1
        return likeness.could_be_positions(r, python) and not another
    if likeness.is_other_measure(r, python):
        return False
    near = likeness.is_near(r, python)
    if in_model(r):
        return near and not (python.parent and layout.is_frame(python.parent.value))
    if python.parent and python.role.copies and not (python.role.calls or python.origin):
        return near or likeness.share_a_word(r, python)  # A setting, as in `self.arms = arms`.
    if r in pairs.mains or (r.role.built and not r.role.minor):
        return True
    if near and len(r.value) > 2 and likeness.is_telling(r.value):
        return True  # Probabilities can be wrong where the classes made from them agree.
    if near or likeness.share_a_word(r, python):
        return r.role.shown or is_sink(r, pairs.results)
    summed = python.role.built == "accumulated"
    ends = (python.role.unread or python.role.shown) and not python.role.built
    alike = cells.is_whole(r.value) == cells.is_whole(python.value)
    return _is_final(pairs, r) and (summed or (ends and alike))


def _is_likely(pairs: Pairs, r: Entry, python: Entry, *, alone: bool) -> bool:
    """Whether to call it that, rather than ask."""
    near, worded = likeness.is_near(r, python), likeness.share_a_word(r, python)
    same_role = r.role.built == python.role.built
    if r in pairs.mains:
        return near or worded or r.role.index or (same_role and python.role.unread and alone)
    if _is_final(pairs, r) and len(r.value) == 1:
        return near or (worded and alone) or bool(same_role and r.role.built)
    return same_role and ((worded and near) or ((worded or near) and bool(r.role.built)))
