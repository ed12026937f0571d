"""Recordings that users have committed. Never renew the files in stored/version_*."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from rparity import RScript
from rparity.recordings.store import Recording
from rparity.recordings.values import to_json
from rparity.runners.options import Options

STORED = Path(__file__).with_name("stored")
WHOLE = ["printed", "in_main"]
# Version 1 kept no files, no text, and only the last of the values that a line showed.
LACKING = ["looped", "changed", "chosen", "written"]


@pytest.fixture
def lessons(project):
    def lay_out(version, body):
        shutil.copytree(STORED / version, project.path / "rparity_recordings")
        for path in [*STORED.glob("*.R"), *STORED.glob("*.py")]:
            shutil.copy(path, project.path)
        project.test(body)

    return lay_out


PASSES = f"""
    @pytest.mark.parametrize("name", {WHOLE + LACKING})
    def test_pair(name):
        rparity.assert_same(rparity.check(f"{{name}}.R", f"{{name}}.py"))
"""


def test_version_1_passes_unless_it_lacks_what_the_script_shows_or_writes(project, lessons):
    lessons("version_1", PASSES)
    result = project.replay()
    result.assert_outcomes(passed=len(WHOLE), failed=len(LACKING))
    for name in LACKING:
        command = f"pytest --rparity=record 'test_it.py::test_pair[[]{name}]'"
        result.stdout.fnmatch_lines([f"E *INCOMPLETE: {name}.py *", f"E *{command}"])
    project.record("test_it.py::test_pair[looped]").assert_outcomes(passed=1)
    project.replay().assert_outcomes(passed=len(WHOLE) + 1, failed=len(LACKING) - 1)


def test_version_2_holds_it_all(project, lessons):
    lessons("version_2", PASSES)
    project.replay().assert_outcomes(passed=len(WHOLE + LACKING))


@pytest.mark.parametrize("version", ["version_1", "version_2"])
def test_a_wrong_port_differs(project, lessons, version):
    lessons(
        version,
        """
        @pytest.mark.parametrize(
            ("name", "right", "wrong"),
            [("printed", "d(ddof=1)", "d()"), ("printed", "/ 7", "/ 6"), ("in_main", "3)", "4)")],
        )
        def test_pair(name, right, wrong):
            Path("wrong.py").write_text(Path(f"{name}.py").read_text().replace(right, wrong))
            assert rparity.check(f"{name}.R", "wrong.py").verdict == "differs"
        """,
    )
    project.replay().assert_outcomes(passed=3)


@pytest.mark.parametrize("name", [*WHOLE, *LACKING, "interleaved"])
def test_observations_are_stored_whole_and_always_alike(name, tmp_path):
    def facts(run):
        return [(replace(x, value=None), repr(to_json(x.value, str))) for x in run.observations]

    recording = Recording(RScript(STORED / f"{name}.R"), Options(), tmp_path, STORED)
    live, path = recording.record()
    first = path.read_bytes()
    assert facts(recording.replay()) == facts(live)
    assert recording.record()[1].read_bytes() == first


@pytest.mark.parametrize(
    ("name", "lacking"),
    [
        ("options.Rmd", []),
        ("inline.Rmd", ["printed@7"]),
        ("braces.qmd", ["printed@8"]),
        ("left.Rmd", ["printed@4", "printed@8"]),
        ("required.R", ["printed@2"]),
    ],
)
def test_version_1_of_a_script_that_is_now_read_otherwise(project, name, lacking):
    shutil.copytree(STORED / "documents", project.path, dirs_exist_ok=True)
    project.test(f"""
        from rparity.report.text import as_text
        def test_pair():
            assert RScript("{name}").run(seed=1)["ratio"] == pytest.approx(0.6107682521)
            result = rparity.check("{name}", "port.py")
            assert result.verdict in ({["incomplete"] if lacking else ["same", "close"]})
            assert {{x.name for x in result.ledger.open}} >= set({lacking})
            assert ("--rparity=record" in as_text(result)) == {bool(lacking)}
    """)
    project.replay().assert_outcomes(passed=1)
