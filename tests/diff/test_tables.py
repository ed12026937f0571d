"""Tables made by live R, against each of Python's ways to hold them, right and wrong."""

import io
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from rparity import R
from rparity.diff import Note, Rules, Uncomparable, match
from rparity.values import from_python
from rparity.values.model import Leeway
from rparity.values.results import original_of

CSV = """g,h,k,ok,day,x,y
b,u,1,TRUE,2020-01-02,1.23456789,10
a,v,0,FALSE,2020-01-01,2.5,20
b,v,1,TRUE,2020-01-02,4.75,35
c,u,,TRUE,2020-01-03,8.1,41
b,u,0,FALSE,2020-01-01,0.3,
a,v,1,TRUE,2020-01-03,6.2,66
"""
R_SETUP = f"""
suppressMessages({{library(dplyr); library(data.table)}})
d = read.csv(text = "{CSV}"); d$day = as.Date(d$day)
"""
d = pd.read_csv(io.StringIO(CSV), parse_dates=["day"])
p = pl.read_csv(io.StringIO(CSV), try_parse_dates=True)
NOISE, WIDER = Rules(noise=True), Rules(noise=True, wider=True)
ORDERED, GROUPED = Rules(noise=True, ordered=True), Rules(noise=True, grouped=True)
means, sizes = d.groupby("g").x.mean(), d.groupby(["g", "h"]).size()
stats, crossed = d.groupby("g").x.agg(["mean", "max"]), pd.crosstab(d.g, d.h)
wide = d.groupby("g").agg({"x": ["mean", "max"]})
kept = d[d.x > 2][["g", "x"]]
months = pd.period_range("2020-11", periods=3, freq="M")
BIG = "Matrix::sparseMatrix(c(1, 5), c(90000, 2), x = c(1.5, 2), dims = c(1e5, 1e5))"


def big(*cells):
    return sparse.csr_array((cells, ([0, 4, 7], [89999, 1, 7])), shape=(10**5, 10**5))


# R's code, the rules, the port's right values, and its wrong ones.
CASES = [
    (
        "d |> group_by(g) |> summarise(m = mean(x))",
        NOISE,
        [
            means,
            means[::-1],
            means.to_dict(),
            means.to_frame("m"),
            means.reset_index(name="m"),
            p.group_by("g").agg(m=pl.col("x").mean()).sort("g"),
        ],
        [
            means[:2],
            means.rename({"c": "z"}),
            means.set_axis([*"bac"]),
            means.to_frame("z"),
            means.to_numpy(),
            means.reset_index(name="m")[::-1],
            {**means, "z": 1.0},
        ],
    ),
    (
        "d |> group_by(g) |> summarise(m = mean(x))",
        GROUPED,
        [means.reset_index(name="m")[::-1]],
        [means.reset_index(name="m").assign(g=[*"bac"])],
    ),
    (
        "d |> group_by(k) |> summarise(n = n())",
        WIDER,
        [
            d.groupby("k", dropna=False).size(),
            d.k.value_counts(dropna=False).reset_index().sort_values("k"),
        ],
        [d.groupby("k").size(), d.k.fillna(2).value_counts()],
    ),
    (
        "aggregate(x ~ k, d, sum)",
        WIDER,
        [d.groupby("k").x.sum()],
        [d.groupby("k", dropna=False).x.sum()],
    ),
    ("aggregate(d$x, list(d$g), mean)", NOISE, [means, means.to_frame()], [means * 2]),
    (
        "aggregate(x ~ g + h, d, sum)",
        NOISE,
        [d.groupby(["g", "h"]).x.sum(), d.groupby(["h", "g"])[["x"]].sum()],
        [d.groupby(["g", "h"]).x.max(), d.groupby(["g", "h"]).x.sum().droplevel("h")],
    ),
    (
        "aggregate(x ~ g, d, function(v) c(mean = mean(v), max = max(v)))",
        NOISE,
        [wide, wide.reset_index()],
        [wide.set_axis(wide.columns[::-1], axis=1)],
    ),
    (
        "d |> group_by(g, h) |> summarise(n = n(), .groups = 'keep')",
        NOISE,
        [sizes, sizes.reset_index(name="n")[::-1], Counter(zip(d.g, d.h, strict=True))],
        [sizes[1:]],
    ),
    (
        "d |> group_by(g) |> summarise(Mean = mean(x), max = max(x))",
        NOISE,
        [stats, stats[["max", "mean"]], wide],
        [stats.set_axis(["max", "mean"], axis=1), stats.assign(z=1), stats[["mean"]], means],
    ),
    (
        "d |> group_by(g) |> summarise(avg = mean(x), max = max(x))",
        WIDER,
        [stats, stats.assign(z=1), stats.rename_axis("group")],
        [stats[["max"]], stats.assign(mean=0)],
    ),
    (
        "as.data.table(d)[, .(s = sum(x)), by = .(ok, day)]",
        NOISE,
        [d.groupby(["ok", "day"]).x.sum()],
        [d.assign(ok=d.ok * 1).groupby(["ok", "day"]).x.sum()],
    ),
    ("d |> count(g) |> arrange(desc(n))", ORDERED, [d.g.value_counts()], [d.groupby("g").size()]),
    (
        "table(d$g)",
        WIDER,
        [d.g.value_counts(), d.g.value_counts().reset_index(), p["g"].value_counts(), Counter(d.g)],
        [d.g.value_counts()[:2], d.g.str.upper().value_counts(), Counter([*d.g, "z"])],
    ),
    (
        "sort(table(d$g), decreasing = TRUE)",
        ORDERED,
        [Counter(d.g).most_common()],
        [Counter(d.g).most_common(2), sorted(Counter(d.g).items()), [("a", 3), ("b", 2), ("c", 1)]],
    ),
    ("sort(table(d$g))", ORDERED, [d.g.value_counts()[::-1]], [d.g.value_counts(), Counter(d.g)]),
    ("table(d$k, useNA = 'ifany')", NOISE, [d.k.value_counts(dropna=False)], [d.k.value_counts()]),
    ("sort(table(d$k), TRUE)", NOISE, [pd.Series([2, 3])], [pd.Series([3, 2])]),
    ("table(d$k + 2019)", NOISE, [(d.k + 2019).value_counts()], [(d.k + 2018).value_counts()]),
    (
        "table(d$ok)",
        NOISE,
        [d.ok.value_counts(), Counter(d.ok)],
        [(~d.ok).value_counts(), (d.ok * 1).value_counts()],
    ),
    (
        "table(d$day)",
        NOISE,
        [d.day.value_counts(), Counter(d.day.dt.date)],
        [(d.day + pd.Timedelta("1h")).value_counts()],
    ),
    (
        "table(d$g, d$h)",
        WIDER,
        [
            crossed,
            crossed.iloc[::-1, ::-1],
            crossed.to_numpy(),
            crossed.reset_index(),
            crossed.to_dict(),
            sizes,
            sizes.unstack(fill_value=0),
            sizes.reset_index(),
            Counter(zip(d.g, d.h, strict=True)),
        ],
        [
            crossed.T,
            crossed.to_numpy()[::-1],
            crossed.assign(w=0),
            crossed.set_axis([*"vu"], axis=1),
            sizes.drop(("b", "v")),
            sizes[:-1],
            sizes.swaplevel(),
            sizes.unstack(),
        ],
    ),
    (
        "xtabs(x ~ g + h, d)",
        NOISE,
        [d.groupby(["h", "g"]).x.sum()],
        [d.groupby(["h", "g"]).x.max()],
    ),
    (
        "prop.table(table(d$g, d$h), 1)",
        NOISE,
        [pd.crosstab(d.g, d.h, normalize="index")],
        [pd.crosstab(d.g, d.h, normalize="columns")],
    ),
    (
        "addmargins(table(d$ok, d$h))",
        NOISE,
        [pd.crosstab(d.ok, d.h, margins=True)],
        [pd.crosstab(d.ok, d.h)],
    ),
    (
        "table(d$g, d$h, d$ok)",
        NOISE,
        [
            pd.crosstab([d.g, d.h], d.ok),
            pd.crosstab(d.g, [d.h, d.ok]),
            d.value_counts(["g", "h", "ok"]),
        ],
        [pd.crosstab([d.g, d.h], ~d.ok), crossed],
    ),
    (
        "tapply(d$x, d[c('g', 'h')], mean)",
        WIDER,
        [d.pivot_table("x", "g", "h"), d.groupby(["g", "h"]).x.mean()],
        [d.pivot_table("x", "g", "h", fill_value=0), d.pivot_table("x", "g", "h", margins=True)],
    ),
    (
        "quantile(d$x, c(0.025, 1 / 3))",
        NOISE,
        [d.x.quantile([0.025, 1 / 3]), np.quantile(d.x, [0.025, 1 / 3])],
        [d.x.quantile([0.025, 1 / 3]).set_axis([0.05, 1 / 3])],
    ),
    (
        "summary(d$y)",
        NOISE,
        [d.y.describe(), d[["y"]].describe(), d.y.describe().to_dict()],
        [d.y.fillna(0).describe(), d.y.describe().drop("max"), d.x.describe()],
    ),
    (
        "summary(d[c('g', 'x', 'y')])",
        NOISE,
        [
            d[["x", "y"]].describe(),
            d[["y", "x"]].describe().T,
            d[["g", "x", "y"]].describe(include="all"),
        ],
        [
            d[["x"]].describe(),
            d[["x", "y"]].describe().round(6),
            d[["x", "y"]].dropna().describe(),
            d,
        ],
    ),
    (
        "cor(d$x, d$x^2)",
        NOISE,
        [np.corrcoef(d.x, d.x**2), d[["x"]].assign(z=d.x**2).corr()],
        [np.cov(d.x, d.x**2), np.triu(np.corrcoef(d.x, d.x**2))],
    ),
    (
        "cov(na.omit(d[c('x', 'y')]))",
        NOISE,
        [d[["y", "x"]].dropna().cov()],
        [d[["x", "y"]].dropna().cov().set_axis([*"yx"])],
    ),
    (
        "Matrix::Matrix(c(2, 1, 1, 0), 2, sparse = TRUE)",
        NOISE,
        [sparse.csr_array([[2, 1], [1, 0]]), np.array([[2, 1], [1, 0]])],
        [sparse.csr_matrix([[2, 1], [0, 0]])],
    ),
    ("Matrix::Matrix(1:4, 2)", NOISE, [np.array([[1, 3], [2, 4]])], [np.array([[1, 2], [3, 4]])]),
    (BIG, NOISE, [big(1.5, 2, 0), big(1.5, 2, 1e-17)], [big(1.5, 2, 1), big(1.5, 2, 0).T]),
    (
        "d",
        NOISE,
        [d, p, d.iloc[:, ::-1], d.to_dict("list"), d.to_dict("records"), d.set_index("day")],
        [d[::-1], p.reverse(), d.assign(ok=d.ok * 1), d.drop(columns="y"), p.fill_null(0)],
    ),
    (
        "d[d$x > 2, c('g', 'x')]",
        NOISE,
        [kept, kept.reset_index(drop=True), list(kept.itertuples(index=False, name=None))],
        [kept[::-1], kept[1:], kept.set_axis([7, 8, 9, 11])],
    ),
    ("filter(d, x > 2)[c('g', 'x')]", NOISE, [kept], [kept.sort_values("x")]),
    (
        "data.frame(v = 1:2, row.names = c('p', 'q'))",
        NOISE,
        [pd.DataFrame({"v": [2, 1]}, [*"qp"]), pd.DataFrame({"name": [*"qp"], "v": [2, 1]})],
        [pd.DataFrame({"v": [1, 2]}, [*"qp"]), pd.DataFrame({"name": [*"qp"], "v": [1, 2]})],
    ),
    (
        "summarise(d, lo = min(x), hi = max(x))",
        WIDER,
        [{"hi": 8.1, "lo": 0.3}, pd.Series({"lo": 0.3, "hi": 8.1, "n": 6}), (0.3, 8.1)],
        [{"lo": 8.1, "hi": 0.3}, {"lo": 0.3}, (0.3, 8.1, 6)],
    ),
    ("list(a = 1, b = 2)", WIDER, [{"c": 0, "b": 2, "a": 1}], [{"a": 1, "c": 2}, Counter("abbc")]),
    (
        "ts(c(5, 6, 8), c(2020, 11), frequency = 12)",
        NOISE,
        [[5, 6, 8], pd.Series([5, 6, 8], months), pd.Series([5, 6, 8], months.to_timestamp())],
        [pd.Series([5, 6, 8], months + 1)],
    ),
    (
        "c(`(Intercept)` = 1, x = 2, gb = 3)",
        NOISE,
        [
            pd.Series({"Intercept": 1, "C(g)[T.b]": 3, "x": 2}),
            pd.Series({"const": 1, "x": 2, "g_b": 3}),
        ],
        [
            pd.Series({"Intercept": 1, "C(g)[T.c]": 3, "x": 2}),
            pd.Series({"const": 1, "g_b": 2, "x": 3}),
        ],
    ),
    (
        "cut(d$x, c(0, 2.5, 1000, Inf), include.lowest = TRUE)",
        Rules(),
        [pd.cut(d.x, [0, 2.5, 1000, np.inf], include_lowest=True)],
        [
            pd.cut(d.x, [0, 2.6, 1000, np.inf], include_lowest=True),
            pd.cut(d.x, [0, 2.5, 1000, np.inf], right=False),
        ],
    ),
    (
        "table(cut(d$x, 3))",
        NOISE,
        [pd.cut(d.x, 3).value_counts()],
        [pd.cut(d.x, [0, 3, 6, 9]).value_counts()],
    ),
]
ODD = [
    *(
        "d[0, ]",
        "d[, 0]",
        "data.frame()",
        "table(NULL)",
        "matrix(0, 0, 2)",
        "factor(NULL)",
        "list()",
    ),
    *(
        "matrix(list(1, 'a', NULL, 2), 2)",
        "tibble(g = list(1, 2:3, NULL), m = diag(3), f = d[1:3, 1:2])",
    ),
    *(
        "structure('x', class = 'Date')",
        "structure(1, class = 'difftime')",
        "c(1i, NA)",
        "as.raw(1:2)",
    ),
    *(
        "setNames(1:3, c('a', '', NA))",
        "summary(d[0, ])",
        "summary(d$g)",
        "summary(d$day)",
        "y ~ x",
    ),
    *("by(d$x, d$g, range)", "ftable(table(d$g, d$h, d$ok))", "addNA(factor(c('a', NA)))", "NULL"),
    *("list(NULL, NULL)", "array(1, c(1, 1, 1))", "structure(list(1), class = 'data.frame')", "NA"),
]
R_CODE = [case[0] for case in CASES] + ODD


@pytest.mark.parametrize(("code", "rules", "right", "wrong"), CASES, ids=[x[0] for x in CASES])
def test_a_table_in_each_form(in_r, code, rules, right, wrong):
    for value in right:
        assert match(in_r(code), from_python(value), rules).difference is None, value
    for value in wrong:
        assert match(in_r(code), from_python(value), rules).verdict == "differs", value


def test_a_summary_from_a_call_keeps_its_figures():
    table = d[["x", "y"]].dropna()
    summary = original_of(R().summary(table))
    assert match(summary, from_python(table.describe()), NOISE).difference is None


def test_a_missing_key_is_named(in_r):
    found = match(in_r("table(d$k, useNA = 'ifany')"), from_python(d.k.value_counts())).difference
    assert (found.what, found.r, found.python) == ("names", "NA", None)


def test_what_was_allowed_is_noted(in_r):
    r = in_r("d |> group_by(g) |> summarise(avg = mean(x), max = max(x))")
    notes = match(r, from_python(stats.assign(z=1)[::-1]), WIDER).notes
    assert {Note.RENAMED_COLUMN, Note.WIDER, Note.KEY_ORDER} <= set(notes)


@pytest.mark.filterwarnings("error")
def test_any_two_values_can_be_compared(in_r):
    """Pairing tries every candidate. None may raise."""
    odd = [
        [],
        {},
        [[]],
        {1: [], (): 2},
        {None: 1},
        d[:0],
        d[[]],
        pd.Series([]),
        np.zeros((0, 2)),
        {1, 2},
    ]
    ports = [from_python(x) for case in CASES for x in case[2][:2]] + [*map(from_python, odd)]
    ports += [replace(in_r(code), leeway=Leeway(1, 1, up_to="sign")) for code in ODD]
    for (at, code), (place, port) in product(enumerate(dict.fromkeys(R_CODE)), enumerate(ports)):
        rules = (WIDER, GROUPED, Rules(across=False))[(at + place) % 3]
        with suppress(Uncomparable):
            found = match(in_r(code), port, rules)
            assert (found.verdict == "differs") == (found.difference is not None)
