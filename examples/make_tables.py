"""Write the examples' tables: `python examples/make_tables.py [FOLDER]`.

The draws come from RRandom because numpy's generators may change between its releases.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from rparity import RRandom


def whole(values, step=1):
    return np.rint(values / step).astype(int) * step


def customers(rng, n=30):
    table = pd.DataFrame(
        {
            "Country": rng.sample(["Portugal", "Italy", "Norway"], n, replace=True),
            "Age": pd.array(whole(rng.runif(n, 21, 64)), dtype="Int64"),
            "Salary": pd.array(whole(rng.rnorm(n, 58000, 12000), 100), dtype="Int64"),
            "Purchased": rng.sample(["No", "Yes"], n, replace=True),
        }
    )
    for column in ("Age", "Salary"):
        table.loc[rng.sample(n, 3) - 1, column] = pd.NA
    return table


def visitors(rng, n=120):
    age = whole(rng.runif(n, 18, 60))
    salary = whole(rng.runif(n, 15000, 150000), 1000)
    interest = 0.2 * (age - 42) + (salary - 80000) / 30000 + rng.rnorm(n, 0, 1.7)
    return pd.DataFrame({"Age": age, "Salary": salary, "Purchased": (interest > 0).astype(int)})


def plants(rng, n=45):
    fertiliser = np.repeat(["compost", "mineral", "none"], n // 3)
    light = np.resize(["shade", "sun"], n)
    boost = np.repeat([3.5, 2.5, 0], n // 3) + 2 * (light == "sun")
    height = whole(10 * (20 + boost + rng.rnorm(n, 0, 2.5))) / 10
    return pd.DataFrame({"Fertiliser": fertiliser, "Light": light, "Height": height})


def houses(rng, n=50):
    area, age = whole(rng.runif(n, 45, 190)), whole(rng.runif(n, 0, 60))
    garden = rng.sample(["no", "yes"], n, replace=True)
    price = whole(60 + 2.1 * area - 0.9 * age + 25 * (garden == "yes") + rng.rnorm(n, 0, 22))
    return pd.DataFrame({"Area": area, "Age": age, "Garden": garden, "Price": price})


def birds(rng, n=90):
    means = {
        "Bill": ([11, 14, 12.5], 0.9),
        "Wing": ([68, 74, 84], 3),
        "Tail": ([50, 58, 56], 2.5),
        "Mass": ([16, 24, 29], 2),
    }
    sizes = {
        name: whole(100 * rng.rnorm(n, np.repeat(centres, n // 3), sd)) / 100
        for name, (centres, sd) in means.items()
    }
    return pd.DataFrame({**sizes, "Species": np.repeat(["finch", "pipit", "wagtail"], n // 3)})


TABLES = {
    "preprocessing/customers.csv": customers,
    "course/birds.csv": birds,
    "course/houses.csv": houses,
    "course/plants.csv": plants,
    "course/visitors.csv": visitors,
}

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    for name, make in TABLES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        make(RRandom(1)).to_csv(folder / name, index=False, lineterminator="\n")
