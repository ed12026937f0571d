"""Tells from their code when strategies have changed, since their `repr` varies with Hypothesis."""

import ast
import inspect
import linecache
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from rparity.recordings.document import digest

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def fingerprint(test: Callable[..., Any]) -> str:
    """Of its `@given`, `@example` and `.draw(...)`, and of what they name in the same file."""
    code = inspect.unwrap(test).__code__
    linecache.checkcache(code.co_filename)
    module = _parsed("".join(linecache.getlines(code.co_filename)))
    parts: list[ast.AST] = []
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef) and _first_line(node) == code.co_firstlineno:
            parts += [*node.args.args, *filter(_generates, node.decorator_list)]
            parts += [x for x in ast.walk(node) if _is_draw(x)]
    for part in parts:  # It grows as it is read.
        names = {x.id for x in ast.walk(part) if isinstance(x, ast.Name)}
        parts += [x for x in module.body if x not in parts and names & _bound_by(x)]
    return digest([_outline(part) for part in parts])[:16]


_parsed = lru_cache(8)(ast.parse)


def _first_line(function: ast.FunctionDef) -> int:
    return min([function.lineno, *(x.lineno for x in function.decorator_list)])


def _generates(decorator: ast.expr) -> bool:
    words = ast.unparse(decorator).partition("(")[0].split(".")
    return not {"mark", "settings"} & set(words)


def _is_draw(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "draw"


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    names = (x for x in ast.walk(statement) if isinstance(x, ast.Name))
    return {x.id for x in names if isinstance(x.ctx, ast.Store)}


def _outline(node: ast.AST) -> list[str]:
    """Unlike `ast.dump`, the same in each version of Python."""
    if isinstance(node, ast.arg):
        return [node.arg]
    words = []
    for part in ast.walk(node):
        value = ascii(part.value) if isinstance(part, ast.Constant) else ""
        names = (getattr(part, field, None) or "" for field in ("id", "attr", "arg"))
        words.append(type(part).__name__ + value + "".join(names))
    return words
