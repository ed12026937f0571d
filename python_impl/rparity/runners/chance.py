"""What a run did with random numbers, and what a port must do to follow R in that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from rparity.errors import RparityError, ScriptError, WorkerError

if TYPE_CHECKING:
    from rparity.runners.options import Options
    from rparity.runners.run import Run

# R's default generators, of uniform and of normal numbers. rparity has no others.
GENERATORS = ("Mersenne-Twister", "Inversion")


class Split(NamedTuple):
    """The `rows`, counted from 0 and in R's order, that the function `by` took out of `n`."""

    line: int
    by: str
    n: int
    rows: tuple[int, ...]
    # Where a coin was tossed for each row: the chance of being taken.
    share: float | None
    # The script calls them its test rows. Only that tells two halves apart.
    held_out: bool
    # `.Random.seed` afterwards, in base64, if R went on drawing from there.
    after: str


class Jump(NamedTuple):
    """A plot or a change of kind moved R's stream. `mark` is how `.Random.seed` began before."""

    mark: tuple[int, ...]
    after: str


class Lent(NamedTuple):
    """A split of R's that the port was given, with the sizes of its parts."""

    r_line: int
    port_line: int | None
    sizes: tuple[int, ...]


class Fault(NamedTuple):
    """Something that makes the verdict `differs`, whatever the results are.

    unrepeatable: `r` is R's seed, and `port` names the generator that it seeded, then the one that
    it drew from. split size: each is the sizes of that side's two parts.
    """

    kind: Literal["unrepeatable", "split size"]
    r_line: int | None
    port_line: int | None
    r: Any
    port: Any


@dataclass(frozen=True)
class Chance:
    """Plain facts about one run."""

    drew: bool = False
    own_seeds: tuple[int, ...] = ()
    sample_kind: str = "Rejection"
    # Those that R drew with, or those of R's that a port needed.
    generator: str | None = None
    normal_generator: str | None = None

    # Of an R script alone:
    seed_line: int | None = None
    drew_before_seeding: bool = False
    rounding_seeds: tuple[int, ...] = ()  # Places in `own_seeds` whose sample kind is Rounding.
    splits: tuple[Split, ...] = ()
    more_splits: bool = False  # It made more than are kept.
    jumps: tuple[Jump, ...] = ()
    # The numbers of items from which it drew one, by weight and with `replace = TRUE`.
    replaced_singly: tuple[int, ...] = ()

    # Of a port alone:
    routed: bool = False  # It was given R's random numbers, or R's split.
    lent: tuple[Lent, ...] = ()
    findings: tuple[Fault, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {name: x for name, x in vars(self).items() if x != getattr(Chance, name)}

    @classmethod
    def from_json(cls, facts: Mapping[str, Any]) -> Self:
        parts = {name: _with_tuples(x) for name, x in facts.items()}
        records = {"splits": Split, "jumps": Jump, "lent": Lent, "findings": Fault}
        for name, record in records.items():
            parts[name] = tuple(record(*x) for x in parts.get(name, ()))
        return cls(**parts)


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


class NeedsReferenceError(ScriptError):
    """The port was stopped early, since it has to run again once R's random numbers are known."""


def follow(reference: "Run", options: "Options", port: "Run | ScriptError") -> "Options | None":
    """The options with which the port must run again to follow R, or None if this run stands."""
    wanted, had = reference.chance, options.follows
    if isinstance(port, ScriptError):
        affected = not isinstance(port, WorkerError)
    else:
        _require_generators(reference, port)
        affected = port.chance.drew
    if options.own_random or had == wanted or not affected:
        return None
    steers = any(x.own_seeds or x.jumps or x.replaced_singly for x in (wanted, had or wanted))
    other_splits = had is not None and had.splits != wanted.splits
    again = steers or other_splits or isinstance(port, NeedsReferenceError)
    return replace(options, follows=wanted) if again else None


def faults(reference: "Run", port: "Run") -> list[Fault]:
    """Of the port's last run. Like `follow`, this raises if it needed a generator that we lack."""
    _require_generators(reference, port)
    r, found = reference.chance, port.chance.findings
    return [x for x in found if x.kind == "split size"] + [
        x._replace(r_line=r.seed_line, r=r.own_seeds[0])
        for x in found
        if x.kind == "unrepeatable" and r.own_seeds
    ]


def _require_generators(reference: "Run", port: "Run") -> None:
    r, needs = reference.chance, port.chance
    for used, needed in (
        (r.generator, needs.generator),
        (r.normal_generator, needs.normal_generator),
    ):
        if needs.routed and used and needed and used != needed:
            raise RparityError(
                f"{reference.source.name} draws with R's {used} generator, which rparity lacks, so "
                f"{port.source.name} cannot be given the same numbers. Use R's default, {needed}, "
                "or let the port draw for itself with `own_random=True`."
            )
