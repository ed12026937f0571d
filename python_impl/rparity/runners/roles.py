"""What each variable is for, judged from how the script's code uses it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from rparity.runners.outline import FIELD, PRINTED, Outline, Site


def _words(text: str) -> set[str]:
    return set(text.split())


_ARITHMETIC = _words("+ - * / ^ ( : c")
_ALLOCATIONS = _words("integer numeric double logical vector rep zeros ones empty list float int")
_READERS = _words(
    "read.csv read.csv2 read.table read.delim read_csv read_csv2 read_table read_tsv read_delim "
    "fread read_excel read.xlsx loadtxt genfromtxt file.path paste paste0 join file.choose"
)
_MAPPERS = _words("sapply vapply lapply replicate")
_PRINTERS = _words("print cat message")
_SIZES = _words("length nrow ncol NROW NCOL dim len shape")
_RESHAPING = _SIZES | _words(
    "[ [[ $ : c - ( as.matrix data.matrix as.data.frame unname names colnames head "
    "values to_numpy array asarray tolist iloc columns copy"
)
_ANONYMOUS = "function"  # The scope of R's unnamed functions.


@dataclass(frozen=True)
class Role:
    """`kind` is "result", "input", "constant" or "temporary"."""

    kind: str = "result"
    index: bool = False  # It holds subscripts, or values collected from them.
    built: str = ""  # How a loop fills it: "collected", "accumulated", or "counted from one".
    minor: bool = False  # It serves only a plot, or is a leftover that nothing reads.
    unread: bool = False
    shown: bool = False  # The script prints it.
    line: int = 0  # Its last assignment.
    loop: int = 0  # The line of the outermost loop that last assigns it.
    draws: tuple[str, ...] = ()  # The families of random draws in that loop, or else behind it.
    sources: tuple[str, ...] = ()  # The names on which its value depends.
    copies: tuple[str, ...] = ()  # The names whose values it may hold as they are.
    calls: tuple[str, ...] = ()  # What its last assignment calls.


def qualified(scope: str, name: str) -> str:
    return name if not scope else FIELD + name if scope == FIELD else f"{scope}().{name}"


@lru_cache(256)
def find_roles(outline: Outline, first: int, last: int) -> dict[str, Role]:
    """The role of each variable once statements `first` to `last` have run."""
    return _Analysis(outline, first, last).roles()


class _Analysis:
    def __init__(self, outline: Outline, first: int, last: int) -> None:
        self.outline = outline
        self.first = first
        self.sites = [site for site in outline.sites if site.function or site.statement <= last]
        self.writes: dict[str, list[Site]] = defaultdict(list)
        for site in self.sites:
            if site.name:
                self.writes[qualified(site.scope, site.name)].append(site)
        self.kinds: dict[str, str] = {}

    def roles(self) -> dict[str, Role]:
        indexes, drawn = self.indexes(), self.only_drawn()
        roles = {}
        for key, writes in self.writes.items():
            final, kind = writes[-1], self.kind(key)
            if kind == "result" and not final.function and final.statement < self.first:
                kind = "temporary"
            looped = [site for site in writes if site.loops]
            loop = looped[-1].loops[0] if looped else None
            unread = not self.readers(key)
            if kind == "constant" and unread and final.calls and not final.calls & _ALLOCATIONS:
                kind = "result"  # Worked out for its own sake, as `0.1 + 0.2` is.
            if kind == "input" and unread and "[" in final.calls and not final.calls & _SIZES:
                kind = "result"  # A part of the table that the script ends with.
            mapped = key in indexes and not _MAPPERS.isdisjoint(final.calls)
            built = "collected" if mapped else self.built(writes)
            sources = self.sources(writes)
            makers = writes + [
                site for site in self.sites if site.name in sources and not site.loops
            ]
            printed = key.startswith(PRINTED)
            roles[key] = Role(
                kind=kind,
                index=key in indexes,
                built=built,
                minor=not built and (printed or key in drawn or (unread and bool(final.loops))),
                shown=printed or any(self.shows(site, final.name) for site in self.readers(key)),
                unread=unread,
                line=final.line,
                loop=0 if loop is None else self.outline.sites[loop].line,
                draws=self.outline.draws(makers if loop is None else self.outline.body(loop)),
                sources=tuple(sorted(sources)),
                copies=tuple(sorted(self.copies(writes))),
                calls=tuple(sorted(final.calls)),
            )
        return roles

    def key(self, site: Site, name: str) -> str:
        """The variable that `name` means at this site."""
        for key in (
            qualified(site.function, name),
            name,
            FIELD + name,
            qualified(_ANONYMOUS, name),
        ):
            if key in self.writes:
                return key
        return qualified(site.function, name)

    def readers(self, key: str) -> list[Site]:
        name = self.writes[key][0].name
        return [
            site
            for site in self.sites
            if name in site.reads and site.name != name and self.key(site, name) == key
        ]

    def shows(self, site: Site, name: str) -> bool:
        """Whether the site prints the variable as it is."""
        computed = any(
            x.line == site.line and x.name.startswith(PRINTED) and name in x.reads
            for x in self.sites
        )
        return site.kind == "use" and not computed and bool(site.calls & _PRINTERS or site.copies)

    def kind(self, key: str) -> str:
        if key not in self.kinds:
            self.kinds[key] = "result"  # A variable that depends on itself is computed.
            self.kinds[key] = self.judge(key, self.writes[key])
        return self.kinds[key]

    def judge(self, key: str, writes: list[Site]) -> str:
        if self.is_clock(key, writes):
            return "temporary"
        if writes[-1].loops or writes[-1].kind == "loop":
            return "temporary" if self.is_temporary(key, writes[-1]) else "result"
        if any(site.kind != "assign" or site.loops or site.guards for site in writes):
            return "result"
        calls = {call for site in writes for call in site.calls}
        read = {self.key(site, name) for site in writes for name in site.reads} - {key}
        kinds = {self.kind(other) if other in self.writes else "unknown" for other in read}
        computed = any(site.name in site.reads for site in writes)
        if not kinds and not computed and calls <= _ARITHMETIC | _ALLOCATIONS:
            return "constant"
        if kinds <= {"constant"} and calls & _ALLOCATIONS - {"rep"} and calls <= _ALLOCATIONS:
            return "constant"
        from_table = "input" in kinds or any(call.startswith(("read", "fread")) for call in calls)
        from_table |= bool(calls & {"loadtxt", "genfromtxt"})
        subtracts = "-" in calls and not calls & {"["}
        if from_table and kinds <= {"input", "constant"} and not subtracts:
            allowed = _RESHAPING if "input" in kinds else _READERS | _RESHAPING
            return "input" if calls <= allowed else "result"
        return "result"

    def is_clock(self, key: str, writes: list[Site]) -> bool:
        """Whether it only counts the passes, for the sake of what each pass computes."""
        steps = [site for site in writes if site.name in site.reads and site.calls]
        ticks = all(x.reads == {x.name} and x.calls == {"+"} and not x.guards for x in steps)
        users = [x for x in self.readers(key) if x.name and not x.name.startswith(PRINTED)]
        return bool(steps and users) and ticks and all(x.loops or x.function for x in steps + users)

    def is_temporary(self, key: str, final: Site) -> bool:
        """Whether each pass of the loop sets it afresh, and nothing needs its last value."""
        if final.kind == "loop":
            return True
        name, loop = final.name, final.loops[0]
        header = self.outline.sites[loop]
        inside = [site for site in self.sites if loop in site.loops]
        if name in header.reads and any(name in site.subscripts for site in inside):
            return final.kind == "assign" and final.reads == {name}  # A `while` loop's counter.
        touch = next(site for site in [header, *inside] if name == site.name or name in site.reads)
        if touch.kind not in ("assign", "loop") or name in touch.reads:
            return False
        if touch.condition > header.line and any(not site.loops for site in self.writes[key]):
            return False
        readers = self.readers(key)
        later = [site for site in readers if site.line > final.line and not site.loops]
        return bool(readers) and not any(site.function == final.function for site in later)

    def built(self, writes: list[Site]) -> str:
        repeated = [
            site for site in writes if site.loops or (site.function and site.scope in ("", FIELD))
        ]
        for site in repeated:
            counters = [self.outline.sites[loop] for loop in site.loops]
            outer = {counter.name for counter in counters[:1]}
            inner = {counter.name for counter in counters[1:]}
            if site.kind == "append" or (site.kind == "element" and site.position & outer):
                return "collected"
            if site.kind == "element" and site.name not in site.reads and not site.position & inner:
                return "collected"
        if not any(site.name in site.reads and site.calls - {"c"} for site in repeated):
            return ""
        return "counted from one" if "ones" in writes[0].calls else "accumulated"

    def indexes(self) -> set[str]:
        found = set()
        for site in self.sites:
            passed = {name for inner in self.outline.reach([site])[1:] for name in inner.subscripts}
            found |= {self.key(site, name) for name in site.subscripts | (passed & site.reads)}
        while True:
            found = {key for key in found if key in self.writes and not self.is_count(key)}
            more = set()
            for key, writes in self.writes.items():
                copied = [self.stored(site) for site in writes if site.reads]
                filled = [site for site in writes if site.reads and not site.calls & _ALLOCATIONS]
                stores = [keys for keys in copied if keys]
                if (
                    stores
                    and len(stores) >= len(filled)
                    and found >= set().union(*stores) - {key} > set()
                ):
                    more.add(key)
                if key in found:
                    more |= {x for keys in stores for x in keys if self.is_plain(x)}
            if not (more := {key for key in more - found if not self.is_count(key)}):
                return found
            found |= more

    def stored(self, site: Site) -> set[str]:
        """The variables that the site copies. `sapply(x, f)` copies what `f` returns."""
        returns = [x for x in self.sites if x.kind == "return" and x.function in site.copies]
        return {self.key(x, name) for x in returns or [site] for name in x.copies}

    def is_plain(self, key: str) -> bool:
        return key in self.writes and self.kind(key) not in ("input", "constant")

    def is_count(self, key: str) -> bool:
        """A total, a count or a size is no position, even where it serves as a subscript."""
        writes = self.writes[key]
        if self.kind(key) == "temporary" or not _MAPPERS.isdisjoint(writes[-1].calls):
            return False
        measured = any(site.calls & (_SIZES | {"sum"}) for site in writes if site.kind == "assign")
        sized = measured and not any(site.calls & _ALLOCATIONS or site.loops for site in writes)
        picks = any(call.startswith(("which", "arg", "sample")) for x in writes for call in x.calls)
        steps = any(site.name in site.reads and "+" in site.calls for site in writes)
        return (sized and not picks) or (steps and writes[-1].kind != "append")

    def only_drawn(self) -> set[str]:
        found: set[str] = set()
        for key in reversed(self.writes):
            readers = self.readers(key)
            if readers and all(x.drawing or qualified(x.scope, x.name) in found for x in readers):
                found.add(key)
        return found

    def sources(self, writes: list[Site]) -> set[str]:
        names: set[str] = set()
        pending = writes
        while pending:
            reached = self.outline.reach(pending)
            loops = [self.outline.sites[loop] for site in reached for loop in site.loops]
            new = {name for site in reached + loops for name in site.reads | site.guards} - names
            names |= new
            pending = [site for site in self.sites if site.name in new]
        return names

    def copies(self, writes: list[Site]) -> set[str]:
        returns = [site for site in self.outline.reach(writes) if site.kind == "return"]
        return {self.key(site, name) for site in writes + returns for name in site.copies}
