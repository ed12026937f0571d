"""What a port shows. Its rewritten code (see printing.py) passes values through these methods."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from numbers import Real
from types import FrameType
from typing import Any, NoReturn

from rparity.limits import MAX_SHOWN, TOO_MUCH_SHOWN
from rparity.runners.observations import NUMBER, Observation, Piece, printing
from rparity.runners.python.fields import Field, Fields, cut
from rparity.runners.python.inert import Inert
from rparity.runners.python.screen import Screen
from rparity.values import RValue
from rparity.values.model import strings

# Each argument's code, and whether its text is written out there.
Arguments = Sequence[tuple[str, bool]]
_FIELDS_KEPT = 20


class Showing(ABC):
    def __init__(self, path: str) -> None:
        self.path = path
        self.script_files = {path}
        self.statement = 0
        self.observations: list[Observation] = []
        self.fields = Fields()
        self.screen = Screen(self._hear)
        self._peeked: tuple[object, object] = (self, None)
        self._other: list[str] = []
        self._other_from = (
            0,
            0,
            False,
        )  # Its line, its statement, and whether the script wrote it.

    @abstractmethod
    def convert(self, value: object) -> RValue: ...

    @abstractmethod
    def halt(self, message: str) -> NoReturn: ...

    def peek(self, table: Any, method: str) -> object:
        """`table.head()` has five rows where R's has six, so it stands for the whole table."""
        self._peeked = (getattr(table, method)(), table)
        return self._peeked[0]

    def printer(self, line: int, args: Arguments, function: Callable[..., Any]) -> Any:
        """`function`, whose arguments count as shown if it reaches the screen."""

        def call(*values: object, **named: object) -> object:
            made_before = len(self.fields.latest)
            result, reached = self.screen.reached_by(lambda: function(*values, **named))
            if reached or isinstance(function, Inert):  # A notebook's `display` is inert.
                # An object's own `__str__` may compute what it shows.
                count = len(self.fields.latest) - made_before
                within = [self.fields.latest.pop() for _ in range(count)][::-1]
                each = _spread(args, len(values))
                if _is_logger(function) and len(values) > 1:
                    codes = tuple(code for code, _ in each[1:])
                    each, values = each[:1], (self.fields.percent(codes, values[0], values[1:]),)
                self._show(line, each, values, named.get("sep"), within)
            return result

        return call

    def cell_value(self, line: int, args: Arguments, value: object) -> None:
        if value is not None:
            self._show(line, args, [value])

    def leave(self, line: int, code: str, value: object) -> None:
        """The value of a top-level statement that prints nothing."""
        for piece in () if value is None else self._pieces(Field("", code, value), []):
            if isinstance(piece, Piece):
                seen = Observation("held", "", piece.value, line, self.statement, code)
                self.observations.append(seen)

    def _show(
        self,
        line: int,
        args: Arguments,
        values: Sequence[object],
        sep: object = None,
        within: Sequence[Field] = (),
    ) -> None:
        self.note_other_output()
        fields, backwards = [*self.fields.latest], list[Piece | str]()
        for (code, written), value in zip(args[::-1], values[::-1], strict=False):
            backwards += self._pieces(Field("", code, value), fields, written=written)[::-1]
        self.fields.latest.clear()
        self.fields.latest += fields[-_FIELDS_KEPT:]
        pieces = backwards[::-1] + [x for field in within for x in self._pieces(field, [])]
        plain = all(isinstance(x, str | int | float) for x in values)
        literals = f"[{', '.join(code for code, written in args if written)}]"
        text = (sep if isinstance(sep, str) else " ").join(map(str, values)) if plain else ""
        self._note([*printing(pieces, literals, line, self.statement, text)])

    def _note(self, observations: list[Observation]) -> None:
        self.observations += observations
        if len(self.observations) > MAX_SHOWN:
            self.observations.clear()
            self.halt(TOO_MUCH_SHOWN)

    def _pieces(
        self, field: Field, fields: list[Field], *, written: bool = False
    ) -> list[Piece | str]:
        _, code, value, _ = field
        if isinstance(value, Inert):
            return []
        if isinstance(value, Exception):
            value, written = str(value), False
        if not isinstance(value, str):
            return self._value(field)
        backwards: list[Piece | str] = []
        is_literal = written and code == repr(value)
        for part in cut(value, [] if is_literal else fields):
            if isinstance(part, Field):
                backwards += self._pieces(part, fields if "(" in part.code else [])[::-1]
            elif written:
                backwards.append(part)
            else:
                numbers = NUMBER.findall(part)[::-1]
                backwards += [Piece(f"float({code})", self.convert(float(x))) for x in numbers]
        whole = [] if written else [Piece(code, self.convert(value.strip()))]
        return [*whole, *backwards[::-1]]

    def _value(self, field: Field) -> list[Piece | str]:
        _, code, value, spec = field
        converted = self.convert(self._peeked[1] if value is self._peeked[0] else value)
        # The script may go on to change an array in place.
        converted = converted if isinstance(value, int | float) else deepcopy(converted)
        leeway = field.rounding if converted.kind == "double" else None
        piece = Piece(code, replace(converted, leeway=leeway) if leeway else converted)
        if not (spec.endswith("%") and isinstance(value, Real)):
            return [piece]
        # R may show the share, or the percentage that stands on the screen.
        percentage = Field("", f"100 * ({code})", 100 * float(value), spec[:-1] + "f")
        return [piece._replace(shares_label=True), *self._value(percentage)]

    def _hear(self, text: str, writer: FrameType) -> None:
        """Output from `map(print, x)`, compiled code or a library, of which we see only text."""
        frame: FrameType | None = writer
        while frame and frame.f_code.co_filename != self.path:
            frame = frame.f_back
        is_own = writer.f_code.co_filename in self.script_files
        source = (frame.f_lineno if frame else 0, self.statement, is_own)
        if source != self._other_from:
            self.note_other_output()
        self._other_from = source
        self._other.append(text)
        if is_own and text.endswith("\n"):
            self.note_other_output()

    def note_other_output(self) -> None:
        text, self._other = "".join(self._other), []
        line, statement, is_own = self._other_from
        if is_own and text.strip():
            pieces = self._pieces(Field("", "output()", text), [*self.fields.latest])
            self.fields.latest.clear()
            self._note([*printing(pieces, "[]", line, statement, text.strip())])
        elif text.strip():
            self._note([Observation("shown", "", strings(*text.splitlines()), line, statement)])


class Bystander:
    """Takes the session's place where a function of the script is sent to another process."""

    fields = Fields()

    def printer(self, line: int, args: Arguments, function: object) -> object:
        return function

    def peek(self, table: Any, method: str) -> object:
        return getattr(table, method)()

    def unless_pandas(self, value: object) -> object:
        return value

    def __getattr__(self, name: str) -> Inert:
        return Inert().__getattr__(name)


def _spread(args: Arguments, count: int) -> Arguments:
    """One for each value, where `*xs` gave several."""
    stars = [at for at, (code, _) in enumerate(args) if code.startswith("*")]
    if not stars:
        return args
    before, after = args[: stars[0]], args[stars[-1] + 1 :]
    return [*before, *[(args[stars[0]][0][1:], False)] * (count - len(before) - len(after)), *after]


def _is_logger(function: object) -> bool:
    return getattr(function, "__module__", "") == logging.__name__
