"""`rparity check`."""

import gc
import os
from typing import Any

import click
from click.core import ParameterSource

from rparity.cli import common, scripts
from rparity.garbage import uncollected


@click.command("check")
@click.argument("ref", required=False)
@click.argument("port", required=False)
@scripts.script_flags
@scripts.resize_option
@click.option(
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Check this many pairs at once. The default is one for each core, up to 8.",
)
@click.option("--watch", is_flag=True, help="Check again whenever a file changes, until Ctrl-C.")
@click.option("--save", is_flag=True, help="List REF, PORT and these flags in pyproject.toml.")
def command(
    ref: str | None,
    port: str | None,
    report: str | None,
    as_json: bool,
    jobs: int | None,
    watch: bool,
    save: bool,
    **flags: Any,
) -> None:
    """Compare an R script (.R, .Rmd) with its port (.py, .ipynb, .R), both unedited.

    Given two folders, it pairs their scripts by name. Given nothing, it checks the pairs that
    pyproject.toml lists.

    Exits with 0 if they are the same or close, 1 if they differ, and 2 if a result has no
    partner or there is an error.
    The scripts run with your permissions: this is no sandbox.
    """
    if port is None and (ref is not None or save):
        missing = "PORT" if ref else "REF"
        raise click.UsageError(f"Missing argument '{missing}'. Give two scripts, or two folders.")
    paths = None if ref is None or port is None else (ref, port)
    single = paths is not None and not any(map(os.path.isdir, paths))
    scripts.start_workers(port if port and single else ".py")
    source = click.get_current_context().get_parameter_source
    options = {x: y for x, y in flags.items() if source(x) is not ParameterSource.DEFAULT}
    if "data" in options:
        options["data"] = scripts.tables(options["data"])
    if paths and single and not watch:
        _one_pair(paths, options, report, as_json, save)
    else:
        from rparity.cli.many import Request

        request = Request(paths, single, options, report, as_json, jobs, save)
        request.run(watch=watch)


@uncollected()
def _one_pair(
    paths: tuple[str, str], options: dict[str, Any], report: str | None, as_json: bool, save: bool
) -> None:
    from rparity.checking.scripts import prepare, settle
    from rparity.explain import explained

    with scripts.reporting(report, [*paths, *options.get("data", {}).values()]):
        with common.progress("Running both scripts", None):
            outcome = settle(*prepare(*paths, **options))
        with common.progress("Tracing the difference", None):
            comparison = explained(*outcome)
        if save:
            scripts.save(paths, options)
    gc.freeze()  # Python would go through it all once more as it exits.
    scripts.finish(comparison, report, as_json)
