"""Version 1 holds a script's variables and some printed numbers, but no observations.

They are rebuilt from the script's code. What the file cannot tell stays in the ledger, unknown.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from typing import NamedTuple

from rparity.recordings.document import Document
from rparity.runners.chance import Chance
from rparity.runners.observations import (
    FORMAT,
    NOT_RECORDED,
    PRINTED,
    Observation,
    Piece,
    printing,
)
from rparity.runners.r.syntax import Node, is_assignment, parse, walk
from rparity.runners.run import Run
from rparity.values import RValue
from rparity.values.model import opaque

_UNKNOWN = opaque(NOT_RECORDED)
_PRINTERS = ("print", "cat", "message", "writeLines")
_FORMATTERS = ("paste", "paste0", "sprintf", "format", "formatC", "as.character")
_LOOPS = ("for", "while", "repeat")
# These give the value of their first argument.
_WRAPPERS = re.compile(r"return|try|tryCatch|local|suppress\w+")
_WRITERS = re.compile(r"f?write(?!Lines)[\w.]*|save\w*|sink|dput")
_INVISIBLE = re.compile(
    r"<-|=|<<-|for|while|repeat|function|invisible|library|require|source|set\.seed|RNGkind"
    r"|RNGversion|setwd|options|rm|attach|detach|data|load|assign|stopifnot|stop|warning|View|close"
    r"|unlink|dir\.create|p_load|install\.packages|Sys\.(set\w+|sleep)|\.rparity_\w+"
)
_DRAWING = re.compile(
    "|".join(map(re.escape, files("rparity.runners.r").joinpath("drawing.txt").read_text().split()))
    + r"|(geom_|theme_|dev\.|grid\.).*"
)
_LOADING = re.compile(r"if|[!{(]|require|library|install[._]\w+|suppress\w+|stop|c")
_DEEPEST = 50


def migrated(run: Run, body: Document) -> Run:
    run.chance = Chance.from_json({name: body[name] for name in ("drew", "own_seeds")})
    # One unknown stands for all the times that an expression was shown.
    run.observations = [
        *{
            (x.statement, x.line, x.code, x.name) if x.value is _UNKNOWN else at: x
            for at, x in enumerate(Migration(run).observations())
        }.values()
    ]
    # Nor can the file tell that a text was not chosen.
    sites = tuple(
        x._replace(facts=x.facts._replace(texts=frozenset())) if x.condition and not x.name else x
        for x in run.outline.sites
    )
    run.outline = replace(run.outline, sites=sites, chosen=frozenset())
    return run


class Place(NamedTuple):
    statement: int
    callers: tuple[str, ...] = ()
    repeats: bool = False  # Version 1 kept only the last value of what was shown again and again.
    branch: bool = False


class Migration:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.printed = {x: run.exact.pop(x) for x in [*run.exact] if x.startswith(PRINTED)}
        self.counts: Counter[int] = Counter()
        self.parsed = [node for node, _, _ in parse(run.source.code)]
        nodes = [x for node in self.parsed for x in walk(node)]
        self.mentions = Counter(x.word for x in nodes)
        assignments = [x.args for x in nodes if is_assignment(x)]
        self.functions = {x.word: y.args[-1] for x, y in assignments if y.head == "function"}
        self.figures = {x.word for x, y in assignments if _is_drawing(y)} - run.exact.keys()

    def observations(self) -> Iterator[Observation]:
        for number, (node, runs) in enumerate(zip(self.parsed, self.run.plan.runs, strict=False)):
            if runs:
                yield from self.within(node, Place(number))
                yield from self.of_sourced_files(node, number)
                yield from self.of_missing_packages(node, number)
            if runs and self.is_visible(node):
                at = Place(number, branch=node.head == "if")
                yield from printing([self.piece(node, node.line, at)], "", node.line, number, "")
        yield from (Observation("held", name, value, 0) for name, value in self.printed.items())

    def within(self, statement: Node, start: Place) -> Iterator[Observation]:
        pending = [(statement, start)]
        while pending:
            node, at = pending.pop()
            if is_assignment(node) and node.args[1].head == "function":
                continue
            yield from self.of_call(node, at)
            at = at._replace(
                repeats=at.repeats or node.head in (*_LOOPS, "function", "replicate"),
                branch=at.branch or node.head in ("if", "switch"),
            )
            pending += [(x, at) for x in reversed(node.args)]

    def of_call(self, node: Node, at: Place) -> Iterator[Observation]:
        if node.word in self.functions and node.kind != "text" and node.word not in at.callers:
            repeats = at.repeats or node.kind == "name" or self.mentions[node.word] > 2
            inner = at._replace(callers=(*at.callers, node.word), repeats=repeats)
            yield from self.within(self.functions[node.word], inner)
        elif _WRITERS.fullmatch(node.head) or (node.head in _PRINTERS and _has_file(node)):
            names = (x.word for x in walk(node) if x.kind == "text" and "." in x.word)
            yield Observation("written", next(names, "a file"), _UNKNOWN, node.line, at.statement)
        elif node.head in _PRINTERS and not self.is_figure(node):
            yield from self.of_printing(node, at)
        elif node.kind == "name" and node.word in _PRINTERS:
            yield unknown(node.line, at.statement)

    def of_printing(self, call: Node, at: Place) -> Iterator[Observation]:
        values = [*_values(call)]
        literals = f"c({', '.join(_code(x) for x in values if x.kind == 'text')})"
        pieces = [
            FORMAT.sub("", x.word) if x.kind == "text" else self.piece(x, call.line, at)
            for x in values
        ]
        for seen in printing(pieces, literals, call.line, at.statement, ""):
            # Which text a condition chose is not in the file.
            is_known = seen.kind == "shown" or self.run.outline.chosen.isdisjoint(
                x.word for x in values if x.kind == "text"
            )
            yield seen if is_known else unknown(call.line, at.statement)

    def of_sourced_files(self, node: Node, number: int) -> Iterator[Observation]:
        outline = self.run.outline
        if any(x.file for x in outline.sites):
            own = (x for x in outline.sites if x.statement == number and not x.function)
            calls = {call for x in outline.reach(own) if x.file for call in x.calls}
            if any(x in _PRINTERS or _WRITERS.fullmatch(x) for x in calls):
                yield unknown(node.line, number)

    def of_missing_packages(self, node: Node, number: int) -> Iterator[Observation]:
        """`require` gave TRUE for some packages that R lacked, and may have chosen a branch."""
        calls = [x for x in walk(node) if x.head]
        asked = (x.args[0].word for x in calls if x.head == "require" and x.args)
        notes = " ".join(self.run.adapted)
        lacked = any(f"package {name} is not installed" in notes for name in asked)
        if lacked and not all(_LOADING.fullmatch(x.head) for x in calls):
            yield unknown(node.line, number)

    def is_figure(self, node: Node) -> bool:
        inner = node.args[0] if node.head == "print" and node.args else node
        return _is_drawing(node) or (inner.kind == "name" and inner.word in self.figures)

    def is_visible(self, node: Node, callers: tuple[str, ...] = ()) -> bool:
        if node.head in self.functions:
            body = self.functions[node.head]
            ends = [body, *(x for x in walk(body) if x.head == "return")]
            inner = (*callers, node.head)
            return node.head not in callers and any(self.is_visible(x, inner) for x in ends)
        if node.head in ("{", "if") or _WRAPPERS.fullmatch(node.head):
            given = {"{": node.args[-1:], "if": node.args[1:]}.get(node.head, node.args[:1])
            return any(self.is_visible(x, callers) for x in given)
        is_quiet = _INVISIBLE.fullmatch(node.head) or _WRITERS.fullmatch(node.head)
        is_code = node.kind == "name" and node.word in self.functions
        shows = node.kind in ("name", "call") and node.head not in _PRINTERS
        return shows and not (is_quiet or is_code or self.is_figure(node))

    def piece(self, node: Node, line: int, at: Place) -> Piece:
        value = self.variable(node.word, line, at) if node.kind == "name" else _UNKNOWN
        if node.kind == "call":
            self.counts[line] += 1
            name = f"{PRINTED}{line}" + f".{self.counts[line]}" * (self.counts[line] > 1)
            value = self.printed.pop(name, _UNKNOWN)
        return Piece(_code(node), _UNKNOWN if at.repeats else value)

    def variable(self, name: str, line: int, at: Place) -> RValue:
        """Its final value, if it was surely shown, and nothing can have changed it since."""
        outline = self.run.outline
        function = at.callers[-1] if at.callers else ""
        scope = function if any(x.name == name for x in outline.functions.get(function, ())) else ""
        if scope:
            later = [x for x in outline.functions[scope] if x.line > line]
        else:
            later = outline.reach(
                x
                for x in outline.sites
                if not x.function and (x.statement, x.line) > (at.statement, line)
            )
        if at.branch or any((x.name, x.scope) == (name, scope) for x in later):
            return _UNKNOWN
        return self.run.exact.get(f"{scope}().{name}" if scope else name, _UNKNOWN)


def unknown(line: int, statement: int) -> Observation:
    return Observation("shown", "", _UNKNOWN, line, statement, "unknown(..1)")


def _has_file(call: Node) -> bool:
    named = not {"file", "con"}.isdisjoint(call.names)
    return named or (call.head == "writeLines" and call.names[1:2] == ("",))


def _is_drawing(node: Node) -> bool:
    calls = walk(node) if node.head in ("+", "print", "(") else [node]
    return any(_DRAWING.fullmatch(x.head) for x in calls)


def _values(call: Node) -> Iterator[Node]:
    single = call.head in ("print", "writeLines", "format", "formatC")
    for name, value in [*zip(call.names, call.args, strict=True)][: 1 if single else None]:
        if name in ("", "x"):
            yield from _values(value) if value.head in _FORMATTERS else [value]


def _code(node: Node, depth: int = 0) -> str:
    """Of a long sum, the last terms are enough to tell that it is computed."""
    if node.kind in ("text", "number", "empty"):
        return json.dumps(node.word, ensure_ascii=False) if node.kind == "text" else node.word
    inner = ", ".join(_code(x, depth + 1) for x in node.args) if depth < _DEEPEST else "..1"
    return f"`{node.word or '?'}`" + f"({inner})" * (node.kind == "call")
