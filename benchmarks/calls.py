"""Calls of R functions, beside rpy2 in the same process, and beside a script for each call."""

import json
import sys

import numpy as np
import psutil
from inputs import HERE, write
from speed import row
from timing import Lap, agree, in_python, judged, megabytes, output_of, race
from with_rpy2 import CASES

from rparity import R, RScript

HANDLES = 20_000


def beside_rpy2(case, path, baseline, target):
    name, argument, calls = CASES[case]
    value, function = argument(), R()[name]

    def in_process():
        return Lap(*json.loads(output_of(sys.executable, HERE / "with_rpy2.py", case)))

    ours, theirs = race(in_python(lambda: function(value), calls=calls), in_process, laps=3)
    agree(np.asarray(ours.result).tolist(), theirs.result)
    return row(path, ours, baseline, theirs, target)


def small_call():
    yield beside_rpy2("vector", "`r.quantile(x)`, 100 numbers", "rpy2 with numpy2ri", 1)


def table_call():
    for kind, columns in (("table", "mixed"), ("numbers", "float")):
        for case, rows in ((kind, 100), (f"long {kind}", 1_000_000)):
            path = f"`r.dim(table)`, {rows:,} x 5, {columns} columns"
            yield beside_rpy2(case, path, "rpy2 with pandas2ri", 2)


def package_call():
    """Matrix comes with R, and is slow to load, as glmnet and lme4 are because they load it."""
    x = np.random.default_rng(1).random((5, 5))
    r = R(packages=["Matrix"])
    script = RScript(write("nonzero.R", "library(Matrix)\nx <- 0\ncount <- nnzero(x)\n"))
    ours, theirs = race(
        in_python(lambda: r.nnzero(x), calls=100),
        in_python(lambda: script.run(set={"x": x})["count"], calls=1),
        laps=3,
    )
    agree(ours.result, theirs.result)
    yield row("`r.nnzero(x)`, from Matrix", ours, "`RScript.run` of a wrapper", theirs, 100)


def handles():
    """Each object holds 8 kB of numbers, so a leak would take 160 MB."""
    r, x = R(), np.arange(1000.0)
    worker = psutil.Process(r.Sys_getpid())

    def size_after(calls):
        for _ in range(calls):
            r.ts(x)
        r.gc()
        return worker.memory_info().rss

    before = size_after(HANDLES // 5)
    grown = size_after(HANDLES) - before
    yield [
        f"R's worker, {HANDLES:,} calls that return handles",
        f"{megabytes(before)}, then {megabytes(before + grown)}",
        judged("grows under 5 MB", grown < 5e6),
    ]


ROWS = {"small-call": small_call, "table-call": table_call, "package-call": package_call}
BOUNDS = {"handles": handles}
