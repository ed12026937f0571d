"""Notebooks end with the variables that IPython leaves."""

import json
import os
import subprocess
import sys

import nbformat
import pytest

from rparity import PyScript
from rparity.errors import InputError, ScriptError

IPYTHON = """
import json, os, sys
import nbformat
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
for path in sys.argv[1:]:
    os.chdir(os.path.dirname(path))
    shell.reset()
    for cell in nbformat.read(path, 4).cells:
        shell.run_cell(cell.source).raise_error()
    with open(path + ".ran", "w") as file:
        json.dump(shell.user_ns["ran"], file)
"""
FILES = {
    "helper.py": "import sys\nseen = 'ran' in globals()\n"
    "if __name__ == '__main__': given = sys.argv\nsys.exit()",
    "a folder/n.txt": "inner",
    "n.txt": "outer",
}
NOTEBOOKS = {
    "time": ["n = 1\nx = %time -n + 3\n%time y = x * 2\nran += [x, y]"],
    "time in a loop": ["for i in 1, 2:\n    a, b = %time divmod(7, i)\n    ran += [a, b]"],
    "timed cell": ["\n%%time\nx = 1\n%time x += 1\nran += [x]"],
    "timeit": ["x = 1", "%%timeit -n 2 -r 3 y = 4\nx = 2\nran.append(y)", "ran += [x]"],
    "timeit line": ["x = [2, 1]\nt = %timeit -o -q -n1 -r1 x.sort()\nran += x"],
    "capture": ["%%capture out\n%%time\nx = 3\nprint(x)", "out.show()\nran += [x]"],
    "prun": ["%prun -q -l 2 ran.append(1)", "%%prun -q\nran.append(2)"],
    "writefile": [
        "x = 1",
        "%%writefile made.py\nx = 2",
        "%%writefile -a made.py\ny = 3\n",
        "import made\nran += [x, made.x, made.y, open('made.py').read()]",
    ],
    "cd": ["to = 'a folder'\n%cd {to}", "%cd absent", "ran += [open('n.txt').read()]"],
    "cd back": [
        "%cd 'a folder'",
        "cd ..",
        "ran += [open('n.txt').read()]",
        "%cd -",
        "ran += [open('n.txt').read()]",
    ],
    "pwd": ["import os\nhere = %pwd\nran += [here == os.getcwd()]"],
    "run": ["n = 2\n%run helper.py a $n\nran += [seen, given[1:]]\n%run -i helper\nran += [seen]"],
    "run a notebook": ["%run 0.ipynb"],
    "env": ["%env A_SETTING=4\nimport os\nran += [os.environ['A_SETTING']]"],
    "no magic": ["x = (7\n% 4)\ntext = '''\n%time a\n!b'''\n%time ran += [x, text]"],
    "a variable first": ["time = 3", "time", "ls = 5", "ls -time", "ran += [time]"],
    "pasted": ["   x = 1\n   ran += [x]", ">>> y = 2\n>>> ran += [y]"],
    "continued": ["%time x = 1 + \\\n  2\nlen?\n!true\nran += [x]"],
}


def notebook(*cells, **metadata):
    cells = list(map(nbformat.v4.new_code_cell, cells))
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata)).encode()


def test_notebooks_end_as_ipython_leaves_them(write, tmp_path):
    for name, text in FILES.items():
        write(name, text)
    paths = {
        name: write(f"{n}.ipynb", notebook("ran = []", *cells, "shown = repr(ran)"))
        for n, (name, cells) in enumerate(NOTEBOOKS.items())
    }
    ours = {name: PyScript(path).run()["shown"] for name, path in paths.items()}
    environment = os.environ | {"IPYTHONDIR": str(tmp_path / "ipython"), "PAGER": "cat"}
    subprocess.run([sys.executable, "-c", IPYTHON, *paths.values()], check=True, env=environment)
    left = {name: x.with_suffix(".ipynb.ran").read_text() for name, x in paths.items()}
    assert ours == {name: repr(json.loads(text)) for name, text in left.items()}


def test_magics_keep_the_lines_in_place(py):
    cells = ["%%bash\na\nb", "!a \\\n b\nx = 1", "%%time\nx\n%time absent"]
    with pytest.raises(ScriptError, match=r"line 9 \(cell 3\): NameError.*\n  9 \| %time absent"):
        py(notebook(*cells), "port.ipynb")


def test_an_old_notebook_is_read(py):
    cells = [nbformat.v3.new_code_cell("x = 1\nx += 1")]
    old = nbformat.v3.new_notebook(worksheets=[nbformat.v3.new_worksheet(cells=cells)])
    assert py(nbformat.v3.writes_json(old), "port.ipynb")["x"] == 2


def test_a_notebook_in_another_language_is_refused(py):
    kernel = {"name": "ir", "display_name": "R", "language": "R"}
    with pytest.raises(InputError, match="is a notebook in R"):
        py(notebook("x = 1", kernelspec=kernel), "port.ipynb")


def test_a_plain_script_needs_no_ipython(write):
    path = write("port.py", "x = (7\n% 4)  # Why?\n")
    code = "import sys, rparity; assert rparity.PyScript(sys.argv[1]).run()['x'] == 3; "
    code += "assert not {'IPython', 'nbformat', 'yaml'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code, path], check=True)


@pytest.mark.parametrize(("coding", "text"), [("cp1251", "ёж"), ("latin-1", "Ã©"), ("gbk", "数")])
def test_a_coding_line_is_followed(py, coding, text):
    assert py(f"# coding: {coding}\nx = '{text}'".encode(coding))["x"] == text
