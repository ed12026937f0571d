"""The code in a script, an R Markdown or Quarto document, or a notebook."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from rparity.runners.sources.knitting import read_document
from rparity.runners.sources.notebooks import read_notebook, read_python
from rparity.runners.sources.source import Source, decoded

__all__ = ["Source", "read_source"]


def read_source(path: Path, content: bytes) -> Source:
    source = _remembered(path, content)
    return _read(path, content) if source.included else source  # Those files may have changed.


def _read(path: Path, content: bytes) -> Source:
    text, notes = decoded(path, content)
    match path.suffix.lower():
        case ".ipynb":
            source = read_notebook(path.name, text)
        case ".rmd" | ".qmd":
            source = read_document(path, text)
        case ".py":
            source = read_python(path.name, text)
        case _:
            source = Source(path.name, text)
    return replace(source, notes=notes)


_remembered = lru_cache(256)(_read)
