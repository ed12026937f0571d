"""Notebooks, and scripts with magics, as plain Python with the same line numbers.

IPython turns each magic into a call of `get_ipython()`, which python/magics.py then reads.
"""

import ast
import json
import re
import warnings

from rparity.errors import InputError
from rparity.runners.sources.source import Origin, Source

# IPython also takes these without their `%`.
_COMMAND = re.compile(r"(\s*)(?=(pip3?|conda|cd|ls|pwd|mkdir|time|timeit|run)(?:\s+[^\s=(]|\s*$))")
_MAY_BE_MAGIC = re.compile(rf"(?:^|=)\s*[!%?]|\?\s*$|^{_COMMAND.pattern}", re.MULTILINE)
_RUNS_ITS_CELL = re.compile(r"%%(?:time|capture|prun)(?:\s|$)")


def read_python(name: str, text: str) -> Source:
    if not _MAY_BE_MAGIC.search(text) or not _refused_line(text):
        return Source(name, text)
    lines = text.split("\n")
    return Source(name, "\n".join(_without_magics(lines)), origins=_origins(name, lines))


def read_notebook(name: str, text: str) -> Source:
    written: list[str] = []
    code: list[str] = []
    cells = []
    for number, cell in _code_cells(name, text):
        cells.append((number, len(code) + 1))
        lines = cell.rstrip().split("\n")
        command = _COMMAND.match(cell) if len(lines) == 1 else None
        # A variable of that name comes first.
        is_command = command and not any(re.search(rf"(?<!')\b{command[2]}\b", x) for x in code)
        code += _cell([f"%{lines[0].strip()}"] if is_command else lines)
        written += lines
    return Source(name, "\n".join(code), tuple(cells), origins=_origins(name, written))


def _code_cells(name: str, text: str) -> list[tuple[int, str]]:
    import nbformat

    try:
        stored = nbformat.from_dict({"nbformat": 4, "metadata": {}} | json.loads(text))
        notebook = nbformat.convert(stored, 4)
        language = notebook.metadata.get("kernelspec", {}).get("language", "python")
        cells = [
            (number, "".join(cell.source).replace("\r\n", "\n"))
            for number, cell in enumerate(notebook.cells, 1)
            if cell.cell_type == "code"
        ]
    except (ValueError, TypeError, AttributeError, KeyError, nbformat.ValidationError) as error:
        raise InputError(
            f"{name} is not a readable notebook ({error!r}). Open it in Jupyter and save it again."
        ) from None
    if not str(language).lower().startswith("python"):
        raise InputError(f"{name} is a notebook in {language}. Export its code as a script.")
    return [(number, cell) for number, cell in cells if cell.strip()]


def _origins(name: str, lines: list[str]) -> tuple[Origin, ...]:
    return tuple(Origin(name, number, line, number) for number, line in enumerate(lines, 1))


def _refused_line(code: str) -> int | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError as error:
        return error.lineno
    return None


def _cell(lines: list[str]) -> list[str]:
    if not _refused_line("\n".join(lines)):
        return lines
    from IPython.core.inputtransformer2 import TransformerManager, cell_magic

    cleaned = [f"{line}\n" for line in lines]
    for clean in TransformerManager().cleanup_transforms:
        cleaned = clean(cleaned)
    blank = [""] * (len(lines) - len(cleaned))
    body = [line.removesuffix("\n") for line in cleaned]
    if not body[0].startswith("%%"):
        return blank + _without_magics(body)
    if _RUNS_ITS_CELL.match(body[0]):  # Its code stays on its own lines.
        return [*blank, cell_magic(cleaned[:1])[0].rstrip(), *_cell(body[1:])]
    return [*blank, cell_magic(cleaned)[0].rstrip(), *[""] * len(body[1:])]


def _without_magics(lines: list[str]) -> list[str]:
    from IPython.core.inputtransformer2 import TransformerManager

    manager, lines = TransformerManager(), [f"{line}\n" for line in lines]
    while refused := _refused_line("".join(lines)):
        at = min(refused, len(lines)) - 1
        if command := _COMMAND.match(lines[at]):
            lines[at] = f"{command[1]}%{lines[at].lstrip()}"
        try:
            _, new = manager.do_one_token_transform(lines)
        except SyntaxError:
            break
        if new == lines:
            break  # A syntax error of the ordinary kind, which the parser reports.
        # A magic that is continued over several lines becomes one.
        at = next(at for at, line in enumerate(new) if line != lines[at]) + 1
        lines = [*new[:at], *["\n"] * (len(lines) - len(new)), *new[at:]]
    return [line.removesuffix("\n") for line in lines]
