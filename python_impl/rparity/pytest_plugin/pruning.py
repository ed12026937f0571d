"""`--rparity-prune`: a recording is unused only if every test that might use it ran and passed."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from rparity.pytest_plugin.scopes import FOLDER

_PARTIAL = {
    "keyword": "-k",
    "markexpr": "-m",
    "lf": "--last-failed",
    "stepwise": "--stepwise",
    "stepwise_skip": "--stepwise-skip",
    "deselect": "--deselect",
    "ignore": "--ignore",
    "ignore_glob": "--ignore-glob",
    "setuponly": "--setup-only",
    "setupplan": "--setup-plan",
    "collectonly": "--collect-only",
}


class Pruner:
    def __init__(self, config: pytest.Config, recorded: set[Path]) -> None:
        if config.option.rparity != "record":
            raise pytest.UsageError("--rparity-prune needs --rparity=record. Add that.")
        partial = [flag for name, flag in _PARTIAL.items() if getattr(config.option, name, None)]
        self.roots = [(config.invocation_params.dir / arg).resolve() for arg in config.args]
        if config.args_source is pytest.Config.ArgsSource.ARGS:
            partial += [x for x, at in zip(config.args, self.roots, strict=True) if not at.is_dir()]
        if partial:
            raise pytest.UsageError(
                f"--rparity-prune must see whole folders of tests run. Leave out {partial[0]}."
            )
        self.config = config
        self.recorded = recorded
        # The folders in which tests ran, and those in which some did not run to their end.
        self.ran: set[Path] = set()
        self.incomplete: set[Path] = set()
        self.collected: list[pytest.Item] = []
        self.finished = 0
        self.lines: list[str] = []

    @pytest.hookimpl(wrapper=True)
    def pytest_ignore_collect(self, collection_path: Path) -> Generator[None, Any, Any]:
        ignored = yield
        if ignored and self._holds_tests(collection_path):
            self.incomplete.add(collection_path.parent)
        return ignored

    def _holds_tests(self, path: Path) -> bool:
        # pytest itself passes over these, and the tests deep inside them are other people's.
        foreign = any(map(path.match, self.config.getini("norecursedirs"))) or any(
            (path / name).exists() for name in ("pyvenv.cfg", "conda-meta")
        )
        inside = path.glob if foreign else path.rglob
        return any(path.match(x) or any(inside(x)) for x in self.config.getini("python_files"))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_pycollect_makeitem(
        self, collector: pytest.Module | pytest.Class, name: str, obj: object
    ) -> Generator[None, Any, Any]:
        made = yield
        if made == [] and (collector.istestfunction(obj, name) or collector.istestclass(obj, name)):
            self.incomplete.add(collector.path.parent)
        return made

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.collected.append(item)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        if not report.passed:
            self.incomplete.add(collector.path.parent)
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        (self.ran if report.passed else self.incomplete).add(item.path.parent)
        return report

    def pytest_runtest_logfinish(self) -> None:
        self.finished += 1

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        # An xdist worker that crashed has no output, and fails the run.
        theirs = getattr(node, "workeroutput", {}).get("rparity", ())
        for ours, paths in zip(self._findings(), theirs, strict=False):
            ours.update(self.config.rootpath / path for path in paths)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        # A conftest may drop a test from the list without telling anyone.
        self.incomplete.update(x.path.parent for x in set(self.collected) - set(session.items))
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["rparity"] = [[*map(str, x)] for x in self._findings()]
        elif exitstatus != pytest.ExitCode.OK or self.finished < session.testscollected:
            self.lines = ["nothing was pruned, because not every test ran and passed"]
        else:
            self._prune()

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for line in self.lines:
            terminalreporter.line(f"rparity: {line}")

    def _findings(self) -> tuple[set[Path], ...]:
        return self.recorded, self.ran, self.incomplete

    def _prune(self) -> None:
        from rparity.recordings.store import prune

        used = {path.resolve() for path in self.recorded}
        incomplete = {folder.resolve() for folder in self.incomplete}
        homes = {x.resolve() for x in self.ran | {path.parents[1] for path in self.recorded}}
        count = 0
        for home in sorted(x for x in homes if any(map(x.is_relative_to, self.roots))):
            # The tests of a folder share the fixtures of those above it.
            if not any(folder.is_relative_to(home) for folder in incomplete):
                count += len(prune((home / FOLDER).resolve(), used))
            elif (home / FOLDER).is_dir():
                self.lines.append(f"{home / FOLDER} was not pruned: some of its tests did not run")
        self.lines.append(f"pruned {count} unused recording{'s' * (count != 1)}")
