"""Options as flags. The rest of rparity knows them only as keywords."""

import ast
import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rparity.report.spelling import Spelling

_OPTION = re.compile(
    r"`(data|seed|sample_kind|own_random|set|variables|pair|ignore|one_based|tolerance|atol|exact"
    r"|columns|header|totals"
    r"|timeout|allow_write|(?:ref|port)_(?:lines|skip)|resize|budget|examples|out|report|jobs)=([^`]*)`"
)


class Flags(Spelling):
    def __init__(self, command: Sequence[str] = ()) -> None:
        self.command = command

    def respelt(self, text: str) -> str:
        return _OPTION.sub(_respelt, text)

    def adding(self, options: Mapping[str, Any]) -> str:
        return shlex.join([*self.command, *words(options)])

    def check(self, scripts: Sequence[str], options: Mapping[str, Any]) -> str:
        return shlex.join(["rparity", "check", *scripts, *words(options)])


def words(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        if isinstance(value, bool):
            yield _flag(name if value else f"no_{name}")
        else:
            yield from (word for text in _texts(name, value) for word in (_flag(name), text))


def _flag(name: str) -> str:
    return "--var" if name == "variables" else f"--{name.replace('_', '-')}"


def _texts(name: str, value: Any) -> list[str]:
    if name.endswith("_lines"):
        return [":".join(str(line or "") for line in value)]
    if not isinstance(value, Mapping):
        return [*map(str, value)] if isinstance(value, list | tuple) else [str(value)]
    if name == "set":
        return [
            f"{x}={y if y == 'VALUE' else json.dumps(y, default=str)}" for x, y in value.items()
        ]
    return [x if y is None else str(y) if x == "*" else f"{x}={y}" for x, y in value.items()]


def _respelt(found: re.Match[str]) -> str:
    try:
        return shlex.join(words({found[1]: ast.literal_eval(found[2])}))
    except (SyntaxError, ValueError):
        return f"{_flag(found[1])} {found[2]}".strip()
