"""The scripts and tables that are measured. Files are written to the working folder."""

import itertools
import sys
from pathlib import Path

import numpy as np

from rparity import bandits

HERE = Path(__file__).resolve().parent
UCB = HERE.parent / "r_reference/upper_confidence_bound.R"
THOMPSON = HERE.parent / "r_reference/thompson_sampling.R"
PORT = HERE.parent / "examples/ucb/right_port.py"
RPARITY = Path(sys.executable).with_name("rparity")
TABLE = "Ads_CTR_Optimisation.csv"


def write(name, text):
    Path(name).write_text(text)
    return name


def course_csv(name, rows):
    """The course table, repeated to this length."""
    header, *lines = bandits.course_table_bytes().decode().splitlines()
    return write(name, "\n".join([header, *itertools.islice(itertools.cycle(lines), rows), ""]))


def clicks(rounds, ads):
    """One byte a cell. Each ad has its own click rate, within the course table's 1% to 27%."""
    rng = np.random.default_rng(1)
    rates = rng.integers(3, 70, ads, dtype=np.uint8)
    table = rng.integers(0, 256, (rounds, ads), dtype=np.uint8)
    return np.less(table, rates, out=table)


def lesson_parts(path):
    """A lesson's set-up and its loop, without its histogram."""
    text = path.read_text()
    return text[: text.index("for (n in")], text[text.index("for (n in") : text.index("hist(")]
