"""Which objects get a view, and that making one leaves no trace."""

import pickle
import warnings

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rparity import PyScript, RScript
from rparity.diff.matching import match
from rparity.diff.model import Rules
from rparity.values import from_python
from rparity.values.proxies import is_model, view_of, view_of_object

MODELS = ["MASS::lda(g ~ x, d)", "MASS::lda(d['x'], d$g)", "MASS::rlm(y ~ x, d)", "loess(y ~ x, d)"]
MODELS += ["lm(cbind(y, z) ~ x, d)"]
PLAIN = ["d", "list(terms = 1)", "table(d$g, d$h)", "summary(d$x)", "matrix(c(0, 1, 2, 3), 1)"]
PLAIN += ["data.frame(term = 'x', estimate = 1, p.value = 0.5)", "cor(d[c('x', 'y')])"]
PLAIN += ["structure(1:3, class = 'lm')", "structure(list(), class = 'htest')"]
PLAIN += ["anova(lm(y ~ g, d[1:3, ]))", "TukeyHSD(aov(y ~ g + h, d))"]


def test_r_objects_with_no_view(in_r):
    made = in_r([*MODELS, *PLAIN, "lm(y ~ x, d)"])
    assert [code for code in made if is_model(made[code])] == MODELS
    assert [code for code in made if view_of(made[code], shown=True)] == ["lm(y ~ x, d)"]


def test_python_objects_with_no_view(d):
    x = d[["x"]]
    assert view_of_object(LinearRegression()) is None
    assert view_of_object(LogisticRegression().fit(x, d.g)) is None
    assert view_of_object(make_pipeline(StandardScaler(), LinearRegression()).fit(x, d.y)) is None
    assert view_of_object(stats.describe(d.x)) is None


def test_views_are_made_inside_lists_and_keep_the_librarys_names(d):
    model = LinearRegression().fit(d[["x"]], d.y)
    held = from_python({"fits": [model]}).fields()["fits"].data[0].fields()
    assert held["coefficients"].labels() == ["(Intercept)", "x"]
    assert held["coef_"].data.tolist() == model.coef_.tolist()


def test_a_view_changes_nothing_and_does_not_warn(d):
    x = sm.add_constant(d.x.to_numpy())
    saturated = sm.OLS(d.y.to_numpy()[:2], x[:2]).fit()
    counts = sm.GLM(d["count"].to_numpy(), x, family=sm.families.Poisson()).fit()
    for result in (saturated, counts, stats.tukey_hsd(d.x, d.y), stats.pearsonr(d.x, d.y)):
        before = pickle.dumps(result)
        with warnings.catch_warnings(record=True, action="always") as caught:
            assert view_of_object(result)
        assert not caught
        assert pickle.dumps(result) == before


def test_a_summary_in_a_script_has_the_numbers_of_its_result(d, write):
    script = """
        import statsmodels.formula.api as smf
        from sklearn.svm import SVC
        from statsmodels.stats.multicomp import pairwise_tukeyhsd
        d = None
        fit = smf.ols("y ~ x + g", d).fit()
        cox = smf.phreg("time ~ x", d).fit()
        tukey = pairwise_tukeyhsd(d.y, d.g)
        test = fit.t_test("x = 1")
        results = [fit, fit, fit, cox, tukey, test]
        summaries = [fit.summary2(), fit.summary().tables[1], *(x.summary() for x in results[2:])]
        svm = SVC().fit(d[["x"]], d.hit)
    """
    made = PyScript(write("port.py", script)).run(set={"d": d}).exact
    for result, summary in zip(made["results"].data, made["summaries"].data, strict=True):
        assert summary.inherits("rparity_view")
        assert match(result, summary).verdict == "same"
    errors = made["summaries"].data[2].fields()["std.error"].data
    np.testing.assert_allclose(errors, smf.ols("y ~ x + g", d).fit().bse, rtol=1e-12)
    assert is_model(made["svm"])
    assert not is_model(made["fit"])


@pytest.fixture
def own(write):
    script = """
        rparity_view.ridge <- function(x) list(slope = x$slope)
        rparity_view.broken <- function(x) stop("no slope")
        rparity_view.nameless <- function(x) 1:2
        rparity_view.line <- function(x) list(family = "regression", coefficients = x$b)
        fit <- structure(list(slope = 1.5, seconds = 3), class = c("small", "ridge"))
        held <- structure(list2env(list(slope = 1.5)), class = "ridge")
        broken <- structure(list(), class = "broken")
        nameless <- structure(list(), class = "nameless")
        line <- structure(list(b = c(1, 2)), class = "line")
    """
    made = RScript(write("own.R", script)).run().exact
    return {name: view_of(value, shown=False) for name, value in made.items()}


def test_users_give_their_own_classes_views(own, write):
    script = """
        class Ridge:
            def __init__(self, beta):
                self.beta = beta
            def rparity_view(self):
                return {"slope": self.beta}
        right, wrong = Ridge(1.5), Ridge(2.5)
    """
    port = PyScript(write("own.py", script)).run().exact
    for ours in (own["fit"], own["held"]):
        assert ours.texts("required") == ["slope"]
        assert ours.texts("family") == port["right"].texts("family")
        assert match(ours, port["right"], Rules(noise=True)).verdict == "same"
        assert match(ours, port["wrong"], Rules(noise=True)).verdict == "differs"
    assert own["line"].texts("family") == ["regression"]
    assert own["line"].texts("required") == ["coefficients"]


def test_a_bad_view_says_what_is_wrong(own):
    assert "rparity_view.broken failed: no slope" in own["broken"].opaque_reason
    assert "must return named fields" in own["nameless"].opaque_reason
