import json

import pytest
from click.testing import CliRunner

from rparity.cli import main


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Write files into the test's own folder, which is also the working one."""
    monkeypatch.chdir(tmp_path)

    def write(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())

    return write


@pytest.fixture
def check():
    """The command, in this process so that the workers stay warm."""

    def run(*words, status):
        done = CliRunner().invoke(main, ["check", *words])
        assert done.exit_code == status, done.output
        return json.loads(done.stdout) if "--json" in words else done.output

    return run
