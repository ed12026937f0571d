"""A result as a screenful of plain text."""

import re
import textwrap

from rparity.comparison import Comparison, Explanation, Place
from rparity.fuzzing.result import FuzzResult
from rparity.report import findings, view
from rparity.report.spelling import KEYWORDS, Spelling

_WIDTH = 100
_MAX_ROWS = 10
_MAX_NOTES = 6
# Names and values come from the user's files, and must not steer the terminal.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def as_text(result: Comparison | FuzzResult, spelling: Spelling = KEYWORDS) -> str:
    if isinstance(result, FuzzResult) and result.own.verdict == "incomplete":
        result = result.own
    blocks = (
        _fuzz(result, spelling) if isinstance(result, FuzzResult) else _comparison(result, spelling)
    )
    return printable("\n\n".join("\n".join(block) for block in blocks if block))


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def _comparison(comparison: Comparison, spelling: Spelling) -> list[list[str]]:
    headline = f"{comparison.verdict.upper()}: {view.headline(comparison)}"
    notes = _listed("Data", findings.reads(comparison))
    notes += _listed("Adapted", [*map(spelling.respelt, findings.adapted(comparison))])
    notes += _left_out(comparison) + _listed("Caution", findings.cautions(comparison))
    return [[headline], *_findings(comparison, spelling), notes]


def _findings(comparison: Comparison, spelling: Spelling) -> list[list[str]]:
    blocks = [_variables(comparison)]
    blocks += [_wrapped("Fault", findings.fault(x, comparison)) for x in comparison.faults]
    if variable := comparison.differing:
        block = [f"First difference: {view.first_difference(variable, comparison)}"]
        if context := view.context(variable):
            block += _context(context, view.labels(comparison))
        blocks.append(block)
    if comparison.explanation:
        blocks += _explanation(comparison.explanation, comparison)
    blocks.append(
        [x for hint in view.hints(comparison) for x in _wrapped("Hint", spelling.respelt(hint))]
    )
    if comparison.verdict != "incomplete":
        return [*blocks, _named("Open", comparison.open)]
    remedies = findings.remedies(comparison, spelling)
    return [
        *blocks,
        _open(comparison),
        [x for y in remedies for x in (y.sentence, f"  {y.command}")],
    ]


def _open(comparison: Comparison) -> list[str]:
    lines, results = [], findings.open_results(comparison)
    for result in results[:_MAX_ROWS]:
        lines.append(f"  open     {result.name}  {result.value}, at {result.place}")
        lines += [f"{'':11}| {result.code}"[: _WIDTH + 20]] * bool(result.code)
        lines += [f"{'':11}nearest: {', '.join(result.nearest)}"] * bool(result.nearest)
    return lines + [f"  and {len(results) - _MAX_ROWS:,} more"] * (len(results) > _MAX_ROWS)


def _variables(comparison: Comparison) -> list[str]:
    variables = [*comparison.variables]
    if len(variables) > _MAX_ROWS:
        variables = sorted(variables, key=lambda x: ("differs", "close", "same").index(x.verdict))
    rows = [view.row(variable, comparison) for variable in variables[:_MAX_ROWS]]
    width = min(max((len(row.names) for row in rows), default=0), 44)
    lines = []
    for row in rows:
        line = f"  {row.verdict:7}  {row.names:{width}}  {row.detail}"
        notes = f"  ({'; '.join(row.notes)})" if row.notes else ""
        lines += (
            [line + notes] if len(line + notes) <= _WIDTH or not notes else [line, " " * 11 + notes]
        )
    if rest := variables[_MAX_ROWS:]:
        differing = sum(variable.verdict == "differs" for variable in rest)
        lines.append(f"  and {len(rest)} more, of which {differing} differ")
    return lines


def _context(context: view.Context, labels: tuple[str, str]) -> list[str]:
    marks = ["^" if place == context.at else "" for place in range(len(context.r))]
    port = labels[1] + "+1" * context.shifted
    rows = [("position", context.positions), (labels[0], context.r), (port, context.python)]
    widths = [max(map(len, column)) for column in zip(*(row for _, row in rows), strict=True)]
    return [
        (f"  {label:8}" + "".join(f"  {x:>{w}}" for x, w in zip(row, widths, strict=True))).rstrip()
        for label, row in [*rows, ("", marks)]
    ]


def _explanation(explanation: Explanation, comparison: Comparison) -> list[list[str]]:
    places = (explanation.r, explanation.python)
    blocks = [[f"Cause: {view.cause(explanation)}", *_places(places, comparison)]]
    if draw := explanation.draw:
        block = [view.draw_heading(draw), *_places((draw.r, draw.python), comparison)]
        blocks = [block] if draw.r == explanation.r else [*blocks, block]
    if explanation.state:
        blocks.append([f"Both sides in iteration {explanation.state_iteration:,}:"])
        for label, state in zip(view.labels(comparison), explanation.state, strict=True):
            for number, place in enumerate(state):
                values = textwrap.shorten(
                    f"{place.name} = {place.value}", _WIDTH - 10, placeholder=" ..."
                )
                blocks[-1].append(f"  {label * (not number):6}  {values}")
    return blocks


def _places(places: tuple[Place, Place], comparison: Comparison) -> list[str]:
    lines = []
    for label, place, run in zip(view.labels(comparison), places, comparison.runs, strict=True):
        lines.append(f"  {label:6}  {view.assigned(place)}  at {view.located(place, run)}")
        for number in filter(None, () if place.file else (place.condition, place.line)):
            lines.append(
                f"  {run.source.origin(number).line:>10} | {run.source.line(number)}"[: _WIDTH + 20]
            )
    return lines


def _left_out(comparison: Comparison) -> list[str]:
    return _named("Waived", comparison.waived) + _named("Left out", findings.left_out(comparison))


def _named(label: str, names: list[str]) -> list[str]:
    return _wrapped(
        label, ", ".join(names[:12]) + f", and {len(names) - 12:,} more" * (len(names) > 12)
    )


def _listed(label: str, notes: list[str]) -> list[str]:
    if len(notes) > _MAX_NOTES + 1:
        notes = [*notes[:_MAX_NOTES], f"and {len(notes) - _MAX_NOTES} more"]
    return [x for at, note in enumerate(notes) for x in _wrapped("" if at else label, note)]


def _wrapped(label: str, text: str) -> list[str]:
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=f"{label + ':' if label else '':10}",
        subsequent_indent=" " * 12,
        break_long_words=False,
        break_on_hyphens=False,
        max_lines=4,
    )


def _fuzz(result: FuzzResult, spelling: Spelling) -> list[list[str]]:
    comparison, failure = result.comparison, result.failure
    blocks = [[f"{result.verdict.upper()}: {view.fuzz_headline(result)}"]]
    notes = _wrapped("Tried", spelling.respelt(view.fuzz_tally(result)))
    if failure and failure.crash:
        blocks.append([f"R finishes, and the port does not: {spelling.respelt(failure.crash)}"])
    elif failure and comparison is not None:
        blocks += _findings(comparison, spelling)
    elif comparison is not None:
        rows = [view.row(variable, comparison) for variable in comparison.variables]
        notes += _wrapped("Compared", ", ".join(row.names for row in rows))
    notes += _listed("Adapted", [*map(spelling.respelt, view.fuzz_adapted(result))])
    blocks.append(notes + _left_out(result.own))
    return blocks + (
        [[view.saved(failure), f"  {spelling.check(failure.scripts, failure.options)}"]]
        if failure
        else []
    )
