"""`--rparity-prune` deletes what no test uses, and only when that is certain."""

import pytest

KEPT = "def test_kept(): RScript('n.R').run(set={'n': 1})\n"
OTHER = "def test_other(): RScript('n.R').run(set={'n': 2})\n"


@pytest.fixture
def two(project):
    project.write("n.R", "n <- 0\n")
    project.test(KEPT, "tests/test_kept.py")
    project.test(OTHER, "tests/test_other.py")
    project.record().assert_outcomes(passed=2)
    return project


def test_it_drops_unused_recordings_and_no_other_file(two):
    folder = "tests/rparity_recordings"
    others = [
        two.write(f"{folder}/README.md", "mine"),
        two.write(f"{folder}/n-0123456789abcdef.json", "{}"),
        two.write(f"{folder}/copy.json", two.recordings()[-1].read_text()),
    ]
    (two.path / "tests/test_other.py").unlink()
    two.record().assert_outcomes(passed=1)
    assert len(two.recordings()) == 5
    two.record("--rparity-prune").stdout.fnmatch_lines(["rparity: pruned 1 unused recording"])
    assert len(two.recordings()) == 4 and all(path.exists() for path in others)
    two.replay().assert_outcomes(passed=1)


@pytest.mark.parametrize(
    "args",
    [
        ["--rparity=replay"],
        ["-k", "kept"],
        ["-m", "not slow"],
        ["--lf"],
        ["--collect-only"],
        ["--setup-only"],
        ["--ignore", "tests/test_other.py"],
        ["--deselect", "tests/test_other.py"],
        ["tests/test_kept.py"],
        ["tests/test_kept.py::test_kept"],
    ],
    ids=" ".join,
)
def test_it_refuses_a_selection(project, args):
    project.test(KEPT, "tests/test_kept.py")
    result = project.record("--rparity-prune", *args)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*--rparity-prune*"])


@pytest.mark.parametrize(
    ("file", "body"),
    [
        ("test_other.py", "def test(): assert False"),
        ("test_other.py", "def test(): pytest.skip()"),
        ("test_other.py", "def test(): pytest.exit('enough', 0)"),
        ("test_other.py", "@pytest.mark.xfail\ndef test(): assert False"),
        ("test_other.py", "pytest.importorskip('not_installed')"),
        ("conftest.py", "collect_ignore = ['test_other.py']"),
        (
            "conftest.py",
            "def pytest_collection_modifyitems(config, items):\n"
            "    config.hook.pytest_deselected(items=[items.pop()])",
        ),
        ("conftest.py", "def pytest_collection_modifyitems(items): items.pop()"),
        (
            "conftest.py",
            "def pytest_pycollect_makeitem(name): return [] if name == 'test_other' else None",
        ),
    ],
    ids=["fail", "skip", "exit", "xfail", "on import", "ignore", "deselect", "drop", "not made"],
)
def test_it_keeps_everything_if_a_test_did_not_run_to_its_end(two, file, body):
    two.test(body, f"tests/{file}")
    two.record("--rparity-prune").stdout.fnmatch_lines(["rparity: *pruned*not *"])
    assert len(two.recordings()) == 2


def test_one_folder_of_tests_leaves_the_recordings_that_it_shares(project):
    project.write("n.R", "n <- 0\n")
    fixtures = [
        f"@pytest.fixture(scope='session')\ndef {x}(): RScript('n.R').run(set={{'n': '{x}'}})\n"
        for x in "ab"
    ]
    project.test("".join(fixtures), "conftest.py")
    for x in "ab":
        project.test(f"def test({x}): pass", f"{x}/deep/test_{x}.py")
    project.record().assert_outcomes(passed=2)
    project.record("--rparity-prune", "a").assert_outcomes(passed=1)
    project.test("".join(fixtures) + "collect_ignore = ['b']", "conftest.py")
    project.record("--rparity-prune").assert_outcomes(passed=1)
    project.test("".join(fixtures), "conftest.py")
    project.replay().assert_outcomes(passed=2)
