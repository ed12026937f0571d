"""What holds for every command: exit status 1 means "differs", and nothing else."""

import json
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rparity.cli import bandit, main

RPARITY = [sys.executable, "-m", "rparity.cli"]


@pytest.fixture
def play(write):
    return ["bandit", "ucb", str(write("clicks.csv", "a,b\n1,0\n0,0\n"))]


def run(words, **streams):
    # Buffered, as it is for users: output that cannot be written then fails a second time at exit.
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    streams = {"stderr": subprocess.PIPE} | streams
    return subprocess.run([*RPARITY, *words], text=True, env=environment, **streams)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("command", [*main.commands, "nonsense"])
def test_a_usage_error_is_one_json_object(command):
    result = CliRunner().invoke(main, [command, "--nonsense", "--json"])
    found = json.loads(result.stdout)
    assert (result.exit_code, found["verdict"]) == (2, "error")
    assert "nonsense" in found["error"]


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (MemoryError(), "Out of memory"),
        (PermissionError(13, "Permission denied", "ads.csv"), "Permission denied: 'ads.csv'"),
        (ZeroDivisionError(), "A fault in rparity itself"),
        (SystemExit(1), ""),
    ],
)
def test_any_failure_ends_with_2(play, monkeypatch, error, message):
    def fail(*args, **options):
        raise error

    monkeypatch.setattr(bandit, "play", fail)
    result = CliRunner().invoke(main, play)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_closed_pipe_is_quiet(play, closed_pipe):
    for words in (["--help"], play, [*play, "--json"]):
        done = run(words, stdout=closed_pipe)
        assert (done.returncode, done.stderr) == (2, "")


def test_an_error_that_cannot_be_shown_still_ends_with_2(closed_pipe):
    for flags in ([], ["--json"]):
        words = ["bandit", "ucb", "missing.csv", *flags]
        assert run(words, stdout=closed_pipe, stderr=closed_pipe).returncode == 2


def test_a_full_disk_is_named(play):
    with open("/dev/full", "w") as full:
        done = run([*play, "--json"], stdout=full)
    assert (done.returncode, done.stderr) == (2, "ERROR: [Errno 28] No space left on device\n")


@pytest.mark.parametrize("closing", [">&-", "2>&-"])
def test_a_caller_may_want_only_the_status(play, closing):
    command = ["sh", "-c", f'"$@" {closing}', "sh", *RPARITY, *play]
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_ctrl_c_is_quiet(tmp_path):
    os.mkfifo(table := tmp_path / "slow.csv")
    process = subprocess.Popen(
        [*RPARITY, "bandit", "ucb", table],
        stderr=subprocess.PIPE,
        # A suite that runs in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with open(table, "w"):  # returns once the command is reading
        process.send_signal(signal.SIGINT)
    assert process.communicate()[1].strip() == b""
    assert process.returncode == 130
