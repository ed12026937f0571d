"""From two finished runs to a comparison."""

from typing import NamedTuple

from rparity.errors import ScriptError, WorkerError
from rparity.parity.compare import compare_runs
from rparity.parity.model import Comparison
from rparity.parity.pairs import Pairs
from rparity.parity.selection import Selection
from rparity.parity.sides import Sides
from rparity.runners.run import Run


class Outcome(NamedTuple):
    """A comparison, with the sides as they were finally run."""

    comparison: Comparison
    pairs: Pairs
    sides: Sides


def judge(sides: Sides, reference: Run, port: Run | ScriptError, selection: Selection) -> Outcome:
    """Compare two runs. Where R's script seeds itself, the port first runs again to follow it."""
    drew = isinstance(port, ScriptError) or port.drew
    follows = reference.own_seeds and drew and sides[1].script.language == "Python"
    if follows and not sides[1].options.own_seeds and not isinstance(port, WorkerError):
        sides = (sides[0], sides[1].but(seed=reference.own_seeds[0], own_seeds=True))
        port = sides[1].run()
    if isinstance(port, ScriptError):
        raise port
    comparison, pairs = compare_runs(reference, port, selection)
    if reference.drew or port.drew:
        comparison.seed = reference.own_seeds[0] if reference.own_seeds else sides[0].options.seed
        origin = (
            f"{reference.source.name}'s own" if reference.own_seeds else "change it with --seed"
        )
        kind = sides[0].options.sample_kind
        comparison.adapted.insert(0, f"seed {comparison.seed} ({origin}), sample kind {kind}")
    if port.own_seeds and port.drew and port.language == "Python" and not follows:
        comparison.adapted.append(f"{port.source.name}: that seed replaced its own")
    return Outcome(comparison, pairs, sides)
