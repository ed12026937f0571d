"""Tells from their code when strategies have changed, since their `repr` varies with Hypothesis."""

import ast
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from rparity.recordings.document import Document, digest

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_parsed = lru_cache(32)(ast.parse)


def fingerprint(test: Callable[..., Any], project: Path) -> Document:
    """Of its `@given`, `@example` and `.draw(...)`, and of the project's code that those name."""
    return _fingerprint(test, lambda module: _is_own(module, project))


def has_changed(test: Callable[..., Any], then: Document) -> bool:
    """It follows the same modules, because in CI the project may be installed as a library."""
    return _fingerprint(test, lambda module: module.__name__ in then["modules"]) != then


def _fingerprint(test: Callable[..., Any], follows: Callable[[ModuleType], bool]) -> Document:
    test = inspect.unwrap(test)
    home = sys.modules.get(test.__module__)
    found: list[ast.AST] = []
    for node in (x for statement in _statements(home) for x in ast.walk(statement)):
        if isinstance(node, ast.FunctionDef) and _first_line(node) == test.__code__.co_firstlineno:
            found += [*node.args.args, *filter(_generates, node.decorator_list)]
            found += [x for x in ast.walk(node) if _is_draw(x)]
    parts = [(home, node) for node in found]
    for module, node in parts:  # It grows as it is read.
        for owner, name in _names_in(node, module):
            if owner is home or (owner is not None and follows(owner)):
                parts += [x for x in _definitions(owner, name) if x not in parts]
    code = [_outline(x) for _, x in parts if not isinstance(x, ast.ImportFrom)]
    modules = {module.__name__ for module, _ in parts if module and module is not home}
    return {"code": digest(code)[:16], "modules": sorted(modules)}


def _statements(module: ModuleType | None) -> list[ast.stmt]:
    path = Path(getattr(module, "__file__", None) or "")
    return _parsed(path.read_bytes()).body if path.suffix == ".py" and path.is_file() else []


def _is_own(module: ModuleType, project: Path) -> bool:
    """A library's code may differ from one machine to the next."""
    path = Path(getattr(module, "__file__", None) or "/")
    is_library = "site-packages" in path.parts or path.is_relative_to(Path(__file__).parents[1])
    return path.is_relative_to(project) and not is_library


def _names_in(node: ast.AST, module: Any) -> Iterator[tuple[ModuleType | None, str]]:
    """Each global name that the code reads, with the module in which to look for it."""
    for part in ast.walk(node):
        if isinstance(part, ast.Name):
            yield module, part.id
        elif isinstance(part, ast.Attribute):
            owner = module
            for name in ast.unparse(part.value).split("."):
                owner = vars(owner).get(name) if isinstance(owner, ModuleType) else None
            if isinstance(owner, ModuleType):
                yield owner, part.attr
        elif isinstance(part, ast.ImportFrom) and part is node:  # A local one may not have run.
            origin = "." * part.level + (part.module or "")
            source = sys.modules.get(importlib.util.resolve_name(origin, module.__package__))
            yield from ((source, alias.name) for alias in part.names)


def _definitions(module: ModuleType | None, name: str) -> Iterator[tuple[Any, ast.AST]]:
    for statement in _statements(module):
        if isinstance(statement, ast.ImportFrom):
            if narrowed := _import_of(statement, name):
                yield module, narrowed
        elif name in _bound_by(statement):
            yield module, statement


@lru_cache(4096)  # The same node each time, so that it is followed once.
def _import_of(statement: ast.ImportFrom, name: str) -> ast.ImportFrom | None:
    """The statement with only this name, because it may import the port as well."""
    for alias in statement.names:
        if (alias.asname or alias.name) in (name, "*"):
            original = name if alias.name == "*" else alias.name
            return ast.ImportFrom(statement.module, [ast.alias(original)], statement.level)
    return None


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
