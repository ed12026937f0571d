"""The code in a script, an R Markdown document or a notebook."""

import codecs
import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from rparity.errors import InputError

_FENCE = re.compile(r"^[\s>]*(`{3,})\s*(.*)$")
_R_CHUNK = re.compile(r"\{\s*[rR](?:[\s,](.*))?\}\s*$")
_EVAL_OPTION = re.compile(r"\beval\s*=\s*((?:[^,()]|\((?:[^()]|\([^()]*\))*\))+)")
_EVAL_COMMENT = re.compile(r"^\s*#\|\s*eval\s*[:=]\s*(?:!expr\s+)?(.+?),?\s*$")
_DEFAULT_EVAL = re.compile(r"^[^#]*opts_chunk\$set\(.*\beval\s*=\s*(\w+)")
# These cell magics run their cell as Python. The others hand it to another program.
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")


@dataclass(frozen=True)
class Source:
    """`code` keeps the file's line numbers. A notebook's are counted through its code cells."""

    name: str
    code: str
    cells: tuple[tuple[int, int], ...] = ()
    notes: tuple[str, ...] = ()

    def line(self, number: int) -> str:
        lines = self.code.split("\n")
        return lines[number - 1].strip() if 0 < number <= len(lines) else ""

    def place(self, line: int | None) -> str:
        if not line:
            return self.name
        cell = max((cell for cell, first in self.cells if first <= line), default=None)
        return f"{self.name} line {line}" + (f" (cell {cell})" if cell else "")


def read_source(path: Path, content: bytes) -> Source:
    text, notes = _decoded(content)
    if "\0" in text:
        raise InputError(f"{path.name} is not text. Save it as UTF-8.")
    if path.suffix.lower() == ".ipynb":
        return _notebook(path.name, text)
    is_document = path.suffix.lower() in (".rmd", ".qmd")
    return Source(path.name, _r_chunks(text) if is_document else text, notes=notes)


def _decoded(content: bytes) -> tuple[str, tuple[str, ...]]:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    lines = []
    notes: tuple[str, ...] = ()
    for line in content.removeprefix(codecs.BOM_UTF8).splitlines():
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            # Such bytes mostly sit in comments. Latin-1 at least keeps different ones different.
            lines.append(line.decode("latin-1"))
            notes = ("lines that are not UTF-8 were read as Latin-1",)
    return "\n".join([*lines, ""]), notes


def _r_chunks(text: str) -> str:
    lines = text.split("\n")
    code = [""] * len(lines)
    default = "TRUE"
    opened: tuple[int, str, str] | None = None
    for end, line in enumerate(lines):
        fence = _FENCE.match(line)
        if fence and opened is None:
            opened = (end, fence[1], fence[2])
        elif fence and opened and not fence[2].strip() and len(fence[1]) >= len(opened[1]):
            start, chunk = opened[0], _R_CHUNK.match(opened[2])
            opened, body = None, lines[start + 1 : end]
            if not chunk:
                continue
            options = [_EVAL_OPTION.search(chunk[1] or ""), *map(_EVAL_COMMENT.match, body)]
            condition = next((found[1].strip() for found in options if found), default)
            if condition.upper() in ("F", "FALSE"):
                continue
            code[start + 1 : end] = body
            if condition.upper() not in ("T", "TRUE"):
                code[start], code[end] = f"if ({condition}) {{", "}"
            default = next((found[1] for found in map(_DEFAULT_EVAL.match, body) if found), default)
    if opened and _R_CHUNK.match(opened[2]):
        raise InputError(f"The R chunk at line {opened[0] + 1} has no closing ```. Add it.")
    return "\n".join(code)


def _notebook(name: str, text: str) -> Source:
    lines: list[str] = []
    cells = []
    try:
        for number, cell in enumerate(json.loads(text)["cells"], 1):
            code = "".join(cell["source"]).replace("\r\n", "\n")
            if cell["cell_type"] != "code" or not code.strip():
                continue
            cells.append((number, len(lines) + 1))
            start = code.lstrip()
            own = (textwrap.dedent(code) if code[0] in " \t" else code).rstrip().split("\n")
            if start.startswith("%%") and not start.startswith(_PYTHON_CELL_MAGICS):
                own = [line if line.startswith("%%") else f"# {line}" for line in own]
            lines += own
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{name} is not a readable notebook ({error!r}). Open it in Jupyter and save it again."
        ) from None
    return Source(name, "\n".join(lines), tuple(cells))
