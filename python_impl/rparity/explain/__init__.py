"""Why two results differ: the faulty line, and hints. Nothing here changes a verdict."""

from rparity.checking.sides import Sides
from rparity.comparison import Comparison


def explained(comparison: Comparison, sides: Sides | None) -> Comparison:
    """With hints and, given the sides to run again, with the line at which they part."""
    pair = comparison.differing
    if pair is None:
        return comparison
    from rparity.explain.causes import with_cause
    from rparity.explain.hints import with_hints

    return with_cause(comparison, pair, sides) if sides else with_hints(comparison, pair)
