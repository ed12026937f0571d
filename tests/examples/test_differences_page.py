"""Every row of docs/differences.md, run in R and in Python."""

import ast
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rparity import RScript
from rparity.explain.defaults import defaults
from rparity.runners.options import Edit
from rparity.runners.python.rewrite import give_argument

PAGE = (Path(__file__).parents[2] / "docs" / "differences.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (.+) \| `(.+)` → `(.+)` \| `(.+)` → `(.+)` \| `(.+)` \|$", PAGE, re.M)
DEFAULTS = defaults().values()
NAMES = {}
exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], NAMES)


def plain(value):
    """A list, in which every kind of missing value is None."""
    return [None if pd.isna(x) else x for x in np.ravel(value).tolist()]


def in_python(code):
    try:
        with np.errstate(divide="ignore"):
            return plain(eval(code, dict(NAMES)))
    except ArithmeticError as error:
        return [type(error)]


@pytest.fixture
def in_r(write):
    return lambda code: plain(RScript(write("row.R", f"value = {{{code}}}\n")).run()["value"])


def test_no_row_escapes_the_pattern():
    assert len(ROWS) == sum("→" in line for line in PAGE.splitlines()) > 0


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0])
def test_row(row, in_r):
    _, r, r_gives, obvious, obvious_gives, fix = row
    expected = in_r(r)
    assert in_r(r_gives) == expected
    assert in_python(obvious_gives) == in_python(obvious) != expected
    assert in_python(fix) == expected


def test_r_reads_a_decimal_one_ulp_away(in_r):
    [read] = in_r('read.csv(text = "x\\n0.453236")$x')
    assert abs(read - 0.453236) == np.spacing(0.453236)


def test_the_page_lists_the_table_of_defaults():
    section = PAGE.partition("## Defaults")[2].partition("\n## ")[0]
    listed = [line for line in section.splitlines() if line.startswith("|")][2:]
    assert listed == [f"| {row.says} | `{'` | `'.join(row.example)}` |" for row in DEFAULTS]


@pytest.fixture(scope="module")
def r_defaults(tmp_path_factory):
    lines = [f"{name} = c{tuple(NAMES[name].tolist())}" for name in "xyk"]
    lines += [f"`{row.name}.` = as.numeric({row.example[0]})" for row in DEFAULTS]
    script = tmp_path_factory.mktemp("defaults") / "rows.R"
    script.write_text("\n".join(lines))
    return RScript(script).run()


@pytest.mark.parametrize("row", DEFAULTS, ids=lambda row: row.name)
def test_default(row, r_defaults):
    expected = pytest.approx(plain(r_defaults[f"{row.name}."]), rel=1e-6)
    r, obvious, fix = row.example
    assert in_python(obvious) != expected
    assert in_python(fix) == expected
    assert any(word in r for word in row.r.split())
    assert any(word in obvious for word in row.python.split())
    for argument in row.arguments[:1]:
        give_argument(tree := ast.parse(obvious), Edit((1,), row.python.split(), argument))
        assert in_python(ast.unparse(tree)) == expected
