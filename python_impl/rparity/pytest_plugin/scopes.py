"""Whose recording a use of R belongs to. That must not depend on which test comes first."""

import inspect
import os
import sys
import threading
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

import pytest

FOLDER = "rparity_recordings"


class Scope(NamedTuple):
    """A test, a fixture that outlives a test, or a module as it is imported."""

    folder: Path
    title: str


class Scopes:
    """Its state is shared by all threads, because `check` runs a script in a second one."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.item: pytest.Item | None = None
        self.thread = threading.get_ident()
        # The fixtures that are being set up. None stands for one that belongs to the test.
        self.fixtures: list[Scope | None] = []
        self._parameters: dict[str, list[str]] = {}

    def stack(self) -> list[FrameType]:
        """The frames of pytest's own thread, innermost first."""
        frames = []
        frame = sys._current_frames().get(self.thread)
        while frame is not None:
            frames.append(frame)
            frame = frame.f_back
        return frames

    def current(self, stack: list[FrameType]) -> Scope:
        for frame in stack:
            if is_in("_pytest", frame):
                break
            if frame.f_code.co_name == "<module>" and frame.f_globals.get("__spec__"):
                return self._beside(frame.f_globals["__file__"], "")
        if self.fixtures and self.fixtures[-1]:
            return self.fixtures[-1]
        return of_test(self.item) if self.item else Scope(self.root / FOLDER, "pytest's hooks")

    def of_fixture(self, fixturedef: Any, request: Any) -> Scope | None:
        """A fixture is set up anew for each module or class, and for each parameter."""
        given = [x for name in fixturedef.argnames for x in self._parameters.get(name, ())]
        if hasattr(request, "param"):
            plain = isinstance(request.param, str | int | float)
            plain &= not isinstance(request.param, int) or abs(request.param) < 2**256
            given.append(str(request.param if plain else request.param_index))
        self._parameters[fixturedef.argname] = given
        if fixturedef.scope == "function":
            return None
        name = f"::{fixturedef.argname}" + (f"[{'-'.join(given)}]" if given else "")
        folder, title = self._beside(inspect.getfile(inspect.unwrap(fixturedef.func)), name)
        if fixturedef.scope != "session":
            title += f" for {_title(request.node, folder.parent)}"
        return Scope(folder, title)

    def _beside(self, file: str, name: str) -> Scope:
        path = Path(file).absolute()
        home = self.root if "site-packages" in path.parts else path.parent
        return Scope(home / FOLDER, path.name + name)


def of_test(item: pytest.Item) -> Scope:
    return Scope(item.path.parent / FOLDER, _title(item, item.path.parent))


def _title(node: Any, home: Path) -> str:
    """As pytest names it, but from `home`, so that pytest's root does not matter."""
    inner = (x for x in node.listchain() if isinstance(x, pytest.Class | pytest.Item))
    return "::".join([os.path.relpath(node.path, home), *(x.name for x in inner)])


def is_in(package: str, frame: FrameType) -> bool:
    return f"{frame.f_globals.get('__name__')}.".startswith(f"{package}.")
