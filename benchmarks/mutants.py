"""Break right ports by one token, and count the broken ones that rparity passes.

python benchmarks/mutants.py [PAIR ...] [--seed 1] [--count 700] [--jobs 2] [--json]

Each mutant of a port in pairs/ is first run without rparity. It counts only if it runs to the end
and its output changes: what it prints and writes or, if that is nothing, the variables that it
never reads. Spacing, pandas' footers, clock times and the last bits of a number are no change.

Only results count, and the port's source alone says what they are:

- A statement that ends in `# extra` shows a label, a look at the input, or what R does not show.
  It is never mutated, and is left out of the run that looks for a change.
- Wording, digits and seeds are never mutated: no text but column names and option values, and
  nothing in a format spec or in the arguments that `is_presentation` lists.
"""

import argparse
import ast
import contextlib
import copy
import csv
import io
import json
import math
import multiprocessing
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import rparity

PAIRS = Path(__file__).resolve().with_name("pairs")
TABLES = sorted(PAIRS.glob("*.csv"))
FORK = multiprocessing.get_context("fork")
CPU_SECONDS = 1  # For a mutant. Not clock time, so that a busy machine picks the same ones.
PASSES = ("same", "close")

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.USub: [ast.UAdd],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
}
# Functions, attributes and option values that a porter could take for each other.
SIBLINGS = [
    {"mean", "median", "sum"},
    {"min", "max"},
    {"std", "var"},
    {"stdev", "pstdev", "variance"},
    {"log", "log10", "log2"},
    {"sqrt", "exp", "log1p"},
    {"cumsum", "cummax", "cumprod"},
    {"corr", "cov"},
    {"corrcoef", "cov"},
    {"isna", "notna"},
    {"ones", "zeros"},
    {"inv", "transpose"},
    {"det", "norm"},
    {"cdf", "pdf"},
    {"lower", "upper"},
    {"startswith", "endswith"},
    {"params", "bse", "tvalues"},
    {"rsquared", "rsquared_adj"},
    {"resid", "fittedvalues"},
    {"deviance", "null_deviance", "pearson_chi2"},
    {"df_resid", "df_model"},
    {"aic", "llf"},
    {"Binomial", "Poisson", "Gaussian"},
    {"statistic", "pvalue"},
    {"ttest_ind", "ttest_rel"},
    {"pearsonr", "spearmanr"},
    {"pearson", "spearman", "kendall"},
    {"less", "greater", "two-sided"},
    {"explained_variance_", "explained_variance_ratio_", "singular_values_"},
]
NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")
NOT_OUTPUT = re.compile(r"^(Name|dtype): .*|(Date|Time): +(\w+, \d+ \w+ \d+|[\d:]+)", re.MULTILINE)


class Port(NamedTuple):
    pair: str
    source: str
    change: str = ""  # Empty for the right port.


# Making mutants


def is_extra(node, source):
    return isinstance(node, ast.Expr) and source.splitlines()[node.end_lineno - 1].endswith(
        "# extra"
    )


def called(node):
    """The last name of the function that `node` calls, if it is a call."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", None)


def is_presentation(node, parent):
    """Whether `node` is a label, a number of digits, a file's layout or a seed."""
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    if isinstance(parent, ast.FormattedValue):
        return node is parent.format_spec
    if isinstance(parent, ast.Dict):
        return node in parent.keys
    if called(parent) == "round":
        return node in parent.args[-1:] and isinstance(node, ast.Constant)
    if called(parent) in ("seed", "default_rng", "to_csv"):
        return node is not parent.func
    if called(parent) == "writerow":
        return all(isinstance(cell, ast.Constant) for cell in getattr(node, "elts", [None]))
    return is_text and (isinstance(parent, ast.JoinedStr) or called(parent) == "print")


def sites(parent, source):
    """The nodes under `parent` that may be mutated."""
    for node in ast.iter_child_nodes(parent):
        if not (is_extra(node, source) or is_presentation(node, parent)):
            yield node
            yield from sites(node, source)


@cache
def column_kinds(table):
    """The table's numeric columns, and its others."""
    first = next(csv.DictReader(table.read_text().splitlines()))
    numeric = {name for name, cell in first.items() if NUMBER.fullmatch(cell)}
    return [numeric, set(first) - numeric]


def others(word, families):
    return sorted({other for family in families if word in family for other in family} - {word})


def other_constants(value, columns):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1] if value > 1 else [value + 1]
    if isinstance(value, float):
        return [round(value * factor, 10) for factor in (0.9, 1.01)]
    if isinstance(value, str) and "~" in value:
        return [
            value[: word.start()] + other + value[word.end() :]
            for word in re.finditer(r"\w+", value)
            for other in others(word[0], columns)
        ]
    return others(value, [*SIBLINGS, *columns])


def edits(node, variables, columns):
    """Each way to change `node`, as a field and its new value."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) | ast.UnaryOp(op=op):
            return [("op", other()) for other in OPERATORS.get(type(op), [])]
        case ast.Compare(ops=[op, *rest]):
            return [("ops", [other(), *rest]) for other in OPERATORS.get(type(op), [])]
        case ast.Constant(value=value):
            return [("value", other) for other in other_constants(value, columns)]
        case ast.Name(id=name, ctx=ast.Load()):
            return [("id", other) for other in others(name, [variables, *SIBLINGS])]
        case ast.Attribute(attr=name):
            return [("attr", other) for other in others(name, SIBLINGS)]
        case ast.Call(args=[first, second, *rest]) if called(node) != "print":
            return [("args", [second, first, *rest])]
    return []


def names(tree, context):
    found = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in found if isinstance(node.ctx, context)}


def rewritten(source, node, field, value):
    """`source` with one field of `node` changed. The rest of the text stays as it is."""
    mutated = copy.copy(node)
    setattr(mutated, field, value)
    text = ast.unparse(mutated)
    if isinstance(node, ast.BinOp | ast.BoolOp):
        text = f"({text})"  # The new operator may bind less tightly.
    lines = source.splitlines(keepends=True)
    before = "".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + "".join(lines[node.end_lineno :])
    return before + text + after


def mutants(port, seed):
    """Every mutant of `port` in random order, with each site drawn once before any comes again."""
    rng = random.Random(f"{seed} {port.pair}")
    tree = ast.parse(port.source)
    variables = names(tree, ast.Store) | {x.arg for x in ast.walk(tree) if isinstance(x, ast.arg)}
    columns = [kind for path in TABLES if path.name in port.source for kind in column_kinds(path)]
    choices = [
        [(node, *edit) for edit in edits(node, variables, columns)]
        for node in sites(tree, port.source)
    ]
    for items in (*choices, choices):
        rng.shuffle(items)
    for node, field, value in in_turn(choices):
        source = rewritten(port.source, node, field, value)
        old, new = (text.splitlines()[node.lineno - 1].strip() for text in (port.source, source))
        yield Port(port.pair, source, f"{port.pair}.py:{node.lineno}: {old}  ->  {new}")


def in_turn(lists):
    return filter(None, chain.from_iterable(zip_longest(*lists)))


# Running by hand


@contextlib.contextmanager
def beside_the_tables():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for table in TABLES:
            shutil.copy(table, folder)
        yield


def without_extras(source):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if is_extra(node, source):
            node.value = ast.Constant(None)
    return ast.unparse(tree)


def execute(source, unread):
    """Run a port in this process, and return its output."""
    variables = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(without_extras(source), variables)
    written = sorted(set(os.listdir()) - {table.name for table in TABLES})
    output = printed.getvalue() + "".join(Path(name).read_text() for name in written)
    return output or "\n".join(in_full(variables[name]) for name in unread)


def in_full(value):
    return value.to_csv() if hasattr(value, "to_csv") else str(value)


def by_hand(source, unread, seconds):
    """The output of a port in a fork of this process, or None if it crashes or runs on."""

    def child():
        warnings.simplefilter("ignore")
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        with contextlib.suppress(Exception):
            sender.send(execute(source, unread))

    receiver, sender = FORK.Pipe(duplex=False)
    with beside_the_tables(), receiver:
        process = FORK.Process(target=child)
        process.start()
        sender.close()
        try:
            return receiver.recv()
        except EOFError:
            return None
        finally:
            process.join()


def is_same_output(one, other):
    a, b = (NUMBER.split(NOT_OUTPUT.sub("", text)) for text in (one, other))
    words_a, words_b = (["".join(word.split()) for word in parts[::2]] for parts in (a, b))
    return words_a == words_b and all(
        math.isclose(float(x), float(y), rel_tol=1e-9)
        for x, y in zip(a[1::2], b[1::2], strict=True)
    )


def changed_mutants(port, seed, count):
    """Up to `count` mutants whose output changes, and how many crashed or changed nothing."""
    tree = ast.parse(port.source)
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    exec(compile(ast.Module(imports, []), "imports", "exec"), {})  # Once, for all the forks.
    unread = sorted(names(tree, ast.Store) - names(tree, ast.Load) - {"_"})
    right = by_hand(port.source, unread, 30)
    if not right:
        raise RuntimeError(f"{port.pair}.py fails, or has no output")
    changed, dropped = [], Counter()
    for mutant in mutants(port, seed):
        output = by_hand(mutant.source, unread, CPU_SECONDS)
        if output is None:
            dropped["crashed"] += 1
        elif is_same_output(right, output):
            dropped["unchanged"] += 1
        else:
            changed.append(mutant)
        if len(changed) == count:
            break
    return changed, dropped


# Asking rparity


def verdict(port):
    with beside_the_tables():
        shutil.copy(PAIRS / f"{port.pair}.R", "ref.R")
        Path("port.py").write_text(port.source)
        try:
            return rparity.check("ref.R", "port.py", explain=False, timeout=60).verdict
        except rparity.RparityError:
            return "error"
        except Exception as error:  # A fault of rparity's own, which must not end the run.
            return f"raised {type(error).__name__}"


def measure(pairs, seed, count, jobs):
    ports = [Port(pair, (PAIRS / f"{pair}.py").read_text()) for pair in pairs]
    search = partial(changed_mutants, seed=seed, count=math.ceil(count / len(ports)))
    with ProcessPoolExecutor(jobs, FORK) as pool:
        changed, dropped = zip(*pool.map(search, ports), strict=True)
    chosen = sorted(islice(in_turn(changed), count))
    with ProcessPoolExecutor(jobs, FORK) as pool:
        right = dict(zip(pairs, pool.map(verdict, ports), strict=True))
        broken = list(zip(chosen, pool.map(verdict, chosen), strict=True))
    return {
        "right_ports": Counter(right.values()),
        "refused": [f"{pair}.py: {found}" for pair, found in right.items() if found not in PASSES],
        "mutants_dropped": sum(dropped, Counter()),
        "mutants_changed": Counter(found for _, found in broken),
        "wrong_passes": [mutant.change for mutant, found in broken if found in PASSES],
    }


def show(report):
    for key, found in report.items():
        title = key.replace("_", " ").capitalize()
        if isinstance(found, Counter):
            counts = ", ".join(f"{n} {kind}" for kind, n in found.most_common())
            print(f"{title}: {found.total()} ({counts})")
        else:
            print(f"{title}: {len(found)}", *found, sep="\n  ")


def main():
    every = sorted(path.stem for path in PAIRS.glob("*.R"))
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pairs", nargs="*", metavar="PAIR", help="a name in pairs/ (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=700, help="changed mutants, at most")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if unknown := sorted(set(options.pairs) - set(every)):
        parser.error(f"no such pair: {', '.join(unknown)}")
    if min(options.count, options.jobs) < 1:
        parser.error("--count and --jobs must be at least 1")
    os.environ["OMP_NUM_THREADS"] = "1"  # Thread pools do not survive a fork.
    report = measure(options.pairs or every, options.seed, options.count, options.jobs)
    if options.json:
        print(json.dumps(report, indent=2))
    else:
        show(report)
    return bool(report["wrong_passes"] or report["refused"])


if __name__ == "__main__":
    sys.exit(main())
