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
from rparity.runners.sources.markdown import Chunk, joined, place
from rparity.runners.sources.source import Origin, Source

# The options that decide how a chunk runs, as rmarkdown sets them, and those that decide what.
_HOW = {"eval": "TRUE", "error": "FALSE", "include": "TRUE", "tidy": "FALSE", "R.options": "NULL"}
_WHAT = ("child", "code", "file", "engine", "ref.label", "opts.label")
_SHOWN_ONLY = re.compile(
    "asis|asy|block2?|comment|css|ditaa|dot|embed|highlight|html|js|latex|markdown|marginfigure|md"
    "|mermaid|ojs|sass|scss|tex|text|tikz|verbatim|yaml|theorem|lemma|corollary|proposition"
    "|conjecture|definition|example|exercise|hypothesis|proof|remark|solution"
)
_RUNNING = rf"\b(?:eval|error|R\.options|{'|'.join(_WHAT)})\b"
# Calls that steer knitr in ways that are not followed, if their arguments match.
_UNFOLLOWED = {
    "knit_child": "",
    "knit_code$set": "",
    "opts_chunk$restore": r"\S",
    "opts_hooks$set": _RUNNING,
    "opts_template$set": _RUNNING,
    "set_alias": _RUNNING,
    "knit_hooks$set": r"\b(?:evaluate|eval|assign|set\.seed|rm)\b|\benvir\s*[$[]",
}
_FOLLOWED = ("opts_chunk$set", "opts_knit$set", "knit_exit", "read_chunk", "setwd")
_STEERING = "|".join(map(re.escape, (*_FOLLOWED, *_UNFOLLOWED)))
_IF = re.compile(r"""if\s*(\(.*\))\s*("[^"]*"|'[^']*'|c\([^()]*\))(?:\s*else\s+NULL)?""")


def read_document(path: Path, text: str) -> Source:
    lines = [Origin(path.name, n, line, n) for n, line in enumerate(text.split("\n"), 1)]
    header = markdown.header(lines)
    yaml = [line.text for line in header]
    knitting = _Knitting(path)
    if path.suffix.lower() == ".qmd":
        knitting.set_defaults(settings.quarto_defaults(yaml, path.name), lines[0])
    params = settings.params(yaml, path.name) or ""
    for line in header:  # Its inline R gives a title or a date, which are no results.
        knitting.emit(line, params if re.match(r"params\s*:", line.text) else "")
    knitting.document(lines[len(header) :], (path,))
    code, origins = "\n".join(knitting.code), tuple(knitting.origins)
    return Source(path.name, code, origins=origins, included=tuple(knitting.shelf.files))


class _Knitting:
    def __init__(self, path: Path) -> None:
        self.shelf = Shelf(path)
        self.code: list[str] = []
        self.origins: list[Origin] = []
        self.defaults = dict(_HOW)
        self.root: Path | None = None
        self.rooted = False  # `root.dir` has been set, perhaps to a folder that is computed.
        self.late = False  # From here on, the defaults are known only at run time.
        self.certain = True  # What is being read is sure to run.
        self.ended = False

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
        code = [""] * len(lines) if self.ended else markdown.inline_code(lines)
        if not any(code):
            for line in lines:
                self.emit(line)
            return
        start = len(self.code)
        inline = [line._replace(text=text) for line, text in zip(lines, code, strict=True)]
        steered, needs_end = self.steered(inline, self.folder(paths), certain=self.certain)
        for line, text in zip(lines, steered, strict=True):
            self.emit(line, text)
        if needs_end or self.rooted or len(paths) > 1:
            self.mark(start, start, {})

    def chunk(self, chunk: Chunk, paths: tuple[Path, ...]) -> None:
        own = self.inherited(chunk) | {k: x for k, x in chunk.options.items() if x != "NULL"}
        options = self.current_defaults() | own
        start = len(self.code)
        self.emit(chunk.fence)
        engine = (rtext.strings(options["engine"]) or [options["engine"]])[0].lower()
        idle = self.ended or rtext.truth(options["eval"]) is False or _SHOWN_ONLY.fullmatch(engine)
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
        first, rooted = len(self.code), self.rooted
        lines = [x._replace(at=chunk.fence.at) for x in borrowed or ()]
        lines = self.shelf.expanded(chunk.body if borrowed is None else lines)
        runs, goes_on = rtext.truth(options["eval"]), rtext.truth(options["error"]) is not False
        code, needs_end = self.steered(lines, folder, certain=self.certain and bool(runs))
        for line, text in zip(lines, code, strict=False):
            self.emit(line, text)
        late = {name: options[name] for name in ("eval", "tidy") if not runs}
        late |= {name: options[name] for name in ("error", "include") if goes_on}
        late |= {"R.options": options["R.options"]}
        late = {name: value for name, value in late.items() if value != _HOW[name]}
        if late or needs_end or rooted:
            self.mark(start, first, late)
        return [] if borrowed is None else [*chunk.head, *chunk.body]

    def children(
        self, chunk: Chunk, options: dict[str, str], own: dict[str, str], paths: tuple[Path, ...]
    ) -> None:
        start, names, runs = len(self.code) - 1, options["child"], options["eval"]
        if conditional := _IF.fullmatch(names):
            names, runs = conditional[2], f"{conditional[1]} && ({runs})"
        # The chunk's options are its children's defaults.
        passed = {name: own[name] for name in _HOW if name in own}
        passed |= {"eval": "TRUE"} if "eval" in own else {}
        before, certain = {name: self.defaults[name] for name in passed}, self.certain
        self.defaults |= passed
        self.certain = certain and bool(rtext.truth(runs))
        for name in listed(names, "child", chunk.fence):
            path = Path(os.path.normpath(self.folder(paths) / name))
            if path in paths:
                raise InputError(f"{place(chunk.fence)}: {name} includes itself. Remove it.")
            self.child(path, chunk.fence, paths)
        self.defaults |= before
        self.certain = certain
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
        return self.root or paths[-1].parent

    def inherited(self, chunk: Chunk) -> dict[str, str]:
        labels = chunk.options.get("opts.label", "NULL")
        if labels == "NULL":
            return {}
        names = written_out(labels, "opts.label", chunk.fence)
        return {k: x for name in names for k, x in self.shelf.options.get(name, {}).items()}

    def current_defaults(self) -> dict[str, str]:
        if not self.late:
            return self.defaults
        return {name: f'.rparity_default("{name}", {x})' for name, x in self.defaults.items()}

    def set_defaults(self, options: dict[str, str], line: Origin) -> None:
        for name in options.keys() & _WHAT:
            raise not_understood(line, f"a default for {name}", "Set it on each chunk.")
        self.defaults |= {name: options[name] for name in _HOW if name in options}

    def steered(
        self, lines: list[Origin], folder: Path, *, certain: bool
    ) -> tuple[list[str], bool]:
        """The code, with our stand-ins for knitr's calls, and whether its end must be marked."""
        code, needs_end, renamed = joined(lines), False, []
        for call in rtext.calls(code, _STEERING):
            line = lines[code.count("\n", 0, call.head.start)]
            needs_end |= call.name in ("setwd", "knit_exit")  # Each acts when its chunk ends.
            if self.follow(call._replace(alone=call.alone and certain), line, folder):
                renamed.append(call)
        for call in reversed(renamed):
            stand_in = f".rparity_{call.name.removesuffix('$set')}"
            code = code[: call.head.start] + stand_in + code[call.head.stop :]
        return code.split("\n"), needs_end

    def follow(self, call: rtext.Call, line: Origin, folder: Path) -> bool:
        """Returns whether the call is left to its stand-in."""
        unnamed, named = rtext.arguments(call.inside)
        if call.name == "opts_chunk$set":
            return self.follow_defaults(call, line)
        if call.name == "opts_knit$set" and "root.dir" in named:
            root = rtext.strings(named["root.dir"])
            self.root, self.rooted = folder / root[0] if root else None, True
            return True
        if call.name == "knit_exit":
            if "fully" in named or len(unnamed) > 1:
                raise not_understood(line, "knit_exit(fully=)", "Leave that argument out.")
            self.ended |= call.alone
            return True
        if call.name == "read_chunk":
            self.shelf.read_chunk(call, folder, line)
            return True
        if call.name in _UNFOLLOWED and re.search(_UNFOLLOWED[call.name], call.inside):
            raise not_understood(line, f"{call.name}()", "Use the chunks' own options.")
        return False

    def follow_defaults(self, call: rtext.Call, line: Origin) -> bool:
        unnamed, named = rtext.arguments(call.inside)
        deciding = [x for name, x in named.items() if name in ("eval", "error", "R.options")]
        known = call.alone and all(rtext.truth(value) is not None for value in deciding)
        self.late |= bool(unnamed or (not known and (deciding or named.keys() & _WHAT)))
        if not self.late and call.alone:
            self.set_defaults(named, line)
        return self.late
