"""The sites of a Python script (see runners/outline.py)."""

import ast
from dataclasses import dataclass, field, replace
from functools import cache

from rparity.runners.outline import FIELD, Facts, Outline, Site, Statement
from rparity.runners.python import syntax, targets
from rparity.runners.python.facts import Expressions, bare, texts
from rparity.runners.python.syntax import Function, last_name, names_in, walk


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
        self.expressions = Expressions(self.tree, nodes)
        for number, statement in enumerate(self.tree.body):
            self.walk(statement, _Place(number))

    def outline(self) -> Outline:
        statements = (
            Statement(node.lineno, node.end_lineno or node.lineno, targets.plainly_set(node))
            for node in self.tree.body
        )
        facts = cache(self.expressions.facts_in)
        return Outline(
            tuple(statements), tuple(self.sites), frozenset(self.chosen), self.parameters, facts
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
            at = replace(
                at, loops=(*at.loops, loop), guards=at.guards | self.expressions.reads(walk(header))
            )
            for other in getattr(getattr(node, "target", None), "elts", [])[1:]:
                self.add(node, at, "assign", header, other)
        elif isinstance(node, ast.If):
            self.add(node, at, "use", node.test)
            self.chosen |= texts(walk(node))
            at = replace(
                at,
                condition=node.lineno,
                guards=at.guards | self.expressions.reads(walk(node.test)),
            )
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
            self.assign(
                node, at, node.target, ast.BinOp(targets.loaded(node.target), node.op, node.value)
            )
        elif isinstance(node, ast.Return) and node.value:
            self.add(node, at, "return", node.value)
        elif isinstance(node, ast.Expr):
            call = node.value
            if isinstance(call, ast.Call) and last_name(call) == "append" and len(call.args) == 1:
                self.add(node, at, "append", call.args[0], getattr(call.func, "value", None))
            elif changed := targets.changed_in_place(call):
                self.add(node, at, "element", call, changed)
            else:
                self.add(node, at, "use", call)

    def assign(self, node: ast.stmt, at: _Place, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            values = getattr(value, "elts", [])
            paired = len(values) == len(target.elts)
            for place, inner in enumerate(target.elts):
                self.assign(node, at, inner, values[place] if paired else value)
        elif added := targets.appended(target, value):
            self.add(node, at, "append", added, target)
        else:
            element = isinstance(target, ast.Subscript) and not targets.key(target)
            self.add(node, at, "element" if element else "assign", value, target)

    def add(
        self, node: ast.stmt, at: _Place, kind: str, value: ast.expr, target: ast.expr | None = None
    ) -> int:
        variable, brackets = targets.split(target) if target else (None, [])
        name = (targets.key(variable) or last_name(variable)) if variable else ""
        scope = at.function if name in at.local else ""
        position = frozenset(
            x for bracket in brackets for x in self.expressions.reads(walk(bracket))
        )
        facts = self.expressions.facts(value) if self.with_facts else Facts()
        facts = facts._replace(
            reads=facts.reads | position | ({name} if kind == "append" else set()),
            subscripts=facts.subscripts.union(*map(bare, brackets)),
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
