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

# Not every R that the suite runs on has caTools.
needs_catools = pytest.mark.rparity_replay


@pytest.fixture
def check(write):
    """Check an example's port, after replacing some of its text."""

    def run(example, edits=None, **options):
        folder = EXAMPLES / example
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
    assert ports == set(EXAMPLES.glob("*/*port.py"))


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        pytest.param(x, verdict, id=x.split()[2], marks=needs_catools if "regression" in x else ())
        for x, verdict in COMMANDS
    ],
)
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


@needs_catools
class TestLinearRegression:
    @pytest.fixture
    def linear(self, check):
        return lambda edits=None: check("linear_regression", edits, tolerance={"y_pred": 1e-12})

    def test_the_sets_are_exact_and_the_predictions_close(self, linear):
        result = linear()
        rparity.assert_same(result)
        assert having("same", result) >= {"training_set", "test_set"}

    def test_a_split_that_ignores_catools_is_caught(self, linear):
        split = 'rlike.sample_split(dataset["Salary"], 2 / 3, rng=RRandom(123))'
        result = linear({split: "RRandom(123).runif(len(dataset)) < 2 / 3"})
        assert having("differs", result) == {"split", "training_set", "test_set", "y_pred"}

    def test_fitting_on_every_row_is_caught(self, linear):
        assert having("differs", linear({"training_set[": "dataset["})) == {"y_pred"}


@needs_catools
class TestLogisticRegression:
    @pytest.fixture
    def logistic(self, check):
        return lambda edits=None: check("logistic_regression", edits, tolerance={"prob_pred": 1e-6})

    def test_only_the_probabilities_are_inexact(self, logistic):
        result = logistic()
        rparity.assert_same(result)
        assert having("close", result) == {"prob_pred"}
        assert having("same", result) >= {"training_set", "test_set", "y_pred", "cm"}

    def test_the_tolerance_must_be_declared(self, check):
        assert having("differs", check("logistic_regression")) == {"prob_pred"}

    @pytest.mark.parametrize(
        "dropped",
        ["C=np.inf, ", ', solver="newton-cholesky", tol=1e-10'],
        ids=["penalty", "solver"],
    )
    def test_a_default_of_scikit_learn_is_caught(self, logistic, dropped):
        assert having("differs", logistic({dropped: ""})) == {"prob_pred"}
