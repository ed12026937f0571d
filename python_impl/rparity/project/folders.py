"""The pairs in two folders: scripts with the same path and stem, whatever case and separators."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath

from rparity.errors import InputError
from rparity.project.pairs import Keywords, ScriptPair
from rparity.runners.python.script import PyScript
from rparity.runners.r.script import RScript

_FOREIGN = {"__pycache__", "site-packages", "node_modules"}
# What a folder of installed packages holds: a virtual environment, conda, renv and packrat.
_SIGNS = ("pyvenv.cfg", "conda-meta", "activate.R", "packrat.lock")
Words = tuple[tuple[str, ...], ...]


def pairs_in(ref: str, port: str, options: Keywords) -> list[ScriptPair]:
    """Each R script with each of its ports, or with None."""
    for path in (ref, port):
        if not os.path.isdir(path):
            problem = f"{path} is a file" if os.path.exists(path) else f"There is no folder {path}"
            raise InputError(f"{problem}. Give two folders, or two scripts.")
    scripts = _scripts(ref, RScript.suffixes)
    if not scripts:
        raise InputError(f"There is no R script in {ref}. The R folder comes first.")
    alike = defaultdict(list)
    for script, words in scripts.items():
        alike[_joined(words)].append(script)
    ports = defaultdict(list)
    for path, words in _scripts(port, PyScript.suffixes).items():
        # 1_1.py is the port of 1.1.R rather than of 11.R.
        candidates = alike[_joined(words)]
        for script in [x for x in candidates if scripts[x] == words] or candidates:
            ports[script].append(path)
    return [
        ScriptPair(script, path, folder=ref).sharing(options)
        for script in scripts
        for path in ports.get(script) or [None]  # type: ignore[list-item]
    ]


def _scripts(folder: str, suffixes: tuple[str, ...]) -> dict[str, Words]:
    paths = [
        os.path.normpath(os.path.join(place, name))
        for place, names in walk(folder)
        for name in names
        if not name.startswith(".") and name.lower().endswith(suffixes)
    ]
    return {x: _words(os.path.relpath(x, folder)) for x in sorted(paths, key=_naturally)}


def walk(folder: str, above: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    """Each folder of the user's own, with its files. Links are followed, but not in a circle."""
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
    yield folder, [x.name for x in entries if not os.path.isdir(x)]
    above = (*above, os.path.realpath(folder))
    for entry in entries:
        if os.path.isdir(entry) and _is_own(entry) and os.path.realpath(entry) not in above:
            yield from walk(entry.path, above)


def _is_own(folder: os.DirEntry[str]) -> bool:
    hidden = folder.name.startswith(".") or folder.name in _FOREIGN
    signs = _SIGNS if folder.name in ("renv", "packrat") else _SIGNS[:2]
    return not hidden and not any(os.path.exists(os.path.join(folder, x)) for x in signs)


def _words(path: str) -> Words:
    parts = PurePath(os.path.splitext(path)[0].casefold()).parts
    return tuple(tuple(filter(None, re.split(r"[\s_.-]", part))) for part in parts)


def _joined(words: Words) -> tuple[str, ...]:
    return tuple(map("".join, words))


def _naturally(path: str) -> tuple[str, str]:
    """Lesson 2 comes before lesson 10."""
    return re.sub(r"\d+", lambda found: found[0].zfill(20), path.casefold()), path
