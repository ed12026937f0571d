"""`rparity fuzz`."""

from typing import Any

import click

from rparity.cli import common, scripts
from rparity.limits import FUZZ_BUDGET


@click.command("fuzz")
@scripts.script_options
@click.option(
    "--budget",
    type=float,
    default=FUZZ_BUDGET,
    show_default=True,
    metavar="SECONDS",
    help="How long to search. Shrinking a failure may take half as long again.",
)
@click.option("--examples", type=int, metavar="N", help="Stop after this many tables.")
@click.option("--out", metavar="FILE.csv", help="Where to save a failing table.")
def command(
    ref: str, port: str, data: tuple[str, ...], report: str | None, as_json: bool, **options: Any
) -> None:
    """Look for a table on which an R script and its port differ.

    It generates tables like --data. With --seed it generates the same ones each time.
    """
    scripts.start_workers(port)
    from rparity.fuzzing.search import search

    tables = scripts.tables(data)
    with (
        scripts.reporting(report, [ref, port, *(tables or {}).values()]),
        common.progress("Trying tables", options["budget"]) as advance,
    ):
        result = search(ref, port, data=tables, progress=advance, **options)
    scripts.finish(result, report, as_json)
