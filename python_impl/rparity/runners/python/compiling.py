"""Compiles a port and its own modules, with the hooks through which session.py watches them."""

import __future__

import ast
import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

from rparity.garbage import uncollected
from rparity.runners.options import Options
from rparity.runners.outline import Site
from rparity.runners.python import (
    printing,
    rewrite,
    syntax,
)
from rparity.runners.python.drawing import Drawing
from rparity.runners.python.outline import Reader


@contextlib.contextmanager
def _deep_trees() -> Iterator[None]:
    """A long sum is a deep tree, and `ast` recurses into it by several calls for each term."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 20_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class Compiler:
    """Keeps what it learns of all the files of one run."""

    def __init__(
        self, options: Options, cells: list[int], load_libraries: Callable[[list[str]], None]
    ) -> None:
        self.options = options
        self.cells = cells
        self.load_libraries = load_libraries
        self.sites: list[Site] = []
        self.resized: set[int] = set()
        self.imported: set[str] = set()
        self.plot_lines: set[int] = set()

    @_deep_trees()
    @uncollected()
    def compile(self, code: str, path: str, run_by: int | None = None) -> list[CodeType]:
        """The code of each top-level statement. `run_by` is the statement that pulls in a file."""
        main = run_by is None
        tree = syntax.parse(code, main=main)
        imported = [module for _, module in syntax.imports(tree)]
        self.imported |= {module.rpartition(".")[0] for module in imported}
        self.load_libraries(imported)
        self.resized |= rewrite.resize(tree, self.options.resize) if self.options.resize else set()
        if main and self.options.edit:
            rewrite.give_argument(tree, self.options.edit)
        # The host has read the facts of the script itself.
        reader, drawing = Reader(tree, len(self.sites), with_facts=not main), Drawing(tree)
        for node in drawing.plots if main else ():
            self.plot_lines.update(range(node.lineno, node.end_lineno + 1))  # type: ignore[attr-defined]
        elsewhere: dict[str, Any] = {"file": os.path.basename(path), "statement": run_by}
        self.sites += [site if main else site._replace(**elsewhere) for site in reader.sites]
        # numba compiles functions, and could not compile our hooks.
        functions = not any(module.startswith("numba") for module in imported)
        if functions:
            rewrite.keep_locals(reader)
        ends = printing.cell_ends(tree, self.cells) if main else ()
        showing = printing.Printing(tree, ends, compiles=not functions)
        flags = __future__.annotations.compiler_flag * ("__future__.annotations" in imported)
        compiled = []
        for statement in tree.body:
            part = ast.Module([statement], [])
            if self.options.watch:
                rewrite.Tracing(reader, functions=functions).visit(part)
            ast.fix_missing_locations(showing.visit(drawing.visit(part)))
            compiled.append(compile(part, path, "exec", flags, dont_inherit=True))
        return compiled
