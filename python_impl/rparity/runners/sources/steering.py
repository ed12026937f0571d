"""The calls by which a document's code steers knitr, such as `opts_chunk$set` and `knit_exit`."""

import re
from pathlib import Path

from rparity.runners.sources import rtext
from rparity.runners.sources.borrowing import Shelf, not_understood
from rparity.runners.sources.markdown import joined
from rparity.runners.sources.source import Origin

# The options that decide how a chunk runs, as rmarkdown sets them, and those that decide what.
HOW = {"eval": "TRUE", "error": "FALSE", "include": "TRUE", "tidy": "FALSE", "R.options": "NULL"}
_WHAT = ("child", "code", "file", "engine", "ref.label", "opts.label")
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
_FOLLOWED = ("opts_chunk$set", "opts_knit$set", "knit_exit", "read_chunk", "setwd", "source")
_STEERING = "|".join(map(re.escape, (*_FOLLOWED, *_UNFOLLOWED)))


class Steering:
    """What those calls have set so far."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.defaults = dict(HOW)
        self.passed: dict[str, str] = {}  # A chunk's options are its children's defaults.
        self.root: Path | None = None
        self.rooted = False  # `root.dir` has been set, perhaps to a folder that is computed.
        self.late = False  # From here on, the defaults are known only at run time.
        self.ended = False

    def current_defaults(self) -> dict[str, str]:
        if not self.late:
            return self.defaults | self.passed
        late = {name: f'.rparity_default("{name}", {x})' for name, x in self.defaults.items()}
        return late | self.passed

    def set_defaults(self, options: dict[str, str], line: Origin) -> None:
        for name in options.keys() & _WHAT:
            raise not_understood(line, f"a default for {name}", "Set it on each chunk.")
        self.defaults |= {name: options[name] for name in HOW if name in options}

    def steered(
        self, lines: list[Origin], folder: Path, *, certain: bool
    ) -> tuple[list[str], bool]:
        """The code, with our stand-ins for knitr's calls, and whether its end must be marked."""
        code, needs_end, renamed = joined(lines), False, []
        if passed_on := re.search(r"opts_chunk\$set\b(?!\s*\()", rtext.masked(code)):
            line = lines[code.count("\n", 0, passed_on.start())]
            raise not_understood(line, "opts_chunk$set as a value", "Call it by name.")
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
        if call.name == "source" and unnamed:
            self.follow_sourced(call, folder / "".join(rtext.strings(unnamed[0]) or ()), line)
        if call.name == "read_chunk":
            self.shelf.read_chunk(call, folder, line)
            return True
        if call.name in _UNFOLLOWED and re.search(_UNFOLLOWED[call.name], call.inside):
            raise not_understood(line, f"{call.name}()", "Use the chunks' own options.")
        return False

    def follow_defaults(self, call: rtext.Call, line: Origin) -> bool:
        unnamed, named = rtext.arguments(call.inside)
        if clash := named.keys() & self.passed.keys() - {"include", "tidy"}:
            raise not_understood(
                line, f"a second default for {min(clash)}", "Set it on each chunk."
            )
        deciding = [x for name, x in named.items() if name in ("eval", "error", "R.options")]
        known = call.alone and all(rtext.truth(value) is not None for value in deciding)
        self.late |= bool(unnamed or (not known and (deciding or named.keys() & _WHAT)))
        if not self.late and call.alone:
            self.set_defaults(named, line)
        return self.late

    def follow_sourced(self, sourcing: rtext.Call, path: Path, line: Origin) -> None:
        """Books keep their defaults in one script. It is run as it is, with no stand-ins."""
        lines = self.shelf.lines(path, line) if path.is_file() else []
        for call in rtext.calls(joined(lines), r"opts_chunk\$set"):
            call = call._replace(alone=call.alone and sourcing.alone)
            if re.search(_RUNNING, call.inside) and self.follow_defaults(call, line):
                what = f"opts_chunk$set() in {path.name}"
                raise not_understood(line, what, "Move it into the document.")
