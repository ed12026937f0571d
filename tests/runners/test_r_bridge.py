"""RScript: options in, variables or a clear error out, and nothing kept between runs."""

import os

import numpy as np
import pandas as pd
import pytest

from rparity import RScript
from rparity.errors import InputError, RUnavailableError, ScriptError
from rparity.runners.process import Worker

# A call that keeps a script out of the worker itself, and sends it to a fork.
FORKED = "invisible(Sys.time())"
both_ways = pytest.mark.parametrize("start", ["", FORKED], ids=["plain", "forked"])


def test_returns_variables_but_no_functions(r):
    run = r("x = 1:3; name <- 'a'; f <- function() 1; .hidden <- 2")
    assert sorted(run) == ["name", "x"]
    assert run["x"].tolist() == [1, 2, 3]
    with pytest.raises(KeyError, match="no variable 'y'"):
        run["y"]


def test_set_replaces_assignments_and_keeps_their_type(r):
    run = r("N = 10\na <- b <- 1L\nN = N + 1\ntotal = sum(1:N)", set={"N": 3, "b": 7})
    assert dict(run) == {"N": 4, "a": 1, "b": 7, "total": 10}
    assert (run.exact["N"].kind, run.exact["b"].kind) == ("double", "integer")


def test_a_value_is_never_read_as_code(r):
    text = '\'); stop("no") # \\ `x`\n'
    assert r("label = ''", set={"label": text})["label"] == text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set": {"n": 1}}, "Cannot set n.*assigns: N"),
        ({"set": {"N": object()}}, "R cannot take a Python object"),
        ({"set": [1]}, "`set=` must map"),
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"seed": 2**31}, "seed must be a whole number"),
        ({"timeout": 0}, "timeout must be a positive"),
        ({"sample_kind": "old"}, "sample_kind must be"),
        ({"data": "absent.csv"}, "no data file absent.csv"),
        ({"data": []}, "`data=` must be a path"),
        ({"data": [1, 2]}, "`data=` must be a path"),
        ({"data": [[1, 2], [3]]}, "`data=` must be a path"),
        ({"data": np.zeros((2, 2, 2))}, "`data=` must be a path"),
        ({"lines": (5, 9)}, "no statement in lines 5:9"),
        ({"skip": [4]}, "no statement at line 4"),
    ],
)
def test_bad_options_are_refused(r, options, message):
    with pytest.raises(InputError, match=message):
        r("N = 1", **options)


def test_lines_and_skip_choose_statements(r):
    assert r("x = 1\nstop('no')\nx = x + 1\nx = 9", lines=(1, 3), skip=[2])["x"] == 2


@both_ways
@pytest.mark.parametrize(("kind", "first"), [("Rejection", 9), ("Rounding", 3)])
def test_seed_is_set_seed(r, start, kind, first):
    run = r(f"{start}\nx = sample(10, 1)", seed=1, sample_kind=kind)
    assert (run["x"], run.chance.drew) == (first, True)
    assert not r(f"{start}\nx = 1", seed=1).chance.drew


@both_ways
def test_unseeded_runs_differ(r, start):
    r("x = runif(1)", seed=1)
    assert len({r(f"{start}\nx = runif(1)")["x"] for _ in range(3)}) == 3


@both_ways
@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("x = 1\nstop('boom')", 3, "boom"),
        ("for (i in 1:2) {\n  x = 1\n  if (NA) x = 2\n}", 4, "TRUE/FALSE|logical"),
        ("for (i in 1:2) {\n  x = 1\n  y = absent\n}", 4, "'absent' not found"),
        ("f = function() {\n  x = 1\n  log('a')\n}\nf()", 4, "non-numeric"),
        ("if (TRUE) {\n  x = 1\n  x + 'a'\n}", 4, "non-numeric"),
        ("try(stop('first'), TRUE)\nx = 1\nstop('second')", 4, "second"),
        ("x = 1\ny = 2 +* 3", 3, "syntax error"),
        ("f = function() f(); f()", 2, "too deeply|stack"),
        ("x = 1\nreturn(x)\nx = 2", 3, "no function to return from"),
    ],
)
def test_an_error_has_its_message_and_line(r, start, code, line, message):
    with pytest.raises(ScriptError, match=message) as caught:
        r(f"{start}\n{code}")
    assert caught.value.line == line
    assert str(caught.value).startswith(f"lesson.R line {line}: ")


@pytest.mark.parametrize(
    "call", ["quit()", "q('no', 3)", "base::quit()", "try(quit())", "tryCatch(q(), condition = c)"]
)
def test_quit_is_an_error(r, call):
    with pytest.raises(ScriptError, match=r"line 2: quit\(\) ended the script"):
        r(f"x = 1\n{call}\nx = 2")
    assert r("x = 3")["x"] == 3


def test_a_script_may_handle_its_own_errors(r):
    assert r("x = tryCatch(stop('no'), error = function(e) 2); warning('fine')")["x"] == 2


PROBE = """
state = list(
  options()[c("digits", "warn", "mine")], sink.number(), search(), loadedNamespaces(), RNGkind(),
  Sys.getenv("MINE"), basename(getwd()), dev.list(), Sys.getlocale(), ls(all.names = TRUE),
  sum(1:2), list.files(tempdir()), dir.exists(tempdir()), file.exists("left.txt"),
  nrow(showConnections())
)
text = paste(deparse(state), collapse = "")
"""


@pytest.mark.parametrize(
    "code",
    [
        "options(digits = 3, warn = 2, mine = TRUE)",
        "change = options; change(digits = 3)",
        "do.call('options', list(digits = 3))",
        "sapply(list(list(digits = 3)), options)",
        "sink(tempfile())",
        "library(splines); attach(list(extra = 1))",
        "RNGkind('Knuth-TAOCP', 'Box-Muller')",
        "Sys.setenv(MINE = 'yes')",
        "setwd(tempdir())",
        "pdf(NULL); hist(1:3)",
        "Sys.setlocale('LC_ALL', 'C')",
        "sum = function(...) 0; .hidden = 1; f = function() other <<- 1; f()",
        "cat('a', file = 'left.txt'); con = file(tempfile(), 'w')",
        "unlink(tempdir(), recursive = TRUE)",
        "x = 1; lockBinding('x', globalenv()); lockEnvironment(globalenv())",
    ],
)
def test_no_run_sees_the_state_of_another(r, code):
    before = r(PROBE)["text"]
    r(code)
    assert r(PROBE)["text"] == before


def test_no_run_reads_what_another_wrote(r):
    r("sapply(1, cat, file = 'left.txt')")
    with pytest.raises(ScriptError, match="cannot open"):
        r("x = read.table('left.txt')")


def test_a_failed_run_leaves_no_variables(r):
    with pytest.raises(ScriptError):
        r("left = 1; stop('no')")
    with pytest.raises(ScriptError, match="'left' not found"):
        r("x = left")


def test_a_script_is_parsed_and_compiled_once(write, monkeypatch):
    script = RScript(write("once.R", "N = 1; f = function() N; code = capture.output(f); once = 1"))
    script.run()
    requests, ask = [], Worker.ask
    monkeypatch.setattr(Worker, "ask", lambda *args: requests.append(args[1]) or ask(*args))
    run = script.run(set={"N": 2})
    assert len(requests) == 1
    assert b"capture.output" not in requests[0]["message"]
    assert "<bytecode" in run["code"][-1]


def test_an_edited_script_is_read_again(write):
    script = RScript(write("edited.R", "x = 1"))
    assert script.run()["x"] == 1
    write("edited.R", "x = 2")
    assert script.run()["x"] == 2


def test_compiling_respects_the_scripts_own_definitions(r):
    code = "T = 3; pi = 4; sqrt = function(x) 5; for (i in 1:2) x = c(T + 1, pi * 1, sqrt(1))"
    assert r(code)["x"].tolist() == [4, 4, 5]


def test_the_environment_is_the_hosts(r, monkeypatch):
    r("x = 1")
    monkeypatch.setenv("SET_LATER", "yes")
    assert r("x = Sys.getenv('SET_LATER')")["x"] == "yes"


def test_profiles_and_workspaces_beside_the_script_are_ignored(r, write, monkeypatch):
    monkeypatch.chdir(write(".Rprofile", "from_profile <- 1").parent)
    assert r("x = c(exists('from_profile'), interactive())")["x"].tolist() == [False, False]


def test_text_and_sort_order_do_not_depend_on_the_locale(r, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("PATH", os.environ["PATH"] + os.pathsep)  # This makes a new worker start.
    run = r("x = 'a'; n = nchar(c(x, 'né')); s = sort(c('b', 'é', 'C', 'a'))", set={"x": "日本"})
    assert (run["x"], run["n"].tolist(), "".join(run["s"])) == ("日本", [2, 2], "abCé")


def test_a_missing_r_is_an_error_that_says_how_to_get_it(r, monkeypatch, tmp_path):
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RUnavailableError, match=r"not found.*apt-get install"):
        r("x = 1")


def test_an_array_arrives_as_read_csv_would_give_it(r):
    run = r("x = read.csv('a.csv'); types = sapply(x, typeof)", data=[[1, 0.5, "a"], [2, 1.5, "b"]])
    assert run["types"].to_dict() == {"V1": "integer", "V2": "double", "V3": "character"}
    assert run.reads[0].shape == (2, 3)


@pytest.mark.parametrize("options", ["", ", stringsAsFactors = TRUE", ", nrows = 2"])
def test_a_data_frame_arrives_as_its_file_would(r, tmp_path, options):
    frame = pd.DataFrame([[1, 2**40, "x"], [3, 4, "y"]], [7, 7], ["Ad 1", "Ad 1", "2nd"])
    frame.to_csv(tmp_path / "frame.csv", index=False)
    code = f"x = deparse(as.list(read.csv('a.csv'{options})))"
    assert "".join(r(code, data=frame)["x"]) == "".join(r(code, data=tmp_path / "frame.csv")["x"])


def test_a_table_in_memory_keeps_every_bit_through_any_reader(r):
    cells = np.random.default_rng(0).random((2000, 2))
    run = r("x = unname(as.matrix(read.csv('a.csv', skip = 0)))", data=cells)
    assert np.array_equal(run["x"], cells)


def test_results_inside_a_function_are_reached(r):
    run = r("main = function(n) { total = n * 2 }\nif (sys.nframe() == 0) main(4)")
    assert dict(run) == {"main().total": 8}
