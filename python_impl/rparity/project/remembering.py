"""Scripts that do not run twice with the same options."""

from pathlib import Path

from rparity.runners.options import Options
from rparity.runners.python.script import PyScript
from rparity.runners.r.script import RScript
from rparity.runners.run import Run
from rparity.runners.script import Script


class _Remembering(Script):
    """For one check, in which the files stay as they are."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.runs: dict[str, Run] = {}

    def run_with(self, options: Options) -> Run:
        if options.watch:
            return super().run_with(options)
        if (key := repr(options)) not in self.runs:
            self.runs[key] = super().run_with(options)
        return self.runs[key]


class _RememberingR(_Remembering, RScript):
    pass


class _RememberingPython(_Remembering, PyScript):
    pass


def remembering(script: Script) -> Script:
    return (_RememberingR if script.language == "R" else _RememberingPython)(script.path)
