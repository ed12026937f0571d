"""`rparity bandit`."""

from typing import Any

import click

from rparity.cli import common
from rparity.errors import InputError
from rparity.outputs import check_output_path

POLICIES = ("ucb", "random", "thompson")


def play(policy: str, table: Any, seed: int, sample_kind: Any, **options: Any) -> Any:
    from rparity import bandits

    if policy == "ucb":
        return bandits.ucb(table, once=True, **options)
    from rparity.rlike import RRandom

    port = bandits.thompson if policy == "thompson" else bandits.random_selection
    return port(table, rng=RRandom(seed, sample_kind=sample_kind), **options)


@click.command("bandit")
@click.argument("policy", type=click.Choice(POLICIES, case_sensitive=False))
@click.argument("csv")
@common.table_options
@common.seed_option
@common.sample_kind_option
@click.option("--plot", metavar="FILE", help="Save the histogram and the cumulative reward.")
@common.json_option
def command(
    policy: str,
    csv: str,
    seed: int,
    sample_kind: Any,
    plot: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Play one lesson on a table of rewards, without R.

    CSV has a row for each round and a column for each ad.
    """
    import numpy as np

    from rparity.tables import read_array

    if plot:
        from rparity.bandits import plots

        check_output_path(plot, [csv], plots.FORMATS)
    with common.progress("Reading the table", None):
        table, _ = read_array(csv, **reading)
    rounds, ads = table.shape
    with common.progress("Playing", rounds) as advance:
        result = play(policy, table, seed, sample_kind, progress=advance)
    fields = vars(result)
    if any(isinstance(x, float | np.ndarray) and np.isinf(x).any() for x in fields.values()):
        raise InputError(f"The rewards in {csv} add up past the largest double. Scale them down.")
    if plot:
        from rparity.rlike import RRandom

        plots.save_plot(
            plot, table, result, policy=policy, rng=RRandom(seed, sample_kind=sample_kind)
        )
    found = {
        "policy": policy,
        "rounds": rounds,
        "ads": ads,
        "seed": None if policy == "ucb" else seed,
    }
    if as_json:
        common.print_json(found | {name: np.asarray(x).tolist() for name, x in fields.items()})
        return
    seeded = "" if policy == "ucb" else f", seed {seed}"
    click.echo(
        f"{policy}: total reward {result.total_reward} ({rounds:,} rounds, {ads:,} ads{seeded})"
    )
    click.echo(common.histogram(np.bincount(result.ads_selected, minlength=ads).tolist()))
    if plot:
        click.echo(f"Saved {plot}")
