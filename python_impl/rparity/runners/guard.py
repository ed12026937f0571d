"""The kernel's guard over the user's files: Linux's Landlock, which binds child programs too."""

import ctypes
import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache

UNGUARDED = (
    "this system has no Landlock, so C code and child programs can change files outside the "
    "scratch folder"
)
_RULE = "A run may write only in its scratch folder."
_REFUSAL = re.compile("Permission denied|readonly database|unable to open database")
_QUOTED = re.compile("['\"\u2018]([^'\"\u2019]+)['\"\u2019]")
_MIRROR = re.compile(r"/[^'\" ]*?/rparity-\w+/\d+/mirror(?=/)")


@cache
def is_available() -> bool:
    if sys.platform != "linux":
        return False
    import landlock

    ctypes.set_errno(0)  # The library takes an earlier call's error for its own.
    try:
        return bool(landlock.landlock_abi_version() > 0)
    except (OSError, ValueError):  # ValueError is from its reading of an odd kernel version.
        return False


def restrict(paths: Iterable[str]) -> None:
    """From now on, this thread and all that it starts write only within `paths`."""
    from landlock import FSAccess, Ruleset

    ctypes.set_errno(0)
    harmless = FSAccess.EXECUTE | FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.IOCTL_DEV
    writing = FSAccess.all() & ~harmless
    rules = Ruleset(writing)
    for path in filter(os.path.exists, paths):
        rules.allow(path, rules=writing if os.path.isdir(path) else writing & FSAccess.all_file())
    rules.apply()


def refusals(text: str) -> list[str]:
    """The lines of `text` that may tell of the guard."""
    return [_MIRROR.sub("", x[-1000:]) for x in text.splitlines() if _REFUSAL.search(x)]


def refused_path(text: str, folder: str) -> str | None:
    """A path that `text` complains of, though the user could write it.

    The kernel tells only the program that it refused, so that program's words are all there is.
    """
    for line in refusals(text):
        for name in _names_in(line):
            path = os.path.normpath(os.path.join(folder, name))
            parent = os.path.dirname(path)
            if os.path.exists(path):
                if os.access(path, os.R_OK | os.W_OK):
                    return path
            elif "/" in name and os.access(parent, os.W_OK):
                return path
    return None


def _names_in(line: str) -> Iterator[str]:
    yield from _QUOTED.findall(line)
    # What comes before the first colon is the program's own name.
    for words in (part.split(" ") for part in line.split(": ")[1:]):
        yield from filter(None, (" ".join(words[start:]) for start in range(len(words))))


def advice(path: str) -> str:
    return f"{_RULE} To let it change {path}, give `allow_write={[os.path.dirname(path)]!r}`."


def explanation(error: str, folder: str) -> str:
    """What to add to a script's error, if the guard may have caused it."""
    if not (refusals(error) and is_available()):
        return ""
    path = refused_path(error, folder)
    return advice(path) if path else f"{_RULE} `allow_write=` opens another."
