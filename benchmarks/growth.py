"""How a check grows with each kind of size, beside running both scripts by hand."""

import sys
from functools import partial

from inputs import RPARITY, write
from shapes import SHAPES
from timing import as_process, duration, figure, judged, megabytes, race

HEADER = ["a tenth; all", "by hand", "`check`, agreeing", "`check`, one fault", "target"]
WITHIN = 3
API = "import sys, rparity; sys.exit(not rparity.check('shape.R', 'shape.py'))"
TEST = """import rparity
def test_shape():
    rparity.assert_same(rparity.check('shape.R', 'shape.py'))
"""
WAYS = {
    "the command": (RPARITY, "check", "shape.R", "shape.py"),
    "`rparity.check`": (sys.executable, "-c", API),
    "pytest": (sys.executable, "-B", "-m", "pytest", "test_shape.py", "--rparity=live"),
}


def measure(shape, size, command):
    """By hand, agreeing and with a fault. The run stops at a wrong verdict."""

    def check(slip):
        r_code, port_code = shape.code(size, slip)
        write("shape.R", r_code), write("shape.py", port_code)
        return as_process(*command, status=slip)()

    by_hand = as_process("Rscript", "shape.R"), as_process(sys.executable, "shape.py")
    checks = partial(check, 1), partial(check, 0)
    faulty, agreeing, r, python = race(*checks, *by_hand, laps=1 if size == shape.size else 2)
    both = r._replace(seconds=r.seconds + python.seconds)
    return both._replace(peak_bytes=max(r.peak_bytes, python.peak_bytes)), agreeing, faulty


def row(shape, way="the command"):
    write("test_shape.py", TEST)
    small, large = (measure(shape, size, WAYS[way]) for size in (shape.size // 10, shape.size))
    cells = [
        "; ".join(f"{duration(x.seconds)}, {megabytes(x.peak_bytes)}" for x in laps)
        for laps in zip(small, large, strict=True)
    ]
    worst = [max(x.seconds for x in ours) / hand.seconds for hand, *ours in (small, large)]
    growth = max(y.seconds / x.seconds for x, y in zip(small[1:], large[1:], strict=True))
    title = f"{shape.size:,} {shape.title}" + f", through {way}" * (way != "the command")
    ratios = "; ".join(judged(f"{figure(x)}x by hand", x <= WITHIN) for x in worst)
    yield [title, *cells, f"{ratios}; {judged(f'grows {figure(growth)}x', growth <= 10)}"]


def other_ways():
    for way in ("`rparity.check`", "pytest"):
        for name in ("functions", "table"):
            yield from row(SHAPES[name], way)


ROWS = {f"shape-{name}": partial(row, shape) for name, shape in SHAPES.items()}
ROWS["shape-ways"] = other_ways
