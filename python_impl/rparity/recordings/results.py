"""What a run left behind, or the error that ended it, as the parts of a recording."""

from typing import Any

from rparity.errors import InputError, ScriptError
from rparity.recordings import observations, version_1
from rparity.recordings.document import Document
from rparity.recordings.places import Places
from rparity.recordings.values import from_json, to_json
from rparity.runners.chance import Chance
from rparity.runners.files import Read
from rparity.runners.options import Options
from rparity.runners.r.script import outline_of
from rparity.runners.run import Run
from rparity.runners.script import plan_run
from rparity.runners.sources import Source

Result = Run | ScriptError | InputError


def stored(result: Result, places: Places) -> Document:
    if not isinstance(result, Run):
        message = places.in_path(str(result))
        if isinstance(result, ScriptError):
            return {"error": {"in": "script", "message": message, "line": result.line}}
        return {"error": {"in": "options", "message": message}}
    # R's own order depends on what the worker ran before.
    variables = {x: to_json(result.exact[x], places.in_value) for x in sorted(result.exact)}
    return {
        "variables": variables,
        **observations.stored(result.observations, variables, places),
        "unfinished": result.unfinished,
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
    reads = [_restored_read(read, options, places) for read in body["reads"]]
    outline = outline_of(source, reads)
    run = Run(
        "R", source, {}, outline, plan_run(source, outline, options), reads=reads, replayed=True
    )
    run.exact = {name: from_json(x, places.restored) for name, x in body["variables"].items()}
    run.adapted = [places.restored(note) for note in body["adapted"]]
    run.resized = body["resized"]
    if "observations" not in body:
        return version_1.migrated(run, body)
    run.observations = observations.restored(body, places)
    run.unfinished, run.chance = body["unfinished"], Chance.from_json(body["chance"])
    return run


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
