"""Version 1 knew a document by the code of its plain chunks, and ran nothing else in it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rparity.recordings.version_1 import Migration, Place, unknown
from rparity.runners.observations import Observation
from rparity.runners.r.syntax import Node, is_assignment, parse, walk
from rparity.runners.run import Run
from rparity.runners.sources import Source
from rparity.runners.sources.source import decoded

_FENCE = re.compile(r"^[\s>]*(`{3,})\s*(.*)$")
_R_CHUNK = re.compile(r"\{\s*[rR](?:[\s,](.*))?\}\s*$")
_EVAL_OPTION = re.compile(r"\beval\s*=\s*((?:[^,()]|\((?:[^()]|\([^()]*\))*\))+)")
_EVAL_COMMENT = re.compile(r"^\s*#\|\s*eval\s*[:=]\s*(?:!expr\s+)?(.+?),?\s*$")
_DEFAULT_EVAL = re.compile(r"^[^#]*opts_chunk\$set\(.*\beval\s*=\s*(\w+)")
# Where no statement failed, these chunk options made no difference.
_IDLE_OPTIONS = {"", "error", "include", "tidy"}
_Shape = tuple[object, ...]


def source_of(path: Path) -> Source:
    """Recordings are named after this code, so not a character of it may change."""
    lines = decoded(path, path.read_bytes())[0].split("\n")
    code = [""] * len(lines)
    default = "TRUE"
    opened: tuple[int, str, str] | None = None
    for end, line in enumerate(lines):
        fence = _FENCE.match(line)
        if fence and opened is None:
            opened = (end, fence[1], fence[2])
        elif fence and opened and not fence[2].strip() and len(fence[1]) >= len(opened[1]):
            start, chunk = opened[0], _R_CHUNK.match(opened[2])
            opened, body = None, lines[start + 1 : end]
            if not chunk:
                continue
            options = [_EVAL_OPTION.search(chunk[1] or ""), *map(_EVAL_COMMENT.match, body)]
            condition = next((found[1].strip() for found in options if found), default)
            if condition.upper() in ("F", "FALSE"):
                continue
            code[start + 1 : end] = body
            if condition.upper() not in ("T", "TRUE"):
                code[start], code[end] = f"if ({condition}) {{", "}"
            default = next((found[1] for found in map(_DEFAULT_EVAL.match, body) if found), default)
    return Source(path.name, "\n".join(code))


def lacking(run: Run, today: Source) -> Iterator[Observation]:
    """An observation for each statement that only one of the two readings runs or shows."""
    migration = Migration(run)
    now = [node for node, _, _ in parse(today.code)]
    conditions = {x.line: _shape(y) for x in now for y in _condition(x)}
    then: dict[_Shape, Node] = {}
    for node in migration.parsed:
        is_chunk = node.head == "if" and conditions.get(node.line) == _shape(node.args[0])
        statements = node.args[1].args if is_chunk else (node,)
        then |= {_shape(x): x for x in statements}
        # In braces, only the last value was printed.
        yield from _unknown(run, (x.line for x in statements[:-1] if migration.is_visible(x)))
        if is_chunk:
            del conditions[node.line]
    yield from _unknown(run, conditions)
    for node in now:
        line = today.origin(node.line).at
        if then.pop(_shape(node), None) or _is_idle(node, migration):
            continue
        if node.kind == "name":  # Inline R may show a variable that the file holds.
            before = sum(x.first < line for x in run.outline.statements) - 1
            value = migration.variable(node.word, line, Place(before))
            yield Observation("shown", "", value, line, max(before, 0), f"`{node.word}`")
        else:
            yield from _unknown(run, [line])
    yield from _unknown(run, (x.line for x in then.values()))


def _unknown(run: Run, lines: Iterable[int]) -> Iterator[Observation]:
    return (unknown(line, max(len(run.plan.runs) - 1, 0)) for line in lines)


def _shape(node: Node) -> _Shape:
    return tuple((x.kind, x.word, x.line, x.names, len(x.args)) for x in walk(node))


def _condition(node: Node) -> list[Node]:
    """A chunk's `eval`, if it is left to R."""
    options = zip(node.names, node.args, strict=True) if node.head == ".rparity_chunk" else ()
    return [value for name, value in options if name == "eval"]


def _is_idle(node: Node, migration: Migration) -> bool:
    if node.head == ".rparity_chunk":
        # A number chooses among the chunk's statements, and version 1 ran them all.
        chooses = any(x.kind == "number" or x.head in ("-", "c", ":") for x in _condition(node))
        return not chooses and {*node.names} <= _IDLE_OPTIONS | {"eval"}
    return (
        is_assignment(node) and node.args[0].word == "params" and not migration.mentions["params"]
    )
