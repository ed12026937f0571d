"""The command line. Its modules import only click until a command runs, so `--help` is quick."""

import contextlib
import io
import sys
import traceback
from collections.abc import Sequence
from typing import Any

import click

from rparity.cli import bandit, check, common, demo, doctor, fuzz
from rparity.cli.spelling import Flags
from rparity.errors import RparityError

_ERROR, _INTERRUPTED = 2, 130


class _Group(click.Group):
    """Exit status 1 means "differs", so every failure of any kind must give 2."""

    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        args = sys.argv[1:] if args is None else args
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # None if it is closed
                stream.reconfigure(errors="backslashreplace")
        options |= {"standalone_mode": False, "obj": args}
        try:
            status = super().main(args, *more, **options)
        except (click.Abort, KeyboardInterrupt):
            status = _INTERRUPTED
        except SystemExit as stop:  # click ends with 1 when the reader of a pipe leaves early.
            status = _ERROR if stop.code else 0
        except Exception as error:
            status = _ERROR
            with contextlib.suppress(OSError):
                _show(error, as_json="--json" in args)
        _drop_unwritable_output()
        sys.exit(status)


def _show(error: Exception, *, as_json: bool) -> None:
    if as_json:
        with contextlib.suppress(OSError):  # Standard error may still work.
            common.print_json({"verdict": "error", "error": _message(error)})
            return
    if isinstance(error, click.ClickException):
        error.show()
    else:
        click.echo(f"{click.style('ERROR', bold=True)}: {_message(error)}", err=True)


def _drop_unwritable_output() -> None:
    """Python would try to write it again on its way out, complain, and end with 120."""
    for name in ("stdout", "stderr"):
        try:
            if stream := getattr(sys, name):
                stream.flush()
        except OSError:
            setattr(sys, name, None)


def _message(error: Exception) -> str:
    if isinstance(error, click.ClickException):
        return error.format_message()
    if isinstance(error, RparityError | OSError):
        return Flags().respelt(str(error))
    if isinstance(error, MemoryError):
        return "Out of memory. Try a smaller table."
    where = traceback.extract_tb(error.__traceback__)[-1]
    return f"A fault in rparity itself, in {where.name}, line {where.lineno}: {error!r}"


@click.group(cls=_Group, commands=[x.command for x in (demo, bandit, check, fuzz, doctor)])
@click.version_option(package_name="rparity")
def main() -> None:
    """Does this Python port do what that R script does? If not, where do they part, and why?"""
