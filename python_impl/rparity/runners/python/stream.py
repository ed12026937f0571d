"""R's random stream, as a port's draws see it. Each draw is made from the port's own arguments."""

import base64
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

import numpy as np

from rparity.runners.chance import GENERATORS, Chance, Fault
from rparity.runners.options import FAMILIES

if TYPE_CHECKING:
    from rparity.rlike import RRandom

Size = int | tuple[int, ...] | None
# One draw of these needs no array.
_SINGLE = {"runif": "uniform", "rbeta": "beta", "rnorm": "normal"}
_FROM_NORMALS = {"rnorm", "rlnorm", "rgamma", "rchisq", "rt", "rpois", "rgeom"}


class Port(Protocol):
    """The script that is running."""

    script_files: set[str]

    def line(self) -> int | None: ...
    def is_plotting(self) -> bool: ...
    def adapt(self, what: str) -> None: ...
    def refuse_draw(self, what: str) -> None: ...
    def wait_for_reference(self) -> NoReturn: ...


@dataclass
class Strand:
    """The numbers that follow one seed, and the generators that share them."""

    seed: int
    state: Any = None  # Where it starts, if not at the seed.
    rng: "RRandom | None" = None
    generators: set[str] = field(default_factory=set)


class Stream:
    def __init__(self, port: Port, seed: int, sample_kind: str, follows: Chance | None) -> None:
        self.port = port
        self.follows = follows
        self.r = r = follows or Chance()
        self.sample_kind = sample_kind
        # The sample kind of each of R's calls of set.seed, by seed.
        self.kinds: dict[int, list[str]] = defaultdict(list)
        rounding = set(r.rounding_seeds)
        for place, own in enumerate(r.own_seeds):
            self.kinds[own].append("Rounding" if place in rounding else "Rejection")
        self.strand = Strand(r.own_seeds[0] if r.own_seeds and not r.drew_before_seeding else seed)
        self.jumps = {jump.mark[1:]: jump.after for jump in r.jumps}
        self.own_seeds: list[int] = []
        self.places: dict[str, Any] = {}  # Where the stream stood when each seed was first given.
        self.last_seeded: tuple[str, str] | None = None  # The generator, and its seed.
        self.families: set[str] = set()
        self.unrepeatable: Fault | None = None
        self.log: Callable[[int, Any, Any, int], None] | None = None

    def facts(self) -> Chance:
        uniform, normal = GENERATORS
        return Chance(
            drew=bool(self.families),
            own_seeds=tuple(self.own_seeds),
            sample_kind=self.strand.rng.sample_kind if self.strand.rng else self.sample_kind,
            generator=uniform if self.families else None,
            normal_generator=normal if self.families & _FROM_NORMALS else None,
            routed=bool(self.families),
            findings=(self.unrepeatable,) if self.unrepeatable else (),
        )

    def restart(self) -> None:
        self.strand.rng = self.strand.state = None
        self.places = dict.fromkeys([self.last_seeded[1]] if self.last_seeded else [])

    def seed(self, generator: str, seed: object) -> Strand:
        """The strand of a generator that the port has just seeded."""
        now, key = self.strand, repr(seed)
        whole = int(seed) if isinstance(seed, int | np.integer) and abs(int(seed)) < 2**31 else None
        if whole is not None:
            self.own_seeds.append(whole)
            key = repr(whole)
        together = self.last_seeded and self.last_seeded[1] == key
        self.last_seeded = generator, key
        if together and generator not in now.generators and now.rng is None:
            pass  # As in `random.seed(1); numpy.random.seed(1)`.
        elif self.r.own_seeds:
            self.strand = Strand(now.seed if whole is None else whole)
        elif key in self.places:
            self.strand = Strand(now.seed, self.places[key])
        else:
            # R's script has no seed to match, but giving this one again must repeat the draws.
            self.places[key] = now.state if now.rng is None else now.rng.state
        self.strand.generators.add(generator)
        return self.strand

    def turn_to(self, generator: str, strand: Strand | None) -> None:
        """The next draw is this generator's. One without a seed takes the strand last used."""
        if strand:
            self.strand = strand
        elif self.last_seeded and not self.unrepeatable and not self.port.is_plotting():
            names = (self.last_seeded[0], generator)
            self.unrepeatable = Fault("unrepeatable", None, self.port.line(), None, names)

    def go_to(self, state: str) -> None:
        """Go on from a `.Random.seed` of R's. With a generator that we lack, the check fails."""
        from rparity.rlike import RRandom
        from rparity.rlike.random_seed import KIND_CODES

        if state and self.r.generator == GENERATORS[0]:
            code, *words = np.frombuffer(base64.b64decode(state), "<i4").tolist()
            kind = KIND_CODES["Rounding" if code < 10000 else "Rejection"]
            self.strand.rng = RRandom.from_state([kind, *words])

    def _rng(self, family: str, first: Any, second: Any, count: int) -> "RRandom":
        rng = self.strand.rng or self._start()
        if self.jumps and (after := self.jumps.get(tuple(rng.state[1:4].tolist()))):
            if self.port.is_plotting():  # Its own jitter, in place of R's.
                return type(rng).from_state(rng.state)
            self.go_to(after)
            rng = self.strand.rng or rng
        self.families.add(family)
        if self.log:
            self.log(FAMILIES.index(family), first, second, count)
        return rng

    def _start(self) -> "RRandom":
        if self.last_seeded and not self.follows:
            self.port.wait_for_reference()  # R's script most likely has a seed too.
        from rparity.rlike import RRandom

        strand = self.strand
        kinds: list[Any] = self.kinds.get(strand.seed) or [self.sample_kind]
        kind = kinds.pop(0) if len(kinds) > 1 else kinds[0]
        fresh = strand.state is None
        strand.rng = (
            RRandom(strand.seed, sample_kind=kind) if fresh else RRandom.from_state(strand.state)
        )
        return strand.rng

    def draw(self, family: str, a: Any, b: Any = None, *, size: Size = None) -> Any:
        """R's function `family`, with one argument or two, shaped as numpy would shape it."""
        single = size is None and not hasattr(a, "__len__") and not hasattr(b, "__len__")
        if single and family in _SINGLE:
            a, b = float(a), float(b)
            return getattr(self._rng(family, a, b, 1), _SINGLE[family])(a, b)
        given = (a,) if b is None else (a, b)
        shape = np.broadcast(*given).shape if size is None else tuple(np.atleast_1d(size))
        a, *rest = (np.broadcast_to(np.asarray(x, float), shape).ravel() for x in given)
        rng = self._rng(family, a, rest[0] if rest else 0, len(a))
        if family == "rgamma":
            drawn = rng.rgamma(len(a), a, scale=rest[0])
        else:
            drawn = getattr(rng, family)(len(a), a, *rest)
        return drawn.item() if size is None and not shape else drawn.reshape(shape)

    def counts(self, trials: int, chances: Any, size: Size) -> Any:
        shape = () if size is None else tuple(np.atleast_1d(size))
        count = math.prod(shape)
        rng = self._rng("rmultinom", trials, len(chances), count)
        return rng.rmultinom(count, trials, chances).T.reshape(*shape, len(chances))

    def index(self, n: int, size: Size = None, *, replace: bool = True, weights: Any = None) -> Any:
        """Positions below `n`, counted from 0."""
        if size is None and weights is None:
            return self._rng("sample", n, 0, 1).index(n)
        shape = () if size is None else tuple(np.atleast_1d(size))
        count = math.prod(shape)
        rng = self._rng("sample", n if replace else n - np.arange(count), 0, count)
        # For one draw `replace` means nothing to a port, but in R it chooses the method.
        replace = replace and (count > 1 or n in self.r.replaced_singly)
        drawn = rng.sample(n, count, replace=replace, prob=weights) - 1
        return int(drawn[0]) if size is None else drawn.astype(np.int64).reshape(shape)
