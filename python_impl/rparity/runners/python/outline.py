"""The sites of a Python script (see runners/outline.py)."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from rparity.runners.outline import FIELD, Facts, Outline, Site, Statement
from rparity.runners.python import syntax
from rparity.runners.python.syntax import Function, last_name, names_among, names_in, walk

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
_Named = ast.Name | ast.arg
_IN_PLACE = ("sort", "reverse", "pop", "remove", "clear", "fill")
_KEEPING = ("int", "item", "list", "tuple", "array", "asarray", "tolist", "copy", "dict", "append")


@dataclass(frozen=True)
class _Place:
    statement: int
    function: str = ""
    local: frozenset[str] = frozenset()
    loops: tuple[int, ...] = ()
    condition: int = 0
    guards: frozenset[str] = frozenset()


@dataclass
class Reader:
    """Walks one module. `marks` gives each statement's sites, with the expressions they assign."""

    tree: ast.Module
    first_site: int = 0
    with_facts: bool = True
    sites: list[Site] = field(default_factory=list)
    marks: dict[ast.stmt, list[tuple[int, ast.expr]]] = field(default_factory=dict)
    names: dict[Function, str] = field(default_factory=dict)
    chosen: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        nodes = walk(self.tree)
        self.parameters = frozenset(x.arg for x in nodes if isinstance(x, ast.arg))
        stored = names_among(nodes, ast.Store)
        self.ignored = {*dict(syntax.imports(self.tree)), *vars(builtins), "self"} - stored
        self.fields = {
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
        for number, statement in enumerate(self.tree.body):
            self.walk(statement, _Place(number))

    def outline(self) -> Outline:
        statements = (
            Statement(node.lineno, node.end_lineno or node.lineno, _plainly_set(node))
            for node in self.tree.body
        )
        facts = cache(self.facts_in)
        return Outline(
            tuple(statements), tuple(self.sites), frozenset(self.chosen), self.parameters, facts
        )

    def facts_in(self, code: str) -> Facts:
        try:
            return self.facts(ast.parse(f"({code})", mode="eval").body)
        except SyntaxError:
            return Facts(calls=frozenset("?"))

    def facts(self, value: ast.expr) -> Facts:
        nodes = walk(value)
        bare = frozenset(y for x in nodes if isinstance(x, ast.Subscript) for y in _bare(x.slice))
        return Facts(
            reads=self.reads(nodes),
            calls=self.calls(nodes),
            outer=last_name(value) if isinstance(value, ast.Call) else "",
            subscripts=bare and bare - _inner_names(nodes),
            copies=frozenset(_copied(value)),
            texts=_texts(nodes),
            digits=frozenset(_digits(value)),
        )

    def walk(self, node: ast.AST, at: _Place, owner: str = "") -> None:
        if isinstance(node, Function):
            name = self.names[node] = owner if owner and node.name == "__init__" else node.name
            shared = {x for y in walk(node) if isinstance(y, ast.Global) for x in y.names}
            parameters = {x.arg for x in walk(node.args) if isinstance(x, ast.arg)}
            local = (names_in(node, ast.Store) | parameters) - shared
            at = _Place(at.statement, name, frozenset(local))
        elif isinstance(node, ast.For | ast.While):
            counter = node.target if isinstance(node, ast.For) else None
            counter = counter.elts[0] if isinstance(counter, ast.Tuple) else counter
            header = node.iter if isinstance(node, ast.For) else node.test
            loop = self.add(node, at, "loop", header, counter)
            at = replace(at, loops=(*at.loops, loop), guards=at.guards | self.reads(walk(header)))
            for other in getattr(getattr(node, "target", None), "elts", [])[1:]:
                self.add(node, at, "assign", header, other)
        elif isinstance(node, ast.If):
            self.add(node, at, "use", node.test)
            self.chosen |= _texts(walk(node))
            at = replace(at, condition=node.lineno, guards=at.guards | self.reads(walk(node.test)))
        elif isinstance(node, ast.stmt):
            self.simple(node, at)
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                self.walk(child, at, node.name if isinstance(node, ast.ClassDef) else "")

    def simple(self, node: ast.stmt, at: _Place) -> None:
        if isinstance(node, ast.Assign):
            for target in node.targets:
                self.assign(node, at, target, node.value)
        elif isinstance(node, ast.AnnAssign) and node.value:
            self.assign(node, at, node.target, node.value)
        elif isinstance(node, ast.AugAssign):
            self.assign(node, at, node.target, ast.BinOp(_loaded(node.target), node.op, node.value))
        elif isinstance(node, ast.Return) and node.value:
            self.add(node, at, "return", node.value)
        elif isinstance(node, ast.Expr):
            call = node.value
            if isinstance(call, ast.Call) and last_name(call) == "append" and len(call.args) == 1:
                self.add(node, at, "append", call.args[0], getattr(call.func, "value", None))
            elif changed := _changed_in_place(call):
                self.add(node, at, "element", call, changed)
            else:
                self.add(node, at, "use", call)

    def assign(self, node: ast.stmt, at: _Place, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            values = getattr(value, "elts", [])
            paired = len(values) == len(target.elts)
            for place, inner in enumerate(target.elts):
                self.assign(node, at, inner, values[place] if paired else value)
        elif added := _appended(target, value):
            self.add(node, at, "append", added, target)
        else:
            element = isinstance(target, ast.Subscript) and not _key(target)
            self.add(node, at, "element" if element else "assign", value, target)

    def add(
        self, node: ast.stmt, at: _Place, kind: str, value: ast.expr, target: ast.expr | None = None
    ) -> int:
        variable, brackets = _split(target) if target else (None, [])
        name = (_key(variable) or last_name(variable)) if variable else ""
        scope = at.function if name in at.local else ""
        position = frozenset(x for bracket in brackets for x in self.reads(walk(bracket)))
        facts = self.facts(value) if self.with_facts else Facts()
        facts = facts._replace(
            reads=facts.reads | position | ({name} if kind == "append" else set()),
            subscripts=facts.subscripts.union(*map(_bare, brackets)),
        )
        number = self.first_site + len(self.sites)
        self.sites.append(
            Site(
                kind=kind,
                name=name,
                scope=scope if isinstance(variable, ast.Name | None) else FIELD,
                function=at.function,
                line=node.lineno,
                statement=at.statement,
                loops=at.loops,
                condition=at.condition,
                guards=at.guards,
                position=position,
                facts=facts,
            )
        )
        if kind == "loop" or (name and target):
            self.marks.setdefault(node, []).append((number, target or ast.Constant(None)))
        if variable and not isinstance(variable, ast.Name) and not at.function:
            # `table["a"] = ...` changes `table` too.
            root = list(syntax.chain(variable))[-1]
            self.sites.append(
                self.sites[-1]._replace(kind="element", name=last_name(root), scope="")
            )
            self.marks.setdefault(node, []).append((number + 1, root))
        return number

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


def _texts(nodes: list[ast.AST]) -> frozenset[str]:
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


def _loaded(target: ast.expr) -> ast.expr:
    return ast.parse(ast.unparse(target), mode="eval").body


def _key(node: ast.expr) -> str:
    """The `a` of `state["a"]`, which is as good as an attribute."""
    key = getattr(node.slice, "value", None) if isinstance(node, ast.Subscript) else None
    return key if isinstance(key, str) else ""


def _split(target: ast.expr) -> tuple[ast.expr, list[ast.expr]]:
    brackets = []
    while isinstance(target, ast.Subscript) and not _key(target):
        brackets.append(target.slice)
        target = target.value
        if isinstance(target, ast.Attribute) and target.attr in ("loc", "iloc", "at", "iat"):
            target = target.value
    return target, brackets


def variable_of(target: ast.expr) -> tuple[ast.expr, ast.expr]:
    """Expressions for what was just assigned and for the whole variable. Neither makes a call."""
    whole = _split(target)[0]
    safe = [x for x in (target, whole) if not any(isinstance(y, ast.Call) for y in walk(x))]
    if not safe or isinstance(target, ast.Starred):
        return ast.Constant(None), ast.Constant(None)
    return _loaded(safe[0]), _loaded(safe[-1])


def _appended(target: ast.expr, value: ast.expr) -> ast.expr | None:
    match value:
        case ast.BinOp(old, ast.Add(), ast.List([new])) if _is(old, target):
            return new
        case ast.Call(ast.Attribute(attr="append"), [old, new]):
            return new if _is(old, target) else None
    return None


def _is(one: ast.expr, other: ast.expr) -> bool:
    return type(one) is type(other) and ast.unparse(one) == ast.unparse(other)


def _changed_in_place(call: ast.expr) -> ast.expr | None:
    match call:
        case ast.Call(ast.Attribute(ast.Name() | ast.Attribute() as changed, method), _, keywords):
            in_place = method in _IN_PLACE or any(keyword.arg == "inplace" for keyword in keywords)
            return changed if in_place else None
    return None


def _bare(subscript: ast.expr) -> list[str]:
    if isinstance(subscript, ast.Tuple):
        return [name for part in subscript.elts for name in _bare(part)]
    if isinstance(subscript, ast.Subscript):
        return _bare(subscript.value)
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


def _plainly_set(node: ast.stmt) -> tuple[str, ...]:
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
