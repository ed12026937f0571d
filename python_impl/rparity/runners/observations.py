"""What a script showed, wrote and held on its way. These are facts, with no guess about them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rparity.values import RValue
from rparity.values.model import TOO_LARGE, opaque, strings

PRINTED = "printed@"
NOT_RECORDED = "a value that the recording lacks"
NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?!\w|\.\d)")
# A slot of R's `sprintf` or of Python's `%`.
FORMAT = re.compile(r"%(?:\((?P<key>\w+)\)|(?P<place>\d+)\$)?[-+ #\d.*$]*?[lh]?(?P<type>[a-zA-Z%])")


@dataclass(frozen=True, slots=True)
class Observation:
    """One value, at full precision.

    shown: a value that was printed. `code` is its expression, and is empty for output that came
    from a library. fixed: all the literal text of one printing. written: a file's lines. held: a
    variable as it was before `statement` replaced it, or a value that a statement left unnamed.
    """

    kind: Literal["shown", "fixed", "written", "held"]
    name: str
    value: RValue
    line: int
    statement: int = 0
    code: str = ""
    label: str = ""  # The literal text beside it.
    text: str = ""  # All that its printing put out, if that was only text and scalars.


class Piece(NamedTuple):
    code: str
    value: RValue
    shares_label: bool = False  # With the next piece.


def tidy(text: str) -> str:
    return " ".join(text.split())


def printing(
    pieces: list[Piece | str], literals: str, line: int, statement: int, text: str
) -> Iterator[Observation]:
    """One call of `print` or its like. A plain string is literal text, from the code `literals`."""
    words = [piece for piece in pieces if isinstance(piece, str)]
    if fixed := tidy(" ".join(words)):
        yield Observation("fixed", "", strings(fixed), line, statement, literals, text=text)
    # In `cat(n, "items")`, the label comes afterwards.
    label = "" if not words or isinstance(pieces[0], str) else words[0]
    for piece in pieces:
        if isinstance(piece, str):
            label += f" {piece}"
        else:
            label = tidy(label.strip().rpartition("\n")[2])
            yield Observation("shown", "", piece.value, line, statement, piece.code, label, text)
            label = label if piece.shares_label else ""


def files_written(contents: Mapping[str, bytes | None]) -> list[Observation]:
    return [Observation("written", name, _lines(content), 0) for name, content in contents.items()]


def _lines(content: bytes | None) -> RValue:
    if content is None or b"\0" in content:
        return opaque(TOO_LARGE if content is None else "a file that is not text")
    return strings(*content.decode("utf-8-sig", "surrogateescape").splitlines())
