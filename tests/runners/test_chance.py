"""A port follows what R's script does with random numbers: seeds, kinds, plots and splits."""

import json
import subprocess

import numpy as np
import pytest

from rparity import PyScript, RScript
from rparity.errors import RparityError, ScriptError
from rparity.runners.chance import Chance, NeedsReferenceError, faults, follow
from rparity.runners.options import Options

RANDOM = "import random, numpy as np\n"
TABLE_R = "d <- data.frame(id = 1:40, y = rep(c('a', 'b'), 20))\n"
TABLE = """import numpy as np, pandas as pd
from sklearn.model_selection import train_test_split as split
d = pd.DataFrame({'id': range(1, 41), 'y': ['a', 'b'] * 20})
"""


@pytest.fixture
def both(write):
    """The two runs of a check. R's facts pass through JSON, as in a recording."""

    def run(in_r, in_python, **more):
        options = Options(seed=1, **more)
        reference = RScript(write("lesson.R", in_r)).run_with(options)
        stored = Chance.from_json(json.loads(json.dumps(reference.chance.to_json())))
        assert stored == reference.chance
        script = PyScript(write("port.py", in_python))
        try:
            port = script.run_with(options)
        except NeedsReferenceError as error:
            port = error
        if again := follow(reference, options, port):
            port = script.run_with(again)
            assert follow(reference, again, port) is None
        return reference, port

    return run


def assert_equal(reference, port, names):
    for name in names.split():
        assert np.ravel(port[name]).tolist() == np.ravel(reference[name]).tolist(), name
    assert faults(reference, port) == []


@pytest.mark.parametrize(
    ("start", "seeding"),
    [
        ("set.seed(7, sample.kind = 'Rounding')", "random.seed(7)"),
        ("RNGversion('3.5.0'); set.seed(7)", ""),
        ("set.seed(7); RNGversion('3.5.0')", "random.seed(7)"),
        ("RNGkind(sample.kind = 'Rounding')", ""),
        ("RNGkind(\"L'Ecuyer-CMRG\"); RNGkind('default'); set.seed(7)", "random.seed(7)"),
        ("RNGkind(normal.kind = 'Box-Muller'); set.seed(7)", "random.seed(7)"),
        ("runif(1); set.seed(7)", "random.random(); random.seed(7)"),
    ],
)
def test_rs_own_kinds_are_followed(both, start, seeding):
    port = f"{RANDOM}{seeding}\nx = random.sample(range(1, 101), 5)"
    assert_equal(*both(f"{start}\nx <- sample(100, 5)", port), "x")


def test_each_seed_has_its_own_sample_kind(both):
    in_r = (
        "set.seed(7); x <- sample(99, 5)\nset.seed(7, sample.kind = 'Rounding'); y <- sample(99, 5)"
    )
    draw = "np.random.default_rng(7).choice(99, 5, replace=False) + 1"
    reference, port = both(in_r, f"{RANDOM}x = {draw}\ny = {draw}")
    assert_equal(reference, port, "x y")
    assert reference.chance.sample_kind == "Rounding"


@pytest.mark.parametrize(
    ("kind", "name"), [("kind", "L'Ecuyer-CMRG"), ("normal.kind", "Box-Muller")]
)
def test_a_generator_that_we_lack_is_an_error_only_where_the_port_needs_it(both, kind, name):
    in_r = f'set.seed(1, {kind} = "{name}")\nx <- rnorm(2)'
    with pytest.raises(RparityError, match=f"R's {name} generator"):
        faults(*both(in_r, f"{RANDOM}np.random.seed(1)\nx = np.random.randn(2)"))
    assert faults(*both(in_r, "x = 1")) == []
    assert faults(*both(in_r, f"{RANDOM}x = np.random.randn(2)", own_random=True)) == []


@pytest.mark.parametrize("replace", ["TRUE", "FALSE"])
def test_one_weighted_draw_from_many(both, replace):
    in_r = f"x <- replicate(5, sample(300, 1, {replace}, 1:300))"
    port = "x = [random.choices(range(1, 301), range(1, 301))[0] for _ in range(5)]"
    assert_equal(*both(in_r, RANDOM + port), "x")


def test_generators_with_different_seeds_do_not_repeat_each_other(both):
    made = f"{RANDOM}rngs = [np.random.default_rng(i) for i in (3, 4, 3)]\n"
    port = made + "x = [rng.random() for rng in rngs]"
    assert_equal(*both("x <- sapply(c(3, 4, 3), \\(i) {set.seed(i); runif(1)})", port), "x")
    assert_equal(*both("x <- runif(2)[c(1, 2, 1)]", port), "x")


def test_a_plot_moves_rs_stream_as_by_hand_and_the_port_follows(both, write):
    in_r = """
        library(ggplot2)
        set.seed(2)
        x <- rnorm(9)
        print(ggplot(data.frame(x), aes(x, x)) + geom_jitter())
        stripchart(x, method = "jitter")
        y <- rnorm(3)
        print(lattice::stripplot(x, jitter.data = TRUE))
        z <- runif(1)
    """
    port = """
        import numpy as np, matplotlib.pyplot as plt
        rng = np.random.default_rng(2)
        x = rng.normal(size=9)
        plt.scatter(x, x + rng.uniform(-0.1, 0.1, 9), s=np.random.rand())
        y = rng.normal(size=3)
        z = rng.random()
    """
    reference, ported = both(in_r, port)
    assert_equal(reference, ported, "x y z")
    assert reference.chance.own_seeds == (2,)
    script = write("by_hand.R", in_r + "cat(sprintf('%a', z))")
    by_hand = subprocess.check_output(["Rscript", script], cwd=script.parent, text=True)
    assert reference["z"] == float.fromhex(by_hand)


@pytest.mark.parametrize(
    ("seeding", "draw", "names"),
    [
        ("random.seed(5)", "np.random.rand()", ("random", "numpy.random")),
        (
            "np.random.seed(5)",
            "np.random.default_rng().random()",
            ("numpy.random", "numpy.random.default_rng()"),
        ),
        (
            "rng = np.random.default_rng(5)",
            "random.random()",
            ("numpy.random.default_rng()", "random"),
        ),
    ],
)
def test_seeding_one_generator_and_drawing_from_another(both, seeding, draw, names):
    port = f"{RANDOM}{seeding}\nx = {draw}"
    assert faults(*both("\nset.seed(5)\nx <- runif(1)", port)) == [("unrepeatable", 2, 3, 5, names)]
    assert_equal(*both("x <- runif(1)", port), "x")


@pytest.mark.parametrize("seeding", ["", "random.seed(5); np.random.seed(5)"])
def test_two_generators_share_one_stream(both, seeding):
    port = f"{RANDOM}{seeding}\nx = [random.random(), np.random.rand(), random.random()]"
    assert_equal(*both("set.seed(5); x <- runif(3)", port), "x")


def test_with_own_random_nothing_is_routed_or_refused(both):
    port = f"{RANDOM}np.random.seed(5)\nx = np.random.zipf(2, 4)\ny = np.random.rand()"
    _, run = both("set.seed(5); y <- runif(1)", port, own_random=True)
    own = np.random.RandomState(5)
    assert (run["x"].tolist(), run["y"]) == (own.zipf(2, 4).tolist(), own.rand())
    assert not run.chance.routed


BY_INDEX = "train <- d$id[i]; test <- d$id[-i]"
BY_MASK = "train <- d$id[i]; test <- d$id[!i]"
SPLITS = [
    f"i <- sample(nrow(d), 30); {BY_INDEX}",
    f"i <- sort(sample.int(40, 30)); {BY_INDEX}",
    "i <- sample(1:40, 10); test <- d$id[i]; train <- d$id[-i]",
    "i <- sample(40); train <- d$id[i[1:30]]; test <- d$id[i[31:40]]",
    f"i <- d$id %in% sample(d$id, 30); {BY_MASK}",
    f"i <- sample(c(TRUE, FALSE), 40, TRUE, c(.75, .25)); {BY_MASK}",
    f"i <- caTools::sample.split(d$y, SplitRatio = .75); {BY_MASK}",
    f"i <- caret::createDataPartition(d$y, p = .75, list = FALSE); {BY_INDEX}",
    "train <- dplyr::slice_sample(d, prop = .75)$id; test <- setdiff(d$id, train)",
    "train <- dplyr::sample_frac(d, .75)$id; test <- setdiff(d$id, train)",
]


@pytest.mark.parametrize(
    "call",
    [
        "train, test = split(d.id, test_size=.25, random_state=0, stratify=d.y)",
        "train = d.sample(frac=.75, random_state=0).id; test = d.drop(train.index).id",
    ],
)
def test_splits_are_lent_in_order_and_the_stream_goes_on_from_each(both, call):
    keep = "; a{0} = train; b{0} = test; c{0} = "
    # pandas cannot know the order in which R holds the rest of a shuffled table.
    used = [(i, x) for i, x in enumerate(SPLITS) if "split(" in call or i not in (2, 3)]
    in_r = "\n".join(f"{x}{keep.format(i)}runif(1)" for i, x in used)
    port = "\n".join(f"{call}{keep.format(i)}np.random.rand()" for i, _ in used)
    reference, run = both(f"{TABLE_R}set.seed(9)\n{in_r}", TABLE + port)
    assert_equal(reference, run, " ".join(f"a{i} b{i} c{i}" for i, _ in used))
    assert [x[:2] for x in run.chance.lent] == [(3 + i, 4 + i) for i in range(len(used))]
    assert sum("was given the rows" in note for note in run.adapted) == len(used)


@pytest.mark.parametrize(
    "in_r",
    [
        "i <- sample(40, 20); m <- logical(40); m[i] <- TRUE; a <- d[m, ]; b <- d[!m, ]",
        "i <- sample(40, 20); i <- sort(i); a <- d[i, ]; b <- d[-i, ]",
        "test <- sample(40, 20); a <- d[-test, ]; b <- d[test, ]",
    ],
)
def test_halves_are_lent_as_r_holds_them(both, in_r):
    runs = both(
        f"{TABLE_R}{in_r}; x <- a$id; y <- b$id", f"{TABLE}x, y = split(d.id, test_size=.5)"
    )
    assert_equal(*runs, "x y")


def test_beyond_the_splits_that_are_kept_the_stream_takes_over(both):
    port = "x = [split(d.id, train_size=30)[0].iloc[0] for _ in range(205)]"
    assert_equal(*both("x <- replicate(205, sample(40, 30)[1])", TABLE + port), "x")


def test_each_groups_sample_is_lent(both):
    in_r = "x <- dplyr::slice_sample(dplyr::group_by(d, y), n = 3)$id"
    port = "x = d.groupby('y').sample(3, random_state=0).id"
    assert_equal(*both(TABLE_R + in_r, TABLE + port), "x")


def test_a_split_of_other_sizes_is_a_fault(both):
    runs = both(f"{TABLE_R}i <- sample(40, 30)", f"{TABLE}a, b = split(d, test_size=.2)")
    assert faults(*runs) == [("split size", 2, 4, (30, 10), (32, 8))]


def test_a_fixed_random_state_repeats_its_split_as_by_hand(both):
    in_r = f"{TABLE_R}x <- sample(40, 30); y <- sample(40, 30)"
    loop = "x, y = [split(d.id, train_size=30, random_state={})[0] for i in (1, 2)]"
    assert_equal(*both(in_r, TABLE + loop.format("i")), "x y")
    reference, port = both(in_r, TABLE + loop.format(0))
    assert port["x"].tolist() == port["y"].tolist() == reference["x"].tolist()
    twice = "x = split(d.id, random_state=3)[0]\ny = split(d, random_state=3)[0].id"
    assert_equal(*both(f"{TABLE_R}x <- y <- sample(40, 30)", TABLE + twice), "x y")


def test_a_look_at_random_rows_takes_nothing_from_rs_stream(both):
    in_r = f"{TABLE_R}x <- sample(40, 3) - 1; y <- d$id[sample(40, replace = TRUE)]"
    port = (
        "print(d.sample(5))\nx = np.random.choice(40, 3, False)\ny = d.id.sample(40, replace=True)"
    )
    assert_equal(*both(in_r, TABLE + port), "x y")


def test_a_port_stops_at_its_split_until_rs_is_known(write):
    script = PyScript(write("port.py", f"{TABLE}split(d)\nraise ValueError('the slow fit')"))
    with pytest.raises(NeedsReferenceError, match="line 4"):
        script.run_with(Options(seed=1))
    with pytest.raises(ScriptError, match="the slow fit"):
        script.run_with(Options(seed=1, follows=Chance()))


def test_a_librarys_sample_is_no_split_and_an_unused_state_is_not_kept(r):
    run = r("k <- kmeans(1:40, 3); i <- sample(40, 30); for (j in 1:9) sample(10, 1); set.seed(1)")
    assert [(x.n, len(x.rows)) for x in run.chance.splits] == [(40, 30)]
    assert r("i <- sample(40, 30)").chance.splits[0].after == ""


def test_a_library_keeps_its_own_generator_with_a_note(py):
    code = """
        import numpy as np
        from sklearn.cluster import KMeans
        from sklearn.svm import SVC
        from sklearn.utils import shuffle
        x = np.arange(12.0).reshape(6, 2)
        SVC().fit(x, [0, 1] * 3)
        KMeans(2, random_state=np.random.RandomState(0)).fit(x)
        own = shuffle(range(20), random_state=np.random.RandomState(4))
        unseeded = shuffle(range(20)) + shuffle(range(20), random_state=np.random.RandomState())
    """
    first, second = py(code, seed=1), py(code, seed=1)
    assert first["own"].tolist() == np.random.RandomState(4).permutation(20).tolist()
    assert first["unseeded"].tolist() == second["unseeded"].tolist()
    noted = [x.partition(":")[0] for x in first.adapted if "a generator of its own" in x]
    assert noted == [f"port.py line {line}" for line in (7, 8, 9, 10)]
    assert not first.chance.routed
