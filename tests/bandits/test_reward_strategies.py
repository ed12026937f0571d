import numpy as np
import pytest
from hypothesis import Phase, find, given, settings

from rparity.errors import InputError
from rparity.strategies import reward_matrices

KINDS = {
    "all zeros": lambda x: x.size > 20 and not x.any(),
    "one ad": lambda x: x.shape[1] == 1 and len(x) > 1,
    "fewer rounds than ads": lambda x: 1 < len(x) < x.shape[1],
    "mixed clicks": lambda x: x.dtype.kind == "i" and 0.1 < x.mean() < 0.9,
    "tied reals": lambda x: x.shape[1] > 1 and (x % 1).any() and (x == x[:, :1]).all(),
    "varied reals": lambda x: len(np.unique(x)) > 100,
}


@pytest.mark.parametrize("is_kind", KINDS.values(), ids=KINDS)
def test_reaches_each_kind_of_table(is_kind):
    find(reward_matrices(), is_kind, settings=settings(max_examples=1000, phases=[Phase.generate]))


@given(reward_matrices(min_rounds=3, max_rounds=40, min_ads=12))
def test_keeps_to_its_sizes_and_is_not_negative(table):
    assert 3 <= len(table) <= 40
    assert table.shape[1] == 12
    assert np.isfinite(table).all()
    assert table.min() >= 0


@given(reward_matrices(min_rounds=10_000, rewards="binary"))
def test_gives_long_tables_of_clicks(table):
    assert len(table) == 10_000
    assert np.isin(table, [0, 1]).all()


@pytest.mark.parametrize(
    "options",
    [{"min_rounds": 0}, {"min_ads": 1.5}, {"max_ads": 2, "min_ads": 3}, {"rewards": "clicks"}],
)
def test_refuses_bad_options_by_name(options):
    with pytest.raises(InputError, match=next(iter(options))):
        reward_matrices(**options)
