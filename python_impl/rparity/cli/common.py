"""Flags and output that several commands share."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import click

from rparity.cli.spelling import Flags
from rparity.report.failures import message

F = TypeVar("F", bound=Callable[..., Any])
_BAR_WIDTH, _MAX_BARS = 40, 20

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
report_option = click.option(
    "--report", metavar="FILE.html", help="Also write the result as a page."
)
seed_option = click.option(
    "--seed", type=int, default=1, show_default=True, help="As in R's set.seed()."
)
sample_kind_option = click.option(
    "--sample-kind",
    type=click.Choice(["Rejection", "Rounding"], case_sensitive=False),
    default="Rejection",
    help="Rounding is how R sampled before 3.6.",
)


def table_options(command: F) -> F:
    for option in (
        click.option("--totals/--no-totals", default=None, help="Whether the last row is totals."),
        click.option("--header/--no-header", default=None, help="Whether the first row is names."),
        click.option("--columns", metavar="LIST", help="The columns to use, as in 2-11 or a,b."),
    ):
        command = option(command)
    return command


def print_json(found: dict[str, Any]) -> None:
    click.echo(json.dumps(found, allow_nan=False))


def show_error(error: Exception, *, as_json: bool) -> None:
    if isinstance(error, click.ClickException):
        text = error.format_message()
    else:
        text = Flags().respelt(message(error))
    if as_json:
        with contextlib.suppress(OSError):  # Standard error may still work.
            print_json({"verdict": "error", "error": text})
            return
    if isinstance(error, click.ClickException):
        error.show()
    else:
        click.echo(f"{click.style('ERROR', bold=True)}: {text}", err=True)


@contextlib.contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal's standard error. Without a total, it only shows that work goes on."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    *columns, remaining = Progress.get_default_columns()
    clock = remaining if total else TimeElapsedColumn()
    with Progress(*columns, clock, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.update(task, completed=done)


def histogram(counts: Sequence[int]) -> str:
    """A bar for each ad, counted from 1. Of many ads, those picked most."""
    block = "█" if "utf" in str(getattr(sys.stdout, "encoding", "")).lower() else "#"
    shown = sorted(sorted(range(len(counts)), key=lambda ad: -counts[ad])[:_MAX_BARS])
    most, width = max(counts), len(str(len(counts)))
    lines = [
        f"  ad {ad + 1:>{width}} {counts[ad]:>{len(f'{most:,}')},} "
        + block * round(_BAR_WIDTH * counts[ad] / most)
        for ad in shown
    ]
    rest = len(counts) - len(shown)
    return "\n".join([*map(str.rstrip, lines), *[f"  and {rest:,} ads picked less"] * bool(rest)])
