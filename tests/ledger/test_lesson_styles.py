"""The course lessons against ports in the styles that people write."""

import json
import textwrap

import pytest
from ports import RANDOM, RANDOM_R, THOMPSON, THOMPSON_R, UCB, UCB_R, edited

from rparity import RparityError, check
from rparity.report.data import as_data

SHORT = {"N": 400}
WRONG = ("log(n + 1)", "log(n)")


def pairs(result):
    return {variable.r: variable.python for variable in result.variables}


def indented(code):
    return textwrap.indent(code, "    ")


def short(code):
    return code.replace("N = 10000", "N = 400")


@pytest.fixture
def run(write, ads):
    def run_check(code, ref=UCB_R, name="port.py", **options):
        return check(ref, write(name, short(code)), data=ads, set=SHORT, explain=False, **options)

    return run_check


RENAMED = edited(
    UCB,
    *("ads_selected", "secilenler", "numbers_of_selections", "tiklamalar"),
    *("sums_of_rewards", "oduller", "total_reward", "toplam"),
)
HEAD, LOOP = UCB[: UCB.index("N = ")], UCB[UCB.index("N = ") :]
STYLES = {
    "as is": UCB,
    "camel case": edited(UCB, "ads_selected", "adsSelected", "total_reward", "TotalReward"),
    "other names": RENAMED,
    "guard": HEAD + "if __name__ == '__main__':\n" + indented(LOOP),
    "local to main": HEAD + "def main():\n" + indented(LOOP + "print(total_reward)\n") + "main()\n",
    "returned as a tuple": HEAD
    + "def run():\n"
    + indented(LOOP + "return ads_selected, total_reward\n")
    + "picks, score = run()\n",
    "returned as a dict": HEAD
    + "def run():\n"
    + indented(LOOP + "return {'picks': ads_selected, 'score': total_reward}\n")
    + "result = run()\n",
    "a winner too": RENAMED + "print(int(np.argmax(tiklamalar)), toplam / N)\n",
    "column names": edited(
        UCB, "table = ", "frame = pd.read_csv('Ads_CTR_Optimisation.csv')\ntable = "
    ).replace("append(ad)", "append(frame.columns[ad])"),
    "counted from one": edited(UCB, "append(ad)", "append(ad + 1)"),
    "an array at the end": UCB + "ads_selected = np.array(ads_selected)\n",
    "a series at the end": RENAMED + "counts = pd.Series(secilenler).value_counts()\n",
    "rewards kept too": edited(RENAMED, "toplam = 0", "toplam = 0\nads_rewards = []")
    + "    ads_rewards.append(reward)\n",
    "counts called N": edited(UCB, "numbers_of_selections", "N_i", "sums_of_rewards", "R_i"),
    "counts in a dict": edited(
        UCB, "selections = [0] * d", "selections = dict.fromkeys(range(d), 0)"
    ),
    "random first, same names": RANDOM + UCB,
    "random last, same names": UCB + RANDOM,
    "three algorithms": RANDOM + UCB + THOMPSON,
    "random takes the names, without a loop": HEAD
    + "ads_selected = np.random.randint(10, size=400)\n"
    + "total_reward = table[range(400), ads_selected].sum()\n"
    + RENAMED,
    "random takes the names": RANDOM + RENAMED,
    "random under other names": UCB
    + edited(RANDOM, "ads_selected", "ads_r", "total_reward", "total_r"),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_right_port_is_the_same_and_a_wrong_one_differs(run, style):
    assert run(STYLES[style]).verdict == "same"
    wrong = run(edited(STYLES[style], *WRONG))
    assert wrong.verdict == "differs"
    assert (wrong.differing.r, wrong.differing.first_difference.position) == ("ads_selected", 212)


def test_guesses_are_shown_and_temporaries_are_not_compared(run):
    result = run(RENAMED)
    assert pairs(result) == {"ads_selected": "secilenler", "total_reward": "toplam"}
    assert all(variable.guessed for variable in result.variables)


NO_TOTAL = edited(RENAMED, "toplam = 0\n", "", "    toplam += reward\n", "")


@pytest.mark.parametrize(
    "code",
    [
        NO_TOTAL,
        NO_TOTAL + "best = int(np.argmax(tiklamalar))\nprint(best)\n",
        edited(RENAMED, "toplam += reward", "pass", "toplam = 0", "t = 0")
        .replace("    ad = 0", "    ad = 0; t += 1")
        .replace("+ delta_i", "+ delta_i + 0 * t"),
    ],
    ids=["nothing", "a winner", "a clock"],
)
def test_a_port_that_keeps_no_total_is_incomplete(run, code):
    result = run(code)
    assert (result.verdict, result.open) == ("incomplete", ["total_reward"])
    assert run(code, ignore=["total_reward"]).verdict == "same"


@pytest.mark.parametrize("code", [UCB, RENAMED], ids=["named", "renamed"])
@pytest.mark.parametrize(
    "fault",
    [
        ("{total} = 0", "{total} = 1"),
        ("{total} = 0", "{total} = -1"),
        ("{total} = 0", "{total} = 0.5"),
        ("{total} += reward", "{total} += 1"),
        ("{total} += reward", "pass"),
        ("{total} += reward", "{total} = reward"),
        ("{total} += reward", "{total} += reward + 1\nsummed = sum({sums})"),
        ("{total} += reward", "pass\n{total} = sum({sums}) * 2"),
    ],
)
def test_a_wrong_total_is_never_the_same(run, code, fault):
    names = {"total": "toplam", "sums": "oduller"}
    names = names if code is RENAMED else {"total": "total_reward", "sums": "sums_of_rewards"}
    result = run(edited(code, *(text.format(**names) for text in fault)))
    # Under another name, a total that is nothing like R's may be something else.
    unlike = code is RENAMED and fault[1].startswith(("{total} = reward", "{total} += reward +"))
    assert result.verdict == ("incomplete" if unlike else "differs")


@pytest.mark.parametrize(
    "code",
    [
        HEAD + "N = 10000\nd = 10\ndataset = pd.read_csv('Ads_CTR_Optimisation.csv')\n",
        edited(UCB, "ads_selected = []\n", "", "    ads_selected.append(ad)\n", ""),
        edited(RENAMED, "secilenler.append(ad)", "secilenler.append(table[n, ad])"),
        HEAD + "def never_called():\n" + indented(LOOP),
    ],
    ids=["inputs alone", "no picks", "rewards for picks", "never run"],
)
def test_a_main_result_needs_its_partner(run, code):
    result = run(code)
    assert result.verdict == "incomplete"
    assert "ads_selected" in result.open


def test_inputs_and_constants_alone_are_an_error(tiny, write):
    data = write("t.csv", "a,b\n1,2\n3,4\n")
    port = "import pandas as pd\ndataset = pd.read_csv('t.csv')\nN = 2"
    with pytest.raises(RparityError, match="nothing to compare"):
        tiny("dataset = read.csv('t.csv')\nN = 2\nprint(N)", port, data=data)


def test_var_decides(run):
    code = RENAMED + "ads_selected = secilenler[::-1]\ntotal_reward = 3\n"
    assert run(code).verdict == "differs"
    result = run(code, variables={"ads_selected": "secilenler"})
    assert (result.verdict, pairs(result)) == ("same", {"ads_selected": "secilenler"})
    assert "total_reward (which differs)" in as_data(result)["left_out"]
    with pytest.raises(RparityError, match="no variable picks"):
        run(code, variables={"ads_selected": "picks"})


def test_of_two_versions_under_one_name_the_last_counts(run):
    code = UCB + edited(LOOP, *WRONG)
    assert run(code).verdict == "differs"
    assert run(code, port_lines=(1, 30)).verdict == "same"
    assert run(code, port_lines=(31, None)).verdict == "differs"


def test_each_algorithm_that_both_files_hold_is_compared(run, write):
    both = write("both.R", RANDOM_R.read_text() + UCB_R.read_text())
    assert run(RANDOM + UCB, both).verdict == "same"
    assert run(edited(RANDOM, "range(d)", "range(d - 1)") + UCB, both).verdict == "differs"
    alone = run(UCB, both)
    assert alone.verdict == "same"
    assert "ads_selected@12 (overwritten)" in as_data(alone)["left_out"]
    assert run(RANDOM, both).verdict == "differs"


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize(
    ("ref", "code"), [(RANDOM_R, RANDOM), (THOMPSON_R, RANDOM + THOMPSON)], ids="ab"
)
def test_random_scripts_share_a_seed(run, ref, code, sample_kind):
    result = run(code, ref, seed=7, sample_kind=sample_kind)
    assert (result.verdict, result.seed) == ("same", 7)
    assert any("routed" in note for note in as_data(result)["adapted"])


def test_the_default_seed_is_shown_only_where_it_matters(run):
    assert run(RANDOM, RANDOM_R).seed == 1
    assert run(UCB).seed is None


def test_the_scripts_own_seeds_count(tiny):
    r = "set.seed(42)\nx = runif(3)"
    port = "import numpy as np\n{}\nx = np.random.rand(3)"
    assert tiny(r, port.format("np.random.seed(42)")).verdict == "same"
    assert tiny(r, port.format("")).verdict == "same"
    assert tiny(r, port.format("np.random.seed(0)")).verdict == "differs"


def test_r_against_r_takes_no_offset(run):
    lesson = UCB_R.read_text()
    assert run(edited(lesson, "ads_selected", "picks"), name="other.R").verdict == "same"
    assert (
        run(edited(lesson, "ads_selected, ad)", "ads_selected, ad - 1)"), name="other.R").verdict
        == "differs"
    )


def test_results_of_an_r_function_in_a_document_against_a_notebook(write, ads):
    body = short(UCB_R.read_text()).split("hist(")[0]
    body += "\nlist(picks = ads_selected, total = total_reward)"
    code = f"ucb <- function() {{\n{body}\n}}\nout <- ucb()"
    ref = write("lesson.Rmd", f"Text\n\n```{{r}}\n{code}\n```\n")

    def notebook(code):
        cells = [{"cell_type": "code", "source": x} for x in ("%matplotlib inline", short(code))]
        return write("port.ipynb", json.dumps({"cells": cells}))

    result = check(ref, notebook(UCB), data=ads)
    assert result.verdict == "same"
    assert (
        pairs(result).items() >= {"out$picks": "ads_selected", "out$total": "total_reward"}.items()
    )
    found = check(ref, notebook(edited(UCB, *WRONG)), data=ads).explanation
    assert (found.variable, found.iteration, found.r_line, found.python_line) == (
        "delta_i",
        2,
        22,
        18,
    )


@pytest.mark.parametrize(
    ("r", "python", "verdict"),
    [
        ("best = which.max(x); top = x[best]", "best = x.index(max(x)); top = x[best]", "same"),
        (
            "best = which.max(x); top = x[best]",
            "best = x.index(max(x)) + 1; top = x[best - 1]",
            "same",
        ),
        ("best = which.max(x); top = x[best]", "best = x.index(4); top = max(x)", "differs"),
        ("best = which.max(x)", "best = x.index(max(x))", "differs"),
        ("count = sum(x > 2)", "count = sum(v > 2 for v in x) - 1", "differs"),
        ("n = length(x[x > 0]); last = x[n]", "n = len(x) - 1; last = x[n]", "same"),
        ("n = length(x[x > 0]); print(n); last = x[n]", "n = len(x) - 1; last = x[n]", "differs"),
        (
            "k = 0; for (v in x) k = k + 1; y = x[k]; k",
            "k = -1\nfor v in x: k += 1\ny = x[k]",
            "differs",
        ),
    ],
)
def test_offsets_need_evidence(tiny, r, python, verdict):
    assert tiny(f"x = c(3, 9, 4)\n{r}", f"x = [3, 9, 4]\n{python}").verdict == verdict


def test_one_based_is_suggested_and_obeyed(tiny):
    r, python = "x = c(3, 9, 4)\nbest = which.max(x)", "x = [3, 9, 4]\nbest = x.index(max(x))"
    assert "one_based=['best']" in as_data(tiny(r, python))["hints"][0]
    assert tiny(r, python, one_based=["best"]).verdict == "same"
    assert tiny(r, python + " + 1", one_based=["best"]).verdict == "differs"
    assert tiny(r, "x = [3, 9, 4]\nbest = x.index(4)").verdict == "differs"
    with pytest.raises(RparityError, match="names bets"):
        tiny(r, python, one_based=["bets"])


def test_a_model_is_compared_by_its_coefficients(tiny):
    r = "x = c(1, 2, 4, 7); y = c(2.5, 3.1, 6.2, 9.9)\nfit = lm(y ~ x)"
    port = "import numpy as np\nbeta = np.polyfit([1, 2, 4, 7], [2.5, 3.1, 6.2, {}], 1)[::-1]"
    result = tiny(r, port.format(9.9))
    assert result
    assert pairs(result) == {"fit$coefficients": "beta"}
    assert tiny(r, port.format(9.8)).verdict == "differs"


@pytest.mark.parametrize(
    ("python", "verdict"),
    [
        ("{'b': [2, 4], 'a': 3}", "same"),
        ("{'a': 3, 'b': [2, 5]}", "differs"),
        ("{'a': 3}", "incomplete"),
        ("{'a': 3, 'b': [2, 4], 'c': 1}", "same"),
    ],
)
def test_each_part_of_a_list_counts(tiny, python, verdict):
    assert tiny("x = 1:2\nout = list(a = sum(x), b = x * 2)", f"out = {python}").verdict == verdict


def test_a_setting_goes_to_the_scripts_that_assign_it(tiny):
    r, python = "y = sqrt(9)", "x = int(input())\ny = x ** 0.5"
    with pytest.raises(RparityError, match="`set="):
        tiny(r, python)
    assert "x was set in port.py only" in as_data(tiny(r, python, set={"x": 9}))["adapted"]
    with pytest.raises(RparityError, match="Cannot set z"):
        tiny(r, python, set={"z": 9})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace(",", ";"), "semicolons"),
        (lambda text: text.split("\n", 1)[1], "no header"),
        (lambda text: "day," + text.strip().replace("\n", "\n2020-01-01,"), "date"),
        (lambda text: "Clicks by ad\n" + text, "title"),
    ],
)
def test_a_misread_file_is_blamed(write, ads, change, cause):
    data = write("saved.csv", change(ads.read_text()))
    with pytest.raises(RparityError, match=rf"saved\.csv is no plain CSV.*{cause}"):
        check(UCB_R, write("port.py", UCB), data=data)


def test_a_step_that_is_nearly_right_is_not_passed_over(tiny):
    r = "x = c(-2, -1, 0.5, 3)\nprob = 1 / (1 + exp(-x))\nclass = as.numeric(prob > 0.5)"
    port = """
        import math
        prob = [1 / (1 + math.exp(-{} * x)) for x in (-2, -1, 0.5, 3)]
        labels = [int(value > 0.5) for value in prob]"""
    assert tiny(r, port.format(1)).verdict == "same"
    assert tiny(r, port.format(1.01)).differing.r == "prob"


@pytest.mark.parametrize(
    ("r", "python"),
    [
        ("print(sum(x))", "print({})"),
        ("print(sum(x))", "print(f'Sum {{{}:.2f}}')"),
        ("sum(x)", "print('Sum ' + str({}))"),
        ("cat(paste('Sum', sum(x)))", "total = {}"),
    ],
)
def test_what_is_only_printed_is_compared(tiny, r, python):
    r, python = f"x = sqrt(1:2)\n{r}", f"x = [1, 2**0.5]\n{python}"
    assert pairs(tiny(r, python.format("sum(x)"))).keys() == {"printed@2"}
    assert tiny(r, python.format("sum(x[1:])")).verdict == "differs"
    assert tiny(r, "x = [1, 2**0.5]").open == ["printed@2"]


@pytest.mark.parametrize(
    "ending",
    [
        "    return ads_selected, reward\npicks, total = run()",
        "    return ads_selected[1:], total_reward\npicks, total = run()",
        "    return sorted(ads_selected), total_reward\npicks, total = run()",
        "    return ads_selected, total_reward\npicks, total = run()\ntotal -= 1",
        "    return {'ads_selected': ads_selected, 'total_reward': 0}\nresult = run()",
    ],
)
def test_right_locals_do_not_excuse_a_wrong_return(run, ending):
    assert run(HEAD + "def run():\n" + indented(LOOP) + ending).verdict == "differs"


def test_random_picks_alone_say_nothing_about_the_table(run):
    picks = HEAD + "import random\nads_selected = [random.randrange(10) for _ in range(400)]\n"
    total = "print(sum(table[n + {}, ad] for n, ad in enumerate(ads_selected)))"
    assert run(picks + total.format(0), RANDOM_R).verdict == "same"
    assert run(picks + total.format(1), RANDOM_R).open == ["total_reward"]
    assert run(picks, RANDOM_R).verdict == "incomplete"


def test_a_table_that_the_port_forgot_to_change_differs(tiny, write):
    write("t.csv", "age\n5\n3\n4\n")
    r = "t = read.csv('t.csv')\ntotal = sum(t$age)\nt$age = sort(t$age)"
    python = (
        "import pandas as pd\nt = pd.read_csv('t.csv')\nt.sort_values('age')\ntotal = t.age.sum()"
    )
    assert tiny(r, python).differing.r == "t"


def test_picks_collected_by_sapply_count_from_one(run, write):
    ref = """
        clicks = read.csv("clicks.csv")
        N = 400
        n = numeric(10); s = numeric(10)
        picks = sapply(1:N, function(t) {
          a = which.max(ifelse(n > 0, s / n + sqrt(1.5 * log(t) / n), Inf))
          n[a] <<- n[a] + 1
          s[a] <<- s[a] + clicks[t, a]
          a
        })"""
    assert run(UCB, write("ref.R", ref)).verdict == "same"
    assert run(edited(UCB, *WRONG), write("ref.R", ref)).verdict == "differs"


def test_picks_that_became_a_factor_for_a_plot(run, write):
    lesson = UCB_R.read_text() + "ads_selected = factor(ads_selected)\n"
    assert run(UCB, write("ref.R", lesson)).verdict == "same"
    assert run(lesson, name="other.R").verdict == "same"


def suffixed(code, suffix):
    return edited(code, "ads_selected", f"ads_{suffix}", "total_reward", f"total_{suffix}")


def test_draws_that_an_earlier_algorithm_used_up(run, write):
    code = suffixed(RANDOM, "random") + suffixed(THOMPSON, "ts")
    assert run(code, THOMPSON_R).verdict == "same"
    assert run(code + "total_ts += 1\n", THOMPSON_R).verdict == "differs"


def test_an_algorithm_that_the_port_lacks_is_open(run, write):
    both = write("both.R", RANDOM_R.read_text() + suffixed(UCB_R.read_text(), "ucb"))
    assert run(UCB, both).open == ["ads_selected", "total_reward"]
    assert run(UCB, both, ignore=["ads_selected", "total_reward"]).verdict == "same"


def test_a_function_that_is_called_with_several_settings(run, write):
    body = indented(edited(LOOP, "3 / 2", "c"))
    code = HEAD + "def ucb(c):\n" + body + "    return ads_selected, total_reward\n"
    assert run(code + "picks, total = ucb(1.5)\nucb(2)").verdict == "same"
    assert run(code + "picks, total = ucb(2)\nucb(1.5)").verdict == "differs"
    assert run(code + "ucb(2)\nucb(1.5)").verdict == "differs"
    lesson = UCB_R.read_text().split("hist(")[0].replace("N = 10000", "")
    lesson = f"ucb = function(N) {{\n{lesson}\nlist(ads = ads_selected)\n}}\n"
    ref = write("ref.R", lesson + "N = 400\nlong = ucb(N)\nshort = ucb(50)")
    assert run(UCB, ref, ignore=["short"]).verdict == "same"


def test_a_wrong_total_in_the_reference_is_not_left_out(run, write):
    lesson = edited(
        UCB_R.read_text(), "  total_reward = total_reward + reward\n}", "}\nscore = reward"
    )
    assert run(UCB, write("ref.R", lesson.replace("total_reward", "score"))).open == ["score"]


@pytest.mark.parametrize(
    ("r", "right", "wrong"),
    [
        ("part = t[1:2, ]", "rows = t[:2]", "part = t[1:]"),
        ("n = nrow(t); print(n)", "n = len(t)", "n = len(t) - 1"),
        ("k = 3; cat(k)", "k = 3", "k = 4"),
    ],
)
def test_inputs_that_the_script_ends_with_count(tiny, write, r, right, wrong):
    write("t.csv", "a,b\n1,5\n2,7\n4,3\n")
    r = f"t = read.csv('t.csv')\ns = sum(t$a)\n{r}"
    port = "import pandas as pd\nt = pd.read_csv('t.csv')\ns = t.a.sum()\n"
    assert tiny(r, port + right).verdict == "same"
    assert tiny(r, port + wrong).verdict == "differs"


def test_a_result_whose_name_starts_with_a_dot_counts(tiny):
    r, python = "s = sqrt(4)\n.half = sqrt(9) / 2", "s = 4**0.5\nhalf = 9**0.5 / {}"
    assert pairs(tiny(r, python.format(2))).keys() == {"s", ".half"}
    assert tiny(r, python.format(3)).verdict == "differs"


def test_wrong_namesakes_that_equal_another_result_still_differ(tiny):
    r = "x = c(3, 5)\nlow = min(x)\nhigh = max(x)\nspan = diff(x) + 0.5"
    python = "x = [3, 5]\na = {'low': max(x)}\nb = {'low': max(x)}\nhigh = max(x)\nspan = 5 / 2"
    assert tiny(r, python).differing.r == "low"
