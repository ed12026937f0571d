"""From a path to text."""

import os

from rparity.tables._problem import Problem

StrPath = str | os.PathLike[str]

MAX_BYTES = 250_000_000
BYTES_PER_READ = 1 << 20
ZIP_OR_OLD_EXCEL = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SAVE_AS_CSV = 'Save the table as "CSV UTF-8"'


def read_text(path: StrPath) -> str:
    content = _read_bytes(path)
    if content.startswith(ZIP_OR_OLD_EXCEL):
        is_zip = os.fspath(path).lower().endswith(".zip")
        raise Problem("it is a zip archive" if is_zip else "it is an Excel workbook", SAVE_AS_CSV)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Problem(f"line {line} is not UTF-8 text", SAVE_AS_CSV) from error
    if "\0" in text:
        raise Problem("it is not UTF-8 text: it holds NUL bytes", SAVE_AS_CSV)
    return text


def _read_bytes(path: StrPath) -> bytearray:
    content = bytearray()
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe, hence the piecewise read
            while size <= MAX_BYTES and (piece := file.read(BYTES_PER_READ)):
                content += piece
                size = len(content)
    except OSError as error:
        raise Problem(f"it cannot be opened ({error.strerror})", "Check the path") from error
    if size > MAX_BYTES:
        raise Problem(
            f"it is over the limit of {MAX_BYTES // 10**6} MB",
            "Use fewer rows, or load it yourself and pass the array",
        )
    return content
