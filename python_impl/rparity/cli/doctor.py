"""`rparity doctor`."""

import platform
from typing import Any

import click

from rparity.cli import common
from rparity.errors import RparityError
from rparity.resources import shipped


@click.command("doctor")
@common.json_option
def command(as_json: bool) -> None:
    """Show which R and rpy2 were found, and how to fix what is wrong."""
    from rparity.runners import guard
    from rparity.runners.r.install import find_r, rpy2_clash
    from rparity.runners.r.script import RScript

    found: dict[str, Any] = {"python": platform.python_version(), "r": None, "r_home": None}
    found |= {"rpy2": _version("rpy2-rinterface"), "course_table": bool(_version("thompson"))}
    found |= {"guard": guard.is_available(), "warning": rpy2_clash()}
    try:
        r = find_r()
        found |= {"r": r.version, "r_home": str(r.home)}
        # Only a real run shows that this R and this rpy2 work together.
        RScript(shipped("r_reference") / "random_selection.R").run(data=[[1]], set={"N": 1, "d": 1})
        problem = None
    except RparityError as error:
        problem = str(error)
    if as_json:
        common.print_json({"verdict": "error" if problem else "ok", **found, "error": problem})
    else:
        rows = {
            "Python": found["python"],
            "R": found["r"] and f"{found['r']} in {found['r_home']}",
            "rpy2": found["rpy2"],
            "course table": "installed" if found["course_table"] else "not installed (optional)",
            "write guard": "Landlock" if found["guard"] else f"none: {guard.UNGUARDED}",
        }
        for name, value in rows.items():
            click.echo(f"{name:14}{value or 'not found'}")
        well = f"R ran a script. {found['warning'] or 'All is well.'}"
        click.echo(f"\nR cannot be used. {problem}" if problem else f"\n{well}")
    click.get_current_context().exit(2 if problem else 0)


def _version(distribution: str) -> str | None:
    import importlib.metadata

    try:
        return importlib.metadata.version(distribution)
    except importlib.metadata.PackageNotFoundError:
        return None
