"""IPython's magics, spelled as it hands them to Python: `get_ipython().run_line_magic(...)`.

One that only wraps code gives way to that code. Those that can change a result are carried out
by `perform`. The rest are skipped.
"""

import ast
import contextlib
import os
import re
import shlex
import sys
import timeit
from collections.abc import Callable
from getopt import getopt
from typing import Any

from rparity.runners.sources.notebooks import read_python

_PERFORMED = ("cd", "env", "set_env", "file", "writefile", "run", "timeit")
_OPTIONS = re.compile(r"\s*(?:(?:-[nrplsTDv]\s*[\w.]+|-[a-z]+|--[\w-]+)(?:\s+|$))*")
_left: list[str] = []  # For `%cd -`. Each run is a fork, and has its own.


class Magics(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr | ast.Assign) -> ast.AST | list[ast.stmt]:
        if (magic := _magic(node.value)) is None:
            return node
        try:
            body = self.visit(
                ast.parse(_python_for(*magic, kept=isinstance(node, ast.Assign)))
            ).body
        except SyntaxError as error:
            error.lineno = node.lineno
            raise
        if isinstance(node, ast.Assign) and magic[0] in ("time", "pwd", "timeit"):
            value = body.pop().value if isinstance(body[-1], ast.Expr) else ast.Constant(None)
            body.append(ast.Assign(node.targets, value))
        for statement in body:
            for inner in ast.walk(statement):
                ast.copy_location(inner, node)
        return list(body)

    visit_Assign = visit_Expr


def _magic(node: ast.expr) -> tuple[str, str, str] | None:
    """Its name, its line and its cell. A shell line has no name."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), given):
            texts = [str(x.value) for x in given if isinstance(x, ast.Constant)]
            if method in ("system", "getoutput"):
                return "", "", ""
            if method in ("magic", "run_line_magic", "run_cell_magic") and len(texts) == len(given):
                name, _, line = " ".join(texts[:2]).strip().partition(" ")
                return (
                    name.removeprefix("%") if method == "magic" else name,
                    line,
                    "".join(texts[2:]),
                )
    return None


def _python_for(name: str, line: str, cell: str, *, kept: bool) -> str:
    if name in ("time", "prun"):
        line = line if name == "time" else _OPTIONS.sub("", line, count=1)
        code = f"{line.removeprefix('--no-raise-error')}\n{cell}".strip()
        return read_python("", code).code or "pass"
    if name == "capture":
        output = [word for word in line.split() if word.isidentifier()]
        stand_in = f"{output[0]} = __rparity__.stand_in('')" if output else "pass"
        return f"{read_python('', cell).code}\n{stand_in}"
    if name == "pwd" and kept:
        return "__import__('os').getcwd()"
    if name in _PERFORMED:
        return f"__rparity__.magic({name!r}, {line!r}, {cell!r}, globals())"
    return "__rparity__.skip('a magic or shell line')"


def perform(
    name: str,
    line: str,
    cell: str,
    namespace: dict[str, Any],
    run_file: Callable[[str, dict[str, Any]], None],
) -> None:
    if name == "timeit":
        _time(line, cell, namespace)
        return
    if re.search("[${]", line):
        from IPython.utils.text import DollarFormatter

        with contextlib.suppress(Exception):  # IPython too keeps what it cannot fill in.
            line = DollarFormatter().vformat(line, [], dict(namespace))
    if name == "cd":
        _change_folder(re.sub(r"^-q\s+", "", line.strip()).strip("\"'").replace("\\ ", " "))
    elif name in ("file", "writefile"):
        options, (path, *_) = getopt(shlex.split(line), "a", ["append"])
        with open(os.path.expanduser(path), "a" if options else "w", encoding="utf-8") as file:
            file.write(cell)
    elif name == "run":
        _run(shlex.split(line), namespace, run_file)
    elif setting := re.fullmatch(r"\s*([^\s=]+)\s*[=\s]\s*(.*?)\s*", line):
        os.environ[setting[1]] = setting[2]


def _change_folder(folder: str) -> None:
    here = os.getcwd()
    with contextlib.suppress(OSError):  # IPython says so, and goes on.
        os.chdir(_left[-1] if folder == "-" and _left else os.path.expanduser(folder or "~"))
        _left.append(here)


def _time(line: str, cell: str, namespace: dict[str, Any]) -> None:
    """What timed code assigns is lost, but what it changes in place stays."""
    code = _OPTIONS.sub("", line, count=1)
    counts = {x: int(n) for x, n in re.findall(r"-([nr])\s*(\d+)", line.removesuffix(code))}
    # Without -n the count depends on the clock. Twice shows whether it matters.
    number, repeat = (counts["n"], counts.get("r", 7)) if "n" in counts else (1, 2)
    setup, code = (code, cell) if cell else ("", code)
    timeit.repeat(code or "pass", setup or "pass", repeat=repeat, number=number, globals=namespace)


def _run(
    words: list[str], namespace: dict[str, Any], run_file: Callable[[str, dict[str, Any]], None]
) -> None:
    options, (path, *given) = getopt(words, "einGt")
    flags = {flag for flag, _ in options}
    if not os.path.splitext(path)[1] and not os.path.isfile(path):
        path += ".py"
    name = os.path.splitext(os.path.basename(path))[0] if "-n" in flags else "__main__"
    shares = "-i" in flags or path.endswith((".ipynb", ".ipy"))
    own = namespace if shares else {"__name__": name, "__file__": os.path.abspath(path)}
    before, sys.argv = sys.argv, [path, *given]
    try:
        with contextlib.suppress(SystemExit):  # It ends that file, and not the notebook.
            run_file(path, own)
    finally:
        sys.argv = before
    namespace.update({key: value for key, value in own.items() if not key.startswith("__")})
