"""Where scripts' reads and writes go."""

import numpy as np
import pandas as pd
import pytest

from rparity.errors import MissingPackagesError, ScriptError

PATHS = [
    "Ads_CTR_Optimisation.csv",
    "GIVEN.CSV",
    "../Datasets/ads.csv",
    "/content/drive/My Drive/ads.csv",
    "C:\\\\Users\\\\me\\\\Part 6 - Reinforcement Learning\\\\ads.csv",
    "~/Desktop/données.csv",
    "no_suffix",
]
R_READERS = [
    "read.csv('ads.csv')",
    "utils::read.csv(header = TRUE, file = 'ads.csv')",
    "read.table('ads.txt', sep = ',', header = TRUE)",
    "read.delim('ads.csv', sep = ',')",
    "read.csv(file('ads.csv'))",
    "read.csv(text = readLines('ads.csv'))",
    "read.csv(file.choose())",
    "scan('ads.csv', sep = ',', skip = 1)",
    "do.call(read.csv, list('ads.csv'))",
    "if (file.exists('ads.csv')) read.csv('ads.csv')",
    "read.csv(file.path(getwd(), 'ads.csv'))",
    "read.csv(file.path(dirname(sub('--file=', '', tail(commandArgs(), 1))), 'a.csv'))",
    "read.csv(file.path(dirname(rstudioapi::getSourceEditorContext()$path), 'a.csv'))",
]
PY_READERS = [
    "pd.read_csv('ads.csv')",
    "pd.read_csv(filepath_or_buffer='ads.csv', header=0)",
    "pd.read_csv('ads.csv', header=None, skiprows=1)",
    "pd.read_table('ads.txt', sep=',')",
    "pd.read_csv(open('ads.csv'))",
    "pd.read_csv(Path(__file__).resolve().parent.parent / 'data' / 'ads.csv')",
    "pd.read_csv(os.path.join(os.getcwd(), 'ads.csv'))",
    "pd.read_csv('ads.csv') if os.path.isfile('ads.csv') and Path('ads.csv').exists() else 0",
    "np.loadtxt('ads.csv', delimiter=',', skiprows=1)",
    "np.genfromtxt(fname='/missing/ads.csv', delimiter=',', skip_header=1)",
    "[*csv.reader(open('/missing/ads.csv', newline=''))][1:]",
    "[[*row.values()] for row in csv.DictReader(Path('ads.csv').open())]",
    "[row.split(',') for row in Path('/missing/ads.csv').read_text().splitlines()[1:]]",
    "rparity.read_table('ads.csv')",
]
IMPORTS = (
    "import csv, glob, os, pickle, shutil, numpy as np, pandas as pd\nfrom pathlib import Path\n"
)
CELLS = np.array([[1, 2], [3, 4], [5, 6]])


@pytest.mark.parametrize("path", PATHS)
def test_data_reaches_any_path(r, py, table, path):
    for run in (
        r(f"x = sum(read.csv('{path}'))", data=table),
        py(f"import pandas\nx = pandas.read_csv('{path}').values.sum()", data=table),
    ):
        assert run["x"] == 21
        assert run.reads == [(path.replace("\\\\", "\\"), str(table), 0, (3, 2))]


@pytest.mark.parametrize("reader", R_READERS)
def test_data_reaches_any_r_reader(r, table, reader):
    assert [r(f"x = sum({reader})", data=data)["x"] for data in (table, CELLS)] == [21, 21]


@pytest.mark.parametrize("reader", PY_READERS)
def test_data_reaches_any_python_reader(py, table, reader):
    code = f"{IMPORTS}import rparity\nx = np.array({reader}, float).sum()"
    named = pd.DataFrame(CELLS, columns=["Ad 1", "Ad 2"])
    assert [py(code, data=data)["x"] for data in (table, named)] == [21, 21]


def test_the_scripts_own_reader_parses_the_file(r, py, table):
    assert r("x = read.csv('a.csv', header = FALSE)", data=table).reads[0].shape == (4, 2)
    assert py(IMPORTS + "x = pd.read_csv('a.csv', sep=';')", data=table).reads[0].shape == (3, 1)


def test_a_table_in_memory_has_no_header_row(r, py):
    assert r("x = read.csv('a.csv', header = FALSE)$V2", data=CELLS)["x"].tolist() == [2, 4, 6]
    code = IMPORTS + "x = pd.read_csv('a.csv', header=None)[1]"
    assert py(code, data=CELLS)["x"].tolist() == [2, 4, 6]


def test_a_table_in_memory_keeps_every_bit_in_python(py):
    cells = np.random.default_rng(0).random((500, 2))
    run = py(IMPORTS + "x = pd.read_csv('a.csv', nrows=500).values", data=cells)
    assert np.array_equal(run["x"], cells)


def test_a_url_is_never_fetched(r, py, table, url):
    for run, code in [
        (r, "x = sum(read.csv('{}'))"),
        (r, "x = sum(read.csv(url('{}')))"),
        (py, IMPORTS + "x = pd.read_csv('{}').values.sum()"),
        (py, IMPORTS + "x = np.loadtxt('{}', delimiter=',', skiprows=1).sum()"),
    ]:
        assert run(code.format(url), data=table)["x"] == 21
        with pytest.raises(ScriptError, match="data="):
            run(code.format(url))


def test_a_download_of_the_table_is_skipped(r, py, table, url):
    fetch = f"import urllib.request\nurllib.request.urlretrieve('{url}', 'a.csv')\n"
    for run in (
        r(f"download.file('{url}', 'a.csv'); x = sum(read.csv('a.csv'))", data=table),
        py(f"{IMPORTS}{fetch}x = pd.read_csv('a.csv').values.sum()", data=table),
    ):
        assert run["x"] == 21
        assert "was skipped" in run.adapted[0]


@pytest.fixture(params=["R", "Python"])
def sums(request, r, py):
    """Runs a script that reads these files, and gives the sum of each."""

    def run(*names, **options):
        if request.param == "R":
            found = r(
                "\n".join(f"x{i} = sum(read.csv('{x}'))" for i, x in enumerate(names)), **options
            )
        else:
            lines = (f"x{i} = pd.read_csv('{x}').values.sum()" for i, x in enumerate(names))
            found = py(IMPORTS + "\n".join(lines), **options)
        return [found[f"x{i}"] for i in range(len(names))]

    return run


def test_without_data_the_file_beside_the_script_is_read(sums, write):
    write("ads.csv", "a\n7\n")
    assert sums("ads.csv", "D:/course/ADS.csv") == [7, 7]
    with pytest.raises(ScriptError, match=r"other\.csv.*data="):
        sums("other.csv")


def test_data_replaces_the_file_beside_the_script(sums, write, table):
    beside = write("ads.csv", "a\n7\n")
    assert sums("ads.csv", data=table) == sums(beside, data=table) == [21]


def test_a_connection_to_the_replaced_file_gets_the_data(r, write, table):
    beside = write("ads.csv", "a\n7\n")
    assert r(f"x = sum(read.csv(file('{beside}')))", data=table)["x"] == 21
    assert beside.read_text() == "a\n7\n"


def test_several_files_go_by_name(sums, write):
    train, test = write("else/train.csv", "a\n1\n"), write("else/test.csv", "a\n2\n")
    assert sums("Test.csv", "data/train.csv", data=[train, test]) == [2, 1]
    assert sums("a.csv", "b.csv", data={"b.csv": train, "a.csv": [[5]]}) == [5, 1]


def test_a_second_table_beside_the_script_stays(sums, write, table):
    write("prices.csv", "price\n100\n")
    write("ads.csv", "Ad 1,Ad 2\n0,0\n")
    assert sums("prices.csv", "ads.csv", data=table) == [100, 21]


@pytest.mark.parametrize("names", [("train.csv", "test.csv"), ("other.csv", "given.csv")])
def test_one_table_never_stands_in_for_two(sums, table, names):
    with pytest.raises(ScriptError, match=r"data=\{'(test|other)\.csv': 'FILE'"):
        sums(*names, data=table)


def test_two_spellings_name_one_table(sums, table):
    assert sums("Ads_CTR_Optimisation.csv", "ads_ctr_optimization.csv", data=table) == [21, 21]


def test_data_that_is_never_read_is_an_error(r, py, table):
    for run in (r, py):
        with pytest.raises(ScriptError, match=r"never read given\.csv"):
            run("x = 1", data=table)


def test_the_data_does_not_pose_as_an_earlier_output(r, py, table):
    assert not r("x = read.csv('a.csv'); old = file.exists('out.csv')", data=table)["old"]
    code = IMPORTS + "x = pd.read_csv('a.csv')\nold = os.path.exists('out.csv')"
    assert not py(code, data=table)["old"]


def test_the_scripts_folder_can_be_listed(r, py, write):
    write("data/ads.csv", "a\n7\n")
    assert r("x = sum(read.csv(list.files('data', 'csv', full.names = TRUE)))")["x"] == 7
    run = py(IMPORTS + "x = pd.read_csv(glob.glob('d*/*.csv')[0]).a[0]\ny = os.listdir('data')")
    assert (run["x"], run["y"]) == (7, "ads.csv")


def test_another_working_folder_is_entered_in_the_mirror(r, py, write):
    inner = write("inner/ads.csv", "a\n7\n").parent
    for run in (
        r(f"setwd('{inner}'); x = read.csv('ads.csv')$a; write.csv(x, 'out.csv')"),
        py(f"{IMPORTS}os.chdir('{inner}')\nx = pd.read_csv('ads.csv').a[0]\nopen('out.csv', 'w')"),
    ):
        assert run["x"] == 7
        assert "scratch copies of inner/out.csv" in run.adapted[0]
    assert [path.name for path in inner.iterdir()] == ["ads.csv"]


# Each changes files, then checks that it sees its own change.
R_CHANGES = [
    "write.csv(1, 'ads.csv', row.names = FALSE); ok = read.csv('ads.csv')$x == 1",
    "cat('8\\n', file = 'ads.csv', append = TRUE); ok = sum(read.csv('ads.csv')) == 15",
    "con = file('ads.csv'); writeLines('b', con); close(con); ok = readLines('ads.csv') == 'b'",
    "con = file('new/a.txt'); writeLines('b', con); close(con); ok = readLines('new/a.txt') == 'b'",
    "saveRDS(2, 'out/old.txt'); ok = readRDS('out/old.txt') == 2",
    "y = 1; save.image(); save(y, file = '../y.RData'); ok = load('../y.RData') == 'y'",
    "writeLines('a', '/no/such/folder/a.txt'); ok = readLines('/no/such/folder/a.txt') == 'a'",
    "sink('out/old.txt'); print(1); sink(); ok = readLines('out/old.txt') == '[1] 1'",
    "pdf('plot.pdf'); plot(1); dev.off(); ok = file.size('plot.pdf') > 0",
    "ok = file.remove('ads.csv') && !file.exists('ads.csv')",
    "unlink('out', recursive = TRUE); ok = !dir.exists('out') && !file.exists('out/old.txt')",
    "file.rename('ads.csv', 'b.csv'); ok = read.csv('b.csv')$a == 7 && !file.exists('ads.csv')",
    "file.copy('ads.csv', 'out/b.csv'); ok = read.csv('out/b.csv')$a == 7",
    "ok = dir.create('out/new') && dir.exists('out/new')",
    "f = file.path(getwd(), 'ads.csv'); writeLines('b', f); ok = readLines('ads.csv') == 'b'",
]
PY_CHANGES = [
    "pd.DataFrame({'b': [1]}).to_csv('ads.csv')\nok = pd.read_csv('ads.csv').b[0] == 1",
    "pd.Series([1]).to_pickle(path='/no/such/a')\nok = pd.read_pickle('/no/such/a')[0] == 1",
    "with open('ads.csv', 'a') as f: f.write('8')\nok = pd.read_csv('ads.csv').a.sum() == 15",
    "np.save('out/a', [1])\nnp.save('/no/such/b', [1])\nok = np.load('/no/such/b.npy')[0] == 1",
    "np.savetxt('out/old.txt', [3])\nok = np.loadtxt('out/old.txt') == 3",
    "Path('../m.pkl').write_bytes(pickle.dumps(2))\nok = pickle.load(open('../m.pkl', 'rb')) == 2",
    "import matplotlib.pyplot as plt\nplt.savefig('out/old.txt')\nok = True",
    "Path(__file__).with_name('ads.csv').write_text('b')\nok = open('ads.csv').read() == 'b'",
    "import sys\nopen(sys.path[0] + '/ads.csv', 'w')\nok = open('ads.csv').read() == ''",
    "open('../' * 30 + str(Path.cwd().name), 'w')\nok = True",
    "if os.path.exists('ads.csv'): os.remove('ads.csv')\nok = not os.path.exists('ads.csv')",
    "for path in Path('out').glob('*.txt'): path.unlink()\nok = not Path('out/old.txt').exists()",
    "for entry in os.scandir('out'): os.remove(entry.path)\nok = entry.name == 'old.txt'",
    "shutil.rmtree('out')\nok = not os.path.isdir('out') and not os.path.exists('out/old.txt')",
    "os.rename('ads.csv', 'b.csv')\nok = pd.read_csv('b.csv').a[0] == 7",
    "shutil.copy('ads.csv', 'out')\nshutil.move('out/ads.csv', 'b')\nok = open('b').read(1) == 'a'",
    "os.mkdir('out/a')\nos.makedirs('/no/such/x')\nPath('y').mkdir()\nok = os.path.isdir('out/a')",
]


@pytest.mark.parametrize("code", R_CHANGES + PY_CHANGES)
def test_relative_changes_never_touch_the_users_files(r, py, write, tmp_path, monkeypatch, code):
    def files():
        paths = (path for path in tmp_path.rglob("*") if path.suffix not in (".R", ".py"))
        return {path: path.is_file() and path.read_bytes() for path in paths}

    write("out/old.txt", "old\n")
    monkeypatch.chdir(write("ads.csv", "a\n7\n").parent)
    before = files()
    run = r(code) if code in R_CHANGES else py(IMPORTS + code)
    assert files() == before
    assert run["ok"] is True


def test_redirected_writes_are_reported(r, py):
    note = "it changed only scratch copies of a.txt, x/b.txt"
    assert r("cat(1, file = 'a.txt'); cat(1, file = 'x/b.txt')").adapted == [f"lesson.R: {note}"]
    assert py("open('a.txt', 'w'); open('x/b.txt', 'w')").adapted == [f"port.py: {note}"]


def test_writing_over_the_data_leaves_it_as_it_was(r, py, table):
    r("x = read.csv('given.csv'); write.csv(x * 2, 'given.csv')", data=table)
    py(IMPORTS + "(pd.read_csv('given.csv') * 2).to_csv('given.csv')", data=table)
    assert pd.read_csv(table).values.sum() == 21


def test_appending_to_the_table_starts_from_the_data(r, write, table):
    write("ads.csv", "a\n7\n")
    code = "read.csv('ads.csv'); cat('1,1', file = 'ads.csv', append = TRUE)"
    assert r(f"{code}; x = sum(read.csv('ads.csv'))", data=table)["x"] == 23


def test_temporary_files_are_the_scripts_own(r, py, table):
    code = (
        "a = read.csv('a.csv'); f = tempfile(fileext = '.csv'); write.csv(9, f); x = read.csv(f)$x"
    )
    assert r(code, data=table)["x"] == 9
    code = """
        import tempfile, pandas as pd
        with tempfile.NamedTemporaryFile('w', suffix='.csv') as file:
            print('x\\n9', file=file, flush=True)
            x = pd.read_csv(file.name).x[0]
        a = pd.read_csv('a.csv')
    """
    assert py(code, data=table)["x"] == 9


def test_a_fault_in_finding_a_file_is_an_r_error(r):
    with pytest.raises(ScriptError, match=r"line 2: .*File name too long"):
        r("x = 1\nwriteLines('a', paste0(strrep('a', 300), '/b'))")


def test_sourced_files_get_the_same_treatment(r, write, table):
    write(
        "lib/load.R",
        b"\xef\xbb\xbfsource('more.R')\r\n# caf\xe9\r\nx <- read.csv('a.csv'); View(x)\r\n",
    )
    write("more.R", "total <- function(x) sum(x)")
    run = r("source('lib/load.R')\ny = total(x)", data=table)
    assert run["y"] == 21
    assert {"load.R", "more.R"} <= {read.path.rpartition("/")[2] for read in run.reads}


def test_sourcing_a_missing_file_is_an_error_that_can_be_skipped(r):
    with pytest.raises(ScriptError, match=r"line 1: cannot source 'gone\.R'"):
        r("source('gone.R')\nx = 1")
    assert r("source('gone.R')\nx = 1", skip=[1])["x"] == 1


def test_sibling_modules_get_the_same_treatment(py, write, table):
    write(
        "tools/load.py",
        "import pandas, seaborn\ndef total(): return pandas.read_csv('a.csv').values.sum()",
    )
    write("../shared/extra.py", "BONUS = 100\nif __name__ == '__main__': raise SystemExit(1)")
    code = """
        import sys
        sys.path.append('../shared')
        from extra import BONUS
        from tools.load import total
        x = total() + BONUS
    """
    assert py(code, data=table)["x"] == 121
    assert not [*table.parent.rglob("__pycache__")]


def test_an_edited_sibling_is_read_again(py, write):
    for value in (1, 2):
        write("sibling.py", f"VALUE = {value}")
        assert py("from sibling import VALUE")["VALUE"] == value


FRAME = pd.DataFrame({"id": ["007", "b,c"], "x": pd.array([0.1, None]), "n": [1, 2]})


def test_r_reader_options_apply_to_a_table_in_memory(r, tmp_path):
    readers = [
        "read.csv(f, colClasses = 'character', na.strings = c('', 'NA'))",
        "read.csv(f, colClasses = c('factor', 'numeric', 'NULL'))",
        "read.csv(f, TRUE, stringsAsFactors = TRUE, nrows = 1)",
        "read.csv(f, stringsAsFactors = TRUE)",
        "read.csv(f, header = FALSE, skip = 1, col.names = c('a', 'b', 'c'))",
        "read.csv(f, row.names = 1)",
    ]
    code = "f = 'a.csv'\n" + "\n".join(
        f"x{i} = capture.output(str({x}))" for i, x in enumerate(readers)
    )
    FRAME.to_csv(tmp_path / "a.csv", index=False)
    from_file, from_memory = r(code, data=tmp_path / "a.csv"), r(code, data=FRAME)
    assert repr(dict(from_memory)) == repr(dict(from_file))
    code = """
        a = read.csv2('a.csv', colClasses = c(n = 'numeric'))$x[1]
        b = read.table('a.csv', header = FALSE, sep = '|', as.is = TRUE)$V3
    """
    run = r(code, data=FRAME)
    assert (run["a"], run["b"].tolist()) == (0.1, [1, 2])


def test_python_reader_options_apply_to_a_table_in_memory(py):
    run = py(
        IMPORTS
        + """import polars as pl
a = pd.read_csv('a.csv', sep=';', dtype=str).id[0]
b = pd.read_csv('a.csv', index_col=0).n['b,c']
c = pd.read_csv('a.csv', names=['p', 'q', 'r']).r
d = pd.read_csv('a.csv', header=None, usecols=[2])[2]
e = pd.read_excel('a.csv', sheet_name=0, usecols=['n']).n
f = pl.read_csv('a.csv', separator=';')['n'].to_list()
""",
        data=FRAME,
    )
    assert (run["a"], run["b"]) == ("007", 2)
    assert [list(run[name]) for name in "cdef"] == [[1, 2]] * 4


def test_require_of_a_missing_package_is_false(r):
    run = r("""
        found = require(ElemStatLearn)
        if (!require("ElemStatLearn")) install.packages("ElemStatLearn"); library(ElemStatLearn)
        there = require(splines)
    """)
    assert (run["found"], run["there"]) == (False, True)


def test_one_error_lists_all_missing_packages(r):
    code = (
        "library(splines)\nlibrary(absent1)\nrequire('absent2')\nf = function() absent3::g(x[, 1])"
    )
    with pytest.raises(MissingPackagesError, match=r"(?s)line 2.*/Rscript -e .*absent3") as caught:
        r(code)
    assert caught.value.packages == ("absent1", "absent2", "absent3")
    with pytest.raises(MissingPackagesError, match="not installed: absent2"):
        r("require(absent2); x = g()")
