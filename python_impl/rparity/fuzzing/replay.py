"""The options with which `check` runs two scripts again as they were run."""

import os
from typing import Any

from rparity.checking.sides import Sides
from rparity.pairing.selection import Selection


def replay_options(given: Sides, ran: Sides, selection: Selection) -> dict[str, Any]:
    """`given` are the sides as the user set them up, and `ran` the same with their table."""
    options = given[0].options
    tables = {table.name: short(table.path or "") for table, _ in ran[0].options.tables()}
    found = {
        "data": tables if len(tables) > 1 or not options.data else [*tables.values()],
        "resize": ran[0].options.resize,
        "sample_kind": options.sample_kind == "Rounding" and "Rounding",
        "own_random": given[1].options.own_random,
        "set": {**ran[0].options.set, **ran[1].options.set},
        **{name: x for name, x in vars(selection).items() if name != "settled"},
    }
    for name, side in zip(("ref", "port"), ran, strict=True):
        found[f"{name}_lines"] = any(side.options.lines) and side.options.lines
        found[f"{name}_skip"] = [*side.options.skip]
    return {name: value for name, value in found.items() if value} | {"seed": options.seed}


def short(path: str | os.PathLike[str]) -> str:
    relative = os.path.relpath(path)
    if relative.startswith(".."):
        return os.path.abspath(path)
    return f"./{relative}" if relative.startswith("-") else relative
