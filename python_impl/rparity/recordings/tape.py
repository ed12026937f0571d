"""One test's recording: its calls in order, and its Hypothesis examples with theirs.

A fixture that outlives a test, and a module as it is imported, each have a tape too.
"""

import re
import threading
from dataclasses import dataclass, field
from pathlib import Path

from rparity.calls.model import Answer, Call
from rparity.calls.session import Session
from rparity.errors import RecordingError, RparityError
from rparity.recordings import document, sharing
from rparity.recordings.answers import FAULTS, RecordedCall
from rparity.recordings.document import Document
from rparity.recordings.results import Result
from rparity.recordings.store import Recording, made_by


@dataclass
class Track:
    """What R did for one example, or outside of any. Runs are keyed, since they have no order."""

    calls: list[Document] = field(default_factory=list)
    runs: dict[str, Document] = field(default_factory=dict)
    played: int = 0

    def stored(self) -> Document:
        parts = {"calls": self.calls, "runs": dict(sorted(self.runs.items()))}
        return {name: part for name, part in parts.items() if part}

    @classmethod
    def restored(cls, body: Document) -> "Track":
        return cls(body.get("calls", []), body.get("runs", {}))


class Tape:
    def __init__(self, title: str, folder: Path, project: Path) -> None:
        self.title = title
        self.project = project
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", title.replace(".py", "", 1)).strip("_")[:80]
        self.path = folder / f"{stem}-{document.digest(title)[:16]}.json"
        self.own = Track()
        self.example: Track | None = None
        # The examples, and what generated them.
        self.search: Document = {}
        self.used = False
        # R was missing, crashed or lacked something. That must not replace a good recording.
        self.troubled = False
        self._lock = threading.RLock()

    def record_call(self, session: Session, call: Call) -> Answer | RparityError:
        with self._lock:
            track = self.example or self.own
            recorded = RecordedCall(session, call, self._key_before(track), self.project)
            troubled, self.used, self.troubled = self.troubled, True, True
            outcome: Answer | RparityError
            try:
                outcome = session.ask_live(call)
            except FAULTS as fault:
                outcome = fault
            track.calls.append(recorded.stored(outcome))
            track.played += 1
            self.troubled = troubled or not isinstance(outcome, Answer)
            return outcome

    def replay_call(self, session: Session, call: Call) -> Answer | RparityError:
        with self._lock, document.reading(self.path):
            track = self.example or self.own
            if track.played == len(track.calls):
                raise self.missing(call.title)
            recorded = RecordedCall(session, call, self._key_before(track), self.project)
            entry = track.calls[track.played]
            if reason := recorded.staleness(entry):
                raise self.stale(reason)
            track.played += 1
            return recorded.restored(entry)

    def _key_before(self, track: Track) -> str:
        if track.played:
            return str(track.calls[track.played - 1]["key"])
        return "" if track is self.own else self._key_before(self.own)

    def record_run(self, recording: Recording) -> Result:
        assert self.example is not None
        self.used = True
        try:
            result, name, body = recording.capture()
        except RparityError:
            self.troubled = True
            raise
        del body["key"]  # The name stands for it.
        self.example.runs[name] = body
        return result

    def replay_run(self, recording: Recording) -> Result:
        assert self.example is not None
        problem = self.stale(f"{recording.source.name} changed, or its data or options")
        for name, body in self.example.runs.items():
            if name.startswith(recording.name):
                try:
                    return recording.restore(body, self.path)
                except RecordingError as error:
                    problem = error
        raise problem

    def missing(self, what: str) -> RecordingError:
        if self.path.exists():
            return self.stale(f"it ends before {what}")
        return RecordingError(f"There is no recording of {self.title} in {self.path.parent}.")

    def stale(self, reason: str) -> RecordingError:
        return RecordingError(f"The recording of {self.title} is stale: {reason}.")

    def load(self) -> None:
        if not self.path.exists():
            return
        body = document.load(self.path)
        with document.reading(self.path):
            if body["of"] != self.title:
                raise document.damaged(self.path, "it is of another test than its name says")
            body = sharing.expanded(body)
            self.own = Track.restored(body)
            self.search = {x: body[x] for x in ("strategies", "passed", "examples") if x in body}

    def save(self) -> None:
        body = {"r": made_by(), "of": self.title, **self.own.stored(), **self.search}
        document.save(self.path, sharing.shared(body), depth=2)

    def erase(self) -> None:
        """The test no longer uses R."""
        if self.path.exists():
            document.remove_if_sound(self.path)
