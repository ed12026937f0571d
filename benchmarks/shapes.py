"""Pairs of scripts that can be made at any size.

Each function gives R's code and the port's. `slip` is 1 for a port with a fault, and otherwise 0.
"""

from collections.abc import Callable
from typing import NamedTuple


class Shape(NamedTuple):
    title: str
    size: int
    code: Callable[[int, int], tuple[str, str]]


def lines(count, form, slip=0):
    """The fault is in the middle line."""
    return "".join(
        form.format(i=i, slip=" + 0.5" * (slip and i == count // 2)) + "\n"
        for i in range(1, count + 1)
    )


def prints(n, slip):
    return (
        "x <- sqrt(2)\n" + lines(n, "print(x * {i})"),
        "x = 2 ** 0.5\n" + lines(n, "print(x * {i}{slip})", slip),
    )


def variables(n, slip, name="v"):
    return (
        "x <- sqrt(2)\n" + lines(n, "v{i} <- x * {i}"),
        "x = 2 ** 0.5\n" + lines(n, name + "{i} = x * {i}{slip}", slip),
    )


def renamed(n, slip):
    return variables(n, slip, "other")


def long_script(n, slip):
    return (
        "x <- sqrt(2)\n" + lines(n, "x <- x + {i} / 7") + "print(x)\n",
        "x = 2 ** 0.5\n" + lines(n, "x = x + {i} / 7{slip}", slip) + "print(x)\n",
    )


def wide_table(n, slip):
    return (
        f"table <- as.data.frame(matrix(sqrt(1:{100 * n}), 100))\n",
        f"""import numpy as np, pandas as pd
cells = np.sqrt(np.arange(1, {100 * n + 1})).reshape({n}, 100).T
cells[50, {n // 2}] += {slip}
table = pd.DataFrame(cells, columns=[f"V{{i + 1}}" for i in range({n})])
""",
    )


def long_list(n, slip):
    return (
        f"items <- lapply(1:{n}, sqrt)\n",
        f"import math\nitems = [math.sqrt(i) for i in range(1, {n + 1})]\n"
        + f"items[{n // 2}] += 1\n" * slip,
    )


def after_loop(n, slip):
    return (
        f"total <- 0\nfor (i in 1:{n}) total <- total + sqrt(i)\nprint(total / {n})\n",
        f"total = 0\nfor i in range(1, {n + 1}):\n    total += i ** 0.5\n"
        f"print(total / {n - slip})\n",
    )


def printing_loop(n, slip):
    return (
        f'for (i in 1:{n}) cat("root", sqrt(i), "\\n")\n',
        f"import math\nfor i in range(1, {n + 1}):\n"
        f"    print('root', math.sqrt(i){f' + (i == {n // 2})' * slip})\n",
    )


def text_building(n, slip):
    return (
        f"width <- 0\nfor (i in 1:{n}) {{\n"
        '  label <- paste("item", sprintf("%d of %.2f", i, i / 8))\n'
        "  width <- width + nchar(label)\n}\nprint(width)\n",
        f"width = 0\nfor i in range(1, {n + 1}):\n"
        f"    label = f'item {{i}} of {{i / 8:.{2 + slip}f}}'\n"
        "    width += len(label)\nprint(width)\n",
    )


def recursion(n, slip):
    return (
        "area <- function(from, to) {\n  if (from == to) return(sqrt(from))\n"
        "  middle <- (from + to) %/% 2\n  area(from, middle) + area(middle + 1, to)\n}\n"
        f"print(area(1, {n // 2}))\n",
        f"def area(low, high):\n    if low == high:\n        return (low + {slip}) ** 0.5\n"
        "    middle = (low + high) // 2\n    return area(low, middle) + area(middle + 1, high)\n"
        f"print(area(1, {n // 2}))\n",
    )


def functions(n, slip):
    return (
        lines(n, "f{i} <- function(x) {{\n  y <- sqrt(x)\n  y * {i}\n}}\nprint(f{i}(2))"),
        lines(n, "def f{i}(x):\n    y = x ** 0.5\n    return y * {i}{slip}\nprint(f{i}(2))", slip),
    )


def written_table(n, slip):
    return (
        f"i <- 1:{n}\ntable <- data.frame(id = i, root = sqrt(i), group = letters[i %% 26 + 1])\n"
        'write.csv(table, "out.csv", row.names = FALSE)\n',
        f"""import numpy as np, pandas as pd
i = np.arange(1, {n + 1})
letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
table = pd.DataFrame({{"id": i, "root": np.sqrt(i), "group": letters[i % 26]}})
table.loc[{n // 2}, "root"] += {slip}
table.to_csv("out.csv", index=False)
""",
    )


def silent_port(n, slip):
    return prints(n, slip)[0], variables(n, slip)[1]


def all_wrong(n, slip):
    return prints(n, 0)[0], prints(n, 0)[1].replace("2 **", f"{2 + slip} **")


def models(n, slip):
    fit = "d['y'] = np.sin(d.x * {i}){slip}\nfit{i} = smf.ols('y ~ x', d).fit()\n"
    return (
        "x <- sqrt(1:50)\n"
        + lines(n, "y <- sin(x * {i})\nfit{i} <- lm(y ~ x)\nprint(summary(fit{i}))"),
        "import numpy as np, pandas as pd, statsmodels.formula.api as smf\n"
        "d = pd.DataFrame({'x': np.sqrt(np.arange(1, 51))})\n"
        + lines(n, fit + "print(fit{i}.summary())", slip),
    )


SHAPES = {
    "prints": Shape("`print` statements", 2_000, prints),
    "variables": Shape("variables", 2_000, variables),
    "renamed": Shape("variables under other names", 2_000, renamed),
    "lines": Shape("lines", 10_000, long_script),
    "table": Shape("columns of 100 rows", 5_000, wide_table),
    "list": Shape("items in a list", 999_990, long_list),
    "after-loop": Shape("rounds, then a result", 100_000, after_loop),
    "printing-loop": Shape("prints in a loop", 100_000, printing_loop),
    "text": Shape("labels that are built and not shown", 200_000, text_building),
    "recursion": Shape("recursive calls", 1_000_000, recursion),
    "functions": Shape("functions", 500, functions),
    "csv": Shape("rows in a written file", 500_000, written_table),
    "silent": Shape("prints, against a silent port", 1_000, silent_port),
    "all-wrong": Shape("prints, all wrong if one is", 1_000, all_wrong),
    "models": Shape("regression summaries", 50, models),
}
