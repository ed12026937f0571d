"""Any value that could be a table, as its columns and the keys along both axes."""

from dataclasses import dataclass, replace

from rparity.diff import keys, layout, spelling
from rparity.diff.keys import Keys
from rparity.values import RValue
from rparity.values.model import Packed, objects


@dataclass(frozen=True)
class Table:
    columns: list[RValue]
    header: Keys | None
    rows: Keys | None
    height: int

    @property
    def names(self) -> list[str]:
        return self.header.labels if self.header else [""] * len(self.columns)

    def with_columns(self, places: list[int]) -> "Table":
        header = self.header and self.header.at(places)
        return replace(self, columns=[self.columns[at] for at in places], header=header or None)

    def with_rows(self, places: list[int]) -> "Table":
        columns = [layout.rows(column, places) for column in self.columns]
        return Table(
            columns, self.header, (self.rows and self.rows.at(places)) or None, len(places)
        )

    def transposed(self) -> "Table":
        rows = zip(*map(layout.items, self.columns), strict=False)
        return Table(
            [layout.stacked(as_list(list(row))) for row in rows],
            self.rows,
            self.header,
            len(self.columns),
        )

    def keyed_like(self, other: "Table") -> "Table":
        """With its first column for row keys, if that is where it holds the other's row names."""
        unkeyed = self.rows is None or self.rows.leftover
        if not (unkeyed and other.rows and len(self.columns) > len(other.columns)):
            return self
        rows = Keys((self.columns[0],))
        named = other.header and max(
            spelling.places(other.names, self.names[:1], spelling.OF_NAMES)
        )
        if other.rows.leftover or named == 0 or len(rows) != self.height:
            return self
        if max(keys.places(other.rows, rows)) < 0:
            return self
        return replace(self.with_columns(list(range(1, len(self.columns)))), rows=rows)


def as_list(items: list[RValue]) -> RValue:
    return RValue("list", objects(items))


def of(value: RValue, *, as_row: bool = False) -> Table | None:
    """A vector or a list of scalars is one column, unless it is asked for as a row."""
    shape = value.shape
    if len(shape) > 2:
        return None
    if len(shape) == 2:
        table = Table(layout.columns(value), keys.of(value, 1), keys.of(value), shape[0])
        return _flattened(table) if layout.is_frame(value) else table
    names = keys.of(value)
    if not _holds_scalars(value):
        return _of_vectors(value, names)
    if as_row:
        return Table(layout.items(value), None if names and names.leftover else names, None, 1)
    return Table([layout.part(value, slice(None))], None, names, len(value))


def _holds_scalars(value: RValue) -> bool:
    if isinstance(value, Packed) and value.cells is not None:
        return len(value.cells) == len(value)
    return value.kind != "list" or all(
        item.kind == "NULL" or (item.kind != "list" and len(item) == 1) for item in value.data
    )


def _of_vectors(value: RValue, names: Keys | None) -> Table | None:
    """A dict holds columns, a list holds rows, and a Series holds one column of lists."""
    if "series" in value.marks:
        return Table([layout.part(value, slice(None))], None, names, len(value))
    if names is None and len((stacked := layout.stacked(value)).shape) == 2:
        return of(stacked)
    parts = layout.items(value)
    inner = {(part.shape, tuple(part.texts("names") or ())) for part in parts}
    if len(inner) > 1 or len(parts[0].shape) > 1:
        return Table(parts, names, None, len(parts[0])) if names else None
    table = Table(parts, names, keys.of(parts[0]), len(parts[0]))
    bare = replace(table, columns=[layout.part(part, slice(None)) for part in parts])
    return bare if names else bare.transposed()


def _flattened(table: Table) -> Table:
    """A matrix in a column, as from `aggregate`, becomes the columns that R prints for it."""
    if not any("dimnames" in column.attributes for column in table.columns):
        return table
    names, columns = [], []
    for name, column in zip(table.names, table.columns, strict=True):
        inner = keys.of(column, 1) if len(column.shape) == 2 and column.shape[1] > 1 else None
        names += [f"{name}.{label}" for label in inner.labels] if inner else [name]
        columns += layout.columns(column) if inner else [column]
    return replace(table, columns=columns, header=Keys((spelling.as_vector(names),)))
