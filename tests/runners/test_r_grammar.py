"""Our reader of R's grammar gives the trees and lines that R's own parser does."""

from pathlib import Path

import pytest

from rparity.runners.r.syntax import parse

ROOT = Path(__file__).parents[2]
CORNERS = r"""
-a^b; -a:b; !a == b & c; a %in% b * c; a^-b^c; a ** b; ~a + b; a ~ b | c; a ? b
a = b <- c <<- d; a -> b; c ->> d; x[a := b]; a || b && !c; a$b@c[[1]][2]$`d e`
x[, 1]; x[]; x[[y[1]]]; x[y[[1]]]; f(a = , b); f(); f("a" = 1, `b c` = 2); "f"(1); (f)(1)(2)
if (a) b else if (c) d else e
if (a) b <- 1 else -c + 2
{
  if (a) b
  # A comment between the branches.
  else c
  if (d) e
  (f)
}
for (i in a:b) while (TRUE) repeat break
function(a, b = 2, ...) a + b
\(x) x <- 1
a +
  b
(a
  + b)
x |> f(y) |> g(); a::b(c); a:::b; a$b(c)
1e-3 + 0x1Fp2 + 1L + 2i + .5 + ..1 + .a + NA_real_
"a\"b"; 'c\n\t\\'; r"(d"\n)"; R"--[e]--"; "\u00e9\U0001F600\a"; "\x41\101\014"; "two
lines"; é <- "# no comment"
"""
# The same form as `spelt`, from R's own tree.
SPELL = r"""
spelt <- function(e) {
  if (identical(e, quote(expr = ))) return("_")
  if (is.character(e) && !is.na(e)) return(paste(c("text", utf8ToInt(e)), collapse = "."))
  if (is.symbol(e)) return(as.character(e))
  if (!is.call(e)) return("#")
  f <- e[[1]]
  if (is.call(f)) f <- if (deparse(f[[1]])[1] %in% c("::", ":::", "$", "@")) f[[3]] else ""
  f <- as.character(f)
  if (f %in% c("break", "next")) return(f)
  parts <- if (f == "function") c(as.list(e[[2]]), list(e[[3]])) else as.list(e)[-1]
  inner <- vapply(seq_along(parts), function(i) spelt(parts[[i]]), "")
  if (f %in% c("-", "+") && identical(inner, "#")) return("#")
  names <- if (is.null(names(parts))) "" else names(parts)
  paste0(f, "(", paste0(names, "=", inner, collapse = " ", recycle0 = TRUE), ")")
}
parsed <- parse(text = code, keep.source = TRUE)
lines <- vapply(attr(parsed, "srcref"), function(x) paste(x[1], x[3]), "")
found <- as.list(paste(lines, vapply(parsed, spelt, "")))
"""


def spelt(node):
    if node.kind == "text":
        return ".".join(["text", *(str(ord(x)) for x in node.word)])
    if node.kind != "call":
        return {"empty": "_", "number": "#"}.get(node.kind, node.word)
    inner = " ".join(f"{name}={spelt(x)}" for name, x in zip(node.names, node.args, strict=True))
    return f"{node.word.replace('**', '^')}({inner})"


@pytest.mark.parametrize("which", ["corners", "our own R code"])
def test_trees_and_lines(r, which):
    own = sorted(ROOT.glob("python_impl/**/*.R"))
    code = CORNERS if which == "corners" else "\n".join(x.read_text() for x in own)
    by_r = r(f"code <- ''\n{SPELL}", set={"code": code})["found"]
    assert [f"{first} {last} {spelt(node)}" for node, first, last in parse(code)] == by_r


def test_what_r_refuses_is_refused(r):
    codes = ["a b", "f(a", "a)", "if (a) b\nelse c", "a +", "x[1", "'a", "for (i 1:2) a", "{a"]
    test = "inherits(try(parse(text = x), silent = TRUE), 'try-error')"
    run = r(f"codes <- 0\nrefused <- all(sapply(codes, function(x) {test}))", set={"codes": codes})
    assert run["refused"]
    for code in codes:
        with pytest.raises(SyntaxError):
            parse(code)
