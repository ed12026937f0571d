"""Each path beside its baseline."""

import json
import math
import re
import sys
from pathlib import Path
from unittest import mock

import numba
import numpy as np
import pandas as pd
from inputs import (
    HERE,
    PORT,
    RPARITY,
    TABLE,
    THOMPSON,
    UCB,
    clicks,
    course_csv,
    lesson_parts,
    write,
)
from timing import (
    Lap,
    agree,
    as_process,
    duration,
    figure,
    in_python,
    in_r,
    judged,
    output_of,
    race,
)

from rparity import RRandom, RScript, bandits


def row(path, ours, baseline, theirs, target=None):
    ratio = theirs.seconds / ours.seconds
    times = [path, duration(ours.seconds), baseline, duration(theirs.seconds), f"{figure(ratio)}x"]
    return [*times, judged(f"{target}x", ratio >= target) if target else "none"]


def plain_ucb(rewards, counts, sums, picks):
    """The lesson's loop, with one log a round. It runs on lists, or compiled on arrays."""
    for n in range(len(rewards)):
        ad, highest, log_n = 0, 0.0, math.log(n + 1)
        for i in range(len(counts)):
            if counts[i] > 0:
                bound = sums[i] / counts[i] + math.sqrt(3 / 2 * log_n / counts[i])
            else:
                bound = math.inf
            if bound > highest:
                ad, highest = i, bound
        picks[n] = ad
        counts[ad] += 1
        sums[ad] += rewards[n][ad]
    return picks


compiled_ucb = numba.njit(error_model="numpy")(plain_ucb)


def ucb_course():
    import thompson as peer

    table = bandits.course_table()
    lists = table.to_numpy().tolist()
    ours, r, other, plain = race(
        in_python(lambda: bandits.ucb(table).ads_selected),
        in_r(*lesson_parts(UCB), "ads_selected - 1"),
        in_python(lambda: peer.UCB(table, verbose="silent")["cols_selected"]),
        in_python(lambda: plain_ucb(lists, [0] * 10, [0] * 10, [0] * len(lists))),
    )
    agree(ours.result, r.result, other.result, plain.result)
    path = "`bandits.ucb`, course table"
    yield row(path, ours, "the R script's loop", r, 300)
    yield row(path, ours, "`thompson.UCB`", other, 200)
    yield row(path, ours, "a plain Python loop", plain, 25)


def ucb_large():
    def measure(table, kind, target):
        rounds, ads = table.shape

        def plain():
            state = np.zeros(ads, np.int64), np.zeros(ads), np.empty(rounds, np.int32)
            return compiled_ucb(table, *state)

        ours, theirs = race(
            in_python(lambda: bandits.ucb(table).ads_selected, calls=1),
            in_python(plain, calls=1),
            laps=3 if table.size > 10**8 else 5,
        )
        agree(ours.result, theirs.result)
        path = f"`bandits.ucb`, {rounds:,} x {ads}{kind}"
        return row(path, ours, "the plain loop in numba", theirs, target)

    shapes = [(rounds, ads) for rounds in (10**6, 10**7) for ads in (10, 100)]
    for shape in shapes:
        yield measure(clicks(*shape), "", 4)
    for shape in shapes:
        yield measure(np.ones(shape, np.uint8), ", all tied", 0.9)


def thompson():
    import thompson as peer

    table = bandits.course_table()
    setup, loop = lesson_parts(THOMPSON)
    ours, r, other = race(
        in_python(lambda: bandits.thompson(table, rng=RRandom(1)).ads_selected),
        in_r(f"{setup}set.seed(1)", loop, "ads_selected - 1"),
        in_python(lambda: peer.thompson(table)["cols_selected"]),
    )
    # It is timed with Python's draws, and can agree only when given R's.
    with mock.patch("random.betavariate", RRandom(1).beta):
        agree(ours.result, r.result, peer.thompson(table)["cols_selected"])
    path = "`bandits.thompson`, course table"
    yield row(path, ours, "the R script's loop", r, 30)
    yield row(path, ours, "`thompson.thompson`", other, 25)


def draws():
    n = 10**6
    w = RRandom(2).runif(n)
    a, b, few = np.ceil(w * 100), np.ceil(w[::-1] * 900), w[:100]
    setup = (
        "n <- 1e6; set.seed(2); w <- runif(n)\n"
        "a <- ceiling(w * 100); b <- ceiling(rev(w) * 900); few <- w[1:100]; set.seed(1)"
    )

    def measure(r_call, draw):
        ours, r = race(
            in_python(lambda: draw(RRandom(1))), in_r(setup, f"x <- {r_call}", "x"), laps=3
        )
        agree(ours.result, r.result)
        return row(f"`RRandom`, `{r_call}`", ours, "R", r, 1)

    yield measure("runif(n)", lambda rng: rng.runif(n))
    yield measure("rnorm(n)", lambda rng: rng.rnorm(n))
    yield measure("rbeta(n, 3, 7)", lambda rng: rng.rbeta(n, 3, 7))
    yield measure("rbeta(n, 0.5, 2)", lambda rng: rng.rbeta(n, 0.5, 2))
    yield measure("rbeta(n, a, b)", lambda rng: rng.rbeta(n, a, b))
    yield measure("rlnorm(n)", lambda rng: rng.rlnorm(n))
    yield measure("rexp(n)", lambda rng: rng.rexp(n))
    yield measure("rweibull(n, 1.5)", lambda rng: rng.rweibull(n, 1.5))
    yield measure("rgamma(n, 0.5)", lambda rng: rng.rgamma(n, 0.5))
    yield measure("rgamma(n, 3)", lambda rng: rng.rgamma(n, 3))
    yield measure("rgamma(n, a)", lambda rng: rng.rgamma(n, a))
    yield measure("rchisq(n, 4)", lambda rng: rng.rchisq(n, 4))
    yield measure("rt(n, 5)", lambda rng: rng.rt(n, 5))
    yield measure("rbinom(n, 1, 0.3)", lambda rng: rng.rbinom(n, 1, 0.3))
    yield measure("rbinom(n, 50, 0.4)", lambda rng: rng.rbinom(n, 50, 0.4))
    yield measure("rbinom(n, 1000, 0.3)", lambda rng: rng.rbinom(n, 1000, 0.3))
    yield measure("rbinom(n, b, w)", lambda rng: rng.rbinom(n, b, w))
    yield measure("rpois(n, 3)", lambda rng: rng.rpois(n, 3))
    yield measure("rpois(n, 50)", lambda rng: rng.rpois(n, 50))
    yield measure("rpois(n, a)", lambda rng: rng.rpois(n, a))
    yield measure("rgeom(n, 0.2)", lambda rng: rng.rgeom(n, 0.2))
    yield measure(
        "rmultinom(n, 20, 1:4)", lambda rng: rng.rmultinom(n, 20, [1, 2, 3, 4]).ravel("F")
    )
    yield measure("sample(n)", lambda rng: rng.sample(n))
    yield measure("sample(10, n, TRUE)", lambda rng: rng.sample(10, n, True))
    yield measure("sample(100, n, TRUE, few)", lambda rng: rng.sample(100, n, True, few))
    yield measure("sample(n, n, TRUE, w)", lambda rng: rng.sample(n, n, True, w))
    yield measure("sample(n, 10, FALSE, w)", lambda rng: rng.sample(n, 10, False, w))
    yield measure("sample(n, 10, FALSE, a)", lambda rng: rng.sample(n, 10, False, a))


def example():
    table = pd.DataFrame(clicks(50, 5).astype(np.int64)).add_prefix("ad")
    table.to_csv("small.csv", index=False)
    lesson, sizes, calls = RScript(UCB), {"N": 50, "d": 5}, 50
    # The baselines cannot run the script as it is. Their copy has the sizes, and draws nothing.
    body = "".join(lesson_parts(UCB)).replace("N = 10000", "N = 50").replace("d = 10", "d = 5")
    write("sourced.R", re.sub(r"dataset = .*", "", body))
    write("small.R", body.replace(TABLE, "small.csv") + "cat(ads_selected)")

    def sourced():
        command = sys.executable, HERE / "with_pandas2ri.py", "sourced.R", "small.csv", calls
        return Lap(*json.loads(output_of(*command)))

    ours, usual, fresh = race(
        in_python(lambda: lesson.run(data=table, set=sizes)["ads_selected"], calls=calls),
        sourced,
        in_python(lambda: np.array(output_of("Rscript", "small.R").split(), int)),
    )
    agree(ours.result, usual.result, fresh.result)
    path = "one 50 x 5 example through `RScript`"
    yield row(path, ours, "`source()` with pandas2ri", usual, 10)
    yield row(path, ours, "a new `Rscript`", fresh, 100)


def check():
    ours, r, python = race(
        as_process(RPARITY, "check", UCB, PORT, "--data", TABLE),
        as_process("Rscript", UCB),
        as_process(sys.executable, PORT),
        laps=7,
    )
    agree(ours.result.split(":")[0], "SAME")
    by_hand = Lap(r.seconds + python.seconds, None)
    yield row("`rparity check`, course pair", ours, "both scripts by hand, in turn", by_hand, 1)


def bandit():
    for rows, target in ((10_000, None), (100_000, 5)):
        table = course_csv("long.csv", rows)
        script = UCB.read_text().replace(TABLE, table).replace("N = 10000", f"N = {rows}")
        command = RPARITY, "bandit", "ucb", table
        r_script = write("long.R", f"{script}write(as.integer(ads_selected - 1), 'picks.txt', 1)")
        output_of("Rscript", r_script)
        picks = json.loads(output_of(*command, "--json"))["ads_selected"]
        agree(picks, np.loadtxt("picks.txt"))
        ours, r = race(as_process(*command), as_process("Rscript", write("long.R", script)), laps=3)
        yield row(f"`rparity bandit ucb`, {rows:,} rows", ours, "`Rscript`", r, target)


def usage():
    (ours,) = race(as_process(RPARITY, "--help"))
    # Python reports imports on standard error.
    output_of("sh", "-c", 'PYTHONPROFILEIMPORTTIME=1 "$0" --help 2>imports.txt', RPARITY)
    imported = set(re.findall(r"\| +(\w+)", Path("imports.txt").read_text()))
    agree("click" in imported, True)
    light = not imported & {"pandas", "numba", "matplotlib"}
    target = judged("imports no pandas, numba or matplotlib", light)
    yield ["`rparity --help`", duration(ours.seconds), "", "", "", target]


ROWS = {
    "ucb": ucb_course,
    "ucb-large": ucb_large,
    "thompson": thompson,
    "draws": draws,
    "example": example,
    "check": check,
    "bandit": bandit,
    "help": usage,
}
