"""`rparity check R_FOLDER PY_FOLDER`."""

import re
import shlex
from pathlib import Path

import pytest

import rparity
from rparity.project.folders import pairs_in

COURSE = Path(__file__).parents[2] / "examples" / "course"
ROOT_2, PORT = "print(sqrt(2))\n", "print(2 ** 0.5)\n"
GRID = ROOT_2 + "grid <- sqrt(1:7)\n"


def verdicts(found):
    return {pair["reference"]: pair["verdict"] for pair in found["pairs"]}


def test_the_course_passes_with_one_command(check):
    found = check(str(COURSE / "r"), str(COURSE / "python"), "--json", status=0)
    assert len(found["pairs"]) == 8
    assert all(pair["variables"] and not pair["waived"] for pair in found["pairs"])


def test_scripts_pair_by_path_and_stem(files):
    names = """r/Part-1/My.Lesson.R py/part_1/mylesson.py r/a.Rmd py/a.py py/a.ipynb r/1.1.R r/11.R
        py/1_1.py py/11.py r/b.R py/b.R py/other/b.py r/.old/c.R r/renv/activate.R r/env/pyvenv.cfg
        r/env/d.R py/.ipynb_checkpoints/a.ipynb"""
    files(dict.fromkeys(names.split(), ""))
    Path("r/circle").symlink_to(".")
    assert [(x.reference, x.port) for x in pairs_in("r", "py", {})] == [
        ("r/1.1.R", "py/1_1.py"),
        ("r/11.R", "py/11.py"),
        ("r/a.Rmd", "py/a.ipynb"),
        ("r/a.Rmd", "py/a.py"),
        ("r/b.R", None),
        ("r/Part-1/My.Lesson.R", "py/part_1/mylesson.py"),
    ]


def test_each_pair_gets_its_own_verdict_and_a_command_to_paste(files, check):
    files({f"r/{x}.R": ROOT_2 for x in ("right", "wrong <b>", "crash", "alone")})
    files({"py/right.py": PORT, "py/wrong <b>.py": "print(3 ** 0.5)", "r/grid.R": GRID})
    files({"py/crash.py": "import os\nos.abort()", "py/grid.py": PORT})
    found = check("r", "py", "--json", "--report", "all.html", status=2)
    assert found["verdict"] == "error"
    assert verdicts(found) == {
        "r/alone.R": "incomplete",
        "r/crash.R": "error",
        "r/grid.R": "incomplete",
        "r/right.R": "same",
        "r/wrong <b>.R": "differs",
    }
    page = Path("all.html").read_text()
    assert re.findall(r'href="#(pair-\d)', page) == re.findall(r'id="(pair-\d)', page) != []
    assert "wrong <b>" not in page

    text = check("r", "py", "--ignore", "crash.R", "--jobs", "1", status=1)
    commands = [shlex.split(x) for x in re.findall(r"(?m)^  rparity check (.*)", text)]
    assert ["r/wrong <b>.R", "py/wrong <b>.py"] in commands
    assert commands[0][-2:] == ["--ignore", "alone.R"]
    check(*next(x for x in commands if x[-2:] == ["--ignore", "grid"]), status=0)


def test_a_name_applies_where_it_is_found_and_must_be_found(files, check):
    files({"a.R": "n <- 2\nprint(sqrt(n))\n", "a.py": "print(3 ** 0.5)", "b.R": GRID, "b.py": PORT})
    flags = ["--ignore", "grid", "--set", "n=3", "--json"]
    found = check(".", ".", *flags, status=0)
    assert [pair["waived"] for pair in found["pairs"]] == [[], ["grid"]]
    found = check(".", ".", *flags, "--ignore", "gird", status=2)
    assert found["verdict"] == "error"
    assert "--ignore names gird" in found["error"]


def test_a_sourced_file_needs_no_port_unless_it_shows_results(files):
    main = (
        'source("tools.R")\nsource("set_up.R")\nsource("shows.R")\n# "unused.R"\nprint(root(n))\n'
    )
    files({"main.R": main, "main.py": PORT, "shows.R": "sqrt(5)\n", "set_up.R": "n <- 1 + 1\n"})
    files(dict.fromkeys(["tools.R", "unused.R"], "root <- function(x) sqrt(x)\n"))
    files({"tools.py": "def root(x):\n    return x ** 0.5\n"})
    found = rparity.check_folders(".", ".")
    assert found.excused("helper") == ["set_up.R", "tools.R"]
    assert [x.pair.reference for x in found.pairs if not x] == ["shows.R", "unused.R"]
    assert found.verdict == "incomplete"


def test_no_run_sees_what_another_did(files):
    r = 'print(sqrt(getOption("n", 2)) + exists("left"))\noptions(n = 9)\nleft <- "behind"\n'
    port = (
        "import numpy, tools\nprint(getattr(numpy, 'n', tools.n) ** 0.5)\nnumpy.n = tools.n = 9\n"
    )
    files({f"{x}.R": r for x in "abc"} | {f"{x}.py": port for x in "abc"} | {"tools.py": "n = 2"})
    found = rparity.check_folders(".", ".", jobs=1)
    shown = [x.comparison.variables[0].result.value.data[0] for x in found.pairs]
    assert (found.verdict, shown) == ("same", [2**0.5] * 3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("py r", "no R script in py"),
        ("r py/a.py", "two folders, or two scripts"),
        ("r", "Missing argument 'PORT'"),
        ("r py --ignore a.R", "nothing was compared"),
        ("r py --ref-skip 3", "--ref-skip is about one script"),
        ("r py --ignore printed@1", "printed@1 names a line of one script"),
    ],
)
def test_bad_requests(files, check, words, message):
    files({"r/a.R": ROOT_2, "py/a.py": PORT})
    assert message in check(*words.split(), status=2)
