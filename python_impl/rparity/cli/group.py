"""The `rparity` command, and how it ends."""

import contextlib
import io
import sys
from collections.abc import Sequence
from typing import Any

import click

from rparity.cli import bandit, check, common, demo, doctor, fuzz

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
            status = _INTERRUPTED if _is_interrupt(error) else _ERROR
            with contextlib.suppress(OSError):
                if status == _ERROR:
                    common.show_error(error, as_json="--json" in args)
        _drop_unwritable_output()
        sys.exit(status)


def _drop_unwritable_output() -> None:
    """Python would try to write it again on its way out, complain, and end with 120."""
    for name in ("stdout", "stderr"):
        try:
            if stream := getattr(sys, name):
                stream.flush()
        except OSError:
            setattr(sys, name, None)


def _is_interrupt(error: BaseException | None) -> bool:
    """A library that is interrupted as it loads may raise an error of its own."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


@click.group(cls=_Group, commands=[x.command for x in (demo, bandit, check, fuzz, doctor)])
@click.version_option(package_name="rparity")
def main() -> None:
    """Does this Python port do what that R script does? If not, where do they part, and why?"""
