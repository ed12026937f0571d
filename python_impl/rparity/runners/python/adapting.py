"""What is skipped or stood in for, so that a port runs with no screen. Each case leaves a note."""

import sys
import traceback
from abc import abstractmethod
from pathlib import Path

from rparity.runners.files import Files
from rparity.runners.python import (
    inert,
)
from rparity.runners.python.showing import Showing

_INLINE = ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>", "<lambda>")


class Adapting(Showing):
    def __init__(self, path: str, files: Files) -> None:
        super().__init__(path)
        self.files = files
        self.adapted: dict[tuple[int | None, str], None] = {}

    @abstractmethod
    def line(self) -> int | None: ...

    def adapt(self, what: str) -> None:
        self.adapted[self.line(), what] = None

    def skip(self, what: str) -> None:
        self.adapt(f"{what} was skipped")

    def undrawn(self, *made_from: object) -> inert.Inert:
        self.adapted[None, "its plots were not drawn"] = None
        return inert.Inert()

    def unless_pandas(self, value: object) -> object:
        """Stands in for a table that is only to be plotted."""
        return self.undrawn() if type(value).__module__.startswith("pandas") else value

    def drawing_failed(self) -> None:
        self.go_on("drawing failed")

    def not_installed(self) -> None:
        self.go_on("an import failed")

    def go_on(self, what: str) -> None:
        """Note the error that is being handled, unless it cut short some of the user's own code."""
        error = sys.exception()
        assert error is not None
        _, *deeper = traceback.extract_tb(error.__traceback__)
        if any(x.filename in self.script_files and x.name not in _INLINE for x in deeper):
            raise error
        if len(self.adapted) < 100:
            reason = f"{type(error).__name__}: {error}".replace(self.files.scratch, "")
            self.adapt(f"{what}, and the script went on: {reason.splitlines()[0][:200]}")

    def stand_in(self, module: str) -> object:
        if module.startswith("google.colab"):
            self.skip("importing Colab")
        if module == "google.colab.files":
            names = (given.name or "data.csv" for given in self.files.given)
            return inert.ColabFiles(inert.Uploads(names, lambda name: Path(name).read_bytes()))
        return inert.Progress() if module.startswith("tqdm") else inert.Inert()
