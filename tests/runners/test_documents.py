"""R Markdown and Quarto documents end with the variables that knitr leaves."""

import json
import subprocess

import pytest

from rparity import RScript
from rparity.errors import InputError, ScriptError

KNIT = r"""
for (path in commandArgs(TRUE)) local({
  on.exit({knitr::opts_chunk$restore(); knitr::opts_knit$restore()})
  knitr::opts_chunk$set(error = FALSE)  # As rmarkdown does. It also makes `params`.
  place <- new.env()
  declared <- knitr::knit_params(readLines(path))
  if (length(declared)) place$params <- lapply(declared, `[[`, "value")
  suppressWarnings(knitr::knit(path, tempfile(), envir = place, quiet = TRUE))
  writeLines(place$ran, paste0(path, ".ran"))
})
"""


def chunk(options, *lines):
    return "\n".join([f"```{{r{options}}}", *lines, "```", ""])


def did(what):
    return f"ran <- c(ran, '{what}')"


A, B, C, D = map(did, "abcd")
START = chunk("", "ran <- 'start'; yes <- TRUE; no <- FALSE")
WHERE = "ran <- c(ran, readLines('where.txt'))"
SET = "knitr::opts_chunk$set"
FILES = {
    "child.Rmd": "---\ntitle: x\n---\n" + chunk(" kid", A) + chunk(" kid2, eval=TRUE", B),
    "parts/outer.Rmd": chunk(" outer", C) + chunk(" pull, child='inner.Rmd'"),
    "parts/inner.Rmd": chunk(" inner", D),
    "leaves.Rmd": chunk(" leave", "knitr::knit_exit()", A) + chunk(" never", B),
    "fails.Rmd": chunk(" fail", "stop('x')", A),
    "common.R": f"if (TRUE) x <- 1\n{SET}(\n  eval = FALSE)\n",
    "where.txt": "top\n",
    "parts/where.txt": "parts\n",
    "parts/reads.Rmd": chunk(" reads", WHERE),
    "code.R": f"{A}\n{B}\n",
    "sections.R": f"stop('x')\n## ---- one ----\n{A}\n## @knitr two\n{B}\n",
}
DOCUMENTS = {
    "literal": chunk(" a, eval=F", "not R (") + chunk(" b-1, purl=FALSE, include=FALSE", B),
    "computed": chunk(", eval=no", A) + chunk(", eval = all(yes, 1 < 2), fig.cap='a, b)'", B),
    "decided once": chunk(", eval=yes", "yes <- FALSE", A, B),
    "eval in a caption": chunk(", fig.cap='with eval=FALSE'", A),
    "all but one": chunk(", eval=-2", A, B, C),
    "some": chunk(", eval=c(1, 3)", "ran <- c(ran,", "  'a')", B, f"{C}; {D}", A),
    "comments count": chunk(", eval=2:4", "# one", A, "", B, C),
    "numbers under options": chunk("", "#| eval: !expr -1", "", A, B),
    "yaml": chunk("", "#| label: x", "#| eval: no", A) + chunk(", eval=F", "#| eval: true", B),
    "yaml list": chunk("", "#| eval: [1, 3]", A, B, C),
    "comma options": chunk("", "#| echo=TRUE,", "#| eval=no", A) + chunk("", B, "#| eval: false"),
    "default": chunk("", f"{SET}(echo = TRUE,", "  eval = FALSE)", A)
    + chunk("", "not R (")
    + chunk(", eval=TRUE", C),
    "computed default": chunk("", f"{SET}(eval = no)", A, "no <- TRUE") + chunk("", B),
    "conditional default": chunk("", f"if (no)\n{SET}(eval = FALSE)")
    + chunk("", A, f"if (yes) {SET}(list(eval = FALSE))")
    + chunk("", B)
    + chunk(", eval=TRUE", f"{SET}(eval = TRUE)")
    + chunk("", C),
    "sourced default": chunk("", "source('common.R')", A) + chunk("", "not R ("),
    "child against the default": chunk("", f"{SET}(eval = no)")
    + chunk(", child='child.Rmd', eval=TRUE"),
    "default not run": chunk(", eval=no", f"{SET}(eval = FALSE)") + chunk("", A),
    "default in text": chunk("", f"# {SET}(eval = F)", f"x <- '{SET}(eval = F)'") + chunk("", A),
    "error": chunk(", error=TRUE", A, "stop('x')", f"{{{B}; log('x'); {C}}}", D),
    "error by default": chunk("", f"{SET}(error = TRUE)") + chunk("", "absent", A),
    "error leaves the chunk": chunk(", error=1", A, "absent", B) + chunk("", C),
    "child": chunk(", child='child.Rmd'") + chunk(", ref.label='kid'") + chunk("", D),
    "children": chunk(", child=c('parts/outer.Rmd', 'child.Rmd')"),
    "child not run": chunk(", child='child.Rmd', eval=no") + chunk("", D),
    "child if": chunk(", child=if (no) 'child.Rmd'") + chunk(", child=if (yes) 'parts/inner.Rmd'"),
    "child's options": chunk(", child='fails.Rmd', error=TRUE") + chunk("", D),
    "child exits": chunk(", child='leaves.Rmd'") + chunk("", D),
    "file": chunk(", file='code.R'", C) + chunk("", "#| file: code.R", "#| eval: !expr -1"),
    "code": chunk(f', code=c("{A}", "{B}")') + chunk(", code=readLines('code.R')"),
    "ref.label": chunk(", ref.label=c('y', 'x')") + chunk(" x, eval=F", A) + chunk(" y", B),
    "same label": chunk(" x", A) + chunk(" x") + chunk(", ref.label=knitr::all_labels(), eval=F"),
    "opts.label": chunk(" x, eval=FALSE", A) + chunk(", opts.label='x'", B) + chunk("", C),
    "embedded": chunk(" x, eval=F", A, "<<y>>")
    + chunk("", "for (i in 1:2) {", "  <<x>>", "}")
    + chunk(" y, eval=F", B),
    "read_chunk": chunk("", "knitr::read_chunk('sections.R')") + chunk(" two") + chunk(" one"),
    "stray fence": "```\n\n" + chunk("", A),
    "inside a fence": "````\n" + chunk("", A) + "````\n",
    "left open": f"```{{r}}\n{A}\n" + chunk(", eval=no", B) + chunk("", C),
    "unlike fence": f"```{{r}}\n{A}\n````\ntext\n" + chunk("", B),
    "fence in a string": "````{r}\nran <- c(ran, nchar('\n```\n'))\n````\n",
    "indented": "  ```{r}\n  ran <- c(ran, nchar('a\n  b'))\n  ```\n"
    + f"> ```{{r}}\n> {A}\n> ```\n",
    "exit": chunk("", "knitr::knit_exit()", A) + chunk("", "not R ("),
    "exit if": chunk("", "if (no) knitr::knit_exit()")
    + chunk("", "if (yes) knitr::knit_exit()", A)
    + f"`r {C}`\n"
    + chunk("", B),
    "inline": f"One `r {A}` two `r {B} # note` `r ran <- c(ran,\n'c')`, `x`.\n" + chunk("", D),
    "inline exit": "`r if (yes) knitr::knit_exit()`\n" + chunk("", A),
    "R.options": chunk(", R.options=list(digits=3)", "ran <- c(ran, format(pi))")
    + chunk("", "ran <- c(ran, format(pi))"),
    "setwd": chunk("", "setwd('parts')", WHERE) + chunk("", WHERE),
    "child's folder": chunk(", child='parts/reads.Rmd'") + chunk("", WHERE),
    "root.dir": chunk("", "knitr::opts_knit$set(root.dir = normalizePath('parts'))", WHERE)
    + chunk("", WHERE)
    + f"`r {WHERE}`\n"
    + chunk("", WHERE),
    "shown only": "```{css}\np {}\n```\n```{bash, eval=no}\ntrue\n```\n" + chunk("", A),
}
PARAMS = r"""---
title: `r "no YAML"`: yet
params:
  n: 5
  rate: 0.5
  # A comment.
  text: "a\"); stop('x'); (\"\\ é"
  flag: yes
  y: n
  several: [1, 2]
  mixed: {value: [1, a]}
  day: 2020-01-02
  computed: !r 1:3 * 2
  chosen:
    label: Choose
    value: b
    choices: [a, b]
output: html_document
---
"""


def test_documents_end_as_knitr_leaves_them(write):
    texts = {name: START + text for name, text in DOCUMENTS.items()}
    texts["params"] = PARAMS.replace('`r "no YAML"`: yet', "x") + chunk(
        "", "ran <- deparse(params)"
    )
    paths = {}
    for n, (name, text) in enumerate(texts.items()):
        paths[name] = write(f"{n}/a.Rmd", text.encode())
        for file in (file for file in FILES if file.partition("/")[0] in text):
            write(f"{n}/{file}", FILES[file].encode())
    command = ["env", "LC_ALL=C.UTF-8", "Rscript", write("knit.R", KNIT), *paths.values()]
    subprocess.run(command, check=True)
    knitted = {
        name: x.with_suffix(".Rmd.ran").read_text().splitlines() for name, x in paths.items()
    }
    ours = {name: RScript(x).run().exact["ran"].data.tolist() for name, x in paths.items()}
    assert ours == knitted
    assert len(set(map(json.dumps, knitted.values()))) > 15


def test_an_ordinary_document_is_its_chunks_on_their_own_lines(write):
    text = "---\ndate: '`r Sys.Date()`'\n---\n" + chunk(" a, include=FALSE", f"{SET}(echo = TRUE)")
    text += "Prose\n  ```{r}\n  #| echo: false\n  x <- 1\n  ```\n" + chunk(", eval=FALSE", "y")
    code = RScript(write("a.Rmd", text)).source.code
    assert code == f"\n\n\n\n{SET}(echo = TRUE)\n\n\n\n  #| echo: false\n  x <- 1\n\n\n\n\n"


def test_quarto_takes_defaults_from_its_header(r):
    text = "---\nexecute:\n  eval: false\n  error: true\n---\n" + chunk("", "not R (")
    assert r(text + chunk("", "#| eval: true", "absent", "x <- 2"), "a.qmd")["x"] == 2


def test_params_can_be_set(r):
    text = PARAMS + chunk("", "x <- params$n * 2")
    assert r(text, "a.Rmd")["x"] == 10
    assert r(text, "a.Rmd", set={"params": {"n": 1}})["x"] == 2


def test_lines_are_those_of_the_users_files(r, write):
    text = chunk(", child='kid.Rmd'") + chunk("", "x <- x + 1", "x <- x * 10")
    write("kid.Rmd", "Prose\n" + chunk("", "x <- 1"))
    assert r(text, "a.Rmd")["x"] == 20
    assert r(text, "a.Rmd", skip=[4])["x"] == 10
    assert r(text, "a.Rmd", lines=(None, 4))["x"] == 2
    with pytest.raises(ScriptError, match=r"a.Rmd line 7: .*\n  7 \| absent") as failure:
        r(text.replace("x * 10", "x\n\nabsent"), "a.Rmd")
    assert failure.value.line == 7
    write("kid.Rmd", "Prose\n" + chunk("", "x <- absent"))
    with pytest.raises(ScriptError, match=r"kid.Rmd line 3: .*\n  3 \| x <- absent"):
        r(text, "a.Rmd")


def test_another_language_must_be_left_out_by_name(r):
    text = chunk("", "x <- 1") + "```{python}\nr.x = 2\n```\n"
    with pytest.raises(ScriptError, match=r"line 4: This python chunk .*ref_skip=\[4\]"):
        r(text, "a.Rmd")
    assert r(text, "a.Rmd", skip=[4])["x"] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (chunk(", child=files"), "line 1: child=files could change what runs"),
        (chunk(", code=make()"), r"code=make\(\) could change"),
        (chunk(", ref.label=knitr::all_labels()"), "ref.label=.* could change"),
        (chunk(", child='a.Rmd'"), "a.Rmd includes itself"),
        (chunk(" x", "<<x>>"), "<<x>> includes itself"),
        (chunk(", file='absent.R'"), "cannot read .*absent.R"),
        (chunk(", echo=TRUE, FALSE"), "option FALSE is not understood"),
        (chunk("", "#| eval: [", "1"), "YAML cannot be read"),
        (chunk("", "1", "knitr::knit_child('b.Rmd')"), r"line 3: knit_child\(\) could change"),
        (chunk("", "knitr::opts_hooks$set(a = function(o) {o$eval <- FALSE; o})"), "opts_hooks"),
        (chunk("", f"{SET}(engine = 'python')"), "a default for engine"),
        (chunk("", f"do.call({SET}, chosen)"), "set as a value"),
        (chunk(", eval='no'", "1"), "line 1: The chunk's eval option must be"),
        (chunk(", eval=absent", "1"), "line 1: object 'absent' not found"),
        (chunk(", error=TRUE", "1") + chunk("", "absent"), "line 5: object 'absent' not found"),
        (chunk(", error=TRUE, include=FALSE", "absent"), "object 'absent' not found"),
        (chunk(", error=TRUE", "absentpackage::f()"), "no package called"),
    ],
)
def test_what_cannot_be_followed_is_an_error(r, text, message):
    with pytest.raises((InputError, ScriptError), match=message):
        r(text, "a.Rmd")
