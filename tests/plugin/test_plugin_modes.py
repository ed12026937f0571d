"""Live, record and replay, tried by running pytest."""

import shlex
import shutil
import subprocess
import sys

import pytest

from rparity.runners.r.install import find_r

TOTAL = "x <- read.csv('x.csv')$a\ntotal <- sum(x) * 2\n"
TEST = """
    def test_total():
        run = RScript("total.R").run()
        rparity.assert_same(run, {"total": 12})
"""


@pytest.fixture
def total(project):
    project.write("total.R", TOTAL)
    project.write("x.csv", "a\n1\n2\n3\n")
    project.test(TEST)
    return project


def test_live_is_the_default_and_stores_nothing(total):
    result = total.run()
    result.assert_outcomes(passed=1)
    version = subprocess.check_output([find_r().home / "bin" / "R", "--version"], text=True).split()
    result.stdout.fnmatch_lines([f"rparity: live, R {version[2]} in *"])
    assert not total.recordings()


def test_live_without_r_fails_even_if_there_is_a_recording(total):
    total.record().assert_outcomes(passed=1)
    result = total.without_r()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["rparity: live, but no R was found*", "*no usable R*"])


def test_a_run_that_does_not_use_rparity_loads_almost_none_of_it(project):
    project.write(
        "test_other.py",
        "import sys\ndef test():\n"
        "    heavy = 'numpy', 'pandas', 'rich', 'rparity.parity', 'rparity.runners.script'\n"
        "    assert 'rparity.pytest_plugin' in sys.modules\n"
        "    assert not set(heavy) & set(sys.modules)\n",
    )
    project.pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_a_failure_shows_what_the_command_line_shows(project):
    project.write("picks.R", "picks <- c()\nfor (i in 1:9) picks <- c(picks, i * i)\n")
    project.write(
        "port.py", "picks = []\nfor i in range(1, 10):\n    picks.append(min(i * i, 50))\n"
    )
    project.test("def test(): rparity.assert_same(rparity.check('picks.R', 'port.py'))")
    command = [sys.executable, "-c", "from rparity.cli import main; main()"]
    shown = project.pytester.run(*command, "check", "picks.R", "port.py")
    assert shown.ret == 1
    result = project.record()
    result.assert_outcomes(failed=1)
    failure = " ".join(result.stdout.str().split())
    for line in shown.outlines:
        assert " ".join(line.split()) in failure
    assert len(project.recordings()) == 1, "the traced runs are not recorded"

    replayed = project.replay()
    replayed.assert_outcomes(failed=1)
    replayed.stdout.fnmatch_lines(["*64*", "*tracing needs live R*"])


def test_replay_works_in_another_folder_with_neither_r_nor_rpy2(total, tmp_path, monkeypatch):
    total.write("total.R", TOTAL + "here <- getwd()\nsource(file.path(here, 'more.R'))\n")
    total.write("more.R", "more <- 1\n")
    total.write("conftest.py", "import sys\nsys.modules['rpy2'] = None\n")
    total.test("""
        def test():
            run = RScript("total.R").run(data=Path("x.csv").absolute())
            assert run["total"] == 12 and run["here"].endswith(str(Path.cwd()))
    """)
    total.record("--noconftest").assert_outcomes(passed=1)
    (recording,) = total.recordings()
    assert '"/' not in recording.read_text()
    assert total.path.name not in recording.read_text()

    monkeypatch.chdir(shutil.move(total.path, tmp_path / "elsewhere"))
    command = [sys.executable, "-m", "pytest", "--rparity=replay"]
    result = subprocess.run(command, env={"PATH": ""}, capture_output=True, text=True)
    assert "1 passed" in result.stdout, result.stdout


def test_the_command_in_the_failure_renews_the_recording(total):
    total.test(
        """
        @pytest.mark.parametrize("name", ["it's one"])
        def test(name): assert RScript("total.R").run()["total"] == 12
        """,
        "a folder/test_it.py",
    )
    missing = total.replay("a folder")
    missing.assert_outcomes(failed=1)
    missing.stdout.fnmatch_lines(["There is no recording of this run of total.R*"])
    command = next(line for line in missing.outlines if line.startswith("    pytest "))
    total.run(*shlex.split(command)[1:]).assert_outcomes(passed=1)
    total.replay("a folder").assert_outcomes(passed=1)
    assert [x.parents[1].name for x in total.recordings()] == ["a folder"]


def test_a_test_cannot_swallow_a_missing_recording(total):
    total.test("""
        def test():
            with pytest.raises(rparity.RparityError):
                RScript("total.R").run()
    """)
    total.replay().assert_outcomes(failed=1)


def test_errors_replay(project):
    project.write("fails.R", "x <- 1\nstop('on purpose')\n")
    project.test("""
        def test_in_the_script():
            with pytest.raises(rparity.ScriptError, match="line 2: on purpose") as caught:
                RScript("fails.R").run()
            assert caught.value.line == 2

        def test_in_the_options():
            with pytest.raises(rparity.errors.InputError, match="Cannot set y"):
                RScript("fails.R").run(set={"y": 1})
    """)
    project.record().assert_outcomes(passed=2)
    project.replay().assert_outcomes(passed=2)


def test_check_replays_both_of_two_r_scripts(total):
    total.write("again.R", TOTAL.replace("* 2", "+ sum(x)"))
    total.test("def test(): assert rparity.check('total.R', 'again.R', data='x.csv')")
    total.record().assert_outcomes(passed=1)
    assert len(total.recordings()) == 2
    total.replay().assert_outcomes(passed=1)
    total.recordings()[0].unlink()
    total.replay().assert_outcomes(failed=1)


def test_the_marker_replays_in_a_live_run_and_is_recorded_like_the_rest(total):
    total.test("""
        @pytest.mark.rparity_replay
        def test_marked(): assert RScript("total.R").run()["total"] == 12
        def test_live(): assert RScript("total.R").run()["total"] == 12
    """)
    total.run().stdout.fnmatch_lines(["FAILED *test_marked*", "*1 failed, 1 passed*"])
    total.record("-k", "marked").assert_outcomes(passed=1)
    total.without_r().stdout.fnmatch_lines(["FAILED *test_live*", "*1 failed, 1 passed*"])


def test_a_search_that_no_recording_follows_runs_live_and_fails_in_replay(total):
    total.write("total.py", "total = 2 * sum(map(float, open('x.csv').readlines()[1:]))\n")
    total.test("""
        from hypothesis import given, settings, strategies as st

        def test_inner():
            @settings(max_examples=2, deadline=None)
            @given(st.integers())
            def inner(n): assert RScript("total.R").run()["total"] == 12
            inner()

        def test_fuzz(): rparity.fuzz("total.R", "total.py", data="x.csv", examples=1, seed=1)
    """)
    total.record().assert_outcomes(passed=2)
    assert not total.recordings()
    result = total.replay()
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*cannot be replayed: *@given*", "*be replayed: rparity.fuzz*"])


def test_shared_runs_are_recorded_beside_the_file_that_makes_them_under_xdist(project):
    project.write("n.R", "n <- 0\nm <- n + 1\n")
    project.test(
        """
        def m(n): return RScript("n.R").run(set={"n": n})["m"]
        assert m(1) == 2

        @pytest.fixture(scope="session")
        def shared(): return m(2)
        """,
        "conftest.py",
    )
    for n, folder in ((10, "a"), (20, "b")):
        body = f"""
            from conftest import m
            ON_IMPORT = m({n})

            @pytest.fixture(scope="module")
            def own(): return m({n} + 1)

            def test_1(shared, own): assert (shared, ON_IMPORT, own) == (3, {n} + 1, {n} + 2)
            def test_2(own): assert m({n} + 2) == own + 1
        """
        project.test(body, f"{folder}/test_{folder}.py")
    unused = project.write("a/test_gone.py", "from conftest import m\ndef test(): m(99)")
    project.record("a").assert_outcomes(passed=3)
    unused.unlink()

    result = project.pytester.runpytest_subprocess("--rparity=record", "--rparity-prune", "-n2")
    result.assert_outcomes(passed=4)
    result.stdout.fnmatch_lines(["rparity: pruned 1 unused recording"])
    homes = [str(x.parents[1].relative_to(project.path)) for x in project.recordings()]
    assert homes == ["a"] * 3 + ["b"] * 3 + ["."] * 2
    project.replay("b").assert_outcomes(passed=2)
    project.replay("-n2").assert_outcomes(passed=4)
