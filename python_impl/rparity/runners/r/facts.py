"""What one R expression does (see `Facts` in runners/outline.py)."""

from functools import lru_cache

from rparity.runners.outline import Facts
from rparity.runners.r.syntax import Node, is_assignment, parse, walk

_MAPPERS = ("sapply", "vapply", "lapply", "replicate")
_KEEPERS = (
    *("c", "append", "as.integer", "as.numeric", "unlist", "(", "return", "invisible"),
    *("factor", "as.factor", "unname", "print"),
)
BUNDLES = ("list", "data.frame", "structure", "cbind", "rbind", "tibble")


def facts_of(node: Node) -> Facts:
    found: dict[str, set[str]] = {x: set() for x in ("name", "call", "text", "number", "empty")}
    subscripts, parameters = set[str](), {"T", "F"}
    for inner in walk(node):
        found[inner.kind].add(inner.word)
        if not inner.args:
            continue
        if inner.word in ("[", "[["):
            subscripts.update(name for x in inner.args[1:] for name in _bare(x))
        elif inner.word == "function":
            parameters.update(inner.names)
        elif "sort" in inner.names and inner.args[inner.names.index("sort")].word in ("TRUE", "T"):
            found["call"].add("sort")
    outer = node
    while outer.head in ("(", "print", "suppressWarnings", "suppressMessages") and outer.args:
        outer = outer.args[0]
    return Facts(
        reads=frozenset(found["name"] - parameters),
        calls=frozenset(found["call"]),
        outer=outer.head,
        subscripts=frozenset(subscripts - parameters),
        copies=frozenset(copied(node) or ()),
        texts=frozenset(found["text"]),
    )


@lru_cache(4096)
def facts_in(code: str) -> Facts:
    """Of code that R has written back as text. What cannot be read counts as computed."""
    try:
        [(node, _, _)] = parse(code)
    except (SyntaxError, ValueError):
        return Facts(reads=frozenset([code]), calls=frozenset(["?"]))
    inner = node.args[0] if node.head == "(" and node.args else node
    return facts_of(inner.args[0] if is_assignment(inner) else node)  # `(x <- 1)` shows `x`.


def _bare(node: Node) -> list[str]:
    """`i`, `-i` and `picks[n]` hold positions. `i + 1` and `1:i` say nothing about `i`."""
    if node.head == "cbind":
        return [name for x in node.args for name in _bare(x)]
    if node.head in ("[", "[[", "(") or (node.head == "-" and len(node.args) == 1):
        return _bare(node.args[0])
    return [node.word] if node.kind == "name" else []


def copied(node: Node) -> list[str] | None:
    """The variables whose values it holds as they are, or None if it computes any part."""
    if node.kind == "name":
        return [node.word]
    if node.head in _MAPPERS and len(node.args) > 1:
        node = node.args[1]
        while node.head in ("function", "{") and node.args:
            node = node.args[-1]
        return copied(node)
    if node.head not in _KEEPERS + BUNDLES:
        return None
    parts = [copied(x) for x in node.args]
    return None if node.head in _KEEPERS and None in parts else [y for x in parts for y in x or ()]
