"""A recording on disk: JSON with a version and a checksum, laid out for diffs."""

import contextlib
import hashlib
import json
import math
import os
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rparity.errors import InputError, RecordingError

FORMAT = "rparity recording"
VERSION = 2
_READ = (1, 2)
Document = dict[str, Any]

# A fixed count, so that a changed element changes one line.
_PER_LINE = 10
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
_encode_tightly = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, separators=(",", ":")
).encode


def digest(content: Any) -> str:
    """Of what the JSON says, so that a formatter or other line ends do no harm."""
    return hashlib.sha256(json.dumps(content, separators=(",", ":")).encode()).hexdigest()


def file_digest(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def save(path: Path, body: Document, *, depth: float = math.inf) -> None:
    """Each part that lies `depth` levels down takes one line."""
    whole = {"format": FORMAT, "version": VERSION, "checksum": digest(body), **body}
    # Bytes that are not UTF-8 are held as lone surrogates, and come out as JSON's own escapes.
    content = (_laid_out(whole, "", depth) + "\n").encode(errors="backslashreplace")
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(exist_ok=True)
        try:
            partial.write_bytes(content)
            os.replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise RecordingError(
            f"Cannot write a recording into {path.parent}: {error.strerror}. Make it writable."
        ) from None


def load(path: Path) -> Document:
    try:
        body = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(path, str(error)) from None
    if not isinstance(body, dict) or body.pop("format", None) != FORMAT:
        raise damaged(path, "it does not say that it is one")
    if (version := body.pop("version", None)) not in _READ:
        raise RecordingError(
            f"The recording {path} has format version {version}, and this rparity reads up to "
            f"version {VERSION}. Upgrade rparity, or record it again."
        )
    if body.pop("checksum", None) != digest(body):
        raise damaged(path, "its content does not match its checksum")
    return body


def damaged(path: Path, reason: str) -> RecordingError:
    return RecordingError(f"The recording {path} is damaged: {reason}.")


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise damaged(path, f"a part is missing or wrong ({error!r})") from None


def remove_if_sound(path: Path) -> bool:
    """Anything else may be the user's own file."""
    try:
        load(path)
    except RecordingError:
        return False
    path.unlink()
    return True


def _laid_out(content: Any, indent: str, depth: float) -> str:
    inner = indent + " "
    if len(indent) >= depth:
        return _encode_tightly(content)
    if _is_short(content):
        return _encode(content)
    if isinstance(content, dict):
        lines = [f"{_encode(x)}: {_laid_out(item, inner, depth)}" for x, item in content.items()]
    elif isinstance(content[0], dict):
        lines = [_laid_out(item, inner, depth) for item in content]
    else:
        starts = range(0, len(content), _PER_LINE)
        lines = [_encode(content[start : start + _PER_LINE])[1:-1] for start in starts]
    opening, closing = "{}" if isinstance(content, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"


def _is_short(content: Any) -> bool:
    if isinstance(content, dict):
        return len(content) <= 1 and all(map(_is_short, content.values()))
    if isinstance(content, list | tuple):
        return len(content) <= _PER_LINE and not any(isinstance(x, dict) for x in content)
    return True
