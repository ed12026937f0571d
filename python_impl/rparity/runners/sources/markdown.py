"""Cuts a document into chunks and prose, where knitr does."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from rparity.errors import InputError
from rparity.runners.sources import rtext, settings
from rparity.runners.sources.source import Origin

_OPENING = re.compile(r"([\t >]*)(```+)\s*\{(\w+)((?: *[ ,].*)?)\}\s*")
_CLOSING = re.compile(r"[\t >]*```+\s*")
_INLINE = re.compile(r"(?<!^``)`(?:r[ #]|\{r\} )([^`]+)`", re.MULTILINE)
_OPTION_LINE = re.compile(r"(?:#|--|//|%%)\| ")


class Chunk(NamedTuple):
    fence: Origin
    options: dict[str, str]  # As R code. The engine is one of them.
    label: str
    head: list[Origin]  # The `#|` lines.
    body: list[Origin]
    closing: list[Origin]


def split(lines: list[Origin]) -> Iterator[Chunk | list[Origin]]:
    """A fence that opens no chunk means nothing to knitr, so it hides nothing."""
    start = at = 0
    while at < len(lines):
        if not (opening := _OPENING.fullmatch(lines[at].text)):
            at += 1
            continue
        yield lines[start:at]
        end = _end(lines, at, opening[1] + opening[2])
        start = end + bool(_CLOSING.fullmatch(lines[end].text))
        yield _chunk(opening, lines[at], lines[at + 1 : end], lines[end:start])
        at = start
    yield lines[start:]


def _end(lines: list[Origin], start: int, fence: str) -> int:
    """The line that closes the chunk, or else opens the next."""
    unlike = None  # A fence of another length or indent closes it only if no like one does.
    for at in range(start + 1, len(lines)):
        text = lines[at].text
        if text.rstrip() == fence:
            return at
        if text.startswith(fence + "{") and _OPENING.fullmatch(text):
            return unlike or at
        if unlike and re.match(re.escape(fence) + r"`*\{", text):
            return unlike
        if not unlike and _CLOSING.fullmatch(text):
            unlike = at
    if unlike:
        return unlike
    raise InputError(f"{place(lines[start])}: the chunk has no closing ```. Add it.")


def _chunk(opening: re.Match[str], fence: Origin, body: list[Origin], end: list[Origin]) -> Chunk:
    indent, _, engine, written = opening.groups()
    bare = [
        x._replace(text=x.text.removeprefix(indent).removeprefix(indent.rstrip())) for x in body
    ]
    if ">" in indent or _has_long_string(body):  # Elsewhere the indent changes nothing.
        body = bare
    options = {"engine": rtext.quoted(engine)} | _options(written, fence)
    head = [
        x.text.partition("| ")[2] for x in takewhile(lambda x: _OPTION_LINE.match(x.text), bare)
    ]
    if head and re.match(r"[^ :]+:(\s|$)", head[0]):
        options |= settings.chunk_options("\n".join(head), place(fence))
    elif head:
        options |= _options("".join(head), fence)
    count = len(head) + bool(head and body[len(head) :] and not body[len(head)].text.strip())
    label = options.get("label", options.get("id", "")).strip("\"'")
    return Chunk(fence, options, label, body[:count], body[count:], end)


def _has_long_string(body: list[Origin]) -> bool:
    return rtext.masked(joined(body)).count("\n") < len(body) - 1


def _options(written: str, fence: Origin) -> dict[str, str]:
    # A label needs no quotes, and may hold anything but `=`.
    found = re.match(r"[\s,]*([^=]*)(?:,|$)", written)
    label = found[1].strip(" ,") if found else ""
    unnamed, named = rtext.arguments(written[found.end() if found else 0 :])
    if unnamed:
        raise InputError(
            f"{place(fence)}: the chunk option {unnamed[0]} is not understood. Write name=value."
        )
    return ({"label": label} if label else {}) | named


def inline_code(prose: list[Origin]) -> list[str]:
    """For each line, the R code that stands in it."""
    text, code = joined(prose), [""] * len(prose)
    for found in _INLINE.finditer(text):
        pieces = rtext.without_comments(found[1]).rstrip("; \t\n").split("\n")
        for at, piece in enumerate(pieces, text.count("\n", 0, found.start())):
            code[at] = f"{code[at]}; {piece}" if code[at].strip() and piece else code[at] + piece
    return code


def header(lines: list[Origin]) -> list[Origin]:
    """The YAML at the top, up to the line that ends it."""
    filled = [at for at, line in enumerate(lines) if line.text.strip()]
    if len(filled) < 2 or lines[filled[0]].text.rstrip() != "---" or filled[1] != filled[0] + 1:
        return []
    for at in filled[1:]:
        if lines[at].text.rstrip() in ("---", "..."):
            return lines[:at]
        if _OPENING.fullmatch(lines[at].text):
            break
    return []


def joined(lines: list[Origin]) -> str:
    return "\n".join(line.text for line in lines)


def place(line: Origin) -> str:
    return f"{line.file} line {line.line}"
