"""A run's observations, with one record for all the times that an expression was shown."""

from collections.abc import Iterator

from rparity.recordings.document import Document
from rparity.recordings.places import Places
from rparity.recordings.values import from_json, to_json
from rparity.runners.observations import Observation

_WORDS = ("name", "code", "label")


def stored(observations: list[Observation], variables: Document, places: Places) -> Document:
    groups: dict[object, tuple[int, list[Observation]]] = {}
    order = []
    for x in observations:
        key = (x.kind, x.line, x.statement, x.name, x.code, x.label)
        place, times = groups.setdefault(key, (len(groups), []))
        times.append(x)
        order.append(place)
    found: Document = {"observations": [_record(x, variables, places) for _, x in groups.values()]}
    return found if order == sorted(order) else found | {"order": order}


def _record(times: list[Observation], variables: Document, places: Places) -> Document:
    first = times[0]
    record: Document = {"kind": first.kind, "at": [first.line, first.statement]}
    record |= {x: places.in_value(getattr(first, x)) for x in _WORDS if getattr(first, x)}
    values, kind = [to_json(x.value, places.in_value) for x in times], first.value.kind
    # `==` would not tell 0 from -0.
    if first.code in variables and repr(values) == repr([variables[first.code]]):
        record["variable"] = True
    elif kind != "list" and all([*x] == [kind] and len(x[kind]) == 1 for x in values):
        record["scalars"] = {kind: [x[kind][0] for x in values]}
    else:
        record["values"] = values
    if any(x.text for x in times):
        record["texts"] = [places.in_value(x.text) for x in times]
    return record


def restored(body: Document, places: Places) -> list[Observation]:
    groups = [_times(x, body["variables"], places) for x in body["observations"]]
    if "order" in body:
        return [next(groups[place]) for place in body["order"]]
    return [x for times in groups for x in times]


def _times(record: Document, variables: Document, places: Places) -> Iterator[Observation]:
    if "scalars" in record:
        values = [{kind: [x]} for kind, items in record["scalars"].items() for x in items]
    else:
        values = [variables[record["code"]]] if "variable" in record else record["values"]
    name, code, label = (places.restored(record.get(x, "")) for x in _WORDS)
    line, statement = record["at"]
    for given, text in zip(values, record.get("texts", [""] * len(values)), strict=True):
        value, whole = from_json(given, places.restored), places.restored(text)
        yield Observation(record["kind"], name, value, line, statement, code, label, whole)
