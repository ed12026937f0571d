"""What to tell the user when a script fails or misreads its data."""

import os
from collections.abc import Mapping

from rparity.checking.sides import Side, Sides
from rparity.errors import RparityError, ScriptError


def way_out(error: ScriptError, sides: Sides) -> str:
    if blame := blame_data(quirks_of(sides[0])):
        return blame
    in_port = str(error).startswith(f"{sides[1].script.path.name} ")
    try:
        outline = sides[in_port].script.outline()
    except RparityError:
        return ""
    for number, statement in enumerate(outline.statements):
        if statement.first <= (error.line or 0) <= statement.last:
            sites = outline.reach(site for site in outline.sites if site.statement == number)
            later = {x for site in outline.sites if site.statement > number for x in site.reads}
            if not any(site.name in later or site.kind == "append" for site in sites):
                option = f"`{'port' if in_port else 'ref'}_skip=[{error.line}]`"
                return f"\nIf the results do not need that statement, add {option}."
    return ""


def quirks_of(side: Side) -> dict[str, list[str]]:
    """What is unusual in each of the user's files."""
    paths = [given.path for given, _ in side.options.tables() if given.path]
    if not paths:
        return {}
    from rparity.tables import quirks

    return {os.path.basename(path): found for path in paths if (found := quirks(path))}


def blame_data(quirks: Mapping[str, list[str]]) -> str:
    return "".join(
        f"\n{name} is no plain CSV, and a script may misread it: {'; '.join(found[:3])}. "
        "Save it without that, or tell each script's reader."
        for name, found in quirks.items()
    )
