"""The pairs in examples/: each port passes, and its typical faults do not."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import rparity
from rparity.cli import main

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
README = (EXAMPLES / "README.md").read_text(encoding="utf-8").replace("\\\n", "")
COMMANDS = re.findall(r"^\./run (check .+?) +# (\w+)$", README, re.M)


@pytest.fixture
def check(write):
    """Check an example's port, after replacing some of its text."""

    def run(example, edits=None, **options):
        folder = EXAMPLES / example  # An absolute path stands for itself.
        port = (folder / "port.py").read_text()
        for right, wrong in (edits or {}).items():
            assert right in port
            port = port.replace(right, wrong)
        [table] = folder.glob("*.csv")
        return rparity.check(folder / "lesson.R", write("port.py", port), data=table, **options)

    return run


def having(verdict, result):
    return {variable.r for variable in result.variables if variable.verdict == verdict}


def test_the_tables_come_from_the_generator(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "make_tables.py", tmp_path], check=True)
    made, kept = (
        {path.relative_to(folder): path.read_text() for path in folder.glob("*/*.csv")}
        for folder in (tmp_path, EXAMPLES)
    )
    assert made == kept != {}


def test_the_readme_has_a_command_for_every_port():
    ports = {ROOT / command.split()[2] for command, _ in COMMANDS}
    assert ports >= set(EXAMPLES.glob("*/*port.py"))


@pytest.mark.parametrize(("command", "verdict"), COMMANDS, ids=[x.split()[2] for x, _ in COMMANDS])
def test_readme_command(command, verdict, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = CliRunner().invoke(main, [*shlex.split(command), "--json"])
    assert json.loads(result.stdout)["verdict"] == verdict, result.output


def test_preprocessing_is_exact(check):
    result = check("preprocessing")
    rparity.assert_same(result)
    assert having("same", result) == {"dataset"}


def test_preprocessing_with_standard_scaler_is_caught(check):
    scaler = {
        "import pandas": "from sklearn.preprocessing import StandardScaler\nimport pandas",
        "rlike.scale(": "StandardScaler().fit_transform(",
    }
    with pytest.raises(AssertionError, match=r"sqrt\(30/29\)"):
        rparity.assert_same(check("preprocessing", scaler))


def test_preprocessing_with_alphabetical_levels_is_caught(check):
    result = check("preprocessing", {', categories=["Portugal", "Italy", "Norway"]': ""})
    assert result.differing.first_difference.path == "$Country[1]"


# Two lessons whose recordings are of version 1, as users have committed them. Never renew those.
@pytest.mark.rparity_replay
class TestRecordedLessons:
    LINEAR, LOGISTIC = (
        Path(__file__).parent / "recorded" / f"{x}_regression" for x in ("linear", "logistic")
    )

    def test_least_squares_needs_no_tolerance(self, check):
        result = check(self.LINEAR)
        assert (result.verdict, having("close", result)) == ("close", {"y_pred"})

    def test_a_split_that_ignores_catools_is_caught(self, check):
        split = 'rlike.sample_split(dataset["Salary"], 2 / 3, rng=RRandom(123))'
        result = check(self.LINEAR, {split: "RRandom(123).runif(len(dataset)) < 2 / 3"})
        assert having("differs", result) == {"split", "y_pred"}

    def test_fitting_on_every_row_is_caught(self, check):
        assert having("differs", check(self.LINEAR, {"training_set[": "dataset["})) == {"y_pred"}

    def test_a_logistic_fit_needs_no_tolerance(self, check):
        result = check(self.LOGISTIC)
        rparity.assert_same(result)
        assert "cm" in having("same", result)

    def test_the_penalty_of_scikit_learn_is_caught(self, check):
        """It gives the same classes, so only the probabilities expose it."""
        assert "prob_pred" in having("differs", check(self.LOGISTIC, {"C=np.inf, ": ""}))
