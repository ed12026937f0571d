"""R files that are only there to be sourced. They are checked through the scripts that do so."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace

from rparity.checking.scripts import prepare
from rparity.errors import MissingPackagesError, RparityError, ScriptError, WorkerError
from rparity.ledger.entries import Entries
from rparity.ledger.results import book_of
from rparity.project.pairs import ScriptPair
from rparity.project.summary import Checked
from rparity.runners.r.script import RScript
from rparity.runners.run import Run


def with_helpers(rows: Sequence[Checked], pairs: Sequence[ScriptPair]) -> list[Checked]:
    """Excuse the helpers among `rows`. Any of `pairs` may be what sources them."""
    suspects = [x for x in rows if x.pair.folder and x.comparison is None and not x.excuse]
    sourced = _sourced(rows, pairs) if suspects else set()
    helpers = {
        x.pair.reference
        for x in suspects
        if os.path.realpath(x.pair.reference) in sourced and _has_nothing_to_port(x.pair)
    }
    return [
        replace(x, excuse="helper") if x.pair.reference in helpers and x.comparison is None else x
        for x in rows
    ]


def _sourced(rows: Sequence[Checked], pairs: Sequence[ScriptPair]) -> set[str]:
    """What the scripts with a port really read. A name in their text would prove nothing."""
    runs = {x.pair.reference: x.comparison.runs[0] for x in rows if x.comparison is not None}
    for pair in pairs:
        if pair.port and not pair.waivers and pair.reference not in runs:
            with contextlib.suppress(RparityError):
                if "source" in RScript(pair.reference).source.code:
                    runs[pair.reference] = _alone(pair)
    return {
        os.path.realpath(read.path)
        for script, run in runs.items()
        for read in run.reads
        if read.path and os.path.realpath(read.path) != os.path.realpath(script)
    }


def _has_nothing_to_port(pair: ScriptPair) -> bool:
    """Its variables reach the script that sources it, but `source` hides what it autoprints."""
    try:
        run = _alone(replace(pair, options={}))
    except (WorkerError, MissingPackagesError):
        return False
    except RparityError as error:
        return isinstance(error, ScriptError)  # It needs what its caller has set up.
    return not any(pair.port or x.is_shown for x in book_of(Entries(run)).results)


def _alone(pair: ScriptPair) -> Run:
    wanted = ("data", "seed", "sample_kind", "timeout", "ref_lines", "ref_skip", "resize")
    options = {x: y for x, y in pair.options.items() if x in wanted}
    return prepare(pair.reference, pair.reference, **options)[0][0].run()
