import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def rparity(tmp_path, ads):
    """Run the real command in a folder with the UCB lesson, its ports and the course table."""
    shutil.copy(ROOT / "r_reference" / "upper_confidence_bound.R", tmp_path / "ucb.R")
    for path in [ads, *(ROOT / "examples" / "ucb").glob("*.py")]:
        shutil.copy(path, tmp_path)

    def run(*words, status=0, **options):
        command = [sys.executable, "-m", "rparity.cli", *map(str, words)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout) if "--json" in words else done.stdout + done.stderr

    return run
