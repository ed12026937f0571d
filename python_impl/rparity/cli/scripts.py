"""What `check` and `fuzz` share: their flags, and how a result is shown."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

from rparity.cli import common
from rparity.cli.spelling import Flags
from rparity.errors import RparityError
from rparity.limits import DEFAULT_TIMEOUT
from rparity.outputs import check_output_path

if TYPE_CHECKING:
    from rparity.comparison import Comparison
    from rparity.fuzzing.result import FuzzResult

Command = Callable[..., Any]
STATUS = {"same": 0, "close": 0, "differs": 1, "incomplete": 2, "error": 2}


def _each(convert: Callable[[str], Any], example: str) -> Callable[..., Any]:
    def callback(context: click.Context, flag: click.Parameter, given: Any) -> Any:
        try:
            return dict(map(convert, given)) if isinstance(given, tuple) else convert(given)
        except ValueError:
            raise click.BadParameter(f"write it as in {flag.opts[0]} {example}") from None

    return callback


def _table(text: str) -> tuple[str, str]:
    name, _, path = text.partition("=")
    return (name, path) if path and not os.path.exists(text) else (os.path.basename(text), text)


def _setting(text: str) -> tuple[str, Any]:
    name, value = text.split("=", 1)
    try:
        parsed = json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except ValueError:
        try:
            return name, float(value)  # .5 and Inf
        except ValueError:
            return name, value
    is_count = isinstance(parsed, float) and parsed.is_integer() and "." not in value
    return name, int(parsed) if is_count and abs(parsed) < 2**53 else parsed


def _variable(text: str) -> tuple[str, str | None]:
    name, _, partner = text.partition("=")
    return name, partner or None


def _tolerance(text: str) -> tuple[str, float]:
    name, _, relative = text.rpartition("=")
    return name or "*", float(relative)


def _size(text: str) -> tuple[int, int]:
    old, new = text.split("=")
    return int(old), int(new)


def _lines(text: str | None) -> tuple[int | None, int | None]:
    first, last = (text or ":").split(":")
    return int(first) if first else None, int(last) if last else None


def _repeated(*names: str, metavar: str, help: str, **more: Any) -> Callable[[Command], Command]:
    return click.option(*names, multiple=True, metavar=metavar, help=help, **more)


resize_option = _repeated(
    "--resize",
    metavar="OLD=NEW",
    callback=_each(_size, "10000=50"),
    help="Change a size that the scripts hard-code.",
)
_OPTIONS = [
    _repeated(
        "--data",
        metavar="[NAME=]CSV",
        help="The table that the scripts get when they read one. NAME is the file it replaces.",
    ),
    click.option("--seed", type=int, help="Seed R, and give the port R's random numbers."),
    common.sample_kind_option,
    click.option("--own-random", is_flag=True, help="The port draws from its own generators."),
    _repeated(
        "--set",
        metavar="NAME=VALUE",
        callback=_each(_setting, "N=1000"),
        help="Replace a top-level assignment.",
    ),
    _repeated(
        "--var",
        "variables",
        metavar="R_NAME[=PY_NAME]",
        callback=_each(_variable, "ads_selected=picks"),
        help="Compare only the variables named in this way.",
    ),
    _repeated(
        "--ignore", metavar="NAME", help="Waive a result, by the name that the output gives it."
    ),
    _repeated(
        "--pair",
        metavar="R_NAME=PY_NAME",
        callback=_each(_variable, "total=score"),
        help="Name a result's partner. All else is still checked.",
    ),
    _repeated("--one-based", metavar="NAME", help="It counts from 1 in R and from 0 in Python."),
    _repeated(
        "--tolerance",
        metavar="[NAME=]REL",
        callback=_each(_tolerance, "coefficients=1e-9"),
        help="Accept this relative difference in each element.",
    ),
    _repeated(
        "--atol",
        metavar="[NAME=]ABS",
        callback=_each(_tolerance, "residuals=1e-9"),
        help="Accept this absolute difference in each element.",
    ),
    click.option("--exact", is_flag=True, help="Make no allowance for rounding noise."),
    _repeated("--allow-write", metavar="PATH", help="Let the scripts really write there."),
    *(
        click.option(
            f"--{side}-lines",
            metavar="FIRST:LAST",
            callback=_each(_lines, "20:45"),
            help=f"The algorithm in {side.upper()} that counts. Later lines do not run.",
        )
        for side in ("ref", "port")
    ),
    *(
        _repeated(
            f"--{x}-skip", metavar="LINE", type=int, help=f"Leave out a statement of {x.upper()}."
        )
        for x in ("ref", "port")
    ),
    click.option(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        show_default=True,
        help="For each run of a script.",
    ),
    common.report_option,
    common.json_option,
]


def script_flags(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def script_options(command: Command) -> Command:
    return click.argument("ref")(click.argument("port")(script_flags(command)))


def start_workers(port: str) -> None:
    """R and the port's libraries load while this process loads its own."""
    from rparity.runners.process import QUIET_BLAS
    from rparity.runners.python.start import start_early as start_python
    from rparity.runners.r.start import start_early as start_r

    os.environ.update(QUIET_BLAS | dict(os.environ))
    start_r()
    if port.lower().endswith((".py", ".ipynb")):
        start_python()


def tables(given: tuple[str, ...]) -> dict[str, str] | None:
    found = dict(map(_table, given))
    if len(found) < len(given):
        raise click.UsageError("Two --data files have one name. Give each as --data NAME=CSV.")
    return found or None


@contextlib.contextmanager
def reporting(report: str | None, inputs: list[str]) -> Iterator[None]:
    """An error replaces the page too, so that no earlier verdict is left standing there."""
    if report:
        check_output_path(report, inputs, (".html", ".htm"))
    try:
        yield
    except RparityError as error:
        report_error(report, error)
        raise


def report_error(report: str | None, error: Exception) -> None:
    if report:
        from rparity.report import html

        html.save(report, html.page("error", "no verdict", [], code=Flags().respelt(str(error))))


def save(paths: tuple[str, str], options: dict[str, Any]) -> None:
    from rparity.project.saving import save_pair

    click.echo(f"Saved in {save_pair(*paths, options)}", err=True)


def finish(result: "Comparison | FuzzResult", report: str | None, as_json: bool) -> None:
    show_result(result, report, as_json)
    click.get_current_context().exit(STATUS[result.verdict])


def show_result(result: "Comparison | FuzzResult", report: str | None, as_json: bool) -> None:
    from rparity.report.data import as_data
    from rparity.report.text import as_text

    flags = Flags(["rparity", *click.get_current_context().obj])
    if report:
        from rparity.report import html

        html.save(report, html.page_of(result, flags))
    if as_json:
        common.print_json(as_data(result, flags))
    else:
        show(result.verdict, as_text(result, flags))


def show(verdict: str, text: str) -> None:
    colour = {"same": "green", "close": "yellow", "incomplete": "magenta"}.get(verdict, "red")
    word, _, rest = text.partition(":")
    click.echo(click.style(word, fg=colour, bold=True) + ":" + rest)
