"""Each fault ends in a clear error or the right result, and leaves no process or folder."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import rparity
from rparity import PyScript, RScript
from rparity.errors import RparityError, ScriptError, ScriptTimeoutError, WorkerError
from rparity.runners.process import stop_workers

# Each writes its process's id to a file, then never ends.
HANGS = {
    "lesson.R": "cat(Sys.getpid(), file = '{}'); repeat try(repeat {{}})",
    "port.py": "import os\nopen('{}', 'w').write(str(os.getpid()))\nwhile True: pass",
}
both_languages = pytest.mark.parametrize("name", HANGS)


def script_of(path):
    return RScript(path) if path.suffix == ".R" else PyScript(path)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def pid_in(path):
    """The script's write lands in its worker's mirror."""
    copies = f"temporary/*/*/mirror{path}"
    return int(wait_for(lambda: "".join(x.read_text() for x in path.parent.glob(copies))))


def processes_in(folder):
    """Workers, and whatever they start, work inside the temporary folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(process / "cwd").startswith(str(folder)):
                found.append(int(process.name))
        except OSError:
            continue
    return found


def assert_nothing_left(folder):
    wait_for(lambda: not processes_in(folder) and not os.listdir(folder))


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The temporary folder of every worker that starts during the test."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    stop_workers()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    stop_workers()


def host(code, *args, **options):
    start = "import sys; from rparity import PyScript, RScript\n"
    start += "script = lambda path: (RScript if path.endswith('.R') else PyScript)(path)\n"
    command = [sys.executable, "-c", start + textwrap.dedent(code), *map(str, args)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )


@pytest.mark.parametrize(
    ("name", "code"), [("lesson.R", "repeat {}"), ("lesson.R", "system('sleep 600')"),
                       ("port.py", "while True: pass")],
)  # fmt: skip
def test_a_hang_is_stopped_at_the_timeout(write, temporary, name, code):
    with pytest.raises(ScriptTimeoutError, match=rf"{name} timed out after 0\.3 s.*`timeout=`"):
        script_of(write(name, code)).run(timeout=0.3)
    assert_nothing_left(temporary)
    assert script_of(write(name, "x = 1")).run()["x"] == 1


@pytest.mark.parametrize(
    ("name", "code", "message"),
    [
        (
            "lesson.R",
            "cat('last words'); tools::pskill(Sys.getpid(), 11)",
            "(?s)crashed.*last words",
        ),
        ("lesson.R", ".Internal(quit('no', 0, FALSE))", "exited with status 0"),
        ("port.py", "import ctypes; ctypes.string_at(0)", "crashed.*Segmentation"),
        ("port.py", "import os; os.abort()", "crashed.*Abort"),
    ],
)
def test_a_crash_is_an_error_and_the_next_run_works(r, py, name, code, message):
    run, again = (r, "x = file.create(tempfile())") if name == "lesson.R" else (py, "x = True")
    with pytest.raises(WorkerError, match=message):
        run(code)
    assert run(again)["x"] is True


@both_languages
def test_a_worker_that_is_killed(write, temporary, tmp_path, name):
    script = script_of(write(name, HANGS[name].format(tmp_path / "pid")))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(script.run, timeout=60)
        os.kill(os.getsid(pid_in(tmp_path / "pid")), signal.SIGKILL)
        with pytest.raises(WorkerError, match="was killed"):
            running.result()
    assert_nothing_left(temporary)

    script = script_of(write(name, "x = 1"))
    script.run()
    [idle] = processes_in(temporary)
    os.kill(idle, signal.SIGKILL)
    os.waitid(os.P_PID, idle, os.WEXITED | os.WNOWAIT)
    assert script.run()["x"] == 1


@both_languages
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
def test_a_host_that_is_interrupted(write, temporary, tmp_path, name, how):
    code = """
        import signal; signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            script(sys.argv[1]).run()
        except KeyboardInterrupt:
            print(script(sys.argv[2]).run()["x"])
    """
    paths = write(name, HANGS[name].format(tmp_path / "pid")), write(f"next-{name}", "x = 'next'")
    with host(code, *paths, start_new_session=True) as process:
        pid_in(tmp_path / "pid")
        os.killpg(process.pid, how)
        assert process.communicate(timeout=60)[0] == ("next\n" if how == signal.SIGINT else "")
    assert_nothing_left(temporary)


def test_what_a_script_starts_ends_with_its_run(r, py, temporary):
    r("system('sleep 600', wait = FALSE); x = tempfile(); cat(1, file = x)")
    py("import subprocess; subprocess.Popen(['sleep', '600'])")
    wait_for(lambda: len(processes_in(temporary)) == 2)
    assert not [*temporary.rglob("mirror")]
    stop_workers()
    assert_nothing_left(temporary)


def test_endless_output_is_stopped(r, py):
    for run, code in [
        (r, "x = strrep('a', 1e6); repeat cat(x)"),
        (r, "system('yes')"),
        (py, "while 1: print('a' * 10**6)"),
    ]:
        with pytest.raises(WorkerError, match="stopped after printing 256 MiB"):
            run(code)
        assert run("x = 1")["x"] == 1


def test_a_script_cannot_disturb_the_protocol(r, py):
    assert r("system('echo a; cat'); closeAllConnections(); x = 1")["x"] == 1
    assert py("import os\nos.write(1, b'\\xff' * 99999)\nos.closerange(0, 99)\nx = 1")["x"] == 1


def test_runaway_memory_and_huge_results_under_a_memory_cap(write, temporary):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    code = """
        for path in sys.argv[1:]:
            try:
                print(script(path).run(timeout=60)["x"])
            except Exception as error:
                print(str(error).splitlines()[0])
    """
    cases = {
        "grows.R": ("x = list(); repeat x = c(x, list(numeric(3e7)))", "ran out of memory"),
        "grows.py": ("x = []\nwhile True: x.append(bytes(10**8))", "ran out of memory"),
        "long.R": ("x = 1:2e9", "limit of 100,000,000 elements"),
        "long.py": ("x = range(10**12)", "limit of 100,000,000 elements"),
        "shared.R": ("x = rep(list(numeric(1e6)), 1e4)", "limit of 100,000,000 elements"),
        "shared.py": ("import numpy\nx = numpy.broadcast_to(1.0, (10**6, 10**6))", "limit of"),
        "wide.R": ("x = vector('list', 2e6)", "1,000,000 list items"),
        "wide.py": ("x = [[]] * 2_000_000", "1,000,000 list items"),
        "deep.R": ("x = 1; for (i in 1:1e4) x = list(x, x)", "limit of 100 levels"),
        "deep.py": ("x = 1\nfor i in range(10**4): x = [x, x]", "limit of 100 levels"),
        "fine.R": ("big = 1:2e9; x = 'still works'", "still works"),
        "fine.py": ("big = range(10**12); x = 'still works'", "still works"),
    }
    paths = [write(name, text) for name, (text, _) in cases.items()]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with host(code, *paths, preexec_fn=cap, env=one_thread) as process:
        lines = process.communicate(timeout=100)[0].splitlines()
    for line, (_, expected) in zip(lines, cases.values(), strict=True):
        assert expected in line
    assert_nothing_left(temporary)


def test_data_past_the_limit_is_refused(r):
    with pytest.raises(RparityError, match="limit of 100,000,000 elements"):
        r("x = read.csv('a.csv')", data=np.broadcast_to(1.0, (10**9, 10)))


def test_odd_paths_and_a_read_only_install(tmp_path, table):
    odd = tmp_path / 'it\'s "odd" $x `y` \\ 広告 é%s'
    installed = odd / "lib" / "rparity"
    shutil.copytree(
        Path(rparity.__file__).parent, installed, ignore=shutil.ignore_patterns("__pyc*")
    )
    (odd / "tmp").mkdir()
    (odd / "a 'b'.R").write_text("source('é 1.R'); x = sum(read.csv('a.csv')); cat(x, file = 'x')")
    (odd / "é 1.R").write_text("y = 1")
    (odd / "a 'b'.py").write_text("import pandas\nx = pandas.read_csv('a.csv').values.sum()")
    data = shutil.copy(table, odd / '表 "1".csv')
    files = sorted(odd.rglob("*"))
    folders = [installed, *(path for path in installed.rglob("*") if path.is_dir())]
    for folder in folders:
        folder.chmod(0o555)
    code = "print([script(path).run(data=sys.argv[1])['x'] for path in sys.argv[2:]])"
    # Root could write there regardless, so the files are counted too.
    changes = {"PYTHONPATH": odd / "lib", "TMPDIR": odd / "tmp", "PYTHONDONTWRITEBYTECODE": "1"}
    paths = (data, odd / "a 'b'.R", odd / "a 'b'.py")
    with host(code, *paths, env=os.environ | changes, cwd=installed.parent) as process:
        output = process.communicate(timeout=100)[0]
    for folder in folders:
        folder.chmod(0o755)
    assert output == "[21, 21]\n"
    assert sorted(odd.rglob("*")) == files


def test_threads_each_get_their_own_result(write, temporary):
    scripts = [
        RScript(write("lesson.R", "N = 0; x = N * 2; stopifnot(N != 7)")),
        PyScript(write("port.py", "N = 0; x = N * 2; assert N != 7")),
    ]

    def run(job):
        try:
            return scripts[job % 2].run(set={"N": job // 2})["x"]
        except ScriptError:
            return None

    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(run, range(60)))
    assert found == [None if job // 2 == 7 else job // 2 * 2 for job in range(60)]
    stop_workers()
    assert_nothing_left(temporary)


def test_a_forked_host_has_its_own_workers(write, temporary):
    code = """
        import os
        lesson = script(sys.argv[1])
        lesson.run()
        if child := os.fork():
            os.waitpid(child, 0)
        print(lesson.run(set={"x": bool(child)})["x"])
    """
    with host(
        code, write("lesson.R", "x = 0"), env=os.environ | {"PYTHONWARNINGS": "ignore"}
    ) as process:
        assert process.communicate(timeout=60)[0] == "False\nTrue\n"
    assert_nothing_left(temporary)


def test_an_rpy2_that_pip_has_overlaid_is_reported(tmp_path, monkeypatch):
    from rparity.runners.r.install import usable_r

    (tmp_path / "rpy2" / "rinterface").mkdir(parents=True)
    (tmp_path / "rpy2" / "rinterface.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.warns(UserWarning, match="broken the rpy2 3.5.*pip uninstall"):
        usable_r()
