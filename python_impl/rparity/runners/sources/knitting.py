"""An R Markdown or Quarto document as one R script, in the order in which knitr runs it.

What can be known from the text is settled here. The rest is left to r/chunks.R, by a call of
`.rparity_chunk` on the line of the chunk's fence.
"""

import os
import re
from pathlib import Path

from rparity.errors import InputError
from rparity.runners.sources import markdown, rtext, settings
from rparity.runners.sources.borrowing import Shelf, listed, not_understood, written_out
from rparity.runners.sources.markdown import Chunk, place
from rparity.runners.sources.source import Origin, Source
from rparity.runners.sources.steering import HOW, Steering

_SHOWN_ONLY = re.compile(
    "asis|asy|block2?|comment|css|ditaa|dot|embed|highlight|html|js|latex|markdown|marginfigure|md"
    "|mermaid|ojs|sass|scss|tex|text|tikz|verbatim|yaml|theorem|lemma|corollary|proposition"
    "|conjecture|definition|example|exercise|hypothesis|proof|remark|solution"
)
_IF = re.compile(r"""if\s*(\(.*\))\s*("[^"]*"|'[^']*'|c\([^()]*\))(?:\s*else\s+NULL)?""")


def read_document(path: Path, text: str) -> Source:
    lines = [Origin(path.name, n, line, n) for n, line in enumerate(text.split("\n"), 1)]
    header = markdown.header(lines)
    yaml = [line.text for line in header]
    knitting = _Knitting(path)
    if path.suffix.lower() == ".qmd":
        knitting.steering.set_defaults(settings.quarto_defaults(yaml, path.name), lines[0])
    params = settings.params(yaml, path.name) or ""
    for line in header:  # Its inline R gives a title or a date, which are no results.
        knitting.emit(line, params if re.match(r"params\s*:", line.text) else "")
    knitting.document(lines[len(header) :], (path,))
    code, origins = "\n".join(knitting.code), tuple(knitting.origins)
    return Source(path.name, code, origins=origins, included=tuple(knitting.shelf.files))


class _Knitting:
    def __init__(self, path: Path) -> None:
        self.shelf = Shelf(path)
        self.steering = Steering(self.shelf)
        self.code: list[str] = []
        self.origins: list[Origin] = []
        self.certain = True  # What is being read is sure to run.

    def emit(self, origin: Origin, code: str = "") -> None:
        for line in code.split("\n"):
            self.code.append(line)
            self.origins.append(origin)

    def document(self, lines: list[Origin], paths: tuple[Path, ...]) -> None:
        parts = list(markdown.split(lines))
        for part in parts:
            if isinstance(part, Chunk):
                self.shelf.add(part)
        for part in parts:
            if isinstance(part, Chunk):
                self.chunk(part, paths)
            else:
                self.prose(part, paths)

    def prose(self, lines: list[Origin], paths: tuple[Path, ...]) -> None:
        code = [""] * len(lines) if self.steering.ended else markdown.inline_code(lines)
        if not any(code):
            for line in lines:
                self.emit(line)
            return
        start = len(self.code)
        inline = [line._replace(text=text) for line, text in zip(lines, code, strict=True)]
        steered, needs_end = self.steering.steered(inline, self.folder(paths), certain=self.certain)
        for line, text in zip(lines, steered, strict=True):
            self.emit(line, text)
        if needs_end or self.steering.rooted:
            self.mark(start, start, {})

    def chunk(self, chunk: Chunk, paths: tuple[Path, ...]) -> None:
        own = self.inherited(chunk) | {k: x for k, x in chunk.options.items() if x != "NULL"}
        options = self.steering.current_defaults() | own
        start = len(self.code)
        self.emit(chunk.fence)
        engine = (rtext.strings(options["engine"]) or [options["engine"]])[0].lower()
        idle = (
            self.steering.ended
            or rtext.truth(options["eval"]) is False
            or _SHOWN_ONLY.fullmatch(engine)
        )
        rest = [*chunk.head, *chunk.body]
        if idle:
            pass
        elif "child" in options:
            self.children(chunk, options, own, paths)
        elif engine != "r":
            fix = f"Give it eval=FALSE, or leave it out with `ref_skip=[{chunk.fence.at}]`."
            message = f"This {engine} chunk is not run, and could change the results. {fix}"
            self.code[start] = f".rparity_refuse({rtext.quoted(message)})"
            self.mark(start, start, {"eval": options["eval"]})
        else:
            rest = self.r_chunk(chunk, options, self.folder(paths))
        for line in (*rest, *chunk.closing):
            self.emit(line)

    def r_chunk(self, chunk: Chunk, options: dict[str, str], folder: Path) -> list[Origin]:
        """Returns the chunk's lines that are left over."""
        start = len(self.code) - 1
        if (borrowed := self.shelf.code_of(chunk, options, folder)) is None:
            for line in chunk.head:
                self.emit(line, line.text if line.text.lstrip().startswith("#") else "")
        first, rooted = len(self.code), self.steering.rooted
        lines = [x._replace(at=chunk.fence.at) for x in borrowed or ()]
        lines = self.shelf.expanded(chunk.body if borrowed is None else lines)
        runs, goes_on = rtext.truth(options["eval"]), rtext.truth(options["error"]) is not False
        code, needs_end = self.steering.steered(lines, folder, certain=self.certain and bool(runs))
        for line, text in zip(lines, code, strict=False):
            self.emit(line, text)
        late = {name: options[name] for name in ("eval", "tidy") if not runs}
        late |= {name: options[name] for name in ("error", "include") if goes_on}
        late |= {"R.options": options["R.options"]}
        late = {name: value for name, value in late.items() if value != HOW[name]}
        if late or needs_end or rooted:
            self.mark(start, first, late)
        return [] if borrowed is None else [*chunk.head, *chunk.body]

    def children(
        self, chunk: Chunk, options: dict[str, str], own: dict[str, str], paths: tuple[Path, ...]
    ) -> None:
        start, names, runs = len(self.code) - 1, options["child"], options["eval"]
        if conditional := _IF.fullmatch(names):
            names, runs = conditional[2], f"{conditional[1]} && ({runs})"
        passed, certain = self.steering.passed, self.certain
        self.steering.passed = passed | {
            x: "TRUE" if x == "eval" else own[x] for x in HOW if x in own
        }
        self.certain = certain and bool(rtext.truth(runs))
        for name in listed(names, "child", chunk.fence):
            path = Path(os.path.normpath(self.folder(paths) / name))
            if path in paths:
                raise InputError(f"{place(chunk.fence)}: {name} includes itself. Remove it.")
            self.child(path, chunk.fence, paths)
        self.steering.passed, self.certain = passed, certain
        if not rtext.truth(runs):
            self.mark(start, start + 1, {"eval": runs})

    def child(self, path: Path, fence: Origin, paths: tuple[Path, ...]) -> None:
        start, lines = len(self.code), self.shelf.lines(path, fence)
        self.emit(fence)
        self.document(lines[len(markdown.header(lines)) :], (*paths, path))
        if path.parent != paths[-1].parent:
            folder = os.path.relpath(path.parent, paths[-1].parent)
            self.mark(start, start + 1, {"folder": rtext.quoted(folder)})

    def mark(self, at: int, first: int, options: dict[str, str]) -> None:
        """Puts the code from `first` on under options that are worked out at line `at`."""
        given = "".join(f", {name} = {value}" for name, value in options.items())
        if "\n" in given:
            raise not_understood(self.origins[at], "an option of several lines", "Join them.")
        call = f".rparity_chunk(c({first - at}, {len(self.code) - 1 - at}){given})"
        self.code[at] = f"{call}; {self.code[at]}" if self.code[at] else call

    def folder(self, paths: tuple[Path, ...]) -> Path:
        return self.steering.root or paths[-1].parent

    def inherited(self, chunk: Chunk) -> dict[str, str]:
        labels = chunk.options.get("opts.label", "NULL")
        if labels == "NULL":
            return {}
        names = written_out(labels, "opts.label", chunk.fence)
        return {k: x for name in names for k, x in self.shelf.options.get(name, {}).items()}
