"""R's grammar, read without R: a replayed test has none, and R walks its own trees slowly."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""[^\S\n]*(?:\#[^\n]*)?(?:
    (?P<text>[rR](?P<quote>["'])(?P<dashes>-*)(?:\(.*?\)|\[.*?\]|\{.*?\})(?P=dashes)(?P=quote)
        |"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<number>(?:0[xX][\da-fA-F.]+(?:[pP][-+]?\d+)?|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)[Li]?)
    |(?P<name>[\w.]+|`(?:[^`\\]|\\.)*`)
    |(?P<sign><<-|->>|:::|<-|->|::|:=|\|>|\|\||&&|[<>=!]=|\*\*|\[\[|%[^%\n]*%|.|\Z))""",
    re.VERBOSE | re.DOTALL,
)
_LEVELS = (
    *("?", "=", "<- <<- :=", "-> ->>", "~", "| ||", "& &&", "!", "== != < > <= >="),
    *("+ -", "* /", "|> %", ":", "negation", "^ **", "( [ [[ $ @ :: :::"),
)
_BINDING = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
_PREFIX = {"!": _BINDING.pop("!"), "~": _BINDING["~"], "?": _BINDING["?"]}
_PREFIX |= dict.fromkeys("+-", _BINDING.pop("negation"))
_RIGHT_FIRST = ("=", "<-", "<<-", ":=", "^", "**")
_ASSIGNMENTS = ("<-", "=", "<<-")
_PIPES = ("|>", "%>%", "%<>%", "%$%", "%T>%")
_CONSTANTS = re.compile(r"TRUE|FALSE|NULL|Inf|NaN|NA(_\w+_)?")
_ESCAPE = re.compile(
    r"\\(?:([uU]\{[\da-fA-F]+\}|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8})"
    r"|([0-7]{1,3})|(.))",
    re.DOTALL,
)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


class Node(NamedTuple):
    """`kind` is "name", "text", "number", "call", or "empty" for the gap in `x[i, ]`.

    A call's `word` is its function's last name. Pipes are read as the calls that they stand for.
    """

    kind: str
    word: str
    line: int
    args: tuple["Node", ...] = ()
    names: tuple[str, ...] = ()  # Of the arguments, or of a function's parameters.
    callee: "Node | None" = None  # Where the function is more than a name.

    @property
    def head(self) -> str:
        return self.word if self.kind == "call" else ""


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


def parse(code: str) -> list[tuple[Node, int, int]]:
    """Each top-level statement, with its first and last line. Raises SyntaxError."""
    return _Parser(code).statements("")


def walk(node: Node) -> Iterator[Node]:
    """Without recursion, since a long sum is a deep tree. A field's name is no variable."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if node.word in ("$", "@"):
            pending += node.args[:1]
        elif node.args and node.word not in ("::", ":::"):
            pending += reversed(node.args)
        if node.callee:
            pending.append(node.callee)


def is_assignment(node: Node) -> bool:
    return node.head in _ASSIGNMENTS and len(node.args) == 2


def _tokens(code: str) -> Iterator[_Token]:
    line = 1
    for found in _TOKEN.finditer(code):
        kind = str(found.lastgroup)
        yield _Token(kind, found[kind], line)
        line += found[kind].count("\n")


def _unquoted(text: str) -> str:
    if text[0] in "rR":
        return text[2:-1].strip("-")[1:-1]
    return _ESCAPE.sub(_unescaped, text[1:-1])


def _unescaped(escape: re.Match[str]) -> str:
    hexadecimal, octal, other = escape.groups()
    if other:
        return _CONTROLS.get(other, other)
    number = int(octal, 8) if octal else int(hexadecimal[1:].strip("{}"), 16)
    return chr(min(number, sys.maxunicode))


def _call(word: str, line: int, *args: Node) -> Node:
    return Node("call", word, line, args, ("",) * len(args))


def _operation(sign: str, left: Node, right: Node) -> Node:
    if sign in ("->", "->>"):
        return _call("<-" if sign == "->" else "<<-", left.line, right, left)
    if sign not in _PIPES:
        return _call(sign, left.line, left, right)
    right = right.args[1] if right.head == "::" else right
    call = Node("call", right.word, left.line, (left, *right.args), ("", *right.names))
    if right.head in ("{", "(", "function"):
        call = _call("", left.line, left, right)
    return _call("<-", left.line, left, call) if sign == "%<>%" else call


class _Parser:
    def __init__(self, code: str) -> None:
        self.tokens = [*_tokens(code)]
        self.at = 0
        self.brackets = [""]

    def peek(self, *, past_lines: bool = False) -> _Token:
        while (past_lines or self.brackets[-1] == "(") and self.tokens[self.at].text == "\n":
            self.at += 1
        return self.tokens[self.at]

    def take(self, wanted: str | None = None) -> _Token:
        token = self.peek(past_lines=True)
        if not token.text or wanted not in (None, token.text):
            raise self.unexpected(token)
        self.at += 1
        return token

    def unexpected(self, token: _Token) -> SyntaxError:
        what = repr(token.text[:30]) if token.text else "end of input"
        return SyntaxError(f"unexpected {what}", ("", token.line, 0, ""))

    def statements(self, closing: str) -> list[tuple[Node, int, int]]:
        found = []
        while (token := self.peek(past_lines=True)).text != closing:
            if token.text == ";":
                self.at += 1
                continue
            node = self.expression()._replace(line=token.line)
            if (end := self.peek()).text not in ("\n", ";", closing):
                raise self.unexpected(end)
            found.append((node, token.line, end.line))
        return found

    def expression(self, floor: int = 0) -> Node:
        left = self.operand()
        while (token := self.peek()).kind == "sign":
            sign = token.text
            level = _BINDING.get("%" if sign.startswith("%") else sign, 0)
            if level <= floor:
                break
            self.at += 1
            if sign in ("(", "[", "[["):
                left = self.applied(left, sign)
            else:
                right = self.expression(level - (sign in _RIGHT_FIRST))
                left = _operation(sign, left, right)
        return left

    def operand(self) -> Node:
        kind, text, line = token = self.take()
        if kind == "text" or text[0] == "`":
            return Node(kind, _unquoted(text), line)
        if text in ("function", "\\", "if", "for", "while", "repeat"):
            return self.construct(text, line)
        if kind != "sign" and text not in ("else", "in"):
            return Node("number" if _CONSTANTS.fullmatch(text) else kind, text, line)
        if text == "(":
            return _call("(", line, *self.arguments(")")[0])
        if text == "{":
            self.brackets.append("{")
            block = [node for node, _, _ in self.statements("}")]
            self.take("}")
            self.brackets.pop()
            return _call("{", line, *block)
        if text not in _PREFIX:
            raise self.unexpected(token)
        inner = self.expression(_PREFIX[text])
        signed = inner.kind == "number" and text in "+-"
        return inner._replace(word=text + inner.word) if signed else _call(text, line, inner)

    def construct(self, word: str, line: int) -> Node:
        if word == "repeat":
            return _call(word, line, self.expression())
        self.take("(")
        counter = [self.operand()] if word == "for" else []
        if counter:
            self.take("in")
        header, names = self.arguments(")")
        body = [self.expression()]
        if word in ("function", "\\"):
            parameters = [name or given.word for name, given in zip(names, header, strict=True)]
            defaults = [
                x if name else Node("empty", "", line)
                for name, x in zip(names, header, strict=True)
            ]
            return Node("call", "function", line, (*defaults, *body), (*parameters, ""))
        before = self.at
        if word == "if" and self.peek(past_lines=len(self.brackets) > 1).text == "else":
            self.at += 1
            body.append(self.expression())
        else:
            self.at = before
        return _call(word, line, *counter, *header, *body)

    def applied(self, left: Node, opening: str) -> Node:
        args, names = self.arguments(")" if opening == "(" else "]")
        if opening == "[[":
            self.take("]")
        if opening != "(":
            args, names = (args, names) if args else ((Node("empty", "", left.line),), ("",))
            return Node("call", opening, left.line, (left, *args), ("", *names))
        if left.kind != "call":
            return Node("call", left.word, left.line, args, names)
        word = left.args[1].word if left.word in ("::", ":::", "$", "@") else ""
        return Node("call", word, left.line, args, names, None if "::" in left.word else left)

    def arguments(self, closing: str) -> tuple[tuple[Node, ...], tuple[str, ...]]:
        self.brackets.append("(")
        args: list[Node] = []
        names = []
        while args or self.peek().text != closing:
            name, value = "", self.argument(closing)
            if self.peek().text == "=":
                self.at += 1
                name, value = value.word, self.argument(closing)
            args.append(value)
            names.append(name)
            if self.peek().text != ",":
                break
            self.at += 1
        self.take(closing)
        self.brackets.pop()
        return tuple(args), tuple(names)

    def argument(self, closing: str) -> Node:
        if (token := self.peek()).text in (",", closing):
            return Node("empty", "", token.line)
        return self.expression(_BINDING["="])
