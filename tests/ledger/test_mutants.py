"""A seeded slice of the mutation benchmark: right ports pass, and broken ones do not."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
MUTANTS = 40


@pytest.fixture(scope="module")
def report():
    command = [sys.executable, BENCHMARKS / "mutants.py", f"--count={MUTANTS}", "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


# One test, because parallel test workers would each run the benchmark again.
def test_every_right_port_passes_and_no_mutant_does(report):
    assert {key: report[key] for key in ("refused", "wrong_passes")} == {
        "refused": [],
        "wrong_passes": [],
    }
    assert sum(report["right_ports"].values()) == len(list(BENCHMARKS.glob("pairs/*.R")))
    assert sum(report["mutants_changed"].values()) == MUTANTS
    assert set(report["mutants_changed"]) <= {"differs", "incomplete", "error"}
