"""From two finished runs to a comparison."""

from typing import NamedTuple

from rparity.errors import ScriptError
from rparity.parity.compare import compare_runs
from rparity.parity.model import Comparison
from rparity.parity.pairs import Pairs
from rparity.parity.selection import Selection
from rparity.parity.sides import Side, Sides
from rparity.runners.chance import faults, follow
from rparity.runners.run import Run


class Outcome(NamedTuple):
    """A comparison, with the sides as they were finally run."""

    comparison: Comparison
    pairs: Pairs
    sides: Sides


def judge(sides: Sides, reference: Run, port: Run | ScriptError, selection: Selection) -> Outcome:
    """Compare two runs. Where R's script seeds itself, the port first runs again to follow it."""
    if again := follow(reference, sides[1].options, port):
        sides = (sides[0], Side(sides[1].script, again))
        port = sides[1].run()
    if isinstance(port, ScriptError):
        raise port
    comparison, pairs = compare_runs(reference, port, selection)
    r, python = reference.chance, port.chance
    if r.drew or python.drew:
        comparison.seed = r.own_seeds[0] if r.own_seeds else sides[0].options.seed
        origin = f"{reference.source.name}'s own" if r.own_seeds else "change it with --seed"
        note = f"seed {comparison.seed} ({origin}), sample kind {r.sample_kind}"
        comparison.adapted.insert(0, note)
    if python.own_seeds and python.routed and not r.own_seeds:
        comparison.adapted.append(f"{port.source.name}: that seed replaced its own")
    comparison.faults = faults(reference, port)
    for fault in comparison.faults:
        comparison.cautions.append(f"{port.source.place(fault.port_line)}: {fault.kind}")
    return Outcome(comparison, pairs, sides)
