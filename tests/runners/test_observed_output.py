"""What rparity observes is what `Rscript` or `python` prints, and the script does the same.

Each line that shows numbers says so: `# shows`. The numbers themselves come from the run by hand.
"""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from rparity import PyScript, RScript

HABITS = Path(__file__).with_name("habits")
# Whole numbers are also the positions and labels that printers add, so the scripts show none.
FRACTION = re.compile(r"-?\d+\.\d*[1-9]\d*")


def habits(name):
    """Each part of the file that starts with `## title` is a script."""
    _, *parts = re.split(r"(?m)^## (.*)\n", (HABITS / name).read_text())
    return [
        pytest.param(code, id=title) for title, code in zip(parts[::2], parts[1::2], strict=True)
    ]


def fractions(value):
    if value.kind == "list":
        return [x for item in value.data for x in fractions(item)]
    if value.kind == "character":
        return [float(x) for text in value.data for x in FRACTION.findall(text or "")]
    return [x for x in value.data.tolist() if isinstance(x, float) and x % 1 > 0]


def assert_observed(runner, command):
    run, script = runner.run(), runner.path
    by_hand = subprocess.run(
        [*command, script.name],
        cwd=script.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=True,
    )
    printed = FRACTION.findall(by_hand.stdout)
    shown = [x for x in run.observations if x.kind == "shown"]
    if run.language == "Python":  # A port's computed text is followed by the numbers in it.
        shown = [x for x in shown if x.value.kind != "character" or not x.code]
    observed = [x for seen in shown for x in fractions(seen.value)]
    assert len(observed) == len(printed), by_hand.stdout
    for value, text in zip(observed, printed, strict=True):
        assert abs(value - float(text)) <= 0.51 * 10.0 ** -len(text.partition(".")[2])
    code = script.read_text()
    if "# as text" not in code:  # All else is a number of sevenths, to the last bit.
        assert np.allclose(np.multiply(observed, 7), np.round(np.multiply(observed, 7)), 0, 1e-13)
    marked = {at for at, line in enumerate(code.splitlines(), 1) if "# shows" in line}
    assert {x.line for x in shown if fractions(x.value)} == marked
    written = {x.name: x.value.data.tolist() for x in run.observations if x.kind == "written"}
    assert written == {x.name: x.read_text().splitlines() for x in script.parent.glob("*.txt")}


@pytest.mark.parametrize("code", habits("habits.R"))
def test_r(code, write):
    write("helper.R", "report <- function(x) {\n  print(x)\n}\nprint(1 / 7)\n2 / 7\n")
    assert_observed(RScript(write("lesson.R", code)), ["Rscript", "--vanilla"])


@pytest.mark.parametrize("code", habits("habits.py.txt"))
def test_python(code, write):
    assert_observed(PyScript(write("port.py", code)), [sys.executable, "-u"])
