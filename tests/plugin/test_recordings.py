"""What a recording holds, when it is stale, and what becomes of a damaged one."""

import dataclasses
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rparity import RScript, ScriptError
from rparity.errors import RecordingError, ScriptTimeoutError
from rparity.recordings import document
from rparity.recordings.store import Recording
from rparity.runners.options import Options
from rparity.runners.r.install import find_r

VERSION_1 = Path(__file__).parent / "version_1"
VERSION_1_OPTIONS = Options(np.array([[1.5, 2], [3, 4]]), {"n": 3}, seed=7, sample_kind="Rounding")


@pytest.fixture
def recording(tmp_path, monkeypatch):
    """Makes the recording of s.R, which lies in a folder below the working one."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r").mkdir()

    def make(code=None, **options):
        if code is not None:
            Path("r/s.R").write_text(code)
        return Recording(RScript("r/s.R"), Options(**options), tmp_path / "recordings", tmp_path)

    return make


def told_apart(value):
    """All that R can tell apart: NA from NaN, and 0 from -0."""
    items = [told_apart(x) for x in value.data] if value.kind == "list" else value.data.tolist()
    attributes = {name: told_apart(x) for name, x in value.attributes.items()}
    return value.kind, value.data.dtype, repr(items), value.missing().tolist(), attributes


def variables(run):
    return {name: told_apart(value) for name, value in run.exact.items()}


def observations(run):
    return [vars(x) | {"value": told_apart(x.value)} for x in run.observations]


def test_a_recording_of_version_1_still_replays():
    # Never renew the files in that folder: they stand for the recordings that users have committed.
    script = RScript(VERSION_1 / "values.R")
    old = Recording(script, VERSION_1_OPTIONS, VERSION_1, VERSION_1).replay()
    live = script.run_live(VERSION_1_OPTIONS)
    assert variables(old) == variables(live)
    assert (old.chance.drew, old.reads) == (True, live.reads)


def test_tables_and_values_have_the_keys_that_version_1_gave_them(recording):
    table = pd.DataFrame({"a": [1.5, 2], "b": ["x", None]}, index=["p", "q"])
    key = recording("n <- 1", data=table, set={"n": {1: 2}}).key
    assert key["data"][0]["sha256"].startswith("7fc4aa5bd92d6c32")
    assert key["set"]["n"].startswith("0e6b14507e0b1e94")


def test_nothing_is_lost(tmp_path):
    recording = Recording(RScript(VERSION_1 / "values.R"), VERSION_1_OPTIONS, tmp_path, VERSION_1)
    live, path = recording.record()
    replayed = recording.replay()
    assert variables(replayed) == variables(live)
    assert replayed["bytes"] == "\udcff\udcfe"
    assert observations(replayed) == observations(live)
    for name in {x.name for x in dataclasses.fields(live)} - {"exact", "observations", "replayed"}:
        assert getattr(replayed, name) == getattr(live, name), name

    first = path.read_bytes()
    assert recording.record()[1].read_bytes() == first
    body = json.loads(first.decode(), parse_constant=pytest.fail)
    assert body["r"] == {"version": find_r().version, "platform": find_r().platform}
    assert os.listdir(tmp_path) == [path.name]


def test_doubles_keep_every_bit(recording):
    bits = np.random.default_rng(1).integers(0, 2**64, 5000, np.uint64)
    x = bits.view(float)[np.isfinite(bits.view(float))]
    made = recording("x <- 0\ny <- x\n", set={"x": x})
    made.record()
    assert made.replay()["y"].tobytes() == x.tobytes()


def test_a_changed_element_changes_one_line_of_the_variables(recording):
    def lines(value):
        path = recording(f"x <- replace(1:1000, 500, {value}L)").record()[1]
        return path.read_text().partition('"variables"')[2].splitlines()

    pairs = list(zip(lines(1), lines(123456), strict=True))
    assert sum(old != new for old, new in pairs) == 1
    assert max(len(line) for line, _ in pairs) < 100


TABLE = pd.DataFrame({"a": [0.0, np.nan]})
BASE = {"data": TABLE, "set": {"n": 2}, "seed": 1}


@pytest.mark.parametrize(
    "change",
    [
        {"data": -TABLE},
        {"data": TABLE.rename(columns={"a": "b"})},
        {"data": TABLE.astype("Float64")},
        {"set": {"n": 3}},
        {"set": {"n": "2"}},
        {"seed": 2},
        {"sample_kind": "Rounding"},
        {"lines": (None, 2)},
        {"skip": [3]},
        {"resize": {50: 5}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_each_option_is_part_of_the_key(recording, change):
    recording("n <- 1\nx <- read.csv('x.csv')\ny <- sample(50, n)\n", **BASE).record()
    assert recording(**BASE, timeout=9).replay()["n"] == 2
    with pytest.raises(RecordingError, match=f"it differs in {next(iter(change))}\\.$"):
        recording(**BASE | change).replay()


def test_the_script_and_the_data_file_count_by_their_content(recording):
    code, data = "x <- read.csv('own.csv')$a\n", Path("given.csv")
    data.write_text("a\n1\n")
    recording(code, data=data).record()
    Path("r/own.csv").write_text("a\n5\n")
    assert recording(code.replace("\n", "\r\n"), data=data).replay()["x"] == 1
    with pytest.raises(RecordingError, match="differs in script"):
        recording(code + "x <- -x", data=data).replay()
    data.write_text("a\n2\n")
    with pytest.raises(RecordingError, match="differs in data"):
        recording(code, data=data).replay()


ONE, TWO = "x <- 1\n", "x <- 2\n"
SOURCE, PROBE = "source('h.R')", "x <- file.exists('h.R')"
FILE_CHANGES = {
    "sourced": (SOURCE, {"r/h.R": ONE}, {"r/h.R": TWO}),
    "sourced in turn": ("source('g.R')", {"r/g.R": SOURCE, "r/h.R": ONE}, {"r/h.R": TWO}),
    "read": ("x <- readLines('h.txt')", {"r/h.txt": ONE}, {"r/h.txt": TWO}),
    "table": ("x <- read.csv('h.csv')$a", {"r/h.csv": "a\n1\n"}, {"r/h.csv": "a\n2\n"}),
    "built name": ("source(paste0('h', '.R'))", {"r/h.R": ONE}, {"r/h.R": TWO}),
    "removed": (SOURCE, {"r/h.R": ONE}, {"r/h.R": None}),
    "shadows the working folder": (SOURCE, {"h.R": ONE}, {"r/h.R": TWO}),
    "shadows another case": (SOURCE, {"r/H.R": ONE}, {"h.R": TWO}),
    "shadows after setwd": (f"setwd('lib')\n{SOURCE}", {"r/h.R": ONE}, {"r/lib/h.R": TWO}),
    "built folder": (
        f"setwd(paste0('l', 'ib'))\n{SOURCE}",
        {"r/lib/h.R": ONE},
        {"r/lib/h.R": TWO},
    ),
    "absent": (PROBE, {}, {"r/h.R": ""}),
    "absent, no extension": ("x <- file.exists('flag')", {}, {"r/flag": ""}),
    "absent in a helper": ("source('g.R')", {"r/g.R": PROBE}, {"r/h.R": ""}),
    "absent, built name": ("x <- file.exists(sprintf('h%d.txt', 1))", {}, {"r/h1.txt": ""}),
    "absent, built path": ("x <- file.exists(file.path('lib', 'h.R'))", {}, {"r/lib/h.R": ""}),
    "listed": ("x <- length(list.files('lib'))", {"r/lib/a": ""}, {"r/lib/b": ""}),
    "listed deeply": ("x <- length(dir(recursive = TRUE))", {"r/lib/a": ""}, {"r/lib/b": ""}),
    "absent folder": ("x <- dir.exists('lib')", {}, {"r/lib/a": ""}),
    "measured": ("x <- file.size('h.R')", {"r/h.R": ""}, {"r/h.R": ONE}),
    "tried": (f"x <- 0\ntry({SOURCE}, silent = TRUE)", {}, {"r/h.R": ONE}),
    "failed without it": (SOURCE, {}, {"r/h.R": ONE}),
    "failed in it": (SOURCE, {"r/h.R": "stop('no')"}, {"r/h.R": ONE}),
}


def put(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).unlink() if text is None else Path(name).write_text(text)


def outcome(result):
    return str(result) if isinstance(result, ScriptError) else result["x"]


@pytest.mark.parametrize(("code", "before", "after"), FILE_CHANGES.values(), ids=FILE_CHANGES)
def test_a_file_that_changes_the_result_makes_the_recording_stale(recording, code, before, after):
    put(before)
    first = outcome(recording(code).record()[0])
    assert outcome(recording().replay()) == first
    put(after)
    with pytest.raises(RecordingError, match=r"is stale: .* changed"):
        recording().replay()
    second = outcome(recording().record()[0])
    assert outcome(recording().replay()) == second != first


def test_other_files_and_the_scripts_own_output_do_not(recording):
    put({"r/h.R": ONE})
    recording(f"{SOURCE}\nwriteLines('a', 'out.txt')\ny <- readLines('out.txt')").record()
    put({"r/other.R": TWO, "r/out.txt": "b\n", "h.R": TWO})
    assert dict(recording().replay()) == {"x": 1, "y": "a"}


def test_one_script_beside_different_files_has_a_recording_for_each(recording):
    for step in ("record", "replay"):
        for text, x in ((ONE, 1), (TWO, 2)):
            put({"r/h.R": text})
            if step == "record":
                recording(SOURCE).record()
            assert recording().replay()["x"] == x


@pytest.mark.parametrize("code", ["x <- runif(1) < 2", "x <- runif(1)\nset.seed(1)\ny <- runif(1)"])
def test_unseeded_draws_are_refused(recording, code):
    with pytest.raises(RecordingError, match="Pass seed="):
        recording(code).record()
    assert not Path("recordings").exists()
    assert recording(seed=1).record()[1].exists()


def test_a_script_may_seed_itself(recording):
    live = recording("set.seed(1)\nx <- runif(1)").record()[0]
    assert recording().replay()["x"] == live["x"]


@pytest.mark.parametrize(
    ("code", "error"), [("Sys.sleep(9)", ScriptTimeoutError), ("notThere::f()", ScriptError)]
)
def test_failures_of_the_machine_are_not_recorded(recording, code, error):
    with pytest.raises(error):
        recording(code, timeout=0.3 if error is ScriptTimeoutError else 60).record()
    assert not Path("recordings").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: "<<<<<<< HEAD\n" + text, "is damaged"),
        (lambda text: text.replace("1.25", "1.26"), "does not match its checksum"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "version 3.*Upgrade rparity"),
    ],
)
def test_a_damaged_recording_is_refused_until_it_is_renewed(recording, damage, message):
    path = recording("x <- 1.25").record()[1]
    path.write_text(damage(path.read_text()))
    with pytest.raises(RecordingError, match=f"{path.name}.*{message}"):
        recording().replay()
    recording().record()
    assert recording().replay()["x"] == 1.25


def test_a_recording_may_be_reformatted_but_not_swapped_or_gutted(recording):
    other = recording("x <- 2").record()[1]
    path = recording("x <- 1.25").record()[1]
    path.write_text(json.dumps(json.loads(path.read_text()), indent=4).replace("\n", "\r\n"))
    assert recording().replay()["x"] == 1.25
    document.save(path, document.load(path) | {"variables": {"x": {"double": ["one"]}}})
    with pytest.raises(RecordingError, match="a part is missing or wrong"):
        recording().replay()
    other.replace(path)
    with pytest.raises(RecordingError, match="holds another run"):
        recording().replay()


def test_a_failed_write_leaves_the_old_recording_and_nothing_else(recording, monkeypatch):
    def disk_full(path, content):
        with path.open("wb") as file:
            file.write(content[:50])
        raise OSError(28, "No space left on device")

    path = recording("x <- 1").record()[1]
    monkeypatch.setattr(Path, "write_bytes", disk_full)
    with pytest.raises(RecordingError, match="No space left"):
        recording().record()
    assert os.listdir(path.parent) == [path.name]
    assert recording().replay()["x"] == 1
