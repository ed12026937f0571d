"""The R process of one `R` object: started at the first call, and again after a crash."""

import difflib
import os
import sys
import threading
import warnings
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from rparity import limits
from rparity.calls.model import Answer, Call, Slot
from rparity.errors import InputError, RSetupError, RWarning, WorkerError
from rparity.runners.process import Worker
from rparity.runners.r.start import calls_worker
from rparity.values import RValue, from_python, model, wire
from rparity.values.model import integers, named_list, strings

_LIMITS = {
    "depth": limits.MAX_DEPTH,
    "elements": limits.MAX_ELEMENTS,
    "nodes": limits.MAX_LIST_NODES,
    "too_deep": model.TOO_DEEP,
    "too_long": model.TOO_LONG,
}


class Session:
    # The pytest plugin records and replays calls here.
    intercept: ClassVar[Callable[["Session", Call], Answer] | None] = None

    def __init__(self, packages: list[str], sources: list[Path], timeout: float) -> None:
        self.packages = packages
        self.sources = sources
        self.timeout = timeout
        self.loading = Answer(model.NULL)
        self._worker: Worker | None = None
        self._freed: list[int] = []
        self._folder = ""
        self._lock = threading.RLock()

    def ask(self, call: Call) -> Answer:
        intercept = Session.intercept
        return intercept(self, call) if intercept else self.ask_live(call)

    def ask_live(self, call: Call) -> Answer:
        with self._lock:
            worker = self._worker if self._worker and self._worker.alive else self._start()
            if any(slot.worker is not worker for slot in call.uses):
                raise InputError(
                    f"{call.title} got a handle whose R process has ended, after a crash, a "
                    "timeout or close(), and the object died with it. Make the object again."
                )
            return self._exchange(worker, call, self.timeout)

    def close(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.stop()
            self._worker = None

    def _start(self) -> Worker:
        self.close()
        worker = calls_worker()
        weakref.finalize(self, worker.stop)
        self._freed, self._folder = [], ""
        setup = {"limits": _LIMITS, "packages": self.packages, "sources": [*map(str, self.sources)]}
        names = ", ".join([*self.packages, *(path.name for path in self.sources)])
        load = Call("load", f"Loading {names}", arguments=from_python(setup))
        try:
            self.loading = self._exchange(worker, load, max(self.timeout, limits.DEFAULT_TIMEOUT))
            if self.loading.error is not None:
                raise RSetupError(f"{load.title} failed in R: {self.loading.error}")
        except BaseException:
            worker.stop()
            raise
        self._worker = worker
        for warning in self.loading.warnings:
            warnings.warn(f"{load.title}: {warning}", RWarning, stacklevel=1)
        return worker

    def _exchange(self, worker: Worker, call: Call, timeout: float) -> Answer:
        request = {"verb": strings(call.verb), "target": call.target, "arguments": call.arguments}
        request |= call.hints
        if call.uses:
            request["slots"] = integers(*(slot.number for slot in call.uses))
        if (folder := os.getcwd()) != self._folder:
            request["folder"] = strings(folder)
        if freed := self._freed[:]:
            request["freed"] = integers(*freed)
        message = wire.encode(named_list(request))
        del self._freed[: len(freed)]
        self._folder = folder
        try:
            value, more = wire.decode(worker.exchange(message, timeout)).data
        except WorkerError as error:
            raise type(error)(f"{call.title} {error}") from None
        if worker.tail:
            sys.stdout.write(worker.tail.decode(errors="replace"))
        return self._answer(worker, call, value, more) if len(more) else Answer(value)

    def _answer(self, worker: Worker, call: Call, value: RValue, more: RValue) -> Answer:
        facts = {name: part.data.tolist() for name, part in more.fields().items()}
        slots = [Slot(worker, number, self._freed) for number in facts.get("slots", ())]
        if "package" in facts or "absent" in facts:
            raise RSetupError(f"{call.title} failed: {_what_is_missing(facts)}")
        return Answer(
            value,
            slots,
            warnings=facts.get("warnings", []),
            error=facts.get("error", [None])[0],
            parts=facts.get("known", []),
            opened=facts.get("opened", []),
            drew="drew" in facts,
        )


def _what_is_missing(facts: dict[str, list[str]]) -> str:
    if "package" in facts:
        (name,) = facts["package"]
        return f'there is no R package {name}. Install it in R with install.packages("{name}").'
    (name,) = facts["absent"]
    if "data" in facts:
        return f"{name} is no function. Get its value with r.get({name!r})."
    nearest = difflib.get_close_matches(name, facts["known"])
    guess = f" Did you mean {' or '.join(nearest)}?" if nearest else ""
    return f"R could not find function {name}.{guess} If a package has it, add that to `packages=`."
