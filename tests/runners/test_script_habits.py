"""What public scripts do besides their sums. None of it may stop a run or hide a failure."""

import json

import pytest

from rparity.errors import InputError, ScriptError, WorkerError

PLT = "import matplotlib.pyplot as plt\n"


def notebook(*cells):
    return json.dumps(
        {"cells": [{"cell_type": "markdown", "source": ["# Notes"]}]
         + [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]}
    )  # fmt: skip


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("rm(list = ls(all.names = TRUE)); gc(); cat('\\014')", None),
        ("setwd('C:/Users/me/Machine Learning A-Z')", "setwd() was skipped"),
        ("setwd(dirname(rstudioapi::getActiveDocumentContext()$path))", "RStudio"),
        ("p <- rstudioapi::getActiveDocumentContext(); setwd(dirname(p$path))", "RStudio"),
        ("setwd(choose.dir())", "setwd() was skipped"),
        ("install.packages('caTools')", "install was skipped"),
        ("if (!require('ggplot2')) { install.packages('ggplot2'); library(ggplot2) }", None),
        ("pacman::p_load(ElemStatLearn, splines); bs(1:9)", "install was skipped"),
        ("suppressMessages(library(ElemStatLearn))", "ElemStatLearn is not installed"),
        ("for (p in 'rstudioapi') library(p, character.only = TRUE)", "rstudioapi is not"),
        ("View(iris); utils::View(iris)", "View() was skipped"),
        ("summary(iris); str(iris); head(iris); print(table(iris$Species))", None),
        ("dev.off()", "drawing failed"),
        ("invisible(dev.off())", "drawing failed"),
        ("if (!is.null(dev.list())) dev.off(); graphics.off()", None),
        ("windows(); x11(); dev.new(); par(mfrow = c(1, 2)); plot(1); text(1, 1, 'a')", "skipped"),
        ("hist(1:3, col = 'blue', main = 'Ads')", "plots were not drawn"),
        ("hist(misspelt)", "drawing failed, and the script went on: object 'misspelt' not found"),
        ("img <- png::readPNG('gone.png'); grid::grid.raster(img)", "drawing failed"),
        ("knitr::include_graphics('gone.png')", "drawing failed"),
        ("ggplot() + geom_point(aes(x = absent)) + ggtitle('a')", "drawing failed"),
        ("p <- ggplot(iris); p <- p + geom_bar(); print(p); ggsave('p.png', p)", "drawing failed"),
        ("show <- function(v) { barplot(v, names.arg = 1:9) }; show(1:2)", "drawing failed"),
        ("system('true'); options(repr.plot.width = 4); ?hist", None),
    ],
)
def test_r_habits(r, code, note):
    run = r(f"{code}\ntotal = 1e400\n{code.replace('rm(', 'c(')}")
    assert run["total"] == float("inf")
    assert note is None or note in "\n".join(run.adapted)


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ('#!/usr/bin/env python3\n# -*- coding: utf-8 -*-\n"""\n@author: me\n"""\n#%% Cell', None),
        (PLT + "plt.style.use('seaborn')\nplt.hist([1])\nplt.show()", "plots were not drawn"),
        (PLT + "plt.rcParams['figure.dpi'] = 9\nwith plt.xkcd(): plt.plot(1)", None),
        (PLT + "plt.hist(misspelt)", "drawing failed, and the script went on: NameError"),
        (PLT + "plt.imshow(plt.imread('gone.png'))", None),
        (PLT + "img = plt.imread('gone.png')\nplt.imshow(img)", "drawing failed"),
        ("import matplotlib\nmatplotlib.use('TkAgg')", None),
        ("import seaborn as sns\nsns.set()\nsns.countplot(x=[1])", "not drawn"),
        ("import plotly.express as px\nfig = px.bar([1])\nfig.show()", "plotly"),
        ("import altair\nax = altair.f()\nfor p in ax.patches:\n h = p.y\n ax.text(h)", "altair"),
        ("import pandas as pd\npd.Series([1]).value_counts().plot.bar()", "not drawn"),
        ("from PIL import Image\nImage.open('gone.png').show()", None),
        ("from PIL import Image\nimg = Image.open('gone.png')\nimg.show()", "drawing failed"),
        ("from IPython.display import Image, display\ndisplay(Image('gone.png'))", None),
        ("%matplotlib inline\n% load_ext autoreload\n!pip install it's", "magic or shell line"),
        ("!wget a \\\n  b c\npip install numpy", "magic or shell line"),
        ("get_ipython().run_line_magic('matplotlib', 'inline')", "magic or shell line"),
        ("from IPython import get_ipython\nget_ipython().magic('reset -sf')", "magic"),
        ("import os\nos.system('pip install no-such-thing --no-index')", "install was skipped"),
        ("from google.colab import drive\ndrive.mount('/content/drive')", "Colab"),
        ("import os\nos.chdir('D:\\\\ML')", "os.chdir() was skipped"),
        (
            "from subprocess import check_output\nprint(check_output(['ls', 'in']).decode())",
            "shell",
        ),
        ("import tensorflow_unused\nfrom os import gone", "an import failed"),
        ("import numpy as np\nbound = np.Inf + np.int(1)", "numpy.Inf"),
        ("from tqdm import tqdm, trange\nfor i in tqdm(trange(2), desc='a'): pass", None),
        ("import tqdm\nwith tqdm.tqdm(total=2) as bar: bar.update(1)", None),
        (
            PLT + "import numpy\ng = numpy.arange([1], [2])\ng = g + 1\nplt.plot(g)",
            "drawing failed",
        ),
        ("import argparse\nargparse.ArgumentParser().parse_args()", None),
    ],
)
def test_python_habits(py, code, note):
    run = py(f"{code}\ntotal = 1e400\n{code}")
    assert run["total"] == float("inf")
    assert note is None or note in "\n".join(run.adapted)


def test_kaggle_and_colab_find_the_data(py, table):
    code = """
        import io, os, pandas as pd
        from google.colab import files
        listed = os.listdir('../input')
        uploaded = files.upload()
        by_name = pd.read_csv(io.BytesIO(uploaded['Ads (1).csv'])).values.sum()
        sizes = [len(content) for content in uploaded.values()]
    """
    run = py(code, data=table)
    assert (run["listed"], run["by_name"], run["sizes"]) == ("given.csv", 21, table.stat().st_size)


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("latin-1"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_any_encoding_and_line_end(r, py, encode):
    for run in (r, py):
        assert run(encode("# Selección\nx = 'é'\n"))["x"] == "é"
        with pytest.raises(ScriptError, match="line 3"):
            run(encode("# Selección\nx = 1\nabsent\n"))


def test_a_guessed_encoding_is_reported(r):
    assert r(b"x = 1 # \xe9").adapted == ["lesson.R: lines that are not UTF-8 were read as Latin-1"]


@pytest.mark.parametrize(
    "prompt",
    ["readline('N? ')", "scan()", "readLines('stdin')", "readLines(file('stdin'))", "menu('a')",
     "file.choose()", "browser()", "try(readline())"],
)  # fmt: skip
def test_an_r_prompt_is_a_clear_error(r, prompt):
    with pytest.raises(ScriptError, match=r"line 2: .* asks for input.*set"):
        r(f"x = 1\nN = {prompt}")
    assert r(f"N = {prompt}\nx = eval(parse(text = 'N'))", set={"N": 5})["x"] == 5


@pytest.mark.parametrize(
    "prompt", ["int(input('N? '))", "sys.stdin.readline()", "[*sys.stdin]", "breakpoint()"]
)
def test_a_python_prompt_is_a_clear_error(py, prompt):
    with pytest.raises(ScriptError, match=r"line 2: .* asks for input.*set"):
        py(f"import sys\nN = {prompt}")
    assert py(f"N = {prompt}", set={"N": 5})["N"] == 5


def test_a_loop_that_asks_again_does_not_hide_the_prompt(py):
    with pytest.raises(ScriptError, match="line 2: input"):
        py("while True:\n try: N = input(); break\n except: pass", timeout=20)


@pytest.mark.parametrize(
    "code",
    [
        "library(notAPackage)",
        "library(tidyverse); x = filter(1:3, 1)",
        "plot(x <- absent)",
        "plot(sample(absent))",
        "step = function() { x <<- 2; absent }; hist(step())",
        "source('steps.R'); hist(step())",
        "source('steps.R'); x = box()",
        "counts = hist(absent)$counts",
        "h = hist('text')",
        "for (i in 1:2) { hist(1); x = absent }",
    ],
)
def test_an_r_failure_that_could_change_a_result_is_an_error(r, write, code):
    write("steps.R", "box = step = function() { x <<- 2; absent }")
    with pytest.raises(ScriptError, match="line 2"):
        r(f"x = 1\n{code}\ny = x")


@pytest.mark.parametrize(
    "code",
    [
        "import not_a_package; x = not_a_package.f()",
        "import broken",
        "plt.plot(x := absent)",
        "plt.plot(x.pop(), absent)",
        "plt.hist(steps.step(x))",
        "steps.plot(x)",
        "print(absent)",
        "import numpy; g = numpy.arange(absent); x[0] = g; plt.plot(g)",
        "import numpy; g = numpy.arange(absent); total = g.sum(); plt.plot(g)",
        "import altair; x = 1 if altair.f() == 2 else 0",
        "import altair; x = [*altair.f()]",
        "for height in plt.f(): x = height",
    ],
)
def test_a_python_failure_that_could_change_a_result_is_an_error(py, write, code):
    write("steps.py", "def step(x):\n    x[0] = 2\n    absent\nplot = step")
    write("broken.py", "import not_a_package\nnot_a_package.f()")
    with pytest.raises(ScriptError, match="line 3"):
        py(f"{PLT}import steps; x = [1]\n{code}\ny = x")


def test_plots_that_compute_still_do(r, py):
    assert r("counts = hist(c(1, 1, 3), 0:3)$counts")["counts"].tolist() == [2, 0, 1]
    code = PLT + "counts, edges, _ = plt.hist([1, 1, 3], 2)\nplt.show()"
    assert py(code)["counts"].tolist() == [2, 1]


def test_a_skipped_plot_still_uses_up_its_random_draws(r, py):
    expected = r("x = runif(3)[3]", seed=1)["x"]
    assert r("hist(runif(2)); x = runif(1)", seed=1)["x"] == expected
    code = PLT + "import numpy as np\nplt.hist(np.random.rand(2))\nx = np.random.rand()"
    assert py(code, seed=1)["x"] == expected


def test_a_name_that_once_held_a_plot_can_hold_a_result(r):
    run = r("old = par(mfrow = 1:2); p = ggplot(); p = 0.5; all = list(n = 1); all$plot = ggplot()")
    assert sorted(run) == ["all", "p"]


def test_a_python_error_has_its_message_and_line(py, write):
    write("sibling.py", "def f():\n    return 1 / 0")
    with pytest.raises(ScriptError, match=r"line 3: ZeroDivisionError.*sibling\.py line 2"):
        py("import sibling\nfor i in [1]:\n    sibling.f()")
    with pytest.raises(ScriptError, match="line 2: syntax error"):
        py("x = 1\nprint x")


def test_early_exits(py):
    run = py("import sys\nx = 1\nsys.exit(0)\nx = 2")
    assert (run["x"], run.adapted) == (1, ["port.py line 3: the script exited here"])
    assert py("x = 1\nexit()").adapted == []
    for status in ("2", "'no table'", "''"):
        with pytest.raises(ScriptError, match="line 2: SystemExit"):
            py(f"import sys\nsys.exit({status})")
    with pytest.raises(WorkerError, match="ended before it finished"):
        py("import os\nx = 1\nos._exit(0)")


def test_a_script_may_swallow_its_own_errors(py):
    code = "try:\n import gone\n x = 1\nexcept ImportError:\n x = 2\ntry: 1 / 0\nexcept: x += 1"
    assert py(code)["x"] == 3


def test_results_under_a_guard_and_inside_functions_are_reached(py):
    code = """
        class Agent:
            def __init__(self):
                self.total = 3
        def main():
            agent = Agent()
            picks = [1, 2]
        if __name__ == "__main__":
            N = 10
            main()
    """
    run = py(code, set={"N": 4})
    assert (run["N"], run["main().picks"].tolist()) == (4, [1, 2])
    assert {"total": 3} in [run[name] for name in run if "picks" not in name]


def test_names_from_a_library_are_no_variables(py):
    assert dict(py("from math import *\nfrom string import digits\ne = 1")) == {"e": 1}


def test_an_object_that_cannot_be_read_does_not_end_the_run(py):
    code = "class Odd(dict):\n    def values(self): raise OSError\nodd = Odd()\nx = 1"
    run = py(code)
    assert run["x"] == 1
    assert "cannot be read" in run.exact["odd"].opaque_reason


def test_no_python_run_sees_the_state_of_another(py):
    probe = "import os, math, numpy\nx = [os.getenv('MINE'), math.pi, numpy.geterr()['over']]"
    before = py(probe)["x"]
    py("import os, math, numpy\nos.environ['MINE'] = 'a'\nmath.pi = 3\nnumpy.seterr(all='raise')")
    assert py(probe)["x"] == before


def test_several_algorithms_in_one_file(r, py):
    for run, loop in [(r, "for (i in 1:2) total = total + {}"), (py, "for i in 1, 2: total += {}")]:
        code = "\n".join(["total = 0", loop.format(1), "total = 0", loop.format(5)])
        whole = run(code)
        [first] = [x for x in whole.observations if x.kind == "held"]
        assert (first.name, first.statement, first.value.data.tolist()) == ("total", 2, [2])
        assert (whole["total"], run(code, lines=(1, 2))["total"]) == (10, 2)


RMD = """\
---
title: "UCB"
---
```{r setup, include=FALSE}
knitr::opts_chunk$set(echo = TRUE)
wanted = FALSE
```
Prose with `r 1 + 1` code.
```{r, purl=FALSE}
x = sum(read.csv("ads.csv"))
```
```{r eval=FALSE}
x = 0
```
```{r computed, eval = isTRUE(wanted), fig.cap="a, b"}
x = 0
```
```{r}
#| eval: false
x = 0
```
```{python, eval=FALSE}
x = 0
```
```
x = 0
```
  ```{R}
  y = x + 1
  ```
"""


def test_r_markdown(r, table):
    assert r(RMD, "lesson.Rmd", data=table)["y"] == 22
    assert r(RMD, "lesson.Rmd", data=table, set={"wanted": True})["y"] == 1
    with pytest.raises(ScriptError, match="line 10: cannot open"):
        r(RMD, "lesson.Rmd")
    with pytest.raises(InputError, match="no closing"):
        r("```{r}\nx = 1", "lesson.Rmd")


def test_notebooks(py, table):
    cells = [
        "!pip install pandas\n%matplotlib inline\nimport pandas as pd",
        "%%time\nx = pd.read_csv('ads.csv').values.sum()",
        "%%bash\nx = 0 (",
        "  %time y = x + 1\n  z = (y\n    % 5)",
        "pd.read_csv?\nx",
    ]
    run = py(notebook(*cells), "port.ipynb", data=table)
    assert (run["x"], run["y"], run["z"]) == (21, 22, 2)
    assert "port.ipynb line 6 (cell 4): a magic or shell line was skipped" in run.adapted
    with pytest.raises(ScriptError, match=r"line 3 \(cell 3\): NameError"):
        py(notebook("x = 1", "y = 2\nabsent"), "port.ipynb")
    with pytest.raises(InputError, match="not a readable notebook"):
        py("{", "port.ipynb")


def test_timed_and_run_code_counts(py, write):
    write("first.py", "x = 1")
    code = "%run first.py\nget_ipython().run_cell_magic('time', '', 'for i in 1, 2:\\n  x += i')"
    assert py(code)["x"] == 4
