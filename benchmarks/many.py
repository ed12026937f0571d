"""Twenty lessons that use pandas and scikit-learn, beside running each script by hand."""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from speed import row
from timing import Lap, as_process, race

PAIRS = 20
CHECK = [sys.executable, "-m", "rparity.cli", "check", "--json"]
REFERENCE = """d <- read.csv("lesson_{n}.csv")
fit <- lm(y ~ a + b, data = d)
predicted <- predict(fit, d)
print(sqrt(mean((d$y - predicted)^2)) * {n})
"""
PORT = """import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

d = pd.read_csv("lesson_{n}.csv")
fit = LinearRegression().fit(d[["a", "b"]], d["y"])
predicted = fit.predict(d[["a", "b"]])
print(mean_squared_error(d["y"], predicted) ** 0.5 * {n})
"""


def lesson(n):
    table = np.random.default_rng(n).normal(size=(200, 3))
    np.savetxt(f"lesson_{n}.csv", table, "%.4f", ",", header="a,b,y", comments="")
    reference, port = Path(f"lesson_{n}.R"), Path(f"lesson_{n}.py")
    reference.write_text(REFERENCE.format(n=n))
    port.write_text(PORT.format(n=n))
    return reference, port


def by_hand(pairs):
    runs = [
        x for r, py in pairs for x in (as_process("Rscript", r), as_process(sys.executable, py))
    ]
    return lambda: Lap(sum(run().seconds for run in runs), None)


def expect(verdicts, printed):
    if (found := json.loads(printed))["verdict"] not in verdicts:
        raise SystemExit(f"The verdict is {found['verdict']}, so its time means nothing.")
    return found


def folder():
    pairs = [lesson(n) for n in range(1, PAIRS + 1)]
    ours, theirs = race(as_process(*CHECK, ".", "."), by_hand(pairs), laps=2)
    expect(("same", "close"), ours.result)
    yield row(f"`check` on a folder of {PAIRS} pairs", ours, "each script by hand", theirs, 4)


def watching():
    pair = lesson(2)
    port = pair[1]
    right = port.read_text()
    with subprocess.Popen(
        [*CHECK, *pair, "--watch"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as watch:

        def save(code, verdicts):
            def lap():
                start = time.perf_counter()
                port.write_text(f"{code}# {start}\n")
                printed = watch.stdout.readline()
                return Lap(time.perf_counter() - start, expect(verdicts, printed))

            return lap

        try:
            watch.stdout.readline()
            passing, failing, theirs = race(
                save(right, ("same", "close")),
                save(right.replace("** 0.5", "** 0.4"), ("differs",)),
                by_hand([pair]),
            )
        finally:
            watch.terminate()
    for what, ours in (("a right port", passing), ("a wrong port, explained", failing)):
        yield row(f"`--watch`, from saving {what}", ours, "both scripts by hand", theirs, 5)


def apart(measure):
    """In a folder of its own, since other rows leave scripts behind."""

    def rows():
        with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty):
            yield from measure()

    return rows


ROWS = {"folder": apart(folder), "watch": apart(watching)}
