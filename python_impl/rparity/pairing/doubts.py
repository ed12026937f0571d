"""Equal values can still be the wrong ones: swapped, or outranked by what the port shows."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

from rparity.ledger.entry import Entry, Origin
from rparity.pairing import likeness
from rparity.pairing.likeness import affinity, plain
from rparity.pairing.pairs import Pairs
from rparity.verdict import Pair

_SHORT = 4
_RARE = 4


def check_order(pairs: Pairs) -> None:
    groups = defaultdict(list)
    for r, pair in pairs.made.items():
        if (
            r not in pairs.told
            and r not in pairs.repeats
            and pair.verdict != "differs"
            and pairs.is_result(r)
            and r.kind != "written"
        ):
            groups[likeness.sort_of(r)].append(pair)
    for group in groups.values():
        for first, second in _mislabelled(group):
            _swap(pairs, first, second)
        runs = defaultdict(list)
        for pair in sorted(group, key=lambda x: x.result.order):
            if pairs.made[pair.result] is pair:
                runs[pair.result.is_shown, pair.partner.is_shown].append(pair)
        for (r_shows, port_shows), run in runs.items():
            for first, second in _out_of_order(_unnamed(run)):
                if r_shows and port_shows:
                    _swap(pairs, first, second)
                    break
                pairs.doubt(first.result, [first.partner, second.partner])
                pairs.doubt(second.result, [second.partner, first.partner])


def _swap(pairs: Pairs, first: Pair, second: Pair) -> None:
    pairs.add(first.result, second.partner)
    pairs.add(second.result, first.partner)


def _mislabelled(group: list[Pair]) -> Iterator[tuple[Pair, Pair]]:
    """Two pairs in each of which the port's label is the other's."""
    by_word = defaultdict(list)
    for pair in group:
        for word in likeness.words(pair.partner):
            by_word[word].append(pair)
    for first in group:
        own = affinity(first.result, first.partner)
        rare = (by_word[x] for x in likeness.words(first.result) if len(by_word[x]) <= _RARE)
        for second in (x for found in rare for x in found):
            crossed = affinity(second.result, first.partner) > affinity(
                second.result, second.partner
            )
            if crossed and affinity(first.result, second.partner) > own:
                yield first, second


def _unnamed(run: list[Pair]) -> list[Pair]:
    """Without the pairs that a name of their own vouches for, wherever they stand."""
    names = [
        {plain(x.partner.label), plain(x.partner.key)}
        & {plain(x.result.label), plain(x.result.key)} - {""}
        for x in run
    ]
    counts = Counter(name for own in names for name in own)
    return [
        pair
        for pair, own in zip(run, names, strict=True)
        if pair.result.role.sorted
        and pair.result.is_element
        or not (any(counts[x] == 1 for x in own) or _is_keyed(pair.partner))
    ]


def _is_keyed(port: Entry) -> bool:
    """A field, a column, or an element with a name of its own."""
    return any(
        x.parent and len(x.parent.times) < 2 and (x.key or x.label) and x.parent.phrase is not x
        for x in port.lineage()
    )


def _out_of_order(run: list[Pair]) -> Iterator[tuple[Pair, Pair]]:
    if all(x.partner.order <= y.partner.order for x, y in pairwise(run)):
        return
    for first, second in combinations(run, 2):
        if first.partner.order > second.partner.order:
            straight = affinity(first.result, first.partner) + affinity(
                second.result, second.partner
            )
            crossed = affinity(first.result, second.partner) + affinity(
                second.result, first.partner
            )
            if straight <= crossed or (
                first.result.role.sorted and first.result.parent is second.result.parent is not None
            ):
                yield first, second


def check_rivals(pairs: Pairs) -> None:
    _check_leftovers(pairs)
    loose = [x for entry in pairs.port.shown for x in _unmatched(pairs, entry)]
    ends = [
        x
        for x in pairs.held.top
        if x.scope == "final"
        and pairs.is_free(x)
        and x.role.origin == Origin.COMPUTED
        and not x.role.temporary
    ]
    anchors = sorted(x.order for x in pairs.used if x.is_shown and x.kind != "fixed")
    for r, pair in [*pairs.made.items()] if loose or ends else ():
        if r in pairs.told or pair.verdict == "differs" or not pairs.is_result(r):
            continue
        port = pair.partner
        if (
            port.is_shown
            and r not in pairs.repeats
            and not (port.is_element and len(port.root.times) < 2 and not r.is_element)
        ):
            rivals = [] if likeness.is_telling(r) else _beside(pair, loose, anchors)
        else:
            rivals = [x for x in loose if _outranks(pairs, pair, x)] or [
                x for x in ends if _replaces(pairs, pair, x)
            ]
        if rivals:
            pairs.doubt(r, [*rivals, port])


def _check_leftovers(pairs: Pairs) -> None:
    """A vector that was met element by element is not met by a longer one."""
    for r, pair in [*pairs.made.items()]:
        ours, theirs = r.parent, pair.partner.parent
        if (
            not (r.is_element and pair.partner.is_element and ours and theirs)
            or theirs.family
            or r not in pairs.made
        ):
            continue
        if len(theirs.parts) > len(ours.parts) and not all(map(pairs.is_used, theirs.parts)):
            for part in ours.parts:
                pairs.made.pop(part, None)
            pairs.wanted = [x for x in pairs.wanted if x.parent is not ours]
            pairs.add(ours, theirs)


def _unmatched(pairs: Pairs, port: Entry) -> Iterator[Entry]:
    """What the port shows and nothing of R's accounts for. A model shows more than was asked."""
    if (
        pairs.is_used(port)
        or port.role.origin == Origin.INPUT
        and len(port.value) > 1
        or port.role.outer in ("head", "tail")
        and port in pairs.begun
    ):
        return
    if port.kind == "fixed" and port.role.origin != Origin.COMPUTED:
        return
    if port not in pairs.begun:
        yield port
    if port.is_model or port in pairs.begun or len(port.value) <= _SHORT:
        for part in port.parts:
            yield from _unmatched(pairs, part)


def _beside(pair: Pair, loose: list[Entry], anchors: list[tuple[int, ...]]) -> list[Entry]:
    """For a value as common as 3: another that stands in its place just as well."""
    r, port = pair.result, pair.partner
    if affinity(r, port) or r.kind == "fixed":
        return []
    at = bisect_left(anchors, port.order)
    low, high = (
        anchors[at - 1] if at else (),
        anchors[at + 1] if at + 1 < len(anchors) else (2**62,),
    )
    return [
        x
        for x in loose
        if low < x.order < high and not x.parent and _is_alike(r, x) and not x.label
    ]


def _is_alike(r: Entry, port: Entry) -> bool:
    return likeness.sort_of(r) == likeness.sort_of(port) and likeness.is_whole(
        r
    ) == likeness.is_whole(port)


def _outranks(pairs: Pairs, pair: Pair, rival: Entry) -> bool:
    """Whether the port shows something else where R's value was found only among what it holds."""
    r, port = pair.result, pair.partner
    if rival.family or r.family and port.family:
        if rival.family or not likeness.fits(r, rival):
            return likeness.fits(r, rival) and bool(r.family) and not rival.root in pairs.begun
        return not any(pairs.agree(x, rival) for x in pairs.in_r.like(rival, 0, 0, False))
    if not r.is_shown:
        return not _is_named(pair) and _is_version_of(r, rival) and not port.role.end
    is_made_of_it = len(r.value) > 1 and port.root.key in rival.role.reads and not rival.parent
    return is_made_of_it or likeness.fits(r, rival)


def _replaces(pairs: Pairs, pair: Pair, end: Entry) -> bool:
    """Whether the port goes on from the value that was found, and ends in another like it."""
    r, port = pair.result, pair.partner
    if (
        port.is_shown
        or port.family
        or (port.scope == "final" and (port.root.role.end or _is_named(pair)))
    ):
        return False
    if end.role.draws != r.role.draws or pairs.agree(r, end) or not end.role.end:
        return False
    if port.scope == "earlier" and end.key == port.root.key:
        return likeness.fits(r, end)
    made_of_it = port.scope == "local" or port.root.key in pairs.sources(end)
    return made_of_it and _is_version_of(r, end)


def _is_named(pair: Pair) -> bool:
    return bool(pair.result.key) and plain(pair.result.key) == plain(pair.partner.key)


def _is_version_of(r: Entry, port: Entry) -> bool:
    alike = likeness.fits(r, port) and likeness.is_whole(r) == likeness.is_whole(port)
    return alike and (
        likeness.is_near(r, port)
        or bool(affinity(r, port))
        or (len(r.value) > 7 and r.role.index and port.role.end)
    )
