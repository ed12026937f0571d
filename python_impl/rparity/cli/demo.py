"""`rparity demo`."""

from typing import TYPE_CHECKING, Any, NamedTuple

import click

from rparity.cli import common, scripts
from rparity.cli.bandit import play
from rparity.resources import shipped

if TYPE_CHECKING:
    from rparity.comparison import Comparison

_LESSONS = {
    "ucb": ("UCB", "upper_confidence_bound.R"),
    "random": ("Random selection", "random_selection.R"),
    "thompson": ("Thompson sampling", "thompson_sampling.R"),
}


class Lesson(NamedTuple):
    policy: str
    comparison: "Comparison"
    totals: tuple[float, float]
    agreeing: int
    counts: tuple[list[int], list[int]]

    def summary(self) -> str:
        r, python = self.totals
        agree = f"{self.agreeing:,} of {sum(self.counts[0]):,} rounds agree"
        return f"{_LESSONS[self.policy][0]}: total reward R {r:.15g}, Python {python:.15g}; {agree}"


@click.command("demo")
@click.option("--data", metavar="CSV", help="A table of rewards: a row per round, a column per ad.")
@common.table_options
@common.seed_option
@common.sample_kind_option
@common.report_option
@common.json_option
def command(
    data: str | None, seed: int, sample_kind: str, report: str | None, as_json: bool, **reading: Any
) -> None:
    """Run the three bandit lessons, R beside Python."""
    scripts.start_workers("")
    from rparity.verdict import worst

    with scripts.reporting(report, [data] if data else []):
        table, name = _table(data, reading)
        rounds, ads = table.shape
        policies, notes = list(_LESSONS), []
        if not ((table == 0) | (table == 1)).all():
            policies.remove("thompson")
            notes.append("Thompson sampling was left out: it needs rewards of 0 or 1.")
        lessons = []
        with common.progress("Running the lessons", len(policies)) as advance:
            for policy in policies:
                lessons.append(_lesson(policy, table, seed, sample_kind))
                advance(len(lessons))
    verdict = worst([lesson.comparison.verdict for lesson in lessons])
    relation = "pick the same ads" if verdict == "same" else "do not agree"
    headline = f"R and Python {relation} on {name} ({rounds:,} rounds, {ads} ads, seed {seed})"
    if report:
        _save(report, verdict, headline, lessons, notes)
    if as_json:
        found = {"verdict": verdict, "table": name, "seed": seed, "left_out": notes}
        common.print_json(found | {"lessons": [_as_data(lesson) for lesson in lessons]})
    else:
        scripts.show(
            verdict,
            "\n\n".join([f"{verdict.upper()}: {headline}", *map(_as_text, lessons), *notes]),
        )
    click.get_current_context().exit(int(verdict == "differs"))


def _table(data: str | None, reading: dict[str, Any]) -> tuple[Any, str]:
    from rparity import bandits
    from rparity.tables import read_array

    if data:
        return read_array(data, **reading)[0], data
    if bandits.course_table_bytes() is not None:
        return bandits.course_table().to_numpy(), "the course table"
    sample = read_array(shipped("data") / "sample_ads.csv")[0]
    return sample, "the sample table, since the `course` extra is not installed"


def _lesson(policy: str, table: Any, seed: int, sample_kind: Any) -> Lesson:
    import numpy as np

    from rparity import RScript, compare

    rounds, ads = table.shape
    python = play(policy, table, seed, sample_kind)
    script = RScript(shipped("r_reference") / _LESSONS[policy][1])
    r = script.run(data=table, set={"N": rounds, "d": ads}, seed=seed, sample_kind=sample_kind)
    picks = np.atleast_1d(r["ads_selected"]).astype(int) - 1, python.ads_selected
    r_counts, python_counts = (np.bincount(side, minlength=ads).tolist() for side in picks)
    totals = r["total_reward"], python.total_reward
    agreeing = int(np.sum(picks[0] == picks[1]))
    return Lesson(policy, compare(r, python), totals, agreeing, (r_counts, python_counts))


def _as_text(lesson: Lesson) -> str:
    from rparity.report.text import as_text

    details = (
        common.histogram(lesson.counts[1]) if lesson.comparison else as_text(lesson.comparison)
    )
    return f"{lesson.summary()}\n{details}"


def _as_data(lesson: Lesson) -> dict[str, Any]:
    from rparity.report.data import as_data

    r, python = (int(total) if float(total).is_integer() else total for total in lesson.totals)
    return {
        "lesson": lesson.policy,
        "verdict": lesson.comparison.verdict,
        "total_reward": {"r": r, "python": python},
        "rounds": sum(lesson.counts[0]),
        "rounds_agreeing": lesson.agreeing,
        "selections": {"r": lesson.counts[0], "python": lesson.counts[1]},
        "variables": as_data(lesson.comparison)["variables"],
    }


def _save(path: str, verdict: str, headline: str, lessons: list[Lesson], notes: list[str]) -> None:
    from rparity.report import charts, html

    parts = [
        html.Part(x.summary(), x.comparison, [charts.histogram("Rounds for each ad", *x.counts)])
        for x in lessons
    ]
    html.save(path, html.page(verdict, headline, parts, notes))
