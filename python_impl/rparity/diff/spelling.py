"""Labels, and the ways in which each language spells the same one."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence

import numpy as np

from rparity.diff import cells
from rparity.values import RValue
from rparity.values.model import DIGITS, objects
from rparity.values.proxies.terms import term_key

NA = "\0"  # The label of a missing key. R's text cannot hold this character.
_NUMBER = r"[-+]?(?:(?:\d{1,300}\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[Ii]nf)"
_IS_NUMBER = re.compile(_NUMBER, re.ASCII).fullmatch
_IS_SHARE = re.compile(rf"({_NUMBER}) ?(%?)", re.ASCII).fullmatch
_IS_INTERVAL = re.compile(rf"([(\[])({_NUMBER}), ?({_NUMBER})([)\]])", re.ASCII).fullmatch
_IS_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ T]([\d:.]+)").fullmatch
_SEPARATORS = re.compile(r"(?<!\d)[ ._-]|[ ._-](?!\d)")
_WORDS = {"True": "TRUE", "False": "FALSE", "NaN": NA, "NA's": NA}
_MOST_TERMS = 1000  # Reading a label as a term is slow, and longer lists are no models.


def labels_of(vector: RValue) -> list[str]:
    """Each element as text. NaN is a missing key too."""
    sort, data = cells.family(vector), vector.data
    if sort == "text":
        return [NA if text is None else text for text in data.tolist()]
    if sort == "factor":
        levels = dict(enumerate(labels_of(vector.attributes.get("levels", as_vector([]))), 1))
        return [levels.get(code, NA) for code in data.tolist()]
    if sort == "list":
        return [cells.summary(item) for item in data]
    if sort == "date":
        ticks = np.nan_to_num(cells.numbers(vector).clip(-1e12, 1e12)) * 1e6
        texts = np.datetime_as_string(ticks.round().astype("datetime64[us]")).tolist()
        texts = [text.replace("T", " ").removesuffix(".000000") for text in texts]
        texts = [text.removesuffix(" 00:00:00") for text in texts]
    elif sort == "logical":
        texts = np.where(data, "TRUE", "FALSE").tolist()
    else:
        numbers = cells.numbers(vector) if sort == "duration" else data
        texts = [*map(_number if numbers.dtype.kind == "f" else str, numbers.tolist())]
    for at, digits in enumerate(vector.texts(DIGITS) or ()):
        texts[at] = digits or texts[at]
    for at in np.flatnonzero(vector.missing() | (data != data)).tolist():
        texts[at] = NA
    return list(texts)


def as_vector(labels: Sequence[str]) -> RValue:
    return RValue("character", objects(None if label == NA else label for label in labels))


def is_interval(label: str) -> bool:
    return bool(_IS_INTERVAL(label))


def syntactic(name: str) -> str:
    """A name as `read.csv` leaves it."""
    start = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X"
    return start + re.sub(r"[^\w.]", ".", name)


def _number(number: float) -> str:
    """R writes a key to 15 digits."""
    return str(int(number)) if number.is_integer() else f"{number:.15g}"


def _value(label: str) -> str:
    if _IS_NUMBER(label):
        return str(int(label)) if label.lstrip("+-").isdigit() else _number(float(label))
    if time := _IS_TIME(label):
        return f"{time[1]} {time[2]}".rstrip("0:.").rstrip() if time[2].strip("0:.") else time[1]
    if interval := _IS_INTERVAL(label):
        return f"{interval[1]}{float(interval[2])},{float(interval[3])}{interval[4]}"
    return _WORDS.get(label, label)


def _cut(label: str) -> str:
    """`cut` writes three digits. To include the lowest value, `pd.cut` moves the bound instead."""
    if not (interval := _IS_INTERVAL(label)):
        return label
    opening, low, high, closing = interval.groups()
    closed = opening + closing == "[]"
    return (
        f"{'(' if closed else opening}{float(low) - 0.001 * closed:.3g},{float(high):.3g}{closing}"
    )


def _share(label: str) -> str:
    """`quantile` writes 0.25 as 25%, to seven digits."""
    share = _IS_SHARE(label)
    return f"{float(share[1]) / (100 if share[2] else 1):.6g}" if share else label


def _percentage(label: str) -> str:
    return _share(label) if label.endswith("%") else NA + label


def _margin(label: str) -> str:
    return "Sum" if label in ("All", "Total") else label


def _folded(label: str) -> str:
    return _SEPARATORS.sub("", label).casefold() if label[:1].isalpha() else label


Spellings = tuple[tuple[Callable[[str], str], Callable[[str], str]], ...]
# Each pair rewrites R's label and the port's. They are tried in turn, on what is still unmatched.
OF_LEVELS: Spellings = ((str, str), (_value, _value), (_cut, _cut))
OF_DATA: Spellings = (*OF_LEVELS, (_percentage, _share), (str, syntactic), (_margin, _margin))
OF_TERMS: Spellings = (*OF_DATA, (term_key, term_key))
OF_NAMES: Spellings = (
    *OF_DATA,
    (_folded, _folded),
    (_folded, lambda label: _folded(syntactic(label))),
    (term_key, term_key),
)


def places(r: Sequence[str], port: Sequence[str], spellings: Spellings) -> list[int]:
    """For each of R's labels, its place among the port's, or -1. Repeats pair up in order."""
    index = dict(zip(port, range(len(port)), strict=True))
    found = [index.pop(label, -1) for label in r] if len(index) == len(port) else [-1] * len(r)
    if -1 not in found:
        return found
    free = dict.fromkeys(sorted(set(range(len(port))) - set(found)))
    for spell_r, spell_port in spellings:
        unmatched = [at for at, place in enumerate(found) if place < 0]
        if not (unmatched and free) or (spell_r is term_key and len(free) > _MOST_TERMS):
            break
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for place in free:
            waiting[spell_port(port[place])].append(place)
        for at in unmatched:
            queue = waiting.get(spell_r(r[at]))
            # Labels that only became alike in the rewriting identify nothing.
            if queue and port[queue[0]] == port[queue[-1]]:
                found[at] = queue.popleft()
                del free[found[at]]
    if len(free) == 1 == found.count(-1) and _is_top_interval(r, found.index(-1), port[min(free)]):
        found[found.index(-1)] = min(free)
    return found


def _is_top_interval(r: Sequence[str], at: int, port: str) -> bool:
    """`cut(x, n)` widens the range by a thousandth at both ends, and `pd.cut` at the lower one."""
    bounds = [_IS_INTERVAL(label) for label in (port, r[at], *r)] if is_interval(port) else [None]
    if not all(bounds):
        return False
    (low, high), (r_low, r_high), *every = [(float(x[2]), float(x[3])) for x in bounds if x]
    widened = high + (high - min(every)[0]) / 1000
    is_top = r_high == max(every)[1]
    return is_top and f"{low:.3g} {widened:.3g}" == f"{r_low:.3g} {r_high:.3g}"
