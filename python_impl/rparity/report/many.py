"""Many pairs: a table of them all, then what to do about each that did not pass."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rparity.project.summary import Checked, Summary
from rparity.report import view
from rparity.report.data import as_data
from rparity.report.failures import message
from rparity.report.spelling import KEYWORDS, Spelling
from rparity.report.text import as_text, printable

# How to spell options for the check of this pair alone.
Alone = Callable[[Checked], Spelling]


class Row(NamedTuple):
    verdict: str
    reference: str
    port: str
    detail: str


def headline(summary: Summary) -> str:
    passed, count = sum(map(bool, summary.pairs)), len(summary.pairs)
    if not count:
        return "nothing was compared"
    failed = Counter(x.verdict for x in summary.pairs if not x)
    others = ", ".join(f"{number} {verdict}" for verdict, number in sorted(failed.items()))
    text = f"{passed} of {count} pair{'s match' if count > 1 else ' matches'}"
    given = any(x.comparison.runs[1].chance.routed for x in summary.pairs if x.comparison)
    return text + ", given R's random numbers" * given + f" ({others})" * bool(others)


def row(checked: Checked) -> Row:
    found, pair = checked.comparison, checked.pair
    if found is None:
        detail = "" if checked.error else "no port"
    elif found:
        detail = f"{len(found.variables):,} compared{view.allowances(found)}"
    elif found.differing:
        detail = f"first in {found.differing.r}"
    else:
        detail = f"{len(found.open):,} open" * bool(found.open)
    return Row(checked.verdict, pair.reference, pair.port or "", detail)


def command(checked: Checked, spelling: Spelling) -> str:
    pair = checked.pair
    return spelling.check([pair.reference, pair.port], pair.options) if pair.port else ""


def problems(summary: Summary) -> list[str]:
    return [f"`{x.option}=` names {x.name}, which no pair has." for x in summary.unused]


def notes(summary: Summary, spelling: Spelling) -> Iterator[tuple[str, str]]:
    """Each is a sentence, and what to paste."""
    yield from ((spelling.respelt(problem), "") for problem in problems(summary))
    if waived := summary.excused("waived"):
        yield f"Waived: {', '.join(waived)}", ""
    if helpers := summary.excused("helper"):
        yield f"Checked through the scripts that source them: {', '.join(helpers)}", ""
    if unported := [x.pair.name for x in summary.pairs if not x.pair.port]:
        them = "them" if len(unported) > 1 else "it"
        yield (
            f"A port has its R script's name, and ends in .py or .ipynb. To leave {them} out:",
            spelling.adding({"ignore": unported}),
        )


def summary_text(
    summary: Summary, spelling: Spelling = KEYWORDS, alone: Alone = lambda _: KEYWORDS
) -> str:
    rows = [*map(row, summary.pairs)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  " + "  ".join(map(str.ljust, cells, widths)).rstrip() for cells in rows]
    blocks = [f"{summary.verdict.upper()}: {headline(summary)}", "\n".join(table)]
    blocks += [text + f"\n  {paste}" * bool(paste) for text, paste in notes(summary, spelling)]
    for checked in (x for x in summary.pairs if x.pair.port and not x):
        blocks += [
            f"--- {checked.pair.reference} ".ljust(100, "-"),
            pair_text(checked, alone(checked)),
            f"To check this pair alone:\n  {command(checked, spelling)}",
        ]
    return printable("\n\n".join(filter(None, blocks)))


def pair_text(checked: Checked, spelling: Spelling) -> str:
    if checked.comparison is not None:
        return as_text(checked.comparison, spelling)
    if checked.error:
        return printable(f"ERROR: {spelling.respelt(message(checked.error))}")
    return f"INCOMPLETE: {checked.pair.reference} has no port"


def summary_data(summary: Summary, spelling: Spelling, alone: Alone) -> dict[str, Any]:
    found: dict[str, Any] = {
        "verdict": summary.verdict,
        "pairs": [
            {"reference": x.pair.reference, "port": x.pair.port} | pair_data(x, alone(x))
            for x in summary.pairs
        ],
        "waived": summary.excused("waived"),
        "helpers": summary.excused("helper"),
    }
    errors = problems(summary) or ["Nothing was compared."] * (not summary.pairs)
    return found | ({"error": spelling.respelt(" ".join(errors))} if errors else {})


def pair_data(checked: Checked, spelling: Spelling) -> dict[str, Any]:
    if checked.comparison is not None:
        return as_data(checked.comparison, spelling)
    error = {"error": spelling.respelt(message(checked.error))} if checked.error else {}
    return {"verdict": checked.verdict, **error}


def summary_page(summary: Summary, spelling: Spelling, alone: Alone) -> str:
    from rparity.report import html, many

    return html.render(
        "many.html",
        verdict=summary.verdict,
        headline=headline(summary),
        summary=summary,
        spelling=spelling,
        alone=alone,
        many=many,
        Part=html.Part,
    )
