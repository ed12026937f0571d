"""`rparity check`."""

from typing import Any

import click

from rparity.cli import common, scripts


@click.command("check")
@scripts.script_options
@scripts.resize_option
def command(
    ref: str, port: str, data: tuple[str, ...], report: str | None, as_json: bool, **options: Any
) -> None:
    """Compare an R script (.R, .Rmd) with its port (.py, .ipynb, .R), both unedited.

    Exits with 0 if they are the same or close, 1 if they differ, and 2 if a result has no
    partner or there is an error.
    The scripts run with your permissions: this is no sandbox.
    """
    scripts.start_workers(port)
    from rparity.checking.scripts import prepare, settle
    from rparity.explain import explained

    tables = scripts.tables(data)
    with scripts.reporting(report, [ref, port, *(tables or {}).values()]):
        with common.progress("Running both scripts", None):
            outcome = settle(*prepare(ref, port, data=tables, **options))
        with common.progress("Tracing the difference", None):
            comparison = explained(*outcome)
    scripts.finish(comparison, report, as_json)
