"""Python's file functions, sent where runners/files.py says."""

import builtins
import contextlib
import functools
import io
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from typing import Any

from rparity.runners.files import Files, Read, base_name
from rparity.values import RValue, to_python

Function = Callable[..., Any]

# A table held in memory has no dialect, so these options do not apply to it.
_DIALECT = {"sep", "delimiter", "decimal", "encoding", "engine", "float_precision", "low_memory"}
# These handle a path on their caller's behalf.
_GO_BETWEENS = {
    "pathlib",
    "genericpath",
    "os",
    "glob",
    "codecs",
    "gzip",
    "numpy",
    "pandas",
    "joblib",
}


class Reading:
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
            chdir=self.change_folder,
            stat=self.finder(os.stat),
            listdir=self.lister(os.listdir),
            scandir=self.scanner(os.scandir),
        )
        write, remove = self.files.to_write, self.files.to_remove
        update = functools.partial(write, keep=True)
        changes: list[tuple[object, str, list[Function]]] = [
            (os, "mkdir makedirs", [write]),
            (os, "remove unlink rmdir", [remove]),
            (os, "rename replace", [remove, write]),
            (shutil, "rmtree", [remove]),
            (shutil, "move", [remove, update]),
            (shutil, "copy copy2 copyfile", [self.to_read, update]),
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

    def script_path(self, path: object) -> str | None:
        """The path, if it is the script's business. Libraries read their own files in peace."""
        text = os.fspath(path) if isinstance(path, os.PathLike) else path
        if self.busy or not isinstance(text, str) or not text:
            return None
        if not self.files.is_outside(text):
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

    def change_folder(self, path: str | os.PathLike[str]) -> None:
        self.files.change_folder(os.fspath(path))
        self.skip("os.chdir()")

    def as_file(self, read: Read) -> str:
        if read.path is not None:
            return read.path
        assert read.given is not None
        path = self.files.memory_path(read.given)
        if not os.path.exists(path):
            self.frame(read.given).to_csv(path, index=False)
        return path

    def frame(self, given: int) -> Any:
        table = self.tables[given]
        assert table is not None
        frame = to_python(table)
        # As `read_csv` would have it: R's 32-bit integers could overflow.
        for place, kind in enumerate(frame.dtypes):
            if kind == "int32":
                frame.isetitem(place, frame.iloc[:, place].astype("int64"))
        return frame

    def to_read(self, asked: str) -> str:
        with self.unpatched():
            read = self.files.to_read(asked)
            return self.as_file(read) if read else asked

    def opener(self, original: Function) -> Any:
        @functools.wraps(original)
        def redirected(file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
            asked = self.script_path(file)
            if asked and set(mode) & set("wax+"):
                with self.unpatched():
                    file = self.files.to_write(asked, keep=not set(mode) & set("wx"))
            elif asked:
                file = self.to_read(asked)
            return original(file, mode, *args, **keywords)

        return redirected

    def changer(self, original: Function, redirects: list[Function]) -> Function:
        def change(*args: Any, **keywords: Any) -> Any:
            paths = [self.script_path(path) for path in args[: len(redirects)]]
            if not any(paths) or keywords.get("dir_fd"):
                return original(*args, **keywords)
            with self.unpatched():
                found = [
                    to(x) if x else y for to, x, y in zip(redirects, paths, args, strict=False)
                ]
                return original(*found, *args[len(found) :], **keywords)

        return change

    def finder(self, original: Function) -> Function:
        """`os.stat`, on which `exists`, `isdir` and `getsize` stand."""

        def stat(path: Any, **keywords: Any) -> Any:
            try:
                return original(path, **keywords)
            except FileNotFoundError:
                if not (asked := self.script_path(path)) or not self.called_by_script():
                    raise
            with self.unpatched():
                read = self.files.find(asked)
                found = self.as_file(read) if read else self.files.real_folder(asked)
                return original(found or path, **keywords)

        return stat

    def lister(self, original: Function) -> Function:
        def listdir(path: Any = ".") -> Any:
            if not (asked := self.script_path(path)) or not self.called_by_script():
                return original(path)
            with self.unpatched():
                places = (self.files.to_list(asked), asked)
                folders = [folder for folder in places if folder and os.path.isdir(folder)]
            if folders or not self.files.given:
                return sorted({name for folder in folders or [asked] for name in original(folder)})
            # Such as Kaggle's `../input`.
            self.skip(f"listing the missing folder {asked}")
            return [given.name or "data.csv" for given in self.files.given]

        return listdir

    def scanner(self, original: Function) -> Function:
        """`os.scandir`, on which `glob` and `walk` stand. It can show only one of the folders."""

        def scandir(path: Any = ".") -> Any:
            if (asked := self.script_path(path)) and self.called_by_script():
                with self.unpatched():
                    real = self.files.to_list(asked)
                    if real and not any(entry.is_file() for entry in original(asked)):
                        path = real
            return original(path)

        return scandir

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

    def patch_readers(self, module: Any, *names: str) -> None:
        for name in names:
            setattr(module, name, self.reader(getattr(module, name)))

    def reader(self, original: Function) -> Function:
        from_pandas = original.__module__.startswith("pandas")

        @functools.wraps(original)
        def read(*args: Any, **keywords: Any) -> Any:
            named = [
                keywords.pop(x) for x in ("filepath_or_buffer", "fname", "io") if x in keywords
            ]
            file, *rest = (*named, *args)
            asked = self.script_path(file)
            if asked is None:
                return original(file, *rest, **keywords)
            with self.unpatched():
                found = self.files.to_read(asked, table=True)
                if found is None:
                    raise FileNotFoundError(2, "No such file", asked)
                if found.path is None and from_pandas and not rest:
                    table = self.from_memory(original, found, keywords)
                else:
                    table = original(self.as_file(found), *rest, **keywords)
                if hasattr(table, "shape"):
                    self.files.note_shape(asked, tuple(table.shape))
            return table

        return read

    def from_memory(self, original: Function, read: Read, keywords: dict[str, Any]) -> Any:
        assert read.given is not None
        options = {name: value for name, value in keywords.items() if name not in _DIALECT}
        if options.keys() <= {"header"} and options.get("header") in (0, None):
            frame = self.frame(read.given)
            numbered = options.get("header", 0) is None
            return frame.set_axis(range(frame.shape[1]), axis=1) if numbered else frame
        return original(self.as_file(read), sep=",", float_precision="round_trip", **options)
