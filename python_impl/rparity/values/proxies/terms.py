"""The names of a model's terms, as R, patsy, formulaic and `get_dummies` spell them."""

import re
from functools import lru_cache

_INTERCEPTS = {"(Intercept)", "Intercept", "intercept", "const"}
_INSIDE = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*"  # Text with balanced brackets.
_NAME = r"[^\W\d][\w.]*"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\s+", ""),
        (r"\b(?:np|numpy|math)\.(?=\w+\()", ""),
        (rf"{_NAME}\$(?=\w)", ""),  # lm(d$y ~ d$x)
        (r"""\b\w+\[['"](\w+)['"]\]""", r"\1"),
        (r"\[(?:T\.)?(-?\d+)\.0\]$", r"[\1]"),  # pandas may hold whole levels as floats.
        (r"(_\d+)\.0$", r"\1"),
        (r"^([^\[]+|.*\))\[(?:T\.)?(.*)\]$", r"\1\2"),
        *[(rf"^(?:C|factor|as\.factor|relevel)\(((?:[^(),]|\({_INSIDE}\))+){_INSIDE}\)", r"\1")]
        * 2,
        (r"\*\*", "^"),
        (rf"^I\(({_INSIDE})\)", r"\1"),
        (r"^(?:power|pow)\((.+),(\d+)\)$", r"\1^\2"),
        (r"^square\((.+)\)$", r"\1^2"),
        (r"^poly\((.+?),(?:degree=)?\d+,raw=(?:TRUE|True|T)\)(\d+)$", r"\1^\2"),
        (r"\^1$", ""),
        (r"(?<=.)(?:TRUE|True)$", ""),
        (r"(?<=.)False$", "FALSE"),
        (r"[_&$%()]|(?<!\d)\.|\.(?!\d)|(?<=[a-zA-Z])-(?=[a-zA-Z])", ""),  # `read.csv` writes dots.
    )
]
_QUOTED = re.compile(r"""\bQ\((['"])(.*?)\1\)|(`)(.*?)`""")
_FACTOR = re.compile(rf"(?:\({_INSIDE}\)|\[[^\]]*\]|[^:])+")


@lru_cache(4096)
def term_key(term: str) -> str:
    """One spelling for all of a term's. Keys that collide within one model identify nothing."""
    if term in _INTERCEPTS:
        return "(Intercept)"
    unquoted = _QUOTED.sub(lambda found: re.sub(r"\W", ".", found[2] or found[4] or ""), term)
    factors = [_factor_key(factor) for factor in _FACTOR.findall(unquoted)]
    # "10:30" is no interaction.
    if not all(factor[:1].isalpha() for factor in factors):
        return term
    return ":".join(sorted(factors)) or term


def is_computed(term: str) -> bool:
    """As `log(x)` or `x:z` is. The level of a factor, as in `factor(g)b`, is a name."""
    return bool(re.fullmatch(rf"{_NAME}\({_INSIDE}\)|{_NAME}(?::{_NAME})+", term))


def _factor_key(factor: str) -> str:
    for pattern, replacement in _REWRITES:
        factor = pattern.sub(replacement, factor)
    return factor
