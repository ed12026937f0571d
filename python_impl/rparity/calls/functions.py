"""`R`, whose attributes are R's functions."""

import copy
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from rparity.calls.arguments import InR, reference
from rparity.calls.handles import call_with
from rparity.calls.model import Call, Verb
from rparity.calls.session import Session
from rparity.errors import InputError, RparityError
from rparity.limits import DEFAULT_TIMEOUT
from rparity.runners.options import Options
from rparity.values import RValue
from rparity.values.model import integers, strings

File = str | os.PathLike[str]


class R:
    """An R process of its own, whose functions are attributes: `r.mad(x)`, `r["t.test"](x, y)`.

    `packages` are attached and `source` is run once, at the first call. A source is a file, a
    folder of .R files, or a list of those. `timeout` is in seconds, for each call.
    """

    def __init__(
        self,
        *,
        packages: str | Iterable[str] = (),
        source: File | Iterable[File] | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        Options(timeout=timeout)
        names = _listed(packages)
        if not all(isinstance(name, str) for name in names):
            raise InputError(f"`packages=` takes the names of R packages, not {packages!r}.")
        files = [file for place in _listed(source) for file in _source_files(place)]
        self._session = Session(names, files, timeout)
        self._seeding: dict[str, RValue] = {}

    def __getitem__(self, name: str) -> "Function":
        if not isinstance(name, str):
            raise TypeError(f"An R function is found by its name, not by {name!r}.")
        return Function(self._session, name, self._seeding)

    def __getattr__(self, name: str) -> "Function":
        if name.startswith("_"):  # Python and its tools probe for these.
            raise AttributeError(name)
        return self[name]

    def __dir__(self) -> list[str]:
        names = (name.replace(".", "_") for name in _look_up(self._session, "names"))
        return sorted({"close", "seeded", *(x for x in names if x.isidentifier() and x[0] != "_")})

    def __repr__(self) -> str:
        loaded = [*self._session.packages, *(path.name for path in self._session.sources)]
        return f"<R with {', '.join(loaded)}>" if loaded else "<R>"

    def seeded(self, seed: int, *, sample_kind: str = "Rejection") -> Self:
        """The same R, in which each call starts from `set.seed(seed)`."""
        if Options(seed=seed, sample_kind=sample_kind).seed is None:
            raise InputError("The seed must be a whole number, not None.")
        view = copy.copy(self)
        view._seeding = {"seed": integers(seed), "sample_kind": strings(sample_kind)}
        return view

    def close(self) -> None:
        """End the R process, and with it all handles. Another call starts a new one."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class Function(InR):
    def __init__(self, session: Session, name: str, seeding: dict[str, RValue]) -> None:
        self._exact = False
        self._session = session
        self._seeding = seeding
        self.__name__ = name

    def __call__(self, /, *args: object, **kwargs: object) -> Any:
        __tracebackhide__ = True
        name = self.__name__
        call = Call(
            "call", f"{name}()", strings(name), hints=dict(self._seeding), exact=self._exact
        )
        return call_with(self._session, call, args, kwargs)

    def __repr__(self) -> str:
        return f"<R function {self.__name__}>"

    @property
    def __doc__(self) -> str:  # type: ignore[override]
        """R's help page, or else the function's code."""
        return "\n".join(_look_up(self._session, "help", self.__name__))

    def _reference(self, session: Session, call: Call) -> RValue:
        if session is not self._session or self._seeding:
            raise InputError(
                f"{call.title} got {self!r} from another R object. Use one `R` for both."
            )
        return reference(strings(self.__name__))


def exactly(function: Callable[..., Any]) -> Callable[..., Any]:
    """If it is R's, the same function with R's own values as results."""
    if isinstance(function, Function):
        function = copy.copy(function)
        function._exact = True
    return function


def _look_up(session: Session, verb: Verb, name: str = "") -> list[str]:
    """Editors and test tools ask at any time. So this is never recorded, and never fails."""
    try:
        answer = session.ask_live(Call(verb, "The look-up", strings(name)))
    except RparityError as error:
        return [str(error)]
    return list(answer.value.data)


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)


def _source_files(place: object) -> list[Path]:
    if not isinstance(place, str | os.PathLike):
        raise InputError(f"`source=` takes paths, not {place!r}.")
    path = Path(os.path.abspath(place))
    files = sorted(path.glob("*.[Rr]")) if os.path.isdir(path) else [path]
    if not files or not all(map(os.path.isfile, files)):
        raise InputError(f"There is no R source at {os.fspath(place)}. Check the path.")
    return files
