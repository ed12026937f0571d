"""One call of an R function in a recording: what identifies it, and what R answered."""

import os
import weakref
from pathlib import Path

from rparity import errors
from rparity.calls.model import Answer, Call, Slot
from rparity.calls.session import Session
from rparity.errors import RecordingError, RparityError
from rparity.recordings.document import Document, digest, file_digest
from rparity.recordings.places import Places
from rparity.recordings.values import as_r_gets_it, from_json, to_json
from rparity.values import NULL, RValue

# A test may expect these, although they tell of the machine or of the call, and not of the values.
FAULTS = (errors.InputError, errors.RSetupError, errors.WorkerError, errors.ScriptTimeoutError)
_FAULTS = {fault.__name__: fault for fault in FAULTS}
_loaded: weakref.WeakKeyDictionary[Session, dict[str, str]] = weakref.WeakKeyDictionary()


class RecordedCall:
    """`after` is the key of the call before. R has state, so a key covers all that led to it."""

    def __init__(self, session: Session, call: Call, after: str, project: Path) -> None:
        self.session = session
        self.call = call
        beside = session.sources[0] if session.sources else project / "none"
        self.places = Places(beside.resolve(), "", project.resolve())
        self.key = digest([after, self._setup(), self._request()])[:16]

    def _setup(self) -> list[object]:
        sources = [[path.name, self._as_loaded(str(path))] for path in self.session.sources]
        return [self.session.packages, sources]

    def _as_loaded(self, path: str) -> str:
        """R reads a source once, and so does this."""
        known = _loaded.setdefault(self.session, {})
        if path not in known:
            known[path] = _content(path)
        return known[path]

    def _request(self) -> list[object]:
        call = self.call
        files = self._file_arguments()

        def portable(text: str) -> str:
            return files.get(text) or self.places.in_value(text)

        seeding = [call.hints.get(name, NULL) for name in ("seed", "sample_kind")]
        values = [as_r_gets_it(x, portable) for x in (call.target, call.arguments, *seeding)]
        return [call.verb, values, [slot.origin for slot in call.uses]]

    def _file_arguments(self) -> dict[str, str]:
        """An argument that names a file counts by its name and content, wherever it lies."""
        texts = (x.data[0] for x in self.call.arguments.data if _is_text(x))
        return {x: f"\0{os.path.basename(x)}\0{_content(x)}" for x in texts if os.path.isfile(x)}

    def stored(self, outcome: Answer | RparityError) -> Document:
        entry: Document = {"call": self.call.title, "key": self.key}
        if not isinstance(outcome, Answer):
            message = self.places.in_path(str(outcome))
            return entry | {"fault": type(outcome).__name__, "error": message}
        if outcome.drew:
            raise RecordingError(
                f"{self.call.title} draws random numbers without a seed, so no recording can stand "
                "for it. Call it on `r.seeded(1)`."
            )
        self._name_slots(outcome)
        given = set(map(os.path.realpath, self._file_arguments()))
        parts = {
            "value": outcome.error is None and to_json(outcome.value, self.places.in_value),
            "handles": len(outcome.slots),
            "warnings": [*map(self.places.in_path, outcome.warnings)],
            "error": outcome.error is not None and self.places.in_path(outcome.error or " "),
            "parts": outcome.parts,
            "loaded": self._files(self.session.loading.opened, loaded=True),
            "opened": self._files([x for x in outcome.opened if x not in given], loaded=False),
        }
        return entry | {name: part for name, part in parts.items() if part}

    def _files(self, paths: list[str], *, loaded: bool) -> dict[str, str]:
        content = self._as_loaded if loaded else _content
        return {self.places.in_path(path): content(path) for path in paths}

    def _name_slots(self, answer: Answer) -> Answer:
        for number, slot in enumerate(answer.slots):
            slot.origin = f"{self.key}/{number}"
        return answer

    def staleness(self, entry: Document) -> str | None:
        """Why the entry does not stand for this call, if it does not."""
        for part, loaded in (("loaded", True), ("opened", False)):
            then = entry.get(part, {})
            now = self._files([*map(self.places.restored, then)], loaded=loaded)
            if changed := [x for x in then if now.get(x) != then[x]]:
                return f"{', '.join(map(self.places.restored, changed))} changed or went missing"
        if entry["call"] != self.call.title:
            return f"it has {entry['call']} where the test now has {self.call.title}"
        if entry["key"] != self.key:
            return f"the arguments of {self.call.title} changed, or its seed, packages or sources"
        return None

    def restored(self, entry: Document) -> Answer | RparityError:
        restore = self.places.restored
        if "fault" in entry:
            return _FAULTS[entry["fault"]](restore(entry["error"]))
        answer = Answer(
            NULL if "error" in entry else from_json(entry["value"], restore),
            [Slot() for _ in range(entry.get("handles", 0))],
            warnings=[*map(restore, entry.get("warnings", ()))],
            error=restore(entry["error"]) if "error" in entry else None,
            parts=entry.get("parts", []),
        )
        return self._name_slots(answer)


def _is_text(value: RValue) -> bool:
    return value.kind == "character" and len(value) == 1 and value.data[0] is not None


def _content(path: str) -> str:
    return file_digest(path)[:16] if os.path.isfile(path) else ""
