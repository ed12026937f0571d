"""Parsing a script, and small questions about its syntax trees."""

import ast
import warnings
from collections.abc import Iterable, Iterator

from rparity.runners.python.magics import Magics

Function = ast.FunctionDef | ast.AsyncFunctionDef
_Definition = Function | ast.ClassDef


def parse(code: str, *, main: bool = True) -> ast.Module:
    """`code` is a `Source`'s. The body of a `__main__` guard is top level."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(code)
        if "get_ipython" in code:
            Magics().visit(tree)
    if main:
        tree.body = [inner for outer in tree.body for inner in _unguarded(outer)]
    return tree


def _unguarded(statement: ast.stmt) -> list[ast.stmt]:
    guards = ("__name__ == '__main__'", "'__main__' == __name__")
    if isinstance(statement, ast.If) and ast.unparse(statement.test) in guards:
        return statement.body
    return [statement]


def walk(node: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, which is several times slower, but without `Load` and `Store`."""
    nodes = [node]
    for parent in nodes:
        for name in parent._fields:
            child = getattr(parent, name, None)
            if type(child) is list:
                nodes += [x for x in child if isinstance(x, ast.AST)]
            elif name != "ctx" and isinstance(child, ast.AST):
                nodes.append(child)
    return nodes


def statements(node: ast.AST) -> list[ast.AST]:
    """The node and all statements in it, which are far fewer than its expressions."""
    nodes = [node]
    for parent in nodes:
        for name in ("body", "handlers", "orelse", "finalbody", "cases"):
            if type(block := getattr(parent, name, None)) is list:
                nodes += block
    return nodes


def last_name(node: ast.AST) -> str:
    """`c` for `a.b.c`, `a.b.c()` and `c`."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def chain(node: ast.expr) -> Iterator[ast.expr]:
    """`a.b(x)[0]`, then `a.b(x)`, `a.b` and `a`."""
    yield node
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
        yield node


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def names_in(node: ast.AST, context: type[ast.expr_context] = ast.Load) -> set[str]:
    return names_among(walk(node), context)


def names_among(nodes: Iterable[ast.AST], context: type[ast.expr_context] = ast.Load) -> set[str]:
    return {x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, context)}


def defined_names(tree: ast.AST) -> set[str]:
    return {node.name for node in statements(tree) if isinstance(node, _Definition)}


def imports(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Each imported name, with the module that it comes from."""
    for node in statements(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module = getattr(node, "module", None)
                yield bound_name(alias), f"{module}.{alias.name}" if module else alias.name


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def hook(name: str, *values: ast.expr | str | int | None) -> ast.Call:
    """A call of one of the methods in session.py."""
    method = ast.Attribute(ast.Name("__rparity__", ast.Load()), name, ast.Load())
    return ast.Call(method, [x if isinstance(x, ast.expr) else ast.Constant(x) for x in values], [])
