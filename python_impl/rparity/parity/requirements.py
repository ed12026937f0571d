"""When all pairs agree: whether that is enough to say "same"."""

from rparity.diff.matching import is_copy
from rparity.errors import RparityError
from rparity.parity import guessing, likeness
from rparity.parity.pairs import Pairs
from rparity.parity.results import in_model
from rparity.parity.selection import counts_from_zero

# Two versions of one algorithm make at least this share of their choices alike.
_KINDRED = 0.3


def require_all(pairs: Pairs) -> None:
    _require_mains(pairs)
    require_evidence(pairs)
    _require_what_functions_give(pairs)
    _require_one_numbering(pairs)
    _require_one_version(pairs)


def _require_mains(pairs: Pairs) -> None:
    fitted = {entry.parent for entry in pairs.paired if in_model(entry)}
    # One loop's choices may be kept several times over: for a plot, or from another call.
    loops = {r.role.loop for r in pairs.paired if r in pairs.mains and r.role.index} - {0}
    for r in pairs.unpaired:
        again = r.role.index and r.role.loop in loops and (r.origin or r.local)
        if r in pairs.mains and r.parent not in fitted and not again:
            pairs.ask(r, [])
    # Random choices agree whatever a port does with the table.
    tables = {x.key for x in pairs.r_top if x.role.kind == "input" and len(x.value.shape) == 2}
    from_data = [x for x in pairs.results if not tables.isdisjoint(x.role.sources)]
    if pairs.paired.keys().isdisjoint(from_data):
        for r in pairs.unpaired[::-1]:
            if r in from_data and not r.role.minor:
                pairs.ask(r, [])


def require_evidence(pairs: Pairs) -> None:
    if any(r.role.kind == "result" for r in pairs.paired):
        return
    if pairs.mains:
        pairs.ask(pairs.mains[0], [])
    raise RparityError(
        f"There is nothing to compare: {pairs.scripts[0]} has no results, only inputs and "
        "constants. Assign its result to a variable, or name one with --var."
    )


def _require_what_functions_give(pairs: Pairs) -> None:
    """A function's own variable may be right, and what the script makes of it wrong."""
    for r, local, _, _ in pairs.made:
        for given in guessing.candidates(pairs, r) if local.local and not local.handed_on else ():
            derived = not (given.local or given.is_printed) and local.key in given.role.sources
            others = (x for x in pairs.python_top if x.key == local.key and x is not local)
            derived &= not any(x.local and is_copy(x.value, given.value) for x in others)
            if derived and not pairs.agree(r, given) and guessing.is_plausible(pairs, r, given):
                near = likeness.is_near(r, given)
                if r in pairs.mains or near or likeness.share_a_word(r, given):
                    pairs.ask(r, [given, local])


def _require_one_numbering(pairs: Pairs) -> None:
    """R's `which.max` and Python's `argmax` give one number only for different elements."""
    for r, python, match, _ in pairs.made if pairs.across else ():
        plain = {"-", "+"}.isdisjoint(r.role.calls) and counts_from_zero(python)
        if plain and not match.offset and any(call.startswith("which") for call in r.role.calls):
            raise RparityError(
                f"{r.name} equals {python.name}, but one seems to count from 1 and the other from "
                f"0. Add --one-based {r.name} if so, or else choose the variables with --var."
            )


def _require_one_version(pairs: Pairs) -> None:
    """A file may hold a right version under R's names, and the user's own wrong one beside it."""
    for r, partner, _, _ in pairs.made:
        is_choices = r in pairs.mains and r.role.built == "collected" and r.role.index
        for other in guessing.candidates(pairs, r) if is_choices else ():
            alike = (other.role.built, other.role.draws) == (r.role.built, r.role.draws)
            if not alike or len(other.value) != len(r.value) or pairs.agree(r, other):
                continue
            # One loop that is tried with several settings is one version.
            if other.role.line != partner.role.line and likeness.closeness(r, other) > _KINDRED:
                pairs.ask(r, [partner, other])
            if not pairs.cautions and guessing.is_plausible(pairs, r, other):
                pairs.cautions.append(
                    f"{other.name} in {pairs.scripts[1]} is another sequence like {r.name}, and "
                    "differs. If that is the port, say so with --var."
                )
