"""What showing.R sends, as observations."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from rparity.runners.observations import FORMAT, Observation, Piece, printing
from rparity.runners.outline import Names, Outline
from rparity.values import RValue
from rparity.values.model import OUTPUT, strings

_FORMATTER = re.compile(
    r"(?:\w+::)?(?:paste0?|sprintf|formatC?|prettyNum|toString|noquote|(?:str_)?glue(?:_data)?)\("
)
_LABEL = re.compile(r"[^\W\d].*[\s:=]|[\s:=].*[^\W\d]", re.DOTALL)
# The code of what is known only as text. That of another process is surely no library's banner.
_AS_TEXT = {"output": "", "children": f"`{OUTPUT}`(..1)"}
_Pieces = list[Piece | str]


class _Taken(NamedTuple):
    """A call, taken apart. `literals` are whole, where a format is cut up in `pieces`."""

    pieces: _Pieces
    literals: list[str]


def observations(shown: RValue, replaced: RValue, outline: Outline) -> Iterator[Observation]:
    for name, statement, value in (x.data for x in replaced.data):
        yield Observation("held", name.data[0], value, 0, int(statement.data[0]))
    # `do.call` makes computed values look as if they were typed in.
    spreads = len(shown) and any("do.call" in site.calls for site in outline.sites)
    for place, call in (event.data for event in shown.data):
        line, statement, by_name = place.data.tolist()
        how, _, _, values, *_ = call.data
        if how.data[0] in _AS_TEXT:
            lines = strings(*values.data[0].data[0].splitlines())
            yield Observation("shown", "", lines, line, statement, _AS_TEXT[how.data[0]])
        else:
            pieces, literals = _taken_apart(call, outline.literals if spreads else None, by_name)
            code = f"c({json.dumps(literals, ensure_ascii=False)[1:-1]})"
            yield from printing(pieces, code, line, statement, _text(values))


def _text(values: RValue) -> str:
    plain = [x for x in values.data if x.kind in ("character", "integer", "double")]
    if len(plain) < len(values) or any(len(x) > 1 or "class" in x.attributes for x in plain):
        return ""
    return " ".join(f"{x:.7g}" if isinstance(x, float) else str(x) for y in plain for x in y.data)


def _taken_apart(call: RValue, typed: Names | None, by_name: bool = True) -> _Taken:
    """`typed` are the only constants to be taken as typed in. None stands for all."""
    (how,), codes, is_literal, values, inner, is_constant = (part.data for part in call.data)
    arguments = []
    for at, (code, value) in enumerate(zip(codes, values, strict=True)):
        if is_constant[at]:
            is_own = typed is None or how == "glue" or (is_literal[at] and code in typed)
        else:
            is_own = by_name and code != "."
        if is_own and is_literal[at]:
            arguments.append(_Taken([str(value.data[0])], [str(value.data[0])]))
        else:
            # Code that the script did not write, such as `X[[i]]`, says nothing about a value.
            known = code if is_own else f"handed(..{at + 1})"
            arguments.append(_argument(known, value, inner[at], typed))
    pieces = [x.pieces for x in arguments]
    if how == "sprintf" and len(values[0]) == 1:
        pieces = [*_filled(str(values[0].data[0]), pieces[1:])]
    elif how == "print NULL":
        pieces = [[Piece(str(codes[0]), values[0])]]
    return _Taken([x for y in pieces for x in y], [x for y in arguments for x in y.literals])


def _filled(template: str, arguments: list[_Pieces]) -> Iterator[_Pieces]:
    at, places = 0, count()
    for slot in FORMAT.finditer(template):
        yield [template[at : slot.start()] + "%" * (slot["type"] == "%")]
        at = slot.end()
        for _ in re.findall(r"\*(?!\d)", slot[0]):
            next(places)  # A width is no value.
        if slot["type"] != "%":
            place = int(slot["place"]) - 1 if slot["place"] else next(places)
            yield from arguments[place : place + 1]
    yield [template[at:]]


def _argument(code: str, value: RValue, made_from: RValue, typed: Names | None) -> _Taken:
    if not len(made_from):
        return _Taken([] if value.kind == "NULL" else [Piece(code, value)], [])
    pieces, literals = _taken_apart(made_from, typed)
    values = [x.value for x in pieces if isinstance(x, Piece)]
    has_numbers = any(x.kind != "character" for x in values)
    spaced = " " * (made_from.data[0].data[0] == "paste")
    has_label = any(_LABEL.match(x.strip("\n") + spaced) for x in pieces if isinstance(x, str))
    # Text that is glued together is itself the result. A sentence only presents its values.
    if made_from.data[0].data[0] == "paste0" and len(values) > 1 and not literals:
        return _Taken([Piece(code, value)], [])
    if _FORMATTER.match(code) and (has_numbers or has_label):
        return _Taken(pieces, literals)
    if has_numbers and (has_label or not literals):
        kept = [x if isinstance(x, str) else Piece(f"c({code}, {x.code})", x.value) for x in pieces]
        return _Taken(kept, literals)
    return _Taken([Piece(code, value)], [])
