"""Plots, viewers and installers. None of them can change a result, so none may stop a script.

Where a module keeps no value that a plot gives, its plots are never drawn, and the plotting
library is not even imported. Otherwise they are drawn off screen.
"""

import ast
from collections.abc import Iterable
from itertools import takewhile

from rparity.runners.python import syntax
from rparity.runners.python.syntax import chain, hook, last_name, names_among, names_in, walk

PLOTTERS = ("matplotlib", "pylab", "seaborn", "plotly", "mpl_toolkits", "bokeh", "altair")
NOTEBOOK_TOOLS = ("IPython", "google.colab", "ipywidgets")
_IMAGES = ("PIL", "cv2", "imageio", "skimage.io")
_PANDAS_PLOTS = ("plot", "hist", "boxplot")
_GRIDS = ("arange", "linspace", "meshgrid")
_VIEWERS = (
    *("show", "imshow", "pause", "savefig", "use", "switch_backend", "ion", "ginput", "iplot"),
    *("waitforbuttonpress", "waitKey", "destroyAllWindows", "write_html", "write_image"),
)
_EFFECTS = ("append", "pop", "sort", "extend", "remove", "next", "random", "shuffle", "insert")


def is_from(module: str, packages: tuple[str, ...]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


class Drawing(ast.NodeTransformer):
    def __init__(self, tree: ast.Module) -> None:
        self.own = syntax.defined_names(tree)
        nodes = walk(tree)
        self.names = [node for node in nodes if isinstance(node, ast.Name)]
        self.used, stored = names_among(self.names), names_among(self.names, ast.Store)
        imported = [x for x in syntax.imports(tree) if x[0] not in stored]
        self.plotters = {name for name, module in imported if is_from(module, PLOTTERS)}
        self.images = {name for name, module in imported if is_from(module, _IMAGES)}
        self.roots = self.plotters | {x for x, y in imported if is_from(y, NOTEBOOK_TOOLS)}
        self.figures: set[str] = set()
        for node in (statements := syntax.statements(tree)):
            if isinstance(node, ast.Assign) and self.makes_figure(node.value):
                self.figures |= {x for target in node.targets for x in names_in(target, ast.Store)}
        self.plots = [node for node in statements if self.is_plot(node)]
        discarded = {x for node in self.plots for x in walk(node)}
        self.grids = self.grid_statements(tree, discarded)
        self.drawn = bool(self.figures) or any(
            node.id in self.plotters for node in self.names if node not in discarded
        )

    def grid_statements(self, tree: ast.Module, in_plots: set[ast.AST]) -> list[ast.Assign]:
        """The assignments that lay out a grid for a smooth curve, if only plots use it."""
        found, names = [], set[str]()
        for node in tree.body:
            match node:
                case ast.Assign([ast.Name() | ast.Tuple()], value) if last_name(
                    value
                ) in _GRIDS or (names and names_in(value) & names):
                    found.append(node)
                    names |= names_in(node, ast.Store)
        allowed = in_plots | {x for node in found for x in walk(node)}
        uses = [x for x in self.names if x.id in names]
        read = {x.id for x in uses if isinstance(x.ctx, ast.Load)}
        return found if read == names and allowed.issuperset(uses) else []

    def makes_figure(self, value: ast.expr) -> bool:
        links = list(chain(value))
        if last_name(links[-1]) in self.images:
            return last_name(value) in ("open", "imread")
        plots = any(isinstance(x, ast.Attribute) and x.attr in _PANDAS_PLOTS for x in links)
        if plots and isinstance(value, ast.Call) and not {*map(last_name, links)} & self.own:
            return True
        return last_name(links[-1]) in self.plotters | self.figures

    def is_plot(self, node: ast.AST) -> bool:
        """A statement that draws, and keeps no value."""
        if isinstance(node, ast.Assign) and not isinstance(node.targets[0], ast.Name | ast.Tuple):
            return _root(node.targets[0]) in self.roots
        if not isinstance(node, ast.Expr) or not isinstance(node.value, ast.Call):
            return False
        root = _root(node.value)
        if root in self.images:
            return last_name(node.value) in _VIEWERS
        return root in self.roots | {"display"} - self.own or self.makes_figure(node.value)

    def is_harmless(self, node: ast.AST) -> bool:
        """Whether cutting it short leaves every result as it would have been."""
        for inner in walk(node):
            name = last_name(inner) if isinstance(inner, ast.Name | ast.Attribute) else ""
            if isinstance(inner, ast.NamedExpr) or name in self.own or name in _EFFECTS:
                return False
        return True

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        nodes = walk(node)
        texts = " ".join(str(x.value) for x in nodes if isinstance(x, ast.Constant))
        runs = last_name(node.value) in ("system", "run", "call", "check_call", "check_output")
        if runs and "pip" in texts and "install" in texts:
            return ast.copy_location(ast.Expr(hook("skip", "an install")), node)
        lists = "check_output" in names_among(nodes) and "ls" in texts.split()
        if lists or _root(node.value) == "get_ipython":
            return ast.copy_location(ast.Expr(hook("skip", "a magic or shell line")), node)
        if not self.is_plot(node):
            return node
        harmless = self.is_harmless(node)
        links = list(chain(node.value))
        if _root(node.value) not in self.roots | self.images | self.figures | {"display"}:
            _unless_pandas(() if self.drawn else links)
        elif not self.drawn or last_name(node.value) in _VIEWERS:
            # Working out the arguments may draw random numbers, or fail.
            calls = [link for link in reversed(links) if isinstance(link, ast.Call)]
            made_from = [argument for call in calls for argument in syntax.arguments(call)]
            node.value = ast.copy_location(hook("undrawn", *made_from), node)
        return _tolerant(node, []) if harmless else node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        draws = self.is_plot(node) or self.makes_figure(node.value) or node in self.grids
        if not draws or not self.is_harmless(node):
            return node
        return _tolerant(node, sorted(names_in(ast.Tuple(node.targets), ast.Store)))

    def visit_For(self, node: ast.For) -> ast.stmt:
        """A loop over the parts of a figure, such as its bars, that only decorates them."""
        own = names_in(node, ast.Store)
        calls = [x for x in node.body if isinstance(x, ast.Expr)]
        rest = [x for x in node.body if x not in calls]
        harmless = (
            names_in(node.iter) & (self.figures | self.plotters)
            and calls
            and all(self.is_plot(x) or _root(x.value) in own for x in calls)
            and all(isinstance(x, ast.Assign) and last_name(x.targets[0]) in own for x in rest)
            and not any(self.is_read_after(node, name) for name in own)
            and self.is_harmless(node)
        )
        self.generic_visit(node)
        return _tolerant(node, []) if harmless else node

    def is_read_after(self, node: ast.stmt, name: str) -> bool:
        later = [x for x in self.names if x.id == name and x.lineno > (node.end_lineno or 0)]
        first = min((x.lineno for x in later), default=0)
        return any(x.lineno == first and isinstance(x.ctx, ast.Load) for x in later)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
        if getattr(node, "module", "") == "__future__":
            return [node]
        return [self.one_import(node, alias) for alias in node.names]

    visit_ImportFrom = visit_Import

    def one_import(self, node: ast.Import | ast.ImportFrom, alias: ast.alias) -> ast.stmt:
        single = ast.copy_location(
            type(node)(**{**dict(ast.iter_fields(node)), "names": [alias]}), node
        )
        [(name, module)] = syntax.imports(single)
        stand_in = [] if name == "*" else [_assign(name, hook("stand_in", module))]
        if is_from(module, NOTEBOOK_TOOLS) or (name in self.plotters - {"*"} and not self.drawn):
            return ast.copy_location(stand_in[0] if stand_in else ast.Pass(), node)
        optional = is_from(module, (*PLOTTERS, *_IMAGES, "tqdm"))
        if not optional and (name in self.used or name == "*"):
            return single
        return _attempt(single, "ImportError", [ast.Expr(hook("not_installed")), *stand_in])

    def visit_Try(self, node: ast.Try) -> ast.AST:
        # A script that guards an import has its own plan for when it fails.
        def is_guarded(statement: ast.stmt) -> bool:
            tools = any(is_from(module, NOTEBOOK_TOOLS) for _, module in syntax.imports(statement))
            return isinstance(statement, ast.Import | ast.ImportFrom) and not tools

        guarded = list(takewhile(is_guarded, node.body))
        node.body = node.body[len(guarded) :]
        self.generic_visit(node)
        node.body[:0] = guarded
        return node


def _root(node: ast.expr) -> str:
    """The `a` of `a.b(x)[0]`."""
    return last_name(list(chain(node))[-1])


def _unless_pandas(nodes: Iterable[ast.AST]) -> None:
    """`x.plot()` is skipped only if `x` turns out to be from pandas."""
    for node in list(nodes):
        if isinstance(node, ast.Attribute) and node.attr in _PANDAS_PLOTS:
            node.value = hook("unless_pandas", node.value)


def _tolerant(node: ast.stmt, names: list[str]) -> ast.stmt:
    stand_ins = [_assign(name, hook("stand_in", "")) for name in names]
    return _attempt(node, "Exception", [ast.Expr(hook("drawing_failed")), *stand_ins])


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _attempt(node: ast.stmt, error: str, otherwise: list[ast.stmt]) -> ast.stmt:
    handler = ast.ExceptHandler(ast.Name(error, ast.Load()), None, otherwise)
    return ast.copy_location(ast.Try([node], [handler], [], []), node)
