"""`fuzz` reaches the cells that break ports, where the user's data could have them."""

import textwrap
from itertools import islice

import pytest

from rparity import fuzz
from rparity.api import ParityError
from rparity.fuzzing.generate import SHORT_TABLES_FIRST, Table, tables

ROWS = [f"{2000 + i % 20},{'abc'[i % 3]},{3 + i * 7 % 23},{1.5 + i * 5 % 17}" for i in range(60)]
SHOPS = "year,shop,visits,unit price\n" + "\n".join(ROWS) + "\n"


@pytest.fixture
def hold(write, tmp_path):
    """Fuzzes the two expressions over the short tables that come first."""

    def run(r, python):
        data = write("shops.csv", SHOPS)
        reference = write("ref.R", f"d = read.csv('shops.csv')\nresult = {r}\n")
        head = "import numpy as np\nimport pandas as pd\nd = pd.read_csv('shops.csv')\n"
        port = write("port.py", f"{head}result = {python}\n")
        out = tmp_path / "found.csv"
        return fuzz(reference, port, data=data, seed=1, examples=SHORT_TABLES_FIRST, out=out)

    return run


@pytest.mark.parametrize(
    ("r", "right", "wrong", "kind"),
    [
        (
            "sum(d$visits + 1)",
            "(d.visits + 1).sum()",
            "(d.visits[d.visits > 0] + 1).sum()",
            "with zeros",
        ),
        ("sum(d$visits, na.rm = TRUE)", "d.visits.sum()", "sum(d.visits)", "with missing cells"),
        ("sum(d$visits)", "d.visits.sum()", "d.visits.fillna(0).sum()", "with missing cells"),
        (
            "sum(d$visits[-1]) + 0.5",
            "d.visits[1:].sum() + 0.5",
            "d.visits[1:].sum(min_count=1) + 0.5",
            "of one row",
        ),
    ],
)
def test_a_port_that_is_wrong_on_one_edge_alone(hold, r, right, wrong, kind):
    assert hold(r, right).comparison
    with pytest.raises(ParityError) as failure:
        hold(r, wrong)
    assert failure.value.result.valid[kind] == 1


def edges(write, kind, code="", text=SHOPS, rows_vary=True):
    original = Table.read(str(write("shops.csv", text)))
    made = islice(tables(original, 1, (rows_vary, False), textwrap.dedent(code)), 300)
    return [table.cells for name, table in made if name == kind]


def columns_with(text, made):
    return {at for cells in made for at, column in enumerate(cells.T) if text in column}


def test_zeros_go_where_the_numbers_come_near_them(write):
    assert columns_with("0", edges(write, "with zeros")) == {2, 3}


@pytest.mark.parametrize(
    ("code", "columns"),
    [
        ("sum(d$visits)  # no na.rm", set()),
        ("mean(d$unit.price, na.rm = TRUE)\nsum(d$visits)", {3}),
        ("np.nanmean(d['unit price'])", {3}),
        ("d <- na.omit(d)", {0, 2, 3}),
    ],
)
def test_cells_go_missing_where_a_script_expects_it(write, code, columns):
    assert columns_with("NA", edges(write, "with missing cells", code)) == columns


def test_a_column_with_a_gap_gets_more_spelled_alike(write):
    made = edges(write, "with missing cells", text=SHOPS + "2001,,4,2.5\n")
    assert (columns_with("", made), columns_with("NA", made)) == ({1}, set())
    assert all(cells[:, 1].tolist().count("") > 1 for cells in made)


def test_each_group_is_absent_in_turn(write):
    found = {"".join(sorted(set(cells[:, 1]))) for cells in edges(write, "without a group")}
    assert found == {"ab", "ac", "bc"}


def test_one_column_alone_is_constant(write):
    made = edges(write, "with a constant column")
    assert {sum(len(set(column)) == 1 for column in cells.T) for cells in made} == {1}


def test_a_fixed_length_is_kept(write):
    assert not edges(write, "of one row", rows_vary=False)
    assert {len(cells) for cells in edges(write, "with zeros", rows_vary=False)} == {60}
