"""Each pair that pyproject.toml lists is a test."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from rparity.errors import RparityError

if TYPE_CHECKING:
    from rparity.project.pairs import ScriptPair

FILE = "pyproject.toml"


def lists_pairs(path: Path) -> bool:
    """A glance at the text, so that other projects import nothing more."""
    with contextlib.suppress(OSError):
        text = path.read_bytes() if path.name == FILE else b""
        return b"tool.rparity" in text or b"rparity.pairs" in text
    return False


def add_to_test_paths(config: pytest.Config) -> None:
    """`testpaths` would otherwise leave the pairs out, and the run would pass without them."""
    file = config.rootpath / FILE
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS and lists_pairs(file):
        places = {(config.rootpath / x).resolve() for x in config.args}
        if places.isdisjoint({file.resolve(), file.parent.resolve()}):
            config.args.append(str(file))


class PairsFile(pytest.File):
    def collect(self) -> Iterator["PairTest"]:
        from rparity.project.entries import listed_pairs

        try:
            with contextlib.chdir(self.path.parent):
                pairs = listed_pairs(self.path)
        except RparityError as error:
            raise self.CollectError(str(error)) from None
        seen = Counter[str]()
        for pair in pairs:
            seen[pair.reference] += 1
            again = f"-{seen[pair.reference]}" * (seen[pair.reference] > 1)
            yield PairTest.from_parent(self, name=pair.reference + again, pair=pair, among=pairs)


class PairTest(pytest.Item):
    def __init__(self, *, pair: "ScriptPair", among: "list[ScriptPair]", **node: Any) -> None:
        super().__init__(**node)
        self.pair = pair
        self.among = among

    def runtest(self) -> None:
        from rparity.project.helpers import with_helpers
        from rparity.project.running import check_pair
        from rparity.report.many import pair_text
        from rparity.report.spelling import KEYWORDS

        with contextlib.chdir(self.path.parent):
            [checked] = with_helpers([check_pair(self.pair)], self.among)
        if not (checked or checked.excuse):
            pytest.fail(pair_text(checked, KEYWORDS), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, RparityError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
