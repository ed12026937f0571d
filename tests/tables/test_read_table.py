"""Files as people save them give the clean file's numbers, or a message with the way out."""

import os
import re
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.errors import InputError
from rparity.strategies import reward_matrices
from rparity.tables import read_table

NAMES = ["banner", "video", "native", "search"]
CLICKS = (np.random.default_rng(1).random((30, 4)) < 0.3).astype(int)
AMOUNTS = (np.random.default_rng(2).random((30, 4)) * 5).round(2)
both_tables = pytest.mark.parametrize("table", [CLICKS, AMOUNTS], ids=["clicks", "amounts"])


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "it's a table.csv"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def frame(table):
    return pd.DataFrame(table, columns=NAMES)


def csv(table, **options):
    return frame(table).to_csv(**{"index": False, **options})


def with_column(table, name, values, at=0, **options):
    wider = frame(table)
    wider.insert(at, name, values)
    return wider.to_csv(index=False, **options)


def line(values):
    return ",".join(map(str, values)) + "\n"


SAME = {
    "clean": csv,
    "semicolons": lambda t: csv(t, sep=";"),
    "decimal commas": lambda t: csv(t, sep=";", decimal=","),
    "decimal commas, no header": lambda t: csv(t, sep=";", decimal=",", header=False),
    "quoted decimal commas": lambda t: csv(t, decimal=","),
    "tabs": lambda t: csv(t, sep="\t"),
    "tabs, decimal commas": lambda t: csv(t, sep="\t", decimal=","),
    "bars": lambda t: csv(t, sep="|"),
    "BOM": lambda t: "\ufeff" + csv(t),
    "BOM, no header": lambda t: "\ufeff" + csv(t, header=False),
    "CRLF": lambda t: csv(t, lineterminator="\r\n"),
    "CR": lambda t: csv(t, lineterminator="\r"),
    "no last line end": lambda t: csv(t).rstrip(),
    "blank rows": lambda t: "\n \n" + csv(t).replace("\n", "\n\n"),
    "separator rows": lambda t: ",,,\n" + csv(t).replace("\n", "\n,,,\n", 3) + ",,,\n" * 40,
    "trailing separator": lambda t: csv(t).replace("\n", ",\n"),
    "trailing separator below the header": lambda t: (
        line(NAMES) + csv(t, header=False).replace("\n", ",\n")
    ),
    "leading separator": lambda t: re.sub("(?m)^(?=.)", ",", csv(t)),
    "quotes": lambda t: csv(t, quoting=1),
    "spaces": lambda t: csv(t).replace(",", " , "),
    "spaces around quotes": lambda t: csv(t, quoting=1).replace(",", " , "),
    "exponents": lambda t: csv(t.astype(float), float_format="%.17e"),
    "no header": lambda t: csv(t, header=False),
    "pandas index": lambda t: csv(t, index=True),
    "pandas index and numbers for names": lambda t: pd.DataFrame(t).to_csv(),
    "row names": lambda t: frame(t).rename(index="user {}".format).to_csv(),
    "title": lambda t: "Clicks in March\n\n" + csv(t),
    "padded titles": lambda t: "Clicks;;;\nExported;2024-03-01;;\n" + csv(t, sep=";", decimal=","),
    "Excel's sep line": lambda t: "sep=;\n" + csv(t, sep=";"),
}


@both_tables
@pytest.mark.parametrize("save", SAME.values(), ids=SAME)
def test_gives_the_clean_numbers(read, table, save):
    np.testing.assert_array_equal(read(save(table)).to_numpy(), table, strict=True)


@pytest.mark.parametrize("words", [("TRUE", "FALSE"), ("True", "False")])
@pytest.mark.parametrize("header", [True, False])
def test_reads_true_and_false(read, words, header):
    np.testing.assert_array_equal(read(csv(np.where(CLICKS, *words), header=header)), CLICKS)


def test_reads_what_r_writes(tmp_path):
    code = """x = data.frame(a = c(0.5, 2, 1.25), b = c(TRUE, FALSE, TRUE))
              write.csv(x, "1"); write.csv2(x, "2"); write.table(x, "3", sep = "\\t")"""
    subprocess.run(["Rscript", "--vanilla", "-"], input=code, text=True, cwd=tmp_path, check=True)
    for name in "123":
        assert read_table(tmp_path / name).to_dict("list") == {"a": [0.5, 2, 1.25], "b": [1, 0, 1]}


# What is saved, what the message says, and the options that then give the clean numbers.
ASKS = {
    "header from 0": (
        lambda t: line(range(4)) + csv(t, header=False),
        "row 1 .*`header=True`",
        {"header": True},
    ),
    "header from 1": (
        lambda t: line(range(1, 5)) + csv(t, header=False),
        "row 1 .*`header=True`",
        {"header": True},
    ),
    "header of codes": (
        lambda t: "310,17,205,44\n" + csv(t, header=False),
        "row 1 .*`header=True`",
        {"header": True},
    ),
    "header partly numbers": (
        lambda t: "a,2,c,4\n" + csv(t, header=False),
        "row 1 .*`header=True`",
        {"header": True},
    ),
    "header of percentages": (
        lambda t: "5%,6%,7%,8%\n" + csv(t, header=False),
        "row 1, .*`header=True`",
        {"header": True},
    ),
    "id": (
        lambda t: with_column(t, "n", range(1, 31)),
        "column 1 .*else `columns='2-5'`",
        {"columns": "2-5"},
    ),
    "id, no header": (
        lambda t: csv(t, index=True, header=False),
        "column 1 .*else `columns='2-5'`",
        {"columns": "2-5"},
    ),
    "shuffled id": (
        lambda t: with_column(t, "who", np.arange(30) * 7 % 31, at=2),
        "column 3 .*else `columns='1-2,4-5'`",
        {"columns": "1-2,4-5"},
    ),
    "named id": (
        lambda t: with_column(t, "User ID", [3, 1, 2] * 10),
        "'User ID'.*else `columns='2-5'`",
        {"columns": NAMES},
    ),
    "date": (
        lambda t: with_column(t, "when", "2024-03-01"),
        "column 1 .*a date.*`columns='2-5'`",
        {"columns": "2-5"},
    ),
    "date, no header": (
        lambda t: with_column(t, "when", "01.03.2024", header=False),
        "row 1, column 1 .*`columns='2-5'`",
        {"columns": "2-5"},
    ),
    "date as a number": (
        lambda t: with_column(t, "when", 45000 + np.arange(30) // 2),
        "column 1 .*else `columns='2-5'`",
        {"columns": "2-5"},
    ),
    "remarks": (
        lambda t: with_column(t, "note", "ok", at=4),
        "column 5 .*`columns='1-4'`",
        {"columns": "1-4"},
    ),
    "row totals": (
        lambda t: with_column(t, "all", t.sum(axis=1), at=4),
        "column 5 .*else `columns='1-4'`",
        {"columns": "1-4"},
    ),
    "totals": (
        lambda t: csv(t) + line(t.sum(axis=0)),
        r"row \(32\).*`totals=True`",
        {"totals": True},
    ),
    "rounded totals": (
        lambda t: csv(t) + line(t.sum(axis=0).round(1)),
        r"row \(32\).*`totals=True`",
        {"totals": True},
    ),
    "means": (
        lambda t: csv(t) + line(t.mean(axis=0)),
        r"row \(32\).*`totals=True`",
        {"totals": True},
    ),
    "labelled totals": (
        lambda t: csv(t, index=True) + line(["Total", *t.sum(axis=0)]),
        r"row \(32\).*`totals=True`",
        {"totals": True},
    ),
    "totals under an index": (
        lambda t: csv(t, index=True) + line([30, *t.sum(axis=0)]),
        r"row \(32\).*`totals=True`",
        {"totals": True},
    ),
}


@both_tables
@pytest.mark.parametrize(("save", "message", "way_out"), ASKS.values(), ids=ASKS)
def test_asks_and_the_answer_gives_the_clean_numbers(read, table, save, message, way_out):
    with pytest.raises(InputError, match=message):
        read(save(table))
    np.testing.assert_array_equal(read(save(table), **way_out), table)


def test_the_way_out_leaves_out_every_id_column(read):
    with pytest.raises(InputError, match=r"else `columns='2-3'`\."):
        read("id,a,b,day\n7,0,1,1\n9,1,0,1\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (",,\n \n", "it is empty"),
        ("a,b\n", "no rows of data"),
        ("a,b\n1,0\n\n1\n0,1\n", "row 4 has 1 cell where row 1 has 2"),
        ("a,b\n1,0\n1,0,1\n0,1\n", "row 3 has 3 cells where row 1 has 2"),
        ("a,b\n1,0\n1,\n", r"row 3, column 2 \('b'\) is empty"),
        ("a,b\n1,0\nNA,1\n", "row 3, column 1 .* a missing value"),
        ("a,b\n1,#DIV/0!\n1,0\n", "row 2, column 2 .* a spreadsheet error"),
        ("a,b\n1,1e999\n1,0\n", "row 2, column 2 .* too large"),
        ("a,b\n1,1_0\n1,0\n", "row 2, column 2 .* not a plain number"),
        ('a,b\n1,0\n1,"0\n1,0\n', "row 3 opens a quote"),
        # A spoilt first row of data must not pass for a header.
        ("#N/A\n1\n0\n", "row 1, column 1 .* a spreadsheet error"),
        ("1,O,0\n1,0,0\n", "row 1 mixes text and numbers"),
        (",1,0\n0,0,1\n1,0,0\n", "row 1, column 1 is empty"),
        ("Clicks,,\n1,2,3\n0,1,0\n", "row 2 has 3 cells .* delete any title"),
        ("a\n0,5\n1,5\n", "row 2 has 2 cells .* decimals with a point"),
        ("a,,c\n1,0,1\n", "column 2 has no name"),
        (",b\n0.5,1\n0.7,0\n", "column 1 has no name"),
        ('a,b\n"1,234",5\n', "'1,234', which may be a decimal or thousands"),
        ("a;b\n1.234;5\n", "'1.234', which may be a decimal or thousands"),
        ("a\tb\n1.234\t987\n", "'1.234', which may be a decimal or thousands"),
        ("a;b\n1,234;987\n", "'1,234', which may be a decimal or thousands"),
        ("a;b\n0,5;1.234\n", "'1.234', which may be a decimal or thousands"),
        ("a;b\n0,5;0.5\n", "another decimal mark"),
        ("a;b\n1.234,5;1\n", "thousands separator"),
        (csv(np.vstack([CLICKS.sum(axis=0), CLICKS])), r"first row of data \(2\)"),
        (b"PK\x03\x04\x14\x00", "Excel workbook"),
        ("a,b\n1,0\né,0\n".encode("latin-1"), "line 3 is not UTF-8"),
        ("a,b\n1,0\n".encode("utf-16"), "not UTF-8"),
        ("a,b\n1,0\n".encode("utf-16-le"), "not UTF-8"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refuses_with_the_place_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a,b\n1,0\n0,1\n1,1\n", [[1, 0], [0, 1], [1, 1]]),
        ("a,b\n0.5,2\n0.5,2\n", [[0.5, 2], [0.5, 2]]),
        ("a,b\n0,0.5\n1,0.25\n", [[0, 0.5], [1, 0.25]]),
        ("Ad 1,Ad 2\n1,0\n2,1\n4,0\n", [[1, 0], [2, 1], [4, 0]]),
        ("Ad 1,Ad 2\n0,1\n1,0\n2,0\n", [[0, 1], [1, 0], [2, 0]]),
        ("0,1,0\n1,0,0\n", [[0, 1, 0], [1, 0, 0]]),
        ("0\n1\n1\n0\n", [[0], [1], [1], [0]]),
        ("Ad 1\n0.5\n-2\n", [[0.5], [-2]]),
        ("NA,EU\n1,0\n", [[1, 0]]),
        ('"a;1","b, c"\n1,0\n', [[1, 0]]),
        ("a,b\n1.234,987\n", [[1.234, 987]]),
        ("a;b\n1,234;2,345\n", [[1.234, 2.345]]),
        ("a;b\n1.2340;987\n", [[1.234, 987]]),
    ],
)
def test_reads_honest_tables_that_look_odd(read, content, expected):
    assert read(content).to_numpy().tolist() == expected


def test_a_flag_keeps_data_that_looks_like_something_else(read):
    assert read("0,1\n1,0\n", header=False).to_numpy().tolist() == [[0, 1], [1, 0]]
    assert read("a\n1\n2\n3\n", totals=False)["a"].tolist() == [1, 2, 3]
    assert read("id,b\n1,0\n2,0\n", columns="1-2")["id"].tolist() == [1, 2]


@given(
    reward_matrices(max_rounds=40, rewards="binary"),
    st.sampled_from(",;\t"),
    st.booleans(),
    st.integers(0, 2),
)
def test_named_clicks_are_read_as_saved(read, table, sep, index, quoting):
    saved = pd.DataFrame(table).add_prefix("Ad ").to_csv(sep=sep, index=index, quoting=quoting)
    np.testing.assert_array_equal(read(saved), table)


@given(
    reward_matrices(max_rounds=40, min_ads=2, allow_negative=True),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ",")]),
    st.booleans(),
    st.sampled_from(["Ad ", "", None]),
)
def test_never_other_numbers(read, table, marks, index, prefix):
    named = pd.DataFrame(table).add_prefix(prefix or "")
    header = prefix is not None
    saved = named.to_csv(sep=marks[0], decimal=marks[1], header=header, index=index and header)
    try:
        result = read(saved)
    except InputError as error:
        assert re.search(r"`\w+=|decimal or thousands", str(error))
    else:
        np.testing.assert_array_equal(result, table)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_floats_are_correctly_rounded(read, values):
    values = [0.453236, *values]
    assert read("x\n" + "\n".join(map(repr, values)), totals=False)["x"].tolist() == values


@pytest.mark.parametrize("columns", ["native, banner", "3,1", [3, "banner"], ("3-3", np.int64(1))])
def test_chooses_columns_in_the_order_given(read, columns):
    assert read(csv(CLICKS), columns=columns).equals(frame(CLICKS)[["native", "banner"]])


def test_columns_without_a_header_are_named_by_position(read):
    assert list(read(csv(CLICKS, header=False), columns="2-3")) == ["V2", "V3"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "radio"}, "no column named 'radio'.*'banner'"),
        ({"columns": "0-2"}, "no column 0-2.*from 1 to 4"),
        ({"columns": [5]}, "no column 5"),
        ({"columns": "1-3,2"}, "column 2 is chosen twice"),
        ({"columns": ""}, "chooses nothing"),
        ({"columns": [1.5]}, "chooses nothing"),
        ({"columns": "video", "header": False}, "no names"),
        ({"header": 0}, "header=0 must be True, False or None"),
    ],
)
def test_refuses_bad_options(read, options, message):
    with pytest.raises(InputError, match=message):
        read(csv(CLICKS), **options)


def test_refuses_what_is_not_a_file(tmp_path):
    for path in (tmp_path / "missing.csv", tmp_path):
        with pytest.raises(InputError, match="cannot be opened"):
            read_table(path)


def test_refuses_past_the_limits(read, tmp_path):
    huge = tmp_path / "huge.csv"
    huge.touch()
    os.truncate(huge, 10**10)
    with pytest.raises(InputError, match="limit of 250 MB"):
        read_table(huge)
    with pytest.raises(InputError, match="limit of 100,000 columns"):
        read("0," * 100_001)
