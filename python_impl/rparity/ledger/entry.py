"""One value of a run, and the parts into which it can be taken without loss."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from rparity.clock import time_left
from rparity.diff import cells, layout
from rparity.values import RValue, proxies
from rparity.values.model import OUTPUT, Leeway, data_frame, objects, strings

MAX_PARTS = 200
_FRACTION = re.compile(r"(?<![\w.])-?\d+\.(\d+)(?:e([-+]\d+))?(?![\w.])")


class Origin(IntEnum):
    """How far a value is from what was given."""

    TYPED = 0
    MADE = 1  # Laid out from typed values, as by `seq`.
    INPUT = 2
    PICKED = 3  # Cut out of those, or converted.
    COMPUTED = 4


@dataclass(frozen=True)
class Role:
    """What the script's code says about a value."""

    origin: Origin = Origin.COMPUTED
    index: bool = False  # It holds subscripts, or values collected from them.
    built: Literal["", "collected", "accumulated"] = ""  # How a loop fills it.
    temporary: bool = False  # Each pass of a loop sets it afresh.
    timed: bool = False  # It comes from the clock.
    sorted: bool = False
    grouped: bool = False  # It has a row for each group.
    end: bool = True  # No other variable is made from it.
    outer: str = ""
    calls: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    draws: frozenset[str] = frozenset()  # The families of random draws behind it.
    digits: frozenset[int] = frozenset()  # The places to which it was rounded.
    line: int = 0


class Time(NamedTuple):
    """One of the times that an expression was shown."""

    order: tuple[int, ...]
    label: str
    value: RValue
    text: str
    key: str = ""  # The name of the group that was shown beside it.


@dataclass(frozen=True, eq=False)
class Entry:
    """`name` is how the user writes it, as in `fit$coefficients`. `key` is its variable or field.

    An expression that is shown again and again is one entry, which holds all of its `times`.
    """

    name: str
    value: RValue
    kind: Literal["shown", "fixed", "written", "held"]
    in_r: bool
    line: int = 0
    order: tuple[int, ...] = ()
    key: str = ""
    label: str = ""
    role: Role = Role()
    times: tuple[Time, ...] = ()
    parent: "Entry | None" = None
    scope: Literal["final", "earlier", "local", "one call"] = "final"
    alias: str = ""
    # Where it is one number of a vector, or one of the times of an expression: which, from 0.
    place: int = -1
    axis: Literal["", "row", "column"] = ""  # Where it is a line of a matrix.
    # The roles of the script's fields, by name.
    fields: Any = None

    def __post_init__(self) -> None:
        time_left()

    @property
    def is_shown(self) -> bool:
        return self.kind in ("shown", "fixed")

    @property
    def is_element(self) -> bool:
        return self.place >= 0

    @property
    def is_cell(self) -> bool:
        """It is one of the values of a vector or a table, and was not shown on its own."""
        in_a_line = self.parent is not None and bool(self.parent.axis)
        return (self.is_element or in_a_line) and len(self.root.times) < 2

    @property
    def is_record(self) -> bool:
        """A list or an object, whose parts need not be of one kind."""
        return self.value.kind == "list" and len(self.value.shape) == 1 and len(self.times) < 2

    def lineage(self) -> Iterator["Entry"]:
        entry: Entry | None = self
        while entry:
            yield entry
            entry = entry.parent

    @property  # Kept, it would be a cycle, and large values would wait for the collector.
    def root(self) -> "Entry":
        return self.parent.root if self.parent else self

    @cached_property
    def view(self) -> RValue | None:
        return proxies.view_of(self.value, shown=self.is_shown)

    @cached_property
    def view_fields(self) -> list["Entry"]:
        fields = self.view.fields() if self.view else {}
        return [self._field(key, value, ".") for key, value in fields.items()]

    @cached_property
    def family(self) -> str:
        """For a field of a model or a test, what sort of one that is."""
        parent = self.parent
        if parent and parent.view and self in parent.view_fields:
            return str(parent.view.attributes["family"].data[0])
        return ""

    @cached_property
    def parts(self) -> list["Entry"]:
        value = self.value
        if len(self.times) > 1:
            return [
                self._part(
                    f"[{at}]",
                    x.value,
                    order=x.order,
                    label=x.key or x.label,
                    key=self.key,
                    times=(x,),
                    place=at - self.in_r,
                )
                for at, x in enumerate(self.times, self.in_r)
            ]
        if value.opaque_reason or len(value.shape) > 2 or value.shape[-1] > MAX_PARTS:
            return []
        if value.inherits(proxies.VIEW_CLASS):
            return self.view_fields
        if len(value.shape) == 2:
            return self._lines(1, layout.columns(value))
        if fields := value.fields():
            return [
                self._field(key, x, "." * ("object" in value.marks), at)
                for at, (key, x) in enumerate(fields.items())
            ]
        if len(value) == 1 and value.kind != "list":
            return []
        labels = value.labels() or [""] * len(value)
        brackets = "[[{}]]" if self.in_r and value.kind == "list" else "[{}]"
        return [
            self._part(
                brackets.format(at + self.in_r), item, at, label=str(labels[at] or ""), place=at
            )
            for at, item in enumerate(layout.items(value))
        ]

    @cached_property
    def rows(self) -> list["Entry"]:
        value = self.value
        if len(value.shape) != 2 or max(value.shape) > MAX_PARTS or len(self.times) > 1:
            return []
        cells_ = [layout.items(column) for column in layout.columns(value)]
        if any(len(column) != value.shape[0] for column in cells_):
            return []
        return self._lines(0, [layout.stacked(_listed(row)) for row in zip(*cells_, strict=True)])

    @cached_property
    def phrase(self) -> "Entry | None":
        """All that its printing put out. Where no digits are lost in that, it can stand in."""
        text = self.times[0].text if len(self.times) == 1 else ""
        if not text or (
            self.in_r and self.value.kind == "double" and not cells.is_whole(self.value)
        ):
            return None
        if self.in_r and self.value.kind == "character" and text.strip() == self.value.data[0]:
            return None  # It stands alone, so its spaces count.
        return self._part(" as text", strings(re.sub(r"\s", "", text)), label=self.label)

    @cached_property
    def other_shapes(self) -> list["Entry"]:
        """A port's lines as the strings that R may keep, and its pairs as a named vector."""
        texts = [x.text.strip() for x in self.times if x.text]
        if texts and len(texts) == len(self.times):
            lines = [x.strip() for x in texts[0].split("\n")] if len(texts) == 1 else texts
            return [self._part(" as printed", strings(*lines), label=self.label)]
        pairs = self.value.data if self.is_record and 1 < len(self.value) <= MAX_PARTS else ()
        if not len(pairs) or any(
            x.kind != "list" or len(x) != 2 or x.data[0].kind != "character" for x in pairs
        ):
            return []
        values = layout.stacked(RValue("list", objects(x.data[1] for x in pairs)))
        names = {"names": strings(*(x.data[0].data[0] for x in pairs))}
        return [
            self._part(" by key", values.with_attributes(names), key=self.key, label=self.label)
        ]

    @cached_property
    def figures(self) -> list["Entry"]:
        """The numbers in a duration, or in a library's output, at the digits that it printed."""
        text = "\n".join(self.value.data) if self.role.outer == OUTPUT and not self.parent else ""
        found = []
        if self.value.inherits("difftime"):  # R shows a number, in units of its own choice.
            found.append(
                self._part(" in its units", RValue(self.value.kind, self.value.data), key=self.key)
            )
        for at, figure in enumerate(_FRACTION.finditer(text)):
            leeway = Leeway(decimals=len(figure[1]) - int(figure[2] or 0))
            value = RValue("double", np.array([float(figure[0])]), leeway=leeway)
            found.append(self._part(f" figure {at + 1}", value, at))
        return found

    @cached_property
    def keys(self) -> "Entry | None":
        """The labels of its rows. They are no value of the script's, so they count as an input."""
        labels = self.value.labels() if 1 < self.value.shape[0] <= MAX_PARTS else None
        if not labels:
            return None
        value = strings(*labels).with_attributes({"names": strings(*labels)})
        return replace(self._part(" labels", value, role=Role(Origin.INPUT)), parent=None)

    @cached_property
    def forms(self) -> list[list["Entry"]]:
        """Each way to check this value piece by piece. A model's insides are none of them."""
        required = (self.view.texts("required") or ()) if self.view else ()
        forms = [[x for x in self.view_fields if x.key in required]]
        if not self.is_model:
            forms += [self.parts, [] if layout.is_frame(self.value) else self.rows]
        return [
            form for form in [*forms, self.figures, [self.phrase] if self.phrase else []] if form
        ]

    @cached_property
    def is_model(self) -> bool:
        value = self.value
        fitted = self.view is not None or proxies.is_model(value)
        return fitted and value.kind == "list" and not layout.is_frame(value)

    @cached_property
    def _cuts(self) -> dict[object, "Entry"]:
        return {}

    def with_rows(self, which: slice) -> "Entry":
        if (key := (which.start, which.stop)) not in self._cuts:
            suffix = f"[{which.start or ''}:{which.stop or ''}]"
            self._cuts[key] = self._part(
                suffix, _rows(self.value, which), key=self.key, label=self.label
            )
        return self._cuts[key]

    def _part(self, suffix: str, value: RValue, *at: int, **changes: Any) -> "Entry":
        own: dict[str, Any] = {
            "order": (*self.order, *at),
            "key": "",
            "label": "",
            "times": (),
            "alias": "",
            "place": -1,
            "axis": "",
        }
        return replace(self, name=self.name + suffix, value=value, parent=self, **own | changes)

    def _field(self, key: str, value: RValue, dot: str, *at: int) -> "Entry":
        suffix = f"${key}" if self.in_r else f".{key}" if dot else f"[{key!r}]"
        own = self.fields(key) if self.fields else Role()
        role = replace(self.role, index=own.index, built=own.built)
        return self._part(suffix, layout.inheriting(value, self.value), *at, key=key, role=role)

    def _lines(self, axis: int, lines: list[RValue]) -> list["Entry"]:
        """Rows or columns, each with the labels of the other axis."""
        names = None if "unnamed" in self.value.marks and axis else self.value.labels(axis)
        if across := self.value.labels(1 - axis):
            labels = {"names": strings(*across)}
            lines = [x.with_attributes(labels) if x.shape == (len(across),) else x for x in lines]
        if names and axis and layout.is_frame(self.value):
            return [
                self._field(str(key), x, "", at)
                for at, (key, x) in enumerate(zip(names, lines, strict=True))
            ]
        form = ("[{}, ]", "[, {}]") if self.in_r else ("[{}, :]", "[:, {}]")
        return [
            self._part(
                form[axis].format(at + self.in_r),
                x,
                at,
                axis="column" if axis else "row",
                label=str(names[at]) if names else "",
            )
            for at, x in enumerate(lines)
        ]


def _listed(values: tuple[RValue, ...]) -> RValue:
    return RValue("list", objects(values))


def _rows(value: RValue, which: slice) -> RValue:
    labels = value.labels(0)
    names = strings(*labels[which]) if labels else None
    if len(value.shape) == 1:
        return layout.part(value, which).with_attributes({"names": names} if names else {})
    columns = [layout.part(column, which) for column in layout.columns(value)]
    headings = value.labels(1)
    table = data_frame(headings or map(str, range(len(columns))), columns, names or len(columns[0]))
    return replace(table, marks=value.marks + ("unnamed",) * (not headings))
