"""A Python script or notebook, run unedited in a worker process."""

import pickle
import sys
from dataclasses import replace
from functools import lru_cache

from rparity.errors import InputError
from rparity.garbage import uncollected
from rparity.runners.chance import NeedsReferenceError
from rparity.runners.observations import files_written
from rparity.runners.options import Options
from rparity.runners.outline import Outline
from rparity.runners.python import syntax
from rparity.runners.python.outline import Reader
from rparity.runners.python.start import python_worker
from rparity.runners.run import Run
from rparity.runners.script import Script, failure, plan_run
from rparity.runners.sources import Source


@lru_cache(256)
@uncollected()
def _read(source: Source) -> tuple[Outline, list[str], bool]:
    try:
        tree = syntax.parse(source.code)
    except SyntaxError as error:
        raise failure(source, f"syntax error: {error.msg}", error.lineno) from None
    outline = Reader(tree).outline()
    imports = [module for _, module in syntax.imports(tree)]
    return outline, imports, bool(outline.draws(x for y in outline.sites for x in y.calls))


class PyScript(Script):
    """`PyScript(path).run(...)` returns the variables of a .py or .ipynb file.

    With a seed, its `random` and `numpy.random` draws come from R's stream.
    """

    language = "Python"
    suffixes = (".py", ".ipynb")

    def outline(self) -> Outline:
        return _read(self.source)[0]

    def _execute(self, source: Source, options: Options) -> Run:
        outline, imports, draws = _read(source)
        plan = plan_run(source, outline, options)
        request, tables = self._request(source, options)
        request |= {
            "code": source.code,
            "imports": imports,
            "cells": [first for _, first in source.cells],
            "draws": draws and options.seed is not None and not options.own_random,
            "plan": plan,
            "starts": [statement.first for statement in outline.statements],
            "tables": tables,
            "options": replace(options, data=None, set=dict(options.set)),
            "sys_path": sys.path,
        }
        try:
            pickle.dumps(request["options"])
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise InputError(f"`set=` takes numbers, text and tables: {error}.") from None
        with python_worker() as worker:
            reply = worker.ask(
                request | {"environment": worker.changed_environment()}, options.timeout
            )
        if "waits" in reply:
            raise NeedsReferenceError(f"{source.place(reply['waits'])}: this needs R's draws.")
        if "failure" in reply:
            raise failure(source, *reply["failure"])
        if "trace" in reply:
            return Run(self.language, source, {}, trace=reply["trace"])
        if more := reply["sites"]:  # Those of the script's own modules.
            outline = replace(outline, sites=(*outline.sites, *more))
        run = Run(self.language, source, reply["variables"], outline, plan, reads=reply["reads"])
        run.observations = reply["observations"] + files_written(reply["written"])
        run.adapted = [f"{source.place(line)}: {what}" for line, what in reply["adapted"]]
        run.resized, run.chance, run.modules = reply["resized"], reply["chance"], reply["modules"]
        if run.chance.generator:
            run.adapted.insert(0, f"{source.name}: its random draws were routed to R's generator")
        return self._finish(run, options)
