"""What became of each pair, and the verdict on them all."""

from dataclasses import dataclass
from typing import Literal

from rparity.comparison import Comparison
from rparity.project.pairs import Name, ScriptPair, names_in
from rparity.verdict import Verdict, worst


@dataclass(frozen=True)
class Checked:
    """`pair` has only the options that applied to it. A script with an `excuse` does not count."""

    pair: ScriptPair
    comparison: Comparison | None = None
    error: Exception | None = None
    excuse: Literal["waived", "helper"] | None = None

    @property
    def verdict(self) -> Verdict:
        if self.comparison is not None:
            return self.comparison.verdict
        return "error" if self.error else "incomplete"

    def __bool__(self) -> bool:
        return bool(self.comparison)


@dataclass(frozen=True, repr=False)
class Summary:
    """The result of `check_folders`. It is true only if the verdict is same or close."""

    scripts: tuple[Checked, ...]

    @property
    def pairs(self) -> list[Checked]:
        return [x for x in self.scripts if not x.excuse]

    def excused(self, excuse: str) -> list[str]:
        return [*dict.fromkeys(x.pair.reference for x in self.scripts if x.excuse == excuse)]

    @property
    def unused(self) -> list[Name]:
        """The shared names that no pair has. They are most likely misspelt."""
        used = {name for x in self.pairs if x.pair.port for name in names_in(x.pair.options)}
        used |= {name for x in self.scripts for name in x.pair.waivers}
        return sorted({name for x in self.scripts for name in x.pair.shared} - used)

    @property
    def verdict(self) -> Verdict:
        return "error" if self.unused or not self.pairs else worst(x.verdict for x in self.pairs)

    def __bool__(self) -> bool:
        return self.verdict in ("same", "close")

    def __repr__(self) -> str:
        found = [f"{x.pair.reference} {x.verdict}" for x in self.pairs if not x]
        return f"<{self.verdict}: {', '.join(found[:20]) or f'{len(self.pairs)} pairs'}>"
