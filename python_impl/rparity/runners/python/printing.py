"""Values that a script works out only to show them, as in `print(sum(rewards))`."""

import ast
from collections.abc import Iterator

from rparity.runners.python.syntax import hook, last_name

_SUMMARIES = ("sum", "mean", "median", "std", "var", "min", "max", "len", "round")


def printed(statement: ast.Expr) -> list[ast.expr]:
    value = statement.value
    match value:
        case ast.Call(ast.Name("print"), arguments):
            return [part for argument in arguments for part in _within_text(argument)]
        case ast.Call(ast.Attribute(ast.Call() as table, "to_csv")):
            return [table]
    # A notebook shows the value of a bare expression.
    bare = isinstance(value, ast.BinOp) or (
        isinstance(value, ast.Call) and last_name(value) in _SUMMARIES
    )
    return [value] if bare else []


def _within_text(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.JoinedStr(parts) | ast.Tuple(parts) | ast.Call(ast.Name("str" | "format"), parts):
            inner = parts
        case ast.Call(ast.Attribute(ast.Constant(), "format"), parts):
            inner = parts
        case ast.FormattedValue(part) | ast.BinOp(ast.Constant(str()), ast.Mod(), part):
            inner = [part]
        case ast.BinOp(left, ast.Add(), right) if any(map(_is_text, ast.walk(node))):
            inner = [left, right]
        case _:
            inner = []
            if not isinstance(node, ast.Name | ast.Attribute | ast.Constant | ast.Starred):
                yield node
    for part in inner:
        yield from _within_text(part)


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and any(
        isinstance(getattr(side, "value", None), str) for side in (node.left, node.right)
    )


class Keeping(ast.NodeTransformer):
    def __init__(self, names: dict[ast.AST, str]) -> None:
        self.names = names

    def visit(self, node: ast.AST) -> ast.AST:
        if node in self.names and isinstance(node, ast.expr):
            return ast.copy_location(hook("keep_printed", self.names[node], node), node)
        return self.generic_visit(node)
