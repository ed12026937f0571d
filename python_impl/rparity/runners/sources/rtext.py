"""Just enough of R's spelling to find calls and their arguments, with no R at hand."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_RAW_STRING = r"""\b[rR](?P<quote>["'])(?P<dashes>-*)[(\[{].*?[)\]}](?P=dashes)(?P=quote)"""
_TEXT = re.compile(rf"#[^\n]*|{_RAW_STRING}|{_STRING}|`[^`]*`", re.DOTALL)
_NAMED = re.compile(r"""\s*["'`]?([\w.-]+)["'`]?\s*=(?!=)(.*)""", re.DOTALL)
# Of code from which each opening bracket, and what it encloses, is cut.
_UNFINISHED = re.compile(
    r"(?:(?:\b(?:if|for|while|function)|\\)\s*\)|\b(?:else|repeat)|[-+*/&|=<>%~!])\s*\Z"
)
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Call(NamedTuple):
    name: str
    head: slice  # Where its name stands, with the package's.
    inside: str
    alone: bool  # It is a top-level statement, so it runs if its chunk does.


def masked(code: str) -> str:
    """The same length, with comments blanked and strings filled with quotes."""
    return _TEXT.sub(lambda text: (" " if text[0][0] == "#" else '"') * len(text[0]), code)


def without_comments(code: str) -> str:
    return _TEXT.sub(lambda text: "" if text[0][0] == "#" else text[0], code)


def _depths(mask: str, start: int = 0) -> Iterator[tuple[int, int]]:
    depth = 0
    for at in range(start, len(mask)):
        depth += _DEPTH.get(mask[at], 0)
        yield at, depth


def _starts_statement(before: str) -> bool:
    outer = "".join(before[at] for at, depth in _depths(before) if not depth)
    return not sum(_DEPTH.get(x, 0) for x in before) and not _UNFINISHED.search(outer)


def calls(code: str, names: str) -> Iterator[Call]:
    """The calls of knitr's functions whose names match this pattern."""
    mask = masked(code)
    for found in re.finditer(rf"(?<![\w.$])(?:knitr:::?)?({names})(?=\s*\()", mask):
        opening = mask.index("(", found.end())
        end = next((at for at, depth in _depths(mask, opening) if not depth), len(mask))
        yield Call(
            found[1],
            slice(*found.span()),
            code[opening + 1 : end],
            _starts_statement(mask[: found.start()]),
        )


def arguments(inside: str) -> tuple[list[str], dict[str, str]]:
    """The code of those without a name, and of those with one."""
    inside = without_comments(inside)
    mask = masked(inside)
    commas = [at for at, depth in _depths(mask) if not depth and mask[at] == ","]
    parts = [inside[a + 1 : b] for a, b in zip([-1, *commas], [*commas, len(mask)], strict=True)]
    named = {found[1]: found[2].strip() for found in map(_NAMED.match, parts) if found}
    return [part.strip() for part in parts if part.strip() and not _NAMED.match(part)], named


def inside_of(code: str, names: str) -> str | None:
    """The arguments, if all of this code is one call of such a function."""
    found = re.fullmatch(rf"(?:\w+::)?(?:{names})\s*\((.*)\)", code, re.DOTALL)
    return found[1] if found and all(x >= 0 for _, x in _depths(masked(found[1]))) else None


def strings(code: str) -> list[str] | None:
    """The value of `"a"` or `c("a", "b")`. None for anything that has to be computed."""
    if re.fullmatch(_STRING, code, re.DOTALL):
        if not set(re.findall(r"\\(.)", code)) <= _ESCAPES.keys():
            return None
        return [re.sub(r"\\(.)", lambda escape: _ESCAPES[escape[1]], code[1:-1])]
    if (inside := inside_of(code, "c")) is None:
        return None
    unnamed, named = arguments(inside)
    parts = [strings(part) for part in unnamed]
    return None if named or None in parts else [text for part in parts for text in part or ()]


def truth(code: str) -> bool | None:
    return {"TRUE": True, "T": True, "FALSE": False, "F": False}.get(code)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # R reads each of JSON's escapes.
