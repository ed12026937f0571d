"""Version 1 holds a script's variables and some printed numbers, but no observations.

They are rebuilt from the script's code. What the file cannot tell stays in the ledger, unknown.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files

from rparity.recordings.document import Document
from rparity.runners.chance import Chance
from rparity.runners.observations import NOT_RECORDED, PRINTED, Observation
from rparity.runners.r.outline import facts_of, walk
from rparity.runners.r.syntax import Node, parse
from rparity.runners.run import Run
from rparity.values.model import opaque

_PRINTERS = ("print", "cat", "message", "writeLines")
_FORMATTERS = ("paste", "paste0", "sprintf", "format", "formatC", "as.character")
_WRITERS = re.compile(r"f?write(?!Lines)[\w.]*|save\w*|sink|dput")
_UNSEEN = re.compile(
    r"<-|=|<<-|\{|if|for|while|repeat|function|invisible|library|require|source|set\.seed|RNGkind"
    r"|RNGversion|setwd|options|rm|attach|detach|data|load|assign|stopifnot|stop|warning|View|close"
    r"|unlink|dir\.create|p_load|install\.packages|suppress\w+|Sys\.(set\w+|sleep)|\.rparity_\w+"
)
_DRAWING = re.compile(
    "|".join(map(re.escape, files("rparity.runners.r").joinpath("drawing.txt").read_text().split()))
    + r"|(geom_|theme_|dev\.|grid\.).*"
)


def migrated(run: Run, body: Document) -> Run:
    run.chance = Chance.from_json({name: body[name] for name in ("drew", "own_seeds")})
    run.observations = [*_Migration(run).observations()]
    return run


class _Migration:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.printed = {x: run.exact.pop(x) for x in [*run.exact] if x.startswith(PRINTED)}
        self.counts: Counter[int] = Counter()
        self.last_set = {x.name: x.statement for x in run.outline.sites if not x.scope}
        self.parsed = [node for node, _, _ in parse(run.source.code)]
        self.mentions = Counter(x.word for node in self.parsed for x in walk(node))

    def observations(self) -> Iterator[Observation]:
        for number, (node, runs) in enumerate(zip(self.parsed, self.run.plan.runs, strict=False)):
            is_unused = (
                node.args[1:]
                and node.args[1].head == "function"
                and self.mentions[node.args[0].word] == 1
            )
            if runs and not is_unused:
                yield from self.of_statement(node, number)
        yield from (Observation("held", name, value, 0) for name, value in self.printed.items())

    def of_statement(self, node: Node, number: int) -> Iterator[Observation]:
        for call in walk(node):
            if _WRITERS.fullmatch(call.head) or (call.head in _PRINTERS and _has_file(call)):
                name = next(
                    (x.word for x in walk(call) if x.kind == "text" and "." in x.word), "a file"
                )
                yield Observation("written", name, opaque(NOT_RECORDED), call.line, number)
            elif call.head in _PRINTERS and not _is_drawing(call):
                for value in _values(call):
                    yield self.shown(value, call.line, number, once=call is node)
        if self.is_visible(node):
            yield self.shown(node, node.line, number, once=True)

    def is_visible(self, node: Node) -> bool:
        quiet = (
            _UNSEEN.fullmatch(node.head) or _WRITERS.fullmatch(node.head) or node.head in _PRINTERS
        )
        returns = [
            x.facts.outer
            for x in self.run.outline.functions.get(node.head, ())
            if x.kind == "return"
        ]
        if node.head in self.run.outline.functions:
            quiet = all(x in (*_PRINTERS, "invisible") or _DRAWING.fullmatch(x) for x in returns)
        return not quiet and not _is_drawing(node) and node.kind in ("name", "call")

    def shown(self, node: Node, line: int, number: int, *, once: bool) -> Observation:
        """Of what was shown again and again, version 1 kept only the last value."""
        inner = node.args[0] if node.head == "(" else node
        inner = inner.args[0] if inner.head in ("<-", "=") else inner
        value = None
        if inner.kind == "name" and once and self.last_set.get(inner.word, -1) <= number:
            value = self.run.exact.get(inner.word)
        if node.kind == "call":
            self.counts[line] += 1
            name = f"{PRINTED}{line}" + f".{self.counts[line]}" * (self.counts[line] > 1)
            value = self.printed.pop(name, value) if once else None
        value = opaque(NOT_RECORDED) if value is None else value
        return Observation(
            "fixed" if node.kind == "text" else "shown", "", value, line, number, _code(node)
        )


def _has_file(call: Node) -> bool:
    return not {"file", "con"}.isdisjoint(call.names) or (
        call.head == "writeLines" and call.names[1:2] == ("",)
    )


def _is_drawing(node: Node) -> bool:
    wraps = node.head in ("+", "print", "(")
    return bool(_DRAWING.fullmatch(node.head)) or (
        wraps and any(map(_DRAWING.fullmatch, facts_of(node).calls))
    )


def _values(call: Node) -> Iterator[Node]:
    single = call.head in ("print", "writeLines", "format", "formatC")
    for name, value in [*zip(call.names, call.args, strict=True)][: 1 if single else None]:
        if name in ("", "x"):
            yield from _values(value) if value.head in _FORMATTERS else [value]


def _code(node: Node) -> str:
    if node.kind in ("text", "number", "empty"):
        return json.dumps(node.word, ensure_ascii=False) if node.kind == "text" else node.word
    return f"`{node.word or '?'}`" + f"({', '.join(map(_code, node.args))})" * (node.kind == "call")
