"""What each variable is for, judged from all the places where the script's code uses its name."""

from collections import defaultdict
from functools import cached_property
from typing import Literal

from rparity.ledger.vocabulary import ALLOCATIONS, CLOCKS
from rparity.runners.outline import ANONYMOUS, FIELD, Facts, Outline, Site

_MAPPERS = {"sapply", "vapply", "lapply", "replicate"}
_MEASURES = {"length", "nrow", "ncol", "NROW", "NCOL", "dim", "len", "shape", "sum"}


class Variables:
    """Variables are known here as `Site.variable` spells them."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.writes: dict[str, list[Site]] = {}
        self.setters: dict[str, list[Site]] = {}  # By bare name, in any scope.
        self.readers: dict[str, list[Site]] = defaultdict(list)
        for site in outline.sites:
            if site.name:
                self.writes.setdefault(site.variable, []).append(site)
                self.setters.setdefault(site.name, []).append(site)
            for name in site.reads:
                self.readers[name].append(site)
        self.looping = {site.line for site in outline.sites if site.loops}
        self.conditional = {site.line for site in outline.sites if site.condition}
        # The sites at which a function's variable or a field may have been rounded.
        self.rounded: dict[str, list[Site]] = defaultdict(list)
        for site in outline.sites:
            if site.scope and (site.facts.digits or site.facts.copies):
                self.rounded[site.name].append(site)

    def meant(self, site: Site, name: str) -> str:
        """The variable that `name` means at this site."""
        scopes = (f"{site.function}().{name}", name, FIELD + name, f"{ANONYMOUS}().{name}")
        return next((x for x in scopes if x in self.writes), scopes[0])

    def local(self, name: str, line: int) -> str:
        """The variable that `name` means on this line, which may be that of a function's caller."""
        readers = self.readers[name]
        nearest = [x for x in readers if x.line == line] or readers[: name not in self.writes]
        return self.meant(nearest[0], name) if nearest else name

    def shadows(self, name: str, line: int) -> bool:
        """Whether a function's own variable may hide the top-level one on this line."""
        return any(
            name in self.outline.parameters or self.meant(site, name) != name
            for site in self._inner.get(line, ())
            if name in site.reads
        )

    @cached_property
    def _inner(self) -> dict[int, list[Site]]:
        found = defaultdict(list)
        for site in self.outline.sites:
            if site.function or site.scope == ANONYMOUS:
                found[site.line].append(site)
        return found

    def is_temporary(self, variable: str) -> bool:
        """Whether each pass of a loop sets it afresh, and nothing needs its last value."""
        final = self.writes[variable][-1]
        if final.kind == "loop" or not final.loops:
            return final.kind == "loop"
        name, loop = final.name, final.loops[0]
        header, readers = self.outline.sites[loop], self.readers[name]
        if name in header.reads:
            return final.kind == "assign" and final.reads == {name}  # A `while` loop's counter.
        first = next(x for x in self.writes[variable] if loop in x.loops)
        inside = [x.line for x in readers if loop in x.loops]
        if first.kind != "assign" or name in first.reads or min(inside, default=0) < first.line:
            return False
        if first.condition > header.line and not all(x.loops for x in self.writes[variable]):
            return False  # It keeps the best so far.
        later = (x for x in readers if x.line > final.line and not x.loops)
        return not any(x.function == final.function for x in later)

    def built(self, variable: str) -> Literal["", "collected", "accumulated"]:
        writes = self.writes[variable]
        repeated = [x for x in writes if x.loops or (x.function and x.scope in ("", FIELD))]
        for site in repeated:
            outer, *inner = [self.outline.sites[loop].name for loop in site.loops] or [""]
            fresh = site.name not in site.reads and site.position.isdisjoint(inner)
            if site.kind == "append" or (
                site.kind == "element" and (outer in site.position or fresh)
            ):
                return "collected"
        if not _MAPPERS.isdisjoint(writes[-1].calls) and variable in self.indexes:
            return "collected"
        return "accumulated" if any(x.name in x.reads and x.calls - {"c"} for x in repeated) else ""

    @cached_property
    def indexes(self) -> set[str]:
        """Subscripts, what is collected from them, and what they were copied from."""
        found = set[str]()
        for site in self.outline.sites:
            passed = {x for inner in self.outline.reach([site])[1:] for x in inner.facts.subscripts}
            found |= {self.meant(site, x) for x in site.facts.subscripts | (passed & site.reads)}
        found = {x for x in found if x in self.writes and not self._is_count(x)}
        stores = {x: self._stores(x) for x in self.writes} if found else {}
        while True:
            more = {x for x, (held, only) in stores.items() if only and found >= held > set()}
            more |= {y for x in found for y in stores[x][0] if self._varies(y)}
            if not (more := {x for x in more - found if not self._is_count(x)}):
                return found
            found |= more

    def _stores(self, variable: str) -> tuple[set[str], bool]:
        """The variables that it copies, and whether it is never computed in another way."""
        filled = [
            x for x in self.writes[variable] if x.reads or x.facts.outer in self.outline.functions
        ]
        copied = [self._copied(site) for site in filled]
        only = all(x or site.calls & ALLOCATIONS for x, site in zip(copied, filled, strict=True))
        return set[str]().union(*copied) - {variable}, only

    def _copied(self, site: Site) -> set[str]:
        """`f()` and `sapply(x, f)` copy what `f` returns."""
        functions = (
            self.outline.functions.get(x, ()) for x in (*site.facts.copies, site.facts.outer)
        )
        returns = [x for sites in functions for x in sites if x.kind == "return"]
        return {self.meant(x, name) for x in returns or [site] for name in x.facts.copies}

    def _varies(self, variable: str) -> bool:
        return any(x.reads or x.kind == "loop" for x in self.writes.get(variable, ()))

    def _is_count(self, variable: str) -> bool:
        """A total, a count or a size is no position, even where it serves as a subscript."""
        writes = self.writes[variable]
        if self.is_temporary(variable) or not _MAPPERS.isdisjoint(writes[-1].calls):
            return False
        measured = any(site.calls & _MEASURES for site in writes if site.kind == "assign")
        sized = measured and not any(site.calls & ALLOCATIONS or site.loops for site in writes)
        picks = any(
            call.startswith(("which", "arg", "sample", "order")) for x in writes for call in x.calls
        )
        steps = any(site.name in site.reads and "+" in site.calls for site in writes)
        return (sized and not picks) or (steps and writes[-1].kind != "append")

    @cached_property
    def _timed(self) -> set[str]:
        """The names that hold nothing but what the clock said."""
        found = [x.name for x in self.outline.sites if x.name and x.facts.outer in CLOCKS]
        for name in found:
            found += {x.name for x in self.readers[name] if x.name} - {*found}
        writes = (x for x in self.outline.sites if x.name in found and x.reads)
        return {*found} - {
            x.name for x in writes if x.reads.isdisjoint(found) and x.calls.isdisjoint(CLOCKS)
        }

    def is_timed(self, facts: Facts, name: str = "") -> bool:
        return name in self._timed or not (
            facts.calls.isdisjoint(CLOCKS) and facts.reads.isdisjoint(self._timed)
        )

    def sources(self, names: set[str]) -> set[str]:
        """These names, and all on which their values depend."""
        found = [*(names := names - {""})]
        for name in found:
            sites = self.outline.reach(self.setters.get(name, ()))
            new = {x for site in sites for x in site.reads | site.guards}
            found += new - names
            names |= new
        return names
