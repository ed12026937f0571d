"""Python's file functions, sent where runners/files.py says."""

import builtins
import contextlib
import functools
import io
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

from rparity.runners.files import Files, Read, base_name
from rparity.runners.python import memory
from rparity.values import RValue

Function = Callable[..., Any]

# These handle a path on their caller's behalf.
_GO_BETWEENS = {"pathlib", "genericpath", "os", "glob", "codecs", "gzip", "joblib"}
_GO_BETWEENS |= {"numpy", "pandas", "polars"}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_one_at_a_time = threading.RLock()
# A fork may copy the lock while another thread holds it.
os.register_at_fork(
    before=_one_at_a_time.acquire,
    after_in_parent=_one_at_a_time.release,
    after_in_child=_one_at_a_time.release,
)


class Reading(threading.local):
    """`busy` is each thread's own."""

    def __init__(
        self,
        files: Files,
        tables: list[RValue | None],
        is_script: Callable[[str], bool],
        skip: Callable[[str], None],
    ) -> None:
        self.files = files
        self.tables = tables
        self.is_script = is_script
        self.skip = skip
        self.busy = False

    def install(self) -> None:
        builtins.open = io.open = self.opener(io.open)
        vars(os).update(
            open=self.raw_opener(os.open),
            chdir=self.enterer(os.chdir),
            stat=self.finder(os.stat),
            listdir=self.lister(os.listdir),
            scandir=self.lister(os.scandir),
        )
        write, update, remove = self.files.to_write, self.to_update, self.files.to_remove
        changes: list[tuple[object, str, list[Function]]] = [
            (os, "mkdir", [write]),
            (os, "chmod chown utime truncate", [update]),
            (os, "remove unlink rmdir", [remove]),
            (os, "rename replace", [remove, write]),
            (os, "link", [update, write]),
            (os, "symlink", [str, write]),
            (shutil, "rmtree", [remove]),
            (shutil, "move", [remove, write]),
            (shutil, "copy copy2 copyfile", [self.to_copy, write]),
        ]
        for module, names, redirects in changes:
            for name in names.split():
                setattr(module, name, self.changer(getattr(module, name), redirects))

    @contextlib.contextmanager
    def unpatched(self) -> Iterator[None]:
        was, self.busy = self.busy, True
        try:
            yield
        finally:
            self.busy = was

    def any_path(self, path: object) -> str | None:
        text = os.fspath(path) if isinstance(path, os.PathLike) else path
        return text if isinstance(text, str) and text and not self.busy else None

    def script_path(self, path: object) -> str | None:
        """The path, if it is the script's business. Libraries read their own files in peace."""
        text = self.any_path(path)
        if not text or not self.files.is_outside(text):
            return text
        foreign = "/site-packages/" in text or text.startswith(("/proc/", "/dev/", "/sys/"))
        return None if foreign or not self.called_by_script() else text

    def called_by_script(self) -> bool:
        frame = sys._getframe(1)
        while frame.f_back:
            module = str(frame.f_globals.get("__name__"))
            if module != __name__ and module.partition(".")[0] not in _GO_BETWEENS:
                break
            frame = frame.f_back
        return self.is_script(frame.f_code.co_filename)

    def redirected(self, redirect: Callable[[str], str], path: Any) -> Any:
        """`path` as it was given, unless it must be another."""
        if not (asked := self.any_path(path)):
            return path
        with _one_at_a_time, self.unpatched():
            found = redirect(asked)
        return path if found == asked else found

    def as_file(self, read: Read) -> str:
        if read.path is not None:
            return read.path
        assert read.given is not None
        path = self.files.memory_path(read.given)
        if not os.path.exists(path):
            memory.frame(self.tables[read.given]).to_csv(path, index=False)
        return path

    def to_read(self, asked: str) -> str:
        with self.unpatched():
            read = self.files.to_read(asked)
            return self.as_file(read) if read else self.files.current(asked)

    def to_copy(self, asked: str) -> str:
        return self.to_read(asked) if self.called_by_script() else self.files.current(asked)

    def to_update(self, asked: str) -> str:
        return self.files.to_write(asked, keep=True)

    def opener(self, original: Function) -> Any:
        @functools.wraps(original)
        def open_file(file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
            redirect: Function = self.to_read if self.script_path(file) else self.files.current
            if set(mode) & set("wax+"):
                redirect = self.files.to_write if set(mode) & set("wx") else self.to_update
            return original(self.redirected(redirect, file), mode, *args, **keywords)

        return open_file

    def raw_opener(self, original: Function) -> Function:
        @functools.wraps(original)
        def open_file(path: Any, flags: int, *args: Any, **keywords: Any) -> Any:
            if keywords.get("dir_fd") is None:
                redirect = self.to_update if flags & _WRITING else self.files.current
                path = self.redirected(redirect, path)
            return original(path, flags, *args, **keywords)

        return open_file

    def changer(self, original: Function, redirects: list[Function]) -> Function:
        @functools.wraps(original)
        def change(*args: Any, **keywords: Any) -> Any:
            if any(name.endswith("dir_fd") and x is not None for name, x in keywords.items()):
                return original(*args, **keywords)
            found = list(map(self.redirected, redirects, args))
            return original(*found, *args[len(found) :], **keywords)

        return change

    def enterer(self, original: Function) -> Function:
        @functools.wraps(original)
        def chdir(path: Any) -> Any:
            if asked := self.any_path(path):
                with self.unpatched():
                    path = self.files.to_enter(asked)
            return self.skip("os.chdir()") if path is None else original(path)

        return chdir

    def finder(self, original: Function) -> Function:
        """`os.stat`, on which `exists`, `isdir` and `getsize` stand."""

        @functools.wraps(original)
        def stat(path: Any, **keywords: Any) -> Any:
            if keywords.get("dir_fd") is not None:
                return original(path, **keywords)
            try:
                return original(self.redirected(self.files.current, path), **keywords)
            except FileNotFoundError:
                if not (asked := self.script_path(path)) or not self.called_by_script():
                    raise
                with self.unpatched():
                    if read := self.files.probe(asked):
                        return original(self.as_file(read), **keywords)
                raise

        return stat

    def lister(self, original: Function) -> Function:
        """`os.listdir`, or `os.scandir`, on which `glob` and `walk` stand."""
        scans = original is os.scandir

        @functools.wraps(original)
        def entries(path: Any = ".") -> Any:
            if not (asked := self.script_path(path)):
                return original(path)
            deep = scans and sys._getframe(1).f_globals.get("__name__") != "glob"
            found = self.redirected(functools.partial(self.files.to_list, deep=deep), path)
            if scans or not self.files.given or os.path.isdir(found):
                return original(found)
            # Such as Kaggle's `../input`.
            self.skip(f"listing the missing folder {asked}")
            return [given.name or "data.csv" for given in self.files.given]

        return entries

    def downloader(self, original: Function) -> Function:
        def urlretrieve(url: str, filename: Any = None, *args: Any, **keywords: Any) -> Any:
            with self.unpatched():
                read = self.files.find(url)
            if not read or read.given is None:
                return original(url, filename, *args, **keywords)
            self.skip("urlretrieve()")
            shutil.copyfile(url, filename := filename or base_name(url))
            return filename, None

        return urlretrieve

    def reader(self, original: Function) -> Function:
        @functools.wraps(original)
        def read(*args: Any, **keywords: Any) -> Any:
            names = ("filepath_or_buffer", "fname", "io", "source")
            file, *rest = (*(keywords.pop(x) for x in names if x in keywords), *args)
            asked = self.script_path(file)
            if asked is None or "*" in asked:  # polars takes patterns.
                return original(file, *rest, **keywords)
            with self.unpatched():
                found = self.files.to_read(asked, table=True)
                if found is None:
                    raise FileNotFoundError(2, "No such file", asked)
                if found.path is None and found.given is not None:
                    table = memory.read(self.tables[found.given], original, rest, keywords)
                else:
                    table = original(found.path, *rest, **keywords)
                if hasattr(table, "shape"):
                    self.files.note_shape(asked, tuple(table.shape))
            return table

        return read

    def connector(self, original: Function) -> Function:
        """`sqlite3.connect`, which may read or write."""

        @functools.wraps(original)
        def connect(database: Any, *args: Any, **keywords: Any) -> Any:
            if not str(database).startswith((":memory:", "file:")):
                database = self.redirected(self.to_update, database)
            return original(database, *args, **keywords)

        return connect

    def writer(self, original: Function) -> Function:
        """A method whose first argument is the file that it writes."""
        return self.changer(original, [str, self.files.to_write])
