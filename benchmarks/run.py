"""Measure rparity beside its baselines, and print Markdown. docs/speed.md has the method.

python benchmarks/run.py [ROW ...]
"""

import argparse
import compileall
import contextlib
import os
import platform
import re
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import calls
import growth
import many
import psutil
import scale
import speed
from inputs import TABLE, course_csv

import rparity
from rparity.runners.r.install import find_r

TABLES = [
    (
        ["path", "time", "baseline", "its time", "ratio", "target"],
        speed.ROWS | calls.ROWS | many.ROWS,
    ),
    (["time, peak memory", *(f"{rows:,} rows" for rows in scale.SIZES)], scale.GROWTH),
    (growth.HEADER, growth.ROWS),
    (["case", "measured", "target"], scale.BOUNDS | calls.BOUNDS),
]


def machine():
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "pandas"))
    return (
        f"{cpu[1] if cpu else platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}; "
        f"R {find_r().version}, Python {platform.python_version()}, {libraries}."
    )


def print_row(cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    names = [name for _, rows in TABLES for name in rows]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(names)}")
    chosen = parser.parse_args().rows or names
    if unknown := [name for name in chosen if name not in names]:
        parser.error(f"there is no row {unknown[0]}. Choose from: {', '.join(names)}")

    compileall.compile_dir(Path(rparity.__file__).parent, quiet=1)  # As installing does.
    start, load = time.monotonic(), os.getloadavg()[0]
    print(machine())
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        course_csv(TABLE, 10_000)
        for header, rows in TABLES:
            if measures := [rows[name] for name in rows if name in chosen]:
                print()
                print_row(header)
                print_row(["---"] * len(header))
            for measure in measures:
                for cells in measure():
                    print_row(cells)
    took = time.monotonic() - start
    print(f"\nTook {took:.0f} s. The load average at the start was {load:.1f}.", file=sys.stderr)


if __name__ == "__main__":
    main()
