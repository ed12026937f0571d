"""How options are written in a report. Here they are keywords; the command line has its own way."""

from collections.abc import Mapping, Sequence
from typing import Any


class Spelling:
    def respelt(self, text: str) -> str:
        """Text that names options in backticks, as in `timeout=`."""
        return text

    def adding(self, options: Mapping[str, Any]) -> str:
        """What to paste, for the same check with these options too."""
        return ", ".join(f"{name}={value!r}" for name, value in options.items())

    def check(self, scripts: Sequence[str], options: Mapping[str, Any]) -> str:
        return f"rparity.check({', '.join(map(repr, scripts))}, {Spelling().adding(options)})"


KEYWORDS = Spelling()
