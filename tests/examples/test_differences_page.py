"""Every row of docs/differences.md, run in R and in Python."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rparity import RScript

PAGE = (Path(__file__).parents[2] / "docs" / "differences.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (.+) \| `(.+)` → `(.+)` \| `(.+)` → `(.+)` \| `(.+)` \|$", PAGE, re.M)


def plain(value):
    """A list, in which every kind of missing value is None."""
    return [None if pd.isna(x) else x for x in np.ravel(value).tolist()]


def in_python(code):
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], names)
    try:
        with np.errstate(divide="ignore"):
            return plain(eval(code, names))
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
