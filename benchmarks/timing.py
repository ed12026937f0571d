"""Timing. A contender is a function that does its work once, and returns a `Lap`."""

import json
import os
import subprocess
import sys
import time
from typing import Any, NamedTuple

import numpy as np
from inputs import HERE, write


class Lap(NamedTuple):
    seconds: float
    result: Any
    peak_bytes: int = 0


def race(*contenders, laps=5):
    """Each one's best lap. They take turns, so that a busy moment does not fall on one alone."""
    best = [contender() for contender in contenders]
    for _ in range(laps - 1):
        for place, contender in enumerate(contenders):
            best[place] = min(best[place], contender(), key=lambda lap: lap.seconds)
    return best


def agree(first, *others):
    if not all(np.array_equal(first, other) for other in others):
        raise SystemExit("The results differ, so their times mean nothing.")


def in_python(function, *, calls=3):
    """The best of a few calls in a row, since the first may compile."""

    def once():
        start = time.perf_counter()
        result = function()
        return Lap(time.perf_counter() - start, result)

    return lambda: race(once, laps=calls)[0]


def in_r(setup, timed, result, *, calls=3):
    """The same in a plain Rscript, by R's own clock. `result` is an R expression."""
    block = f"{setup}\n.start <- Sys.time()\n{timed}\n.laps <- c(.laps, Sys.time() - .start)\n"
    save = f"writeBin(as.double(c(min(.laps), {result})), 'lap.bin')"

    def lap():
        output_of("Rscript", write("lap.R", f".laps <- numeric()\n{block * calls}{save}"))
        numbers = np.fromfile("lap.bin")
        return Lap(numbers[0], numbers[1:])

    return lap


def as_process(*command, status=0):
    """From start to exit. The result is what it printed."""
    launch = sys.executable, HERE / "launch.py"
    return lambda: Lap(*json.loads(output_of(*launch, *command, status=status)))


def output_of(*command, status=0):
    environment = os.environ | {"MPLBACKEND": "Agg", "RPY2_CFFI_MODE": "ABI"}
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    if done.returncode != status:
        raise SystemExit(f"{' '.join(done.args)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def figure(number):
    return f"{float(f'{number:.3g}'):,g}"


def duration(seconds):
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(seconds * 1e3)} ms"


def megabytes(count):
    return f"{figure(count / 1e6)} MB"


def judged(target, met):
    return target if met else f"{target}, **missed**"
