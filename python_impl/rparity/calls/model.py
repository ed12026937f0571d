"""One call and R's answer to it: what travels, and what a recording holds."""

from dataclasses import dataclass, field
from typing import Literal

from rparity.runners.process import Worker
from rparity.values import NULL, RValue

# In a call, a function's name or a place in `Call.uses`. In an answer, the classes of an object.
REFERENCE = "rparity_reference"
Verb = Literal["call", "part", "keys", "value", "print", "help", "names", "load"]


@dataclass(slots=True, eq=False)
class Slot:
    """Where a worker holds an object. A replayed one has only `origin`, the call that made it."""

    worker: Worker | None = None
    number: int = 0
    freed: list[int] = field(default_factory=list)
    origin: str | None = None

    def __del__(self) -> None:
        # This may run in the middle of a call, so the next call tells R.
        self.freed.append(self.number)


@dataclass(slots=True)
class Call:
    """`title` names the call in messages. `hints` spare R a look at each argument."""

    verb: Verb
    title: str
    target: RValue = NULL
    arguments: RValue = NULL
    uses: list[Slot] = field(default_factory=list)
    hints: dict[str, RValue] = field(default_factory=dict)
    exact: bool = False  # The result is wanted as an RValue, unless it holds a handle.


@dataclass(slots=True)
class Answer:
    """`slots` go with the handles in `value`, in order. With an `error`, `parts` are the keys."""

    value: RValue
    slots: list[Slot] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    parts: list[str] = field(default_factory=list)
    opened: list[str] = field(default_factory=list)
    drew: bool = False
