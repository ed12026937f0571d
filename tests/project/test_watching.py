"""`rparity check --watch` keeps R's run, but never past a change to what it read."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rparity.runners.options import Options
from rparity.watching.lasting import LastingR

SCRIPT = """source("../lib/tools.R")
d <- read.csv(paste0("../data/t", 1, ".c", "sv"))
total <- times * sum(d$x) + file.exists("extra.txt")
"""
PROJECT = {"r/a.R": SCRIPT, "lib/tools.R": "times <- 2\n", "data/t1.csv": "x\n1.5\n4\n"}


@pytest.mark.parametrize(
    ("change", "total"),
    [
        ({"lib/tools.R": "times <- 4\n"}, 22),
        ({"data/t1.csv": "x\n1.5\n5\n"}, 13),
        ({"r/extra.txt": ""}, 12),
        ({"r/a.R": SCRIPT + "total <- -total\n"}, -11),
    ],
)
def test_r_runs_again_only_after_a_change(files, change, total):
    files(PROJECT)
    time.sleep(0.05)
    script = LastingR(Path("r/a.R"))
    first = script.run_with(Options())
    files({"r/a.py": "total = 1\n"})
    assert script.run_with(Options()) is first
    files(change)
    assert (first["total"], script.run_with(Options())["total"]) == (11, total)


def test_the_watch_outlives_errors_and_ends_at_ctrl_c(files):
    port = "from tools import times\ntotal = times * (1.5 + 4)\n"
    files(PROJECT | {"py/a.py": port, "py/tools.py": "times = 2\n"})
    command = [sys.executable, "-m", "rparity.cli", "check", "r/a.R", "py/a.py", "--watch"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(["timeout", "120", *command, "--json"], **pipes) as watch:

        def becomes(verdict, change):
            for name, text in change.items():  # As many editors save.
                files({".new": text})
                Path(".new").replace(name)
            assert verdict in (json.loads(line)["verdict"] for line in watch.stdout)

        try:
            becomes("same", {})
            becomes("differs", {"py/tools.py": "times = 3\n"})
            becomes("same", {"lib/tools.R": "times <- 3\n"})
            becomes("error", {"py/a.py": "total = (\n"})
            files({"py/a.py": "while True: pass\n"})
            time.sleep(0.5)
            becomes("same", {"py/a.py": port})
            becomes("differs", {"data/t1.csv": "x\n1.5\n5\n"})
        finally:
            watch.send_signal(signal.SIGINT)
        assert "Traceback" not in watch.stderr.read()
    assert watch.returncode == 130
