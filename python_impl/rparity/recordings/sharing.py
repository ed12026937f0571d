"""A part that a recording repeats, such as the family of each `glm`, is stored once."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rparity.recordings.document import Document

_NUMBER = "#"
_SHORTEST = 60


def shared(body: Document) -> Document:
    """Each repeated part becomes `{"#": n}`, where n is its place in the list "shared"."""
    counts = Counter(map(json.dumps, _mappings(body)))
    places: dict[str, int] = {}
    table: list[Any] = []

    def shorten(part: Any, times: int) -> Any:
        if isinstance(part, list | tuple):
            return [shorten(item, times) for item in part]
        if not isinstance(part, dict):
            return part
        text = json.dumps(part)
        # A part that repeats only because its parent does stays in that parent.
        if counts[text] <= times or len(text) < _SHORTEST:
            return {name: shorten(item, times) for name, item in part.items()}
        if text not in places:
            table.append(shorten(part, counts[text]))
            places[text] = len(table) - 1
        return {_NUMBER: places[text]}

    return {**shorten(body, 1), **({"shared": table} if table else {})}


def expanded(body: Document) -> Document:
    table: list[Any] = []

    def expand(part: Any) -> Any:
        if isinstance(part, list):
            return [expand(item) for item in part]
        if not isinstance(part, dict):
            return part
        if len(part) == 1 and type(part.get(_NUMBER)) is int:
            return table[part[_NUMBER]]
        return {name: expand(item) for name, item in part.items()}

    for part in body.get("shared", ()):
        table.append(expand(part))
    return {name: expand(part) for name, part in body.items() if name != "shared"}


def _mappings(part: Any) -> Iterator[Document]:
    if isinstance(part, dict):
        yield part
        part = list(part.values())
    for item in part if isinstance(part, list | tuple) else ():
        yield from _mappings(item)
