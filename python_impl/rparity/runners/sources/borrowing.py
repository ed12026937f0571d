"""Code that a chunk takes from another chunk, from a file or from its own options."""

import os
import re
from pathlib import Path

from rparity.errors import InputError
from rparity.runners.sources import rtext
from rparity.runners.sources.markdown import Chunk, place
from rparity.runners.sources.source import Origin, decoded

_REFERENCE = re.compile(r"\s*<<(.+)>>\s*")
_SECTION = re.compile(r"#+\s*(?:@knitr|----+)(.*?)-*\s*")
_READERS = "readLines|read_utf8|read_all|read_lines"


def not_understood(line: Origin, what: str, fix: str) -> InputError:
    return InputError(f"{place(line)}: {what} could change what runs, and is not understood. {fix}")


def written_out(code: str, option: str, line: Origin) -> list[str]:
    """The strings of an option that must be known before anything runs."""
    if (texts := rtext.strings(code)) is None:
        raise not_understood(line, f"{option}={code}", "Write its value out, in quotes.")
    return texts


def listed(code: str, option: str, line: Origin) -> list[str]:
    """One string may hold several names."""
    texts = written_out(code, option, line)
    names = re.split("[,;]", texts[0]) if len(texts) == 1 else texts
    return [name.strip() for name in names if name.strip()]


class Shelf:
    """The labelled code that a document has met so far, and the files that it has read."""

    def __init__(self, document: Path) -> None:
        self.document = document
        self.code: dict[str, list[Origin]] = {}
        self.options: dict[str, dict[str, str]] = {}
        self.files: list[Path] = []

    def add(self, chunk: Chunk) -> None:
        if chunk.label and (chunk.body or chunk.options.keys() & {"code", "file"}):
            self.code[chunk.label] = chunk.body
            self.options[chunk.label] = chunk.options

    def lines(self, path: Path, asker: Origin) -> list[Origin]:
        try:
            text, _ = decoded(path, path.read_bytes())
        except OSError as error:
            raise InputError(
                f"{place(asker)}: cannot read {path}: {error.strerror}. Check the path."
            ) from None
        self.files.append(path)
        name = os.path.relpath(path, self.document.parent)
        return [Origin(name, n, x, asker.at) for n, x in enumerate(text.split("\n")[:-1], 1)]

    def read_chunk(self, call: rtext.Call, folder: Path, asker: Origin) -> None:
        """Takes in a script's `## ---- label` sections."""
        unnamed, named = rtext.arguments(call.inside)
        if not call.alone or len(unnamed) + len(named) != 1 or named.keys() - {"path"}:
            raise not_understood(asker, "this read_chunk()", "Call it at top level, with a path.")
        section: list[Origin] = []
        for name in written_out([*unnamed, *named.values()][0], "path", asker):
            for line in self.lines(folder / name, asker):
                if found := _SECTION.fullmatch(line.text):
                    section = self.code[found[1].partition(",")[0].strip()] = []
                elif section or line.text.strip():
                    section.append(line)

    def code_of(self, chunk: Chunk, options: dict[str, str], folder: Path) -> list[Origin] | None:
        """What runs in place of the chunk's own lines, if anything."""
        fence, code = chunk.fence, options.get("code", "")
        reads = rtext.inside_of(code, _READERS)
        if "file" in options or reads:
            names = written_out(options.get("file", reads or ""), "file", fence)
            lines = [line for name in names for line in self.lines(folder / name, fence)]
        elif code:
            texts = "\n".join(written_out(code, "code", fence)).split("\n")
            lines = [fence._replace(text=text) for text in texts]
        elif "ref.label" in options:
            labels = listed(options["ref.label"], "ref.label", fence)
            return [line for label in labels for line in self.code.get(label, [])]
        else:
            return None if chunk.body else self.code.get(chunk.label)
        self.code[chunk.label] = lines if chunk.label else []
        return lines

    def expanded(self, lines: list[Origin], within: tuple[str, ...] = ()) -> list[Origin]:
        """With each `<<label>>` replaced by that chunk's code."""
        found = []
        for line in lines:
            if not (reference := _REFERENCE.fullmatch(line.text)):
                found.append(line)
                continue
            if (label := reference[1]) in within:
                raise InputError(f"{place(line)}: <<{label}>> includes itself. Remove it.")
            inner = self.expanded(self.code.get(label, []), (*within, label))
            found += [x._replace(at=line.at) for x in inner]
        return found
