"""Values that a port turns into text. Each method gives what the script's own expression would."""

import contextlib
import re
import string
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from rparity.runners.observations import FORMAT
from rparity.values.model import Leeway

_SPEC = re.compile(r"(?:\.(\d+))?([eEfFgG%]?)$")
_CONVERSIONS: dict[str, Callable[[object], str]] = {"r": repr, "s": str, "a": ascii}
_UNNUMBERED_PART = re.compile(r"\{[.\[]")  # `string.Formatter` cannot read `{.real}`.


class Field(NamedTuple):
    text: str
    code: str
    value: object
    spec: str = ""

    @property
    def rounding(self) -> Leeway | None:
        found = _SPEC.search(self.spec)
        if not found or not any(found.groups()):
            return None
        digits, style = int(found[1] or 6), found[2].lower()
        if style in ("f", "%"):
            return Leeway(decimals=digits + 2 * (style == "%"))
        return Leeway(significant=max(digits + (style == "e"), 1))


class Fields(threading.local):
    """The latest fields of each thread."""

    def __init__(self) -> None:
        self.latest: deque[Field] = deque(maxlen=10_000)

    def add(self, text: str, code: str, value: Any, spec: str = "") -> str:
        # It may change before its text is shown.
        kept = value.copy() if type(value) in (list, dict, set, np.ndarray) else value
        self.latest.append(Field(text, code, kept, spec))
        return text

    def field(self, code: str, value: object, conversion: str, spec: str) -> str:
        text = format(_CONVERSIONS[conversion](value) if conversion else value, spec)
        return self.add(text, code, value, spec)

    def operand(self, code: str, value: object) -> object:
        return self.add(value, code, value) if isinstance(value, str) else value

    def method(self, code: str, value: object, name: str) -> Callable[..., object]:
        """For `table.to_string()`."""
        render = self.renderer(code, lambda _, *args, **named: getattr(value, name)(*args, **named))
        return lambda *args, **named: render(value, *args, **named)

    def renderer(self, code: str, function: Callable[..., object]) -> Callable[..., object]:
        """For `tabulate(table)`."""

        def render(value: object, /, *args: object, **named: object) -> object:
            text = function(value, *args, **named)
            is_spent = isinstance(value, Iterator)
            return self.add(text, code, value) if isinstance(text, str) and not is_spent else text

        return render

    def percent(self, codes: tuple[str, ...], template: Any, given: Any) -> Any:
        text = template % given
        if isinstance(template, str):
            # The script's own expression has worked, so nothing here may fail it.
            with contextlib.suppress(LookupError, TypeError, ValueError):
                self._add_slots(codes, template, given)
        return text

    def _add_slots(self, codes: tuple[str, ...], template: str, given: Any) -> None:
        values, place = given if isinstance(given, tuple) else (given,), -1
        for slot in (x for x in FORMAT.finditer(template) if x["type"] != "%"):
            spec = re.sub(r"\(\w+\)", "", slot[0])
            while "*" in spec:
                spec = spec.replace("*", str(values[place := place + 1]), 1)
            place += 1
            value = given[slot["key"]] if slot["key"] else values[place]
            value = int(value) if slot["type"] in "di" else value
            self.add(spec % (value,), _code(codes, place), value, spec)

    def formatter(self, codes: tuple[str, ...], template: Any) -> Any:
        """For `template.format`."""
        if type(template) is not str or _UNNUMBERED_PART.search(template):
            return template.format
        return lambda *args, **named: _Formatter(self, codes).vformat(template, args, named)


class _Formatter(string.Formatter):
    def __init__(self, fields: Fields, codes: tuple[str, ...]) -> None:
        self.fields, self.codes = fields, codes
        self.open: list[tuple[str, object]] = []  # A field, and those within its format.

    def get_field(self, field_name: str, args: Any, kwargs: Mapping[str, Any]) -> Any:
        value, key = super().get_field(field_name, args, kwargs)
        place = key if isinstance(key, int) else len(args) + [*kwargs].index(key)
        self.open.append((_code(self.codes, place) + field_name.removeprefix(str(key)), value))
        return value, key

    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        code, unconverted = self.open.pop()
        return text if self.open else self.fields.add(text, code, unconverted, format_spec)


def _code(codes: tuple[str, ...], place: int) -> str:
    return codes[place] if place < len(codes) else f"({codes[-1]})[{place}]"


def cut(text: str, fields: list[Field]) -> Iterator[Field | str]:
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
        stop = at + len(part)
        before, after = text[max(at - 2, 0) : at], text[stop : min(stop + 2, end)]
        if not (_runs_on(part[0] + before[::-1]) or _runs_on(part[-1] + after)):
            break
        end = stop - 1
    return at


def _runs_on(edge: str) -> bool:
    """Whether its first character is of one word or number with what follows."""
    return bool(re.match(r"[^\W\d_]{2}|\d\.?\d", edge))
