"""What showing.R sends, as observations."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from rparity.runners.observations import FORMAT, Observation, Piece, printing
from rparity.values import RValue
from rparity.values.model import strings

_FORMATTER = re.compile(r"(?:\w+::)?(?:paste0?|sprintf|formatC?|prettyNum|toString|noquote)\(")
_LABEL = re.compile(r"[^\W\d].*[\s:=]|[\s:=].*[^\W\d]", re.DOTALL)


class _Taken(NamedTuple):
    """A call, taken apart. `literals` are whole, where a format is cut up in `pieces`."""

    pieces: list[Piece | str]
    literals: list[str]


def observations(shown: RValue, replaced: RValue) -> Iterator[Observation]:
    for name, statement, value in (x.data for x in replaced.data):
        yield Observation("held", name.data[0], value, 0, int(statement.data[0]))
    for place, call in (event.data for event in shown.data):
        line, statement = place.data.tolist()
        how, _, _, values, _ = call.data
        if how.data[0] == "output":
            lines = strings(*values.data[0].data[0].splitlines())
            yield Observation("shown", "", lines, line, statement)
        else:
            pieces, literals = _taken_apart(call)
            code = f"c({json.dumps(literals, ensure_ascii=False)[1:-1]})"
            yield from printing(pieces, code, line, statement, _text(values))


def _text(values: RValue) -> str:
    plain = [x for x in values.data if x.kind in ("character", "integer", "double")]
    if len(plain) < len(values) or any(len(x) > 1 or "class" in x.attributes for x in plain):
        return ""
    return " ".join(f"{x:.7g}" if isinstance(x, float) else str(x) for y in plain for x in y.data)


def _taken_apart(call: RValue) -> _Taken:
    how, codes, is_literal, values, inner = (part.data for part in call.data)
    arguments = [_argument(*x) for x in zip(codes, is_literal, values, inner, strict=True)]
    pieces = [x.pieces for x in arguments]
    if how[0] == "sprintf" and len(values[0]) == 1:
        pieces = _filled(str(values[0].data[0]), pieces[1:])
    return _Taken([x for y in pieces for x in y], [x for y in arguments for x in y.literals])


def _filled(template: str, arguments: list[list[Piece | str]]) -> list[list[Piece | str]]:
    found: list[list[Piece | str]] = []
    at = 0
    for slot in FORMAT.finditer(template):
        found.append([template[at : slot.start()] + "%" * (slot[3] == "%")])
        del arguments[: slot[0].count("*")]  # A width is no value.
        found += [arguments.pop(0)] if arguments and slot[3] != "%" else []
        at = slot.end()
    return [*found, [template[at:]], *arguments]


def _argument(code: str, is_literal: bool, value: RValue, made_from: RValue) -> _Taken:
    if is_literal:
        return _Taken([str(value.data[0])], [str(value.data[0])])
    if not len(made_from):
        return _Taken([] if value.kind == "NULL" else [Piece(code, value)], [])
    pieces, literals = _taken_apart(made_from)
    values = [x.value for x in pieces if isinstance(x, Piece)]
    has_numbers = any(x.kind != "character" for x in values)
    spaced = " " * (made_from.data[0].data[0] == "paste")
    has_label = any(_LABEL.match(x.strip("\n") + spaced) for x in pieces if isinstance(x, str))
    # Text that is glued together is itself the result. A sentence only presents its values.
    if _FORMATTER.match(code) and (has_numbers or has_label):
        return _Taken(pieces, literals)
    if has_numbers and (has_label or not literals):
        kept = [x if isinstance(x, str) else Piece(f"c({code}, {x.code})", x.value) for x in pieces]
        return _Taken(kept, literals)
    return _Taken([Piece(code, value)], [])
