"""The errors that rparity raises. Each message names the cause and the fix.

A message names an option as Python spells it, in backticks: `timeout=`, or `ref_skip=[12]`.
The command line puts its flag in that place.
"""

from collections.abc import Iterable


class RparityError(Exception):
    """rparity could not run or could not compare. The command line shows it without a traceback."""


class InputError(RparityError, ValueError):
    """An argument or a table cannot be used."""


class UnknownNameError(InputError):
    """An `option` gives a `name` that this pair of scripts does not have."""

    def __init__(self, message: str, option: str = "", name: str = "") -> None:
        super().__init__(message)
        self.option = option
        self.name = name


class RUnavailableError(RparityError):
    """R or rpy2 is missing or does not start."""


class RecordingError(RparityError):
    """A recording of R's results is missing, stale or damaged."""


class ScriptError(RparityError):
    """A script failed. `line` is where, if that is known."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class RSetupError(ScriptError):
    """R lacks a function or a package, or could not load a source file."""


class RWarning(UserWarning):
    """A warning that an R function gave."""


class MissingPackagesError(ScriptError):
    """A script failed, and asks for R `packages` that are not installed."""

    def __init__(self, message: str, line: int | None = None, packages: Iterable[str] = ()) -> None:
        super().__init__(message, line)
        self.packages = tuple(packages)


class WorkerError(ScriptError):
    """A script crashed its process, or was stopped at a limit."""


class ScriptTimeoutError(WorkerError, TimeoutError):
    """A script ran out of time."""


class OutOfTimeError(RparityError, TimeoutError):
    """The scripts ran, and rparity's own work on their results ran out of time."""
