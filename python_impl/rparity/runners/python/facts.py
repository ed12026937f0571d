"""What one Python expression does (see `Facts` in runners/outline.py)."""

import ast
import builtins
from collections.abc import Iterator

from rparity.runners.outline import Facts
from rparity.runners.python import syntax
from rparity.runners.python.syntax import last_name, names_among, walk

_OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.USub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
}
_SYNTAX: dict[type, str] = {ast.Subscript: "[", ast.List: "c", ast.Tuple: "c", **_OPERATORS}
_COMPUTING = (ast.operator, ast.cmpop, ast.boolop, ast.comprehension, ast.IfExp, ast.Lambda)
_KEEPING = ("int", "item", "list", "tuple", "array", "asarray", "tolist", "copy", "dict", "append")


class Expressions:
    """Those of one module, which tells variables and fields from the names of libraries."""

    def __init__(self, tree: ast.Module, nodes: list[ast.AST]) -> None:
        stored = names_among(nodes, ast.Store)
        self.ignored = {*dict(syntax.imports(tree)), *vars(builtins), "self"} - stored
        self.fields = {
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }

    def facts_in(self, code: str) -> Facts:
        try:
            return self.facts(ast.parse(f"({code})", mode="eval").body)
        except SyntaxError:
            return Facts(calls=frozenset("?"))

    def facts(self, value: ast.expr) -> Facts:
        nodes = walk(value)
        positions = frozenset(
            y for x in nodes if isinstance(x, ast.Subscript) for y in bare(x.slice)
        )
        return Facts(
            reads=self.reads(nodes),
            calls=self.calls(nodes),
            outer=last_name(value) if isinstance(value, ast.Call) else "",
            subscripts=positions and positions - _inner_names(nodes),
            copies=frozenset(_copied(value)),
            texts=texts(nodes),
            digits=frozenset(_digits(value)),
        )

    def reads(self, nodes: list[ast.AST]) -> frozenset[str]:
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        found = {x.id for x in nodes if isinstance(x, ast.Name) and x not in called} - self.ignored
        found |= {x.attr for x in nodes if isinstance(x, ast.Attribute)} & self.fields
        return frozenset(found - _inner_names(nodes))

    def calls(self, nodes: list[ast.AST]) -> frozenset[str]:
        found = set()
        for node in nodes:
            if isinstance(node, ast.Call | ast.Attribute) and last_name(node) not in self.fields:
                found.add(last_name(node))
            elif type(node) in _SYNTAX or isinstance(node, _COMPUTING):
                found.add(_SYNTAX.get(type(node), "?"))
        match nodes[0]:
            case ast.BinOp(ast.List([ast.Constant(start)]), ast.Mult()) | ast.ListComp(
                ast.Constant(start)
            ):
                return frozenset(["ones" if start == 1 else "zeros"])
        return frozenset(found)


def texts(nodes: list[ast.AST]) -> frozenset[str]:
    constants = (x.value for x in nodes if isinstance(x, ast.Constant))
    return frozenset(x for x in constants if isinstance(x, str))


def _digits(node: ast.AST) -> Iterator[int]:
    """The places of each rounding whose result goes into the value as it is."""
    if isinstance(node, ast.Call) and last_name(node) in ("round", "around", "rint"):
        is_method = isinstance(node.func, ast.Attribute) and last_name(node.func.value) not in (
            "np",
            "numpy",
        )
        places = syntax.arguments(node)[not is_method :] or [ast.Constant(0)]
        given = getattr(places[0], "values", places[:1])  # pandas takes a dict of them.
        yield from (x.value for x in given if isinstance(x, ast.Constant) and type(x.value) is int)
    elif isinstance(node, ast.Subscript):
        yield from _digits(node.value)
    elif not isinstance(node, ast.BinOp | ast.Compare | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _digits(child)


def bare(subscript: ast.expr) -> list[str]:
    if isinstance(subscript, ast.Tuple):
        return [name for part in subscript.elts for name in bare(part)]
    if isinstance(subscript, ast.Subscript):
        return bare(subscript.value)
    return [last_name(subscript)] if isinstance(subscript, ast.Name | ast.Attribute) else []


def _inner_names(nodes: list[ast.AST]) -> set[str]:
    """The variables of comprehensions and lambdas."""
    return names_among(nodes, ast.Store) | {x.arg for x in nodes if isinstance(x, ast.arg)}


def _copied(value: ast.expr) -> list[str]:
    if isinstance(value, ast.Name | ast.Attribute):
        return [last_name(value)]
    parts: list[ast.expr] = getattr(value, "elts", None) or getattr(value, "values", [])
    if isinstance(value, ast.Call) and (
        last_name(value) in _KEEPING or last_name(value)[:1].isupper()
    ):
        parts = syntax.arguments(value) or [getattr(value.func, "value", ast.Constant(None))]
    elif not isinstance(value, ast.Tuple | ast.List | ast.Dict):
        return []
    return [name for part in parts for name in _copied(part)]
