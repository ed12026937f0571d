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
    overwritten = {x: section for x in several for section in found[x] if section.overwrites}
    if isinstance(whole, Outcome):
        if not overwritten and not _is_disturbed(whole, pairs, found):
            return whole
        if whole.comparison and len(pairs) < 2:
            whole.comparison.left_out += [
                f"what {several[place]} overwrites from line {section.first} on"
                for place, section in overwritten.items()
            ]
            return whole
    if pairs:
        # Where the port overwrites nothing, all that it does later to its results still counts.
        to_the_end = isinstance(whole, Outcome) and 1 not in overwritten and 0 not in several
        return _each(sides, selection, pairs, {x: found[x] for x in several}, to_the_end)
    advice = [
        f"{name} holds {len(found[place])} algorithms. Choose one: "
        + " or ".join(f"{FLAGS[place]} {_span(section)}" for section in found[place][:6])
        for place, name in several.items()
    ]
    raise RparityError("\n".join([str(whole)] * isinstance(whole, RparityError) + advice))


def _is_disturbed(whole: Outcome, pairs: list[Sections], found: list[Sections]) -> bool:
    """Whether another algorithm has used up draws, or its results were taken for this one's."""
    differing = [pair for pair in whole.pairs.made if pair.match.difference]
    if not (differing and pairs):
        return False
    return any(x.r.role.draws != x.python.role.draws and x.r.role.built for x in differing) or any(
        section.draws and earlier.draws and earlier.first < section.first
        for pair in pairs
        for section, among in zip(pair, found, strict=True)
        for earlier in among
    )


def _each(
    sides: Sides,
    selection: Selection,
    pairs: list[Sections],
    several: dict[int, Sections],
    to_the_end: bool,
) -> Outcome:
    """The first pair that differs, or else the last."""
    notes = []
    for pair in pairs:
        first, second = (
            side.but(lines=(pair[place].first, None if to_the_end else pair[place].last))
            if place in several
            else side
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
