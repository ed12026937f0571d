"""One run of a Python script, inside a fork of the worker. The script knows it as `__rparity__`."""

import builtins
import io
import os
import sys
import traceback
from collections import defaultdict
from copy import deepcopy
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from rparity.garbage import uncollected
from rparity.limits import MAX_CALLS
from rparity.runners.chance import Chance
from rparity.runners.files import Files
from rparity.runners.observations import Observation
from rparity.runners.options import Options
from rparity.runners.python import (
    ending,
    inert,
    libraries,
    magics,
    variables,
)
from rparity.runners.python.adapting import Adapting
from rparity.runners.python.compiling import Compiler
from rparity.runners.python.importing import OwnModules
from rparity.runners.python.reading import Reading
from rparity.runners.python.routing import Routing
from rparity.runners.python.showing import Bystander
from rparity.runners.python.stream import Stream
from rparity.runners.python.trace import Tracer
from rparity.runners.serving import Request, end_fork
from rparity.runners.sources import read_source


class Session(Adapting):
    def __init__(self, request: Request, folder: str) -> None:
        super().__init__(request["path"], Files(request, folder))
        self.request = request
        self.options: Options = request["options"]
        self.reading = Reading(
            self.files, request["tables"], self.script_files.__contains__, self.skip
        )
        self.frames: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.modules = [ModuleType("__main__")]
        self.replaced: list[tuple[str, int, object]] = []
        self.routing = None
        if self.options.seed is not None and not self.options.own_random:
            seed = int(self.options.seed)
            stream = Stream(self, seed, self.options.sample_kind, self.options.follows)
            self.routing = Routing(stream, seed)
        self.tracer = self.options.watch and Tracer(self.options.watch, self)
        self.compiler = Compiler(self.options, request["cells"], self.load_libraries)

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
            "variables": variables.collect(
                self.modules, calls, self.compiler.sites, self.compiler.imported
            ),
            "observations": self.observations,
            "written": self.files.contents(),
            "sites": [site for site in self.compiler.sites if site.file],
            "reads": list(self.files.reads.values()),
            "adapted": [*self.adapted, *((None, note) for note in self.files.notes())],
            "modules": sorted(map(self.files.real, self.script_files - {self.path})),
            "resized": sorted(self.compiler.resized),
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
        sys.meta_path.insert(2, OwnModules(self.files, self.import_module))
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

    def load_libraries(self, modules: list[str]) -> None:
        libraries.load(modules)
        libraries.patch(self.reading, self.adapt, self.routing)

    def run_statements(self) -> None:
        plan, namespace = self.request["plan"], vars(self.modules[0])
        compiled = self.compiler.compile(self.request["code"], self.path)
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
        return self.line() in self.compiler.plot_lines

    # The script's rewritten code calls the methods below.

    def keep(self, name: str) -> None:
        frames = self.frames[name]
        if len(frames) <= MAX_CALLS and self.statement >= self.request["plan"].first:
            frames.append(dict(sys._getframe(1).f_locals))

    def magic(self, name: str, line: str, cell: str, namespace: dict[str, Any]) -> None:
        magics.perform(name, line, cell, namespace, self.run_file)

    def run_file(self, asked: str, namespace: dict[str, Any]) -> None:
        self.execute(self.reading.to_read(asked), namespace)

    def execute(self, path: str, namespace: dict[str, Any]) -> None:
        with self.reading.unpatched():
            source = read_source(Path(path), Path(path).read_bytes())
        namespace["__rparity__"] = self
        compiled = self.compiler.compile(source.code, path, run_by=self.statement)
        self.script_files.add(path)
        for code in compiled:
            exec(code, namespace)

    def import_module(self, module: ModuleType, path: str) -> None:
        module.__file__ = self.files.scratch + path
        self.modules.append(module)
        self.execute(path, vars(module))


class _Prompt(io.StringIO):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.read = self.readline = self.readlines = session.prompt  # type: ignore[method-assign]

    def __next__(self) -> Any:
        return self.readline()
