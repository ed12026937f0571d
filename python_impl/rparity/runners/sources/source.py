"""Code that is ready to run, and where each of its lines stands in the user's files."""

import codecs
import contextlib
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from importlib.util import decode_source
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from rparity.errors import InputError


class Origin(NamedTuple):
    file: str
    line: int
    text: str
    at: int  # The script's own line at which it runs: for a child, the chunk that pulls it in.


@dataclass(frozen=True)
class Source:
    """`code` is plain R or Python, and the methods take its line numbers.

    They are the file's own, unless a document pulls in code from elsewhere. A notebook's are
    counted through its code cells.
    """

    name: str
    code: str
    cells: tuple[tuple[int, int], ...] = ()  # Each cell's number, and its first line.
    notes: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = field(default=(), hash=False)  # One a line, or none.
    included: tuple[Path, ...] = ()

    def origin(self, number: int) -> Origin:
        if 0 < number <= len(self.origins):
            return self.origins[number - 1]
        lines = self.code.split("\n")
        text = lines[number - 1] if 0 < number <= len(lines) else ""
        return Origin(self.name, number, text, number)

    def line(self, number: int) -> str:
        return self.origin(number).text.strip()

    def place(self, line: int | None) -> str:
        if not line:
            return self.name
        file, own = self.origin(line)[:2] if self.origins else (self.name, line)
        cell = max((cell for cell, first in self.cells if first <= line), default=None)
        return f"{file} line {own}" + (f" (cell {cell})" if cell else "")

    def span(self, own: int) -> range:
        """The lines of `code` that run at this line of the user's file."""
        if not self.origins:
            return range(own, own + 1)
        first = bisect_left(self.origins, own, key=attrgetter("at")) + 1
        return range(first, max(first, bisect_right(self.origins, own, key=attrgetter("at"))) + 1)


def decoded(path: Path, content: bytes) -> tuple[str, tuple[str, ...]]:
    """The file's text, and notes on how it was read."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    elif path.suffix.lower() == ".py":
        with contextlib.suppress(SyntaxError, UnicodeError):
            content = decode_source(content).encode()
    if b"\0" in content:
        raise InputError(f"{path.name} is not text. Save it as UTF-8.")
    lines = []
    notes: tuple[str, ...] = ()
    for line in content.removeprefix(codecs.BOM_UTF8).splitlines():
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            # Such bytes mostly sit in comments. Latin-1 at least keeps different ones different.
            lines.append(line.decode("latin-1"))
            notes = ("lines that are not UTF-8 were read as Latin-1",)
    return "\n".join([*lines, ""]), notes
