"""The examples in the README and the docs run, and print what they show."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
STATUSES = {"SAME": 0, "CLOSE": 0, "DIFFERS": 1, "INCOMPLETE": 2, "ERROR": 2}


def blocks(language):
    return [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in PAGES
        for number, block in enumerate(re.findall(f"(?s)```{language}\n(.*?)```", page.read_text()))
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(code, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(code, names)
    for name, function in list(names.items()):
        if name.startswith("test_"):
            function()


@pytest.mark.parametrize("session", blocks("console"))
def test_commands_print_what_is_shown(session):
    command, shown = session.split("\n", 1)
    words = [sys.executable, "-m", "rparity.cli", *shlex.split(command)[2:]]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
    printed = done.stdout or done.stderr
    assert re.fullmatch("(?s)" + ".*".join(map(re.escape, shown.split("...\n"))), printed), printed
    verdict = re.search(f"(?m)^({'|'.join(STATUSES)}):", shown)
    assert done.returncode == (STATUSES[verdict[1]] if verdict else 0)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
