"""The wording of hints."""

from collections.abc import Callable

from rparity.comparison import Hint
from rparity.runners.sources import Source


def _short(lack: int) -> str:
    count = "one" if abs(lack) == 1 else f"{abs(lack):,}"
    return f"{'Python' if lack < 0 else 'R'}'s is {count} short"


def _divisor(top: int, bottom: int, power: float) -> str:
    formula = f"{top}/{bottom}" if power == 1 else f"sqrt({top}/{bottom})"
    return f"Python's is R's times {formula}: one divides by n and the other by n - 1."


def _misread(r: tuple[int, ...], python: tuple[int, ...]) -> str:
    shapes = " and ".join(" x ".join(f"{x:,}" for x in shape) for shape in (r, python))
    how = f"as {shapes}. Check the header" if r != python else "in some cells. Check their options"
    return f"The two scripts parse the CSV differently, {how}."


_SENTENCES: dict[str, Callable[..., str]] = {
    "reordered": lambda: "These are the same values in another order.",
    "transposed": lambda: "Python's is the transpose of R's.",
    "no end": lambda lack: f"{_short(lack)}: it agrees as far as it goes, and lacks the end.",
    "no start": lambda lack: f"{_short(lack)}: it lacks the start, and agrees from there on.",
    "narrowed": "Python's values are R's, rounded to {}.".format,
    "unrounded": "R rounds this result, with digits = {}. Round the port's in the same way.".format,
    "shifted": lambda by: (
        f"Python's sequence is R's, shifted {abs(by)} {'later' if by > 0 else 'earlier'}."
    ),
    "offset": lambda by: f"Python's values are R's {'plus' if by > 0 else 'minus'} {abs(by):.12g}.",
    "ratio": "Python's values are R's times {:.12g}.".format,
    "divisor": _divisor,
    "misread": _misread,
    "from one": lambda name: (
        f"Python's is 1 less. If these are positions and no count, add `one_based={[name]!r}`."
    ),
    "noise": lambda: "This is only rounding noise, which a check without `exact=True` accepts.",
    "early draws": (
        "The port makes {1:,} draws before its loop, and R {0:,}. If they are another "
        "algorithm's, start after it with `port_lines=`, or give it its own file."
    ).format,
}


def worded(hint: Hint, port: Source) -> str:
    where = " and ".join(map(port.place, hint.lines[:3])) + " and others" * (len(hint.lines) > 3)
    if hint.kind == "narrow type":
        return f"{hint.name} is {hint.facts[0]}{f' ({where})' * bool(where)}. R uses doubles."
    if hint.kind in ("default", "possible default"):
        from rparity.explain.defaults import defaults

        says = defaults()[hint.facts[0]].says
        if hint.kind == "default":
            return f"{says} In a rerun with {hint.facts[1]} at {where}, {hint.name} agrees."
        return f"Possibly, at {where}: {says}"
    return f"In {hint.name}: " * bool(hint.name) + _SENTENCES[hint.kind](*hint.facts)
