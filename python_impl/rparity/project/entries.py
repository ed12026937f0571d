"""The pairs that pyproject.toml lists. Its paths start from its own folder."""

import difflib
import os
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from rparity.checking.scripts import CheckOptions
from rparity.errors import InputError
from rparity.project.folders import pairs_in
from rparity.project.pairs import ScriptPair, in_one_form
from rparity.runners.options import Options

FILE, TABLE = "pyproject.toml", "[[tool.rparity.pairs]]"
SCRIPTS = ("reference", "port")
_KEYS = [*SCRIPTS, *CheckOptions.__annotations__, "explain"]
Entry = dict[str, Any]


def nearest_file() -> Path | None:
    here = Path.cwd()
    return next((x / FILE for x in (here, *here.parents) if (x / FILE).is_file()), None)


def read_text(file: Path) -> str:
    try:
        return file.read_bytes().decode()
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read {file}: {error}.") from None


def entries_in(text: str, file: Path) -> list[Entry]:
    try:
        tools = tomllib.loads(text).get("tool", {})
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not valid TOML: {error}.") from None
    ours = tools.get("rparity", {}) if isinstance(tools, dict) else None
    if isinstance(ours, dict) and (unknown := sorted(ours.keys() - {"pairs"})):
        raise InputError(f"{file}: tool.rparity has no key {unknown[0]}. Write it under {TABLE}.")
    entries = ours.get("pairs", []) if isinstance(ours, dict) else None
    if not (isinstance(entries, list) and all(isinstance(x, dict) for x in entries)):
        raise InputError(f"{file}: head each pair with {TABLE}, in double brackets.")
    return entries


def listed_pairs(file: Path) -> list[ScriptPair]:
    """Call this in the file's folder. A script's own entry replaces what a folder says of it."""
    pairs = []
    for number, entry in enumerate(entries_in(read_text(file), file), 1):
        try:
            pairs += _pairs_of(entry)
        except InputError as error:
            # In this file an option is no flag, so it must not be respelt as one.
            raise InputError(f"{file}, pair {number}: {str(error).replace('`', '')}") from None
    named = {(os.path.realpath(x.reference), _real(x.port)) for x in pairs if not x.folder}
    named |= {(reference, None) for reference, _ in named}
    return [
        x
        for x in pairs
        if not x.folder or (os.path.realpath(x.reference), _real(x.port)) not in named
    ]


def _real(path: str | None) -> str | None:
    return path and os.path.realpath(path)


def _pairs_of(entry: Entry) -> list[ScriptPair]:
    for key, value in entry.items():
        if key not in _KEYS:
            near = difflib.get_close_matches(key, _KEYS, 1) or _KEYS
            raise InputError(f"there is no key {key}. Use: {', '.join(near)}.")
        fits, example = _FORMS.get(key, (None, ""))
        if fits and not fits(value):
            raise InputError(f"{key} cannot be {value!r}. Write it as in {key} = {example}.")
    if lacking := [key for key in SCRIPTS if key not in entry]:
        raise InputError(f"it has no {lacking[0]}. Add {lacking[0]} = {_FORMS[lacking[0]][1]}.")
    options = in_one_form({x: _keyword(x, y) for x, y in entry.items() if x not in SCRIPTS})
    Options(**{x: options[x] for x in ("seed", "sample_kind", "timeout", "set") if x in options})
    reference, port = (entry[key] for key in SCRIPTS)
    if os.path.isdir(reference) or os.path.isdir(port):
        return pairs_in(reference, port, options)
    return [ScriptPair(reference, port, options)]


def _keyword(key: str, value: Any) -> Any:
    """TOML has no None, and its keys are text."""
    if key.endswith("_lines"):
        return tuple(line or None for line in value)
    return {int(old): new for old, new in value.items()} if key == "resize" else value


def _is_path(value: Any) -> bool:
    return isinstance(value, str) and bool(value) and "\0" not in value


def _are_paths(value: Any) -> bool:
    return all(map(_is_path, value)) if isinstance(value, list) else _is_path(value)


def _are_counts(value: Any) -> bool:
    return isinstance(value, list) and all(type(x) is int and x >= 0 for x in value)


def _are_sizes(value: Any) -> bool:
    is_table = isinstance(value, dict) and all(map(str.isdecimal, value))
    return is_table and _are_counts([*value.values()])


_FORMS: Mapping[str, tuple[Callable[[Any], bool], str]] = {
    "reference": (_is_path, '"r/lesson.R"'),
    "port": (_is_path, '"py/lesson.py"'),
    "data": (lambda x: _are_paths([*x.values()] if isinstance(x, dict) else x), '"table.csv"'),
    "allow_write": (_are_paths, '["output"]'),
    "resize": (_are_sizes, "{ 10000 = 50 }"),
    **dict.fromkeys(("own_random", "explain"), (lambda x: isinstance(x, bool), "true")),
    **dict.fromkeys(("ref_skip", "port_skip"), (_are_counts, "[12]")),
    **dict.fromkeys(
        ("ref_lines", "port_lines"), (lambda x: _are_counts(x) and len(x) == 2, "[20, 45]")
    ),
}
