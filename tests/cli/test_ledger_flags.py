"""The flags that waive, pair and loosen, and the commands that the output offers."""

import ast
import re
import shlex
from pathlib import Path

import pytest

import rparity as package

PAIR = ("check", "lesson.R", "port.py")


@pytest.fixture
def pair(write):
    def save(lesson, port):
        write("lesson.R", f"x <- c(2.5, 3.5, 9)\n{lesson}\n")
        write("port.py", f"x = [2.5, 3.5, 9]\n{port}\n")

    return save


def test_an_open_result_comes_with_a_command_that_works(rparity, pair):
    pair("total <- sum(x)\n`my spread` <- sd(x) / 3", "total = sum(x)")
    text = rparity(*PAIR, "--seed", "3", status=2)
    assert text.startswith("INCOMPLETE")
    [command] = re.findall(r"(?m)^ +rparity (.*--ignore.*)", text)
    assert shlex.split(command) == [*PAIR, "--seed", "3", "--ignore", "my spread"]
    found = rparity(*shlex.split(command), "--json")
    assert (found["verdict"], found["open"], found["waived"]) == ("same", [], ["my spread"])


def test_ignore_takes_only_the_name_of_a_result(rparity, pair):
    pair("total <- sum(x)", "total = sum(x)")
    found = rparity(*PAIR, "--ignore", "totl", "--json", status=2)
    assert found["verdict"] == "error"
    assert "totl" in found["error"]


def test_pair_names_one_partner_and_leaves_the_rest_checked(rparity, pair):
    pair("a <- sum(x) / 7\nb <- x^2", "one = sum(x) / 7\ntwo = sum(x) / 8")
    found = rparity(*PAIR, "--pair", "a=one", "--json", status=2)
    assert (found["verdict"], found["open"]) == ("incomplete", ["b"])
    assert rparity(*PAIR, "--pair", "a=two", "--json", status=1)["verdict"] == "differs"


def test_atol(rparity, pair):
    pair("total <- sum(x) / 7", "total = sum(x) / 7 + 1e-4")
    assert rparity(*PAIR, "--atol", "total=1e-3", "--json")["verdict"] == "close"
    assert rparity(*PAIR, "--atol", "1e-5", "--json", status=1)["verdict"] == "differs"


def test_own_random(rparity, pair):
    pair(
        "set.seed(1)\nu <- runif(3)", "import numpy as np\nnp.random.seed(1)\nu = np.random.rand(3)"
    )
    assert "given R's random numbers" in rparity(*PAIR).splitlines()[0]
    assert rparity(*PAIR, "--own-random", "--json", status=1)["verdict"] == "differs"


def test_allow_write(rparity, pair, tmp_path_factory):
    out = tmp_path_factory.mktemp("out") / "total.txt"
    pair("total <- sum(x)", f"total = sum(x)\nopen({str(out)!r}, 'w').write(str(total))")
    rparity(*PAIR)
    assert not out.exists()
    rparity(*PAIR, "--allow-write", out.parent)
    assert out.read_text() == "15.0"


def test_only_the_command_line_spells_its_flags():
    root = Path(package.__file__).parent

    def flags(path):
        text = path.read_text()
        if path.suffix == ".py":
            nodes = ast.walk(ast.parse(text))
            text = "\n".join(str(x.value) for x in nodes if isinstance(x, ast.Constant))
        return set(re.findall(r"--[a-z][a-z-]+", text))

    ours = set().union(*map(flags, root.glob("cli/*.py")))
    assert ours >= {"--ignore", "--no-header"}
    others = [x for x in root.rglob("*") if x.suffix in (".py", ".R") and x.parent.name != "cli"]
    spelt = {(x.relative_to(root).as_posix(), flag) for x in others for flag in flags(x) & ours}
    assert spelt <= {("pytest_plugin/pruning.py", "--ignore")}  # That one is pytest's own.
