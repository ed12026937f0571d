"""Gives the script's own code the routed draws. A library still gets the real generators."""

import contextlib
import random
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from rparity.runners.python import draws
from rparity.runners.python.splits import Lender
from rparity.runners.python.stream import Stream

_LIBRARY_DRAWS = "a library draws here from a generator of its own, not from R's"
# These draw nothing.
_HARMLESS = ("SeedSequence", "BitGenerator", "bit_generator")


class Routing:
    def __init__(self, stream: Stream, seed: int) -> None:
        self.stream = stream
        self.port = stream.port
        self.lender = Lender(stream)
        self.numpy = draws.RandomState(self.lender, "numpy.random")
        self.states: dict[str, object] = {}
        # What libraries draw must be the same in every run.
        self.seeds = random.Random(seed)

    def install(self) -> None:
        with self.unnoticed():
            random.seed(self._or_repeatable(None))
            np.random.seed(self._or_repeatable(None))
        legacy = self._maker(np.random.RandomState, draws.RandomState, "numpy.random.RandomState()")
        modern = self._maker(np.random.Generator, draws.Generator, "numpy.random.default_rng()")
        makers: dict[str, Any] = {"RandomState": legacy, "Generator": modern}
        makers["default_rng"] = lambda seed=None: seed if isinstance(seed, modern) else modern(seed)
        # A bit generator only carries a seed to `Generator`.
        for name in ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64"):
            makers[name] = lambda seed=None: seed
        self._disguise(np.random, self.numpy, makers)
        plain = self._maker(random.Random, draws.Random, "random.Random()")
        self._disguise(random, draws.Random(self.lender, "random"), {"Random": plain})

    def _replacement(self, routed: draws.Draws, name: str, real: Any) -> Any:
        def seed(seed: object = None, *_: object, a: object = None) -> None:
            seed = a if seed is None else seed
            with self.unnoticed():
                real(self._or_repeatable(seed))
            routed._seed(seed)

        def refused(*args: Any, **keywords: Any) -> Any:
            self.port.refuse_draw(f"{routed._name}.{name}()")
            return real(*args, **keywords)

        if name == "seed":
            return seed
        return getattr(routed, name, refused if callable(real) and name not in _HARMLESS else real)

    def _or_repeatable(self, seed: object) -> Any:
        return self.seeds.getrandbits(32) if seed is None else seed

    def _disguise(self, module: ModuleType, routed: draws.Draws, makers: dict[str, Any]) -> None:
        own = {x: self._replacement(routed, x, getattr(module, x)) for x in module.__all__} | makers
        script_files = self.port.script_files

        class Disguised(ModuleType):
            def __getattribute__(self, name: str) -> Any:
                if name in own and sys._getframe(1).f_code.co_filename in script_files:
                    return own[name]
                return super().__getattribute__(name)

        module.__class__ = Disguised

    def _maker(self, real: Any, kind: type[draws.Draws], title: str) -> Any:
        """A class of real generators, which libraries accept, and which the script sees routed."""
        routing, public = self, {name for name in dir(real) if not name.startswith("_")}

        class Disguised(real):  # type: ignore[misc]
            def __init__(self, seed: Any = None) -> None:
                self._routed, self._noted = kind(routing.lender, title), True
                start = routing._or_repeatable(seed)
                wrapped = kind is draws.Generator or isinstance(start, np.random.SeedSequence)
                super().__init__(np.random.PCG64(start) if wrapped else start)
                self._routed._seed(seed)
                self._noted = False

            def __getattribute__(self, name: str) -> Any:
                found = super().__getattribute__(name)
                if name not in public:
                    return found
                if sys._getframe(1).f_code.co_filename in routing.port.script_files:
                    if hasattr(kind, name):
                        return getattr(self._routed, name)
                    return routing._replacement(self._routed, name, found)
                if not self._noted and hasattr(kind, name):
                    self._noted = True
                    routing.port.adapt(_LIBRARY_DRAWS)
                return found

        Disguised.__name__ = real.__name__
        return Disguised

    def notice_libraries(self) -> None:
        """The real global generators move only when a library draws."""
        before, self.states = self.states, _real_states()
        moved = {name for name, state in before.items() if self.states[name] != state}
        if "numba" in moved:
            self.port.refuse_draw("A draw in code that numba compiled")
        elif moved:
            self.port.adapt(_LIBRARY_DRAWS)

    @contextlib.contextmanager
    def unnoticed(self, generator: Any = None) -> Iterator[None]:
        """What is done to the real generators in here is no library's draw."""
        self.notice_libraries()
        noted = getattr(generator, "_noted", None)
        if noted is not None:
            generator._noted = True
        try:
            yield
        finally:
            self.states = _real_states()
            if noted is not None:
                generator._noted = noted


def _real_states() -> dict[str, object]:
    _, keys, position, *_ = np.random.get_state()
    states: dict[str, object] = {"random": random.getstate(), "numpy": (bytes(keys), position)}  # type: ignore[arg-type]
    if numba := sys.modules.get("numba._helperlib"):
        pointers = (numba.rnd_get_np_state_ptr(), numba.rnd_get_py_state_ptr())
        states["numba"] = [numba.rnd_get_state(pointer) for pointer in pointers]
    return states
