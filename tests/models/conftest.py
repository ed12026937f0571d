"""R and Python fit the same table. R's objects are made once for each test file."""

import numpy as np
import pandas as pd
import pytest

from rparity import RScript


@pytest.fixture(scope="session")
def d():
    random = np.random.default_rng(11)
    x, z = random.normal(5, 2, 90), random.uniform(1, 4, 90)
    g = np.tile(["a", "b", "c"], 30)
    table = {
        "x": x,
        "z": z,
        "g": g,
        "h": random.choice(["u", "v"], 90),
        "y": 1 + 0.6 * x - z + (g == "b") + random.normal(size=90) * z / 2,
        "hit": (random.logistic(size=90) < 0.7 * x - z - 1).astype(int),
        "count": random.poisson(np.exp(0.2 * x)),
        "time": np.ceil(random.exponential(np.exp(3 - 0.3 * x))),
    }
    return pd.DataFrame(table)


@pytest.fixture(scope="session")
def in_r(d, tmp_path_factory):
    """The lossless value of each R expression, by that expression."""
    path = tmp_path_factory.mktemp("models") / "models.R"
    path.write_text("d = NULL\ncode = ''\nmade = lapply(code, function(x) eval(parse(text = x)))")

    def run(expressions):
        code = list(dict.fromkeys(expressions))
        made = RScript(path).run(set={"d": d, "code": code}).exact["made"]
        return dict(zip(code, made.data, strict=True))

    return run
