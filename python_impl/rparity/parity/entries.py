"""A run's variables and their parts, each with its role: all that could be paired."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from rparity.diff import layout
from rparity.diff.matching import is_copy
from rparity.runners.outline import FIELD, PRINTED
from rparity.runners.roles import Role
from rparity.runners.run import Run
from rparity.values import RValue

_LOCAL = re.compile(r"(.+)\((?:#\d+)?\)\.(.+)")
_MAX_PARTS = 64
_MAX_UNNAMED_PARTS = 8
_MAX_DEPTH = 3


@dataclass(eq=False)
class Entry:
    """`name` is how the user would write it, as in `fit$coefficients`; `key` is its last word."""

    name: str
    key: str
    value: RValue
    role: Role
    local: bool = False
    parent: "Entry | None" = None
    parts: list["Entry"] = field(default_factory=list)
    origin: "Entry | None" = None  # The variable that it was copied from.
    handed_on: bool = False  # Another variable is a copy of it, and speaks for it.

    def lineage(self) -> Iterator["Entry"]:
        yield self
        if self.parent:
            yield from self.parent.lineage()

    def family(self) -> Iterator["Entry"]:
        yield self
        for part in self.parts:
            yield from part.family()

    @property
    def keys(self) -> set[str]:
        """The names under which the script built it."""
        return {self.key} | (self.origin.keys if self.origin else set())

    @property
    def is_printed(self) -> bool:
        """It is no variable, but a value that the script worked out to print it."""
        return self.name.startswith(PRINTED)

    @property
    def is_model(self) -> bool:
        """A fitted model or the like, most of whose parts have no counterpart in a port."""
        value = self.value
        return bool(self.parts) and "class" in value.attributes and not layout.is_frame(value)


@lru_cache(4096)
def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def entries_of(run: Run) -> list[Entry]:
    """Top-level variables, in the order in which the script last assigns them."""
    found = []
    for name, value in run.exact.items():
        local = _LOCAL.fullmatch(name) if "(" in name else None
        key = local[2] if local else name
        role = run.roles.get(f"{local[1]}().{key}" if local else name) or run.roles.get(key)
        if role is None:
            # In Python, a name that the script never assigns is an import.
            imported = run.language == "Python" and run.roles and key != "self"
            role = Role("constant") if imported else Role()
        entry = Entry(name, key, value, role, local=bool(local))
        if role.kind == "result":
            _add_parts(entry, run, 1)
        found.append(entry)
    found.sort(key=lambda entry: entry.role.line)
    everything = [member for entry in found for member in entry.family()]
    if len(everything) > len(found) or any(entry.local or entry.role.copies for entry in found):
        # Functions first, so that a role is handed on through each copy.
        for entry in sorted(everything, key=lambda entry: not entry.local):
            _inherit(entry, everything)
    return found


def _add_parts(entry: Entry, run: Run, depth: int) -> None:
    value = entry.value
    if value.kind != "list" or len(value) > _MAX_PARTS or depth > _MAX_DEPTH:
        return
    in_r, is_object = run.language == "R", "object" in value.marks
    parts = {
        (f"${key}" if in_r else f".{key}" if is_object else f"[{key!r}]", key): part
        for key, part in value.fields().items()
    }
    if not parts and len(value) <= _MAX_UNNAMED_PARTS:
        parts = {
            (f"[[{at + 1}]]" if in_r else f"[{at}]", ""): part for at, part in enumerate(value.data)
        }
    is_counter = "dict" in value.marks and all(key.isdigit() for _, key in parts)
    if is_counter or (not value.fields() and layout.stacked(value).kind != "list"):
        return
    own = replace(entry.role, index=False, built="")
    for (suffix, key), part in parts.items():
        role = run.roles.get(FIELD + key)
        # A field that is only ever set to a literal is still part of the result that holds it.
        if role is None or (role.kind != "result" and not is_object):
            role = own
        child = Entry(entry.name + suffix, key, part, role, entry.local, entry)
        entry.parts.append(child)
        _add_parts(child, run, depth + 1)


def _inherit(entry: Entry, everything: list[Entry]) -> None:
    """`picks = run()` plays the role that the function's own variable played."""
    role = entry.role
    if role.built or entry.is_printed or role.kind in ("input", "constant") or entry.parts:
        return
    copied = {name.rpartition(".")[2] for name in role.copies}
    # Equal scalars may be chance. Equal vectors, one made from the other, are not.
    copied |= set(role.sources) if len(entry.value) > 2 else set()
    origins = [
        other
        for other in everything
        if other.key in copied
        and other is not entry
        and (other.role.built or other.role.index or other.origin or other.local)
        and entry not in _ancestry(other)
        and is_copy(entry.value, other.value)
    ]
    origins = [other for other in origins if other.key == entry.key] or origins
    if role.kind == "temporary":
        # `for n in sizes: picks = run(n)` keeps the result of the last call.
        origins = [other for other in origins if other.local and other.role.built]
    if not origins:
        return
    origin = entry.origin = max(origins, key=lambda other: bool(other.role.built))
    origin.handed_on |= origin.local
    entry.role = replace(
        origin.role,
        kind="result",
        index=role.index or all(other.role.index for other in origins),
        minor=role.minor and not origin.role.built,
        unread=role.unread,
        shown=role.shown,
        sources=(*role.sources, *origin.role.sources),
    )


def _ancestry(entry: Entry) -> Iterator[Entry]:
    while entry.origin:
        entry = entry.origin
        yield entry
