"""The usual way to call an R function through rpy2. It embeds R, so it has its own process."""

import json
import sys
import timeit

import numpy as np
import pandas as pd


def table(rows):
    """One column of each usual kind."""
    rng = np.random.default_rng(1)
    groups = rng.choice(["north", "south", "east", "west"], rows)
    return pd.DataFrame(
        {
            "x": rng.random(rows),
            "n": rng.integers(100, size=rows),
            "flag": rng.random(rows) < 0.5,
            "group": pd.Categorical(groups),
            "label": groups,
        }
    )


def numbers(rows):
    """The best case for pandas2ri, which is slow with text."""
    return pd.DataFrame(np.random.default_rng(1).random((rows, 5)), columns=list("abcde"))


# The function, its argument, and how many calls to time.
CASES = {
    "vector": ("quantile", lambda: np.random.default_rng(1).random(100), 2000),
    "table": ("dim", lambda: table(100), 300),
    "long table": ("dim", lambda: table(1_000_000), 1),
    "numbers": ("dim", lambda: numbers(100), 300),
    "long numbers": ("dim", lambda: numbers(1_000_000), 3),
}

if __name__ == "__main__":
    from rpy2 import robjects
    from rpy2.robjects import numpy2ri, pandas2ri

    name, argument, calls = CASES[sys.argv[1]]
    function, value = robjects.r[name], argument()
    rules = pandas2ri if isinstance(value, pd.DataFrame) else numpy2ri
    with (robjects.default_converter + rules.converter).context():
        results = []
        laps = timeit.repeat(lambda: results.append(function(value)), number=1, repeat=calls)
    print(json.dumps([min(laps), np.asarray(results[-1]).tolist()]))
