"""A short cut for two bare scalars that are plainly equal, or plainly not. Most pairs are."""

import math

from rparity.diff import cells
from rparity.diff.model import Difference, Match, Rules
from rparity.diff.vectors import NEAR_MISS
from rparity.values import RValue
from rparity.values.model import NA_INTEGER, Leeway

_NUMBERS = ("integer", "double")
_MISSING = (None, NA_INTEGER)


def settle(r: RValue, port: RValue, rules: Rules) -> Match | None:
    """None where it takes the full comparison to tell."""
    if r.attributes or port.attributes or rules.offset or len(r) != 1 or len(port) != 1:
        return None
    if "list" in (r.kind, port.kind):
        return None
    left, right, gap = r.data.item(), port.data.item(), math.inf
    if left in _MISSING or right in _MISSING:
        return None
    if r.kind in _NUMBERS and port.kind in _NUMBERS:
        if not (abs(left) < 2**53 and abs(right) < 2**53):
            return None
        if left != right and abs(right - left) <= _reach(left, right, rules, r.leeway, port.leeway):
            return None
        gap = abs((right - left) / left) if left else gap
        left, right = cells.whole_if_so(left), cells.whole_if_so(right)
    elif r.kind == port.kind == "logical":
        left, right = bool(left), bool(right)
    elif not r.kind == port.kind == "character":
        return None
    if left == right:
        return Match("same", None, 1, 0.0, 0, (), rules.relative)
    difference = Difference("value", "", 1, left, right, (r, port), 1)
    return Match("differs", difference, 1, gap, 0, (), rules.relative)


def same(r: RValue, port: RValue, rules: Rules) -> int:
    """How many scalars they hold, if they are plainly one scalar or one record of them. Else 0."""
    pairs = [(r, port)]
    if r.kind == port.kind == "list" and r.attributes.keys() == port.attributes.keys() == {"names"}:
        is_text = not port.attributes["names"].attributes
        if is_text and r.texts("names") == port.texts("names"):
            pairs = [*zip(r.data, port.data, strict=True)]
    found = (settle(x, y, rules) for x, y in pairs)
    return len(pairs) * all(x and x.verdict == "same" for x in found)


def _reach(r: float, port: float, rules: Rules, *leeways: Leeway | None) -> float:
    """No allowance covers a larger error than this."""
    size = max(abs(r), abs(port))
    reach = (NEAR_MISS + rules.relative) * size + rules.absolute
    for leeway in leeways:
        if leeway is not None:
            reach += (leeway.relative + 2 * bool(leeway.up_to)) * size + leeway.absolute
            if leeway.decimals is not None:
                reach += 10.0 ** min(-leeway.decimals, 300)
            if leeway.significant is not None:
                reach += 10.0 ** (1 - max(leeway.significant, 1)) * size
    return reach
