"""The two scripts of a check, each with its options, and running them at once."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from rparity.errors import InputError, ScriptError
from rparity.runners.options import Options
from rparity.runners.process import cancel_with
from rparity.runners.python.script import PyScript
from rparity.runners.r.script import RScript
from rparity.runners.run import Run
from rparity.runners.script import Script

ScriptLike = Script | str | os.PathLike[str]


class Side(NamedTuple):
    script: Script
    options: Options

    def but(self, **changes: Any) -> "Side":
        return Side(self.script, replace(self.options, **changes))

    def run(self) -> Run:
        return self.script.run_with(self.options)


Sides = tuple[Side, Side]


def scripts_of(ref: ScriptLike, port: ScriptLike) -> tuple[Script, Script]:
    reference, ported = _script(ref), _script(port)
    if reference.language != "R":
        raise InputError(
            f"The R script comes first and its port second, not {reference.path.name}."
        )
    return reference, ported


def _script(script: ScriptLike) -> Script:
    if isinstance(script, Script):
        return script
    for kind in (RScript, PyScript):
        if Path(script).suffix.lower() in kind.suffixes:
            return kind(script)
    raise InputError(
        f"Cannot run {os.fspath(script)}: its name must end in .R, .Rmd, .py or .ipynb."
    )


def run_both(sides: Sides) -> tuple[Run, Run | ScriptError]:
    """Raises the reference's error, and returns the port's: that may be a finding."""
    cancel = threading.Event()

    def attempt(side: Side) -> Run | ScriptError:
        cancel_with(cancel)
        try:
            return side.run()
        except ScriptError as error:
            return error

    with ThreadPoolExecutor(1) as pool:
        try:
            if sides[0].options.allow_write:  # Each could take the other's file for its own.
                return sides[0].run(), pool.submit(attempt, sides[1]).result()
            port = pool.submit(attempt, sides[1])
            return sides[0].run(), port.result()
        except BaseException:
            cancel.set()
            raise
