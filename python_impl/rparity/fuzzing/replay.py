"""The `rparity check` command that runs two scripts again as they were run."""

import json
import os
import shlex

from rparity.parity.sections import FLAGS
from rparity.parity.selection import Selection
from rparity.parity.sides import Sides


def replay_command(given: Sides, ran: Sides, selection: Selection) -> str:
    """`given` are the sides as the user set them up, and `ran` the same with their table."""
    options = given[0].options
    words = ["rparity", "check", *(_short(side.script.path) for side in given)]
    settings = {**ran[0].options.set, **ran[1].options.set}
    tables = [table for table, _ in ran[0].options.tables()]
    for table in tables:
        name = f"{table.name}=" if len(tables) > 1 or not options.data else ""
        words += ["--data", name + _short(table.path or "")]
    flags = [("--resize", f"{old}={new}") for old, new in ran[0].options.resize.items()]
    flags += [("--seed", str(options.seed))]
    flags += [("--sample-kind", "Rounding")] * (options.sample_kind == "Rounding")
    flags += [("--set", f"{x}={json.dumps(y, default=str)}") for x, y in settings.items()]
    flags += [
        ("--var", f"{r}={python}" if python else r) for r, python in selection.variables.items()
    ]
    flags += [("--one-based", name) for name in selection.one_based]
    flags += [
        ("--tolerance", f"{name}={relative}") for name, relative in selection.tolerance.items()
    ]
    for side, flag, skip in zip(ran, FLAGS, ("--ref-skip", "--port-skip"), strict=True):
        first, last = side.options.lines
        flags += [(flag, f"{first or ''}:{last or ''}")] * bool(first or last)
        flags += [(skip, str(line)) for line in side.options.skip]
    return shlex.join([*words, *(word for flag in flags for word in flag)])


def _short(path: str | os.PathLike[str]) -> str:
    relative = os.path.relpath(path)
    if relative.startswith(".."):
        return os.path.abspath(path)
    return f"./{relative}" if relative.startswith("-") else relative
