"""What goes into a call, and what comes out."""

import datetime
import json
import pickle

import numpy as np
import pandas as pd
import pytest

from rparity.calls import Handle
from rparity.errors import InputError

X = [1.0, 2.0, 6.0, 9.5]

RESULTS = [
    "c(1, NA, NaN, -Inf, -0)",
    "c(1L, NA)",
    "c(NA_character_, NA)",
    "c('é', NA, 'NA', '')",
    "character()",
    "list()",
    "list(1, 2)",
    "list(a = NA_real_, b = NA_character_, c = NULL, d = list(1L, 'x'))",
    "list(a = 1, a = 2, 3)",
    "setNames(1:3, c('a', NA, ''))",
    "cov(cars)",
    "scale(1:3)",
    "matrix(list(1, 'a', 2, 'b'), 2)",
    "array(1:8, c(2, 2, 2), list(c('a', 'b'), NULL, NULL))",
    "structure(1.5, unit = 'm')",
    "structure(TRUE, why = 'because')",
    "regexpr('a+', 'baa')",
    "addNA(factor(c('a', NA), c('z', 'a')))",
    "table(a = c(1, 1, 2), b = c('x', 'y', 'y'))",
    "table(character())",
    "summary(1:9)",
    "as.Date(c('2020-02-29', NA))",
    "as.POSIXct('2020-01-01 12:00', 'Asia/Tokyo')",
    "as.difftime(3, units = 'weeks')",
    "iris[c(3, 60), ]",
    "data.frame(day = as.Date('2020-01-01'), n = NA_integer_, m = I(matrix(1:2, 1)))",
    "list(fit = lm(dist ~ speed, cars)$qr, n = 1, f = sum)",
    "as.raw(0:2)",
    "1i",
]


@pytest.mark.parametrize("code", RESULTS)
def test_a_result_goes_back_as_it_came(r, in_r, code):
    check = in_r(f"function(x) identical(x, {code}, num.eq = FALSE)")
    assert check(in_r(code)) is True


def test_a_part_of_a_result_goes_back_as_it_came(r, in_r):
    assert r.is_matrix(in_r("list(cov = cov(cars), n = 1)")["cov"])


def test_a_changed_result_goes_back_changed(r, in_r):
    named, record, items = in_r("c(a = 1, b = 2)"), in_r("list(a = 1)"), in_r("list(1, 2)")
    named["b"] = 5
    record["b"] = 5
    items[1] = 5
    assert [r.sum(r.unlist(x)) for x in (named, record, items)] == [6, 6, 6]


def test_results_are_ordinary_where_python_has_them(r, in_r):
    assert r.quantile(X).to_dict() == {"0%": 1, "25%": 1.75, "50%": 4, "75%": 6.875, "100%": 9.5}
    assert r.table(["b", "a", "b"]).to_dict() == {"a": 1, "b": 2}
    assert r.table([1, 1, 2], ["x", "y", "y"]).loc["2", "y"] == 1
    assert list(r.factor(["b"], levels=["c", "b"]).categories) == ["c", "b"]
    assert r.as_Date("2020-02-29") == datetime.date(2020, 2, 29)
    assert r.mean([1.0, None]) is pd.NA and np.isnan(r.mean([]))
    assert r.cbind(X, X).tolist() == [[x, x] for x in X]
    assert r.head(r.get("cars"), 2).to_dict("list") == {"speed": [4, 4], "dist": [2, 10]}
    record = in_r("list(a = 1, b = list('x', TRUE))")
    assert json.loads(json.dumps(record)) == record == {"a": 1, "b": ["x", True]}
    assert type(pickle.loads(pickle.dumps(record))) is dict


def test_other_objects_stay_in_r(r):
    test = r["t.test"](X, mu=1)
    assert isinstance(test, Handle) and test.classes == ("htest",)
    t = (np.mean(X) - 1) / np.std(X, ddof=1) * 2
    assert test["statistic"]["t"] == test[0]["t"] == pytest.approx(t)
    assert test["p.value"] == test["p_value"] == dict(test)["p.value"]
    assert "One Sample t-test" in str(test) and repr(test) == "<R htest>"
    with pytest.raises(KeyError, match=r"Did you mean 'p\.value'"):
        test["p.val"]
    with pytest.raises(IndexError):
        test[99]
    assert r.ecdf(X)(2) == 0.5
    assert np.asarray(r.dist([1.0, 4.0])).tolist() == float(r.dist([1.0, 4.0])) == 3


def test_a_model_can_be_passed_back_and_fitted_again(r):
    table = pd.DataFrame({"x": X, "z": [0, 1, 1, 0], "y": [3 + 2 * x for x in X], "weights": -1})
    fit = r.lm("y ~ x + z", data=table, weights=np.ones(4))
    assert r.predict(fit, newdata={"x": 10, "z": 0}).item() == pytest.approx(23)
    assert r.coef(r.update(fit, ". ~ . - z")).to_dict() == pytest.approx({"(Intercept)": 3, "x": 2})
    assert r.sapply([fit, fit], r.nobs).tolist() == [4, 4]


def test_text_is_a_formula_only_where_one_is_asked_for(r, in_r):
    iris, sleep = r.get("iris"), r.get("sleep")
    assert r.t_test("extra ~ group", data=sleep)["p.value"] == in_r(
        "t.test(extra ~ group, sleep)$p.value"
    )
    assert r.lda("Species ~ .", iris)["N"] == 150
    assert r.aggregate("extra ~ group", sleep, r.length)["extra"].tolist() == [10, 10]
    assert r.xtabs(data=sleep, formula="~ group").to_python().tolist() == [10, 10]
    assert r.model_matrix("~ Species", iris).shape == (150, 3)
    for text in ("y ~ stop('ran')", "stop('ran')", "'); stop('ran'); ('"):
        assert r.identity(text) == r.paste(text) == r.unique(text) == r.format(text) == text
    with pytest.raises(Exception, match=r"could not find function stop\('ran'\)"):
        r["stop('ran')"]()


def test_an_underscore_is_a_dot_only_where_r_has_no_such_name(r, in_r):
    gap = [1.0, None, 3.0]
    assert r.sum(gap, na_rm=True) == 4 and r.mean(gap, na_rm=True) == 2
    assert r.sapply([gap], r.mean, na_rm=True) == r.sapply([gap], "median", na_rm=True) == 2
    assert in_r("function(x, ...) mean(x, ...)")(gap, na_rm=True) == 2
    assert in_r("function(a_b = 0, a.b = 0) a_b - a.b")(a_b=1) == 1
    assert list(r.data_frame(my_x=X, check_names=False)) == list(r.list(my_x=1)) == ["my_x"]
    assert "Welch" not in r.t_test(X, X, var_equal=True)["method"]
    assert r.seq_len(2).tolist() == r.seq(from_=1, length_out=2).tolist() == [1, 2]
    assert r["stats::weighted_mean"](X, [1, 0, 0, 0]) == 1


def test_a_value_that_r_cannot_hold_is_refused(r):
    loop = [1]
    loop.append(loop)
    for value in (len, {1, 2}, 2**70 + 1, "\0", loop):
        with pytest.raises(InputError):
            r.identity(value)
