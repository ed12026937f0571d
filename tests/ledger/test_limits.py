"""What a check says when it meets one of rparity's own limits."""

import pytest

from rparity import RparityError, clock
from rparity.checking.scripts import prepare, settle
from rparity.explain import explained
from rparity.report.text import as_text

LIMIT = "cannot be compared: it is a value beyond the limit of 100,000,000 elements or 1,000,000"
TOO_MANY = "[[0.5, 'a']] * 1_000_001"


@pytest.mark.parametrize(
    ("r", "python", "headline"),
    [
        ("items <- as.list(sqrt(1:1000001))", "items = [0.5]", f"items in ref.R {LIMIT}"),
        ("items <- sqrt(2)", f"items = {TOO_MANY}", f"items in port.py {LIMIT}"),
        ("items <- sqrt(1:1000001)", f"other = {TOO_MANY}", f"other in port.py {LIMIT}"),
        ("items <- sqrt(2)", f"other = {TOO_MANY}", "port.py has no partner for 1 result"),
    ],
)
def test_a_value_past_a_size_limit_is_reported_as_that(tiny, r, python, headline):
    assert as_text(tiny(r, python)).startswith(f"INCOMPLETE: {headline}")


class Hurried:
    """A clock on which an hour passes at each look, once `racing` is set."""

    now, racing = 0, False

    def monotonic(self):
        self.now += 3600 * self.racing
        return self.now


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(clock, "time", Hurried())
    return clock.time


def test_the_timeout_bounds_comparing(tiny, hurried):
    hurried.racing = True
    with pytest.raises(RparityError, match=r"comparing their results took more than 20 s.*timeout"):
        tiny("x <- sqrt(2)", "x = 2 ** 0.5", timeout=20)


def test_a_verdict_stands_when_its_explanation_runs_out_of_time(write, hurried):

    outcome = settle(*prepare(write("a.R", "x <- sqrt(2)"), write("a.py", "x = 2 ** 0.6")))
    hurried.racing = True
    text = as_text(explained(*outcome))
    assert text.startswith("DIFFERS")
    assert "it took more than 300 s" in text
