import os
import signal
import subprocess
import sys
import time
from html.parser import HTMLParser
from pathlib import Path

import pytest

SNAPSHOTS = Path(__file__).parent / "snapshots"
COURSE = ("--data", "ads.csv")


def assert_snapshot(name, text):
    """After a deliberate change of wording, run with RENEW_SNAPSHOTS=1 and read the diff."""
    if os.environ.get("RENEW_SNAPSHOTS"):
        (SNAPSHOTS / f"{name}.txt").write_text(text)
    assert text == (SNAPSHOTS / f"{name}.txt").read_text()
    assert len(text.splitlines()) <= 40


@pytest.mark.parametrize(("port", "status"), [("right_port", 0), ("wrong_port", 1)])
def test_the_examples(rparity, port, status):
    assert_snapshot(port, rparity("check", "ucb.R", f"{port}.py", *COURSE, status=status))


def test_what_was_adapted_and_left_out(rparity, write):
    write(
        "dice.R",
        "setwd('C:/dice')\nrolls = sample(6, 20, TRUE)\nlow = min(rolls) / 7\nbig = rolls^2",
    )
    write(
        "dice.py",
        "import random\n%matplotlib inline\n"
        "squares = [random.randint(1, 6) ** 2 for _ in range(20)]",
    )
    assert_snapshot("no_partner", rparity("check", "dice.R", "dice.py", status=2))
    assert_snapshot("adapted", rparity("check", "dice.R", "dice.py", "--var", "big=squares"))


def test_a_near_miss(rparity, write):
    write("sum.R", "x = c(0.1, 0.2, 0.3)\ntotal = sum(x)")
    write("sum.py", "x = [0.1, 0.2, 0.3]\ntotal = x[0] + x[1] + x[2]")
    assert_snapshot("near_miss", rparity("check", "sum.R", "sum.py", "--exact", status=1))
    assert_snapshot("close", rparity("check", "sum.R", "sum.py"))


def test_a_million_differences_fill_one_screen(rparity, write):
    write("many.R", "".join(f"x{i} = sqrt(1:{10**6 if i == 0 else 5})\n" for i in range(30)))
    write("many.py", "import numpy\n" + "".join(f"x{i} = numpy.ones(10**6)\n" for i in range(30)))
    assert len(rparity("check", "many.R", "many.py", status=1).splitlines()) <= 40


def test_json(rparity):
    found = rparity("check", "ucb.R", "wrong_port.py", *COURSE, "--json", status=1)
    first = found["variables"][0]
    assert (found["verdict"], first["r"], first["verdict"]) == (
        "differs",
        "ads_selected",
        "differs",
    )
    assert first["first_difference"].items() >= {"position": 212, "r": 5, "python": 7}.items()
    expected = {"iteration": 2, "variable": "delta_i", "r_line": 18, "python_line": 23}
    assert found["explanation"].items() >= expected.items()


def test_flags_reach_both_scripts(rparity):
    flags = (
        "--set",
        "N=1e2",
        "--var",
        "total_reward",
        "--data",
        "Ads_CTR_Optimisation.csv=ads.csv",
    )
    found = rparity("check", "ucb.R", "wrong_port.py", *flags, "--json")
    assert [variable["r"] for variable in found["variables"]] == ["total_reward"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["ucb.R"], "Missing argument"),
        (["ucb.R", "absent.py"], "no script absent.py"),
        (["right_port.py", "ucb.R"], "R script comes first"),
        (["ucb.R", "ads.csv"], "must end in"),
        (["ucb.R", "right_port.py"], "--data"),
        (["ucb.R", "right_port.py", "--data", "absent.csv"], "no data file"),
        (["ucb.R", "right_port.py", "--set", "N"], "--set N=1000"),
        (["ucb.R", "right_port.py", "--tolerance", "x=tiny"], "--tolerance coefficients=1e-9"),
        (["ucb.R", "right_port.py", "--port-lines", "7"], "--port-lines 20:45"),
        (["ucb.R", "right_port.py", *COURSE, "--report", "ucb.R"], "one of your inputs"),
        (["ucb.R", "right_port.py", *COURSE, "--report", "absent/a.html"], "no such folder"),
    ],
)
def test_errors_are_json_too(rparity, words, message):
    found = rparity("check", *words, "--json", status=2)
    assert found["verdict"] == "error"
    assert message in found["error"]


def test_without_r_there_is_no_verdict(rparity):
    environment = {name: value for name, value in os.environ.items() if name != "R_HOME"}
    text = rparity(
        "check", "ucb.R", "right_port.py", *COURSE, status=2, env=environment | {"PATH": ""}
    )
    assert "R was not found" in text


def test_a_failing_statement_can_be_skipped(rparity, tmp_path):
    port = tmp_path / "right_port.py"
    port.write_text(port.read_text() + "print(undefined)\n")
    assert "--port-skip 39" in rparity("check", "ucb.R", port.name, *COURSE, status=2)
    assert "line 39" in rparity("check", "ucb.R", port.name, *COURSE, "--port-skip", "39")


def test_ctrl_c_stops_both_scripts(write, tmp_path_factory):
    r = write("a.R", "writeLines(format(Sys.getpid()), 'r.pid')\nrepeat {}")
    code = """
        import os
        with open('py.pid', 'w') as file:
            print(os.getpid(), file=file)
        while True:
            pass"""
    command = [sys.executable, "-m", "rparity.cli", "check", r, write("a.py", code)]
    scratch = tmp_path_factory.mktemp("scratch")
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        while len(ids := {x.read_text() for x in scratch.rglob("*.pid")} - {""}) < 2:
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert "Traceback" not in process.stderr.read()
    for number in ids:
        state = subprocess.run(["cat", f"/proc/{int(number)}/cmdline"], capture_output=True)
        assert not state.stdout


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_report_marks_both_lines_and_needs_nothing_else(rparity, tmp_path):
    rparity("check", "ucb.R", "wrong_port.py", *COURSE, "--report", "a.html", status=1)
    page = Page(tmp_path / "a.html")
    assert page.tags.count(("div", {"class": "cause"})) == 2
    assert [tag for tag, _ in page.tags].count("svg") == 2
    assert not any({"src", "href"} & attributes.keys() for _, attributes in page.tags)
    assert "delta_i first differs in iteration 2" in page.text


def test_the_report_escapes_names_values_and_source(rparity, write, tmp_path):
    write("<i>.R", "`<u>` = toupper(c('<em>', 'b')) # </pre><script>")
    write("port.py", "x = ['<marquee>', 'B'] # <img src=x>")
    rparity("check", "<i>.R", "port.py", "--var", "<u>=x", "--report", "a.html", status=1)
    page = Page(tmp_path / "a.html")
    assert not {tag for tag, _ in page.tags} & {"i", "u", "em", "script", "marquee", "img"}
    assert all(text in page.text for text in ("<i>.R", "<u>", "<EM>", "<script>", "<marquee>"))


def test_an_error_replaces_an_earlier_report(rparity, write, tmp_path):
    write("a.html", "same")
    rparity("check", "ucb.R", "right_port.py", "--report", "a.html", status=2)
    assert "no verdict" in Page(tmp_path / "a.html").text
