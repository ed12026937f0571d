"""Rewrites a port's expressions so that showing.py sees each value before it becomes text."""

import ast
from bisect import bisect_right
from collections.abc import Collection
from typing import Any

from rparity.runners.python.syntax import (
    Function,
    arguments,
    defined_names,
    hook,
    imports,
    last_name,
    names_in,
    statements,
)

_PRINTERS = ("print", "pprint", "pp", "display", "echo")
_LOGGERS = ("info", "debug", "warning", "error", "critical")
_SCREENS = ("stdout", "stderr")
_TO_TEXT = ("to_string", "to_markdown", "as_text")
_RENDERERS = ("tabulate", "pformat", "dumps", "array2string")


def cell_ends(tree: ast.Module, starts: list[int]) -> set[ast.stmt]:
    """The last statement of each cell, whose value a notebook shows."""
    return {*{bisect_right(starts, x.lineno): x for x in tree.body}.values()} if starts else set()


class Printing(ast.NodeTransformer):
    """With `compiles`, it leaves alone the functions that numba may be given."""

    def __init__(self, tree: ast.Module, ends: Collection[ast.stmt], *, compiles: bool) -> None:
        self.own = defined_names(tree)
        self.printers = {*_PRINTERS, *_aliases(tree)} - self.own
        self.top = set(tree.body)
        self.ends = ends
        self.compiles = compiles
        calls = (x for x in ast.walk(tree) if isinstance(x, ast.Call)) if compiles else ()
        self.passed_on = {x.id for call in calls for x in call.args if isinstance(x, ast.Name)}
        self.showing = False

    def visit_FunctionDef(self, node: Function | ast.ClassDef) -> ast.AST:
        is_compiled = self.compiles and (node.decorator_list or node.name in self.passed_on)
        return node if is_compiled else self.generic_visit(node)

    visit_ClassDef = visit_FunctionDef

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        value = node.value
        if node not in self.top or self.prints(value) or "__rparity__" in names_in(value):
            return self.generic_visit(node)
        if node in self.ends:
            node.value = hook("cell_value", node.lineno, _about([value]), *self.shown([value]))
        elif not _is_text(value):
            node.value = hook("leave", node.lineno, ast.unparse(value), self.visit(value))
        return node

    def prints(self, node: ast.expr) -> bool:
        """Whether it may. Only the run can tell if its text reaches the screen."""
        if not isinstance(node, ast.Call):
            return False
        name, owner = last_name(node), getattr(node.func, "value", node)
        if name in _LOGGERS:
            return name not in self.own and "log" in last_name(owner).lower()
        return last_name(owner) in _SCREENS if name == "write" else name in self.printers

    def shown(self, args: list[ast.expr]) -> list[ast.expr]:
        was, self.showing = self.showing, True
        values = [self.visit(x) for x in args]
        self.showing = was
        return values

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if self.prints(node):
            node.func = hook("printer", node.lineno, _about(node.args), node.func)
            node.args = self.shown(node.args)
            return node
        if self.showing and (rewritten := self.conversion(node)):
            return ast.copy_location(rewritten, node)
        codes = _codes(arguments(node)) if last_name(node) in ("format", *_RENDERERS) else None
        self.generic_visit(node)
        match node.func, node.args:
            case ast.Attribute(template, "format"), _ if codes:
                node.func = _field_hook("formatter", ast.Constant(codes), template)
            case _, [first, *_] if codes and self.showing and last_name(node) in _RENDERERS:
                if last_name(node) not in self.own and not isinstance(first, ast.Starred):
                    node.func = _field_hook("renderer", codes[0], node.func)
        return node

    def conversion(self, node: ast.Call) -> ast.Call | None:
        """For a call that turns one value into text, or into its first rows."""
        match node:
            case ast.Call(ast.Name("str" | "repr" | "format" as name), [value, *spec], []) if (
                name not in self.own
                and not any(isinstance(x, ast.Starred) for x in node.args)
                and len(spec) == (name == "format")
            ):
                how: list[ast.expr | str] = ["", *spec] if spec else [name[0], ""]
                return _field_hook("field", ast.unparse(value), self.visit(value), *how)
            case ast.Call(ast.Attribute(table, "head" | "tail" as end), [], []):
                return hook("peek", self.visit(table), end)
            case ast.Call(ast.Attribute(table, method), args, named) if method in _TO_TEXT:
                to_text = _field_hook("method", ast.unparse(table), self.visit(table), method)
                return ast.Call(to_text, args, named)
        return None

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        how = ("" if node.conversion < 0 else chr(node.conversion), node.format_spec or "")
        field = _field_hook("field", ast.unparse(node.value), self.visit(node.value), *how)
        return ast.copy_location(ast.FormattedValue(field, -1), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match node:
            case ast.BinOp(left, ast.Mod(), given) if (
                self.showing or _is_text(left) or isinstance(given, ast.Tuple)
            ):
                codes = _codes(given.elts if isinstance(given, ast.Tuple) else [given])
                parts = ast.Constant(codes), self.visit(left), self.visit(given)
                return ast.copy_location(_field_hook("percent", *parts), node)
            case ast.BinOp(_, ast.Add()):
                return self.sum(node)
        return self.generic_visit(node)

    def sum(self, node: ast.BinOp) -> ast.AST:
        additions = _additions(node)
        term = self.operand if self.showing and _is_text(node) else self.visit
        additions[-1].left = term(additions[-1].left)
        for addition in additions:
            addition.right = term(addition.right)
        return node

    def operand(self, node: ast.expr) -> Any:
        if _is_text(node):
            return self.visit(node)
        return _field_hook("operand", ast.unparse(node), self.visit(node))


def _field_hook(name: str, *values: ast.expr | str) -> ast.Call:
    """A call of one of the methods in fields.py."""
    call = hook("fields", *values)
    call.func = ast.Attribute(call.func, name, ast.Load())
    return call


def _aliases(tree: ast.Module) -> set[str]:
    """Other names for a printer: `say = print`, also through `partial` or an import."""
    found = {name for name, module in imports(tree) if module.rpartition(".")[2] in _PRINTERS}
    for node in statements(tree):
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(wrapper, [printer])):
                is_partial = last_name(wrapper) == "partial"
                found |= {name} if is_partial and last_name(printer) in _PRINTERS else set()
            case ast.Assign([ast.Name(name)], ast.Name() | ast.Attribute() as printer):
                found |= {name} if last_name(printer) in _PRINTERS else set()
    return found


def _about(args: list[ast.expr]) -> ast.Constant:
    about: Any = tuple((ast.unparse(x), _is_text(x)) for x in args)
    return ast.Constant(about)


def _codes(nodes: list[ast.expr]) -> Any:
    return tuple(ast.unparse(x).lstrip("*") for x in nodes) or ("",)


def _additions(node: ast.expr) -> list[ast.BinOp]:
    """Those of `a + b + c`, from the last."""
    found = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        found.append(node)
        node = node.left
    return found


def _is_text(node: ast.expr) -> bool:
    """Whether it makes a string whose wording is written out here."""
    match node:
        case ast.Constant(str()) | ast.JoinedStr() | ast.Call(ast.Name("str" | "repr" | "format")):
            return True
        case ast.BinOp(ast.Constant(str()), ast.Mod()):
            return True
        case ast.BinOp(ast.Constant(str()), ast.Mult(), ast.Constant()):
            return True
        case ast.Call(ast.Attribute(owner, method)):
            return method in _TO_TEXT or (method == "format" and isinstance(owner, ast.Constant))
        case ast.BinOp(_, ast.Add()):
            additions = _additions(node)
            return any(map(_is_text, (additions[-1].left, *(x.right for x in additions))))
    return False
