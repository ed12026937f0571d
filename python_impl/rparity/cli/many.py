"""`rparity check` on folders, on the pairs in pyproject.toml, or with `--watch`."""

import contextlib
import os
import shlex
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from rparity.cli import common, scripts
from rparity.cli.spelling import Flags, words
from rparity.errors import InputError, RparityError
from rparity.project.entries import FILE, TABLE, listed_pairs, nearest_file
from rparity.project.folders import pairs_in
from rparity.project.pairs import ScriptPair, moved
from rparity.project.remembering import remembering
from rparity.project.running import Opener, check_pairs
from rparity.project.summary import Checked, Summary
from rparity.report import many

_NO_PAIRS = (
    "Give an R script and its port, or two folders, as in `rparity check lesson.R lesson.py`. "
    f"Adding --save lists them in {FILE}, under {TABLE}."
)


class _FlagsFrom(Flags):
    """For commands whose paths start from `folder`, if that is not where the user is."""

    def __init__(self, folder: Path | None, command: Sequence[str], *, typed: bool = False) -> None:
        super().__init__(command)
        self.typed = typed  # The user's own command, whose paths start where they are.
        self.start = f"cd {shlex.quote(str(folder))} && " if folder else ""

    def adding(self, options: Mapping[str, Any]) -> str:
        return self.start * (not self.typed) + super().adding(options)

    def check(self, scripts: Sequence[str], options: Mapping[str, Any]) -> str:
        return self.start + super().check(scripts, _with_flags(options))


def _with_flags(options: Mapping[str, Any]) -> dict[str, Any]:
    return {x: y for x, y in options.items() if y is not False and x != "explain"}


@dataclass
class Request:
    paths: tuple[str, str] | None
    single: bool
    options: dict[str, Any]
    report: str | None
    as_json: bool
    jobs: int | None
    save: bool
    elsewhere: Path | None = None

    def run(self, *, watch: bool) -> None:
        home = Path.cwd() if self.paths else self.turn_to_project()
        inputs = [*(self.paths or ()), *self.options.get("data", {}).values()]
        with contextlib.chdir(home), scripts.reporting(self.report, inputs):
            if watch:
                self.watch()
            summary = self.check(self.find(), remembering)
            self.show(summary)
        click.get_current_context().exit(scripts.STATUS[summary.verdict])

    def turn_to_project(self) -> Path:
        """The scripts run as from the project's folder, wherever in it the user is."""
        if (file := nearest_file()) is None:
            raise InputError(f"There is no {FILE} in this folder or above it. {_NO_PAIRS}")
        if file.parent != Path.cwd():
            self.elsewhere = file.parent
            self.report = self.report and os.path.abspath(self.report)
            self.options = moved(self.options, file.parent)
        return file.parent

    def find(self) -> list[ScriptPair]:
        if self.paths and self.single:
            return [ScriptPair(*self.paths, self.options)]
        if self.paths:
            return pairs_in(*self.paths, self.options)
        if not (pairs := listed_pairs(Path.cwd() / FILE)):
            raise InputError(f"{Path.cwd() / FILE} lists no pairs. {_NO_PAIRS}")
        return [pair.sharing(self.options) for pair in pairs]

    def check(self, pairs: Sequence[ScriptPair], opened: Opener) -> Summary:
        with common.progress("Checking", None if self.single else len(pairs)) as advance:
            return check_pairs(pairs, self.jobs, advance, opened)

    def alone(self, checked: Checked) -> Flags:
        pair = checked.pair
        flags = words(_with_flags(pair.options))
        return _FlagsFrom(
            self.elsewhere, ["rparity", "check", pair.reference, pair.port or "", *flags]
        )

    def show(self, summary: Summary) -> None:
        from rparity.report import html

        typed = ["rparity", *click.get_current_context().obj]
        flags = _FlagsFrom(self.elsewhere, typed, typed=True)
        first = summary.scripts[0]
        if self.single and first.error:
            self.show_error(first.error)
            return
        if self.save and self.paths and not summary.unused:
            scripts.save(self.paths, self.options)
            self.save = False
        if self.single and first.comparison is not None:
            scripts.show_result(first.comparison, self.report, self.as_json)
            return
        if self.report:
            html.save(self.report, many.summary_page(summary, flags, self.alone))
        if self.as_json:
            common.print_json(many.summary_data(summary, flags, self.alone))
        else:
            scripts.show(summary.verdict, many.summary_text(summary, flags, self.alone))

    def show_error(self, error: Exception) -> None:
        scripts.report_error(self.report, error)
        common.show_error(error, as_json=self.as_json)

    def watch(self) -> None:
        from rparity.watching.rounds import watch

        shown, terminal = "", sys.stdout.isatty() and not self.as_json
        outputs = [self.report] if self.report else []
        for result, saved in watch(self.find, self.check, self.paths or [FILE], outputs):
            text = many.summary_text(result) if isinstance(result, Summary) else str(result)
            # Otherwise our own output, piped into a watched folder, would set off the next.
            if saved or text != shown:
                shown = text
                if terminal:
                    click.clear()
                if isinstance(result, RparityError):
                    self.show_error(result)
                else:
                    self.show(result)
                now = time.strftime("%H:%M:%S")
                click.echo(f"\nChecked at {now}. Watching for changes; Ctrl-C ends.", err=True)
