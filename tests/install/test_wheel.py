"""The wheel, installed outside the checkout."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
USE = """
import rparity
from rparity.resources import shipped

lesson = rparity.RScript(shipped("r_reference") / "upper_confidence_bound.R")
run = lesson.run(data=shipped("data") / "sample_ads.csv", set={"N": 10})
print(rparity.__file__, shipped("data"), *run["ads_selected"].astype(int), sep="\\n")
"""


def python(*args, **options):
    return subprocess.check_output([sys.executable, *args], text=True, **options)


def test_it_holds_the_lessons_and_the_data_and_runs_them(tmp_path, monkeypatch):
    python("-m", "hatchling", "build", "--target=wheel", "--directory", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", "-t", site, wheel)

    package = site / "rparity"
    for source, installed in [
        (ROOT / "r_reference", package / "r_reference"),
        (ROOT / "data", package / "data"),
        (ROOT / "python_impl" / "rparity", package),
    ]:
        files = [x for x in source.rglob("[!.]*") if x.is_file() and "__pycache__" not in x.parts]
        assert files
        assert [x for x in files if not (installed / x.relative_to(source)).exists()] == []

    monkeypatch.setenv("PYTHONPATH", str(site))
    module, data, *picks = python("-c", USE, cwd=tmp_path).splitlines()
    assert (Path(module).parent, Path(data)) == (package, package / "data")
    assert picks == [str(ad) for ad in range(1, 11)]
