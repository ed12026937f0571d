"""A pair of scripts that is still to be checked, and options that several pairs share."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from rparity.errors import InputError

Keywords = Mapping[str, Any]
# Given for many pairs, these apply wherever the name is found.
_BY_NAME = ("ignore", "pair", "one_based", "tolerance", "atol", "set")
_PATHS = ("reference", "port", "data", "allow_write")
_AT_LINE = re.compile(r"\w@\d")
_BY_LINE = ("ref_lines", "port_lines", "ref_skip", "port_skip")


class Name(NamedTuple):
    option: str
    name: str


@dataclass(frozen=True)
class ScriptPair:
    """`options` are keywords of `check`. `folder` is where the R script was found, if it was."""

    reference: str
    port: str | None
    options: Keywords = field(default_factory=dict)
    shared: frozenset[Name] = frozenset()  # These may be meant for another pair.
    folder: str | None = None

    @property
    def name(self) -> str:
        return os.path.relpath(self.reference, self.folder) if self.folder else self.reference

    @property
    def waivers(self) -> set[Name]:
        """The names by which the whole script is waived."""
        return {Name("ignore", x) for x in (self.name, self.reference)} & self.shared

    def sharing(self, options: Keywords) -> Self:
        """With options that were given for many pairs. They win over its own."""
        if lines := [x for x in _BY_LINE if x in options]:
            raise InputError(f"`{lines[0]}=` is about one script. Give it for that pair alone.")
        if lines := [x.name for x in names_in(options) if _AT_LINE.search(x.name)]:
            raise InputError(f"{lines[0]} names a line of one script. Give it for that pair alone.")
        merged = {x: _merged(self.options.get(x), y) for x, y in options.items()}
        shared = self.shared | ({*names_in(options)} - {*names_in(self.options)})
        return replace(self, options={**self.options, **merged}, shared=shared)

    def without(self, option: str, name: str) -> Self:
        """Without a shared name, or a shared pairing that mentions it."""
        given = self.options.get(option, ())
        partners = given if option == "pair" else {}
        gone = {x for x in given if name in (x, partners.get(x)) and (option, x) in self.shared}
        kept: Any = [x for x in given if x not in gone]
        if isinstance(given, Mapping):
            kept = {x: given[x] for x in kept}
        return replace(self, options={**self.options, option: kept}) if gone else self


def names_in(options: Keywords) -> Iterator[Name]:
    return (Name(x, name) for x in _BY_NAME for name in options.get(x, ()) if name != "*")


def moved(options: Keywords, home: Path) -> dict[str, Any]:
    """With paths that start from `home`."""

    def from_home(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name: from_home(path) for name, path in value.items()}
        if isinstance(value, str):
            return os.path.relpath(os.path.expanduser(value), home)
        return [*map(from_home, value)]

    return {x: from_home(y) if x in _PATHS else y for x, y in options.items()}


def _merged(own: Any, shared: Any) -> Any:
    if isinstance(own, Mapping) and isinstance(shared, Mapping):
        return {**own, **shared}
    if isinstance(own, list | tuple) and isinstance(shared, list | tuple):
        return [*dict.fromkeys([*own, *shared])]
    return shared


def in_one_form(options: Keywords) -> dict[str, Any]:
    """Names as lists and mappings, whichever way `check` would take them."""
    from rparity.pairing.selection import CompareOptions, Selection

    chosen = {x: y for x, y in options.items() if x in CompareOptions.__annotations__}
    selection = Selection.of(**chosen)
    given = {x: y for x, y in options.items() if y is not None}
    return given | {name: getattr(selection, name) for name in chosen}
