"""The pytest plugin. It loads in every pytest run, so it imports the rest only on use."""

from pathlib import Path

import pytest

from rparity.errors import RUnavailableError
from rparity.pytest_plugin.pairs import PairsFile, add_to_test_paths, lists_pairs
from rparity.pytest_plugin.pruning import Pruner
from rparity.pytest_plugin.routing import MARKER, Router

_ROUTER = pytest.StashKey[Router]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rparity", "parity with R")
    group.addoption(
        "--rparity",
        choices=("live", "record", "replay"),
        default="live",
        help="live (the default) runs R. record also stores its results beside the tests. "
        "replay uses those, and needs neither R nor rpy2.",
    )
    group.addoption(
        "--rparity-prune",
        action="store_true",
        help="With --rparity=record: after a complete passing run, delete unused recordings.",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A conftest.py may run a script as it is imported, which is before pytest_configure.
    early_config.stash[_ROUTER] = Router(early_config, early_config.known_args_namespace.rparity)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{MARKER}: take R's results from recordings, even if live.")
    add_to_test_paths(config)
    router = config.stash.get(_ROUTER, None) or Router(config, config.option.rparity)
    config.pluginmanager.register(router, "rparity-router")
    if config.option.rparity_prune:
        config.pluginmanager.register(Pruner(config, router.recorded), "rparity-pruner")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> PairsFile | None:
    return PairsFile.from_parent(parent, path=file_path) if lists_pairs(file_path) else None


def pytest_report_header(config: pytest.Config) -> str:
    mode = config.option.rparity
    if mode == "replay":
        return "rparity: replay, from recordings and without R"
    from rparity.runners.r.install import find_r

    try:
        r = find_r()
    except RUnavailableError:
        return f"rparity: {mode}, but no R was found (see `rparity doctor`)"
    return f"rparity: {mode}, R {r.version} in {r.home}"
