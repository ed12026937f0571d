"""All that a run showed, wrote and held, as entries."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from rparity.diff import layout
from rparity.ledger import files
from rparity.ledger.entry import Entry, Origin, Role, Time
from rparity.ledger.flow import LAST, Flow, flow_of
from rparity.runners.observations import PRINTED, Observation, tidy
from rparity.runners.run import Run
from rparity.values import RValue
from rparity.values.model import Leeway, objects, strings

_LOCAL = re.compile(r"(.+)\((#\d+)?\)\.(.+)")
# A variable keeps its name where it is only rounded on its way out.
_PRESENTERS = {"round", "signif", "print", "(", "float", "int", "around", "head", "tail"}


class Entries:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.in_r = run.language == "R"
        self.flow: Flow = flow_of(run.outline, run.plan, tuple(run.unfinished))
        self.observed = [
            x for x in run.observations if x.kind != "shown" or x.statement >= run.plan.first
        ]
        # For each entry that was shown, the first observation of it.
        self.first: dict[Entry, Observation] = {}

    def _entry(self, name: str, value: RValue, role: Role, **more: object) -> Entry:
        value = _with_digits(value, role.digits) if role.digits else value
        return Entry(name, value, in_r=self.in_r, role=role, fields=self.flow.field, **more)  # type: ignore[arg-type]

    def variable(self, name: str) -> Entry:
        local = _LOCAL.fullmatch(name) if "(" in name else None
        key = local[3] if local else name
        role = self.flow.role(f"{local[1]}().{key}" if local else name)
        scope = "one call" if local and local[2] else "local" if local else "final"
        order = (role.line, self._positions.get(key, 0))
        return self._entry(
            name,
            self.run.exact[name],
            role,
            kind="held",
            key=key,
            scope=scope,
            line=role.line,
            order=order,
        )

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {site.name: place for place, site in enumerate(self.run.outline.sites)}

    @cached_property
    def variables(self) -> list[Entry]:
        return sorted(map(self.variable, self.run.exact), key=lambda entry: entry.order)

    @cached_property
    def passing(self) -> list[Entry]:
        """Variables as they were before they were replaced, and values that got no name."""
        found = []
        for seen in (x for x in self.observed if x.kind == "held"):
            if seen.name:
                role = self.flow.role(seen.name, seen.statement - 1)
                name, line = f"{seen.name}@{self._line(role.line)}", role.line
            else:
                role = self.flow.expression(self.run.outline.facts(seen.code), seen.statement)
                name, line = f"value@{self._line(seen.line)}", seen.line
            scope = "earlier" if seen.name else "final"
            found.append(
                self._entry(
                    name,
                    seen.value,
                    role,
                    kind="held",
                    key=seen.name,
                    scope=scope,
                    line=line,
                    order=(line, 0),
                )
            )
        return found

    @cached_property
    def written(self) -> list[Entry]:
        return [
            self._entry(
                x.name,
                files.content(x.name, x.value),
                Role(),
                kind="written",
                key=x.name,
                line=self._writes(x.name),
                order=(LAST,),
            )
            for x in self.observed
            if x.kind == "written"
        ]

    def _writes(self, file: str) -> int:
        sites = self.run.outline.sites
        return next(
            (
                x.line
                for x in sites
                if any(y and file.endswith(y) for y in x.facts.texts if "." in y)
            ),
            0,
        )

    @cached_property
    def shown(self) -> list[Entry]:
        names: Counter[int] = Counter()
        found = []
        for times, seen, keys in self._series():
            line = self._line(seen.line)
            names[line] += seen.kind == "shown"
            name = f"{PRINTED}{line}" + f".{names[line]}" * (names[line] > 1)
            found.append(
                entry := self._shown(
                    name if seen.kind == "shown" else f"text@{line}", times, seen, keys
                )
            )
            self.first[entry] = seen
        return found

    @cached_property
    def printings(self) -> Counter[tuple[int, int]]:
        """How many expressions each statement shows at each line."""
        return Counter((x.statement, x.line) for x in self.first.values() if x.kind == "shown")

    def _line(self, line: int) -> int:
        return self.run.source.origin(line).at if self.run.source.origins else line

    def _series(self) -> Iterator[tuple[list[Time], Observation, list[str] | None]]:
        """The times of each expression in one statement, with the labels shown just before it."""
        groups: dict[object, tuple[list[Time], Observation]] = {}
        heading, before = "", None
        for order, seen in enumerate(x for x in self.observed if x.kind in ("shown", "fixed")):
            key: object = (seen.statement, seen.line, seen.code, seen.label)
            if seen.kind == "fixed":
                heading = seen.value.data[0] if seen.value.data[0] == tidy(seen.text) else ""
                key = (seen.statement, "chosen") if self.is_chosen(seen) else key
            time = Time(
                (order,),
                seen.label or (heading if seen.kind == "shown" else ""),
                _trimmed(seen.value),
                seen.text,
            )
            groups.setdefault(key, ([], seen))[0].append(time)
            heading = heading if seen.kind == "fixed" else ""
        for times, seen in groups.values():
            keys = _keys(times) if seen.kind == "shown" else None
            if (
                before
                and before[1]
                and (before[0].statement, before[0].line) == (seen.statement, seen.line)
            ):
                keys = before[1] if len(before[1]) == len(times) else keys
            yield times, seen, keys
            before = (seen, keys)

    def unsaid(self, text: str) -> Entry:
        """Stands for a text that the script holds, and did not show."""
        sites = self.run.outline.sites
        line = next((x.line for x in sites if text in map(tidy, x.facts.texts)), 0)
        return self._entry(f"text@{self._line(line)}", strings(), Role(), kind="fixed", line=line)

    def is_chosen(self, fixed: Observation) -> bool:
        return not self.run.outline.chosen.isdisjoint(self.run.outline.facts(fixed.code).texts)

    def _shown(
        self, name: str, times: list[Time], seen: Observation, keys: list[str] | None
    ) -> Entry:
        facts = self.run.outline.facts(seen.code)
        role = self.flow.expression(facts, seen.statement) if seen.code else Role()
        key = min(facts.reads) if len(facts.reads) == 1 and facts.calls <= _PRESENTERS else ""
        if seen.kind == "fixed":
            role, key = Role(Origin.COMPUTED if self.is_chosen(seen) else Origin.TYPED), ""
        elif key:
            own = self.flow.role(self.flow.variables.local(key, seen.line), seen.statement)
            role = replace(role, index=own.index, built=own.built, temporary=own.temporary)
        alias = ""
        if key in self.run.exact and not facts.calls - {"(", "print"} and len(times) == 1:
            is_final = self.flow.version(key) == self.flow.version(key, seen.statement)
            name, alias = (key, name) if is_final else (name, "")
        if role.digits:
            times = [x._replace(value=_with_digits(x.value, role.digits)) for x in times]
        value = times[0].value
        if len(times) > 1:
            value = layout.stacked(RValue("list", objects(x.value for x in times)))
            named = keys and value.shape == (len(keys),)
            value = value.with_attributes({"names": strings(*keys)}) if keys and named else value
        first = times[0]
        return self._entry(
            name,
            value,
            role,
            kind=seen.kind,
            key=key,
            alias=alias,
            line=seen.line,
            order=first.order,
            label=first.label,
            times=tuple(times),
        )


def _keys(times: list[Time]) -> list[str] | None:
    """Strings that all differ, as the names of groups do."""
    texts = [x.value.data[0] for x in times if x.value.kind == "character" and len(x.value) == 1]
    return texts if 1 < len(times) == len(set(texts)) else None


def _trimmed(value: RValue) -> RValue:
    if value.kind != "character" or len(value) != 1 or value.data[0] is None:
        return value
    return replace(value, data=objects([value.data[0].strip()]))


@np.errstate(all="ignore")
def _with_digits(value: RValue, digits: frozenset[int]) -> RValue:
    """Mark the numbers that the code has rounded. A table may hold others beside them."""
    if value.kind == "list":
        return replace(value, data=objects(_with_digits(x, digits) for x in value.data))
    if value.kind not in ("double", "integer") or value.leeway or "class" in value.attributes:
        return value
    for places in sorted(digits, reverse=True):
        if np.allclose(
            np.round(value.data, places), value.data, rtol=1e-14, atol=0, equal_nan=True
        ):
            return replace(value, leeway=Leeway(decimals=places))
    return value
