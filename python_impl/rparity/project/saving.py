"""Writing a pair into pyproject.toml, and leaving the rest of that file as it is."""

import contextlib
import os
import shutil
import tomllib
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from rparity.errors import InputError
from rparity.project.entries import FILE, SCRIPTS, TABLE, Entry, entries_in, nearest_file, read_text
from rparity.project.pairs import Keywords, moved


def save_pair(ref: str, port: str, options: Keywords) -> Path:
    """Add the entry to the nearest file, or give the entry that is there these options."""
    file = nearest_file() or Path.cwd() / FILE
    text = read_text(file) if file.exists() else ""
    entries = entries_in(text, file)
    given = moved({"reference": ref, "port": port, **options}, file.parent)
    entry = {key: _stored(key, value) for key, value in given.items()}
    places = [at for at, x in enumerate(entries) if _is_same_pair(x, entry, file.parent)]
    if len(places) > 1:
        raise InputError(f"{file} lists this pair {len(places)} times. Edit the right one by hand.")
    place = places[0] if places else len(entries)
    if places:  # No flag stands for `explain`.
        entry |= {x: y for x, y in entries[place].items() if x in (*SCRIPTS, "explain")}
    wanted = tomllib.loads(text)
    ours = wanted.setdefault("tool", {}).setdefault("rparity", {})
    ours["pairs"] = [*entries[:place], entry, *entries[place + 1 :]]
    for edit in (_edited,) if places else (_appended, _edited):
        with contextlib.suppress(TOMLKitError, tomllib.TOMLDecodeError, KeyError, UnicodeError):
            edited = edit(text, place, entry)
            if _canonical(tomllib.loads(edited)) == _canonical(wanted):
                _replace(file, edited.encode())
                return file
    raise InputError(f"Cannot save this pair in {file}. Add it by hand, under {TABLE}.")


def _stored(key: str, value: Any) -> Any:
    """In the shortest form that TOML can hold."""
    if key == "data" and all(name == os.path.basename(path) for name, path in value.items()):
        return [*value.values()] if len(value) > 1 else next(iter(value.values()))
    if key.endswith("_lines"):
        return [line or 0 for line in value]
    if key in ("variables", "pair") and None in value.values():
        return [f"{name}={partner}" if partner else name for name, partner in value.items()]
    if key in ("tolerance", "atol") and [*value] == ["*"]:
        return value["*"]
    if isinstance(value, Mapping):
        return {str(name): x for name, x in value.items()}
    return [*value] if isinstance(value, tuple) else value


def _is_same_pair(one: Entry, other: Entry, home: Path) -> bool:
    return all((home / str(one.get(x))).resolve() == (home / other[x]).resolve() for x in SCRIPTS)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _appended(text: str, place: int, entry: Entry) -> str:
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    more = f"{gap}{TABLE}\n{tomlkit.dumps({x: _inline(y) for x, y in entry.items()})}"
    return text + (more.replace("\n", "\r\n") if "\r\n" in text else more)


def _edited(text: str, place: int, entry: Entry) -> str:
    windows = text.count("\r\n") == text.count("\n") > 0
    document: Any = tomlkit.parse(text.replace("\r\n", "\n") if windows else text)
    listed = document["tool"]["rparity"]["pairs"]
    if place == len(listed):
        listed.append(_inline(entry))
    table = listed[place]
    for key in [x for x in table if x not in entry]:
        del table[key]
    for key, value in entry.items():
        if _canonical(table.unwrap().get(key)) != _canonical(value):
            with _above_comments(table):
                table[key] = _inline(value)
    edited = tomlkit.dumps(document)
    return edited.replace("\n", "\r\n") if windows else edited


@contextlib.contextmanager
def _above_comments(table: Any) -> Iterator[None]:
    """The comments at a table's end are about what follows it, so a new key goes before them."""
    body, ending = table.value.body, []
    while body and body[-1][0] is None and not isinstance(body[-1][1], tomlkit.items.Null):
        ending.append(body.pop())
    yield
    body.extend(reversed(ending))


def _canonical(value: Any) -> Any:
    """So that 1 differs from true, and NaN equals itself."""
    if isinstance(value, dict):
        return {key: _canonical(x) for key, x in value.items()}
    return [*map(_canonical, value)] if isinstance(value, list) else repr(value)


def _replace(file: Path, content: bytes) -> None:
    """In one step, so that a full disk or Ctrl-C leaves the old file whole."""
    real = file.resolve()
    partial = real.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        if real.exists():
            real.open("ab").close()  # A read-only file is to stay as it is.
            shutil.copymode(real, partial)
        partial.replace(real)
    except OSError as error:
        raise InputError(f"Cannot save {file}: {error.strerror}.") from None
    finally:
        partial.unlink(missing_ok=True)
