"""The script's own modules get the same treatment as the script."""

import importlib.machinery
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from rparity.runners.files import Files
from rparity.runners.python import libraries


class OwnModules:
    """A finder for `sys.meta_path`, and the loader of what it finds among the user's files."""

    def __init__(self, files: Files, execute: Callable[[ModuleType, str], None]) -> None:
        self.files = files
        self.execute = execute

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        folders = [self.files.real(os.path.abspath(folder)) for folder in path or sys.path]
        spec = importlib.machinery.PathFinder.find_spec(name, folders)
        origin = spec and spec.origin
        if spec and origin and origin.endswith(".py") and libraries.is_users(origin):
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        self.execute(module, module.__spec__.origin)
