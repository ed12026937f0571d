"""A generated value comes back from a recording with its type and all of its bits."""

import collections
import dataclasses
import datetime
import enum
import json
import pickle
import zoneinfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from rparity.recordings import sharing
from rparity.recordings.examples import Unstorable, restored, stored
from rparity.values.model import NA_REAL

Point = collections.namedtuple("Point", "x y")
Colour = enum.Enum("Colour", "RED BLUE")


@dataclasses.dataclass(frozen=True)
class Case:
    colour: Colour
    at: Point


def again(value):
    return restored(json.loads(json.dumps(stored(value), allow_nan=False)))


SCALARS = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.floats(), st.complex_numbers(), st.text()),
    *(st.binary(), st.decimals(), st.fractions(), st.dates(), st.datetimes(), st.timedeltas()),
)


@given(st.recursive(SCALARS, lambda x: st.lists(x) | st.tuples(x) | st.dictionaries(st.text(), x)))
def test_built_in_values(value):
    assert repr(again(value)) == repr(value)


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays(array):
    for value in (array, array.T, *array.ravel()[:1]):
        found = again(value)
        assert (type(found), found.dtype, found.shape) == (type(value), value.dtype, value.shape)
        assert repr(found.tolist()) == repr(value.tolist())


def test_na_stays_apart_from_nan():
    x = np.ma.MaskedArray([NA_REAL, np.nan, -np.nan, -0.0, 1.0], [0, 0, 0, 0, 1])
    assert again(x).data.tobytes() == x.data.tobytes()
    assert again(x).mask.tolist() == x.mask.tolist()


def test_tables():
    paris = zoneinfo.ZoneInfo("Europe/Paris")
    table = pd.DataFrame(
        {
            "float": pd.arrays.FloatingArray(np.array([np.nan, 0]), np.array([False, True])),
            "integer": pd.array([1, None], "Int32"),
            "factor": pd.Categorical(["b", None], ["c", "b"], ordered=True),
            "text": ["a", None],
            "mixed": pd.Series(["a", None], dtype=object),
            "time": pd.to_datetime(["2020-01-01", None]),
            "zoned": pd.to_datetime(["2020-01-01", None]).tz_localize(paris),
        }
    )
    for frame in (table, table[:0], table[[]], table.set_index(["text", "integer"]), table[::-1]):
        pd.testing.assert_frame_equal(again(frame), frame, check_index_type=True)
    assert again(table)["float"].isna().tolist() == [False, True]
    column = table.set_index("text")["factor"]
    pd.testing.assert_series_equal(again(column), column)
    for value in (Case(Colour.RED, Point(1, {2})), datetime.datetime(2020, 1, 1, tzinfo=paris)):
        assert pickle.dumps(again(value)) == pickle.dumps(value)


def test_a_recording_cannot_name_code_to_run():
    with pytest.raises(Unstorable):
        stored(print)
    for name in (["builtins", "print"], ["collections", "Counter"], ["this", "s"]):
        with pytest.raises(LookupError):
            restored({"instance": [*name, "text"]})


def test_a_repeated_part_is_stored_once():
    family = {"name": "binomial " * 10, "link": {"code": "log(mu / (1 - mu))" * 5}}
    body = {"fits": [{"n": n, "family": family} for n in range(3)], "link": family["link"]}
    short = sharing.shared(body)
    assert json.dumps(short).count("log(mu") == 5
    assert sharing.expanded(json.loads(json.dumps(short))) == body
