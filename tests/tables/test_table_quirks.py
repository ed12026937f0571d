import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.errors import InputError
from rparity.resources import shipped
from rparity.tables import Cells, quirks, read_cells, read_table


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    path = tmp_path_factory.mktemp("quirks") / "table.csv"

    def save(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        "Country,Age,Salary,Purchased\nFrance,44,,No\nSpain,NA,48000,Yes\n",
        'id,review\n1,"Good; cheap, too"\n2,"Two\nlines"\n3,it\'s fine\n',
        "id,tags\n1,a;b\n2,c;d\n3,e;f\n",
        "name,2020,2021\na,1,2\nb,3,4\n",
        "a,b\r\n1,0\r\n\r\n0,1\r\n1,1\r\n",
        "a\n1\n0\n",
        "y,x1,x2,x3\n5,0,1,1\n3,1,0,2\n9,1,1,0\n",
        "a,b,note\n1,0,\n0,1,\n",
    ],
)
def test_a_clean_file_has_none(save, content):
    assert quirks(save(content)) == []


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a;b\n1;0\n", ["its cells are separated by semicolons"]),
        ("a\tb\nx\t0\n", ["its cells are separated by tabs"]),
        ('a,b\n"0,5",1\n', ["its numbers have commas in them, as in '0,5'"]),
        ('"","a"\n"1",0\n"2",0\n', ["its first column is an unnamed index"]),
        ("a,b\n1,0\n1,1\n2,1\n1,0\n5,2\n", ["its last row (6) holds the column totals"]),
        ("who,a\nx,1\ny,2\nTotal,3\n", ["its last row (4) holds the column totals"]),
        ("Clicks\na,b\n1,0\n", ["line 1 is a title above the header"]),
        ("1,0\n0,0\n", ["it has no header row"]),
        ("a,b\n1,0\n1\n0,0\n", ["row 3 has 1 cell where row 1 has 2"]),
        ("a,b\n1,0\n,\n", ["it has rows of nothing but separators or spaces"]),
        ("a,b\n1,0\n  \n0,0\n", ["it has rows of nothing but separators or spaces"]),
        ("a,b\n" + "1,0\n" * 9 + "n/a,0\n", ["row 11, column 1 holds the text n/a"]),
        (
            "day,a1,a2,a3\n2020-01-31,0,0,1\n",
            ["its first column, 'day', holds ids or dates"],
        ),
        ("a,b\n1,0,\n", ["its rows end with a separator"]),
        ("a,b\n1,#REF!\n", ["row 2, column 2 holds the spreadsheet error #REF!"]),
        ("a,b\n", ["it has no rows of data"]),
        ("", ["it is empty"]),
        (b"PK\x03\x04", ["it is an Excel workbook"]),
        (b"a\n\xe9\n", ["line 2 is not UTF-8 text"]),
    ],
)
def test_names_each_quirk(save, content, expected):
    assert quirks(save(content)) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('a;b\n"x;y";NA\n0,5;\n', Cells(";", ["a", "b"], [["x;y", "NA"], ["0,5", ""]])),
        ("1,0\n0,1\n", Cells(",", None, [["1", "0"], ["0", "1"]])),
        (",0\n0,5\n", Cells(",", ["", "0"], [["0", "5"]])),
        (b"\xff", Cells(",", None, [])),
    ],
)
def test_read_cells_keeps_the_text(save, content, expected):
    assert read_cells(save(content)) == expected


PIECES = [*',,;\t\n\n\r"" 0011.-e', "a", "NA", "Total", "1e308", "#N/A", "\ufeff", "\xa0"]


@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_no_content_crashes_anything(save, content):
    path = save(content)
    quirks(path)
    assert len({len(row) for row in read_cells(path).rows}) <= 1
    with suppress(InputError):
        read_table(path)


def test_quirks_needs_no_pandas():
    code = "import sys, rparity.tables as t; print(t.quirks(sys.argv[1]), 'pandas' in sys.modules)"
    command = [sys.executable, "-c", code, shipped("data") / "sample_ads.csv"]
    assert subprocess.check_output(command, text=True) == "[] False\n"
