"""Rewrites a port's expressions so that showing.py sees each value before it becomes text."""

import ast
from bisect import bisect_right
from collections.abc import Collection
from typing import Any

from rparity.runners.python.syntax import defined_names, hook, last_name, names_in

_PRINTERS = ("print", "pprint", "pp", "display", "echo")
_LOGGERS = ("info", "debug", "warning")
_SCREENS = ("sys.stdout", "sys.stderr", "stdout", "stderr")
_TO_TEXT = ("to_string", "to_markdown", "as_text")


def cell_ends(tree: ast.Module, starts: list[int]) -> set[ast.stmt]:
    """The last statement of each cell, whose value a notebook shows."""
    return {*{bisect_right(starts, x.lineno): x for x in tree.body}.values()} if starts else set()


class Printing(ast.NodeTransformer):
    def __init__(self, tree: ast.Module, ends: Collection[ast.stmt], *, functions: bool) -> None:
        self.own = defined_names(tree)
        self.top = set(tree.body)
        self.ends = ends
        self.functions = functions
        self.showing = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return self.generic_visit(node) if self.functions else node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        value = node.value
        if (
            node not in self.top
            or _is_text(value)
            or self.prints(value)
            or "__rparity__" in names_in(value)
        ):
            return self.generic_visit(node)
        code = ast.unparse(value)
        if node in self.ends:
            node.value = self.show(node.lineno, [value])
        else:
            node.value = hook("leave", node.lineno, code, self.visit(value))
        return node

    def prints(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Call) or last_name(node) in self.own:
            return False
        owner = ast.unparse(node.func.value) if isinstance(node.func, ast.Attribute) else ""
        files = [ast.unparse(x.value) for x in node.keywords if x.arg in ("file", "stream")]
        if last_name(node) in _LOGGERS:
            return "log" in owner.lower()
        if last_name(node) == "write":
            return owner in _SCREENS
        return last_name(node) in _PRINTERS and all(file in _SCREENS for file in files)

    def show(self, line: int, args: list[ast.expr]) -> ast.expr:
        about: Any = tuple((ast.unparse(x), _is_text(x)) for x in args)
        was, self.showing = self.showing, True
        values = [self.visit(x) for x in args]
        self.showing = was
        return hook("show", line, about, *values)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if node.args and self.prints(node):
            node.args = [ast.Starred(self.show(node.lineno, node.args), ast.Load())]
            return node
        match node:
            case ast.Call(ast.Attribute(ast.Constant(str()) as template, "format"), args, named):
                codes = _codes([*args, *(x.value for x in named)])
                self.generic_visit(node)
                node.func, node.args = hook("formatted").func, [codes, template, *node.args]
            case ast.Call(ast.Name("str" | "repr" | "format" as name), [value, *spec], []) if (
                self.showing
                and name not in self.own
                and not isinstance(value, ast.Starred)
                and len(spec) == (name == "format")
            ):
                how = "" if spec else name[0]
                return hook(
                    "field", ast.unparse(value), self.visit(value), how, *spec or [ast.Constant("")]
                )
            case ast.Call(ast.Attribute(table, "head" | "tail" as end), [], []) if self.showing:
                return hook("peek", self.visit(table), end)
            case ast.Call(ast.Attribute(table, method)) if self.showing and method in _TO_TEXT:
                node.func = hook("as_text", ast.unparse(table), self.visit(table), method)
            case _:
                self.generic_visit(node)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        conversion = "" if node.conversion < 0 else chr(node.conversion)
        code = ast.unparse(node.value)
        field = hook("field", code, self.visit(node.value), conversion, node.format_spec or "")
        return ast.copy_location(ast.FormattedValue(field, -1), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match node:
            case ast.BinOp(ast.Constant(str()), ast.Mod(), given):
                codes = _codes(given.elts if isinstance(given, ast.Tuple) else [given])
                return ast.copy_location(hook("percent", codes, node.left, self.visit(given)), node)
            case ast.BinOp(left, ast.Add(), right) if self.showing and _is_text(node):
                node.left, node.right = self.operand(left), self.operand(right)
                return node
        return self.generic_visit(node) if _has_call(node) else node

    def operand(self, node: ast.expr) -> Any:
        if _is_text(node):
            return self.visit(node)
        return hook("operand", ast.unparse(node), self.visit(node))


def _has_call(node: ast.AST) -> bool:
    """A long sum is a deep tree, into which it is better not to descend for nothing."""
    return any(isinstance(x, ast.Call | ast.JoinedStr | ast.Mod) for x in ast.walk(node))


def _codes(nodes: list[ast.expr]) -> ast.Constant:
    codes: Any = tuple(ast.unparse(x).lstrip("*") for x in nodes) or ("",)
    return ast.Constant(codes)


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
            while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
                if _is_text(node.right):
                    return True
                node = node.left
            return _is_text(node)
    return False
