"""Calls of R functions and Hypothesis examples: recorded with R, then replayed without it."""

import json

import pytest

SOURCE = """
source("more.R")
twice <- function(x) factor * x
counter <- local({ n <- 0; function() n <<- n + 1 })
"""
PORT = """
from hypothesis.strategies import floats
NUMBERS = floats(-9, 9)
LONGEST = 20
def twice(x): return [2 * item for item in x]
"""
START = """
    import numpy as np, port
    from hypothesis import assume, example, given, note, settings, strategies as st, target
    from rparity import R, assert_parity
    r = R(source="r/mine.R")
    from port import NUMBERS
    LISTS = st.lists(NUMBERS, min_size=2, max_size=port.LONGEST)
"""
PROPERTY = """
    @settings(max_examples=30, derandomize=False)
    @example([1.0, 2.0])
    @given(LISTS)
    def test_twice(x): assert_parity(r.twice, port.twice, x)
"""


@pytest.fixture
def library(project):
    project.write("r/mine.R", SOURCE)
    project.write("r/more.R", "factor <- 2\n")
    project.write("port.py", PORT)
    project.libraries.own.add("port")
    return project


def contents(project):
    return {path.name: path.read_bytes() for path in project.recordings()}


def fails_with(result, *lines):
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(list(lines))


def test_a_property_test_replays_its_examples_and_catches_a_fault(library):
    library.test(START + PROPERTY)
    fails_with(library.replay(), "*no recording of test_it.py::test_twice*", "*--rparity=record*")
    library.record().assert_outcomes(passed=1)
    first = contents(library)
    (text,) = first.values()
    assert len(json.loads(text)["examples"]) == 31 and len(text) < 20_000
    library.replay().assert_outcomes(passed=1)

    library.write("port.py", PORT + "CONSTANTS = 1.2345, -3.5, 7.25\n")
    library.record().assert_outcomes(passed=1)
    assert contents(library) == first

    library.write("port.py", PORT.replace("2 * item", "2 * abs(item)"))
    fails_with(library.replay(), "*Recorded example * of 31:", "*x=*-*")
    library.write("port.py", PORT)

    for name, text in (("r/more.R", "factor <- 2\n"), ("r/mine.R", SOURCE)):
        library.write(name, text + "factor <- 3\n")
        fails_with(library.replay(), f"*stale: *{name} changed*", "*--rparity=record*")
        library.write(name, text)
    for old, new in (("min_size=2", "min_size=0"), ("[1.0, 2.0]", "[3.0]")):
        library.test((START + PROPERTY).replace(old, new))
        fails_with(library.replay(), "*stale: its strategies or its @example changed*")
    library.test(START + PROPERTY)
    for old, new in (("-9, 9", "-9, 99"), ("= 20", "= 21")):
        library.write("port.py", PORT.replace(old, new))
        fails_with(library.replay(), "*stale: its strategies*")
    library.write("port.py", PORT)
    library.test((START + PROPERTY).replace("port.twice, x", "port.twice, x[::-1]"))
    fails_with(library.replay(), "*stale: the arguments of twice() changed*")
    library.test((START + PROPERTY).replace("(x): assert", "(x): assume(False); assert"))
    fails_with(library.replay(), "*rejects each of its examples*")
    library.test((START + PROPERTY).replace("(NUMBERS,", "(  # Reformatted.\n    NUMBERS,"))
    library.replay().assert_outcomes(passed=1)


def test_a_search_that_failed_is_no_pass_in_replay(library):
    library.test(START + PROPERTY.replace("port.twice, x", "port.twice, x[:2]"))
    library.write("port.py", PORT.replace("2 * item", "0.0"))
    library.record().assert_outcomes(failed=1)
    fails_with(library.replay(), "*Recorded example 1 of*")
    library.write("port.py", PORT)
    fails_with(library.replay(), "*cut the search short*")


def test_each_way_to_write_a_test_replays(library):
    library.write("n.R", "n <- 1\ntwice <- 2 * n\n")
    library.write("x.csv", "a\n1\n2\n")
    library.test(
        START
        + """
    import unittest
    few = settings(max_examples=4)
    CARS = r.get("cars")

    @pytest.fixture(scope="module", params=["dist ~ speed", "speed ~ dist"])
    def formula(request): return request.param

    @pytest.fixture(scope="module")
    def fit(formula): return r.lm(formula, data=CARS)

    @few
    @given(x=st.floats(1, 9))
    def test_handles(fit, x):
        a, b = fit["coefficients"]
        new = {"speed": x, "dist": x}
        assert r.predict(fit, newdata=new).item() == pytest.approx(a + b * x)

    def test_state_errors_and_warnings(tmp_path):
        first = r.counter()
        assert r.counter() == first + 1
        with pytest.raises(rparity.ScriptError, match="on purpose"): r.stop("on purpose")
        with pytest.raises(rparity.ScriptError, match="Did you mean twice"): r.twise(1)
        with pytest.warns(rparity.RWarning, match="NaNs produced"): r.sqrt(-1)
        fit = r.lm("dist ~ speed", data=CARS)
        with pytest.raises(KeyError, match="residuals"): fit["residual"]
        assert fit.to_python()["rank"] == 2 and "Coefficients" in str(fit)
        assert r.seeded(1).runif(1) == rparity.RRandom(1).runif(1)
        (tmp_path / "t.csv").write_text("a\\n5\\n")
        assert r.read_csv(tmp_path / "t.csv")["a"][0] == 5

    class TestInAClass:
        @few
        @example(n=-1).xfail(raises=AssertionError)
        @given(n=st.integers(0, 99))
        def test_script(self, n):
            assert RScript("n.R").run(set={"n": n})["twice"] == 2 * abs(n)

    class Case(unittest.TestCase):
        @few
        @given(st.data())
        def test_draws(self, data):
            n = data.draw(st.integers(0, 99))
            assume(n != 0)
            note(n), target(n)
            self.assertEqual(r.twice(data.draw(st.just(n).map(r.abs))), 2 * n)

    @few
    @given(st.builds(object))
    def test_without_r(anything): pass
    """
    )
    library.record("--rparity-prune").assert_outcomes(passed=6)
    assert len(library.recordings()) == 5 + 2 + 1
    library.replay().assert_outcomes(passed=6)
    library.replay("-k", "Case or handles").assert_outcomes(passed=3, deselected=3)


def test_calls_replay_only_in_their_order_and_on_the_same_files(library):
    calls = ['r.assign("factor", 5)', "assert r.twice(1) == 5", 'r.read_csv("x.csv")']

    def write(*order):
        library.test(START + f"    def test(): {'; '.join(calls[i] for i in order)}")

    library.write("x.csv", "a\n1\n")
    write(0, 1, 2)
    library.record().assert_outcomes(passed=1)
    write(1, 2)
    fails_with(library.replay(), "*it has assign() where the test now has twice()*")
    write(0, 1, 2, 1)
    fails_with(library.replay(), "*it ends before twice()*")
    write(0, 1, 2)
    library.write("x.csv", "a\n2\n")
    fails_with(library.replay(), "*arguments of read_csv() changed*")

    before = contents(library)
    library.without_r("--rparity=record").assert_outcomes(failed=1)
    assert contents(library) == before
    (path,) = library.recordings()
    path.write_text(path.read_text().replace("[5]", "[6]"))
    fails_with(library.replay(), "*is damaged*")


def test_what_no_recording_can_stand_for_is_refused(library):
    library.test(
        START
        + """
    def test_draws(): r.runif(1)

    @settings(max_examples=2)
    @given(st.builds(object))
    def test_object(anything): r.twice(1)
    """
    )
    result = library.record()
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*without a seed*r.seeded*", "*of type object*"])
    assert not library.recordings()
