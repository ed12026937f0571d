"""The process behind an `R` object: what it loads, how it fails, and what it frees."""

import gc
import os
import pydoc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rparity import R, RRandom, RScript, RWarning, ScriptError
from rparity.errors import InputError, RSetupError, ScriptTimeoutError, WorkerError


def test_what_is_loaded_is_loaded_once_and_reaches_no_one_else(r, write, capsys):
    write("beside.R", "sd <- function(x) 'mine'")
    source = write("mine.R", "cat('loading\\n'); source('beside.R')")
    mine = R(packages="splines", source=source)
    assert mine.sd([1, 2]) == mine.sd([3]) == "mine" and mine.exists("bs")
    assert capsys.readouterr().out == "loading\n"
    assert r.sd([1, 2, 3]) == 1 and not r.exists("bs")
    run = RScript(write("s.R", "s <- sd(1:3); has <- exists('bs') || exists('lda')")).run()
    assert dict(run) == {"s": 1, "has": False}
    with pytest.raises(InputError, match="another R object"):
        mine.print(r.ecdf([1, 2]))

    process = mine.Sys_getpid()
    del mine
    gc.collect()
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


def test_the_call_after_a_fault_works_and_old_handles_say_that_they_died(write):
    r = R(source=write("f.R", "spin <- function() repeat {}\nf <- function() f()"), timeout=1)
    for fault, error in ((r.spin, ScriptTimeoutError), (lambda: r.quit("no"), WorkerError)):
        old = r.ecdf([1, 2])
        with pytest.raises(error, match=r"^(spin|quit)\(\) "):
            fault()
        assert r.ecdf([5, 6])(5) == 0.5
        with pytest.raises(InputError, match="died with it"):
            old(1)
    with pytest.raises(ScriptError):
        r.f()
    assert r.exists("spin")


def test_errors_name_the_cause_and_the_fix(r, write):
    with pytest.raises(ScriptError, match=r"^log\(\) failed in R: non-numeric"):
        r.log("a")
    for name, fix in {
        "quantil": "Did you mean quantile",
        "MASS::ginverse": "Did you mean MASS::ginv",
        "notThere::f": r'install\.packages\("notThere"\)',
        "pi": r"r\.get\('pi'\)",
    }.items():
        with pytest.raises(RSetupError, match=fix):
            r[name](1)
    with pytest.raises(RSetupError, match=r'install\.packages\("notThere"\)'):
        R(packages=["notThere"]).sum(1)
    with pytest.raises(RSetupError, match=r"(?s)Loading bad\.R failed.*bad\.R:2"):
        R(source=write("bad.R", "x <- 1\nx x")).sum(1)
    for options in ({"source": "none.R"}, {"packages": [1]}, {"timeout": 0}):
        with pytest.raises(InputError):
            R(**options)


def test_a_warning_points_at_the_call(r):
    with pytest.warns(RWarning, match=r"sqrt\(\): NaNs produced") as caught:
        assert np.isnan(r.sqrt(-1))
    assert caught[0].filename == __file__


def test_each_seeded_call_starts_afresh_and_leaves_the_stream_alone(r, in_r):
    seeded = r.seeded(7)
    r.set_seed(1)
    for _ in range(2):
        assert seeded.runif(3).tolist() == RRandom(7).runif(3).tolist()
    old = r.seeded(7, sample_kind="Rounding").sample(10)
    assert r.sample(10).tolist() == in_r("{set.seed(1); sample(10)}").tolist()
    assert old[0] == int(RRandom(7).runif(1)[0] * 10) + 1
    with pytest.raises(InputError):
        r.seeded(0.5)


def test_r_frees_an_object_with_its_handle(r, in_r):
    handle = in_r("local({e <- new.env(); reg.finalizer(e, function(e) freed <<- TRUE); e})")
    r.gc()
    assert not r.exists("freed")
    del handle
    r.gc()
    assert r.exists("freed")


def test_threads_get_their_own_answers(r):
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda n: r.knots(r.ecdf(n)), range(200))
    assert list(found) == list(range(200))


def test_r_follows_the_working_folder_and_leaves_no_plot_in_it(r, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert r.hist([1, 2, 3], breaks=[0, 2, 4])["counts"].tolist() == [2, 1]
    assert r.getwd() == str(tmp_path) and not os.listdir()


def test_help_and_completion(r):
    assert "Median Absolute Deviation" in pydoc.render_doc(r.mad)
    assert {"mad", "t_test", "ginv", "seeded"} <= set(dir(r))
    assert not hasattr(r, "__wrapped__")


@settings(deadline=200, max_examples=1)
@example(0.3)
@given(st.just(0))
def test_rs_time_is_not_held_against_an_example(r, seconds):
    assert r.Sys_sleep(seconds) is None
