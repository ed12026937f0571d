import sys

import pytest


class Libraries:
    """pytester forgets what a run imported. R's warm worker would go, and numpy cannot reload."""

    def __init__(self):
        self.modules = {}
        self.own = {"conftest"}

    def pytest_unconfigure(self):
        for name, module in list(sys.modules.items()):
            if name not in self.own and not name.startswith("test_"):
                self.modules[name] = module


class Project:
    """A user's project, in which pytest runs."""

    def __init__(self, pytester, libraries):
        self.pytester = pytester
        self.libraries = libraries
        self.path = pytester.path
        self.write("pytest.ini", "[pytest]\naddopts = --strict-markers -ra\n")

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def test(self, body, name="test_it.py"):
        start = "import pytest, rparity\nfrom pathlib import Path\nfrom rparity import RScript\n"
        lines = body.strip("\n").split("\n")
        indent = len(lines[0]) - len(lines[0].lstrip())
        self.write(name, start + "\n".join(line[indent:] for line in lines))

    def recordings(self):
        return sorted(self.path.rglob("rparity_recordings/*"))

    def run(self, *args):
        result = self.pytester.runpytest_inprocess(*args, plugins=[self.libraries])
        sys.modules.update(self.libraries.modules)
        return result

    def record(self, *args):
        return self.run("--rparity=record", *args)

    def without_r(self, *args):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("R_HOME", str(self.path / "no R here"))
            return self.run(*args)

    def replay(self, *args):
        return self.without_r("--rparity=replay", *args)


@pytest.fixture
def libraries():
    """Set up before pytester, which forgets them once more as it is torn down."""
    libraries = Libraries()
    yield libraries
    sys.modules.update(libraries.modules)


@pytest.fixture
def project(libraries, pytester, monkeypatch):
    # Python would take a test file that changes within a second for its cached version.
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    return Project(pytester, libraries)
