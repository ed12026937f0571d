"""Objects from live R against those of the Python libraries, field by field."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from scipy.cluster import hierarchy
from sklearn import cluster, decomposition, linear_model, pipeline, preprocessing
from statsmodels.stats import contingency_tables, multicomp, oneway, proportion

from rparity.diff.matching import match
from rparity.diff.model import Rules
from rparity.values import from_python
from rparity.values.proxies import terms, view_of

PYTHON = {"np": np, "pd": pd, "sm": sm, "smf": smf, "stats": stats, "optimize": optimize}
PYTHON |= {"linkage": hierarchy.linkage, "anova_lm": sm.stats.anova_lm}
for _module in (cluster, decomposition, linear_model, pipeline, preprocessing):
    PYTHON |= {name: getattr(_module, name) for name in _module.__all__}
for _module in (contingency_tables, multicomp, oneway, proportion, sm.families):
    PYTHON |= vars(_module)

LM, OLS = "lm(y ~ x + g, d)", "smf.ols('y ~ x + C(g)', d)"
LOGIT, PROBIT = "glm(hit ~ x + z, binomial, d)", "glm(hit ~ x + z, binomial('probit'), d)"
COX = "survival::coxph(survival::Surv(time, hit) ~ x + z, d)"
PHREG = "smf.phreg('time ~ x + z', d, status=d.hit.to_numpy()"
AB = "d$y[d$g == 'a'], d$y[d$g == 'b']"
CELLS = "pd.crosstab(d.h, d.hit)"
PRCOMP = "prcomp(d[c('x', 'z', 'y')], scale. = TRUE)"
KMEANS = "{set.seed(1); kmeans(d[c('x', 'z')], 3, nstart = 50)}"
BOWL = "(p[1] - 2)^2 + (p[2] + p[1])^4 + p[2]^2"

# R's object, and a right port.
RIGHT = [
    (LM, f"{OLS}.fit()"),
    (LM, f"{OLS}.fit(cov_type='HC1')"),
    (LM, "LinearRegression().fit(pd.get_dummies(d[['x', 'g']], drop_first=True), d.y)"),
    ("lm(y ~ x + z, d)", "LinearRegression().fit(X.to_numpy(), d.y)"),
    ("lm(y ~ x + z, d)", "make_pipeline(LinearRegression()).fit(X, d.y)"),
    (
        "lm(y ~ poly(x, 3, raw = TRUE), d)",
        "LinearRegression().fit(PolynomialFeatures(3).fit_transform(d[['x']]), d.y)",
    ),
    ("lm(y ~ x, d)", "stats.linregress(d.x, d.y)"),
    ("aov(y ~ g, d)", "smf.ols('y ~ g', d).fit()"),
    (f"summary({LM})", f"{OLS}.fit()"),
    ("summary(lm(y ~ x + z, d))", "sm.OLS(d.y, sm.add_constant(X)).fit()"),
    ("summary(lm(y ~ x + z, d))", "sm.OLS(d.y, sm.add_constant(X.to_numpy())).fit()"),
    ("summary(lm(y ~ x - 1, d))", "smf.ols('y ~ x - 1', d).fit()"),
    (
        "summary(lm(y ~ poly(x + 20, 4, raw = TRUE), d))",
        "sm.OLS(d.y, np.vander(d.x + 20, 5, increasing=True)).fit()",
    ),
    (
        "prcomp(cbind(d$x * 100, d$x + d$z / 100, d$y))",
        "PCA().fit(np.column_stack([d.x * 100, d.x + d.z / 100, d.y]))",
    ),
    ("summary(lm(y ~ 1, d))", "smf.ols('y ~ 1', d).fit()"),
    ("summary(lm(y ~ x, d, weights = z))", "smf.wls('y ~ x', d, weights=d.z).fit()"),
    (
        "summary(lm(y ~ log(z) * g + I(x^2) + (x > 5), d))",
        "smf.ols('y ~ C(g) * np.log(z) + I(x ** 2) + I(x > 5)', d).fit()",
    ),
    (f"coef(summary({LM}))", f"{OLS}.fit().summary2().tables[1]"),
    (f"broom::tidy({LM}, conf.int = TRUE)", f"{OLS}.fit()"),
    (f"broom::glance({LM})", f"{OLS}.fit()"),
    (f"logLik({LM})", f"{OLS}.fit()"),
    (f"confint({LM}, level = 0.9)", f"{OLS}.fit().conf_int(0.1)"),
    (
        f"lmtest::coeftest({LM}, car::hccm({LM}, type = 'hc1'))",
        f"{OLS}.fit(cov_type='HC1', use_t=True)",
    ),
    (LOGIT, "LogisticRegression(C=np.inf).fit(X, d.hit)"),
    (f"summary({LOGIT})", "smf.logit('hit ~ x + z', d).fit(disp=0)"),
    (f"summary({LOGIT})", "smf.glm('hit ~ x + z', d, family=Binomial()).fit()"),
    (f"broom::tidy({LOGIT})", "smf.logit('hit ~ x + z', d).fit(disp=0)"),
    (f"broom::glance({LOGIT})", "smf.glm('hit ~ x + z', d, family=Binomial()).fit()"),
    (PROBIT, "smf.probit('hit ~ x + z', d).fit(disp=0)"),
    (f"summary({PROBIT})", "smf.glm('hit ~ x + z', d, family=Binomial(links.Probit())).fit()"),
    ("summary(glm(count ~ x, poisson, d))", "smf.poisson('count ~ x', d).fit(disp=0)"),
    ("glm(count ~ x, poisson, d)", "PoissonRegressor(alpha=0).fit(d[['x']], d['count'])"),
    (
        "summary(glm(count ~ x + offset(log(z)), poisson, d))",
        "smf.glm('count ~ x', d, family=Poisson(), exposure=d.z).fit()",
    ),
    (
        "summary(glm(time ~ x, Gamma('log'), d))",
        "smf.glm('time ~ x', d, family=Gamma(links.Log())).fit(use_t=True)",
    ),
    ("summary(glm(y ~ x + g, data = d))", f"{OLS}.fit()"),
    (COX, f"{PHREG}, ties='efron').fit()"),
    (f"summary({COX})", f"{PHREG}, ties='efron').fit()"),
    ("anova(lm(y ~ g + x, d))", f"anova_lm({OLS}.fit())"),
    ("broom::tidy(aov(y ~ g + x, d))", f"anova_lm({OLS}.fit())"),
    ("summary(aov(y ~ g * h, d))", "anova_lm(smf.ols('y ~ g * h', d).fit())"),
    ("summary(aov(y ~ g, d))", "stats.f_oneway(a, b, c)"),
    (f"car::Anova({LM})", f"anova_lm({OLS}.fit(), typ=2)"),
    (f"anova(lm(y ~ x, d), {LM})", f"anova_lm(smf.ols('y ~ x', d).fit(), {OLS}.fit())"),
    (f"anova({LM}, lm(y ~ x, d))", f"{OLS}.fit().f_test(np.eye(4)[1:3])"),
    (f"car::linearHypothesis({LM}, 'x = 0.5')", f"{OLS}.fit().f_test('x = 0.5')"),
    (
        f"car::linearHypothesis({LM}, c('gb', 'gc'), test = 'Chisq')",
        f"{OLS}.fit().wald_test(np.eye(4)[1:3], use_f=False, scalar=True)",
    ),
    ("car::leveneTest(y ~ factor(g), d)", "stats.levene(a, b, c)"),
    ("TukeyHSD(aov(y ~ g, d))", "tukey"),
    ("TukeyHSD(aov(y ~ factor(g, c('c', 'a', 'b')), d))", "tukey"),
    ("TukeyHSD(aov(y ~ g, d))", "stats.tukey_hsd(a, b, c)"),
    (f"t.test({AB})", "stats.ttest_ind(a, b, equal_var=False)"),
    (f"broom::tidy(t.test({AB}))", "stats.ttest_ind(a, b, equal_var=False)"),
    (f"t.test({AB}, paired = TRUE, conf.level = 0.99)", "stats.ttest_rel(a, b)"),
    ("t.test(d$y, mu = 1, alternative = 'g')", "stats.ttest_1samp(d.y, 1, alternative='greater')"),
    (f"wilcox.test({AB})", "stats.mannwhitneyu(a, b, method='exact')"),
    (f"wilcox.test({AB}, paired = TRUE)", "stats.wilcoxon(b, a)"),
    ("cor.test(d$x, d$y)", "stats.pearsonr(d.x, d.y)"),
    ("cor.test(d$x, d$y, method = 'spearman', exact = FALSE)", "stats.spearmanr(d.x, d.y)"),
    ("cor.test(d$x, d$y, method = 'kendall')", "stats.kendalltau(d.x, d.y)"),
    (f"ks.test({AB})", "stats.ks_2samp(a, b)"),
    ("shapiro.test(d$y)", "stats.shapiro(d.y)"),
    ("binom.test(7, 20, 0.6)", "stats.binomtest(7, 20, 0.6)"),
    ("fisher.test(d$h, d$hit)", f"stats.fisher_exact({CELLS})"),
    ("chisq.test(d$h, d$hit)", f"stats.chi2_contingency({CELLS})"),
    ("chisq.test(c(9, 14, 20))", "stats.chisquare([9, 14, 20])"),
    ("prop.test(table(d$h, d$hit))", f"stats.chi2_contingency({CELLS})"),
    (
        "prop.test(c(9, 20), c(40, 45), correct = FALSE)",
        "test_proportions_2indep(9, 40, 20, 45, method='score', correction=False)",
    ),
    ("mcnemar.test(table(d$h, d$hit))", f"mcnemar({CELLS}.to_numpy(), exact=False)"),
    ("kruskal.test(y ~ g, d)", "stats.kruskal(a, b, c)"),
    ("bartlett.test(y ~ g, d)", "stats.bartlett(a, b, c)"),
    ("oneway.test(y ~ g, d)", "anova_oneway([a, b, c])"),
    (PRCOMP, "PCA().fit((Y - Y.mean()) / Y.std())"),
    (f"summary({PRCOMP})", "PCA().fit((Y - Y.mean()) / Y.std())"),
    ("prcomp(d[c('x', 'z', 'y')], rank. = 2)", "PCA(2).fit(-Y.to_numpy())"),
    ("prcomp(d[c('x', 'z', 'y')])", "make_pipeline(StandardScaler(with_std=False), PCA()).fit(Y)"),
    (KMEANS, "KMeans(3, n_init=50, tol=0, random_state=0).fit(X)"),
    ("hclust(dist(d[c('x', 'z')]))", "linkage(X, 'complete')"),
    ("hclust(dist(d[c('x', 'z')]), 'ward.D2')", "linkage(X, 'ward')"),
    (f"optim(c(0, 0), function(p) {BOWL})", "optimize.minimize(bowl, [0, 0])"),
    (
        f"optim(c(0, 0), function(p) -({BOWL}), method = 'BFGS', control = list(fnscale = -1))",
        "optimize.minimize(bowl, [0, 0], method='Nelder-Mead')",
    ),
]

# R's object, a port with a fault, and a field that must show it.
WRONG = [
    ("lm(y ~ x + z, d)", "LinearRegression(fit_intercept=False).fit(X, d.y)", "coefficients"),
    ("lm(y ~ x + z, d)", "Ridge(0.001).fit(X, d.y)", "coefficients"),
    (
        "lm(y ~ x + z, d)",
        "LinearRegression().fit(X.set_axis(['z', 'x'], axis=1), d.y)",
        "coefficients",
    ),
    (f"summary({LM})", f"{OLS}.fit(cov_type='HC1')", "std.error"),
    (f"confint({LM}, level = 0.9)", f"{OLS}.fit().conf_int()", "conf.low"),
    (
        f"lmtest::coeftest({LM}, car::hccm({LM}, type = 'hc1'))",
        f"{OLS}.fit(cov_type='HC1')",
        "p.value",
    ),
    (LOGIT, "LogisticRegression().fit(X, d.hit)", "coefficients"),
    (LOGIT, "LogisticRegression(C=100, tol=1e-10).fit(X, d.hit)", "coefficients"),
    (LOGIT, "smf.logit('hit ~ x + z', d[1:]).fit(disp=0)", "coefficients"),
    (f"summary({PROBIT})", "smf.probit('hit ~ x + z', d).fit(disp=0)", "std.error"),
    (
        "summary(glm(count ~ x, quasipoisson, d))",
        "smf.poisson('count ~ x', d).fit(disp=0)",
        "std.error",
    ),
    (COX, f"{PHREG}).fit()", "coefficients"),
    (f"anova({LM})", f"anova_lm({OLS}.fit(), typ=2)", "statistic"),
    (f"car::linearHypothesis({LM}, 'x = 0.5')", f"{OLS}.fit().f_test('x = 0')", "statistic"),
    ("TukeyHSD(aov(y ~ g, d))", "stats.tukey_hsd(b, a, c)", "diff"),
    ("TukeyHSD(aov(y ~ g, d), conf.level = 0.9)", "tukey", "lwr"),
    (f"t.test({AB})", "stats.ttest_ind(a, b)", "p.value"),
    (f"wilcox.test({AB})", "stats.mannwhitneyu(a, b, method='asymptotic')", "p.value"),
    ("cor.test(d$x, d$y)", "stats.pearsonr(d.x, -d.y)", "estimate"),
    ("cor.test(d$x, d$z, method = 'spearman')", "stats.spearmanr(d.x, d.z)", "p.value"),
    ("chisq.test(d$h, d$hit, correct = FALSE)", f"stats.chi2_contingency({CELLS})", "statistic"),
    (PRCOMP, "make_pipeline(StandardScaler(), PCA()).fit(Y)", "sdev"),
    ("prcomp(d[c('x', 'z', 'y')])", "PCA().fit(Y * [1, -1, 1])", "rotation"),
    (KMEANS, "KMeans(3, n_init=5, random_state=0).fit(X / X.std())", "cluster"),
    ("hclust(dist(d[c('x', 'z')]), 'ward.D')", "linkage(X, 'ward')", "height"),
    ("hclust(dist(d[c('x', 'z')]))", "linkage(X[::-1], 'complete')", "merge"),
    (
        f"optim(c(0, 0), function(p) {BOWL})",
        "optimize.minimize(lambda p: bowl(p + 0.01), [0, 0])",
        "par",
    ),
]
NLS = "nls(count ~ a * exp(b * x), d, list(a = 1, b = 0.1))"
BANDS = [f"predict({LM}, d[1:3, ], interval = '{x}')" for x in ("confidence", "prediction")]


@pytest.fixture(scope="module")
def r(in_r):
    made = in_r([case[0] for case in RIGHT + WRONG] + [NLS, f"summary({NLS})", *BANDS])
    return {code: view_of(value, shown=True) for code, value in made.items()}


@pytest.fixture(scope="module")
def port(d):
    known = PYTHON | {"d": d, "X": d[["x", "z"]], "Y": d[["x", "z", "y"]]}
    known |= {level: d.y[d.g == level].to_numpy() for level in "abc"}
    known["tukey"] = multicomp.pairwise_tukeyhsd(d.y, d.g)
    known["bowl"] = lambda p: (p[0] - 2) ** 2 + (p[1] + p[0]) ** 4 + p[1] ** 2
    return lambda code: view_of(from_python(eval(code, known)), shown=True)


def agree(ours, theirs):
    return match(ours, theirs, Rules(noise=True)).verdict != "differs"


def differing(ours, theirs):
    assert ours.texts("family") == theirs.texts("family")
    left, right = ours.fields(), theirs.fields()
    assert set(ours.texts("required")) <= set(right)
    return [name for name in left if name in right and not agree(left[name], right[name])]


@pytest.mark.parametrize(("code", "python"), RIGHT)
def test_a_right_port_agrees_in_every_field_that_it_has(r, port, code, python):
    assert differing(r[code], port(python)) == []


@pytest.mark.parametrize(("code", "python", "field"), WRONG)
def test_a_fault_shows(r, port, code, python, field):
    assert field in differing(r[code], port(python))


@pytest.mark.parametrize(
    ("code", "required"),
    [
        (LM, "coefficients"),
        (LOGIT, "coefficients"),
        (f"summary({LM})", "coefficients std.error statistic p.value"),
        (f"summary({LOGIT})", "coefficients std.error statistic p.value"),
        (f"summary({COX})", "coefficients std.error statistic p.value"),
        (f"t.test({AB})", "statistic p.value"),
        (f"car::Anova({LM})", "statistic p.value"),
        ("cor.test(d$x, d$y)", "estimate p.value"),
        ("fisher.test(d$h, d$hit)", "p.value"),
    ],
)
def test_which_fields_are_results(r, code, required):
    assert r[code].texts("required") == required.split()


def test_statsmodels_has_all_that_a_summary_prints(r, port):
    assert set(r[f"summary({LM})"].fields()) <= set(port(f"{OLS}.fit()").fields())


def test_nls_meets_curve_fit(r, d):
    def curve(x, a, b):
        return a * np.exp(b * x)

    estimates, covariance = optimize.curve_fit(curve, d.x, d["count"], [1, 0.1])
    summary = r[f"summary({NLS})"].fields()
    assert agree(r[NLS].fields()["coefficients"], from_python(estimates))
    assert agree(summary["std.error"], from_python(np.sqrt(np.diag(covariance))))
    assert not agree(summary["coefficients"], from_python(estimates * 1.001))


@pytest.mark.parametrize(("code", "kind"), list(zip(BANDS, ("mean", "obs"), strict=True)))
def test_a_summary_frame_holds_either_interval(r, port, code, kind):
    theirs = port(f"{OLS}.fit().get_prediction(d[:3]).summary_frame()").fields()
    found = [[x for x in theirs if agree(ours, theirs[x])] for ours in r[code].data]
    assert found == [["fit"], [f"{kind}_ci_lower"], [f"{kind}_ci_upper"]]


@pytest.mark.parametrize(
    "spellings",
    [
        ["(Intercept)", "Intercept", "const"],
        ["gb", "C(g)[T.b]", "g[T.b]", "g[b]", "g_b", "factor(g)b", "as.factor(g)b", "d$gb"],
        ['relevel(factor(g), ref = "c")b', "C(g, Treatment(reference='c'))[T.b]", "gb"],
        ["factor(cyl)6", "C(cyl)[T.6]", "C(cyl)[T.6.0]", "cyl_6", "cyl_6.0"],
        ["StateNew York", "State_New York", "State[T.New York]"],
        ["log(x)", "np.log(x)", "I(np.log(x))"],
        ["I(x^2)", "I(x ** 2)", "poly(x, 2, raw = TRUE)2", "np.power(x, 2)", "x^2"],
        ["x", "poly(x, 2, raw = TRUE)1", "d['x']"],
        ["x:gb", "C(g)[T.b]:x"],
        ["xTRUE", "x[T.True]", "x_True"],
        ["x > 5TRUE", "I(x > 5)[T.True]"],
        ["a.b", 'Q("a b")', "`a b`", "a_b"],
        ["R.D.Spend", "Q('R&D Spend')", "R&D Spend"],
        ["Annual.Income..k..", "Annual Income (k$)"],
        ["hours.per.week", "hours-per-week"],
    ],
)
def test_spellings_of_one_term(spellings):
    assert len({terms.term_key(x) for x in spellings}) == 1


def test_other_terms_stay_apart():
    names = ["x", "X", "x2", "I(x^2)", "I(x^3)", "log(x)", "np.log10(x)", "gb", "g[T.c]", "x:z"]
    names += ["g1.5", "g15", "g-1", "g1", "xFALSE", "poly(x, 2)2", "10:30", "30:10", "(Intercept)"]
    names += ["I(x + z)", "I(x - z)", "I(x/z)", "b-a", "a-b"]
    assert len(set(map(terms.term_key, names))) == len(names)
