"""The sites of an R script (see runners/outline.py)."""

import re
from collections import Counter
from typing import NamedTuple

from rparity.runners.outline import ANONYMOUS, FIELD, Facts, Names, Outline, Site, Statement
from rparity.runners.r.facts import BUNDLES, copied, facts_in, facts_of
from rparity.runners.r.syntax import Node, is_assignment, parse, walk

_LOOPS = ("for", "while", "repeat")
_QUOTES = ("quote", "bquote", "substitute", "expression")
_BRANCHERS = ("switch", "ifelse", "if_else", "case_when")
_IN_PLACE = ("set", "setorder", "setorderv", "setkey", "setnames", "setcolorder")
_EXITS = ("return", "next", "break", "stop")
# A condition that asks only these is about the machine, and chooses no result.
_SURROUNDINGS = re.compile(r"require\w*|interactive|sys\.nframe|(file\.|dir\.)?exists")
# These send functions to other processes without naming them.
_SHIPPERS = re.compile(r"%dopar%|%dorng%|future.*")


def _texts(*nodes: Node) -> set[str]:
    return {x.word for node in nodes for x in walk(node) if x.kind == "text"}


class _Place(NamedTuple):
    line: int
    statement: int
    scope: str = ""
    function: str = ""
    loops: tuple[int, ...] = ()
    condition: int = 0
    guards: Names = frozenset()


class Reader:
    """Walks one script, and the files that it sources. Raises SyntaxError."""

    def __init__(self, code: str) -> None:
        self.parsed = parse(code)
        self.sites: list[Site] = []
        self.chosen: set[str] = set()
        self.parameters: set[str] = set()
        self.file = ""
        for number, (node, first, _) in enumerate(self.parsed):
            self.read(node, _Place(first, number))

    def include(self, name: str, code: str) -> None:
        """A sourced file counts as a part of the statement that sources it."""
        calls = [x for x in self.sites if "source" in x.calls]
        named = [x for x in calls if any(text.endswith(name) for text in x.facts.texts)]
        self.file, number = name, next((x.statement for x in named + calls), 0)
        for node, first, _ in parse(code):
            self.read(node, _Place(first, number))

    def outline(self) -> Outline:
        statements = [Statement(first, last, _sets(node)) for node, first, last in self.parsed]
        chosen, parameters = frozenset(self.chosen), frozenset(self.parameters)
        return Outline(tuple(statements), tuple(self.sites), chosen, parameters, facts_in)

    def only_called(self) -> list[str]:
        """Functions that the script calls and never passes on, so that nothing sees their code."""
        if not any(x.function for x in self.sites):
            return []
        nodes = [x for node, _, _ in self.parsed for x in walk(node)]
        called = {x.head for x in nodes}
        mentions = Counter(x.word for x in nodes if x.kind in ("name", "text"))
        definitions = (x for x in nodes if is_assignment(x) and x.args[1].head == "function")
        mentions.subtract(x.args[0].word for x in definitions)
        recursive = {x.function for x in self.sites if x.function in x.calls}
        own = {x.function for x in self.sites} - recursive
        shipped = any(map(_SHIPPERS.fullmatch, called))
        return [] if shipped else sorted(x for x in own & called if x and not mentions[x])

    def add(self, at: _Place, kind: str, facts: Facts, name: str = "", **more: object) -> int:
        site = Site(kind, name, position=frozenset(), facts=facts, file=self.file, **at._asdict())
        self.sites.append(site._replace(**more) if more else site)  # type: ignore[arg-type]
        return len(self.sites) - 1

    def read(self, node: Node, at: _Place, *, last: bool = False) -> None:
        """`last` says that its value is what the function returns."""
        if node.head == "{":
            self.block(node, at, last)
        elif node.head == "if":
            self.branches(node, at, last)
        elif node.head in _LOOPS:
            self.loop(node, at)
        elif is_assignment(node):
            self.assignment(node, at)
            if last:
                self.add(at, "return", facts_of(node.args[0]))
        else:
            self.inside(node, at)
            self.add(at, "return" if last or node.head == "return" else "use", facts_of(node))

    def block(self, node: Node, at: _Place, last: bool) -> None:
        for inner in node.args:
            self.read(inner, at._replace(line=inner.line), last=last and inner is node.args[-1])
        # What follows `if (...) return()` is that condition's other branch.
        for place, inner in enumerate(node.args):
            if inner.head in ("if", *_LOOPS) and any(x.word in _EXITS for x in walk(inner)):
                self.chosen |= _texts(*filter(_shows_only_text, node.args[place + 1 :]))
                break

    def branches(self, node: Node, at: _Place, last: bool) -> None:
        test, *branches = node.args
        facts = facts_of(test)
        self.inside(test, at)
        self.add(at, "use", facts)
        if not any(map(_SURROUNDINGS.fullmatch, facts.calls)):
            calls = [x for x in walk(branches[0]) if _shows_only_text(x)]
            self.chosen |= _texts(*(branches if len(branches) > 1 else calls))
        at = at._replace(guards=at.guards | facts.reads, condition=at.line)
        for branch in branches:
            self.read(branch, at, last=last)

    def loop(self, node: Node, at: _Place) -> None:
        *header, body = node.args
        facts = facts_of(header[-1]) if header else Facts()
        number = self.add(at, "loop", facts, header[0].word if node.head == "for" else "")
        exits = (x for x in walk(body) if x.head == "if" and any(y.word in _EXITS for y in walk(x)))
        guards = at.guards.union(facts.reads, *(facts_of(x.args[0]).reads for x in exits))
        self.read(body, at._replace(loops=(*at.loops, number), guards=guards))

    def assignment(self, node: Node, at: _Place) -> None:
        target, value = node.args
        root, field, brackets = _target(target)
        if value.head == "function":
            return self.function(value, at, root if target.kind != "call" else field)
        self.inside(value, at)
        value = value.args[0] if is_assignment(value) else value
        facts = facts_of(value)
        position = facts_of(Node("call", "", 0, brackets)) if brackets else Facts()
        grows = (
            value.head in ("c", "append", "rbind") and value.args[1:] and _is(value.args[0], target)
        )
        kind = "element" if target.kind == "call" else "assign"
        if grows or ("length" in position.calls and root in position.reads):
            kind = "append"
        if grows:
            facts = facts._replace(
                copies=frozenset(copied(value._replace(word="c", args=value.args[1:])) or ())
            )
        if target.kind == "call":
            facts = facts._replace(
                reads=facts.reads | position.reads,
                calls=facts.calls | ({"["} if brackets else set()),
                subscripts=facts.subscripts | facts_of(target).subscripts,
            )
        if field:
            itself = {x.args[1].word for x in walk(value) if x.head == "$"} & {field}
            own = facts._replace(reads=facts.reads | itself)
            self.add(at, kind, own, field, scope=FIELD, position=position.reads)
        scope = "" if node.head == "<<-" else at.scope
        self.add(at, kind, facts, root, scope=scope, position=position.reads)
        return None

    def function(self, node: Node, at: _Place, name: str) -> None:
        self.parameters.update(node.names)
        if name and not at.scope:
            at = _Place(at.line, at.statement, name, name)
            for parameter, default in zip(node.names[:-1], node.args, strict=False):
                self.add(at, "parameter", facts_of(default), parameter)
        self.read(node.args[-1], at._replace(scope=at.scope or ANONYMOUS), last=True)

    def inside(self, node: Node, at: _Place) -> None:
        """Statements hide in the arguments of calls such as `sapply` and `tryCatch`."""
        pending = [(node, at)]
        while pending:
            node, at = pending.pop()
            if node.head == "function":
                self.function(node, at, "")
            elif node.head in ("{", "if", *_LOOPS) or is_assignment(node):
                self.read(node, at)
            elif node.args and node.head not in _QUOTES:
                self.side_effects(node, at)
                if node.head in ("local", "with", "within"):
                    at = at._replace(scope=at.scope or ANONYMOUS)
                pending += [(x, at) for x in reversed(node.args) if x.kind == "call"]

    def side_effects(self, call: Node, at: _Place) -> None:
        if call.head in _BRANCHERS:
            self.chosen |= _texts(*call.args[1:])
        elif call.head == "tryCatch":
            tried = (x for name, x in zip(call.names, call.args, strict=True) if name != "finally")
            self.chosen |= _texts(*(y for x in tried for y in walk(x) if _shows_only_text(y)))
        elif call.head in BUNDLES:
            for name, x in zip(call.names, call.args, strict=True):
                if name and x.kind == "name":
                    self.add(at, "assign", facts_of(x), name, scope=FIELD)
        elif call.head == "assign" and call.args[0].kind == "text":
            self.add(at, "assign", facts_of(call), call.args[0].word)
        elif call.head in _IN_PLACE or any(x.head == ":=" for x in call.args):
            self.add(at, "element", facts_of(call), _target(call)[0])


def _is(one: Node, other: Node) -> bool:
    return [x.word for x in walk(one)] == [x.word for x in walk(other)]


def _shows_only_text(node: Node) -> bool:
    prints = node.head in ("print", "cat", "message", "writeLines")
    return prints and not any(x.kind == "name" for x in walk(node))


def _target(node: Node) -> tuple[str, str, tuple[Node, ...]]:
    """`x$a[i]` gives the variable `x`, the field `a`, and the expressions between brackets."""
    field, brackets = "", tuple[Node, ...]()
    while node.args:
        field = node.args[1].word if node.head == "$" else field
        brackets += node.args[1:] if node.head in ("[", "[[") else ()
        node = node.args[0]
    return node.word, field, brackets


def _sets(node: Node) -> tuple[str, ...]:
    """The names that `a <- b <- value` sets. `a <- a + 1` builds on a value, and replaces none."""
    names = []
    while is_assignment(node) and node.args[0].kind != "call":
        names.append(node.args[0].word)
        node = node.args[1]
    reads = facts_of(node).reads if names and node.head != "function" else ()
    return tuple(name for name in names if name not in reads)
