"""The pairs in pyproject.toml: checking them, saving them, and running them under pytest."""

import subprocess
import sys
from pathlib import Path

import pytest

from rparity.errors import InputError
from rparity.project.entries import listed_pairs
from rparity.project.saving import save_pair

HEAD = "[[tool.rparity.pairs]]\n"
ENTRY = HEAD + 'reference = "r/a.R"\nport = "py/a.py"\n'
FOLDERS = HEAD + 'reference = "r"\nport = "py"\n'
LESSON = {
    "r/a.R": 'd <- read.csv("any.csv")\nprint(mean(d$x))\ngrid <- sqrt(1:7)\n',
    "py/a.py": 'import numpy\nprint(numpy.loadtxt("any.csv", skiprows=1).mean())\n',
    "data/t.csv": "x\n1.5\n4\n",
}
OPTIONS = 'data = "data/t.csv"\nignore = ["grid"]\n'
FILE = Path("pyproject.toml")


def test_what_is_saved_is_checked_from_anywhere_in_the_project(files, check, monkeypatch):
    files(LESSON | {FILE: "# mine\n"})
    monkeypatch.chdir("py")
    pair = ["../r/a.R", "a.py", "--data", "../data/t.csv", "--save"]
    check(*pair, status=2)
    assert "&& rparity check r/a.R py/a.py --data data/t.csv --ignore grid" in check(status=2)
    check(*pair, "--ignore", "grid", status=0)
    check(*pair, "--ignore", "misspelt", status=2)
    assert Path("..", FILE).read_text() == "# mine\n\n" + ENTRY + OPTIONS
    [found] = check("--json", status=0)["pairs"]
    assert (found["reference"], found["port"], found["waived"]) == ("r/a.R", "py/a.py", ["grid"])


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_saving_again_changes_only_that_entry(files, end):
    def laid_out(options):
        text = f"[tool.a]\nx=1 # keep\n\n{ENTRY}{options}\n# About b\n[b]\ny = 'z'\n\n{FOLDERS}"
        return text.replace("\n", end)

    files({FILE: laid_out("seed = 3\nignore = [ 'grid' ]  # a plot\n")})
    save_pair("./r/a.R", "py/a.py", {"ignore": ("grid",), "set": {"n": 2}})
    assert FILE.read_bytes().decode() == laid_out("ignore = [ 'grid' ]  # a plot\nset = {n = 2}\n")
    save_pair("r/a.R", "py/a.py", {"exact": True, "set": {"n": 3}})
    assert FILE.read_bytes().decode() == laid_out("set = {n = 3}\nexact = true\n")


@pytest.mark.parametrize("text", ["", "[tool.rparity]\npairs = []\n"])
def test_every_kind_of_option_comes_back(files, text):
    options = {
        "variables": {"a": None, "b": "c"},
        "tolerance": {"*": 1e-6},
        "ref_lines": (None, 40),
        "resize": {100: 5},
        "set": {'x"y': "a\nb"},
        "data": {"in.csv": "t.csv"},
        "one_based": ("k",),
    }
    files({FILE: text})
    save_pair("a.R", "a.py", options)
    assert [x.options for x in listed_pairs(FILE)] == [options]


@pytest.mark.parametrize("text", ["[tool\n", "tool = {a = 1}\n", ENTRY + ENTRY, "# fine\n"])
def test_a_file_that_cannot_take_the_entry_stays_whole(files, text):
    files({FILE: text})
    with pytest.raises(InputError, match=r"pyproject\.toml"):
        save_pair("r/a.R", "py/a.py", {"set": {"n": None}})
    assert [x.read_text() for x in Path().iterdir()] == [text]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no pairs"),
        (ENTRY + ENTRY + "ignored = []", "pair 2: there is no key ignored. Use: ignore"),
        (HEAD + 'reference = "a.R"', "it has no port"),
        (ENTRY + 'ref_lines = "1:2"', "as in ref_lines = [20, 45]"),
        (ENTRY + 'tolerance = "small"', "pair 1: tolerance= must be"),
        (ENTRY + "seed = 1.5", "whole number"),
        ("[tool.rparity.pairs]\nport = 1", "double brackets"),
        ("[[tool.rparity.pair]]", "no key pair"),
        ("[tool", "not valid TOML"),
    ],
)
def test_a_bad_entry_is_named(files, check, text, message):
    files({FILE: text})
    assert message in check(status=2)


def test_pytest_collects_records_and_replays_them(files, monkeypatch):
    def outcome(*words):
        command = [sys.executable, "-m", "pytest", "-q", "-rfE", *words]
        return subprocess.run(command, capture_output=True, text=True).stdout

    settings = '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n'
    files(LESSON | {FILE: settings + FOLDERS + ENTRY + OPTIONS, "tests/test_x.py": "def test(): 1"})
    files({"r/b.R": 'source("tools.R")\nprint(root(2))\n', "r/tools.R": "root <- sqrt\n"})
    files({"py/b.py": "print(2 ** 0.5)\n"})
    assert "4 passed" in outcome("--rparity=record", "-n1")
    monkeypatch.setenv("R_HOME", "/no/R/here")
    files({"py/b.py": "print(3 ** 0.5)\n"})
    printed = outcome("--rparity=replay")
    assert "FAILED pyproject.toml::r/b.R" in printed
    assert "DIFFERS: b.py does not match b.R" in printed
    assert "1 failed, 3 passed" in printed
