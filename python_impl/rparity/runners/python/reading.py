"""Python's readers and writers, sent where runners/files.py says."""

import builtins
import functools
import io
import os
import pathlib
import sys
from collections.abc import Callable
from typing import Any

from rparity.runners.files import Files, Read
from rparity.values import RValue, to_python

# A table held in memory has no dialect, so these options do not apply to it.
_DIALECT = {"sep", "delimiter", "decimal", "encoding", "engine", "float_precision", "low_memory"}


class Reading:
    def __init__(self, files: Files, tables: list[RValue | None], is_script: Callable[[str], bool]):
        self.files = files
        self.tables = tables
        self.is_script = is_script
        self.busy = False

    def install(self) -> None:
        builtins.open = io.open = self.opener(io.open)
        os.chdir = lambda path: self.files.change_folder(os.fspath(path))  # type: ignore[arg-type]
        for owner, name in [
            (os.path, "exists"),
            (os.path, "isfile"),
            (pathlib.Path, "exists"),
            (pathlib.Path, "is_file"),
        ]:
            setattr(owner, name, self.finder(getattr(owner, name)))

    def unpatched(self, action: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
        was, self.busy = self.busy, True
        try:
            return action(*args, **keywords)
        finally:
            self.busy = was

    def script_path(self, path: object, *, by_script: bool) -> str | None:
        """The path, if it is the script's business. Libraries read their own files in peace."""
        text = os.fspath(path) if isinstance(path, os.PathLike) else path
        if self.busy or not isinstance(text, str) or not text:
            return None
        if self.files.is_outside(text) and (not by_script or "/site-packages/" in text):
            return None
        return None if text.startswith(("/proc/", "/dev/", "/sys/")) else text

    def called_by_script(self) -> bool:
        frame = sys._getframe(2)
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(
            ("pathlib", "codecs")
        ):
            frame = frame.f_back
        return self.is_script(frame.f_code.co_filename)

    def as_file(self, read: Read) -> str:
        if read.path is not None:
            return read.path
        assert read.given is not None
        path = self.files.memory_path(read.given)
        self.frame(read.given).to_csv(path, index=False)
        return path

    def frame(self, given: int) -> Any:
        table = self.tables[given]
        assert table is not None
        frame = to_python(table)
        return frame.astype(
            {name: "int64" for name, kind in frame.dtypes.items() if kind == "int32"}
        )

    def to_read(self, asked: str) -> str:
        return str(self.unpatched(lambda: self.as_file(self.files.to_read(asked))))

    def opener(self, original: Callable[..., Any]) -> Any:
        @functools.wraps(original)
        def redirected(file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
            asked = self.script_path(file, by_script=self.called_by_script())
            if asked and set(mode) & set("wax+"):
                file = self.unpatched(self.files.to_write, asked, keep="w" not in mode)
            elif asked:
                file = self.to_read(asked)
            return original(file, mode, *args, **keywords)

        return redirected

    def finder(self, original: Callable[..., bool]) -> Callable[..., bool]:
        def exists(path: Any, **keywords: Any) -> bool:
            by_script = self.called_by_script()
            asked = self.script_path(path, by_script=True) if by_script else None
            return original(path, **keywords) or bool(
                asked and self.unpatched(self.files.exists, asked)
            )

        return exists

    def patch_readers(self, module: Any, *names: str) -> None:
        for name in names:
            setattr(module, name, self.reader(getattr(module, name)))

    def reader(self, original: Callable[..., Any]) -> Callable[..., Any]:
        from_pandas = original.__module__.startswith("pandas")

        @functools.wraps(original)
        def read(*args: Any, **keywords: Any) -> Any:
            named = [
                keywords.pop(x) for x in ("filepath_or_buffer", "fname", "io") if x in keywords
            ]
            file, *rest = (*named, *args)
            asked = self.script_path(file, by_script=True)
            if asked is None:
                return original(file, *rest, **keywords)
            found = self.unpatched(self.files.to_read, asked, table=True)
            if found.path is None and from_pandas and not rest and keywords.keys() <= _DIALECT:
                table = self.frame(found.given)
            else:
                if found.path is None and from_pandas:
                    keywords = {"float_precision": "round_trip"} | keywords
                table = self.unpatched(lambda: original(self.as_file(found), *rest, **keywords))
            if hasattr(table, "shape"):
                self.files.note_shape(asked, tuple(table.shape))
            return table

        return read

    def patch_writers(self, owner: Any, *names: str) -> None:
        for name in names:
            setattr(owner, name, self.writer(getattr(owner, name)))

    def writer(self, original: Callable[..., Any]) -> Callable[..., Any]:
        """pandas refuses a missing folder before it opens anything."""

        @functools.wraps(original)
        def write(table: Any, *args: Any, **keywords: Any) -> Any:
            if asked := args and self.script_path(args[0], by_script=True):
                keep = "a" in keywords.get("mode", "")
                args = (self.unpatched(self.files.to_write, asked, keep=keep), *args[1:])
            return original(table, *args, **keywords)

        return write
