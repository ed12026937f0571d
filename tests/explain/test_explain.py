"""Explanations for scripts that have nothing to do with bandits."""

import pytest
from ports import edited, line_of

from rparity.explain.reruns import Reruns
from rparity.report.view import hints

DESCENT_R = """\
points = read.csv("points.csv")
x = points$x
y = points$y
slope = 0
rate = 0.01
losses = c()
for (step in 1:200) {
  error = slope * x - y
  gradient = 2 * sum(error * x) / length(x)
  slope = slope - rate * gradient
  losses = c(losses, sum(error^2))
}
"""
DESCENT = """\
import pandas as pd
from rparity import rlike
points = pd.read_csv("points.csv")
x, y = points.x.to_numpy(), points.y.to_numpy()
slope = 0
rate = 0.01
losses = []
for step in range(200):
    error = slope * x - y
    gradient = 2 * rlike.sum(error * x) / len(x)
    slope -= rate * gradient
    losses.append(rlike.sum(error**2))
"""
EPIDEMIC_R = """\
simulate <- function(days) {
  healthy <- 990
  sick <- 10
  curve <- numeric(days)
  day <- 1
  while (day <= days) {
    infections <- floor(0.3 * healthy * sick / 1000)
    recoveries <- round(sick / 10 + 0.01)
    healthy <- healthy - infections
    sick <- sick + infections - recoveries
    curve[day] <- sick
    day <- day + 1
  }
  curve
}
outbreak <- simulate(60)
"""
EPIDEMIC = """\
import math
def simulate(days):
    healthy, sick, curve = 990, 10, []
    for day in range(days):
        infections = math.floor(0.3 * healthy * sick / 1000)
        recoveries = round(sick / 10 + 0.01)
        healthy -= infections
        sick += infections - recoveries
        curve.append(sick)
    return curve
outbreak = simulate(60)
"""
SCORES_R = """\
points = read.csv("points.csv")
centre = mean(points$y)
spread = sd(points$y)
scores = (points$y - centre) / spread
"""
SCORES = """\
import pandas as pd
from rparity import rlike
points = pd.read_csv("points.csv")
centre = rlike.mean(points.y)
spread = rlike.sd(points.y)
scores = (points.y - centre) / spread
"""


@pytest.mark.parametrize(
    ("r", "python", "old", "new", "variable", "iteration"),
    [
        (DESCENT_R, DESCENT, "gradient = 2 *", "gradient = 1 *", "gradient", 1),
        (DESCENT_R, DESCENT, "slope -= rate", "slope += rate", "slope", 1),
        (DESCENT_R, DESCENT, "rate = 0.01", "rate = 0.02", "rate", None),
        (DESCENT_R, DESCENT, "slope * x - y", "slope * x - y.clip(0, 9)", "error", 1),
        (EPIDEMIC_R, EPIDEMIC, "round(sick", "int(sick", "recoveries", 4),
        (EPIDEMIC_R, EPIDEMIC, "990, 10", "999, 10", "healthy", None),
        (SCORES_R, SCORES, "rlike.sd(points.y)", "points.y.std(ddof=0)", "spread", None),
        (SCORES_R, SCORES, "rlike.mean(points.y)", "points.y.median()", "centre", None),
    ],
    ids=range(8),
)
def test_the_faulty_line_is_named(run, r, python, old, new, variable, iteration):
    assert run(r, python).verdict == "same"
    code = edited(python, old, new)
    found = run(r, code).explanation
    assert (found.variable, found.iteration) == (variable, iteration)
    assert found.python_line == line_of(code, new)
    assert r.split("\n")[found.r_line - 1].strip().startswith(variable)


def test_n_against_n_minus_one_is_hinted(run):
    result = run(SCORES_R, edited(SCORES, "rlike.sd(points.y)", "points.y.std(ddof=0)"))
    assert "sqrt(4/5)" in hints(result)[0]


def test_a_csv_that_is_parsed_differently_is_hinted(run):
    result = run(SCORES_R, edited(SCORES, '.csv")', '.csv", nrows=4)'))
    assert result.explanation.variable == "points"
    assert "parse the CSV differently" in hints(result)[0]


def test_rounding_that_grows_is_traced_to_its_start(run):
    r = """
        x = 0.3
        path = c()
        for (t in 1:200) {
          x = 3.9 * x * (1 - x)
          path = c(path, x > 0.5)
        }"""
    python = """
        x = 0.3
        path = []
        for t in range(200):
            x = 3.9 * (x - x * x)
            path.append(x > 0.5)"""
    result = run(r, python, variables=["path"])
    assert result.explanation.variable == "x"
    assert result.explanation.iteration < 10 < result.differing.first_difference.position


def test_harmless_rounding_does_not_hide_a_later_fault(run):
    python = edited(
        DESCENT,
        *("2 * rlike.sum(error * x) / len(x)", "sum(error * x * 0.4)"),
        *("slope -= rate", "slope -= (rate if step < 3 else 0)"),
    )
    found = run(DESCENT_R, python).explanation
    assert (found.variable, found.iteration) == ("slope", 4)


def test_a_late_fault_is_found_across_windows(run):
    r = "total = 0\nfor (i in 1:60000) {\n  term = i %% 7\n  total = total + term\n}"
    python = (
        "total = 0\nfor i in range(1, 60001):\n    term = i % 7 + (i == 54321)\n    total += term"
    )
    found = run(r, python).explanation
    assert (found.variable, found.iteration) == ("term", 54321)


def test_a_draw_from_another_range(run):
    r = "rolls = c()\nfor (i in 1:20) rolls = c(rolls, sample(6, 1))"
    python = (
        "import random\nrolls = []\nfor i in range(20):\n    rolls.append(random.randrange(1, 6))"
    )
    draw = run(r, python).explanation.draw
    assert (draw.number, draw.r.value, draw.python.value, draw.python.line) == (
        1,
        "one of 6",
        "one of 5",
        4,
    )


def test_tracing_runs_only_after_a_difference(run, tmp_path):
    log = tmp_path / "runs.log"
    counting = f"open({str(log)!r}, 'a').write('x')\n"
    assert run(EPIDEMIC_R, counting + EPIDEMIC, allow_write=tmp_path).explanation is None
    assert log.read_text() == "x"


def test_tracing_changes_no_result(run):
    """The traced runs must reach the very numbers of the untraced ones, 500 draws on."""
    r = "x = 0\nfor (i in 1:500) {\n  x = x + rnorm(1)\n}"
    python = "import random\nx = 0\nfor i in range(500):\n    x += random.gauss(0, 1) + (i == 499)"
    result = run(r, python)
    found = result.explanation
    assert found.iteration == 500
    assert [float(found.r.value), float(found.python.value)] == [side["x"] for side in result.runs]


def test_a_table_that_is_changed_in_place(run):
    r = "t = read.csv('points.csv')\nt$x = t$x * 2\nt$y = t$y + 1\nt$x = t$x - t$y"
    python = """
        import pandas as pd
        t = pd.read_csv('points.csv')
        t['x'] = t['x'] * 2
        t['y'] = t['y'] + 2
        t['x'] = t['x'] - t['y']"""
    found = run(r, python).explanation
    assert (found.r_line, found.python_line, found.r.path) == (3, 4, "$y[1]")


@pytest.fixture
def reruns(monkeypatch):
    """For each time that an explanation runs both scripts again, the option that asks for it."""
    asked, both = [], Reruns.both

    def counted(self, r, port):
        asked.extend(r)
        return both(self, r, port)

    monkeypatch.setattr(Reruns, "both", counted)
    return asked


LOOP_R = "total = 0\nfor (i in 1:10000) total = total + sqrt(i)\n"
LOOP = "total = 0\nfor i in range(1, 10001):\n    total += i ** 0.5\n"


@pytest.mark.parametrize(("name", "expected"), [("mean", []), ("total", ["keep"])])
def test_a_loop_that_ends_well_is_not_traced(run, reruns, name, expected):
    result = run(f"{LOOP_R}{name} = total / 10000", f"{LOOP}{name} = total / 9999")
    assert (result.explanation.r_line, result.explanation.python_line) == (3, 4)
    assert reruns == expected


def test_the_steps_of_main_need_no_trace(run, reruns):
    python = """
        import statistics
        def main():
            y = [2.5, 3.75, 6.5, 8.25, 9.5]
            centre = statistics.median(y)
            spread = statistics.stdev(y)
            print([(x - centre) / spread for x in y])
        main()"""
    found = run(SCORES_R + "scores", python).explanation
    assert (found.variable, found.python_line, reruns) == ("centre", 4, [])


@pytest.mark.parametrize(
    ("r", "python"),
    [
        ("print(sum(share^2))", "print((part ** 2).sum())"),
        (
            "write.csv(data.frame(s = sqrt(share)), 'o.csv', row.names = FALSE)",
            "pd.DataFrame({'s': part ** 0.5}).to_csv('o.csv', index=False)",
        ),
        ("for (x in share) cat(2 * x, '\\n')", "for x in part: print(2 * x)"),
        ("coef(lm(share ~ d$x))[[2]]", "print(part.cov(d.x) / d.x.var())"),
    ],
    ids=["shown", "written", "in a loop", "of a model"],
)
def test_the_cause_of_a_result_that_has_no_name(run, r, python):
    r = f"d = read.csv('points.csv')\nshare = d$y / sum(d$y)\n{r}"
    python = f"import pandas as pd\nd = pd.read_csv('points.csv')\npart = d.y / d.y.sum()\n{python}"
    assert run(r, python)
    found = run(r, edited(python, "d.y.sum()", "d.y.sum() * 1.05")).explanation
    assert (found.r_line, found.python_line) == (2, 3)


def test_a_function_is_traced_in_the_call_that_differs(run):
    r = "f = function(x) {\n  half = abs(x) / 2\n  half + 0.25\n}\n"
    python = "def f(x):\n    half = x / 2\n    return half + 0.25\n"
    calls = "".join(f"print(f({x}))\n" for x in (1.5, 2.5, 3.5, 4.5, -5.5))
    found = run(r + calls, python + calls).explanation
    assert (found.variable, found.r.value, found.python_line) == ("half", "2.75", 2)


NOISY_R = "a = 0.1 + 0.2\nprint(a)\nb = a / 7\nprint(b + 1)"
NOISY = "a = 0.3\nprint(a)\nb = a / 7\nprint(b + 1)"


@pytest.mark.parametrize("exact", [False, True])
def test_noise_before_a_fault_is_passed_over(run, exact):
    result = run(NOISY_R, edited(NOISY, "/ 7", "/ 6"), exact=exact)
    assert result.explanation.python_line == 3
    assert not any("noise" in hint or "tolerance" in hint for hint in hints(result))


def test_noise_alone_is_called_so(run):
    result = run(NOISY_R, NOISY, exact=True)
    assert (result.verdict, result.explanation.python_line) == ("differs", 1)
    assert [hint.kind for hint in result.hints] == ["noise"]


def test_noise_in_a_loop_does_not_take_the_blame_for_a_choice(run):
    r = "hits = 0\nfor (i in 1:30) {\n  x = i / 7 * 3\n  if (x > 5.5) hits = hits + 1\n}"
    python = (
        "hits = 0\nfor i in range(1, 31):\n    x = 3 / 7 * i\n    if x > 4.5:\n        hits += 1"
    )
    found = run(r, python).explanation
    assert (found.variable, found.iteration) == ("hits", 11)


def test_an_accepted_offset_is_no_cause(run):
    r = "x = c(2.5, 9.5, 4)\nbest = which.max(x)\nprint(x[best] / 3)"
    python = "x = [2.5, 9.5, 4]\nbest = x.index(max(x))\nprint(x[best] / 4)"
    assert run(r, python).explanation.python_line == 3


def test_a_suggested_flag_settles_the_difference(run):
    scripts = "best = which.max(c(2, 3, 1, 9, 4))", "best = [2, 3, 1, 9, 4].index(9) * 1 + 0"
    [hint] = run(*scripts).hints
    assert hint.kind == "from one"
    assert run(*scripts, one_based=hint.facts).verdict == "same"


def test_the_time_limit_leaves_the_cause_that_was_found_so_far(run):
    python = "import sys, time\nx = 1.5\nx = x * 3\ntime.sleep(99 * bool(__rparity__.options.keep))"
    result = run("x = 1.5\nx = x * 2", python, timeout=2)
    assert (result.verdict, result.explanation.python_line) == ("differs", 3)
    assert [x.why for x in result.left_out] == ["untraced"]


@pytest.mark.parametrize(("divisor", "only_rounding"), [(7, True), (9, False)])
def test_a_port_that_lacks_only_the_rounding_is_told_so(run, divisor, only_rounding):
    result = run(
        'round(read.csv("points.csv")$y / 7, 2)',
        f'import pandas as pd\nprint(pd.read_csv("points.csv").y / {divisor})',
    )
    assert result.verdict == "differs"
    assert any("digits = 2" in x for x in hints(result)) == only_rounding
