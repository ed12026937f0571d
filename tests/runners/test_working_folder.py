"""A script sees its folder as it would by hand, and the user's files stay as they are."""

import contextlib
import hashlib
import os
import sqlite3
from pathlib import Path

import pytest

import rparity
from rparity.errors import InputError, ScriptError
from rparity.runners import guard

IMPORTS = "import glob, os, shutil, sqlite3, subprocess, pandas as pd\nfrom pathlib import Path\n"


def snapshot(folder):
    def facts(path):
        found = path.stat()
        content = path.is_file() and hashlib.sha256(path.read_bytes()).digest()
        return content, found.st_mode, found.st_mtime_ns

    return {path: facts(path) for path in folder.rglob("*")}


@pytest.fixture
def home(write):
    """The folder of the scripts."""
    folder = write("ads.csv", "a,b\n1,2\n3,4\n5,6\n").parent
    for name in ("out.csv", "log.txt", "old/1.txt", "old/2.txt", "../data/x.csv"):
        write(name, "v\n7\n")
    with contextlib.closing(sqlite3.connect(folder / "runs.db")) as database:
        database.executescript("create table t (x); insert into t values (7)")
    return folder


@pytest.fixture
def many(home):
    """A folder that is too crowded to be copied ahead of need."""
    (home / "many" / "deep").mkdir(parents=True)
    for name in (*range(2100), "deep/last"):
        (home / "many" / f"{name}.txt").write_text("7\n")
    return home / "many"


def test_any_code_sees_the_folder(r, py, home, write):
    write("lib/load.R", "near = readLines('near.txt')")
    write("lib/near.txt", "7\n")
    run = r("""
        found = Sys.glob("old/*.txt"); folders = list.dirs(recursive = FALSE)
        above = system("cat ../data/x.csv", intern = TRUE)
        source("lib/load.R", chdir = TRUE)
        setwd("../data"); here = list.files(); v = read.csv("x.csv")$v
    """)
    assert [*run["found"], *run["folders"]] == ["old/1.txt", "old/2.txt", "./lib", "./old"]
    assert (run["above"][1], run["near"], run["here"], run["v"]) == ("7", "7", "x.csv", 7)
    run = py(f"""{IMPORTS}import polars as pl
total = pl.read_csv("old/*.txt")["v"].sum()
os.chdir(Path(__file__).resolve().parents[1] / "data")
here = subprocess.check_output("cat *", shell=True, text=True)
""")
    assert (run["total"], run["here"]) == (14, "v\n7\n")


def test_a_crowded_folder_is_whole(r, py, many):
    before = snapshot(many)
    run = py(f"""{IMPORTS}
walked = sum(len(names) for _, _, names in os.walk("."))
with open("many/5.txt", "a") as file: file.write("8")
text = Path("many/5.txt").read_text()
shutil.rmtree("many")
gone = not os.path.exists("many/deep")
""")
    files = sum(len(names) for _, _, names in os.walk(many.parent))
    assert (run["walked"], run["text"], run["gone"]) == (files, "7\n8", True)
    run = r("""
        listed = length(list.files("many", recursive = TRUE))
        unlink("*/*/last.txt"); cat("8\\n", file = "many/5.txt", append = TRUE)
        total = sum(scan("many/5.txt")); gone = !file.exists("many/deep/last.txt")
    """)
    assert (run["listed"], run["total"], run["gone"]) == (2101, 15, True)
    assert snapshot(many) == before


def test_files_in_the_users_working_folder_are_seen_too(r, home, monkeypatch):
    monkeypatch.chdir(home)
    assert len(r("found = Sys.glob('old/*.txt')", "code/lesson.R")["found"]) == 2


def test_a_namesake_beside_the_script_is_no_earlier_output(r, py, home):
    assert not r("x = file.exists('old/ads.csv')")["x"]
    assert not py(IMPORTS + "x = (Path(__file__).parent / 'new' / 'ads.csv').exists()")["x"]


def test_what_c_code_reads_is_known_and_can_be_replaced(r, home, table):
    code = "x = system('tail -1 out.csv', intern = TRUE)"
    assert [read.path for read in r(code).reads] == [str(home / "out.csv")]
    assert r(code, data={"out.csv": table})["x"] == "5,6"


R_WRITERS = """
    d = read.csv("ads.csv")
    write.csv(d, "HOME/out.csv"); write.table(d, "log.txt", append = TRUE, col.names = FALSE)
    cat("9\\n", file = "HOME/log.txt", append = TRUE)
    pdf("HOME/plot.pdf"); plot(1); dev.off()
    system("echo 1 > out.csv; echo 2 >> log.txt; rm ../data/x.csv")
    for (f in list.files("HOME/old", full.names = TRUE)) file.rename(f, paste0(f, ".bak"))
    file.remove(list.files("old", full.names = TRUE)); Sys.chmod("HOME/ads.csv", "600")
    total = sum(d) + length(readLines("log.txt")) - nrow(d) + length(dir("old")) + 2
"""
PY_WRITERS = f"""{IMPORTS}import polars as pl
d = pd.read_csv("ads.csv")
d.to_csv("HOME/out.csv"); d.to_csv("log.txt", mode="a", header=False)
pl.DataFrame({{"a": [1]}}).write_csv("HOME/out.csv")
for name in ("runs.db", "HOME/runs.db"):
    with sqlite3.connect(name) as database:
        database.execute("insert into t values (1)")
subprocess.run("echo 1 > out.csv; echo 2 >> log.txt; mv ../data/x.csv .", shell=True, check=True)
for name in glob.glob("HOME/old/*"): shutil.move(name, name + ".bak")
for entry in list(os.scandir("old")): os.remove(entry.path)
os.chmod("HOME/ads.csv", 0o600)
total = d.values.sum() + len(open("log.txt").readlines()) - len(d) + len(os.listdir("old"))
total += database.execute("select count(*) from t").fetchone()[0]
"""


@pytest.mark.parametrize("guarded", [True, False])
def test_check_and_fuzz_change_nothing(home, write, monkeypatch, guarded):
    if not guarded:
        monkeypatch.setattr(guard, "is_available", lambda: False)
    reference = write("lesson.R", R_WRITERS.replace("HOME", str(home)))
    port = write("port.py", PY_WRITERS.replace("HOME", str(home)))
    before = snapshot(home.parent)
    comparison = rparity.check(reference, port, variables=["total"])
    assert [run["total"] for run in comparison.runs] == [27, 27]
    assert any("no Landlock" in note for note in comparison.runs[1].adapted) != guarded
    assert rparity.fuzz(reference, port, variables=["total"], examples=3).verdict == "same"
    assert snapshot(home.parent) == before


def test_a_write_that_cannot_be_redirected_names_its_way_out(r, py, home):
    target = home.parent / "data" / "x.csv"
    for run, code in [
        (r, f"system('echo 1 >> {target}'); x = 1"),
        (py, f"import io\nio.FileIO('{target}', 'a').write(b'1\\n')"),
    ]:
        before = target.read_text()
        with pytest.raises(ScriptError) as caught:
            run(code)
        assert f"change {target}, give `allow_write=['{target.parent}']`" in str(caught.value)
        assert target.read_text() == before
        run(code, allow_write=[target.parent])
        assert target.read_text() == before + "1\n"


def test_only_what_is_allowed_is_real(r, py, home):
    r("writeLines('a', 'old/1.txt'); writeLines('a', 'log.txt')", allow_write=home / "old")
    py(
        "for x in ('out.csv', 'log.txt'): print('a', file=open(x, 'w'))",
        allow_write=home / "out.csv",
    )
    r("x = system('echo a > new.txt')", allow_write=home)
    names = ("old/1.txt", "out.csv", "new.txt", "log.txt")
    assert [(home / name).read_text() for name in names] == ["a\n"] * 3 + ["v\n7\n"]
    with pytest.raises(InputError, match="name its folder"):
        r("x = 1", allow_write=home / "absent.csv")


@pytest.mark.parametrize("name", ["'unl', 'ink'", "'sys', 'tem'"])
def test_a_script_that_runs_in_the_worker_is_guarded_too(r, home, name):
    target = home / "out.csv"
    with contextlib.suppress(ScriptError):
        r(f"x = sapply(c('{target}', 'rm {target}'), paste0({name}))")
    assert target.exists()


def test_set_reaches_no_numba_cache(py, home):
    code = "import numba\nN = 1\n@numba.njit(cache=True)\ndef f(): return N\nx = f()\nprint(x)"
    assert py(code, set={"N": 2})["x"] == 2
    assert rparity.PyScript(home / "port.py").run()["x"] == 1
    assert not [*home.rglob("__pycache__")]


def test_our_kernels_and_shared_memory_stay_usable(py):
    run = py("""
        import multiprocessing, os
        from rparity.rlike import jit
        @jit.kernel
        def f(): return 1
        with multiprocessing.Pool(1) as pool:
            x = pool.apply(abs, [-2])
        kept, scratch = f.stats.cache_path, os.path.dirname(os.environ["TMPDIR"])
    """)
    assert run["x"] == 2
    assert not Path(run["kept"]).is_relative_to(run["scratch"])


def test_each_side_answers_for_its_own_write_to_an_allowed_file(home, write):
    reference = write("lesson.R", "system('(echo v; echo 1.5) > out.csv'); Sys.sleep(0.2)")
    for value, verdict in [(1.5, "same"), (2.5, "differs")]:
        port = write("port.py", f"print('v', {value}, sep='\\n', file=open('out.csv', 'w'))")
        assert rparity.check(reference, port, allow_write=home).verdict == verdict
