"""`./run`, in a checkout of a tiny project of the same name, so that nothing is downloaded."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from rparity.runners.r.install import find_r

ROOT = Path(__file__).parents[2]
SHOW = """
import json, os, sys
def main():
    print(json.dumps([sys.argv[1:], os.getcwd(), os.environ.get("R_HOME"), sys.stdin.read()]))
    return 7
"""
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import os, shutil
def build_editable(folder, *args, **options):
    return os.path.basename(shutil.copy("rparity-1-py3-none-any.whl", folder))
build_wheel = build_editable
"""


def write_wheel(folder, name, module):
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", module)
        for file, text in {
            "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
            "RECORD": "",
        }.items():
            wheel.writestr(f"{name}-1.dist-info/{file}", text)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "it's a checkout"
    folder.mkdir()
    shutil.copy(ROOT / "run", folder)
    (folder / "pyproject.toml").write_text(PYPROJECT)
    (folder / "tests").mkdir()
    (folder / "tests" / "r-packages.txt").write_text("stats\n")
    (folder / "backend.py").write_text(BACKEND)
    write_wheel(folder, "rparity", SHOW)
    write_wheel(folder, "tox", SHOW + "if __name__ == '__main__': sys.exit(main())")
    assert "Installing rparity" in run(folder).stderr
    return folder


def run(checkout, *args, **changes):
    environment = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "R_HOME": str(find_r().home),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": checkout.as_uri(),
    }
    options = {"cwd": checkout.parent, "env": environment | changes, "input": "typed"}
    return subprocess.run([checkout / "run", *args], capture_output=True, text=True, **options)


def test_a_second_run_sets_nothing_up_and_passes_everything_on(checkout):
    result = run(checkout, "check", "my script.R", "", "*")
    assert (result.returncode, result.stderr) == (7, "")
    args = ["check", "my script.R", "", "*"]
    assert json.loads(result.stdout) == [args, str(checkout.parent), str(find_r().home), "typed"]


def test_test_goes_to_tox(checkout):
    result = run(checkout, "test", "-e", "lint")
    assert result.returncode == 7
    assert json.loads(result.stdout)[0] == ["run", "-c", str(checkout / "tox.ini"), "-e", "lint"]


def test_an_r_that_the_user_named_is_not_changed_for_the_tests(checkout):
    wanted = checkout / "tests" / "r-packages.txt"
    wanted.write_text("stats\nnotAPackage\n")
    result = run(checkout, "test")
    wanted.write_text("stats\n")
    assert (result.returncode, result.stdout) == (2, "")
    assert "unset R_HOME: notAPackage" in result.stderr


def test_a_changed_pyproject_installs_again_until_that_succeeds(checkout):
    (checkout / "pyproject.toml").write_text("[not toml")
    failed = run(checkout)
    assert (failed.returncode, failed.stdout) == (2, "")
    assert "pip failed" in failed.stderr
    (checkout / "pyproject.toml").write_text(PYPROJECT + "# changed\n")
    result = run(checkout, "--json")
    assert "Installing rparity" in result.stderr
    assert json.loads(result.stdout)[0] == ["--json"]


def test_a_local_r_is_used_unless_r_home_names_another(checkout):
    local = checkout / ".r"
    (local / "lib" / "R").mkdir(parents=True)
    (local / "complete").touch()
    assert json.loads(run(checkout, R_HOME="").stdout)[2] == str(local / "lib" / "R")
    assert json.loads(run(checkout).stdout)[2] == str(find_r().home)


def test_no_python_is_a_clear_error(tmp_path):
    shutil.copy(ROOT / "run", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    for program in ("dirname", "cat", "cksum"):
        (tmp_path / program).symlink_to(shutil.which(program))
    result = run(tmp_path, "demo", PATH=str(tmp_path))
    assert (result.returncode, result.stdout) == (2, "")
    assert "Python 3.11 or later was not found" in result.stderr


def test_the_installer_does_not_overwrite_a_folder_of_other_files(tmp_path):
    (tmp_path / "mine").touch()
    command = [ROOT / "tools" / "conda-forge", tmp_path, "r-base"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "holds other files" in result.stderr
    assert (tmp_path / "mine").exists()
