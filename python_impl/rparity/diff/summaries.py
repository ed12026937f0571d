"""R's `summary` of a vector or a data frame, against pandas' `describe`."""

from rparity.diff import frames, keys, layout, lists, spelling, tables
from rparity.diff.keys import Keys
from rparity.diff.model import Note
from rparity.diff.tables import Table
from rparity.diff.walk import Walk
from rparity.values import RValue
from rparity.values.model import FIGURES

_DESCRIBED = {"Min.": "min", "1st Qu.": "25%", "Median": "50%", "Mean": "mean", "3rd Qu.": "75%"}
_DESCRIBED |= {"Max.": "max", "count": "count"}


def applies(r: RValue, port: RValue) -> bool:
    if not r.attributes.get(FIGURES):
        if not (r.inherits("summaryDefault") and "1st Qu." in (r.texts("names") or ())):
            return False
        return any(axis and "25%" in axis.labels for axis in (keys.of(port), _header(port)))
    return port.kind == "list"


def _header(port: RValue) -> Keys | None:
    return keys.of(port, 1) if layout.is_frame(port) else None


def compare(walk: Walk, r: RValue, port: RValue, path: str) -> None:
    left, right = _figures(walk, r), tables.of(port)
    if right is None:
        walk.wrong_shape(path, r, port)
    right = right.transposed() if "25%" in right.names else right.keyed_like(left)
    if not (right.rows and left.rows) or any(len(x) != right.height for x in right.columns):
        walk.wrong_type(path, r, port)
    wanted = {label: at for at, label in enumerate(left.rows.labels)}
    shared = sorted((wanted[x], at) for at, x in enumerate(right.rows.labels) if x in wanted)
    right = right.with_rows([at for _, at in shared])
    if not right.rows:
        walk.wrong_type(path, r, port)
    if FIGURES in r.attributes:
        right = _without_other_columns(walk, r, left, right)
    names = left.names

    def path_of(at: int) -> str:
        return path + lists.subscript(names[at], at) if left.header else path

    frames.compare_tables(walk, left, right, path, path_of, grouped=False)


def _figures(walk: Walk, r: RValue) -> Table:
    figures = r.attributes.get(FIGURES)
    columns = layout.items(layout.inheriting(figures, r)) if figures else [r]
    names = columns[0].texts("names") or []
    places = [at for at, name in enumerate(names) if name in _DESCRIBED]
    if len(places) < len(names):
        walk.note(Note.PART_OF_SUMMARY)  # `describe` counts the values, and not those missing.
    rows = Keys((spelling.as_vector([_DESCRIBED[names[at]] for at in places]),))
    header = keys.of(figures) if figures else None
    return Table([layout.part(column, places) for column in columns], header, rows, len(places))


def _without_other_columns(walk: Walk, r: RValue, figures: Table, port: Table) -> Table:
    """Of a column that holds no numbers, the two give other facts, or `describe` none."""
    printed = keys.of(r, 1)
    others = {name.strip() for name in printed.labels} - {*figures.names} if printed else set()
    if not others or not port.header:
        return port
    walk.note(Note.PART_OF_SUMMARY)
    skipped = set(spelling.places(sorted(others), port.names, spelling.OF_NAMES))
    return port.with_columns([at for at in range(len(port.columns)) if at not in skipped])
