"""Each rule of the ledger, on a small pair of scripts. The cases are in *cases.txt."""

import re
from pathlib import Path

import pytest

from rparity.report.text import as_text

TABLE = "g,x,y\nb,1,2.5\na,2,6.1\nb,3,4.7\nc,4,8.3\na,5,5.9\nb,6,9.7\nc,7,5.2\na,8,12.4\n"
R_START = 'd <- read.csv("t.csv"); x <- d$x; y <- d$y\n'
PYTHON_START = (
    'import numpy as np, pandas as pd; d = pd.read_csv("t.csv"); x = d["x"]; y = d["y"]\n'
)


def cases():
    files = sorted(Path(__file__).parent.glob("*cases.txt"))
    for case in (x for file in files for x in file.read_text().split("\n== ")[1:]):
        head, *ports = re.split(r"\n-- (\w+)\n", case)
        title, r = head.split("\n", 1)
        for number, (verdict, port) in enumerate(zip(ports[::2], ports[1::2], strict=True), 1):
            yield pytest.param(r, port, verdict, id=f"{title}-{number}")


@pytest.mark.parametrize(("r", "port", "verdict"), [*cases()])
def test_verdict(tiny, write, r, port, verdict):
    write("t.csv", TABLE)
    result = tiny(R_START + r, PYTHON_START + port)
    assert ("right" if result else result.verdict) == verdict, as_text(result)
