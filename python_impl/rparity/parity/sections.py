"""Files that hold several algorithms, one after the other."""

import contextlib

from rparity.errors import InputError, RparityError, RUnavailableError, WorkerError
from rparity.parity.judging import Outcome, judge
from rparity.parity.selection import Selection
from rparity.parity.sides import Side, Sides, run_both
from rparity.runners.outline import Section
from rparity.runners.run import Run

FLAGS = ("--ref-lines", "--port-lines")
Sections = tuple[Section, ...]


def by_sections(sides: Sides, selection: Selection) -> Outcome:
    """Compare the whole scripts or, in files with several algorithms, those that both have."""
    runs: tuple[object, object] = (None, None)
    whole: Outcome | RparityError
    try:
        runs = reference, port = run_both(sides)
        whole = judge(sides, reference, port, selection)
    except (InputError, RUnavailableError, WorkerError):
        raise
    except RparityError as error:
        whole = error
    found = [_sections_of(side, run) for side, run in zip(sides, runs, strict=True)]
    several = {place: sides[place].script.path.name for place in (0, 1) if len(found[place]) > 1}
    if not several and isinstance(whole, RparityError):
        raise whole
    pairs = _counterparts(found[0], found[1])
    if isinstance(whole, Outcome) and (not several or (whole.comparison and len(pairs) < 2)):
        whole.comparison.left_out += [
            f"what {name} overwrites from line {found[place][-1].first} on"
            for place, name in several.items()
        ]
        return whole
    if pairs:
        return _each(sides, selection, pairs, {place: found[place] for place in several})
    advice = [
        f"{name} holds {len(found[place])} algorithms that reuse names. Choose one: "
        + " or ".join(f"{FLAGS[place]} {_span(section)}" for section in found[place][:6])
        for place, name in several.items()
    ]
    raise RparityError("\n".join([str(whole)] * isinstance(whole, RparityError) + advice))


def _each(
    sides: Sides, selection: Selection, pairs: list[Sections], several: dict[int, Sections]
) -> Outcome:
    """The first pair that differs, or else the last."""
    notes = []
    for pair in pairs:
        first, second = (
            side.but(lines=pair[place][:2]) if place in several else side
            for place, side in enumerate(sides)
        )
        outcome = judge((first, second), *run_both((first, second)), selection)
        flags = " ".join(f"{FLAGS[place]} {_span(pair[place])}" for place in several)
        notes.append(f"one of several algorithms: {flags} ({outcome.comparison.verdict})")
        if not outcome.comparison:
            break
    outcome.comparison.adapted[:0] = notes
    for place, sections in several.items():
        done = [pair[place] for pair in pairs[: len(notes)]]
        name = sides[place].script.path.name
        outcome.comparison.left_out += [
            f"{name} lines {_span(x)}" for x in sections if x not in done
        ]
    return outcome


def _sections_of(side: Side, run: object) -> Sections:
    """Nothing, where the user has already chosen or the script cannot be read."""
    if side.options.lines != (None, None):
        return ()
    if isinstance(run, Run):
        return run.sections
    with contextlib.suppress(RparityError):
        return side.script.outline().sections()
    return ()


def _counterparts(r: Sections, port: Sections) -> list[Sections]:
    """The sections that hold the same algorithm, going by the kinds of random draw in each."""
    r_draws, port_draws = ([section.draws for section in side] for side in (r, port))
    if r_draws == port_draws:
        return list(zip(r, port, strict=True))
    return [
        (section, port[port_draws.index(section.draws)])
        for section in r
        if r_draws.count(section.draws) == port_draws.count(section.draws) == 1
    ]


def _span(section: Section) -> str:
    return f"{section.first}:{section.last}"
