"""How time and memory grow."""

import sys
import tracemalloc
from pathlib import Path

import numpy as np
import psutil
from inputs import PORT, RPARITY, UCB, clicks, course_csv, write
from timing import agree, as_process, duration, in_python, judged, megabytes, race

import rparity
from rparity import bandits
from rparity.report.text import as_text

SIZES = (10_000, 100_000, 1_000_000)
SCREEN = 24

# The lesson's `append` takes quadratic time. These take next to none, so rparity's own shows.
SUMS_R = "dataset = read.csv('ads.csv')\nrunning = cumsum(rowSums(dataset))\n"
SUMS_PY = """import pandas as pd
dataset = pd.read_csv('ads.csv')
running = dataset.to_numpy().sum(axis=1).cumsum()
"""
SUMS_TEST = """import rparity
def test_sums():
    run = rparity.RScript('sums.R').run(data='ads.csv')
    assert run['running'][-1] == {total}
"""


def cost(*command):
    """A command fails, and ends the run, unless its verdict is "same" or its test passes."""
    (best,) = race(as_process(*command), laps=3)
    return f"{duration(best.seconds)}, {megabytes(best.peak_bytes)}"


def extra_memory(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def each_size(sizes=SIZES):
    for rows in sizes:
        course_csv("ads.csv", rows)
        yield rows


def bandit():
    for policy in ("ucb", "thompson"):
        costs = [cost(RPARITY, "bandit", policy, "ads.csv") for _ in each_size()]
        yield [f"`rparity bandit {policy}`", *costs]


def check():
    course = RPARITY, "check", UCB, PORT, "--data", "ads.csv", "--set"
    costs = [cost(*course, f"N={rows}") for rows in each_size(SIZES[:2])]
    yield ["`rparity check`, course pair", *costs, "not run"]
    sums = RPARITY, "check", write("sums.R", SUMS_R), write("sums.py", SUMS_PY), "--data", "ads.csv"
    yield ["`rparity check`, running sums", *(cost(*sums) for _ in each_size())]


def compare():
    def measure(rows):
        sides = [{"table": clicks(rows, 10) * 1.0, "picks": np.arange(rows)} for _ in range(2)]
        (best,) = race(in_python(lambda: rparity.compare(*sides)))
        agree(best.result.verdict, "same")
        memory = extra_memory(lambda: rparity.compare(*sides))
        return f"{duration(best.seconds)}, {megabytes(memory)} extra"

    yield ["`rparity.compare`, a table and a vector", *map(measure, SIZES)]


def recordings():
    write("sums.R", SUMS_R)
    write("pytest.ini", "[pytest]")
    clicks_per_10_000 = bandits.course_table().to_numpy().sum()
    costs, sizes = {"record": [], "replay": []}, []
    for rows in each_size():
        test = write("test_sums.py", SUMS_TEST.format(total=clicks_per_10_000 * rows // 10_000))
        for mode, found in costs.items():
            found.append(cost(sys.executable, "-B", "-m", "pytest", test, f"--rparity={mode}"))
        (recording,) = Path().rglob("sums-*.json")
        sizes.append(megabytes(recording.stat().st_size))
        recording.unlink()
    for mode, found in costs.items():
        yield [f"`pytest --rparity={mode}`, running sums", *found]
    yield ["the recording on disk", *sizes]


def table_memory():
    table = clicks(10**7, 10)
    ports = {
        "ucb": bandits.ucb,
        "thompson": lambda x: bandits.thompson(x, rng=rparity.RRandom(1)),
        "random_selection": lambda x: bandits.random_selection(x, rng=rparity.RRandom(1)),
    }
    for name, port in ports.items():
        port(table[:10])  # Compiling is no part of it.
        extra = extra_memory(lambda port=port: port(table))
        case = f"`bandits.{name}`, 10,000,000 x 10 bytes"
        limit = 2 * table.nbytes
        yield [
            case,
            f"{megabytes(extra)} extra",
            judged(f"under {megabytes(limit)}", extra < limit),
        ]


def vectors():
    x = np.random.default_rng(1).random(10**6)

    def measure(case, y, verdict):
        (best,) = race(in_python(lambda: as_text(rparity.compare(x, y))))
        agree(rparity.compare(x, y).verdict, verdict)
        lines = len(best.result.splitlines())
        return [
            f"compare and print two million-element vectors, {case}",
            f"{duration(best.seconds)}, {lines} lines",
            judged(f"under 100 ms and {SCREEN} lines", best.seconds < 0.1 and lines < SCREEN),
        ]

    yield measure("equal", x.copy(), "same")
    yield measure("the last differs", np.append(x[:-1], 2), "differs")
    yield measure("all differ", np.random.default_rng(2).random(10**6), "differs")


def worker_memory():
    lesson, tables = rparity.RScript(UCB), clicks(50 * 20_000, 5).reshape(-1, 50, 5)
    held = {}
    for runs, table in enumerate(tables, 1):
        run = lesson.run(data=table, set={"N": 50, "d": 5})
        agree(run["ads_selected"] - 1, bandits.ucb(table).ads_selected)
        if runs in (2_000, 10_000, 20_000):
            held[runs] = sum(x.memory_info().rss for x in psutil.Process().children(recursive=True))
    yield [
        "the R worker after 2,000, 10,000 and 20,000 runs",
        ", ".join(map(megabytes, held.values())),
        judged("flat, within 5%", held[20_000] < 1.05 * held[2_000]),
    ]


GROWTH = {
    "bandit-growth": bandit,
    "check-growth": check,
    "compare-growth": compare,
    "recording-growth": recordings,
}
BOUNDS = {"table-memory": table_memory, "vectors": vectors, "worker-memory": worker_memory}
