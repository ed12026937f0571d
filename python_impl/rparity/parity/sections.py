"""Files that hold several algorithms, one after the other."""

import contextlib

from rparity.errors import RparityError
from rparity.parity.sides import Side
from rparity.runners.options import Lines
from rparity.runners.outline import Section
from rparity.runners.run import Run

FLAGS = ("--ref-lines", "--port-lines")


def sections_of(side: Side, run: object) -> tuple[Section, ...]:
    """Nothing, where the user has already chosen or the script cannot be read."""
    if side.options.lines != (None, None):
        return ()
    if isinstance(run, Run):
        return run.sections
    with contextlib.suppress(RparityError):
        return side.script.outline().sections()
    return ()


def counterparts(
    r: tuple[Section, ...], port: tuple[Section, ...]
) -> list[tuple[Section, Section]]:
    """The sections that hold the same algorithm, going by the kinds of random draw in each."""
    r_draws, port_draws = ([section.draws for section in side] for side in (r, port))
    if r_draws == port_draws:
        return list(zip(r, port, strict=True))
    return [
        (section, port[port_draws.index(section.draws)])
        for section in r
        if r_draws.count(section.draws) == port_draws.count(section.draws) == 1
    ]


def lines_of(section: Section, among: tuple[Section, ...]) -> Lines:
    return (section.first, section.last) if len(among) > 1 else (None, None)


def span(section: Section) -> str:
    return f"{section.first}:{section.last}"


def advice(name: str, flag: str, sections: tuple[Section, ...]) -> str:
    choices = " or ".join(f"{flag} {span(section)}" for section in sections[:6])
    return f"{name} holds {len(sections)} algorithms that reuse names. Choose one: {choices}."
