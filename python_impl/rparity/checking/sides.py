"""The two scripts of a check, each with its options, and running them at once."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from rparity.errors import InputError, ScriptError
from rparity.runners.chance import NeedsReferenceError
from rparity.runners.options import Options
from rparity.runners.process import cancelled_if
from rparity.runners.python.script import PyScript
from rparity.runners.r.script import RScript
from rparity.runners.run import Run
from rparity.runners.script import Script

ScriptLike = Script | str | os.PathLike[str]
# Seconds that R gets in any case. Where both scripts fail, R's error is the one to mend first.
_PATIENCE = 1.0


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


def run_both(sides: Sides, *, fail_early: bool = False) -> tuple[Run, Run | ScriptError]:
    """Raises the reference's error, and returns the port's: that may be a finding.

    With `fail_early`, a port's error that R cannot mend stops a slow R script, and is raised.
    """
    abandoned, gave_up = threading.Event(), threading.Event()
    # A recording must hold R's run, or its replay could not reach the port's error.
    fail_early &= RScript.intercept is None

    def attempt() -> Run | ScriptError:
        try:
            with cancelled_if(lambda _: abandoned.is_set()):
                return sides[1].run()
        except ScriptError as error:
            return error

    def is_pointless(seconds: float) -> bool:
        if fail_early and seconds > _PATIENCE and port.done():
            found = port.exception() or port.result()
            if isinstance(found, Exception) and not isinstance(found, NeedsReferenceError):
                gave_up.set()
        return gave_up.is_set()

    with ThreadPoolExecutor(1) as pool:
        try:
            if sides[0].options.allow_write:  # Each could take the other's file for its own.
                return sides[0].run(), pool.submit(copy_context().run, attempt).result()
            port = pool.submit(copy_context().run, attempt)
            with cancelled_if(is_pointless):
                reference = sides[0].run()
            return reference, port.result()
        except BaseException:
            abandoned.set()
            if gave_up.is_set() and isinstance(error := port.result(), ScriptError):
                raise error from None
            raise
