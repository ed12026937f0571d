"""Faults planted in the course's lessons, and hints about defaults."""

import shutil

import pytest
from ports import ROOT, edited, line_of

from rparity import check
from rparity.report.text import as_text
from rparity.report.view import hints

COURSE = ROOT / "examples" / "course"


@pytest.fixture
def lesson(tmp_path):
    shutil.copytree(COURSE, tmp_path, dirs_exist_ok=True)

    def planted(name, old, new):
        port = tmp_path / "python" / f"{name}.py"
        port.write_text(code := edited(port.read_text(), old, new))
        result = check(tmp_path / "r" / f"{name}.R", port)
        assert port.read_text() == code
        return result, line_of(code, new)

    return planted


@pytest.mark.parametrize(
    ("name", "old", "new", "part"),
    [
        ("svm", 'kernel="rbf"', 'kernel="linear"', "fit"),
        ("regression", "Area + Age + Garden", "Area + Garden", "fit"),
        ("logistic_regression", "data=training_set", "data=visitors", "training data"),
        ("logistic_regression", "> 0.5", "> 0.7", "value"),
        ("kmeans", '"Tail", "Mass"]]', '"Tail"]]', "training data"),
        ("pca", "/ X.std()", "/ X.var()", "training data"),
        # The scores' signs may differ from R's, and that is no cause.
        ("pca", "variance_ratio_", "variance_ / 5", "value"),
    ],
)
def test_the_planted_line_is_named(lesson, name, old, new, part):
    result, line = lesson(name, old, new)
    assert (result.explanation.python_line, result.explanation.part) == (line, part)
    assert f"{name}.py line {line}" in as_text(result)


def test_a_rerun_proves_a_default(lesson):
    result, line = lesson("t_test", "shade, equal_var=False)", "shade) # planted")
    assert result.explanation.python_line == line
    assert f"In a rerun with equal_var=False at t_test.py line {line}, " in hints(result)[0]


def test_a_default_that_the_rerun_refutes_is_not_offered(run):
    r = "y = read.csv('points.csv')$y\nprint(sd(y) / 2)"
    python = "import pandas as pd\ny = pd.read_csv('points.csv').y\nprint(y.std() / 3)"
    result = run(r, python)
    assert (result.verdict, result.hints) == ("differs", ())


def test_a_default_that_no_argument_mends_is_a_possibility(run):
    r = "d = read.csv('points.csv')\nprint(log(d$y))"
    python = "import numpy as np, pandas as pd\nd = pd.read_csv('points.csv')\nprint(np.log10(d.y))"
    assert hints(run(r, python))[0].startswith("Possibly, at port.py line 3: R's log is")


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("(n_neighbors=3)", "(n_neighbors=2)", "fit"),
        ("X = d[['x']] / 7", "X = d[['x']] ** 2 / 7", "training data"),
    ],
)
def test_the_predict_line_is_not_blamed(run, old, new, part):
    r = """
        d = read.csv('points.csv')
        train = d['x'] / 7
        y_pred = sapply(c(0.2, 0.6), function(at) mean(d$y[order(abs(train$x - at))[1:3]]))"""
    python = """import pandas as pd
from sklearn.neighbors import KNeighborsRegressor
d = pd.read_csv('points.csv')
X = d[['x']] / 7
model = KNeighborsRegressor(n_neighbors=3)
model.fit(X, d.y)
y_pred = model.predict(pd.DataFrame({'x': [0.2, 0.6]}))"""
    assert run(r, python)
    code = edited(python, old, new)
    found = run(r, code).explanation
    assert (found.python_line, found.part) == (line_of(code, new), part)
