"""Values go through live R and come back whole. R's `identical` is the judge."""

import datetime
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from rparity import RScript
from rparity.errors import InputError
from rparity.recordings.values import from_json, to_json
from rparity.values import from_python, to_python
from rparity.values.model import TOO_LONG


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    path = tmp_path_factory.mktemp("values") / "values.R"
    path.write_text("code = ''\nx = NULL\neval(parse(text = code))")

    def run(code, x=None):
        return RScript(path).run(set={"code": code, "x": x})

    return run


def is_identical(script, value, code):
    # -0 is not 0, and NA is not NaN.
    return script(f"same = identical(x, {code}, num.eq = FALSE)", x=value)["same"]


def assert_returns_whole(script, code):
    assert is_identical(script, script(f"x = {code}").exact["x"], code)


@pytest.mark.parametrize(
    "code",
    [
        "NULL",
        "list(NA, NA_integer_, NA_real_, NaN, NA_character_, NA_complex_, 'NA', NULL)",
        "list(logical(), integer(), numeric(), character(), list(), raw(), factor(NULL))",
        "c(-0, 5e-324, -Inf, 2^53 + 2, NA + 1, 0/0)",
        "c(.Machine$integer.max, -.Machine$integer.max)",
        "setNames(1:4, c('a', 'a', '', NA))",
        "c('é', '日本', '🙂', iconv('é', 'UTF-8', 'latin1'), '', '\\n')",
        "factor(c('b', NA, 'a'), c('b', 'z', 'a'), ordered = TRUE)",
        "addNA(factor(c('a', NA)))",
        "matrix(1:6, 2, dimnames = list(rows = c('a', 'b'), NULL))",
        "matrix(list(1, 'a', NULL, 2), 2)",
        "matrix(0, 0, 3)",
        "Titanic",
        "table(c(1, 1, NA), useNA = 'ifany')",
        "scale(matrix(1:4, 2))",
        "mtcars",
        "iris[c(3, 1), ]",
        "iris[0, ]",
        "iris[, 0]",
        "data.frame(a = 1:2, b = I(list(1, 'x')), m = I(diag(2)))",
        "as.Date(c('2019-02-28', NA))",
        "as.POSIXct('2019-03-31 02:30:00.25', tz = 'Asia/Tokyo')",
        "as.difftime(90, units = 'mins')",
        "AirPassengers",
        "bit64::as.integer64(c('9007199254740993', NA))",
        "list(as.list(c(1:200, NA)), as.list(c(paste(1:200), NA)), rep(list(c(0.5, NA)), 200))",
        "list(c(as.list(1:200), 'a'), c(as.list(paste(1:200)), 1), c(as.list(1:200), y ~ x))",
        "summary(iris)",
        "list(as.raw(0:255), 1i)",
        "structure(1, note = list(a = structure(2, deeper = 'yes')))",
        "list(y ~ x + I(x^2), quote(f(a, 1L)), as.name('odd name'))",
        "lm(mpg ~ wt + factor(cyl), mtcars)",
    ],
)
def test_r_values_return_whole(script, code):
    assert_returns_whole(script, code)


texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=5)


def r_text(text):
    return f"intToUtf8(as.integer(c({', '.join(str(ord(x)) for x in text)})))"


def r_double(number):
    """Built by exact arithmetic, since R's parser does not round every literal correctly."""
    if not np.isfinite(number) or number == 0:
        return repr(number).replace("inf", "Inf").replace("nan", "NaN")
    fraction, exponent = np.frexp(number)
    half = (exponent - 53) // 2
    return f"({int(fraction * 2**53)} * 2^{half} * 2^{exponent - 53 - half})"


CELLS = {
    "logical": (st.booleans(), lambda x: str(x).upper()),
    "integer": (st.integers(-(2**31) + 1, 2**31 - 1), lambda x: f"{x}L"),
    "double": (st.floats().map(lambda x: x if x == x else float("nan")), r_double),
    "character": (texts, r_text),
}


@st.composite
def vectors(draw, size=None):
    """The same cells in Python and as R code. None is NA, and the first cell shows the type."""
    kind = draw(st.sampled_from(list(CELLS)))
    cell, spell = CELLS[kind]
    size = size or draw(st.integers(1, 4))
    cells = [draw(cell), *(draw(cell | st.none()) for _ in range(size - 1))]
    return cells, f"c({', '.join('NA' if x is None else spell(x) for x in cells)})"


def named_lists(children):
    def build(items):
        codes = ", ".join(code for _, code in items.values())
        code = f"setNames(list({codes}), c({', '.join(map(r_text, items))}))"
        return {name: value for name, (value, _) in items.items()}, code

    return st.dictionaries(texts, children, min_size=1, max_size=3).map(build)


@given(st.recursive(vectors() | st.just((None, "NULL")), named_lists, max_leaves=6))
def test_python_values_arrive_exactly(script, pair):
    assert is_identical(script, *pair)


@st.composite
def r_values(draw, depth=2):
    size = draw(st.sampled_from([1, 2, 4]))
    code = draw(vectors(size))[1]
    names = f"make.unique(c({', '.join(r_text(draw(texts)) for _ in range(size))}))"
    forms = [
        "{x}",
        "{x}[0]",
        "setNames({x}, {names})",
        "factor({x}, rev(unique(as.character({x}))))",
        "table({x}, useNA = 'always')",
        "matrix({x}, ncol = 1, dimnames = list({names}, 'a'))",
        "array({x}, c(2, 1, 2))",
        "data.frame(a = {x}, b = .Date(0), row.names = {names})",
    ]
    if depth and draw(st.booleans()):
        return f"list(a = {draw(r_values(depth - 1))}, {draw(r_values(depth - 1))}, NULL)"
    return draw(st.sampled_from(forms)).format(x=code, names=names)


@given(r_values())
def test_generated_r_values_return_whole(script, code):
    assert_returns_whole(script, code)


@given(vectors(3))
def test_an_ordinary_python_value_goes_back_unchanged(script, pair):
    code = (
        f"list(v = {pair[1]}, m = matrix({pair[1]}, 3, 2), n = setNames({pair[1]}, letters[1:3]))"
    )
    assert is_identical(script, script(f"x = {code}")["x"], code)


@given(
    arrays.arrays(
        st.sampled_from(
            ["bool", "int8", "uint32", "int32", ">i4", "float16", "float32", "float64"]
        ),
        arrays.array_shapes(min_dims=2, max_dims=3, min_side=0, max_side=3),
    )
)
def test_arrays_keep_their_cells_in_place(script, array):
    back = script("y = aperm(x)", x=array)["y"]
    assert not np.ma.is_masked(back)
    np.testing.assert_array_equal(back, array.T)


@pytest.mark.parametrize(
    ("value", "code"),
    [
        (2**31 - 1, "2147483647L"),
        (-(2**31), "-2147483648"),
        ([2**53, None], "c(2^53, NA)"),
        (np.array([2**62]), "2^62"),
        (2**70, "2^70"),
        ([1, 2.5], "c(1, 2.5)"),
        ([True, 1, "a"], "list(TRUE, 1L, 'a')"),
        ([], "list()"),
        (np.array([]), "numeric()"),
        (range(3), "0:2"),
        (b"\0a", "as.raw(c(0, 97))"),
        (np.ma.masked_invalid([1.0, np.nan]), "c(1, NA)"),
        (pd.NA, "NA"),
        (pd.Series([1, None], ["a", "b"], "Int64"), "c(a = 1L, b = NA)"),
        (pd.Series(["a", None]), "c('a', NA)"),
        (pd.Categorical(["b", None], ["z", "b"]), "factor(c('b', NA), c('z', 'b'))"),
        (
            pd.DataFrame({"a b": [1.5]}, ["r"]),
            "data.frame(`a b` = c(r = 1.5), check.names = FALSE)",
        ),
        ([datetime.date(1969, 12, 31), None], "as.Date(c('1969-12-31', NA))"),
        (pd.to_datetime(["1970-01-01 00:00:01.5", None]), ".POSIXct(c(1.5, NA), 'UTC')"),
        (pd.date_range("1970", periods=1, tz="Asia/Tokyo"), ".POSIXct(-32400, 'Asia/Tokyo')"),
        (datetime.timedelta(minutes=1), "as.difftime(60, units = 'secs')"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("error")
def test_python_values_in_r(script, value, code):
    assert is_identical(script, value, code)


@pytest.mark.parametrize(
    "value",
    [2**53 + 1, [2**53 + 1, 0.5], 10**5000, np.array([2**64 - 1], "uint64"), Decimal("0.1"), {1},
     np.longdouble(1) / 3, "a\0", "\ud800", {"a": [object()]}],
    ids=lambda value: type(value).__name__,
)  # fmt: skip
def test_what_r_cannot_hold_is_refused_and_never_rounded(script, value):
    with pytest.raises(InputError, match=r"R cannot take|R has no number|cannot hold"):
        script("", x=value)


def test_r_values_as_ordinary_python_values(script):
    run = script("""
        one = 1L; none = NULL; na = NA; nan = NaN; holes = c(1L, NA); mixed = c(NA, NaN)
        f = factor(c('b', NA), c('z', 'b')); counts = table(c('x', 'x', 'y'))
        m = matrix(1:4, 2, dimnames = list(c('a', 'b'), c('c', 'd')))
        day = as.Date('2019-02-28'); cars = mtcars[1:2, 1:2]; two = iris[1:2, ]
        fit = lm(y ~ x, data.frame(x = 1:3, y = c(2, 4, 7)))
    """)
    assert (run["one"], run["none"], run["day"]) == (1, None, datetime.date(2019, 2, 28))
    assert run["na"] is pd.NA
    assert np.isnan(run["nan"])
    assert run["holes"].tolist() == [1, None]
    assert run["mixed"].mask.tolist() == [True, False]
    assert ([*run["f"].categories], run["f"].codes.tolist()) == (["z", "b"], [1, -1])
    assert run["counts"].to_dict() == {"x": 2, "y": 1}
    assert run["m"].loc["a", "d"] == 3
    assert run["cars"].loc["Mazda RX4 Wag", "cyl"] == 6
    assert [*run["two"].index] == [0, 1]
    assert run["fit"]["coefficients"]["x"] == pytest.approx(2.5)


def test_a_table_inside_a_data_frame_keeps_its_rows(script):
    code = "x = data.frame(a = 1:2); x$s = scale(1:2, scale = FALSE); x$m = cbind(p = 1:2, q = 3:4)"
    frame = script(code + "; x$d = data.frame(u = 5:6)")["x"]
    assert frame["s"].tolist() == [-0.5, 0.5]
    assert [row.tolist() for row in frame["m"]] == [[1, 3], [2, 4]]
    assert [row.tolist() for row in frame["d"]] == [[5], [6]]


def test_every_kind_of_r_object_arrives(script):
    run = script("""
        env = new.env(); args = formals(function(a, b = 2) 1); lt = as.POSIXlt('2019-01-01', 'UTC')
        s4 = methods::setClass('P', list(n = 'numeric'))(n = 1); test = t.test(1:3)
        sums = summary(iris); fit = summary(glm(am ~ wt, binomial, mtcars)); v = R.version
        km = kmeans(1:4, 2); tree = hclust(dist(1:3)); bytes = '\\xff'; e = expression(a + 1)
    """)
    values = dict(run)
    assert run.exact["env"].opaque_reason == "an R environment"
    assert (values["s4"], values["lt"]) == ({"n": 1}, datetime.datetime(2019, 1, 1))


def test_a_python_value_that_contains_itself_is_opaque():
    items = [1]
    items.append(items)
    assert to_python(from_python(items)) == [1, "a value that contains itself"]


def test_long_integers_survive_a_recording(script):
    value = script("x = bit64::as.integer64(c('9007199254740993', NA))").exact["x"]
    assert to_python(from_json(to_json(value, str), str)).tolist() == [2**53 + 1, None]


def test_a_script_sees_r_s_own_summary(script):
    run = script("x = lapply(list(cars), summary)[[1]]; held = names(attributes(x))")
    assert sorted(run["held"]) == ["class", "dim", "dimnames"]
    speed = to_python(run.exact["x"].attributes["rparity_figures"])["speed"]
    assert (speed["Mean"], speed["count"]) == (15.4, 50)


@pytest.mark.parametrize("items", [[1, None, "a", True, 2.5, 2**40, pd.NA], [(1, 2)] * 99])
def test_a_value_crosses_between_processes_whole(items):
    value = from_python(items)
    assert to_json(pickle.loads(pickle.dumps(value)), str) == to_json(value, str)


def test_a_value_past_a_limit_says_so(script):
    run = script("x = list(a = vector('list', 1e6 + 1)); y = rep(list(1:1e6), 101)")
    values = [run.exact["x"], run.exact["y"], from_python({"a": [[]] * (10**6 + 1)})]
    assert [value.opaque_reason for value in values] == [TOO_LONG] * 3
