"""One run of a Python script, inside a fork of the worker. The script knows it as `__rparity__`."""

import __future__

import ast
import builtins
import contextlib
import importlib.machinery
import io
import os
import sys
import traceback
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

import numpy as np

from rparity.garbage import uncollected
from rparity.limits import MAX_CALLS
from rparity.runners.chance import Chance
from rparity.runners.files import Files
from rparity.runners.observations import Observation
from rparity.runners.options import Options
from rparity.runners.outline import Site
from rparity.runners.python import (
    ending,
    inert,
    libraries,
    magics,
    printing,
    rewrite,
    syntax,
    variables,
)
from rparity.runners.python.drawing import Drawing
from rparity.runners.python.outline import Reader
from rparity.runners.python.reading import Reading
from rparity.runners.python.routing import Routing
from rparity.runners.python.showing import Bystander, Showing
from rparity.runners.python.stream import Stream
from rparity.runners.python.trace import Tracer
from rparity.runners.serving import Request, end_fork
from rparity.runners.sources import read_source

_INLINE = ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>", "<lambda>")


@contextlib.contextmanager
def _deep_trees() -> Iterator[None]:
    """A long sum is a deep tree, and `ast` recurses into it by several calls for each term."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 20_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class Session(Showing):
    def __init__(self, request: Request, folder: str) -> None:
        super().__init__(request["path"])
        self.request = request
        self.options: Options = request["options"]
        self.files = Files(request, folder)
        self.reading = Reading(
            self.files, request["tables"], self.script_files.__contains__, self.skip
        )
        self.sites: list[Site] = []
        self.resized: set[int] = set()
        self.adapted: dict[tuple[int | None, str], None] = {}
        self.frames: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.modules = [ModuleType("__main__")]
        self.imported: set[str] = set()
        self.replaced: list[tuple[str, int, object]] = []
        self.plot_lines: set[int] = set()
        self.routing = None
        if self.options.seed is not None and not self.options.own_random:
            seed = int(self.options.seed)
            stream = Stream(self, seed, self.options.sample_kind, self.options.follows)
            self.routing = Routing(stream, seed)
        self.tracer = self.options.watch and Tracer(self.options.watch, self)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Bystander, ()

    def run(self) -> dict[str, Any]:
        self.prepare()
        try:
            self.run_statements()
        except SystemExit as exit:
            if exit.code not in (0, None):
                return self.result(self.describe(exit))
            if self.statement < len(self.request["plan"].runs) - 1:
                self.adapted[self.describe(exit)[1], "the script exited here"] = None
        except BaseException as error:
            return self.result(self.describe(error))
        ending.wind_up()
        self.note_other_output()
        return self.result(None)

    @uncollected()
    def result(self, failure: tuple[str, int | None] | None) -> dict[str, Any]:
        self.reading.busy = True
        if self.tracer:
            return {"trace": self.tracer.result(whole=not failure)}
        if failure and self.routing and not self.options.follows and self.routing.stream.families:
            return {"waits": failure[1]}  # With R's own numbers it may not fail.
        if failure:
            return {"failure": failure}
        for name, statement, value in self.replaced:
            self.observations.append(Observation("held", name, self.convert(value), 0, statement))
        calls = {name: frames for name, frames in self.frames.items() if len(frames) <= MAX_CALLS}
        return {
            "variables": variables.collect(self.modules, calls, self.sites, self.imported),
            "observations": self.observations,
            "written": self.files.contents(),
            "sites": [site for site in self.sites if site.file],
            "reads": list(self.files.reads.values()),
            "adapted": [*self.adapted, *((None, note) for note in self.files.notes())],
            "modules": sorted(map(self.files.real, self.script_files - {self.path})),
            "resized": sorted(self.resized),
            "chance": self.routing.lender.facts() if self.routing else Chance(),
        }

    def convert(self, value: object) -> Any:
        return variables.convert(value, self.modules)

    def prepare(self) -> None:
        self.files.enter()
        main = sys.modules["__main__"] = self.modules[0]
        main.__file__ = self.files.scratch + self.path
        sys.argv = [main.__file__]
        sys.path[:] = [self.files.work, *self.request["sys_path"]]
        sys.dont_write_bytecode = True
        sys.meta_path.insert(2, self)
        sys.stdin = _Prompt(self)
        np.random.seed()
        vars(builtins).update(display=inert.Inert(), get_ipython=inert.Inert(), input=self.prompt)
        vars(main).update(__rparity__=self)
        sys.breakpointhook = self.prompt
        ending.forget_workers_handlers()
        self.screen.listen()
        self.reading.install()
        if self.routing:
            self.routing.install()
        if self.tracer:
            for name in ("note", "begin_pass", "enter_loop", "leave_loop"):
                setattr(self, name, getattr(self.tracer, name))
            if self.routing:
                self.routing.stream.log = self.tracer.log_draws

    @_deep_trees()
    @uncollected()
    def compile(self, code: str, path: str, *, main: bool) -> list[CodeType]:
        """The code of each top-level statement."""
        tree = syntax.parse(code, main=main)
        imported = [module for _, module in syntax.imports(tree)]
        self.imported |= {module.rpartition(".")[0] for module in imported}
        libraries.load(imported)
        libraries.patch(self.reading, self.adapt, self.routing)
        self.resized |= rewrite.resize(tree, self.options.resize) if self.options.resize else set()
        if main and self.options.edit:
            rewrite.give_argument(tree, self.options.edit)
        # The host has read the facts of the script itself.
        reader, drawing = Reader(tree, len(self.sites), with_facts=not main), Drawing(tree)
        for node in drawing.plots if main else ():
            self.plot_lines.update(range(node.lineno, node.end_lineno + 1))  # type: ignore[attr-defined]
        elsewhere: dict[str, Any] = {"file": os.path.basename(path), "statement": self.statement}
        self.sites += [site if main else site._replace(**elsewhere) for site in reader.sites]
        # numba compiles functions, and could not compile our hooks.
        functions = not any(module.startswith("numba") for module in imported)
        if functions:
            rewrite.keep_locals(reader)
        ends = printing.cell_ends(tree, self.request["cells"]) if main else ()
        showing = printing.Printing(tree, ends, compiles=not functions)
        flags = __future__.annotations.compiler_flag * ("__future__.annotations" in imported)
        compiled = []
        for statement in tree.body:
            part = ast.Module([statement], [])
            if self.tracer:
                rewrite.Tracing(reader, functions=functions).visit(part)
            ast.fix_missing_locations(showing.visit(drawing.visit(part)))
            compiled.append(compile(part, path, "exec", flags, dont_inherit=True))
        self.script_files.add(path)
        return compiled

    def run_statements(self) -> None:
        plan, namespace = self.request["plan"], vars(self.modules[0])
        compiled = self.compile(self.request["code"], self.path, main=True)
        for self.statement, runs in enumerate(plan.runs):
            if self.statement == plan.first and self.routing:
                self.routing.stream.restart()
                if self.tracer:
                    self.tracer.forget_draws()
            for name in plan.replaces[self.statement]:
                if variables.is_data(name, namespace.get(name, self.run)):
                    value = deepcopy(namespace[name]) if self.options.keep else namespace[name]
                    self.replaced.append((name, self.statement, value))
            if runs:
                exec(compiled[self.statement], namespace)
            if self.routing:
                self.routing.notice_libraries()
            for name in plan.sets[self.statement]:
                namespace[name] = self.options.set[name]

    def line(self, frames: traceback.StackSummary | None = None) -> int | None:
        lines = [x.lineno for x in frames or traceback.extract_stack() if x.filename == self.path]
        return lines[-1] if lines else self.request["starts"][self.statement]

    def describe(self, error: BaseException) -> tuple[str, int | None]:
        frames = traceback.extract_tb(error.__traceback__)
        message = f"{type(error).__name__}: {error}".replace(self.files.scratch, "").rstrip(": ")
        inner = [frame for frame in frames if frame.filename in self.script_files]
        if inner and inner[-1].filename != self.path:
            message += f" (in {os.path.basename(inner[-1].filename)} line {inner[-1].lineno})"
        if isinstance(error, ModuleNotFoundError):
            message += ". Install it into the Python that runs rparity."
        elif isinstance(error, FileNotFoundError):
            message += f". {self.files.advice(str(error.filename))}"
        elif isinstance(error, MemoryError):
            message += ". The script ran out of memory."
        return message, self.line(frames)

    def halt(self, message: str) -> NoReturn:
        end_fork(self.files.temporary, self.result((message, self.line())))

    def prompt(self, *_: object) -> NoReturn:
        self.halt(
            "input() asks for input, and no one is there to answer. "
            "Give the value with `set={'NAME': 'VALUE'}`."
        )

    def refuse_draw(self, what: str) -> None:
        if self.statement >= self.request["plan"].first:
            self.halt(
                f"{what} cannot be routed to R's random numbers. Make the draw in another way "
                "(see rparity.rlike), or let the port draw for itself with `own_random=True`."
            )

    def wait_for_reference(self) -> NoReturn:
        end_fork(self.files.temporary, {"waits": self.line()})

    def is_plotting(self) -> bool:
        return self.line() in self.plot_lines

    # The script's rewritten code calls the methods below.

    def keep(self, name: str) -> None:
        frames = self.frames[name]
        if len(frames) <= MAX_CALLS and self.statement >= self.request["plan"].first:
            frames.append(dict(sys._getframe(1).f_locals))

    def adapt(self, what: str) -> None:
        self.adapted[self.line(), what] = None

    def skip(self, what: str) -> None:
        self.adapt(f"{what} was skipped")

    def undrawn(self, *made_from: object) -> inert.Inert:
        self.adapted[None, "its plots were not drawn"] = None
        return inert.Inert()

    def unless_pandas(self, value: object) -> object:
        """Stands in for a table that is only to be plotted."""
        return self.undrawn() if type(value).__module__.startswith("pandas") else value

    def drawing_failed(self) -> None:
        self.go_on("drawing failed")

    def not_installed(self) -> None:
        self.go_on("an import failed")

    def go_on(self, what: str) -> None:
        """Note the error that is being handled, unless it cut short some of the user's own code."""
        error = sys.exception()
        assert error is not None
        _, *deeper = traceback.extract_tb(error.__traceback__)
        if any(x.filename in self.script_files and x.name not in _INLINE for x in deeper):
            raise error
        if len(self.adapted) < 100:
            reason = f"{type(error).__name__}: {error}".replace(self.files.scratch, "")
            self.adapt(f"{what}, and the script went on: {reason.splitlines()[0][:200]}")

    def stand_in(self, module: str) -> object:
        if module.startswith("google.colab"):
            self.skip("importing Colab")
        if module == "google.colab.files":
            names = (given.name or "data.csv" for given in self.files.given)
            return inert.ColabFiles(inert.Uploads(names, lambda name: Path(name).read_bytes()))
        return inert.Progress() if module.startswith("tqdm") else inert.Inert()

    def magic(self, name: str, line: str, cell: str, namespace: dict[str, Any]) -> None:
        magics.perform(name, line, cell, namespace, self.run_file)

    def run_file(self, asked: str, namespace: dict[str, Any]) -> None:
        self.execute(self.reading.to_read(asked), namespace)

    def execute(self, path: str, namespace: dict[str, Any]) -> None:
        with self.reading.unpatched():
            source = read_source(Path(path), Path(path).read_bytes())
        namespace["__rparity__"] = self
        for code in self.compile(source.code, path, main=False):
            exec(code, namespace)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        """The script's own modules get the same treatment as the script."""
        folders = [self.files.real(os.path.abspath(folder)) for folder in path or sys.path]
        spec = importlib.machinery.PathFinder.find_spec(name, folders)
        origin = spec and spec.origin
        if spec and origin and origin.endswith(".py") and libraries.is_users(origin):
            spec.loader = _Loader(self, origin)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, session: Session, path: str) -> None:
        self.session = session
        self.path = path

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = self.session.files.scratch + self.path
        self.session.modules.append(module)
        self.session.execute(self.path, vars(module))


class _Prompt(io.StringIO):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.read = self.readline = self.readlines = session.prompt  # type: ignore[method-assign]

    def __next__(self) -> Any:
        return self.readline()
