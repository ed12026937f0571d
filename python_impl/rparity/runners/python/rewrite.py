"""Changes to a script's syntax tree: keep its functions' variables, edit, resize or trace it."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from rparity.runners.options import Edit
from rparity.runners.python import syntax
from rparity.runners.python.outline import Reader
from rparity.runners.python.syntax import Function, hook, last_name, names_in
from rparity.runners.python.targets import variable_of

_SIZE_CALLS = {
    *("range", "trange", "arange", "zeros", "ones", "empty", "full", "head", "reshape", "bincount"),
    *("randrange", "randint", "integers", "choice", "permutation", "rand", "randn", "read_csv"),
}


def _finally(body: list[ast.stmt], call: ast.Call) -> ast.stmt:
    return ast.copy_location(ast.Try(body, [], [], [ast.Expr(call)]), body[0])


def keep_locals(reader: Reader) -> None:
    for function, name in reader.names.items():
        start = 0 if ast.get_docstring(function) is None else 1
        if body := function.body[start:]:
            function.body[start:] = [_finally(body, hook("keep", name))]


class Tracing(ast.NodeTransformer):
    def __init__(self, reader: Reader, *, functions: bool) -> None:
        self.marks = reader.marks
        self.functions = functions

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr) or (isinstance(node, Function) and not self.functions):
            return node
        self.generic_visit(node)
        if not isinstance(node, ast.stmt) or node not in self.marks:
            return node
        calls = [(site, *variable_of(target)) for site, target in self.marks[node]]
        notes = [ast.copy_location(ast.Expr(hook("note", *call)), node) for call in calls]
        if not isinstance(node, ast.For | ast.While):
            return [node, *notes]
        site, counter, _ = calls[0]
        node.body[:0] = [ast.Expr(hook("begin_pass", site, counter)), *notes[1:]]
        enter = ast.copy_location(ast.Expr(hook("enter_loop", site)), node)
        return [enter, _finally([node], hook("leave_loop", site))]


def give_argument(tree: ast.Module, edit: Edit) -> None:
    name, _, value = edit.argument.partition("=")
    for statement in ast.walk(tree):
        if not isinstance(statement, ast.stmt) or hasattr(statement, "body"):
            continue
        if any(statement.lineno <= line <= (statement.end_lineno or 0) for line in edit.lines):
            for call in ast.walk(statement):
                if isinstance(call, ast.Call) and last_name(call) in edit.functions:
                    given = ast.keyword(name, ast.parse(value, mode="eval").body)
                    call.keywords = [*(x for x in call.keywords if x.arg != name), given]


def resize(tree: ast.Module, sizes: Mapping[int, int]) -> set[int]:
    """Replace literals that count something, not those in `log(n, 10)` or `round(x, 10)`."""
    counting = _SIZE_CALLS | syntax.defined_names(tree)
    found = [size for node in ast.walk(tree) for size in _sizes(node, counting)]
    counted = {last_name(x) for size, _ in found if size for x in ast.walk(size)} - {""}
    found += [(size, 0) for node in ast.walk(tree) for size in _settings(node, counted)]
    changes = {}
    for size, offset in found:
        for literal in getattr(size, "elts", [size]) if not isinstance(size, ast.List) else []:
            value = getattr(literal, "value", None)
            if isinstance(literal, ast.Constant) and type(value) is int and value - offset in sizes:
                changes[literal] = (value - offset, sizes[value - offset] + offset)
    for literal, (_, new) in changes.items():
        literal.value = new
    return {old for old, _ in changes.values()}


def _sizes(node: ast.AST, counting: set[str]) -> Iterator[tuple[ast.expr | None, int]]:
    """The expressions in it that count something, each with how far it is from the count."""
    if isinstance(node, ast.Call) and last_name(node) in counting:
        yield from ((argument, 0) for argument in syntax.arguments(node))
        match last_name(node), node.args:
            case "range" | "arange", [ast.Constant(1), end]:
                yield end, 1
            case "randint", [ast.Constant(0), end]:
                yield end, -1
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        sides = (node.left, node.right)
        yield from ((x, 0) for x in sides if any(isinstance(y, ast.List) for y in sides))
    elif isinstance(node, ast.Slice):
        yield node.upper, 0
    elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Lt | ast.LtE):
        yield node.comparators[0], 0


def _settings(node: ast.AST, counted: set[str]) -> Iterator[ast.expr | None]:
    """The values that it gives to these names."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if {last_name(target), *names_in(target, ast.Store)} & counted:
            yield node.value
    elif isinstance(node, ast.arguments):
        defaults = zip(node.args[::-1], node.defaults[::-1], strict=False)
        by_keyword = zip(node.kwonlyargs, node.kw_defaults, strict=True)
        yield from (x for name, x in (*defaults, *by_keyword) if name.arg in counted)
