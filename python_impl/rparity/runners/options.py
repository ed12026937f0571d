"""The options of one run, checked at the door."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NamedTuple

from rparity.errors import InputError
from rparity.limits import DEFAULT_TIMEOUT
from rparity.runners.chance import Chance
from rparity.runners.files import Given
from rparity.runners.outline import Site

Lines = tuple[int | None, int | None]
Paths = str | os.PathLike[str] | Collection[str | os.PathLike[str]]
SAMPLE_KINDS = ("Rejection", "Rounding")


class Watch(NamedTuple):
    """What to trace: a mode for each site, from which iteration on, and up to how many numbers."""

    sites: tuple[Site, ...]
    modes: list[int]
    first: int
    budget: int
    since: int = 0  # Earlier statements are not watched.


class Edit(NamedTuple):
    """An argument, such as `ddof=1`, to give each call of these functions in these lines."""

    lines: tuple[int, ...]
    functions: tuple[str, ...]
    argument: str


# A site's mode. VALUE on a loop makes its passes the iterations.
IGNORE, VALUE, STATE, LAST = range(4)
# R's functions for the draws that are routed. A trace numbers them in this order.
FAMILIES = (
    *("runif", "sample", "rbeta", "rnorm", "rlnorm", "rexp", "rgamma", "rchisq", "rt", "rweibull"),
    *("rbinom", "rpois", "rgeom", "rmultinom"),
)
# A variable with more elements than this is traced by the element that was assigned.
MAX_STATE = 256
MAX_EVENT = 1000
MAX_DRAWS = 500_000
MAX_SNAPSHOT_ELEMENTS = 5_000_000
SNAPSHOTS_PER_SITE = 3


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `RScript.run` and `PyScript.run`."""

    data: Any = None
    set: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    sample_kind: str = "Rejection"
    timeout: float = DEFAULT_TIMEOUT
    lines: Lines = (None, None)
    skip: Collection[int] = ()
    # Sizes that the script hard-codes, each with the number to put in its place.
    resize: Mapping[int, int] = field(default_factory=dict)
    # The port draws from its own generators, with its own seeds.
    own_random: bool = False
    # What R did with random numbers. Until that is known, a port stops where it needs to know.
    follows: Chance | None = None
    watch: Watch | None = None
    # Statements, each with a variable whose value is observed before the statement changes it.
    keep: tuple[tuple[int, str], ...] = ()
    edit: Edit | None = None
    # The data is made up, so even a write to an absolute path must not be real.
    rehearsal: bool = False
    # Files and folders in which the script's writes are real.
    allow_write: Paths = ()

    def __post_init__(self) -> None:
        seed, timeout = self.seed, self.timeout
        if seed is not None and not (isinstance(seed, Integral) and abs(int(seed)) < 2**31):
            raise InputError(f"The seed must be a whole number within ±2147483647, not {seed!r}.")
        if self.sample_kind not in SAMPLE_KINDS:
            raise InputError(
                f"sample_kind must be one of {SAMPLE_KINDS}, not {self.sample_kind!r}."
            )
        if not (isinstance(timeout, Real) and timeout > 0):
            raise InputError(f"The timeout must be a positive number of seconds, not {timeout!r}.")
        if not (isinstance(self.set, Mapping) and all(isinstance(x, str) for x in self.set)):
            raise InputError(f"`set=` must map variable names to values, not {self.set!r}.")

    def writable(self) -> tuple[str, ...]:
        given = self.allow_write or ()
        paths: list[Any] = [*given] if isinstance(given, list | tuple | set) else [given]
        for path in paths:
            if not (_is_path(path) and os.path.exists(os.path.expanduser(path))):
                raise InputError(
                    f"`allow_write=` takes files and folders that exist, not {path!r}. "
                    "For a new file, name its folder."
                )
        return tuple(os.path.abspath(os.path.expanduser(path)) for path in paths)

    def tables(self) -> list[tuple[Given, Any]]:
        """Each table with its value, which is None for a file."""
        data = self.data
        if data is None:
            return []
        if isinstance(data, Mapping):
            return [_table(str(name), table) for name, table in data.items()]
        several = isinstance(data, list | tuple) and data and all(map(_is_path, data))
        return [_table("", table) for table in (data if several else [data])]


def _is_path(table: object) -> bool:
    return isinstance(table, str | os.PathLike)


def _table(name: str, table: Any) -> tuple[Given, Any]:
    if not _is_path(table):
        return Given(name, None), table
    path = os.path.abspath(table)
    if not os.path.isfile(path):
        raise InputError(f"There is no data file {os.fspath(table)}. Check the path.")
    return Given(name or os.path.basename(path), path), None
