"""All that a run showed, wrote and held, as entries."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rparity.diff import layout
from rparity.ledger import files
from rparity.ledger.entry import Entry, Origin, Role, Time
from rparity.ledger.flow import LAST, flow_of
from rparity.ledger.precision import Fits, with_digits
from rparity.runners.observations import PRINTED, Observation, tidy
from rparity.runners.run import Run
from rparity.values import RValue, proxies
from rparity.values.model import OUTPUT, objects, strings

_LOCAL = re.compile(r"(.+)\((#\d+)?\)\.(.+)")
# A variable keeps its name where it is only rounded or cut short on its way out.
_PRESENTERS = {"round", "signif", "print", "(", "float", "int", "around", "head", "tail"}


class _Series(NamedTuple):
    """The times of one expression in one statement. `keys` are the labels that go with them."""

    first: Observation
    times: list[Time]
    keys: list[str] | None = None


class Entries:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.in_r = run.language == "R"
        self.flow = flow_of(run.outline, run.language, run.plan, tuple(run.unfinished))
        counts = run.plan.first
        self.observed = [
            x for x in run.observations if x.kind in ("held", "written") or x.statement >= counts
        ]
        # For each entry that was shown, the first observation of it.
        self.first: dict[Entry, Observation] = {}

    @cached_property
    def variables(self) -> list[Entry]:
        return sorted(self._variables.values(), key=lambda entry: entry.order)

    def variable(self, name: str) -> Entry:
        return self._variables[name]

    @cached_property
    def _variables(self) -> dict[str, Entry]:
        places = {site.name: place for place, site in enumerate(self.run.outline.sites)}
        found = {}
        for name, value in self.run.exact.items():
            local = _LOCAL.fullmatch(name) if "(" in name else None
            key = local[3] if local else name
            role = self.flow.role(f"{local[1]}().{key}" if local else name)
            scope = "one call" if local and local[2] else "local" if local else "final"
            order = (role.line, places.get(key, 0))
            found[name] = self._entry(name, value, role, "held", key=key, scope=scope, order=order)
        return {name: _as_input(entry, found) for name, entry in found.items()}

    @cached_property
    def passing(self) -> list[Entry]:
        """Variables as they were before they were replaced, and values that got no name."""
        found = []
        for seen in (x for x in self.observed if x.kind == "held"):
            if seen.name:
                role = self.flow.role(seen.name, seen.statement - 1)
            else:
                role = replace(self._role(seen), line=seen.line)
            name = f"{seen.name or 'value'}@{self._line(role.line)}"
            scope = "earlier" if seen.name else "final"
            found.append(
                self._entry(
                    name, seen.value, role, "held", key=seen.name, scope=scope, order=(role.line, 0)
                )
            )
        return found

    @cached_property
    def written(self) -> list[Entry]:
        found = []
        for seen in (x for x in self.observed if x.kind == "written"):
            naming = (
                x for x in self.run.outline.sites for y in x.facts.texts if y.endswith(seen.name)
            )
            role = Role(line=next((site.line for site in naming), seen.line))
            content = files.content(seen.name, seen.value)
            found.append(
                self._entry(seen.name, content, role, "written", key=seen.name, order=(LAST,))
            )
        return found

    @cached_property
    def shown(self) -> list[Entry]:
        counts: Counter[int] = Counter()
        for series in self._series():
            line = self._line(series.first.line)
            if series.first.kind == "fixed":
                name = f"text@{line}"
            else:
                counts[line] += 1
                name = f"{PRINTED}{line}" + f".{counts[line]}" * (counts[line] > 1)
            self.first[self._shown(name, series)] = series.first
        return [*self.first]

    @cached_property
    def printings(self) -> dict[tuple[int, int], list[Entry]]:
        """The values that each statement shows at each line."""
        found: dict[tuple[int, int], list[Entry]] = {}
        for entry in (x for x in self.shown if x.kind == "shown"):
            found.setdefault((self.first[entry].statement, entry.line), []).append(entry)
        return found

    @cached_property
    def shown_names(self) -> set[str]:
        return {entry.key for entry in self.shown}

    def unsaid(self, text: str) -> Entry:
        """Stands for a text that the script holds, and did not show."""
        line = next((x.line for x in self.run.outline.sites if text in map(tidy, x.facts.texts)), 0)
        return self._entry(f"text@{self._line(line)}", strings(), Role(line=line), "fixed")

    def _entry(self, name: str, value: RValue, role: Role, kind: Any, **more: Any) -> Entry:
        value = self._fits.with_precision(value, role)
        value = with_digits(value, role.digits) if role.digits else value
        return Entry(
            name, value, kind, self.in_r, role.line, role=role, fields=self.flow.field, **more
        )

    @cached_property
    def _fits(self) -> Fits:
        held = [
            *self.run.exact.items(),
            *((x.name, x.value) for x in self.observed if x.kind == "held"),
        ]
        views: dict[str, list[RValue]] = {}
        for name, value in held:
            if (
                value.kind == "list"
                and (view := proxies.view_of(value, shown=False))
                and view.fields()
            ):
                views.setdefault(name.rpartition(").")[2], []).append(view)
        return Fits(views, self.run.outline.sites)

    def _line(self, line: int) -> int:
        """As the user's file counts it."""
        return self.run.source.origin(line).at if self.run.source.origins else line

    def _role(self, seen: Observation) -> Role:
        if not seen.code:
            return Role(outer=OUTPUT)
        role = self.flow.expression(self.run.outline.facts(seen.code), seen.statement)
        hidden = (x for x in role.reads if self.flow.variables.shadows(x, seen.line))
        if any(self.flow.version(x, seen.statement)[1] >= 0 for x in hidden):
            return replace(role, origin=Origin.COMPUTED)
        return role

    def _is_chosen(self, fixed: Observation) -> bool:
        outline = self.run.outline
        return bool(outline.chosen) and not outline.chosen.isdisjoint(
            outline.facts(fixed.code).texts
        )

    def _series(self) -> Iterator[_Series]:
        groups: dict[object, _Series] = {}
        heading = ""  # Text that stands alone labels the value after it.
        for order, seen in enumerate(x for x in self.observed if x.kind in ("shown", "fixed")):
            key: object = (seen.statement, seen.line, seen.code, seen.label)
            label, heading = seen.label or heading, ""
            if seen.kind == "fixed":
                label, heading = (
                    "",
                    tidy(seen.text) if seen.value.data[0] == tidy(seen.text) else "",
                )
                key = seen.statement if self._is_chosen(seen) else key
            series = groups.get(key) or groups.setdefault(key, _Series(seen, []))
            series.times.append(Time((order,), label, _trimmed(seen.value), seen.text))
        keys: dict[object, list[str] | None] = {}
        for series in groups.values():
            printing = (series.first.statement, series.first.line, len(series.times))
            if series.first.kind == "shown" and not keys.get(printing):
                keys[printing] = _keys(series.times)
            yield series._replace(keys=keys.get(printing) if series.first.kind == "shown" else None)

    def _shown(self, name: str, series: _Series) -> Entry:
        seen, times, keys = series
        role, key, alias = self._role(seen), "", ""
        if seen.kind == "fixed":
            role = Role(Origin.COMPUTED if self._is_chosen(seen) else Origin.TYPED)
        elif len(role.reads) == 1 and role.calls <= _PRESENTERS:
            (key,) = role.reads
            own = self.flow.role(self.flow.variables.local(key, seen.line), seen.statement)
            role = replace(role, index=own.index, built=own.built, temporary=own.temporary)
            is_final = self.flow.version(key) == self.flow.version(key, seen.statement)
            if (
                key in self.run.exact
                and is_final
                and not self.flow.variables.shadows(key, seen.line)
                and not role.calls - {"(", "print"}
                and not times[1:]
            ):
                name, alias = key, name
        if role.digits:
            times = [x._replace(value=with_digits(x.value, role.digits)) for x in times]
        value = times[0].value
        if len(times) > 1:
            value = layout.stacked(RValue("list", objects(x.value for x in times)))
            if keys and value.shape == (len(keys),):
                value = value.with_attributes({"names": strings(*keys)})
                times = [x._replace(key=key_) for x, key_ in zip(times, keys, strict=True)]
        more = {"key": key, "alias": alias, "order": times[0].order, "label": times[0].label}
        return self._entry(
            name, value, replace(role, line=seen.line), seen.kind, times=tuple(times), **more
        )


def _as_input(entry: Entry, variables: dict[str, Entry]) -> Entry:
    """A port takes a column of its table in too many ways for its code to tell, as in `d.age`."""
    tables = [] if entry.in_r else [variables[x] for x in entry.role.reads if x in variables]
    for table in (x.value for x in tables if x.role.origin == Origin.INPUT):
        columns = table.data if layout.is_frame(table) and entry.value.kind != "list" else ()
        if any(len(x) > 1 and np.array_equal(x.data, entry.value.data) for x in columns):
            return replace(entry, role=replace(entry.role, origin=Origin.INPUT))
    return entry


def _keys(times: list[Time]) -> list[str] | None:
    """Strings that all differ, as the names of groups do."""
    texts = [x.value.data[0] for x in times if x.value.kind == "character" and len(x.value) == 1]
    return texts if 1 < len(times) == len(set(texts)) else None


def _trimmed(value: RValue) -> RValue:
    if value.kind != "character" or len(value) != 1 or value.data[0] is None:
        return value
    text = value.data[0].strip()
    return value if text == value.data[0] else replace(value, data=objects([text]))
