"""Folders that differ from machine to machine, and the markers that stand for them."""

import os
import re
import tempfile
from pathlib import Path

# No string of R's holds a NUL, so a marker cannot be mistaken for one.
_MARKER = re.compile("\0<(script|project|home|temp)>")
_EDGE = r"(?<![\w./-])(?:{})(?![\w.-])"


class Places:
    def __init__(self, script: Path, code: str, project: Path) -> None:
        self.folders = {
            "script": str(script.parent),
            "project": str(project),
            "home": os.path.expanduser("~"),
            "temp": os.path.realpath(tempfile.gettempdir()),
        }
        # A worker runs the script in a mirror of its folder, inside a temporary one.
        self.worker = re.compile(re.escape(self.folders["temp"]) + r"/rparity-\w+/\w+(/mirror)?")
        # What the script spells out is the same on every machine.
        self.names = {
            folder: name
            for name, folder in reversed(self.folders.items())
            if folder != "/" and not re.search(_EDGE.format(re.escape(folder)), code)
        }

    def in_value(self, text: str) -> str:
        """Other folders stay as they are here, because data may well name them."""
        return self._marked(text, ("script", "project"))

    def in_path(self, text: str) -> str:
        return self._marked(text, tuple(self.folders))

    def restored(self, text: str) -> str:
        return _MARKER.sub(lambda found: self.folders[found[1]], text) if "\0" in text else text

    def _marked(self, text: str, wanted: tuple[str, ...]) -> str:
        if "/" not in text:
            return text
        text = self.worker.sub("", text)
        for folder in sorted(self.names, key=len, reverse=True):
            if self.names[folder] in wanted and folder in text:
                text = re.sub(_EDGE.format(re.escape(folder)), f"\0<{self.names[folder]}>", text)
        return text
