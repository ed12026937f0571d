"""Which variable a Python statement sets, and which part of it."""

import ast

from rparity.runners.python.syntax import names_in, walk

_Named = ast.Name | ast.arg
_IN_PLACE = ("sort", "reverse", "pop", "remove", "clear", "fill")


def loaded(target: ast.expr) -> ast.expr:
    return ast.parse(ast.unparse(target), mode="eval").body


def key(node: ast.expr) -> str:
    """The `a` of `state["a"]`, which is as good as an attribute."""
    index = getattr(node.slice, "value", None) if isinstance(node, ast.Subscript) else None
    return index if isinstance(index, str) else ""


def split(target: ast.expr) -> tuple[ast.expr, list[ast.expr]]:
    brackets = []
    while isinstance(target, ast.Subscript) and not key(target):
        brackets.append(target.slice)
        target = target.value
        if isinstance(target, ast.Attribute) and target.attr in ("loc", "iloc", "at", "iat"):
            target = target.value
    return target, brackets


def variable_of(target: ast.expr) -> tuple[ast.expr, ast.expr]:
    """Expressions for what was just assigned and for the whole variable. Neither makes a call."""
    whole = split(target)[0]
    safe = [x for x in (target, whole) if not any(isinstance(y, ast.Call) for y in walk(x))]
    if not safe or isinstance(target, ast.Starred):
        return ast.Constant(None), ast.Constant(None)
    return loaded(safe[0]), loaded(safe[-1])


def appended(target: ast.expr, value: ast.expr) -> ast.expr | None:
    match value:
        case ast.BinOp(old, ast.Add(), ast.List([new])) if _is(old, target):
            return new
        case ast.Call(ast.Attribute(attr="append"), [old, new]):
            return new if _is(old, target) else None
    return None


def _is(one: ast.expr, other: ast.expr) -> bool:
    return type(one) is type(other) and ast.unparse(one) == ast.unparse(other)


def changed_in_place(call: ast.expr) -> ast.expr | None:
    match call:
        case ast.Call(ast.Attribute(ast.Name() | ast.Attribute() as changed, method), _, keywords):
            in_place = method in _IN_PLACE or any(keyword.arg == "inplace" for keyword in keywords)
            return changed if in_place else None
    return None


def plainly_set(node: ast.stmt) -> tuple[str, ...]:
    if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
        return ()
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    names = [x for target in targets for x in sorted(names_in(target, ast.Store))]
    used = {
        x.id if isinstance(x, ast.Name) else x.arg
        for x in walk(node.value)
        if isinstance(x, _Named)
    }
    return tuple(x for x in names if x not in used)
