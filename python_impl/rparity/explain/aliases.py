"""Temporaries that the two scripts name differently, but make from the same variables."""

from collections import defaultdict

from rparity.explain.tracing import Traced
from rparity.ledger.entry import Origin

_CURVED = {"sqrt", "log", "log2", "log10", "log1p", "exp", "pow", "^"}
_ARITHMETIC = {"+", "-", "*", "/"}
_TABLE = "(a table)"

Recipe = tuple[frozenset[str], bool]


def add_aliases(r: Traced, python: Traced) -> None:
    """Give each such temporary of the port the reference's name."""
    guessed = []
    while True:
        ours, theirs = _names(r), _names(python)
        shared = ours.keys() & theirs.keys()
        recipes = _recipes(r, ours, shared), _recipes(python, theirs, shared)
        new = [
            (names[0], recipes[1][recipe][0])
            for recipe, names in recipes[0].items()
            if len(names) == len(recipes[1].get(recipe, ())) == 1
        ]
        # What is stored into shared variables, as it is, is shared too.
        for key in shared:
            left, right = (_stored(x, names[key]) for x, names in ((r, ours), (python, theirs)))
            if (
                len(left) == len(right) == 1
                and not {r.alias(left[0]), python.alias(right[0])} & shared
            ):
                new.append((left[0], right[0]))
        if not new:
            break
        python.aliases[new[0][1]] = r.alias(new[0][0])
        guessed.append(new[0])
    # A guess holds only if what is computed from it can confirm a difference.
    for name, partner in guessed:
        users = {
            r.alias(x.name) for x in r.body if name in x.reads and x.calls & _ARITHMETIC and x.name
        }
        if users and not users & shared:
            del python.aliases[partner]


def _names(side: Traced) -> dict[str, str]:
    """What the main loop assigns, by shared name."""
    return {side.alias(x.name): x.name for x in side.body if x.name in side.names - side.counters}


def _stored(side: Traced, name: str) -> list[str]:
    stored = {x for site in side.body if site.name == name for x in site.facts.copies}
    counters = {site.name for site in side.body if site.kind == "loop"}
    return sorted(stored & {*_names(side).values()} - counters)


def _recipes(side: Traced, names: dict[str, str], shared: set[str]) -> dict[Recipe, list[str]]:
    positions = {x.name for x in side.body if x.kind == "loop" or side.role(x).index}
    clocks = {x.name for x in side.body if x.reads == {x.name}}
    varying = {*names.values()} - positions - clocks
    tables = side.named(Origin.INPUT)
    found: dict[Recipe, list[str]] = defaultdict(list)
    for name in sorted(varying):
        sites = [site for site in side.body if site.name == name]
        reads = {x for site in sites for x in site.reads} - {name}
        parts = {side.alias(x) for x in reads & varying}
        if side.alias(name) not in shared and parts <= shared:
            parts |= {_TABLE} if reads & tables and not parts else set()
            curved = any(site.calls & _CURVED for site in sites)
            found[frozenset(parts), curved] += [name] * bool(parts)
    return found
