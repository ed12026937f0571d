"""Bugs that public ports have, and some that still score 2178. Totals and rounds are R's."""

import pytest
from ports import (
    CLASS_BASED,
    SENTINEL,
    THOMPSON,
    THOMPSON_R,
    UCB,
    UCB_R,
    VECTORISED,
    edited,
    line_of,
)

from rparity import check, fuzz
from rparity.api import ParityError
from rparity.report.view import hints

STATE = "sums_of_rewards = [0] * d"
COUNTS = "numbers_of_selections = [0] * d"
ARGMAX = """\
        if upper_bound > max_upper_bound:
            max_upper_bound = upper_bound
            ad = i
"""


def narrow(dtype):
    zeros = f"np.zeros(d, np.{dtype})"
    return (STATE, STATE.replace("[0] * d", zeros), COUNTS, COUNTS.replace("[0] * d", zeros))


@pytest.mark.parametrize(
    ("old", "new", "total", "first_wrong", "variable", "iteration"),
    [
        ("log(n + 1)", "log(n)", 2211, 212, "delta_i", 2),
        ("sqrt(3 / 2", "sqrt(2", 2125, 31, "delta_i", 2),
        ("sqrt(3 / 2", "sqrt(1", 2358, 12, "delta_i", 2),
        ("math.log(", "math.log10(", 2467, 12, "delta_i", 2),
        (
            "= average_reward + delta_i",
            "= round(average_reward + delta_i, 6)",
            2173,
            3228,
            "upper_bound",
            2,
        ),
    ],
)
def test_a_faulty_line_is_named(write, ads, old, new, total, first_wrong, variable, iteration):
    code = edited(UCB, old, new)
    result = check(UCB_R, write("port.py", code), data=ads)
    assert result.verdict == "differs"
    assert result.runs[1]["total_reward"] == total
    assert result.differing.first_difference.position == first_wrong
    found = result.explanation
    assert (found.variable, found.iteration) == (variable, iteration)
    assert found.python_line == line_of(code, new)
    assert variable in result.runs[0].source.line(found.r_line)


def test_loop_starts_at_one_and_skips_a_row(write, ads):
    code = edited(UCB, "range(N)", "range(1, N)", "log(n + 1)", "log(n)")
    result = check(UCB_R, write("port.py", code), data=ads)
    assert result.runs[1]["total_reward"] == 2231
    assert result.differing.first_difference.position == 21
    found = result.explanation
    assert (found.variable, found.iteration, found.python_line) == ("n", 1, line_of(code, "(1, N)"))


def test_last_tie_wins(write, ads):
    code = edited(UCB, "upper_bound > max", "upper_bound >= max")
    result = check(UCB_R, write("port.py", code), data=ads)
    assert result.runs[1]["total_reward"] == 2219
    assert result.differing.first_difference.position == 1
    assert (result.explanation.variable, result.explanation.iteration) == ("ad", 1)
    assert result.explanation.python.condition == line_of(code, ">=")


def test_argmax_indented_into_the_else(write, ads):
    code = edited(UCB, ARGMAX, "".join(f"    {line}\n" for line in ARGMAX.splitlines()))
    found = check(UCB_R, write("port.py", code), data=ads).explanation
    assert (found.variable, found.iteration) == ("max_upper_bound", 11)


def test_inner_loop_shadows_the_round(write, ads):
    code = edited(UCB, "for n in", "for i in", "(n + 1)", "(i + 1)", "[n, ad]", "[i, ad]")
    found = check(UCB_R, write("port.py", code), data=ads).explanation
    assert (found.iteration, found.python_line) == (1, line_of(code, "for i in range(d)"))


def test_float16_state(write, ads):
    code = edited(UCB, *narrow("float16"))
    result = check(UCB_R, write("port.py", code), data=ads)
    assert result.verdict == "differs"
    assert result.explanation.iteration == 2
    assert (
        f"is float16 (port.py line {line_of(code, 'numbers_of_selections = np')})"
        in hints(result)[0]
    )


@pytest.mark.parametrize(
    ("changes", "faulty"),
    [
        (("1[i] + 1, numbers_of_rewards_0[i]", "0[i] + 1, numbers_of_rewards_1[i]"), "betavariate"),
        (("reward == 1", "reward == 0"), "numbers_of_rewards_1[ad]"),
    ],
)
def test_wins_and_losses_swapped(write, ads, changes, faulty):
    code = edited(THOMPSON, *changes)
    found = check(THOMPSON_R, write("port.py", code), data=ads, set={"N": 300}).explanation
    assert found.python_line == line_of(code, faulty)
    assert found.draw.iteration == 2
    assert {found.draw.r.value, found.draw.python.value} == {"beta(1, 2)", "beta(2, 1)"}


def test_float16_draws_are_caught(write, ads):
    code = edited(THOMPSON, "[0] * d", "np.zeros(d, np.float16)")
    assert check(THOMPSON_R, write("port.py", code), data=ads, explain=False).verdict == "differs"


@pytest.mark.parametrize(
    ("changes", "faulty"),
    [
        (narrow("float32"), "delta_i = "),
        (("1) / numbers_of_selections[i])", "1) / (numbers_of_selections[i] + 1e-5))"), "1e-5"),
    ],
)
def test_fuzz_finds_what_scores_2178(write, ads, tmp_path, changes, faulty):
    code = edited(UCB, *changes)
    port = write("port.py", code)
    assert check(UCB_R, port, data=ads).verdict == "same"
    with pytest.raises(ParityError) as failure:
        fuzz(UCB_R, port, data=ads, seed=1, budget=300, out=tmp_path / "case.csv")
    assert failure.value.result.comparison.explanation.python_line == line_of(code, faulty)


@pytest.mark.parametrize("code", [UCB, VECTORISED, SENTINEL, CLASS_BASED], ids=range(4))
def test_correct_ports_pass(write, ads, code):
    port = write("port.py", code)
    result = check(UCB_R, port, data=ads)
    assert result.verdict == "same"
    assert {"ads_selected", "total_reward"} <= {variable.r for variable in result.variables}
    assert sum(fuzz(UCB_R, port, data=ads, seed=2, examples=26).valid.values()) == 26


@pytest.mark.parametrize("code", [SENTINEL, CLASS_BASED], ids=range(2))
def test_another_style_does_not_distract_from_the_fault(write, ads, code):
    code = edited(code, "3 / 2", "2")
    found = check(UCB_R, write("port.py", code), data=ads).explanation
    assert (found.variable, found.iteration) == ("delta_i", 2)
    assert found.python_line == line_of(code, "delta_i = ")


def test_renamed_temporaries_are_matched_by_what_they_are_made_of(write, ads):
    names = ("average_reward", "media", "delta_i", "margen", "upper_bound", "cota")
    code = edited(UCB, *names, "log(n + 1)", "log(n)")
    found = check(UCB_R, write("port.py", code), data=ads).explanation
    assert (found.r.name, found.python.name, found.iteration) == ("delta_i", "margen", 2)
    assert found.state_iteration == 212


def test_state_is_shown_where_no_temporary_is_shared(write, ads):
    code = edited(VECTORISED, "log(t + 1)", "log(max(t, 1))")
    found = check(UCB_R, write("port.py", code), data=ads).explanation
    assert found.state_iteration == 212
    r, python = ({place.name for place in side} for side in found.state)
    assert {"delta_i", "upper_bound", "ad"} <= r
    assert {"bonus", "score", "arm"} <= python
