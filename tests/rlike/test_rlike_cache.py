"""Compiled code that is kept on disk never outlives its source."""

import shutil
import subprocess
import sys
from pathlib import Path

import rparity


def test_a_kernel_is_renewed_when_one_that_it_calls_changes(tmp_path):
    package = Path(rparity.__file__).parent
    shutil.copytree(package, tmp_path / "rparity", ignore=shutil.ignore_patterns("__pycache__"))

    def draw():
        code = "from rparity import RRandom; print(RRandom(1).runif(1)[0])"
        return float(subprocess.check_output([sys.executable, "-B", "-c", code], cwd=tmp_path))

    before = draw()
    twister = tmp_path / "rparity/rlike/twister.py"
    twister.write_text(twister.read_text().replace("word * 2.0**-32", "word * 2.0**-33"))
    assert draw() == before / 2
