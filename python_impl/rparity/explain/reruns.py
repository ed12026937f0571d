"""Running the scripts again, both at once and within one time limit."""

from typing import Any

from rparity.checking.sides import Side, Sides, run_both
from rparity.clock import time_left
from rparity.errors import ScriptError
from rparity.runners.run import Run


class Reruns:
    """What a rerun writes is never real."""

    def __init__(self, sides: Sides) -> None:
        self.sides = sides

    def both(self, r: dict[str, Any], port: dict[str, Any]) -> tuple[Run, Run]:
        reference, ported = run_both((self._side(0, r), self._side(1, port)))
        if isinstance(ported, ScriptError):
            raise ported
        return reference, ported

    def port(self, **changes: Any) -> Run:
        return self._side(1, changes).run()

    def _side(self, which: int, changes: dict[str, Any]) -> Side:
        return self.sides[which].but(timeout=time_left(), rehearsal=True, **changes)
