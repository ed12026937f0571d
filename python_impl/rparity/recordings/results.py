"""What a run left behind, or the error that ended it, as the parts of a recording."""

from dataclasses import MISSING, fields
from typing import Any

from rparity.errors import InputError, ScriptError
from rparity.recordings.document import Document
from rparity.recordings.places import Places
from rparity.recordings.values import from_json, to_json
from rparity.runners.chance import Chance
from rparity.runners.files import Read
from rparity.runners.options import Options
from rparity.runners.outline import Section
from rparity.runners.roles import Role
from rparity.runners.run import Run
from rparity.runners.sources import Source

Result = Run | ScriptError | InputError


def stored(result: Result, places: Places) -> Document:
    if not isinstance(result, Run):
        message = places.in_path(str(result))
        if isinstance(result, ScriptError):
            return {"error": {"in": "script", "message": message, "line": result.line}}
        return {"error": {"in": "options", "message": message}}
    return {
        # R's own order depends on what the worker ran before.
        "variables": {x: to_json(result.exact[x], places.in_value) for x in sorted(result.exact)},
        "roles": {name: _changed_fields(role) for name, role in result.roles.items()},
        "sections": [section._asdict() for section in result.sections],
        "reads": [_stored_read(read, places) for read in result.reads],
        "adapted": [places.in_path(note) for note in result.adapted],
        "resized": result.resized,
        "chance": result.chance.to_json(),
    }


def restored(body: Document, source: Source, options: Options, places: Places) -> Result:
    if error := body.get("error"):
        message = places.restored(error["message"])
        in_script = error["in"] == "script"
        return ScriptError(message, error["line"]) if in_script else InputError(message)
    known = {field.name for field in fields(Role)}
    return Run(
        language="R",
        source=source,
        exact={name: from_json(x, places.restored) for name, x in body["variables"].items()},
        roles={
            name: Role(**{key: x for key, x in _with_tuples(role).items() if key in known})
            for name, role in body["roles"].items()
        },
        sections=tuple(Section(**_with_tuples(section)) for section in body["sections"]),
        reads=[_restored_read(read, options, places) for read in body["reads"]],
        adapted=[places.restored(note) for note in body["adapted"]],
        resized=body["resized"],
        chance=Chance.from_json(
            body["chance"] if "chance" in body else {x: body[x] for x in ("drew", "own_seeds")}
        ),
    )


def _changed_fields(role: Role) -> Document:
    defaults = {x.name: x.default for x in fields(role) if x.name != "kind"}
    return {name: x for name, x in vars(role).items() if x != defaults.get(name, MISSING)}


def _with_tuples(record: Document) -> dict[str, Any]:
    return {name: tuple(x) if isinstance(x, list) else x for name, x in record.items()}


def _stored_read(read: Read, places: Places) -> Document:
    # The user's own tables are known by their content, wherever they lie.
    path = places.in_path(read.path) if read.path and read.given is None else None
    return read._replace(asked=places.in_path(read.asked), path=path)._asdict()


def _restored_read(record: Document, options: Options, places: Places) -> Read:
    read = Read(**_with_tuples(record))
    path = read.path and places.restored(read.path)
    if read.given is not None:
        path = options.tables()[read.given][0].path
    return read._replace(asked=places.restored(read.asked), path=path)
