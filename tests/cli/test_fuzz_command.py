import shlex

import pytest

COURSE = ("--data", "ads.csv", "--seed", "3")


def test_a_failure_is_shrunk_saved_explained_and_replayed(rparity, tmp_path):
    words = ("fuzz", "ucb.R", "wrong_port.py", *COURSE, "--json")
    found = rparity(*words, "--report", "a.html", status=1)
    assert found["explanation"]["variable"] == "delta_i"
    assert found["resized"] == {"ucb.R": [10, 10000], "wrong_port.py": [10, 10000]}
    saved = (tmp_path / found["out"]).read_text()
    assert saved.startswith("Ad 1,Ad 2") and len(saved.splitlines()) < 100
    replayed = rparity(*shlex.split(found["replay"])[1:], "--json", status=1)
    assert replayed["variables"][0]["first_difference"] == found["variables"][0]["first_difference"]
    assert "rparity check" in (tmp_path / "a.html").read_text()

    again = rparity(*words, status=1)
    assert again["out"] != found["out"]
    assert (tmp_path / again["out"]).read_text() == saved


def test_a_right_port_passes_on_every_kind_of_table(rparity):
    text = rparity("fuzz", "ucb.R", "right_port.py", *COURSE, "--examples", "26")
    assert text.startswith("SAME: the scripts agree on 26 generated tables")
    assert all(kind in text for kind in ("small", "tie-heavy", "real-valued", "full-length"))
    assert "right_port.py: its hard-coded 10 and 10000" in text


@pytest.fixture
def people(write):
    write("people.csv", "name;age;pay\nAda;36;1,5\nBo;NA;2,25\nCy;20;4\nDi;41;0,5\n")
    write(
        "ref.R",
        "x = read.csv2('people.csv')\nstopifnot(nrow(x) > 3)\ntop = max(x$pay[x$name != 'Di'], 0)",
    )
    head = "import pandas as pd\nx = pd.read_csv('people.csv', sep=';', decimal=',')\n"
    return lambda code: (
        "fuzz",
        "ref.R",
        write("port.py", head + code),
        "--seed",
        "1",
        "--examples",
        "30",
    )


def test_any_table_is_imitated_and_rejections_are_counted_apart(rparity, people):
    found = rparity(*people("top = max([*x.pay[x.name != 'Di'], 0])"), "--json")
    assert found["rejected"] > 0
    assert found["cases"] + found["rejected"] == 30


@pytest.mark.parametrize("code", ["top = 4", "top = x.pay[:3].max()"])
def test_a_port_that_fits_only_the_given_table_is_caught(rparity, people, code):
    assert rparity(*people(code), "--json", status=1)["verdict"] == "differs"


def test_a_port_that_crashes_where_r_does_not_differs(rparity, people):
    code = "assert len(x) < 9\ntop = max([*x.pay[x.name != 'Di'], 0])"
    found = rparity(*people(code), "--out", "crash.csv", "--json", status=1)
    assert "AssertionError" in found["port_error"]
    assert found["shape"] == [9, 3]


def test_no_valid_case_is_an_error(rparity, write):
    write("t.csv", "a\n" + "".join(f"{i}\n" for i in range(500)))
    write("ref.R", "x = read.csv('t.csv')\nstopifnot(identical(x$a, 0:499))\ns = sum(x$a)")
    write("port.py", "import pandas as pd\ns = pd.read_csv('t.csv').a.sum()")
    assert "No valid case" in rparity("fuzz", "ref.R", "port.py", "--examples", "5", status=2)


def test_out_never_overwrites_the_data(rparity, tmp_path, ads):
    text = rparity("fuzz", "ucb.R", "wrong_port.py", *COURSE, "--out", "ads.csv", status=2)
    assert "overwrite" in text
    assert (tmp_path / "ads.csv").read_bytes() == ads.read_bytes()


def test_a_difference_on_the_given_table_is_never_missed(rparity):
    found = rparity(
        "fuzz", "ucb.R", "wrong_port.py", *COURSE, "--examples", "1", "--json", status=1
    )
    assert found["explanation"]["variable"] == "delta_i"


def test_made_up_results_never_reach_the_users_files(rparity, write, tmp_path):
    write("t.csv", "a\n1\n2\n9\n")
    write(
        "ref.R",
        f"s = sum(read.csv('t.csv')$a)\nwriteLines(format(s, digits = 15), '{tmp_path}/r.txt')",
    )
    port = "import pandas as pd\ns = pd.read_csv('t.csv').a.sum()\n"
    write("port.py", port + f"with open('{tmp_path}/py.txt', 'w') as file: print(s, file=file)")
    flags = ("--examples", "6", "--seed", "1")
    rparity("fuzz", "ref.R", "port.py", *flags)
    assert not list(tmp_path.glob("*.txt"))
    rparity("fuzz", "ref.R", "port.py", *flags, "--allow-write", tmp_path)
    assert [(tmp_path / name).read_text() for name in ("r.txt", "py.txt")] == ["12\n"] * 2


def test_a_size_that_cannot_be_changed_is_kept(rparity, tmp_path):
    port = tmp_path / "right_port.py"
    port.write_text(port.read_text().replace("d = 10", "d = int(1e1)"))
    assert "number of columns was kept" in rparity(
        "fuzz", "ucb.R", port, *COURSE, "--examples", "9"
    )
