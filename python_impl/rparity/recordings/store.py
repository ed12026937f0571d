"""A folder of recordings: record a run into it, replay one from it, drop those that are unused."""

import contextlib
import re
from collections.abc import Collection
from pathlib import Path

from rparity.errors import (
    InputError,
    MissingPackagesError,
    RecordingError,
    ScriptError,
    WorkerError,
)
from rparity.recordings import document, results, version_1_documents
from rparity.recordings.document import Document
from rparity.recordings.inputs import Surroundings, key_of
from rparity.recordings.places import Places
from rparity.recordings.results import Result
from rparity.runners.options import Options
from rparity.runners.r.install import find_r
from rparity.runners.r.script import RScript
from rparity.runners.run import Run
from rparity.runners.sources import Source

_FILE_NAME = re.compile(r".*-[0-9a-f]{16}(?:-[0-9a-f]{8})?\.json")
_MOST_COMPARED = 20


class Recording:
    """The recording of one run, whether or not it exists yet."""

    def __init__(
        self,
        script: RScript,
        options: Options,
        folder: Path,
        project: Path,
        source: Source | None = None,
    ) -> None:
        self.script = script
        self.source = source or script.source
        self.project = project
        self.options = options
        self.folder = folder
        self.places = Places(script.path, self.source.code, project)
        self.key = key_of(self.source, options, self.places)
        self.files = Surroundings(script.path, self.source, options, self.places)
        self.stem = re.sub(r"[^A-Za-z0-9_]+", "_", script.path.stem)[:80]
        self.name = f"{self.stem}-{document.digest(self.key)[:16]}"

    def capture(self) -> tuple[Result, str, Document]:
        """Run the script, and return its result, with the name and the content of its recording."""
        result = self._run_live()
        stored = results.stored(result, self.places)
        if isinstance(result, Run) and result.chance.drew and self.options.seed is None:
            # A script that seeds itself may draw before that, or take its seed from the clock.
            again = result.chance.own_seeds and results.stored(self._run_live(), self.places)
            if again != stored:
                raise RecordingError(
                    f"{self.source.name} draws random numbers, and its results change from run to "
                    "run, so no recording can stand for it. Pass seed=."
                )
        files = self.files.that_mattered(result)
        variant = f"-{document.digest(files)[:8]}" if files else ""
        return result, self.name + variant, {"key": self.key, "files": files, **stored}

    def record(self) -> tuple[Result, Path]:
        result, name, body = self.capture()
        path = self.folder / f"{name}.json"
        document.save(path, {"r": made_by(), **body})
        for other in set(self._variants()) - {path}:
            # An older result that would still replay must not win over this one.
            with contextlib.suppress(RecordingError):
                self._load(other)
                other.unlink(missing_ok=True)
        return result, path

    def _run_live(self) -> Result:
        try:
            return self.script.run_live(self.options)
        except (ScriptError, InputError) as error:
            # These tell of this machine and not of the script, and must not replace a good result.
            if isinstance(error, WorkerError | MissingPackagesError):
                raise
            return error

    def replay(self) -> Result:
        problem = None
        for path in self._variants():
            try:
                return self._load(path)
            except RecordingError as error:
                problem = error
        if not problem and (run := self._of_version_1()) is not None:
            return run
        raise problem or RecordingError(self._why_missing())

    def _of_version_1(self) -> Run | None:
        """A document's, which is named after other code. An error in it may be none today."""
        if self.script.path.suffix.lower() == ".r":
            return None
        source = version_1_documents.source_of(self.script.path)
        earlier = Recording(self.script, self.options, self.folder, self.project, source)
        for path in earlier._variants():
            with contextlib.suppress(RecordingError):
                if "roles" in document.load(path) and isinstance(run := earlier._load(path), Run):
                    run.observations += version_1_documents.lacking(run, self.source)
                    run.observations.sort(key=lambda seen: seen.statement)
                    return run
        return None

    def _variants(self) -> list[Path]:
        """The same script and options may have run beside different files."""
        return sorted(x for x in self.folder.glob(f"{self.name}*") if _FILE_NAME.fullmatch(x.name))

    def _load(self, path: Path) -> Result:
        body = document.load(path)
        if body.get("key") != self.key:
            raise document.damaged(path, "it holds another run than its name says")
        return self.restore(body, path)

    def restore(self, body: Document, path: Path) -> Result:
        with document.reading(path):
            changed = [x for x, hashes in body["files"].items() if self.files.hashes(x) != hashes]
            if not changed:
                return results.restored(body, self.source, self.options, self.places)
        raise RecordingError(
            f"The recording of {self.source.name} is stale: "
            f"{', '.join(map(self.places.restored, changed))} changed, appeared or went missing."
        )

    def _why_missing(self) -> str:
        differences: list[list[str]] = []
        for path in sorted(self.folder.glob(f"{self.stem}-*.json"))[:_MOST_COMPARED]:
            with contextlib.suppress(RecordingError, KeyError):
                key = document.load(path)["key"]
                differences.append([part for part in self.key if key[part] != self.key[part]])
        missing = f"There is no recording of this run of {self.source.name} in {self.folder}."
        if differences:
            nearest = ", ".join(sorted(differences, key=len)[0])
            return f"{missing} The nearest is stale, or of another run: it differs in {nearest}."
        return missing


def made_by() -> Document:
    r = find_r()
    return {"version": r.version, "platform": r.platform}


def prune(folder: Path, used: Collection[Path]) -> list[Path]:
    """Delete the sound recordings that are not in `used`, and nothing else."""
    unused = (x for x in sorted(folder.glob("*.json")) if x not in used)
    return [x for x in unused if _FILE_NAME.fullmatch(x.name) and document.remove_if_sound(x)]
