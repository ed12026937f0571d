"""A script's own functions can be sent away, read and printed, as when it is run by hand."""

import pytest

import rparity


def test_python_functions_in_other_processes(py):
    run = py("""
        import inspect, multiprocessing, pickle
        import numpy as np
        from joblib import Parallel, delayed
        from sklearn.base import BaseEstimator, TransformerMixin
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import GridSearchCV
        from sklearn.pipeline import make_pipeline

        def square(x):
            text = "%d" % x + "{}".format(x) + f"{x}"
            print("squaring", str(x), text)
            return x * x, text

        class Doubler(TransformerMixin, BaseEstimator):
            def fit(self, x, y=None):
                return self
            def transform(self, x):
                print(f"{len(x)} rows")
                return x * 2

        def scorer(model, x, y):
            return -abs(model[-1].alpha - 2)

        if __name__ == "__main__":
            by_joblib = Parallel(n_jobs=2)(delayed(square)(i) for i in (2, 3))
            with multiprocessing.Pool(2) as pool:
                by_pool = pool.map(square, (2, 3))
            x = np.arange(12.0).reshape(-1, 1)
            model, grid = make_pipeline(Doubler(), Ridge()), {"ridge__alpha": [1, 2, 3]}
            search = GridSearchCV(model, grid, scoring=scorer, cv=2, n_jobs=2).fit(x, x[:, 0])
            alpha = search.best_params_["ridge__alpha"]
            unpickled = pickle.loads(pickle.dumps(square)) is square
            source = inspect.getsource(scorer)
            class_source = inspect.getsource(Doubler)
    """)
    assert run["by_joblib"] == run["by_pool"] == [[4, "222"], [9, "333"]]
    assert (run["alpha"], run["unpickled"]) == (2, True)
    assert run["source"] == "def scorer(model, x, y):\n    return -abs(model[-1].alpha - 2)\n"
    assert run["class_source"].startswith("class Doubler(")


def test_r_functions_in_other_processes(r):
    run = r("""
        library(parallel)
        label <- function(x) {
          cat("at", x, "\\n")
          paste0("n", format(x^2))
        }
        cluster <- makeCluster(1)
        by_cluster <- unlist(parLapply(cluster, 2:3, label))
        by_shadow <- unlist(c(parLapply(cluster, 2, paste0, "a"), clusterCall(cluster, print, "b")))
        stopCluster(cluster)
        by_fork <- unlist(mclapply(2:3, label, mc.cores = 2))
    """)
    assert list(run["by_cluster"]) == list(run["by_fork"]) == ["n4", "n9"]
    assert list(run["by_shadow"]) == ["2a", "b"]


def test_r_functions_keep_their_code(r):
    run = r("""
        f <- function(x)   x^3 # a cube
        g <- function(x) { print(x); plot(x) }
        y <- f(2)
        slope <- deparse(D(body(f), "x"))
        code <- deparse(g)
        printed <- capture.output(print(f))[1:2]
    """)
    assert run["slope"] == "3 * x^2"
    assert list(run["code"]) == ["function (x) ", "{", "    print(x)", "    plot(x)", "}"]
    assert list(run["printed"]) == ["function (x) ", "x^3"]


SUM = " + ".join(f"x * {i}" for i in range(1, 901))


@pytest.mark.parametrize(
    ("lesson", "port"),
    [
        (f"total <- {SUM}", f"total = {SUM}"),
        (SUM, f"print({SUM})"),
        (
            f"one <- function() 1\nf <- function(x) {{\n  one() * {SUM}\n}}\nprint(f(x))",
            f"def f(x):\n    return abs(1) * {SUM}\nprint(f(x))",
        ),
    ],
    ids=["held", "shown", "in a function"],
)
def test_a_sum_of_900_terms(write, lesson, port):
    lesson = write("lesson.R", f"x <- 0.5\n{lesson}\n")
    right, wrong = (f"x = 0.5\n{port}\n".replace("* 450", end) for end in ("* 450", "* 451"))
    assert rparity.check(lesson, write("right.py", right)).verdict == "same"
    assert rparity.check(lesson, write("wrong.py", wrong)).verdict == "differs"


@pytest.mark.parametrize(
    "shows",
    [
        "invisible(lapply(list(mean(x)), print))",
        "do.call(cat, list(mean(x)))",
        'do.call("cat", list(mean(x)))',
        "base::print(mean(x))",
        "f <- function(x) {\n  print(x)\n}\nf(mean(x))",
        "f <- function(x) print(x)\nf(mean(x))",
    ],
)
def test_a_value_that_is_handed_to_a_printer_is_a_result(write, shows):
    lesson = write("lesson.R", f"x <- c(1, 2, 4.5)\nprint(sum(x))\n{shows}\n")
    for value, verdict in ((2.5, "same"), (2.6, "differs")):
        port = write("port.py", f"x = [1, 2, 4.5]\nprint(sum(x))\nprint(sum(x) * {value} / 7.5)\n")
        assert rparity.check(lesson, port).verdict == verdict
