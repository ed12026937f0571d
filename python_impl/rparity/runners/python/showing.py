"""What a port shows. Its rewritten code (see printing.py) passes values through these methods."""

import re
import string
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from rparity.limits import MAX_SHOWN, TOO_MUCH_SHOWN
from rparity.runners.observations import FORMAT, NUMBER, Observation, Piece, printing
from rparity.runners.python.inert import Inert
from rparity.values import RValue
from rparity.values.model import Leeway

_SPEC = re.compile(r"(?:\.(\d+))?([eEfFgG%]?)$")
_CONVERSIONS: dict[str, Callable[[object], str]] = {"r": repr, "s": str, "a": ascii}
_FIELDS_KEPT = 20


class _Field(NamedTuple):
    """A value that was turned into text."""

    text: str
    code: str
    value: object
    spec: str


class Showing:
    """Each method gives what the script's own expression would have given."""

    def __init__(self) -> None:
        self.statement = 0
        self.observations: list[Observation] = []
        self.fields: deque[_Field] = deque(maxlen=10_000)
        self.peeked: tuple[object, object] = (self, None)
        self.screen = sys.stdout

    def convert(self, value: object) -> RValue:
        raise NotImplementedError

    def halt(self, message: str) -> None:
        raise NotImplementedError

    def field(self, code: str, value: object, conversion: str, spec: str) -> str:
        text = format(_CONVERSIONS[conversion](value) if conversion else value, spec)
        self.fields.append(_Field(text, code, value, spec))
        return text

    def operand(self, code: str, value: object) -> object:
        if isinstance(value, str):
            self.fields.append(_Field(value, code, value, ""))
        return value

    def as_text(self, code: str, value: object, method: str) -> Callable[..., object]:
        def call(*args: object, **keywords: object) -> object:
            text = getattr(value, method)(*args, **keywords)
            self.fields += [_Field(text, code, value, "")] if isinstance(text, str) else []
            return text

        return call

    def percent(self, codes: tuple[str, ...], template: str, given: Any) -> str:
        text: str = template % given
        slots = [x for x in FORMAT.finditer(template) if x[3] != "%"]
        values = given if isinstance(given, tuple) else (given,)
        if isinstance(given, Mapping) and "%(" in template:
            values = tuple(given[x[0][2:].partition(")")[0]] for x in slots)
        for place, (slot, value) in enumerate(zip(slots, values, strict=False)):
            if len(slots) == len(values):
                own = re.sub(r"\(\w+\)", "", slot[0])
                value = int(value) if slot[3] in "di" else value
                self.fields.append(_Field(own % (value,), _code(codes, place), value, own))
        return text

    def formatted(self, codes: tuple[str, ...], template: str, /, *args: Any, **named: Any) -> str:
        given = [*args, *named.values()]

        def field(value: object, spec: str) -> str:
            place = next((at for at, x in enumerate(given) if x is value), 0)
            return self.field(_code(codes, place), value, "", spec)

        formatter = string.Formatter()
        formatter.format_field = field  # type: ignore[method-assign, assignment]
        return formatter.vformat(template, args, named)

    def peek(self, table: Any, method: str) -> object:
        """`table.head()` has five rows where R's has six, so it stands for the whole table."""
        self.peeked = (getattr(table, method)(), table)
        return self.peeked[0]

    def show(
        self, line: int, args: tuple[tuple[str, bool], ...], *values: object
    ) -> tuple[object, ...]:
        """`args` has each argument's code, and whether its text is written out there."""
        if sys.stdout is not self.screen:
            return values
        if len(self.observations) > MAX_SHOWN:
            self.halt(TOO_MUCH_SHOWN)
        fields, pieces = [*self.fields], list[Piece | str]()
        star = next((at for at, (code, _) in enumerate(args) if code.startswith("*")), len(args))
        each = (
            args[:star] + args[star : star + 1] * (len(values) - len(args) + 1) + args[star + 1 :]
        )
        for (code, written), value in zip(each[::-1], values[::-1], strict=False):
            pieces[:0] = self.pieces(code.lstrip("*"), value, "", fields, written=written)
        self.fields.clear()
        self.fields += fields[-_FIELDS_KEPT:]
        plain = all(isinstance(x, str | int | float) for x in values)
        literals = f"[{', '.join(code for code, written in args if written)}]"
        text = " ".join(map(str, values)) if plain else ""
        self.observations += printing(pieces, literals, line, self.statement, text)
        return values

    def leave(self, line: int, code: str, value: object) -> None:
        """The value of a top-level statement that prints nothing."""
        for piece in () if value is None else self.pieces(code, value, "", []):
            if isinstance(piece, Piece):
                self.observations.append(
                    Observation("held", "", piece.value, line, self.statement, code)
                )

    def pieces(
        self, code: str, value: object, spec: str, fields: list[_Field], *, written: bool = False
    ) -> list[Piece | str]:
        if isinstance(value, Inert):
            return []
        if not isinstance(value, str):
            converted = self.convert(self.peeked[1] if value is self.peeked[0] else value)
            leeway = _rounding(spec) if converted.kind == "double" else None
            return [Piece(code, replace(converted, leeway=leeway) if leeway else converted)]
        found: list[Piece | str] = []
        for part in _cut(value, fields):
            if isinstance(part, _Field):
                inner = fields if "(" in part.code else []
                found[:0] = self.pieces(part.code, part.value, part.spec, inner)
            else:
                numbers = [] if written else NUMBER.findall(part)
                found[:0] = (
                    [part]
                    if written
                    else [Piece(f"float({code})", self.convert(float(x))) for x in numbers]
                )
        return found if written else [Piece(code, self.convert(value.strip())), *found]


class Bystander(Showing):
    """Takes the session's place where a function of the script is sent to another process."""

    def show(self, line: int, args: object, *values: object) -> tuple[object, ...]:
        return values

    def unless_pandas(self, value: object) -> object:
        return value

    def __getattr__(self, name: str) -> Inert:
        return Inert().__getattr__(name)


def _code(codes: tuple[str, ...], place: int) -> str:
    return codes[place] if place < len(codes) else f"({codes[-1]})[{place}]"


def _cut(text: str, fields: list[_Field]) -> Iterator[_Field | str]:
    """From its end: the fields that went into the text, which leave the list, and all between."""
    end = len(text)
    for place in reversed(range(len(fields))):
        if place < len(fields) and (own := fields[place].text.strip()):
            at = _last_whole(text, own, end)
            if at >= 0:
                yield text[at + len(own) : end]
                yield fields.pop(place)
                end = at
    yield text[:end]


def _last_whole(text: str, part: str, end: int) -> int:
    """Where `part` last stands before `end`, and is not a piece of a longer word or number."""
    while (at := text.rfind(part, 0, end)) >= 0:
        before, after = text[max(at - 1, 0) : at + 1], text[at + len(part) - 1 : at + len(part) + 1]
        edges = [before] * (at > 0) + [after] * (at + len(part) < end)
        if not any(x.isalpha() or x.isdigit() for x in edges):
            break
        end = at + len(part) - 1
    return at


def _rounding(spec: str) -> Leeway | None:
    found = _SPEC.search(spec)
    if not found or not any(found.groups()):
        return None
    digits, style = int(found[1] or 6), found[2].lower()
    if style in ("f", "%"):
        return Leeway(decimals=digits + 2 * (style == "%"))
    return Leeway(significant=max(digits + (style == "e"), 1))
