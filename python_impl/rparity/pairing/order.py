"""Equal values can still be swapped. They keep their order, unless their names say otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

from rparity.pairing import likeness
from rparity.pairing.likeness import affinity
from rparity.pairing.pairs import Pairs
from rparity.verdict import Pair

_RARE = 4


def check_order(pairs: Pairs) -> None:
    groups = defaultdict(list)
    for pair in pairs.agreeing():
        if pair.result not in pairs.repeats and pair.result.kind != "written":
            groups[likeness.sort_of(pair.result)].append(pair)
    for group in groups.values():
        for first, second in _mislabelled(group):
            _swap(pairs, first, second)
        runs = defaultdict(list)
        for pair in sorted(group, key=lambda x: x.result.order):
            if pairs.made[pair.result] is pair:
                runs[pair.result.is_shown, pair.partner.is_shown].append(pair)
        for (r_shows, port_shows), run in runs.items():
            _check_run(pairs, _unnamed(run), both_show=r_shows and port_shows)


def _check_run(pairs: Pairs, run: list[Pair], *, both_show: bool) -> None:
    for first, second in _out_of_order(pairs, run):
        if both_show:
            return _swap(pairs, first, second)
        if not (_is_step(pairs, first) and _is_step(pairs, second)):
            pairs.doubt(first.result, [second.partner])
            pairs.doubt(second.result, [first.partner])
    return None


def _swap(pairs: Pairs, first: Pair, second: Pair) -> None:
    pairs.add(first.result, second.partner)
    pairs.add(second.result, first.partner)


def _is_step(pairs: Pairs, pair: Pair) -> bool:
    """Whether the port rightly makes another result from it, and so takes it for what it is."""
    step = pair.partner.root
    if step.role.end or step.is_shown:
        return False
    later = pairs.made_from(step.key)
    return any(x.partner.root is not step and not likeness.is_whole(x.result) for x in later)


def _mislabelled(group: list[Pair]) -> Iterator[tuple[Pair, Pair]]:
    """Two pairs in each of which the port's label is the other's."""
    by_word = defaultdict(list)
    for pair in group:
        for word in likeness.words(pair.partner):
            by_word[word].append(pair)
    for first in group:
        rare = (by_word[x] for x in likeness.words(first.result) if len(by_word[x]) <= _RARE)
        for second in (x for found in rare for x in found):
            if _prefers(first, second) and _prefers(second, first):
                yield first, second


def _prefers(pair: Pair, other: Pair) -> bool:
    return affinity(pair.result, other.partner) > affinity(pair.result, pair.partner)


def _unnamed(run: list[Pair]) -> list[Pair]:
    """Without the pairs that a name of their own vouches for, wherever they stand."""
    shared = [likeness.names(x.result) & likeness.names(x.partner) for x in run]
    counts = Counter(name for names in shared for name in names)
    return [
        pair
        for pair, names in zip(run, shared, strict=True)
        if _is_ranked(pair) or not (any(counts[x] == 1 for x in names) or _is_keyed(pair))
    ]


def _is_ranked(pair: Pair) -> bool:
    return pair.result.role.sorted and pair.result.is_element


def _is_keyed(pair: Pair) -> bool:
    """A model's field, or an element that the data or a library has named."""
    r, port = pair.result, pair.partner
    if any(x.family for x in (*r.lineage(), *port.lineage())):
        return True
    is_named = port.is_cell and bool(port.label or (port.key and port.parent and port.parent.axis))
    return is_named and r.parent is None


def _out_of_order(pairs: Pairs, run: list[Pair]) -> Iterator[tuple[Pair, Pair]]:
    if all(x.partner.order <= y.partner.order for x, y in pairwise(run)):
        return
    for first, second in combinations(run, 2):
        is_undoubted = first.result in pairs.made or second.result in pairs.made
        if is_undoubted and first.partner.order > second.partner.order:
            straight = affinity(first.result, first.partner) + affinity(
                second.result, second.partner
            )
            crossed = affinity(first.result, second.partner) + affinity(
                second.result, first.partner
            )
            if straight <= crossed or (
                _is_ranked(first) and first.result.parent is second.result.parent
            ):
                yield first, second
