"""What to tell the user when a script fails or misreads its data."""

import os

from rparity.errors import RparityError, ScriptError
from rparity.parity.sides import Side, Sides


def way_out(error: ScriptError, sides: Sides) -> str:
    if blame := blame_data(sides[0]):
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
                flag = f"--{'port' if in_port else 'ref'}-skip {error.line}"
                return f"\nIf the results do not need that statement, add {flag}."
    return ""


def blame_data(side: Side) -> str:
    from rparity.tables import quirks

    for given, _ in side.options.tables():
        if given.path and (found := quirks(given.path)):
            return (
                f"\n{os.path.basename(given.path)} is no plain CSV, and a script may misread it: "
                f"{'; '.join(found[:3])}. Save it without that, or tell each script's reader."
            )
    return ""
