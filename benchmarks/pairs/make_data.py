"""Write the tables that the pairs share: `python benchmarks/pairs/make_data.py`."""

import csv
from datetime import date, timedelta
from pathlib import Path

from rparity import RRandom


def pick(rng, items):
    return items[rng.index(len(items))]


def sales(rng):
    yield "day", "region", "product", "units", "price", "cost"
    day = date(2023, 1, 2)
    for _ in range(48):
        day += timedelta(1 + rng.index(6))
        region = pick(rng, ["east", "north", "south", "west"])
        product = pick(rng, ["chair", "desk", "lamp"])
        price = rng.uniform(20, 90)
        cost = price * rng.uniform(0.5, 0.9)
        yield day, region, product, 1 + rng.index(12), round(price, 2), round(cost, 2)


def students(rng):
    yield "method", "sex", "hours", "sleep", "pretest", "score", "absences", "passed"
    for _ in range(60):
        method = rng.index(3)
        hours, sleep, pretest = rng.uniform(1, 14), rng.normal(7, 1), rng.normal(55, 9)
        score = 12 + 3 * method + 1.6 * hours + 1.5 * sleep + 0.5 * pretest + rng.normal(0, 6)
        absences = rng.index(3 + int(8 - hours / 2))
        passed = int(score + rng.normal(0, 8) > 65)
        measures = [round(x, 1) for x in (hours, sleep, pretest, score)]
        yield "abc"[method], pick(rng, ["female", "male"]), *measures, absences, passed


def weather(rng):
    yield "day", "temp", "wind", "rain"
    for i in range(45):
        temp, wind = 8 + i / 5 + rng.normal(0, 3), rng.uniform(2, 35)
        rain = "NA" if i % 11 == 4 else round(max(0.0, rng.normal(1, 4)), 1)
        yield date(2024, 2, 10) + timedelta(i), round(temp, 1), round(wind, 1), rain


def reviews(rng):
    yield "code", "stars", "text"
    words = ["good", "bad", "very", "service", "Food", "slow", "the", "was", "Great", "price", "a"]
    for _ in range(14):
        code = f"{pick(rng, ['AB', 'KL', 'XYZ'])}-{100 + rng.index(900)}"
        yield code, 1 + rng.index(5), " ".join(pick(rng, words) for _ in range(3 + rng.index(7)))


if __name__ == "__main__":
    for make in (sales, students, weather, reviews):
        with Path(__file__).with_name(f"{make.__name__}.csv").open("w") as file:
            csv.writer(file, lineterminator="\n").writerows(make(RRandom(1)))
